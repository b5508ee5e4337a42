//! `Kalah` and `Oware`.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};

use super::convert::{self, Object, Optional, wrong_type};
use crate::error::refuse;
use crate::notation::variant;
use crate::rules::{
    Choice, DEFAULT_PITS, DEFAULT_SEEDS, Rules, Setting, Value, Variant, kalah, oware,
};

/// The rules of Kalah, with `pits` a side that start with `seeds` each.
///
/// `capture` says what happens when your last seed falls in an empty pit of your
/// own. "standard" captures it and the facing seeds, if there are any. "empty"
/// captures it even if the facing pit is empty. "none" never captures.
///
/// With `relay=True` (avalanche), if the last seed joins others in a pit, you pick
/// them all up and go on sowing. With `ends="mover"`, the game ends only when the
/// side to move has no seeds. With `ends="empty_board"` (Congkak), that side
/// passes, and the game ends when every pit is empty.
///
/// >>> Kalah(4, 3, capture="empty")
/// Kalah(pits=4, seeds=3, capture='empty')
#[pyclass(module = "awale", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Kalah {
    rules: Rules,
    options: kalah::Options,
}

#[pymethods]
impl Kalah {
    #[new]
    #[pyo3(
        signature = (
            pits = Optional::ABSENT, seeds = Optional::ABSENT, *, capture = Optional::ABSENT,
            relay = Optional::ABSENT, ends = Optional::ABSENT
        ),
        text_signature = "(pits=6, seeds=4, *, capture='standard', relay=False, ends='either_row')"
    )]
    fn new(
        pits: Optional,
        seeds: Optional,
        capture: Optional,
        relay: Optional,
        ends: Optional,
    ) -> PyResult<Self> {
        let relay = relay.or(false, |value| convert::flag("relay", value))?;
        let options = kalah::Options { capture: choice(capture)?, relay, ends: choice(ends)? };
        Ok(Self { rules: sized(Variant::Kalah(options), pits, seeds)?, options })
    }

    /// The pits a side.
    #[getter]
    fn pits(&self) -> usize {
        self.rules.pits()
    }

    /// The seeds in each pit at the start.
    #[getter]
    fn seeds(&self) -> u8 {
        self.rules.seeds()
    }

    /// The capture rule: "standard", "empty" or "none".
    #[getter]
    fn capture(&self) -> &'static str {
        self.options.capture.word()
    }

    /// Whether sowing goes on when the last seed joins others in a pit.
    #[getter]
    fn relay(&self) -> bool {
        self.options.relay
    }

    /// When the game ends: "either_row", "mover" or "empty_board".
    #[getter]
    fn ends(&self) -> &'static str {
        self.options.ends.word()
    }

    /// The options that are not at their defaults.
    fn _options<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        options(py, self.rules)
    }

    fn __repr__(&self) -> String {
        self.rules.to_string()
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        reduce(slf, slf.get().rules)
    }
}

/// The rules of Oware, with `pits` a side that start with `seeds` each.
///
/// The defaults are the Abapa rules. With `end_at_majority=False`, play goes on
/// after a side has more than half of the seeds.
///
/// `grand_slam` is for a move that would capture all the opponent's seeds:
/// "no_capture" takes nothing; "capture" takes them; "forbidden" makes it
/// illegal, unless every move is one.
///
/// The game ends when a position has come back `repeats` times. With
/// `cycle="sweep"`, each side then takes the seeds in its own row. With "split",
/// each takes half of the seeds in play.
///
/// >>> Oware()
/// Oware(pits=6, seeds=4)
#[pyclass(module = "awale", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Oware {
    rules: Rules,
    options: oware::Options,
}

#[pymethods]
impl Oware {
    #[new]
    #[pyo3(
        signature = (
            pits = Optional::ABSENT, seeds = Optional::ABSENT, *, end_at_majority = Optional::ABSENT,
            grand_slam = Optional::ABSENT, cycle = Optional::ABSENT, repeats = Optional::ABSENT
        ),
        text_signature = "(pits=6, seeds=4, *, end_at_majority=True, grand_slam='no_capture', \
                          cycle='sweep', repeats=1)"
    )]
    fn new(
        pits: Optional,
        seeds: Optional,
        end_at_majority: Optional,
        grand_slam: Optional,
        cycle: Optional,
        repeats: Optional,
    ) -> PyResult<Self> {
        let (defaults, range) = (oware::Options::default(), 1..=oware::MAX_REPEATS.into());
        let options = oware::Options {
            end_at_majority: end_at_majority
                .or(defaults.end_at_majority, |value| convert::flag("end_at_majority", value))?,
            grand_slam: choice(grand_slam)?,
            cycle: choice(cycle)?,
            repeats: repeats.or(defaults.repeats, |value| {
                Ok(convert::integer("repeats", value, range)? as u8)
            })?,
        };
        Ok(Self { rules: sized(Variant::Oware(options), pits, seeds)?, options })
    }

    /// The pits a side.
    #[getter]
    fn pits(&self) -> usize {
        self.rules.pits()
    }

    /// The seeds in each pit at the start.
    #[getter]
    fn seeds(&self) -> u8 {
        self.rules.seeds()
    }

    /// Whether a store of more than half the seeds ends the game.
    #[getter]
    fn end_at_majority(&self) -> bool {
        self.options.end_at_majority
    }

    /// The rule for capturing a whole row: "no_capture", "capture" or "forbidden".
    #[getter]
    fn grand_slam(&self) -> &'static str {
        self.options.grand_slam.word()
    }

    /// Who gets the seeds after a repetition: "sweep" or "split".
    #[getter]
    fn cycle(&self) -> &'static str {
        self.options.cycle.word()
    }

    /// How often a position must come back to end the game.
    #[getter]
    fn repeats(&self) -> u8 {
        self.options.repeats
    }

    /// The options that are not at their defaults.
    fn _options<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        options(py, self.rules)
    }

    fn __repr__(&self) -> String {
        self.rules.to_string()
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        reduce(slf, slf.get().rules)
    }
}

