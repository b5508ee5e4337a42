//! `awale._core`: the only code that knows Python. Names with an underscore are for the package alone.
//!
//! A binding checks its arguments with [`convert`], calls the core, and words any error. Work that
//! can take long goes through the [`runner`]. Python calls Rust, but Rust runs none of the
//! package's Python code: [`values`] says why.

mod convert;

mod lists;
mod rules;
mod runner;
mod values;

mod position;
mod puzzle;
mod trace;

mod batch;
mod checks;
mod files;
mod game;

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
            Error::Value(_) | Error::OnLine { .. } | Error::Unsolvable(_) => {
                PyValueError::new_err(message)
            }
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
    #[pymodule_export]
    use super::{
        IllegalMoveError,
        batch::{VectorGame, play_batch, step_batch},
        checks::{
            check_board, check_flag, check_integer, check_pit, check_seconds, check_side, is_flag,
        },
        cluster::Plan,
        engine::{Analyser, Engine},
        files::{read_file, write_file},
        game::{Game, Reader, split_games},
        position::Position,
        puzzle::{format_turn, play, puzzle_answer, puzzle_answer_to_arguments, puzzle_wants_more},
        rules::{Kalah, Oware, named_game, parse_rules, title},
        runner::Progress,
        tablebase::Tablebase,
        trace::Trace,
        values::use_values,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const _MAX_PITS: usize = crate::board::MAX_PITS;

    #[pymodule_export]
    const _MAX_SEEDS: u64 = crate::board::MAX_SEEDS;

    #[pymodule_export]
    const _MAX_DRAWS: usize = crate::engine::levels::MAX_DRAWS;

    #[pymodule_export]
    const _MAX_NESTING: usize = crate::game::MAX_NESTING;

    #[pymodule_export]
    const _OGN_MAX_BYTES: usize = crate::notation::ogn::MAX_BYTES;

    #[pymodule_export]
    const _PUZZLE_MAX_BYTES: usize = crate::puzzle::text::MAX_BYTES;
}
