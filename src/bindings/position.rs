//! The base of `Position`.

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use super::convert::{self, Object, OrNone, wrong_type};
use super::rules::{self, Rules};
use super::runner::run;
use super::values;
use crate::batch::playouts::playouts;
use crate::board::MAX_SEEDS;
use crate::error::{Error, refuse};
use crate::game::{self, Side};
use crate::notation::result::GameResult;
use crate::notation::{diagram, fen, ogn, typed};
use crate::rules::has_majority;

/// Oware's tree has no end without the repetition rule, so the recursion needs a bound.
const MAX_PERFT_DEPTH: u64 = 10_000;

/// Rules, seeds and the side to move.
#[pyclass(name = "_Position", module = "awale._core", subclass, frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Position(pub game::Position);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(
        signature = (rules, south = None, north = None, turn = Side::South),
        text_signature = "(rules, south=None, north=None, turn=0)"
    )]
    fn new(
        rules: &Object,
        south: OrNone,
        north: OrNone,
        #[pyo3(from_py_with = turn)] turn: Side,
    ) -> PyResult<Self> {
        let rules = rules::rules(rules)?;
        let row = |name, value| {
            let mut counts = vec![0; rules.pits() + 1];
            convert::row(name, value, MAX_SEEDS, &mut counts).map(|()| counts)
        };
        Ok(Self(match (south, north) {
            (None, None) => game::Position::start(rules, turn),
            (Some(south), Some(north)) => {
                game::Position::new(rules, &row("south", south)?, &row("north", north)?, turn)?
            }
            _ => refuse!("give both south and north, or neither"),
        }))
    }

    /// The rules being played.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        values::rules(py, self.0.rules())
    }

    /// South's pits, then its store.
    #[getter]
    fn south<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.row(py, Side::South)
    }

    /// North's pits, then its store.
    #[getter]
    fn north<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.row(py, Side::North)
    }

    /// Both rows, with that of the side to move first, as batches hold them.
    #[getter]
    fn board<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyTuple>)> {
        Ok((self.row(py, self.0.turn())?, self.row(py, self.0.turn().other())?))
    }

    /// The side to move; after the end, the side that would have moved.
    #[getter]
    fn turn<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        values::side(py, self.0.turn())
    }

    /// Whether the game has ended.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    /// Whether a store holds more than half the seeds.
    fn _has_majority(&self) -> bool {
        has_majority(self.0.board())
    }

    /// How the game ended, or `None` until the board alone shows the end.
    #[getter]
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        self.0.ending().map(|reason| values::outcome(py, self.0, reason)).transpose()
    }

    /// The pits that the side to move may play, in order.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.0.legal())
    }

    /// The position after sowing the mover's `pit`, a number or a letter.
    ///
    /// Raises `IllegalMoveError`.
    fn play<'py>(&self, pit: &Object<'py>) -> PyResult<Object<'py>> {
        let number = named_pit("pit", pit)?;
        let legal = number.and_then(|number| self.0.check(number).ok());
        let legal = legal.ok_or_else(|| illegal(self.0, pit, number))?;
        values::position(pit.py(), self.0.advance_unchecked(legal).position)
    }

    /// South's pits, North's pits, both stores and the turn, joined by hyphens.
    fn fen(&self) -> String {
        fen::write(self.0)
    }

    /// The position that `fen()` wrote, under `rules`.
    #[staticmethod]
    fn from_fen<'py>(text: &Object<'py>, rules: &Object) -> PyResult<Object<'py>> {
        values::position(text.py(), fen::read(convert::text("text", text)?, rules::rules(rules)?)?)
    }

    /// The `(south, north, turn)` of a text for `parse`, with the rows as written, never swept.
    #[staticmethod]
    fn _setup_in(text: &Object, rules: &Object) -> PyResult<(Vec<u64>, Vec<u64>, u8)> {
        let (text, rules) = (convert::text("text", text)?, rules::rules(rules)?);
        let setup = typed::read(text, rules)?;
        // A board that makes no position is refused here already.
        setup.position(rules)?;
        Ok((setup.south, setup.north, setup.turn as u8))
    }

    /// The pits a side that a text for `parse` seems to have, if they can be told.
    #[staticmethod]
    fn _pits_in(text: &Object) -> PyResult<Option<usize>> {
        Ok(typed::pits_in(convert::text("text", text)?))
    }

    /// Whether a text for `parse` is right so far, but needs another line.
    #[staticmethod]
    fn _wants_more(text: &Object, rules: &Object) -> PyResult<bool> {
        Ok(typed::wants_more(convert::text("text", text)?, rules::rules(rules)?))
    }

    /// The number of sequences of exactly `depth` sowings from here.
    ///
    /// >>> Position(Kalah()).perft(3)
    /// 185
    fn perft(&self, depth: &Object) -> PyResult<u64> {
        let plies = convert::integer("depth", depth, 0..=MAX_PERFT_DEPTH)?;
        run(depth.py(), |limits| self.0.perft(plies as u32, limits))
    }

    /// Play `games` uniformly random games: (South's wins, draws, North's wins).
    ///
    /// A `seed` fixes the counts. `threads=None` uses every core.
    ///
    /// >>> sum(Position(Oware()).playouts(1000, seed=1))
    /// 1000
    #[pyo3(signature = (games, *, seed = None, threads = None))]
    fn playouts(&self, games: &Object, seed: OrNone, threads: OrNone) -> PyResult<(u64, u64, u64)> {
        let (py, games) = (games.py(), convert::integer("games", games, 0..=u64::MAX)?);
        let (seed, threads) = (convert::seed(seed)?, convert::threads(threads)?);
        run(py, |limits| playouts(self.0, games, seed, threads, limits)).map(Into::into)
    }

    fn __str__(&self) -> String {
        diagram::board(self.0, None, false) + "\n" + &diagram::status(self.0, GameResult::Open)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let turn = format!("{:?}", self.0.turn()).to_uppercase();
        let (south, north) = (self.south(py)?, self.north(py)?);
        Ok(format!("Position({}, {south}, {north}, Side.{turn})", self.0.rules()))
    }
}

