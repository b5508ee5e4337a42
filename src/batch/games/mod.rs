//! Many games played in step. One that ends starts again at once.

mod history;
mod play;
pub mod snapshot;

use history::CompactHistory;

use super::arrays::{board_bytes, write, write_boards, write_masks};
use crate::accelerated;
use crate::board::{Board, MAX_PITS, Pits};
use crate::error::{Error, Result, refuse};
use crate::game::{Position, Side};
use crate::runtime::{collect, with_capacity};

/// The output arrays of a step.
pub struct View<'a> {
    /// The row of the side to move, then the other.
    pub boards: &'a mut [u8],
    /// A 0 or 1 for each pit.
    pub legal: &'a mut [u8],
    pub turn: &'a mut [u8],
    /// The sign of the value of the side that has just moved.
    pub rewards: &'a mut [i8],
    /// A 1 where the game has just ended.
    pub done: &'a mut [u8],
}

/// Why no game advanced.
pub enum Refusal {
    /// The first game whose move is illegal, and its position.
    Illegal(usize, Position),
    /// The histories have outgrown the memory.
    Memory,
}

/// Unfinished games. They are stored as a struct of arrays, so that each pass is a short loop.
pub struct Games {
    /// The start that the games were made with.
    origin: Position,
    /// Where each game starts again.
    starts: Vec<(Board, Side)>,
    boards: Vec<Board>,
    turns: Vec<Side>,
    legal: Vec<Pits>,
    /// The moves of the step under way, copied so that the caller cannot change a checked one.
    pits: Vec<u8>,
    /// Each game's repetition history. It is empty if no position can repeat.
    histories: Vec<CompactHistory>,
    /// Whether some history may have no room for its next move.
    must_reserve: bool,
    /// The games that the last step ended, in order, each with its last board from its last mover.
    ended: Vec<(usize, Board)>,
}

impl Games {
    /// `size` games at the start.
    pub fn new(start: Position, size: usize) -> Result<Self> {
        if start.is_over() {
            refuse!("start is a finished position, so no game can be played from it");
        }
        let build = || {
            let histories = if start.rules().can_repeat() { size } else { 0 };
            Some(Self {
                origin: start,
                starts: filled((start.board(), start.turn()), size)?,
                boards: filled(start.board(), size)?,
                turns: filled(start.turn(), size)?,
                legal: filled(start.legal(), size)?,
                pits: filled(0, size)?,
                histories: filled(CompactHistory::new(start.board()), histories)?,
                must_reserve: false,
                ended: with_capacity(size).ok()?,
            })
        };
        build().ok_or_else(|| {
            Error::Memory(format!("size is too large: not enough memory for {size} games"))
        })
    }

    /// Puts each game that is `chosen` with a 1 at its start. Any new `starts` are theirs, in order.
    pub fn reset(&mut self, chosen: &[u8], starts: &[Position], view: &mut View) {
        let mut starts = starts.iter();
        for game in (0..self.len()).filter(|&game| chosen[game] != 0) {
            if let Some(start) = starts.next() {
                self.starts[game] = (start.board(), start.turn());
            }
            self.restart(game);
        }
        self.show(view);
    }

    /// Plays one pit in each game, or nothing at all. It writes rewards only where a game ends.
    pub fn step(&mut self, mut pits: &[u64], view: &mut View) -> Result<(), Refusal> {
        accelerated!(self, &mut pits, |games, pits| games.check(pits))?;
        if self.must_reserve && !self.histories.iter_mut().all(CompactHistory::reserve) {
            return Err(Refusal::Memory);
        }
        self.must_reserve = false;
        self.play();
        for at in 0..self.ended.len() {
            let (game, board) = self.ended[at];
            (view.rewards[game], view.done[game]) = (board.lead().signum() as i8, 1);
            self.restart(game);
        }
        self.show(view);
        Ok(())
    }

    /// Writes the last board of each game that the last step ended, from its last mover.
    pub fn final_boards(&self, boards: &mut [u8]) {
        let pits = self.origin.rules().pits();
        for &(game, board) in &self.ended {
            sized!(pits, write)(board, &mut boards[game * board_bytes(pits)..]);
        }
    }

    /// Takes the moves for a step, if all are legal.
    #[inline(always)]
    fn check(&mut self, pits: &[u64]) -> Result<(), Refusal> {
        // Two short loops with no exit, which the compiler vectorises.
        for (checked, &pit) in self.pits.iter_mut().zip(pits) {
            *checked = pit.min(MAX_PITS as u64) as u8;
        }
        let moves = || self.pits.iter().zip(&self.legal);
        let is_illegal = |(&pit, legal): (&u8, &Pits)| !legal.contains(pit.into());
        if moves().fold(false, |any, each| any | is_illegal(each))
            && let Some(game) = moves().position(is_illegal)
        {
            return Err(Refusal::Illegal(game, self.position(game)));
        }
        Ok(())
    }

    fn restart(&mut self, game: usize) {
        let start = self.start(game);
        self.place(game, start);
        if let Some(history) = self.histories.get_mut(game) {
            history.restart(start.board());
        }
    }

    fn place(&mut self, game: usize, position: Position) {
        (self.boards[game], self.turns[game], self.legal[game]) =
            (position.board(), position.turn(), position.legal());
    }

    fn show(&self, view: &mut View) {
        let pits = self.origin.rules().pits();
        sized!(pits, write_boards)(&self.boards, view.boards);
        sized!(pits, write_masks)(&self.legal, view.legal);
        view.turn.iter_mut().zip(&self.turns).for_each(|(shown, &turn)| *shown = turn as u8);
    }

    fn len(&self) -> usize {
        self.boards.len()
    }

    fn start(&self, game: usize) -> Position {
        let (board, turn) = self.starts[game];
        self.origin.with(board, turn)
    }

    fn position(&self, game: usize) -> Position {
        self.origin.with(self.boards[game], self.turns[game])
    }
}

/// The error for histories that have outgrown the memory.
pub fn no_room() -> Error {
    Error::Memory("not enough memory for the games' histories".into())
}

/// `len` copies of `item`, if there is memory for them.
fn filled<T: Clone>(item: T, len: usize) -> Option<Vec<T>> {
    collect(std::iter::repeat_n(item, len)).ok()
}
