//! One move on each of many boards, with no history.

use super::arrays::{board_bytes, mask, read, write};
use crate::game::{Position, Side};
use crate::rules::Rules;

/// The pit that leaves its board as it is.
const NO_MOVE: i64 = -1;

/// Room for what the moves lead to. Flags are 0 or 1.
pub struct Transitions<'a> {
    /// From the side that is now to move.
    pub boards: &'a mut [u8],
    /// A mask for each board.
    pub legal: &'a mut [u8],
    /// Whether the same side is to move.
    pub replay: &'a mut [u8],
    /// Whether the game is over.
    pub done: &'a mut [u8],
    /// The lead of the side that was to move.
    pub margin: &'a mut [i16],
}

/// Plays a pit on each board; a single pit is for all. The error is the first row with too many
/// seeds or an illegal move.
pub fn step(rules: Rules, boards: &[u8], pits: &[i64], out: Transitions) -> Result<(), usize> {
    sized!(rules.pits(), step_sized)(rules, boards, pits, out)
}

fn step_sized<const PITS: usize>(
    rules: Rules,
    boards: &[u8],
    pits: &[i64],
    out: Transitions,
) -> Result<(), usize> {
    let after = out.boards.chunks_exact_mut(board_bytes(PITS)).zip(out.legal.as_chunks_mut().0);
    for (row, (before, (after, legal))) in
        boards.chunks_exact(board_bytes(PITS)).zip(after).enumerate()
    {
        let board = read::<PITS>(before).ok_or(row)?;
        let (mut position, pit) =
            (Position::of(rules, board, Side::South), pits[row.min(pits.len() - 1)]);
        if pit == NO_MOVE {
            after.copy_from_slice(before);
        } else {
            position =
                position.advance_unchecked(position.check(pit as u64).or(Err(row))?).position;
            write::<PITS>(position.board(), after);
        }
        let replay = position.turn() == Side::South;
        *legal = mask::<PITS>(position.legal());
        (out.replay[row], out.done[row]) = (replay.into(), position.is_over().into());
        out.margin[row] = position.board().flipped_unless(replay).lead() as i16;
    }
    Ok(())
}
