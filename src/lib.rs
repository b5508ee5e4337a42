//! Mancala rules and engines under a thin Python binding. `docs/development.md` is the guide.
//!
//! Each module imports only from those that are listed above it.

pub mod error;

pub mod runtime;

pub mod board;

pub mod rules;

pub mod game;

pub mod notation;

pub mod batch;

pub mod puzzle;

pub mod tablebase;

pub mod network;

pub mod alphabeta;

pub mod search;

pub mod solver;

pub mod engine;

#[cfg(feature = "python")]
mod bindings;
