//! The base of `Game`: its moves, its position and its repetition history.
//!
//! Threads may share a game, with or without the GIL. Nothing calls Python while it holds a game's
//! lock, so a fork cannot find that lock held: without the GIL, a fork first pauses the other
//! threads, which pause only inside Python.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::convert::{self, Object, wrong_type};
use super::position::{self, Position, illegal};
use super::trace::{PlainTrace, plain_trace};
use super::values;
use crate::error::{Error, Result};
use crate::game::{self, ReadResult};
use crate::notation::result::GameResult;
use crate::notation::{diagram, fen, ogn};
use crate::runtime::lock;

/// A start, and the moves that were played from it.
#[pyclass(name = "_Game", module = "awale._core", subclass, frozen)]
pub struct Game {
    game: Mutex<game::Game>,
    is_edited: AtomicBool,
}

#[pymethods]
impl Game {
    #[new]
    fn new(start: &Object) -> PyResult<Self> {
        Ok(Self::of(game::Game::new(position::start(start)?)))
    }

    /// The first position.
    #[getter]
    fn start<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        values::position(py, self.with(|game| game.start()))
    }

    /// The current position.
    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        values::position(py, self.with(|game| game.position()))
    }

    /// The moves played, in a new list.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        let history = self.with(|game| game.history().to_vec());
        history.into_iter().map(|(played, _)| values::played(py, played)).collect()
    }

    /// How the game ended, or `None` while it goes on.
    #[getter]
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        let (end, ending) = self.with(|game| (game.position(), game.ending()));
        ending.map(|reason| values::outcome(py, end, reason)).transpose()
    }

    /// The pits that the side to move may play, in order.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.with(|game| game.position().legal()))
    }

    /// Sow the mover's `pit`, a number, a letter or a `Move`, and return the `Move`.
    ///
    /// Raises `IllegalMoveError`.
    fn push<'py>(&self, pit: &Object<'py>) -> PyResult<Object<'py>> {
        let is_move = pit.get_type_ptr().cast() == values::classes()?.played.class.as_ptr();
        let (side, pit) = match is_move {
            true => (Some(convert::side("side", &pit.getattr("side")?)?), &pit.getattr("pit")?),
            false => (None, pit),
        };
        let (py, number, mut game) = (pit.py(), position::named_pit("pit", pit)?, lock(&self.game));
        let at = game.position();
        if let Some(side) = side.filter(|&side| side != at.turn() && !at.is_over()) {
            let message = format!("the move is {side:?}'s, but {:?} is to move", at.turn());
            return Err(Error::IllegalMove(message).into());
        }
        let pushed = game.push(number.unwrap_or(u64::MAX));
        drop(game);
        let played = pushed.map_err(|_| illegal(at, pit, number))?;
        self.is_edited.store(true, Relaxed);
        values::played(py, played)
    }

    /// Takes back the last move, and returns it with its number from 1.
    fn _pop<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, usize)> {
        let (number, played) = self.with(|game| (game.history().len(), game.pop()));
        let played = played.ok_or_else(|| PyIndexError::new_err("no move to take back"))?;
        self.is_edited.store(true, Relaxed);
        Ok((values::played(py, played)?, number))
    }

    /// Whether a move has been pushed or popped since the last call.
    fn _was_edited(&self) -> bool {
        self.is_edited.swap(false, Relaxed)
    }

    /// A game of the same class with up to so many of its `moves`, and nothing else.
    fn _first_moves<'py>(this: &Bound<'py, Self>, moves: usize) -> PyResult<Object<'py>> {
        let mut game = this.get().with(|game| game.clone());
        (moves..game.history().len()).for_each(|_| _ = game.pop());
        values::instance(&this.get_type(), Self::of(game))
    }

    /// A game with no moves yet, to play instead of the move with this `number` from 1.
    fn _variation<'py>(this: &Bound<'py, Self>, number: usize) -> PyResult<Object<'py>> {
        let game = this.get().with(|game| game.variation(number));
        let game = game.ok_or_else(|| PyIndexError::new_err("the game has no such move"))?;
        values::instance(&this.get_type(), Self::of(game))
    }

    /// Lets a `variation` on the move of this `number` know the positions before that move, and
    /// tells whether it did. One that plays on past a repetition of those stays as it is.
    fn _share_history(&self, number: &Object, variation: &Self) -> bool {
        let empty =
            number.extract().ok().and_then(|number| self.with(|game| game.variation(number)));
        variation.with(|line| {
            let is_needed = |empty: &game::Game| {
                empty.start() == line.start()
                    && empty.repeatable(0).chain(line.repeatable(0)).next().is_some()
            };
            let replayed = empty.filter(is_needed).and_then(|empty| line.replayed(empty).ok());
            replayed.map(|replayed| *line = replayed).is_some()
        })
    }

    /// The FENs of the positions before its start that could come again, in the order of play.
    fn _earlier(&self) -> Vec<String> {
        let latest_first = self.with(|game| Vec::from_iter(game.repeatable(0)));
        latest_first.into_iter().rev().map(fen::write).collect()
    }

    /// Goes back to its start, which from now on follows these `earlier` positions.
    fn _restart_after(&self, earlier: Vec<String>) -> Result<()> {
        let start = self.with(|game| game.start());
        let earlier =
            earlier.iter().map(|text| fen::read(text, start.rules())).collect::<Result<_>>()?;
        self.with(|game| *game = game::Game::following(earlier, start));
        Ok(())
    }

    /// The result as `Game.result` has it, and in words, given the Result `tag` and any that was `read`.
    fn _result(&self, tag: &Object, read: Option<ReadResult>) -> (&'static str, String) {
        let tag = tag.extract().ok();
        self.with(|game| {
            let result = GameResult::of(game, tag, read.as_ref());
            (result.text(), diagram::status(game.position(), result))
        })
    }

    /// Each move's number in a record, from `first`, and its word there.
    fn _numbered(&self, first: u32) -> Vec<(usize, String)> {
        self.with(|game| ogn::numbered(game, first as usize).collect())
    }

    /// Why the game ended, in words; empty while it goes on.
    fn _why_over(&self) -> &'static str {
        self.with(|game| game.ending()).map_or("", diagram::why)
    }

    /// The diagram without its status. The pits have letters if it is `lettered`, or else numbers.
    fn _diagram(&self, lettered: bool) -> String {
        self.with(|game| diagram::board(game.position(), game.ending(), lettered))
    }

    /// The trace of the last move. Raises `IndexError` if there is none.
    fn _plain_trace(&self) -> PyResult<PlainTrace> {
        let (trace, pits) = self.with(|game| (game.last_trace(), game.start().rules().pits()));
        Ok(plain_trace(&trace.ok_or_else(|| PyIndexError::new_err("the game has no move"))?, pits))
    }
}

impl Game {
    pub fn of(game: game::Game) -> Self {
        Self { game: Mutex::new(game), is_edited: AtomicBool::new(false) }
    }

    /// The result of `work`, which must not call Python.
    pub fn with<T>(&self, work: impl FnOnce(&mut game::Game) -> T) -> T {
        work(&mut lock(&self.game))
    }
}

/// The argument `name`: a `Position`, or the current one of a `Game`.
pub fn position_of(name: &str, value: &Object) -> PyResult<game::Position> {
    match (value.cast::<Position>(), value.cast::<Game>()) {
        (Ok(position), _) => Ok(position.get().0),
        (_, Ok(game)) => Ok(game.get().with(|game| game.position())),
        _ => Err(wrong_type(name, "a Position or a Game", value)),
    }
}
