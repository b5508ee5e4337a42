//! The checked moves of a step, played in the way that is quickest for each game.

use super::Games;
use crate::accelerated;
use crate::batch::lanes::{self, LANES};
use crate::board::Pits;
use crate::rules::MoveGen;
use crate::rules::kalah::Kalah;
use crate::rules::oware::Oware;

impl Games {
    /// Plays the moves, and lists the games that end. Those are left to be restarted.
    pub(super) fn play(&mut self) {
        self.ended.clear();
        accelerated!(self, &mut (), |games, ()| match games.origin.rules().move_gen() {
            MoveGen::Kalah(kalah) => {
                let parts = if kalah.is_plain() { games.len() / LANES } else { 0 };
                for part in 0..parts {
                    games.play_kalah_lanes(kalah, part);
                }
                games.play_kalah(kalah, parts * LANES);
            }
            MoveGen::Oware(oware) => games.play_oware(oware),
        });
    }

    /// Plays one `part` of the games, which fills the lanes.
    #[inline(always)]
    fn play_kalah_lanes(&mut self, kalah: Kalah, part: usize) {
        use lanes::kalah::play;
        let (boards, pits) =
            (&mut self.boards.as_chunks_mut().0[part], &self.pits.as_chunks().0[part]);
        let played = sized!(kalah.pits(), plain play)(boards, pits, kalah.options().capture);
        self.legal.as_chunks_mut().0[part] = played.legal.map(Pits::from_bits);
        let turns = &mut self.turns.as_chunks_mut::<LANES>().0[part];
        for (turn, &replay) in turns.iter_mut().zip(&played.replay) {
            *turn = turn.other_unless(replay != 0);
        }
        for lane in lanes::marked(&played.is_over) {
            let board = boards[lane].flipped_unless(played.replay[lane] != 0);
            self.ended.push((part * LANES + lane, kalah.swept(board)));
        }
    }

    /// Plays the games from the `first` on, one by one.
    #[inline(always)]
    fn play_kalah(&mut self, kalah: Kalah, first: usize) {
        for game in first..self.len() {
            let ply = kalah.play(self.boards[game], self.pits[game].into());
            let next = ply.next();
            if kalah.is_over(next) {
                self.ended.push((game, kalah.swept(ply.board)));
            } else {
                (self.boards[game], self.legal[game]) = (next, kalah.legal(next));
                self.turns[game] = self.turns[game].other_unless(ply.replay);
            }
        }
    }

    #[inline(always)]
    fn play_oware(&mut self, oware: Oware) {
        for (game, history) in self.histories.iter_mut().enumerate() {
            let (pit, turn) = (self.pits[game], self.turns[game].other());
            let ply = oware.play(self.boards[game], pit.into());
            let (board, legal) = (ply.next(), oware.legal(ply.next()));
            (self.boards[game], self.turns[game], self.legal[game]) = (board, turn, legal);
            if history.add_if_new(pit, board) && ply.captured == 0 && !legal.is_empty() {
                continue;
            } else if oware.ending(board).is_some() {
                self.ended.push((game, oware.swept(ply.board)));
            } else if ply.captured > 0 {
                history.restart(board);
            } else {
                let times_before = history.visit(pit, self.origin.with(board, turn));
                let end = oware.end_by_repetition(board, times_before);
                self.ended.extend(end.map(|end| (game, end.flipped())));
                self.must_reserve |= !history.reserve();
            }
        }
    }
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
