//! The limit on one game's size. A move or a variation takes far more memory than its text.

use crate::error::{Result, refuse};

const MAX_ITEMS: usize = 1_000_000;
const MAX_VARIATIONS: usize = 100_000;

/// How much of a game has been read or written, variations included.
#[derive(Default)]
pub struct SizeCounter {
    items: usize,
    variations: usize,
}

impl SizeCounter {
    /// Counts moves, notes, or tags that are not standard.
    pub fn add_items(&mut self, count: usize) -> Result<()> {
        self.items += count;
        if self.items > MAX_ITEMS {
            refuse!("the game is over the limit of {MAX_ITEMS} moves, notes and tags");
        }
        Ok(())
    }

    /// Counts a variation, which is also a note.
    pub fn add_variation(&mut self) -> Result<()> {
        self.variations += 1;
        if self.variations > MAX_VARIATIONS {
            refuse!("the game is over the limit of {MAX_VARIATIONS} variations");
        }
        Ok(())
    }
}
