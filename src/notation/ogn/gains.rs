//! The check of written gains, such as the `+2` of `a+2`. A gain that does not fit shows a mistyped
//! move, or a game that is being read under the wrong rules.

use crate::error::{Result, excerpt, refuse};
use crate::game::{Game, Position};
use crate::notation::variant;

/// A gain as it is written.
pub struct WrittenGain<'a> {
    /// The number of its move, from 1.
    pub number: usize,
    pub line: usize,
    pub digits: &'a str,
}

/// Refuses the first of the `gains` that no convention explains. They come in the order of their
/// moves. The record has this many `moves`, and those that `game` lacks are not checked.
pub fn check(gains: &[WrittenGain], game: &Game, moves: usize) -> Result<()> {
    let (mut gains, mut before) = (gains.iter().peekable(), game.start());
    // The totals of the turn so far, by each way of counting.
    let mut turn = [0; 3];
    for (number, &(played, after)) in (1..).zip(game.history()) {
        let store = before.board().own.store();
        let with_sweep = after.row(played.side).store() - store;
        // Only the move that ends a game has a sweep, so no other is played again.
        let without_sweep = match after.is_over() {
            true => before.ply(played.pit).board.own.store() - store,
            false => with_sweep,
        };
        let counts = [with_sweep, without_sweep, played.captured];
        turn = std::array::from_fn(|way| turn[way] + counts[way]);
        while let Some(gain) = gains.next_if(|gain| gain.number == number) {
            let fits = |seeds| {
                counts.contains(&seeds)
                    || turn.contains(&seeds)
                    || (number == moves && gain_if_repeated(before, played.pit) == Some(seeds))
            };
            if !gain.digits.parse().is_ok_and(fits) {
                let (letter, written) = (played.side.letter(played.pit), excerpt(gain.digits));
                let (rules, plural) = (before.rules(), if number == 2 { "" } else { "s" });
                refuse!(
                    on gain.line,
                    "{letter}+{written} does not fit after {} sowing{plural}: {letter} gains \
                     {with_sweep} in {}, not {written}",
                    number - 1,
                    variant::title(rules)
                );
            }
        }
        (before, turn) = (after, if played.replay { turn } else { [0; 3] });
    }
    Ok(())
}

/// A move's gain if a repetition ends the game after it. A record can end so without showing the
/// repetition: its players agreed that the seeds go round, or it is a variation without its game.
fn gain_if_repeated(before: Position, pit: usize) -> Option<u8> {
    let end = before.rules().end_by_repetition(before.ply(pit).board, u8::MAX)?;
    Some(end.own.store() - before.board().own.store())
}
