//! The checked moves of a step, played in the way that is quickest for each game.

use super::Games;
use crate::batch::lanes::{self, LANES};
use crate::board::Pits;
use crate::rules::kalah::{Capture, Kalah};
use crate::rules::oware::Oware;
use crate::rules::{MoveGen, swept};
use crate::runtime::accelerated;

impl Games {
    /// Plays the moves, and lists the games that end. Those are left to be restarted.
    pub(super) fn play(&mut self) {
        self.ended.clear();
        let pits = self.origin.rules().pits();
        let mut first = match self.origin.rules().move_gen() {
            MoveGen::Kalah(kalah) if kalah.is_plain() => {
                sized!(pits, plain kalah_in_lanes)(self, kalah.options().capture)
            }
            MoveGen::Oware(oware) if oware.is_plain() => {
                sized!(pits, plain oware_in_lanes)(self, oware)
            }
            _ => 0,
        };
        accelerated(
            self,
            &mut first,
            #[inline(always)]
            |games, first| match games.origin.rules().move_gen() {
                MoveGen::Kalah(kalah) => games.play_kalah(kalah, *first),
                MoveGen::Oware(oware) => games.play_oware(oware, *first),
            },
        );
    }

    /// Plays the games from the `first` on.
    #[inline(always)]
    fn play_kalah(&mut self, kalah: Kalah, first: usize) {
        for game in first..self.len() {
            let ply = kalah.play(self.boards[game], self.pits[game].into());
            let next = ply.next();
            if kalah.is_over(next) {
                self.ended.push((game, swept(ply.board)));
            } else {
                (self.boards[game], self.legal[game]) = (next, kalah.legal(next));
                self.turns[game] = self.turns[game].other_unless(ply.replay);
            }
        }
    }

    /// The same for Oware.
    #[inline(always)]
    fn play_oware(&mut self, oware: Oware, first: usize) {
        for game in first..self.len() {
            let ply = oware.play(self.boards[game], self.pits[game].into());
            let next = ply.next();
            (self.boards[game], self.legal[game]) = (next, oware.legal(next));
            self.turns[game] = self.turns[game].other();
            let is_new = self.histories[game].add_if_new(self.pits[game], next);
            if !is_new || ply.captured > 0 || self.legal[game].is_empty() {
                self.settle_oware(oware, game, ply.captured > 0);
            }
        }
    }

    /// Finishes a move of Oware that captured, left no legal move, or may have repeated a position.
    /// Any other move is finished once the history has it.
    #[inline(always)]
    fn settle_oware(&mut self, oware: Oware, game: usize, captured: bool) {
        let now = self.position(game);
        let (board, history) = (now.board(), &mut self.histories[game]);
        if oware.ending(board).is_some() {
            self.ended.push((game, swept(board.flipped())));
        } else if captured {
            history.restart(board);
        } else {
            let end = oware.end_by_repetition(board, history.visit(self.pits[game], now));
            self.ended.extend(end.map(|end| (game, end.flipped())));
            self.must_reserve |= !history.reserve();
        }
    }
}

/// Plays the games of plain Kalah that fill whole lanes, and returns their number.
fn kalah_in_lanes<const PITS: usize>(games: &mut Games, mut capture: Capture) -> usize {
    accelerated(
        games,
        &mut capture,
        #[inline(always)]
        |Games { boards, turns, legal, pits, ended, .. }, &mut capture| {
            let sides = turns.as_chunks_mut::<LANES>().0.iter_mut().zip(legal.as_chunks_mut().0);
            let all = boards.as_chunks_mut().0.iter_mut().zip(pits.as_chunks().0).zip(sides);
            let mut first = 0;
            for ((boards, pits), (turns, legal)) in all {
                let played = lanes::kalah::play::<PITS>(boards, pits, capture);
                let mut next = *turns;
                for (turn, &replay) in next.iter_mut().zip(&played.replay) {
                    *turn = turn.other_unless(replay != 0);
                }
                (*turns, *legal) = (next, played.legal.map(Pits::from_bits));
                for lane in lanes::marked(&played.is_over) {
                    let board = boards[lane].flipped_unless(played.replay[lane] != 0);
                    ended.push((first + lane, swept(board)));
                }
                first += LANES;
            }
            first
        },
    )
}

/// The same for plain Oware.
fn oware_in_lanes<const PITS: usize>(games: &mut Games, oware: Oware) -> usize {
    let parts = games.len() / LANES;
    for part in 0..parts {
        let (boards, pits) =
            (&mut games.boards.as_chunks_mut().0[part], &games.pits.as_chunks().0[part]);
        let played = accelerated(
            boards,
            &mut { *pits },
            #[inline(always)]
            |boards, pits| lanes::oware::play::<PITS>(boards, pits, oware.options().grand_slam),
        );
        record_lanes(games, oware, part, played);
    }
    parts * LANES
}

/// Takes note of the moves that the lanes have `played` in one `part` of the games.
///
/// The loop over all its games has no branch that is hard to predict, so the processor fetches
/// several histories at once.
fn record_lanes(games: &mut Games, oware: Oware, part: usize, mut played: lanes::oware::Played) {
    accelerated(
        games,
        &mut played,
        #[inline(always)]
        |games, played| {
            games.legal.as_chunks_mut().0[part] = played.legal.map(Pits::from_bits);
            let turns = &mut games.turns.as_chunks_mut::<LANES>().0[part];
            turns.iter_mut().for_each(|turn| *turn = turn.other());
            let mut unsettled = played.captured;
            for (flag, &legal) in unsettled.iter_mut().zip(&played.legal) {
                *flag |= u8::from(legal == 0);
            }
            let histories = &mut games.histories.as_chunks_mut::<LANES>().0[part];
            let boards = &games.boards.as_chunks::<LANES>().0[part];
            let pits = &games.pits.as_chunks::<LANES>().0[part];
            for lane in 0..LANES {
                if !histories[lane].add_if_new(pits[lane], boards[lane]) {
                    unsettled[lane] = 1;
                }
            }
            for lane in lanes::marked(&unsettled) {
                games.settle_oware(oware, part * LANES + lane, played.captured[lane] != 0);
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::batch::games::snapshot;
    use crate::game::{Position, Side};
    use crate::rules::Rules;

    /// What each of many steps leaves, if `play` makes the moves.
    fn states(rules: Rules, play: fn(&mut Games)) -> Vec<String> {
        let mut games = Games::new(Position::start(rules, Side::South), LANES + 3).unwrap();
        let step = |turn: usize| {
            for (game, (pit, legal)) in games.pits.iter_mut().zip(&games.legal).enumerate() {
                let legal: Vec<_> = legal.collect();
                *pit = legal[(game + 1) * turn % 41 % legal.len()] as u8;
            }
            play(&mut games);
            games.ended.clone().into_iter().for_each(|(game, _)| games.restart(game));
            format!("{:?}", (snapshot::save(&games), &games.legal))
        };
        (0..80).map(step).collect()
    }

    /// The tests in Python run only the copy that this processor chooses.
    #[test]
    fn the_portable_code_plays_as_the_lanes_and_the_processors_own() {
        let portable = |games: &mut Games| {
            games.ended.clear();
            match games.origin.rules().move_gen() {
                MoveGen::Kalah(kalah) => games.play_kalah(kalah, 0),
                MoveGen::Oware(oware) => games.play_oware(oware, 0),
            }
        };
        for rules in Rules::samples(7) {
            assert!(states(rules, portable) == states(rules, Games::play), "{rules}");
        }
    }
}
