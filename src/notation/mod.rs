//! Texts in and out. No rule of any game is stated here.

mod text;

pub mod diagram;
pub mod fen;
pub mod ogn;
pub mod puzzle;
