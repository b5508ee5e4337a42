//! How an engine's memory is divided between its tables.
//!
//! - The search's table gets 1/32.
//! - The tablebase may grow to 11/16 for Kalah, and to 15/16 for Oware.
//! - Kalah's solver gets all that the tablebase cannot use. That is nearly everything if the user's
//!   tablebase is larger than any that would fit. A fifth of it is for the old copy of the solver's
//!   table, while that table grows.
//! - The proofs of an ending of Oware get all that the tablebase is not yet using.
//!
//! The table of the solver's first guess takes up to half a MB a thread beyond the budget.

use std::sync::atomic::AtomicU8;

use crate::error::{Error, Result};
use crate::rules::Rules;
use crate::runtime::{Mapped, usable_memory};

const DEFAULT_BYTES: usize = 512 << 20;

#[derive(Clone, Copy)]
pub struct Memory {
    pub bytes: usize,
}

impl Memory {
    /// A budget of `bytes`, if the process may use and map that much.
    pub fn new(bytes: usize) -> Result<Self> {
        let usable = usable_memory();
        if bytes as u64 > usable {
            return Err(Error::Memory(format!("this process may use {} MB", usable >> 20)));
        }
        Mapped::<AtomicU8>::zeroed(bytes).map(|_| Self { bytes })
    }

    /// The default amount, but at most half of what the process may use or map.
    pub fn default_size() -> Result<Self> {
        let mut bytes = (DEFAULT_BYTES as u64).min(usable_memory() / 2) as usize;
        while let Err(error) = Mapped::<AtomicU8>::zeroed(2 * bytes) {
            bytes /= 2;
            if bytes < 1 << 20 {
                return Err(error);
            }
        }
        Ok(Self { bytes })
    }

    pub fn for_tablebase(self, rules: Rules) -> usize {
        self.bytes / 16 * Self::sixteenths_for_tablebase(rules)
    }

    /// The least `memory_mb` that leaves `bytes` for the tablebase.
    pub fn megabytes_for_tablebase(rules: Rules, bytes: u64) -> u64 {
        (16 * bytes.div_ceil(Self::sixteenths_for_tablebase(rules) as u64)).div_ceil(1 << 20)
    }

    fn sixteenths_for_tablebase(rules: Rules) -> usize {
        if rules.is_oware() { 15 } else { 11 }
    }

    /// The solver's table, beside a tablebase that can grow to `tablebase_bytes`.
    pub fn for_solver(self, tablebase_bytes: usize) -> usize {
        (self.bytes - self.for_search() - tablebase_bytes) / 5 * 4
    }

    /// The proofs of an ending of Oware, beside a tablebase that takes `tablebase_bytes` so far.
    pub fn for_proofs(self, tablebase_bytes: usize) -> usize {
        self.bytes - self.for_search() - tablebase_bytes
    }

    pub fn for_search(self) -> usize {
        self.bytes / 32
    }
}
