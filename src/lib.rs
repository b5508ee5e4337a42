//! Mancala rules under a thin Python binding. A module imports only from the groups above it.

pub mod error;

pub mod sowing;
pub mod work;

pub mod board;
pub mod turn;

pub mod effect;
pub mod rules;

pub mod kalah;
pub mod oware;

pub mod position;

pub mod trail;

pub mod game;

pub mod notation;

pub mod batch;
pub mod engine;

mod bindings;
