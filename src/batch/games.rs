//! Many games played in step. One that ends starts again at once.

use crate::board::{Board, MAX_PITS, Pits, Row};
use crate::error::{Error, Result, refuse};
use crate::game::{Position, Side, Trail};
use crate::rules::kalah::Kalah;
use crate::rules::swept;
use crate::runtime::accelerated;

/// Room for what a step shows of each game.
pub struct View<'a> {
    /// The row of the side to move, then the other.
    pub boards: &'a mut [u8],
    /// A 0 or 1 for each pit.
    pub legal: &'a mut [u8],
    /// The side to move.
    pub turn: &'a mut [u8],
    /// The sign of the final margin of the side that has just moved.
    pub rewards: &'a mut [i8],
    /// A 1 where the game has just ended.
    pub done: &'a mut [u8],
}

impl View<'_> {
    /// Marks a game as ended, with this `margin` for the side that has just moved.
    fn finish(&mut self, game: usize, margin: i32) {
        (self.rewards[game], self.done[game]) = (margin.signum() as i8, 1);
    }
}

/// Why no game advanced.
pub enum Refusal {
    /// The first game whose move is illegal, and its position.
    Illegal(usize, Position),
    /// The histories have outgrown the memory.
    Memory,
}

/// Unfinished games from one start. Each part of them is an array, so that each pass is a short loop.
pub struct Games {
    start: Position,
    boards: Vec<Board>,
    turns: Vec<Side>,
    legal: Vec<Pits>,
    /// The moves of the step under way, copied so that the caller cannot change a checked one.
    pits: Vec<u8>,
    /// Each game since its last capture; none where no position can repeat.
    trails: Vec<Trail>,
}

impl Games {
    /// `size` games at the start.
    pub fn new(start: Position, size: usize) -> Result<Self> {
        if start.is_over() {
            refuse!("start is a finished position, so no game can be played from it");
        }
        let build = || {
            let trails = if start.rules().can_repeat() { size } else { 0 };
            let mut games = Self {
                start,
                boards: filled(start.board(), size)?,
                turns: filled(start.turn(), size)?,
                legal: filled(start.legal(), size)?,
                pits: filled(0, size)?,
                trails: filled(Trail::default(), trails)?,
            };
            games.trails.iter_mut().all(Trail::reserve).then_some(())?;
            games.trails.iter_mut().for_each(|trail| trail.restart(start));
            Some(games)
        };
        build().ok_or_else(|| Error::Memory(format!("size is too large: no room for {size} games")))
    }

    /// Puts every game back at the start.
    pub fn reset(&mut self, view: &mut View) {
        self.boards.fill(self.start.board());
        self.turns.fill(self.start.turn());
        self.legal.fill(self.start.legal());
        for trail in &mut self.trails {
            trail.restart(self.start);
            trail.shrink();
        }
        self.show(view);
    }

    /// Plays one pit in each game, or nothing at all. It writes rewards only where a game ends.
    pub fn step(
        &mut self,
        pits: impl Iterator<Item = u64>,
        view: &mut View,
    ) -> std::result::Result<(), Refusal> {
        for (game, ((pit, legal), checked)) in pits.zip(&self.legal).zip(&mut self.pits).enumerate()
        {
            if pit >= MAX_PITS as u64 || !legal.contains(pit as usize) {
                return Err(Refusal::Illegal(game, self.position(game)));
            }
            *checked = pit as u8;
        }
        if !self.trails.iter_mut().all(Trail::reserve) {
            return Err(Refusal::Memory);
        }
        self.play_fast(view);
        self.show(view);
        Ok(())
    }

    fn play_fast(&mut self, view: &mut View) {
        accelerated(
            self,
            view,
            #[inline(always)]
            |games, view| games.play(view),
        );
    }

    #[inline(always)]
    fn play(&mut self, view: &mut View) {
        match self.start.rules().as_kalah() {
            Some(kalah) if kalah.is_plain() => self.play_kalah(kalah.as_plain(), view),
            Some(kalah) => self.play_kalah(kalah, view),
            None => self.play_with_trails(view),
        }
    }

    #[inline(always)]
    fn play_kalah(&mut self, kalah: Kalah, view: &mut View) {
        let start = self.start;
        let games = self.boards.iter_mut().zip(&mut self.turns).zip(&self.pits);
        for (game, ((board, turn), &pit)) in games.enumerate() {
            let ply = kalah.play(*board, pit.into());
            (*board, *turn) = if kalah.is_over(ply.next()) {
                view.finish(game, swept(ply.board).lead());
                (start.board(), start.turn())
            } else {
                (ply.next(), turn.other_unless(ply.replay))
            };
        }
        self.legal
            .iter_mut()
            .zip(&self.boards)
            .for_each(|(legal, &board)| *legal = kalah.legal(board));
    }

