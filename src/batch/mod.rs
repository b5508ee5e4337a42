//! Many boards at once.

/// The copy of a generic `function` that is compiled for this number of `pits`. With `plain`,
/// copies exist only for the sizes of plain games.
macro_rules! sized {
    ($pits:expr, $function:ident) => {
        sized!($pits, $function, crate::board::MAX_PITS, 1 2 3 4 5 6 7)
    };
    ($pits:expr, plain $function:ident) => {
        sized!($pits, $function, crate::rules::PLAIN_PITS, 1 2 3 4 5 6)
    };
    ($pits:expr, $function:ident, $most:path, $($size:literal)+) => {{
        const { assert!([$($size),+].len() == $most) };
        [$($function::<$size>),+][$pits - 1]
    }};
}

mod dice;
mod lanes;
pub mod playouts;

pub mod arrays;

pub mod games;
pub mod transitions;

pub use dice::{Generator, generator};

/// The index of the first row of a batch that cannot be used. The caller finds out why.
pub type BadRow = usize;
