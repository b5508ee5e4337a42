//! The array work behind `awale._batch`, which checks types and shapes, allocates the results, and
//! words the error for a row that is refused here.
//!
//! Every array here is aligned, contiguous and of the right size. Flags come as bytes, since fresh
//! memory need not hold valid `bool`s.
//!
//! Large inputs are read in place with the GIL released, under the contract of NumPy's own functions:
//! no other thread may write to them or resize them during the call. `docs/reference/limits.md` tells
//! users so. A copy would be safe without that contract, but would take as long as the work.

use std::sync::Mutex;

use numpy::{Element, PyReadonlyArrayDyn as In, PyReadwriteArrayDyn as Out};
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::convert::{self, Object};
use super::{position, rules, values};
use crate::batch::games::{self, Games, Refusal, View, snapshot};
use crate::batch::transitions::{self, Transitions};
use crate::batch::{BadRow, arrays};
use crate::error::Error;
use crate::game::{Position, Side};
use crate::puzzle::batch::{Count, Turns};
use crate::rules::Rules;
use crate::runtime::{ForkCheck, lock};

/// With fewer boards, waiting to get the GIL back could cost more than the work.
const MIN_BOARDS_TO_DETACH: usize = 1024;

fn detached_if_large<T: Send>(py: Python<'_>, boards: usize, work: impl FnOnce() -> T + Send) -> T {
    if boards < MIN_BOARDS_TO_DETACH { work() } else { py.detach(work) }
}

/// The position of each of the `boards`, with South to move unless its row has a 1 in the `turns`.
pub fn positions(rules: Rules, boards: &In<u8>, turns: &[u8]) -> PyResult<Vec<Position>> {
    let turn = |row| Side::North.other_unless(turns.get(row) == Some(&1));
    let bytes = boards.as_slice()?;
    let size = bytes.len() / arrays::board_bytes(rules.pits());
    Ok(detached_if_large(boards.py(), size, || arrays::positions(rules, bytes, turn))?)
}

/// Plays each board of `rows`, which is `(op, my, op_after, my_after)` seen as unsigned, and
/// returns the first bad row. `max_count` is the largest value of the results' `dtype`.
#[pyfunction(name = "_play_batch")]
pub fn play_batch(
    rows: &Object,
    num: In<u8>,
    mut replay: Out<u8>,
    max_count: u64,
) -> PyResult<Option<BadRow>> {
    let play = match max_count {
        ..=0xff => play_as::<u8>,
        0x100..=0xffff => play_as::<u16>,
        0x1_0000..=0xffff_ffff => play_as::<u32>,
        _ => play_as::<u64>,
    };
    play(rows, num.as_slice()?, replay.as_slice_mut()?, max_count)
}

fn play_as<T: Count + Element>(
    rows: &Object,
    nums: &[u8],
    replay: &mut [u8],
    max_count: u64,
) -> PyResult<Option<BadRow>> {
    let (op, my, mut op_after, mut my_after): (In<T>, In<T>, Out<T>, Out<T>) = rows.extract()?;
    let (op, my) = (op.as_slice()?, my.as_slice()?);
    let (op_after, my_after) = (op_after.as_slice_mut()?, my_after.as_slice_mut()?);
    let turns = Turns { op, my, op_after, my_after, replay, max_count };
    let played = detached_if_large(rows.py(), nums.len(), || turns.play(|row| nums[row].into()));
    Ok(played.err())
}

type TransitionArrays<'py> =
    (Out<'py, u8>, Out<'py, u8>, Out<'py, u8>, Out<'py, u8>, Out<'py, i16>);

/// Plays a pit on each board, and returns the first bad row. A single pit is for every board.
#[pyfunction(name = "_step_batch")]
pub fn step_batch(
    rules: &Object,
    boards: In<u8>,
    pits: In<i64>,
    mut out: TransitionArrays,
) -> PyResult<Option<BadRow>> {
    let (py, rules) = (rules.py(), rules::rules(rules)?);
    let (bytes, pits) = (boards.as_slice()?, pits.as_slice()?);
    let out = Transitions {
        boards: out.0.as_slice_mut()?,
        legal: out.1.as_slice_mut()?,
        replay: out.2.as_slice_mut()?,
        done: out.3.as_slice_mut()?,
        margin: out.4.as_slice_mut()?,
    };
    let stepped =
        detached_if_large(py, out.done.len(), || transitions::step(rules, bytes, pits, out));
    Ok(stepped.err())
}

type StepArrays<'py> = (Out<'py, u8>, Out<'py, u8>, Out<'py, u8>, Out<'py, i8>, Out<'py, u8>);

