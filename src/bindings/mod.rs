//! `awale._core`: the only code that knows Python. Names with an underscore are for the package alone.
//!
//! The public classes are Python's, over the bases here. A binding checks its arguments with
//! [`convert`], calls the core, and words any error. Long work goes through the [`runner`]. Python
//! calls Rust, but Rust runs none of the package's Python code: [`values`] says why.

mod convert;

mod lists;
mod runner;
mod trace;
mod values;

mod rules;

mod position;
mod puzzle;

mod batch;
mod game;

mod records;
mod tablebase;

mod engine;

mod cluster;

use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;

use crate::error::Error;

pyo3::create_exception!(awale, IllegalMoveError, PyValueError, "A move that the rules forbid.");

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        match error {
            Error::Value(_) | Error::Unsolvable(_) => PyValueError::new_err(message),
            Error::IllegalMove(_) => IllegalMoveError::new_err(message),
            Error::Memory(_) => PyMemoryError::new_err(message),
            Error::File(kind, _) => std::io::Error::new(kind, message).into(),
            Error::Timeout(_) => PyTimeoutError::new_err(message),
            Error::Halted(_) | Error::Fault(_) => PyRuntimeError::new_err(message),
        }
    }
}

#[pymodule(gil_used = false)]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        IllegalMoveError,
        batch::{VectorGame, play_batch, step_batch},
        cluster::Plan,
        convert::{check_integer, check_seconds, check_text, flag},
        engine::{Analyser, Engine, choose, choose_batch},
        game::Game,
        position::{Position, check_pit},
        puzzle::{
            check_board, format_turn, play, puzzle_answer, puzzle_answer_to_arguments,
            puzzle_trace, puzzle_wants_more,
        },
        records::{Reader, read_file, read_record, split_games, write_file, write_record},
        rules::Rules,
        runner::{Progress, set_main_thread},
        tablebase::Tablebase,
        values::use_classes,
    };

    #[pymodule_init]
    fn add_constants(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("_MARKS", crate::game::MARKS)?;
        module.add("_MAX_NESTING", crate::game::MAX_NESTING)?;
        module.add("_MAX_PITS", crate::board::MAX_PITS)?;
        module.add("_MAX_SEEDS", crate::board::MAX_SEEDS)?;
        module.add("_OGN_MAX_BYTES", crate::notation::ogn::MAX_BYTES)?;
        module.add("_PUZZLE_MAX_BYTES", crate::puzzle::text::MAX_BYTES)
    }
}
