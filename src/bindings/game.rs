//! `Game`. The package adds its pictures.
//!
//! Threads may share a game, with or without the GIL. Nothing calls Python while it holds a game's
//! lock, so neither a collection nor a fork can find that lock held: without the GIL, both first
//! pause the other threads, which pause only inside Python.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyList, PyString, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use super::convert::{self, Object, wrong_type};
use super::position::{self, Position, legal_pit};
use super::values;
use crate::error::Error;
use crate::game;
use crate::notation::{diagram, ogn};

/// Replaying this many takes about a millisecond.
const MOVES_BETWEEN_SIGNALS: usize = 4096;

/// A game of Kalah or Oware with its history, from rules or a `Position`.
///
/// >>> game = Game(Kalah())
/// >>> game.push(2)
/// Move(side=<Side.SOUTH: 0>, pit=2, captured=0, replay=True)
/// >>> game.legal_moves()
/// [0, 1, 3, 4, 5]
#[pyclass(module = "awale", frozen)]
pub struct Game(Mutex<State>);

struct State {
    game: game::Game,
    tags: Py<PyDict>,
}

#[pymethods]
impl Game {
    #[new]
    fn new(start: &Object) -> PyResult<Self> {
        Ok(Self::of(game::Game::new(position::start(start)?), PyDict::new(start.py())))
    }

    /// The first position.
    #[getter]
    fn start(&self) -> Position {
        Position(self.with(|game| game.start()))
    }

    /// The current position.
    #[getter]
    fn position(&self) -> Position {
        Position(self.position_now())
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

    /// The record's tags, such as "Event" or "South". Edit them freely.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> Bound<'py, PyDict> {
        self.state().tags.bind(py).clone()
    }

    #[setter]
    fn set_tags(&self, tags: &Object) -> PyResult<()> {
        let tags = tags.cast::<PyDict>().map_err(|_| wrong_type("tags", "a dict", tags))?;
        text_tags(tags)?;
        let _old = std::mem::replace(&mut self.state().tags, tags.clone().unbind());
        Ok(())
    }

    /// The pits that the side to move may play, in order.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.position_now().legal())
    }

    /// Sow the mover's `pit` and return the `Move`. Raises `IllegalMoveError`.
    fn push<'py>(&self, pit: &Object<'py>) -> PyResult<Object<'py>> {
        let Some(number) = convert::index("pit", pit)? else {
            return Err(self.position_now().illegal(convert::show(pit), None).into());
        };
        values::played(pit.py(), self.with(|game| game.push(number))?)
    }

    /// Take back the last move and return it. Raises `IndexError` if there is none.
    fn pop<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let played = self.with(game::Game::pop);
        values::played(py, played.ok_or_else(|| PyIndexError::new_err("no move to take back"))?)
    }

    /// An independent game with the same history and tags.
    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        Ok(Self::of(self.with(|game| game.clone()), self.tags(py).copy()?))
    }

    /// The game's record in OGN.
    fn ogn(&self, py: Python<'_>) -> PyResult<String> {
        let tags = text_tags(&self.tags(py))?;
        Ok(self.with(|game| ogn::write(game, &tags))?)
    }

    /// The game of an OGN record, given as `str` or `bytes`.
    ///
    /// `rules` stand in for a missing Variant tag; with neither, the game is Oware.
    ///
    /// >>> Game.from_ogn("1. F f 2. B").position.fen()
    /// '5-0-6-6-5-1-6-5-5-5-4-0-0-0-N'
    #[staticmethod]
    #[pyo3(signature = (text, rules = None))]
    fn from_ogn(text: &Object, rules: Option<&Object>) -> PyResult<Self> {
        let bytes = match (text.cast::<PyBytes>(), text.cast::<PyString>()) {
            (Ok(bytes), _) => bytes.as_bytes(),
            (_, Ok(text)) => {
                text.to_str().map_err(|error| lone_surrogate(text, &error))?.as_bytes()
            }
            _ => return Err(wrong_type("text", "str or bytes", text)),
        };
        let (py, rules) = (text.py(), rules.map(super::rules::rules).transpose()?);
        let (game, tags) = py.detach(|| ogn::read(bytes, rules))?;
        Ok(Self::of(game, tags.into_py_dict(py)?))
    }

    fn __str__(&self) -> String {
        diagram::write(self.position_now())
    }

    fn __repr__(&self) -> String {
        let (position, moves) = self.with(|game| (game.position(), game.history().len()));
        let plural = if moves == 1 { "" } else { "s" };
        format!(
            "<Game of {} after {moves} move{plural}: {}>",
            position.rules(),
            diagram::status(position)
        )
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (start, pits): (_, Vec<_>) = self.with(|game| {
            (game.start(), game.history().iter().map(|(played, _)| played.pit).collect())
        });
        (py.get_type::<Self>(), (Position(start),), (pits, self.tags(py))).into_pyobject(py)
    }

    fn __setstate__(&self, state: (Vec<Object>, Bound<PyDict>)) -> PyResult<()> {
        let ((pits, tags), mut game) = (state, game::Game::new(self.start().0));
        for pits in pits.chunks(MOVES_BETWEEN_SIGNALS) {
            tags.py().check_signals()?;
            for pit in pits {
                game.push(legal_pit(game.position(), pit)? as u64)?;
            }
        }
        let restored = State { game, tags: tags.copy()?.unbind() };
        let _old = std::mem::replace(&mut *self.state(), restored);
        Ok(())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.state().tags)
    }
}

impl Game {
    fn of(game: game::Game, tags: Bound<PyDict>) -> Self {
        Self(Mutex::new(State { game, tags: tags.unbind() }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The result of `work`, which must not call Python.
    pub fn with<T>(&self, work: impl FnOnce(&mut game::Game) -> T) -> T {
        work(&mut self.state().game)
    }

    pub fn position_now(&self) -> game::Position {
        self.with(|game| game.position())
    }
}

/// Places the `UnicodeEncodeError` of a text on its line.
fn lone_surrogate(text: &Bound<PyString>, error: &PyErr) -> Error {
    let start = error.value(text.py()).getattr("start").and_then(|start| start.extract());
    let before: String = text.to_string_lossy().chars().take(start.unwrap_or(0)).collect();
    let breaks = before.replace("\r\n", "\n").matches(['\r', '\n']).count();
    Error::Value("the text is not valid Unicode".to_owned()).on_line(1 + breaks)
}

fn text_tags(tags: &Bound<PyDict>) -> PyResult<ogn::Tags> {
    let tag = |(name, value): (Object, Object)| {
        let name = convert::text("a tag's name", &name)?;
        Ok((name.to_owned(), convert::text(format_args!("tags[{name:?}]"), &value)?.to_owned()))
    };
    // A copy, because a value's `repr` could change the original.
    tags.copy()?.iter().map(tag).collect()
}

/// A `Position`, or the current one of a `Game`.
pub fn position_of(name: &str, value: &Object) -> PyResult<game::Position> {
    match (value.cast::<Position>(), value.cast::<Game>()) {
        (Ok(position), _) => Ok(position.get().0),
        (_, Ok(game)) => Ok(game.get().position_now()),
        _ => Err(wrong_type(name, "a Position or a Game", value)),
    }
}