    #[inline(always)]
    fn play_with_trails(&mut self, view: &mut View) {
        let start = self.start;
        let games = self.boards.iter_mut().zip(&mut self.turns).zip(&mut self.legal);
        for (game, (((board, turn), legal), (trail, &pit))) in
            games.zip(self.trails.iter_mut().zip(&self.pits)).enumerate()
        {
            let mut next = trail.advance_for_good(start.with(*board, *turn), pit.into()).position;
            if next.is_over() {
                view.finish(game, -next.board().lead());
                trail.restart(start);
                trail.shrink();
                next = start;
            }
            (*board, *turn, *legal) = (next.board(), next.turn(), next.legal());
        }
    }

    fn show(&self, view: &mut View) {
        type Show = fn(&[Board], &[Pits], &mut [u8], &mut [u8]);
        let sizes: [Show; MAX_PITS] =
            [show::<1>, show::<2>, show::<3>, show::<4>, show::<5>, show::<6>, show::<7>];
        sizes[self.start.rules().pits() - 1](&self.boards, &self.legal, view.boards, view.legal);
        view.turn.iter_mut().zip(&self.turns).for_each(|(shown, &turn)| *shown = turn as u8);
    }

    /// The number of games.
    pub(super) fn len(&self) -> usize {
        self.boards.len()
    }

    /// Where every game starts.
    pub(super) fn start(&self) -> Position {
        self.start
    }

    fn position(&self, game: usize) -> Position {
        self.start.with(self.boards[game], self.turns[game])
    }

    /// The positions of one game that still matter, up to the current one.
    pub(super) fn history(&self, game: usize) -> Vec<Position> {
        let now = self.position(game);
        self.trails.get(game).map_or_else(|| vec![now], |trail| trail.positions(now).collect())
    }

    /// Takes up one game from its [`Self::history`] of unfinished positions.
    pub(super) fn resume(
        &mut self,
        game: usize,
        history: impl Iterator<Item = Result<Position>>,
    ) -> Result<()> {
        for (at, now) in history.enumerate() {
            let now = now?;
            (self.boards[game], self.turns[game], self.legal[game]) =
                (now.board(), now.turn(), now.legal());
            let Some(trail) = self.trails.get_mut(game) else { continue };
            if at == 0 {
                trail.restart(now);
            } else if trail.reserve() {
                trail.visit(now);
            } else {
                return Err(no_room());
            }
        }
        Ok(())
    }
}

/// The error for histories that have outgrown the memory.
pub fn no_room() -> Error {
    Error::Memory("no room for the games' histories".into())
}

/// With the size known, each row is written in a few whole words.
fn show<const PITS: usize>(boards: &[Board], legal: &[Pits], rows: &mut [u8], masks: &mut [u8]) {
    for (board, shown) in boards.iter().zip(rows.chunks_exact_mut(2 * (PITS + 1))) {
        for (row, shown) in [board.own, board.other].iter().zip(shown.chunks_exact_mut(PITS + 1)) {
            shown[..PITS].copy_from_slice(&row.first_pits::<PITS>());
            shown[PITS] = row.store();
        }
    }
    for (legal, mask) in legal.iter().zip(masks.as_chunks_mut::<PITS>().0) {
        *mask = Row::marking(*legal).first_pits();
    }
}

/// `len` copies of `item`, if there is memory for them.
fn filled<T: Clone>(item: T, len: usize) -> Option<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(len).ok()?;
    items.resize(len, item);
    Some(items)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::batch::snapshot;
    use crate::rules::Rules;

    const SIZE: usize = 37;

    /// What each of many steps leaves, if `play` makes the moves.
    fn course(rules: Rules, play: fn(&mut Games, &mut View)) -> Vec<String> {
        let mut games = Games::new(Position::start(rules, Side::South), SIZE).unwrap();
        let step = |turn: usize| {
            for (game, (pit, legal)) in games.pits.iter_mut().zip(&games.legal).enumerate() {
                let legal: Vec<_> = legal.collect();
                *pit = legal[(game + 1) * turn % 41 % legal.len()] as u8;
            }
            let (rewards, done) = (&mut [0; SIZE], &mut [0; SIZE]);
            play(
                &mut games,
                &mut View { boards: &mut [], legal: &mut [], turn: &mut [], rewards, done },
            );
            format!("{:?}", (snapshot::save(&games), &games.legal, rewards, done))
        };
        (0..150).map(step).collect()
    }

    /// The tests in Python run only the copy that this processor chooses.
    #[test]
    fn the_portable_code_plays_as_the_processors_own() {
        for rules in Rules::samples(7) {
            assert!(course(rules, Games::play) == course(rules, Games::play_fast), "{rules}");
        }
    }
}
