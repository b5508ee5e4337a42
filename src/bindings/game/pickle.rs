//! A game's state in a pickle. `docs/reference/formats.md` gives the format.
//!
//! A variation that is pickled alone lists the positions before it. Within its game it lists none,
//! and gets them from that game again, so that a pickle grows only in step with the record.

use std::collections::HashSet;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::State;
use super::notes::{Dicts, items};
use crate::bindings::convert::Object;
use crate::bindings::position::legal_pit;
use crate::error::Result;
use crate::game::{EarlierPositions, EscapedLines, Game, Position, ReadResult};
use crate::notation::fen;

/// Replaying this many takes about a millisecond.
const MOVES_BETWEEN_SIGNALS: usize = 4096;

/// The tag and the marker of a [`ReadResult`].
type PlainResult = Option<(Option<String>, Option<String>)>;

/// The shortest form that holds all of a game but its start.
pub fn save(
    py: Python<'_>,
    State { game, dicts, read_result, escaped_lines }: State,
) -> PyResult<Bound<'_, PyTuple>> {
    let pits: Vec<_> = game.history().iter().map(|(played, _)| played.pit).collect();
    let mut earlier: Vec<_> = game.repeatable(0).map(fen::write).collect();
    earlier.reverse();
    let result: PlainResult = read_result.map(|ReadResult { tag, marker }| (tag, marker));
    let [tags, notes @ ..] = dicts.all();
    let [comments, marks, variations] = notes;
    let variations = without_histories(variations.bind(py))?;
    if escaped_lines != EscapedLines::default() {
        let escaped = (escaped_lines.above, escaped_lines.below);
        (pits, tags, comments, marks, variations, earlier, result, escaped).into_pyobject(py)
    } else if !earlier.is_empty() || result.is_some() {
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
        (earlier, result) = state.get_slice(5, 7).extract()?;
    }
    let mut escaped_lines = EscapedLines::default();
    if state.len() > 7 {
        ((escaped_lines.above, escaped_lines.below),) =
            state.get_slice(7, state.len()).extract()?;
    }
    let earlier: Vec<_> =
        earlier.iter().map(|text| fen::read(text, start.rules())).collect::<Result<_>>()?;
    let mut game =
        Game::following((!earlier.is_empty()).then(|| EarlierPositions::new(None, earlier)), start);
    for pits in pits.chunks(MOVES_BETWEEN_SIGNALS) {
        py.check_signals()?;
        for pit in pits {
            game.push(legal_pit(game.position(), pit)? as u64)?;
        }
    }
    restore_histories(game.clone(), dicts.variations.bind(py))?;
    let read_result = result.map(|(tag, marker)| ReadResult { tag, marker });
    Ok(State { game, dicts: dicts.copy(py)?, read_result, escaped_lines })
}

/// A game's `variations`, each replaced by a copy that has no earlier positions.
fn without_histories<'py>(variations: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyDict>> {
    let (py, copy) = (variations.py(), variations.copy()?);
    let with_history = |item: &Object| {
        let variation = item.cast::<super::Game>().ok()?.get();
        variation.with(|game| game.has_earlier_positions()).then(|| variation.parts(py))
    };
    for (number, value) in variations.copy()? {
        let Some(mut games) = items(&value) else { continue };
        for item in &mut games {
            if let Some(state) = with_history(item)
                && let Ok(game) = state.game.replayed(Game::new(state.game.start()))
            {
                *item = Bound::new(py, super::Game::of(State { game, ..state }))?.into_any();
            }
        }
        copy.set_item(number, games)?;
    }
    Ok(copy)
}

/// Lets the `variations` of a game, and theirs, know the positions before them. One that plays on
/// past a repetition of those stays as it is.
fn restore_histories(game: Game, variations: &Bound<PyDict>) -> PyResult<()> {
    // Users may nest variations without limit, and a game may hold itself.
    let (mut pending, mut seen) = (vec![(game, variations.clone())], HashSet::new());
    while let Some((mut parent, variations)) = pending.pop() {
        for (number, value) in variations.copy()? {
            let start = number.extract().ok().and_then(|number| parent.variation(number));
            let Some(start) = start.filter(Game::has_earlier_positions) else { continue };
            for item in items(&value).unwrap_or_default() {
                let Ok(variation) = item.cast::<super::Game>() else { continue };
                let replay = |game: &mut Game| {
                    let fits = game.start() == start.start() && seen.insert(item.as_ptr());
                    *game = fits.then(|| game.replayed(start.clone()))?.ok()?;
                    Some(game.clone())
                };
                let replayed = variation.get().with(replay);
                pending.extend(replayed.map(|game| (game, variation.get().variations(item.py()))));
            }
        }
    }
    Ok(())
}
