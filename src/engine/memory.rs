//! How an engine's memory is shared out.
//!
//! ```text
//! share of memory   endgames   exact transpositions   those, while copied   notes
//! Kalah             7/16       2/5                    1/10                  1/32
//! Oware             15/16                                                   1/32
//! ```

use std::sync::atomic::AtomicU8;

use crate::error::{Error, Result};
use crate::rules::Rules;
use crate::runtime::{Mapped, usable_memory};

const USUAL_BYTES: usize = 512 << 20;

#[derive(Clone, Copy)]
pub struct Memory {
    pub bytes: usize,
}

impl Memory {
    /// So many `bytes`, if the process may use them.
    pub fn new(bytes: usize) -> Result<Self> {
        let usable = usable_memory();
        if bytes as u64 > usable {
            return Err(Error::Memory(format!("this process may use {} MB", usable >> 20)));
        }
        Mapped::<AtomicU8>::zeroed(bytes).map(|_| Self { bytes })
    }

    /// The usual amount, but at most half of what the process may use or map.
    pub fn usual() -> Result<Self> {
        let mut bytes = (USUAL_BYTES as u64).min(usable_memory() / 2) as usize;
        while let Err(error) = Mapped::<AtomicU8>::zeroed(2 * bytes) {
            bytes /= 2;
            if bytes < 1 << 20 {
                return Err(error);
            }
        }
        Ok(Self { bytes })
    }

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