impl Position {
    fn row<'py>(&self, py: Python<'py>, side: Side) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.row(side).counts(self.0.rules().pits()).collect::<Vec<_>>())
    }
}

/// The argument `name`, a pit's number or its letter; `None` if it is negative or huge.
#[inline(always)]
pub fn named_pit(name: &str, pit: &Object) -> PyResult<Option<u64>> {
    let Ok(text) = pit.cast::<PyString>() else { return convert::index(name, pit) };
    match text.extract().ok().and_then(ogn::pit_of_letter) {
        Some(number) => Ok(Some(number as u64)),
        None => Err(wrong_type(name, "an integer or one letter", pit)),
    }
}

/// The number or the letter of one of a row's `pits`, as a number.
#[pyfunction(name = "_check_pit")]
pub fn check_pit(name: &str, value: &Object, pits: u64) -> PyResult<u64> {
    let pit = named_pit(name, value)?.filter(|&pit| pit < pits);
    pit.ok_or_else(|| convert::out_of_range(name, value, 0..=pits - 1).into())
}

/// Why the argument `pit`, which [`named_pit`] read as `number`, is illegal. A letter stays a letter.
#[cold]
pub fn illegal(position: game::Position, pit: &Object, number: Option<u64>) -> Error {
    match number.and_then(|number| usize::try_from(number).ok()) {
        Some(number) if pit.is_instance_of::<PyString>() => position.illegal_letter(number),
        Some(number) => position.illegal(number, Some(number)),
        None => position.illegal(convert::show(pit), None),
    }
}

/// The argument `start`: rules or a `Position`.
pub fn start(value: &Object) -> PyResult<game::Position> {
    match (value.cast::<Rules>(), value.cast::<Position>()) {
        (Ok(rules), _) => Ok(game::Position::start(rules.get().0, Side::South)),
        (_, Ok(position)) => Ok(position.get().0),
        _ => Err(wrong_type("start", "Kalah(...), Mangala(...), Oware(...) or a Position", value)),
    }
}

fn turn(value: &Object) -> PyResult<Side> {
    convert::side("turn", value)
}
