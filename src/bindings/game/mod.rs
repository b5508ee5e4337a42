//! `Game`. The package adds its pictures.
//!
//! Threads may share a game, with or without the GIL. Nothing calls Python while it holds a game's
//! lock, so neither a collection nor a fork can find that lock held: without the GIL, both first
//! pause the other threads, which pause only inside Python.

mod notes;
mod pickle;
mod text;

use std::sync::{Mutex, MutexGuard};

use notes::Dicts;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use pyo3::{PyTraverseError, PyVisit};
pub use text::{Reader, split_games};

use super::convert::{self, Object, Optional, wrong_type};
use super::position::{self, Position, any_pit, illegal};
use super::trace::Trace;
use super::values;
use crate::game::{self, EscapedLines, ReadResult};
use crate::notation::result::Standing;
use crate::notation::{diagram, ogn};
use crate::runtime::lock;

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
    dicts: Dicts,
    /// A push or a pop drops it.
    read_result: Option<ReadResult>,
    escaped_lines: EscapedLines,
}

impl State {
    /// A game with no tags and no notes.
    fn bare(py: Python<'_>, game: game::Game) -> Self {
        Self { game, dicts: Dicts::empty(py), read_result: None, escaped_lines: Default::default() }
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(start: &Object) -> PyResult<Self> {
        Ok(Self::of(State::bare(start.py(), game::Game::new(position::start(start)?))))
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

    /// "1-0" if South has won, "0-1" if North has, "1/2-1/2" for a draw, or else "*".
    ///
    /// A result that was read from a record decides, until a move is pushed or popped. Otherwise
    /// the outcome does, or else the Result tag, or else a store that holds a majority.
    #[getter]
    fn result(&self, py: Python<'_>) -> PyResult<&'static str> {
        Ok(self.standing(py)?.1.text())
    }

    /// The record's tags, such as "Event" or "South". Edit them freely.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> Bound<'py, PyDict> {
        self.state().dicts.tags.bind(py).clone()
    }

    #[setter]
    fn set_tags(&self, tags: &Object) -> PyResult<()> {
        tags.cast().map_or(Ok(Vec::new()), notes::text_tags)?;
        self.replace("tags", tags, |dicts| &mut dicts.tags)
    }

    /// The comment after each move. Key 1 is `moves[0]`, and key 0 is before it.
    #[getter]
    fn comments<'py>(&self, py: Python<'py>) -> Bound<'py, PyDict> {
        self.state().dicts.comments.bind(py).clone()
    }

    #[setter]
    fn set_comments(&self, comments: &Object) -> PyResult<()> {
        self.replace("comments", comments, |dicts| &mut dicts.comments)
    }