fn view<'a>(arrays: &'a mut StepArrays) -> PyResult<View<'a>> {
    Ok(View {
        boards: arrays.0.as_slice_mut()?,
        legal: arrays.1.as_slice_mut()?,
        turn: arrays.2.as_slice_mut()?,
        rewards: arrays.3.as_slice_mut()?,
        done: arrays.4.as_slice_mut()?,
    })
}

#[pyclass(name = "_VectorGame", module = "awale._core", frozen)]
pub struct VectorGame {
    games: Mutex<Games>,
    fork_check: ForkCheck,
    start: Position,
    #[pyo3(get)]
    size: usize,
}

#[pymethods]
impl VectorGame {
    #[new]
    fn new(start: &Object, size: &Object) -> PyResult<Self> {
        let (py, start, size) =
            (start.py(), position::start(start)?, convert::size("size", size, 0, 1)?);
        let games = Mutex::new(detached_if_large(py, size, || Games::new(start, size))?);
        Ok(Self { games, fork_check: ForkCheck::default(), start, size })
    }

    #[getter]
    fn start<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        values::position(py, self.start)
    }

    /// Resets the games that are `chosen`. Any `starts` hold an unfinished board and a side to move
    /// for each of those.
    fn reset(
        &self,
        chosen: In<u8>,
        starts: Option<(In<u8>, In<u8>)>,
        mut arrays: StepArrays,
    ) -> PyResult<()> {
        let (py, mut view, chosen) = (chosen.py(), view(&mut arrays)?, chosen.as_slice()?);
        let starts = match starts {
            Some((boards, turns)) => positions(self.start.rules(), &boards, turns.as_slice()?)?,
            None => Vec::new(),
        };
        self.locked(py, |games| games.reset(chosen, &starts, &mut view))
    }

    /// Fills in the boards of the games that the last step ended.
    fn final_boards(&self, py: Python<'_>, mut boards: Out<u8>) -> PyResult<()> {
        let boards = boards.as_slice_mut()?;
        self.locked(py, |games| games.final_boards(boards))
    }

    /// Plays the `pits`, or else returns the first game whose move is illegal, and its position.
    fn step<'py>(
        &self,
        pits: In<'py, i64>,
        mut arrays: StepArrays,
    ) -> PyResult<Option<(usize, Object<'py>)>> {
        let (py, pits, view) = (pits.py(), pits.as_slice()?, &mut view(&mut arrays)?);
        match self.locked(py, |games| games.step(bytemuck::cast_slice(pits), view))? {
            Ok(()) => Ok(None),
            Err(Refusal::Illegal(game, at)) => Ok(Some((game, values::position(py, at)?))),
            Err(Refusal::Memory) => Err(games::no_room().into()),
        }
    }

    fn save<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        // Unlike a returned `String`, this raises `MemoryError` instead of a panic.
        PyString::from_bytes(py, self.locked(py, |games| snapshot::save(games))??.as_bytes())
    }

    fn restore(&self, py: Python<'_>, text: &Object) -> PyResult<()> {
        let text = convert::text("the saved text", text)?;
        Ok(self.locked(py, |games| snapshot::restore(games, text))??)
    }
}

impl VectorGame {
    /// Waits for the games, unless their holder is a thread that a fork left behind.
    fn locked<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Games) -> T + Send,
    ) -> PyResult<T> {
        const FORKED: &str =
            "another thread was using this VectorGame when the process forked; make a new one";
        let result = detached_if_large(py, self.size, || {
            self.fork_check.enter().map(|_entered| work(&mut lock(&self.games)))
        });
        Ok(result.ok_or(Error::Fault(FORKED))?)
    }
}
