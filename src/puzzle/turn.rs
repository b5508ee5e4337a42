//! One turn of CodinGame's "Simple Awalé": six bowls and a reserve a side, sowing through the
//! player's own reserve, no capture, and a replay when the last grain falls in that reserve.

use crate::board::{Place, Route, Sowing};
use crate::error::{Result, refuse};

/// The index of the reserve, and so the number of bowls that can be played.
pub const RESERVE: usize = 6;
/// The most grains that a board may hold.
pub const MAX_GRAINS: u64 = i64::MAX as u64;

/// One player's bowls in sowing order, then the reserve.
pub type Bowls = [u64; RESERVE + 1];

/// A board and the bowl to play. [`Self::play`] works in place: a copy costs as much as the turn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    pub op: Bowls,
    pub my: Bowls,
    /// The player's bowl to sow.
    pub num: u64,
}

impl Turn {
    /// Where the grains fall, if the bowl exists and the board's total is within the limit.
    #[inline(always)]
    pub fn sowing(&self) -> Result<Sowing> {
        if self.num >= RESERVE as u64 {
            refuse!("num must be from 0 to {}, not {}", RESERVE - 1, self.num);
        }
        // Fourteen counts below 2**59 cannot sum past `MAX_GRAINS`, so most boards skip the sum.
        if self.op.iter().chain(&self.my).any(|&count| count >> 59 != 0) {
            check_total(&self.op, &self.my)?;
        }
        let num = self.num as usize;
        Ok(Sowing::new(Route::ThroughStore, RESERVE, num, self.my[num]))
    }

    /// Plays the turn, in bounded time whatever the grains, and tells whether it earns a replay.
    #[inline(always)]
    pub fn play(&mut self) -> Result<bool> {
        let sowing = self.sowing()?;
        self.my[self.num as usize] = 0;
        for bowl in 0..RESERVE {
            self.my[bowl] += sowing.seeds_in(Place::Own(bowl));
            self.op[bowl] += sowing.seeds_in(Place::Other(bowl));
        }
        self.my[RESERVE] += sowing.seeds_in(Place::Store);
        Ok(sowing.ends_in(Place::Store))
    }
}

#[cold]
fn check_total(op: &Bowls, my: &Bowls) -> Result<()> {
    let mut total = 0u64;
    for (name, row) in [("op_bowls", op), ("my_bowls", my)] {
        for (bowl, &grains) in row.iter().enumerate() {
            total = total.saturating_add(grains);
            if total > MAX_GRAINS {
                refuse!("{name}[{bowl}] is {grains}, which takes the board past 2**63 - 1 grains");
            }
        }
    }
    Ok(())
}
