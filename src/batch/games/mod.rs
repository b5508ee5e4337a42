//! Many games played in step. One that ends starts again at once.

mod log;
mod play;
pub mod snapshot;

use log::Log;

use super::arrays::{board_bytes, write, write_boards, write_masks};
use crate::board::{Board, MAX_PITS, Pits};
use crate::error::{Error, Result, refuse};
use crate::game::{Position, Side};
use crate::runtime::{accelerated, collect};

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

/// Why no game advanced.
pub enum Refusal {
    /// The first game whose move is illegal, and its position.
    Illegal(usize, Position),
    /// The histories have outgrown the memory.
    Memory,
}

/// Unfinished games. Each part of them is an array, so that each pass is a short loop.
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
    /// Each game since its last capture; none where no position can repeat.
    logs: Vec<Log>,
    /// Whether some log may have no room for its next move.
    is_cramped: bool,
    /// The games that the last step ended, in order, each with its last board from its last mover.
    ended: Vec<(usize, Board)>,
}

/// All there is to one game.
struct Saved {
    start: Position,
    /// The positions that still matter, up to the current one. None is finished.
    history: Vec<Position>,
    /// See [`Games::ended`].
    last_board: Option<Board>,
}

impl Games {
    /// `size` games at the start.
    pub fn new(start: Position, size: usize) -> Result<Self> {
        if start.is_over() {
            refuse!("start is a finished position, so no game can be played from it");
        }
        let build = || {
            let (logs, mut ended) = (if start.rules().can_repeat() { size } else { 0 }, Vec::new());
            ended.try_reserve_exact(size).ok()?;
            Some(Self {
                origin: start,
                starts: filled((start.board(), start.turn()), size)?,
                boards: filled(start.board(), size)?,
                turns: filled(start.turn(), size)?,
                legal: filled(start.legal(), size)?,
                pits: filled(0, size)?,
                logs: filled(Log::new(start.board()), logs)?,
                is_cramped: false,
                ended,
            })
        };
        build().ok_or_else(|| Error::Memory(format!("size is too large: no room for {size} games")))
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
    pub fn step<N: Copy + Into<u64>>(
        &mut self,
        pits: &[N],
        view: &mut View,
    ) -> std::result::Result<(), Refusal> {
        accelerated(
            self,
            &mut &*pits,
            #[inline(always)]
            |games, pits| games.check(pits),
        )?;
        if self.is_cramped && !self.logs.iter_mut().all(Log::reserve) {
            return Err(Refusal::Memory);
        }
        self.is_cramped = false;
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
    fn check<N: Copy + Into<u64>>(&mut self, pits: &[N]) -> std::result::Result<(), Refusal> {
        // Two short loops with no exit, which the compiler vectorises.
        for (checked, &pit) in self.pits.iter_mut().zip(pits) {
            *checked = pit.into().min(MAX_PITS as u64) as u8;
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
        if let Some(log) = self.logs.get_mut(game) {
            log.restart(start.board());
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

    /// The number of games.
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

    fn save(&self, game: usize) -> Saved {
        let (now, ended) =
            (self.position(game), self.ended.binary_search_by_key(&game, |end| end.0));
        Saved {
            start: self.start(game),
            history: self.logs.get(game).map_or_else(|| vec![now], |log| log.positions(now)),
            last_board: ended.ok().map(|at| self.ended[at].1),
        }
    }

    /// Takes up one game. The games are taken up in order.
    fn resume(&mut self, game: usize, saved: Saved) -> Result<()> {
        let Some(&now) = saved.history.last() else {
            refuse!("game {game} is saved with no position")
        };
        self.starts[game] = (saved.start.board(), saved.start.turn());
        self.ended.extend(saved.last_board.map(|board| (game, board)));
        self.place(game, now);
        if let Some(log) = self.logs.get_mut(game) {
            *log = Log::of_history(&saved.history).ok_or_else(no_room)?;
            self.is_cramped = true;
        }
        Ok(())
    }
}

/// The error for histories that have outgrown the memory.
pub fn no_room() -> Error {
    Error::Memory("no room for the games' histories".into())
}

/// `len` copies of `item`, if there is memory for them.
fn filled<T: Clone>(item: T, len: usize) -> Option<Vec<T>> {
    collect(std::iter::repeat_n(item, len)).ok()
}
