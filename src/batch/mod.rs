//! Many boards at once.

/// The copy of a `function` that is compiled for so many `pits`: up to the most of any board, or of a
/// `plain` one.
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