    /// The mark on each move: "!", "?", "!!", "??", "!?" or "?!". Key 1 is `moves[0]`.
    #[getter]
    fn marks<'py>(&self, py: Python<'py>) -> Bound<'py, PyDict> {
        self.state().dicts.marks.bind(py).clone()
    }

    #[setter]
    fn set_marks(&self, marks: &Object) -> PyResult<()> {
        self.replace("marks", marks, |dicts| &mut dicts.marks)
    }

    /// The games played instead of each move. Key 1 is `moves[0]`.
    ///
    /// Each starts at the position before that move.
    #[getter]
    fn variations<'py>(&self, py: Python<'py>) -> Bound<'py, PyDict> {
        self.state().dicts.variations.bind(py).clone()
    }

    #[setter]
    fn set_variations(&self, variations: &Object) -> PyResult<()> {
        self.replace("variations", variations, |dicts| &mut dicts.variations)
    }

    /// The pits that the side to move may play, in order.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.position_now().legal())
    }

    /// Sow the mover's `pit`, a number or a letter, and return the `Move`.
    ///
    /// Raises `IllegalMoveError`.
    fn push<'py>(&self, pit: &Object<'py>) -> PyResult<Object<'py>> {
        let Some(number) = any_pit(pit)? else {
            return Err(illegal(self.position_now(), pit, None));
        };
        let mut state = self.state();
        let Ok(played) = state.game.push(number) else {
            let position = state.game.position();
            drop(state);
            return Err(illegal(position, pit, Some(number)));
        };
        let stale = state.read_result.take();
        drop(state);
        self.drop_result(pit.py(), stale)?;
        values::played(pit.py(), played)
    }

    /// Take back the last move, drop its notes, and return it.
    ///
    /// Raises `IndexError` if there is none.
    fn pop<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let mut state = self.state();
        let (number, played) = (state.game.history().len(), state.game.pop());
        let (dicts, stale) =
            (state.dicts.share(py), state.read_result.take_if(|_| played.is_some()));
        drop(state);
        self.drop_result(py, stale)?;
        let played = played.ok_or_else(|| PyIndexError::new_err("no move to take back"))?;
        dicts.forget(py, number)?;
        values::played(py, played)
    }

    /// An independent game with the same history, tags and notes.
    fn copy<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, Self>> {
        notes::deep_copy(this)
    }

    /// The game's record in OGN, with its tags and notes.
    ///
    /// `comments=False` and `variations=False` leave those out, as Aualé needs.
    ///
    /// >>> Game.from_ogn("1. F! {Usual} f (1... a)").ogn(comments=False).splitlines()[-1]
    /// '1. F! f (1... a)'
    #[pyo3(
        signature = (*, comments = Optional::ABSENT, variations = Optional::ABSENT),
        text_signature = "($self, *, comments=True, variations=True)"
    )]
    fn ogn(&self, py: Python<'_>, comments: Optional, variations: Optional) -> PyResult<String> {
        let mut record = notes::record_of(py, self, "", 0)?;
        if !variations.or(true, |value| convert::flag("variations", value))? {
            record.notes.variations.clear();
        }
        if !comments.or(true, |value| convert::flag("comments", value))? {
            record.notes.clear_comments();
        }
        Ok(ogn::write(&record)?)
    }

    /// The game of an OGN record, given as `str` or `bytes`.
    ///
    /// `rules` apply if there is no Variant tag. With neither, the game is Oware.
    ///
    /// >>> Game.from_ogn("1. F f 2. B").position.fen()
    /// '5-0-6-6-5-1-6-5-5-5-4-0-0-0-N'
    #[staticmethod]
    #[pyo3(signature = (text, rules = None))]
    fn from_ogn(text: &Object, rules: Option<&Object>) -> PyResult<Self> {
        let (py, bytes) = (text.py(), text::bytes(text)?);
        let rules = text::given_rules(rules, true)?;
        notes::game_of(py, py.detach(|| ogn::read(bytes, rules))?)
    }

    /// `record`, between the `%` lines that this game had in its file.
    fn _with_escaped_lines(&self, record: &str) -> String {
        let EscapedLines { above, below } = &self.state().escaped_lines;
        [above, record, below].concat()
    }

    /// Each move's number in a record, from `first`, and its word there.
    fn _numbered(&self, first: u32) -> Vec<(usize, String)> {
        self.with(|game| ogn::numbered(game, first as usize).collect())
    }

    /// The side to move or the result, in words.
    fn _status(&self, py: Python<'_>) -> PyResult<String> {
        self.standing(py).map(|(position, standing)| diagram::status(position, standing))
    }

    /// Why the game ended, in words; empty while it goes on.
    fn _why_over(&self) -> &'static str {
        self.with(|game| game.ending()).map_or("", diagram::why)
    }

    /// The diagram with letters for the pits, and without the status.
    fn _lettered_board(&self) -> String {
        self.with(|game| diagram::board(game.position(), game.ending(), true))
    }

    /// The trace of the last move. Raises `IndexError` if there is none.
    fn _trace(&self) -> PyResult<Trace> {
        let (trace, pits) = self.with(|game| (game.last_trace(), game.start().rules().pits()));
        Ok(Trace {
            trace: trace.ok_or_else(|| PyIndexError::new_err("the game has no move"))?,
            pits,
        })
    }

    /// A game to play instead of the move `number`, which knows the positions before it.
    fn _variation(&self, py: Python<'_>, number: usize) -> PyResult<Self> {
        let game = self.with(|game| game.variation(number));
        let game = game.ok_or_else(|| PyIndexError::new_err("the game has no such move"))?;
        Ok(Self::of(State::bare(py, game)))
    }

    /// A copy with only its first `moves`, and no notes. Only a whole copy keeps the result.
    fn _up_to(&self, py: Python<'_>, moves: usize) -> PyResult<Self> {
        let State { mut game, dicts, read_result, .. } = self.parts(py);
        let is_whole = moves >= game.history().len();
        while game.history().len() > moves {
            game.pop();
        }
        let copy = State { read_result: read_result.filter(|_| is_whole), ..State::bare(py, game) };
        if let Some(tag) = dicts.tags.bind(py).get_item("Result")?.filter(|_| is_whole) {
            copy.dicts.tags.bind(py).set_item("Result", tag)?;
        }
        Ok(Self::of(copy))
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        let ((position, standing), ending) = (self.standing(py)?, self.with(|game| game.ending()));
        Ok(diagram::write(position, ending, standing))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (rules, moves) = self.with(|game| (game.start().rules(), game.history().len()));
        let plural = if moves == 1 { "" } else { "s" };
        Ok(format!("<Game of {rules} after {moves} move{plural}: {}>", self._status(py)?))
    }

    fn __copy__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, Self>> {
        notes::deep_copy(this)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let state = self.parts(py);
        (py.get_type::<Self>(), (Position(state.game.start()),), pickle::save(py, state)?)
            .into_pyobject(py)
    }

    fn __setstate__(&self, state: &Bound<PyTuple>) -> PyResult<()> {
        let restored = pickle::restore(self.start().0, state)?;
        let _old = std::mem::replace(&mut *self.state(), restored);
        Ok(())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.state().dicts.all().into_iter().try_for_each(|dict| visit.call(dict))
    }
}

