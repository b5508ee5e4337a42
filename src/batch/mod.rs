//! Many boards at once.

mod lanes;

pub mod games;
pub mod playouts;
pub mod snapshot;
