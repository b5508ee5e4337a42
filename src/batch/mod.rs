//! Many boards at once.

/// The copy of a `function` that is compiled for so many `pits`, which is one of these sizes.
macro_rules! sized {
    ($pits:expr, $function:ident, $($size:literal)+) => {
        [$($function::<$size>),+][$pits - 1]
    };
    ($pits:expr, $function:ident) => {
        sized!($pits, $function, 1 2 3 4 5 6 7)
    };
}

mod dice;
mod lanes;
pub mod playouts;

pub mod arrays;

pub mod games;
pub mod transitions;