impl Game {
    fn of(state: State) -> Self {
        Self(Mutex::new(state))
    }

    /// A copy of the moves, and the dicts themselves.
    fn parts(&self, py: Python<'_>) -> State {
        let state = self.state();
        State {
            game: state.game.clone(),
            dicts: state.dicts.share(py),
            read_result: state.read_result.clone(),
            escaped_lines: state.escaped_lines.clone(),
        }
    }

    fn replace(
        &self,
        name: &str,
        value: &Object,
        field: fn(&mut Dicts) -> &mut Py<PyDict>,
    ) -> PyResult<()> {
        let dict = value.cast::<PyDict>().map_err(|_| wrong_type(name, "a dict", value))?;
        let _old = std::mem::replace(field(&mut self.state().dicts), dict.clone().unbind());
        Ok(())
    }

    /// The current position, and how the game stands there.
    fn standing(&self, py: Python<'_>) -> PyResult<(game::Position, Standing)> {
        let tag = self.tags(py).get_item("Result")?;
        let tag = tag.as_ref().and_then(|tag| tag.cast::<PyString>().ok()?.to_str().ok());
        let State { game, read_result, .. } = &*self.state();
        Ok((game.position(), Standing::of(game, tag, read_result.as_ref())))
    }

    /// Drops the Result tag that was read, unless the user has changed it.
    fn drop_result(&self, py: Python<'_>, stale: Option<ReadResult>) -> PyResult<()> {
        let Some(ReadResult { tag: Some(read), .. }) = stale else { return Ok(()) };
        let tags = self.tags(py);
        if tags
            .get_item("Result")?
            .is_some_and(|tag| tag.cast::<PyString>().is_ok_and(|tag| *tag == *read))
        {
            tags.del_item("Result")?;
        }
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0)
    }

    /// The result of `work`, which must not call Python.
    pub fn with<T>(&self, work: impl FnOnce(&mut game::Game) -> T) -> T {
        work(&mut self.state().game)
    }

    pub fn position_now(&self) -> game::Position {
        self.with(|game| game.position())
    }
}

/// A `Position`, or the current one of a `Game`.
pub fn position_of(name: &str, value: &Object) -> PyResult<game::Position> {
    match (value.cast::<Position>(), value.cast::<Game>()) {
        (Ok(position), _) => Ok(position.get().0),
        (_, Ok(game)) => Ok(game.get().position_now()),
        _ => Err(wrong_type(name, "a Position or a Game", value)),
    }
}