fn sized(variant: Variant, pits: Optional, seeds: Optional) -> PyResult<Rules> {
    let size = |name, value: &Object| match convert::index(name, value)? {
        Some(number) => Ok(number),
        None => refuse!("{name} must be a small positive number, not {}", convert::show(value)),
    };
    let pits = pits.or(DEFAULT_PITS, |value| size("pits", value))?;
    Ok(Rules::new(variant, pits, seeds.or(DEFAULT_SEEDS, |value| size("seeds", value))?)?)
}

/// The argument for an option that is one of a few words.
fn choice<T: Choice + Default>(argument: Optional) -> PyResult<T> {
    argument.or(T::default(), |value| Ok(T::parse(convert::text(T::NAME, value)?)?))
}

impl<'py> IntoPyObject<'py> for Value {
    type Target = PyAny;
    type Output = Object<'py>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Object<'py>> {
        match self {
            Self::Flag(flag) => flag.into_bound_py_any(py),
            Self::Number(number) => number.into_bound_py_any(py),
            Self::Word(word) => word.into_bound_py_any(py),
        }
    }
}

fn options(py: Python<'_>, rules: Rules) -> PyResult<Bound<'_, PyDict>> {
    rules.non_default_options().map(|Setting { name, value }| (name, value)).into_py_dict(py)
}

/// Pickles rules as the call that makes them.
fn reduce<'py>(object: &Object<'py>, rules: Rules) -> PyResult<Bound<'py, PyTuple>> {
    let (py, keywords) = (object.py(), options(object.py(), rules)?);
    let call = (object.get_type(), (rules.pits(), rules.seeds()), keywords);
    (py.import("copyreg")?.getattr("__newobj_ex__")?, call).into_pyobject(py)
}

/// The rules of a `Kalah` or an `Oware`.
pub fn try_rules(value: &Object) -> Option<Rules> {
    let kalah = value.cast::<Kalah>().map(|rules| rules.get().rules);
    kalah.or_else(|_| value.cast::<Oware>().map(|rules| rules.get().rules)).ok()
}

/// The argument `rules`.
pub fn rules(value: &Object) -> PyResult<Rules> {
    try_rules(value).ok_or_else(|| wrong_type("rules", "Kalah(...) or Oware(...)", value))
}

/// A `Kalah` or an `Oware`.
pub fn rules_object(py: Python<'_>, rules: Rules) -> PyResult<Object<'_>> {
    Ok(match rules.variant() {
        Variant::Kalah(options) => Bound::new(py, Kalah { rules, options })?.into_any(),
        Variant::Oware(options) => Bound::new(py, Oware { rules, options })?.into_any(),
    })
}

/// The rules that `--rules` or a Variant tag names, such as "avalanche" or "Oware pits=4".
///
/// The names are Kalah, avalanche, Congkak, Oware and awari, in any letter case, and other names
/// for them such as mancala, sungka and awalé. Any argument of `Kalah` or `Oware` may follow, as
/// name=value or in a call such as "Kalah(6,3)".
///
/// >>> parse_rules("avalanche seeds=5")
/// Kalah(pits=6, seeds=5, capture='none', relay=True)
#[pyfunction]
pub fn parse_rules<'py>(text: &Object<'py>) -> PyResult<Object<'py>> {
    rules_object(text.py(), variant::read(convert::text("text", text)?, None)?)
}

/// The rules as a person reads them, such as "Avalanche seeds=5".
#[pyfunction(name = "_title")]
pub fn title(value: &Object) -> PyResult<String> {
    Ok(variant::title(rules(value)?))
}

/// The name of the game of these rules, and the options that the name does not give.
#[pyfunction(name = "_named_game")]
pub fn named_game<'py>(value: &Object<'py>) -> PyResult<(&'static str, Bound<'py, PyDict>)> {
    let rules = rules(value)?;
    let game = variant::named_game_of(rules);
    let options = game.further_options(rules).map(|Setting { name, value }| (name, value));
    Ok((game.name, options.into_py_dict(value.py())?))
}
