//! Mancala rules under a thin Python binding. A module imports only from those above it.

pub mod error;

pub mod runtime;

pub mod board;

pub mod rules;

pub mod game;

pub mod notation;

pub mod puzzle;

pub mod batch;

pub mod endgames;

pub mod network;

pub mod engine;

#[cfg(feature = "python")]
mod bindings;
