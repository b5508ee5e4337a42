//! How an engine's memory is shared out.
//!
//! ```text
//! share of memory   endgames   exact transpositions   those, while copied   notes
//! Kalah             7/16       2/5                    1/10                  1/32
//! Oware             15/16                                                   1/32
//! ```

use crate::rules::Rules;

#[derive(Clone, Copy)]
pub struct Memory {
    pub bytes: usize,
}

impl Memory {
    pub fn for_endgames(self, rules: Rules) -> usize {
        self.bytes / 16 * Self::sixteenths_for_endgames(rules)
    }

    /// The least `memory_mb` whose endgames may take so many `bytes`.
    pub fn megabytes_for_endgames(rules: Rules, bytes: u64) -> u64 {
        (16 * bytes.div_ceil(Self::sixteenths_for_endgames(rules) as u64)).div_ceil(1 << 20)
    }

    fn sixteenths_for_endgames(rules: Rules) -> usize {
        if rules.is_oware() { 15 } else { 7 }
    }

    pub fn for_transpositions(self) -> usize {
        self.bytes / 5 * 2
    }

    pub fn for_notes(self) -> usize {
        self.bytes / 32
    }
}
