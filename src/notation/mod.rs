//! Reading and writing positions, rules, results and game records as text. No rule of any game is
//! stated here.

pub mod text;

pub mod result;

pub mod diagram;
pub mod fen;
pub mod variant;

pub mod ogn;
pub mod typed;
