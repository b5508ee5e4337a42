//! A game's state in a pickle. `docs/notation.md` gives the format.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::State;
use super::notes::Dicts;
use crate::bindings::convert::Object;
use crate::bindings::position::legal_pit;
use crate::error::Result;
use crate::game::{Earlier, Game, Position, ReadResult};
use crate::notation::fen;

/// Replaying this many takes about a millisecond.
const MOVES_BETWEEN_SIGNALS: usize = 4096;

/// The tag and the marker of a [`ReadResult`].
type PlainResult = Option<(Option<String>, Option<String>)>;

/// The shortest form that holds all of a game but its start.
pub fn save(
    py: Python<'_>,
    State { game, dicts, read_result }: State,
) -> PyResult<Bound<'_, PyTuple>> {
    let pits: Vec<_> = game.history().iter().map(|(played, _)| played.pit).collect();
    let mut earlier: Vec<_> = game.repeatable(0).map(fen::write).collect();
    earlier.reverse();
    let result: PlainResult = read_result.map(|ReadResult { tag, marker }| (tag, marker));
    let [tags, notes @ ..] = dicts.all();
    let [comments, marks, variations] = notes;
    if !earlier.is_empty() || result.is_some() {
        (pits, tags, comments, marks, variations, earlier, result).into_pyobject(py)
    } else if notes.iter().any(|dict| !dict.bind(py).is_empty()) {
        (pits, tags, comments, marks, variations).into_pyobject(py)
    } else {
        (pits, tags).into_pyobject(py)
    }
}

/// The game of a saved `state`. Its moves are replayed from `start` and checked.
pub fn restore(start: Position, state: &Bound<PyTuple>) -> PyResult<State> {
    let py = state.py();
    let (pits, tags): (Vec<Object>, _) = state.get_slice(0, 2).extract()?;
    let (mut dicts, mut earlier, mut result): (_, Vec<String>, PlainResult) =
        (Dicts { tags, ..Dicts::empty(py) }, Vec::new(), None);
    if state.len() > 2 {
        (dicts.comments, dicts.marks, dicts.variations) = state.get_slice(2, 5).extract()?;
    }
    if state.len() > 5 {
        (earlier, result) = state.get_slice(5, state.len()).extract()?;
    }
    let earlier: Vec<_> =
        earlier.iter().map(|text| fen::read(text, start.rules())).collect::<Result<_>>()?;
    let mut game =
        Game::following((!earlier.is_empty()).then(|| Earlier::new(None, earlier)), start);
    for pits in pits.chunks(MOVES_BETWEEN_SIGNALS) {
        py.check_signals()?;
        for pit in pits {
            game.push(legal_pit(game.position(), pit)? as u64)?;
        }
    }
    let read_result = result.map(|(tag, marker)| ReadResult { tag, marker });
    Ok(State { game, dicts: dicts.copy(py)?, read_result })
}
