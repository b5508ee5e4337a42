//! A game's tags and notes: dicts that users edit freely, and that are checked when written.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList, PyTuple};

use super::{Game, State};
use crate::bindings::convert::{self, Object, wrong_type};
use crate::error::refuse;
use crate::game::{MAX_NESTING, Mark, Notes, Record, Tags};

/// The dicts of one game.
pub struct Dicts {
    pub tags: Py<PyDict>,
    pub comments: Py<PyDict>,
    pub marks: Py<PyDict>,
    pub variations: Py<PyDict>,
}

impl Dicts {
    pub fn empty(py: Python<'_>) -> Self {
        Self::from([(); 4].map(|()| PyDict::new(py).unbind()))
    }

    pub fn all(&self) -> [&Py<PyDict>; 4] {
        [&self.tags, &self.comments, &self.marks, &self.variations]
    }

    /// The same dicts, which may be used once the game's lock is released.
    pub fn share(&self, py: Python<'_>) -> Self {
        Self::from(self.all().map(|dict| dict.clone_ref(py)))
    }

    /// New dicts with the same values.
    pub fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        let [tags, comments, marks, variations] = self.all().map(|dict| dict.bind(py).copy());
        Ok(Self::from([tags?, comments?, marks?, variations?].map(Bound::unbind)))
    }

    /// Drops the notes of a move.
    pub fn forget(&self, py: Python<'_>, number: usize) -> PyResult<()> {
        for notes in self.all()[1..].iter().map(|notes| notes.bind(py)) {
            if !notes.is_empty() {
                py.get_type::<PyDict>().call_method1("pop", (notes, number, py.None()))?;
            }
        }
        Ok(())
    }
}

impl From<[Py<PyDict>; 4]> for Dicts {
    fn from([tags, comments, marks, variations]: [Py<PyDict>; 4]) -> Self {
        Self { tags, comments, marks, variations }
    }
}

/// The game of a record.
pub fn game_of(
    py: Python<'_>,
    Record { game, tags, notes, read_result, escaped_lines }: Record,
) -> PyResult<Game> {
    let variations = PyDict::new(py);
    for (number, records) in notes.variations {
        let games = records.into_iter().map(|record| game_of(py, record));
        variations.set_item(number, games.collect::<PyResult<Vec<_>>>()?)?;
    }
    let marks = notes.marks.into_iter().map(|(number, mark)| (number, mark.text()));
    let dicts = [
        tags.into_py_dict(py)?,
        notes.comments.into_py_dict(py)?,
        marks.into_py_dict(py)?,
        variations,
    ];
    let dicts = dicts.map(Bound::unbind).into();
    Ok(Game::of(State { game, dicts, read_result, escaped_lines }))
}

/// The record of a game that lies at `path` within `depth` variations.
pub fn record_of(py: Python<'_>, game: &Game, path: &str, depth: usize) -> PyResult<Record> {
    if depth > MAX_NESTING {
        refuse!("variations nest up to {MAX_NESTING} deep, and none may hold itself");
    }
    let State { game, dicts, read_result, escaped_lines } = game.parts(py);
    let comment = |name: &str, value: &Object| Ok(convert::text(name, value)?.to_owned());
    let mark = |name: &str, value: &Object| match Mark::of(convert::text(name, value)?) {
        Some(mark) => Ok(mark),
        None => {
            refuse!("{name} must be one of {}, not {}", Mark::ALL.join(" "), convert::show(value))
        }
    };
    let records = |name: &str, value: &Object| {
        let games = items(value).ok_or_else(|| wrong_type(name, "a list of Games", value))?;
        let record = |(place, item): (usize, &Object)| match item.cast::<Game>() {
            Ok(game) => record_of(py, game.get(), &format!("{name}[{place}]."), depth + 1),
            Err(_) => Err(wrong_type(format_args!("{name}[{place}]"), "a Game", item)),
        };
        games.iter().enumerate().map(record).collect()
    };
    let notes = Notes {
        comments: by_move(path, "comments", dicts.comments.bind(py), comment)?,
        marks: by_move(path, "marks", dicts.marks.bind(py), mark)?,
        variations: by_move(path, "variations", dicts.variations.bind(py), records)?,
    };
    let tags = if depth == 0 { text_tags(dicts.tags.bind(py))? } else { Tags::new() };
    Ok(Record { game, tags, notes, read_result, escaped_lines })
}

fn by_move<T>(
    path: &str,
    name: &str,
    dict: &Bound<PyDict>,
    convert: impl Fn(&str, &Object) -> PyResult<T>,
) -> PyResult<BTreeMap<usize, T>> {
    let entry = |(key, value): (Object, Object)| {
        let number = convert::index(format_args!("a key of {path}{name}"), &key)?;
        let Some(number) = number.and_then(|number| usize::try_from(number).ok()) else {
            refuse!("{path}{name}[{}] is not on a move: moves count from 1", convert::show(&key));
        };
        Ok((number, convert(&format!("{path}{name}[{number}]"), &value)?))
    };
    // A copy, because a value's `repr` could change the original.
    dict.copy()?.iter().map(entry).collect()
}

/// The tags, if they are all text.
pub fn text_tags(tags: &Bound<PyDict>) -> PyResult<Tags> {
    let tag = |(name, value): (Object, Object)| {
        let name = convert::text("a tag's name", &name)?;
        Ok((name.to_owned(), convert::text(format_args!("tags[{name:?}]"), &value)?.to_owned()))
    };
    tags.copy()?.iter().map(tag).collect()
}

/// What a list or a tuple holds.
pub fn items<'py>(value: &Object<'py>) -> Option<Vec<Object<'py>>> {
    let list = value.cast::<PyList>().map(|list| list.iter().collect());
    list.or_else(|_| value.cast::<PyTuple>().map(|tuple| tuple.iter().collect())).ok()
}

/// A copy that shares no variation. It does not recurse, since users may nest them without limit.
pub fn deep_copy<'py>(game: &Bound<'py, Game>) -> PyResult<Bound<'py, Game>> {
    let py = game.py();
    let shallow = |game: &Bound<Game>| {
        let state = game.get().parts(py);
        Bound::new(py, Game::of(State { dicts: state.dicts.copy(py)?, ..state }))
    };
    let root = shallow(game)?;
    // Each original stays alive here, so that its address names it alone.
    let mut copies = HashMap::from([(game.as_ptr(), (game.clone(), root.clone()))]);
    let mut pending = vec![root.clone()];
    while let Some(copy) = pending.pop() {
        let variations = copy.get().variations(py);
        for (number, value) in variations.copy()? {
            let Some(mut games) = items(&value) else { continue };
            for item in &mut games {
                let Ok(original) = item.cast::<Game>() else { continue };
                if let Entry::Vacant(entry) = copies.entry(original.as_ptr()) {
                    let copy = shallow(original)?;
                    pending.push(copy.clone());
                    entry.insert((original.clone(), copy));
                }
                *item = copies[&item.as_ptr()].1.clone().into_any();
            }
            variations.set_item(number, games)?;
        }
    }
    Ok(root)
}
