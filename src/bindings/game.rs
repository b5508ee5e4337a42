//! `Game`.
//!
//! No borrow of a game is held while Python code runs, so threads may share one.

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyString, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use super::convert::{self, Object, Optional, wrong_type};
use super::package;
use super::position::{self, Position, legal_pit};
use crate::error::Error;
use crate::game;
use crate::notation::{diagram, ogn};

/// A game of Kalah or Oware with its history, from rules or a `Position`.
///
/// >>> game = Game(Kalah())
/// >>> game.push(2)
/// Move(side=<Side.SOUTH: 0>, pit=2, captured=0, replay=True)
/// >>> game.legal_moves()
/// [0, 1, 3, 4, 5]
#[pyclass(module = "awale")]
pub struct Game {
    pub game: game::Game,
    /// The record's tags, such as "Event" or "South". Edit them freely.
    #[pyo3(get)]
    tags: Py<PyDict>,
}

#[pymethods]
impl Game {
    #[new]
    fn new(start: &Object) -> PyResult<Self> {
        let game = game::Game::new(position::start(start)?);
        Ok(Self { game, tags: PyDict::new(start.py()).unbind() })
    }

    /// The first position.
    #[getter]
    fn start(&self) -> Position {
        Position(self.game.start())
    }

    /// The current position.
    #[getter]
    fn position(&self) -> Position {
        Position(self.game.position())
    }

    /// The moves played, in a new list.
    #[getter]
    fn moves<'py>(slf: &Bound<'py, Self>) -> PyResult<Vec<Object<'py>>> {
        let history = slf.borrow().game.history().to_vec();
        history.into_iter().map(|(played, _)| package::played(slf.py(), played)).collect()
    }

    /// How the game ended, or `None` while it goes on.
    #[getter]
    fn outcome<'py>(slf: &Bound<'py, Self>) -> PyResult<Option<Object<'py>>> {
        let (py, end) = (slf.py(), slf.borrow().game.position());
        let Some(reason) = slf.borrow().game.ending() else { return Ok(None) };
        let winner = end.leader().map(|side| package::side(py, side)).transpose()?;
        package::value(py, "Outcome", (winner, end.scores(), reason.name())).map(Some)
    }

    #[setter]
    fn set_tags(slf: &Bound<Self>, tags: &Object) -> PyResult<()> {
        let tags = tags.cast::<PyDict>().map_err(|_| wrong_type("tags", "a dict", tags))?;
        text_tags(tags)?;
        let _old = std::mem::replace(&mut slf.borrow_mut().tags, tags.clone().unbind());
        Ok(())
    }

    /// The pits that the side to move may play, in order.
    fn legal_moves<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyList>> {
        let legal = slf.borrow().game.position().legal();
        PyList::new(slf.py(), legal)
    }

    /// Sow the mover's `pit` and return the `Move`. Raises `IllegalMoveError`.
    fn push<'py>(slf: &Bound<'py, Self>, pit: &Object) -> PyResult<Object<'py>> {
        let position = slf.borrow().game.position();
        let pit = legal_pit(position, pit)?;
        let played = slf.borrow_mut().game.push(pit as u64)?;
        package::played(slf.py(), played)
    }

    /// Take back the last move and return it. Raises `IndexError` if there is none.
    fn pop<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        let played = slf.borrow_mut().game.pop();
        package::played(slf.py(), played.ok_or(PyIndexError::new_err("no move to take back"))?)
    }

    /// An independent game with the same history and tags.
    fn copy(slf: &Bound<Self>) -> PyResult<Self> {
        let (game, tags) = Self::parts(slf);
        Ok(Self { game, tags: tags.copy()?.unbind() })
    }

    /// The game's record in OGN.
    fn ogn(slf: &Bound<Self>) -> PyResult<String> {
        let (game, tags) = Self::parts(slf);
        Ok(ogn::write(&game, &text_tags(&tags)?)?)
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
            (_, Ok(text)) => text.to_str().map_err(|_| lone_surrogate(text))?.as_bytes(),
            _ => return Err(wrong_type("text", "str or bytes", text)),
        };
        let (py, rules) = (text.py(), rules.map(super::rules::rules).transpose()?);
        let (game, tags) = py.detach(|| ogn::read(bytes, rules))?;
        Ok(Self { game, tags: pyo3::types::IntoPyDict::into_py_dict(tags, py)?.unbind() })
    }

    /// A picture of the board and the last move, with the side `orientation` at the bottom.
    #[pyo3(
        signature = (*, orientation = Optional::ABSENT),
        text_signature = "($self, *, orientation=0)"
    )]
    fn svg<'py>(slf: &Bound<'py, Self>, orientation: Optional) -> PyResult<Object<'py>> {
        package::picture(slf.py(), "game_svg", (slf, orientation.side("orientation")? as u8))
    }

    fn _repr_svg_(slf: &Bound<Self>) -> PyResult<String> {
        Self::svg(slf, Optional::ABSENT)?.extract()
    }

    fn __str__(&self) -> String {
        diagram::write(self.game.position())
    }

    fn __repr__(&self) -> String {
        let (position, moves) = (self.game.position(), self.game.history().len());
        let plural = if moves == 1 { "" } else { "s" };
        format!(
            "<Game of {} after {moves} move{plural}: {}>",
            position.rules(),
            diagram::status(position)
        )
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let (game, tags) = Self::parts(slf);
        let pits: Vec<_> = game.history().iter().map(|(played, _)| played.pit).collect();
        (slf.get_type(), (Position(game.start()),), (pits, tags)).into_pyobject(slf.py())
    }

    fn __setstate__(slf: &Bound<Self>, state: (Vec<Object>, Bound<PyDict>)) -> PyResult<()> {
        let mut game = game::Game::new(slf.borrow().game.start());
        for pit in &state.0 {
            game.push(legal_pit(game.position(), pit)? as u64)?;
        }
        let restored = Self { game, tags: state.1.copy()?.unbind() };
        let _old = std::mem::replace(&mut *slf.borrow_mut(), restored);
        Ok(())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.tags)
    }
}

impl Game {
    fn parts<'py>(slf: &Bound<'py, Self>) -> (game::Game, Bound<'py, PyDict>) {
        let this = slf.borrow();
        (this.game.clone(), this.tags.bind(slf.py()).clone())
    }
}

fn lone_surrogate(text: &Bound<PyString>) -> Error {
    let text = text.to_string_lossy();
    let line = text.split('\n').position(|line| line.contains(char::REPLACEMENT_CHARACTER));
    Error::Value("the text is not valid Unicode".to_owned()).on_line(1 + line.unwrap_or(0))
}

fn text_tags(tags: &Bound<PyDict>) -> PyResult<ogn::Tags> {
    let tag = |(name, value): (Object, Object)| {
        let name = convert::text("a tag's name", &name)?;
        Ok((name.to_owned(), convert::text(format_args!("tags[{name:?}]"), &value)?.to_owned()))
    };
    // A copy, because a value's `repr` could change the original.
    tags.copy()?.iter().map(tag).collect()
}
