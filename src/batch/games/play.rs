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
        let mut first = 0;
        if let Some(kalah) = self.origin.rules().as_kalah().filter(|kalah| kalah.is_plain()) {
            first = sized!(kalah.pits(), plain in_lanes)(self, kalah.options().capture);
        }
        accelerated(
            self,
            &mut first,
            #[inline(always)]
            |games, first| match games.origin.rules().move_gen() {
                MoveGen::Kalah(kalah) => games.play_kalah(kalah, *first),
                MoveGen::Oware(oware) => games.play_oware(oware),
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

    #[inline(always)]
    fn play_oware(&mut self, oware: Oware) {
        let games = self.boards.iter_mut().zip(&mut self.turns).zip(&mut self.legal);
        for (game, (((board, turn), legal), (history, &pit))) in
            games.zip(self.histories.iter_mut().zip(&self.pits)).enumerate()
        {
            let ply = oware.play(*board, pit.into());
            let next = ply.next();
            *legal = oware.legal(next);
            // Only a capture can end a game that still has a move, repetition aside.
            if (*legal).is_empty() || (ply.captured > 0 && oware.ending(next).is_some()) {
                self.ended.push((game, swept(ply.board)));
            } else if ply.captured > 0 {
                history.restart(next);
            } else if !history.add_if_new(pit, next) {
                let (before, now) =
                    (self.origin.with(*board, *turn), self.origin.with(next, turn.other()));
                let end = oware.end_by_repetition(next, history.visit(before, pit, now));
                self.ended.extend(end.map(|end| (game, end.flipped())));
                self.must_reserve |= !history.reserve();
            }
            (*board, *turn) = (next, turn.other());
        }
    }
}

/// Plays the games of plain Kalah that fill whole lanes, and returns their number.
fn in_lanes<const PITS: usize>(games: &mut Games, mut capture: Capture) -> usize {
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
                MoveGen::Oware(oware) => games.play_oware(oware),
            }
        };
        for rules in Rules::samples(7) {
            assert!(states(rules, portable) == states(rules, Games::play), "{rules}");
        }
    }
}
