//! `awale._core`: the only code that knows Python. Names with an underscore serve the package.

mod convert;

mod lists;
mod package;
mod rules;
mod supervise;

mod turn;

mod position;

mod batch;
mod game;

mod engine;

use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::error::Error;

pyo3::create_exception!(awale, IllegalMoveError, PyValueError, "A move that the rules forbid.");

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Value(message) => PyValueError::new_err(message),
            Error::OnLine { .. } => PyValueError::new_err(error.to_string()),
            Error::IllegalMove(message) => IllegalMoveError::new_err(message),
            Error::Memory(message) => PyMemoryError::new_err(message),
            Error::Stopped => PyRuntimeError::new_err(error.to_string()),
        }
    }
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        IllegalMoveError,
        batch::{Games, play_batch},
        engine::Engine,
        game::Game,
        position::Position,
        rules::{Kalah, Oware},
        turn::{play, puzzle_answer, puzzle_wants_more, turn_sowing},
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const _PUZZLE_MAX_BYTES: usize = crate::puzzle::text::MAX_BYTES;
}
