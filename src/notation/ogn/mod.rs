//! OGN, Aualé's game record, with the extensions of `docs/notation.md`.

mod tokens;

mod numbers;

mod read;
mod write;

pub use read::read;
pub use write::write;

/// A record's tags in order, less those that the game itself gives.
pub type Tags = Vec<(String, String)>;

/// The tags that every record has between `Variant` and `Result`.
const ROSTER: [&str; 6] = ["Event", "Site", "Date", "Round", "South", "North"];
/// The value of a roster tag that is not set.
const UNKNOWN: &str = "?";
/// The result of a game that goes on.
const UNFINISHED: &str = "*";

/// Whether `c` may be part of a tag's name.
fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// A tag's name, with the two that decide the game known in any case.
fn standard(name: &str) -> &str {
    ["Variant", "FEN"].into_iter().find(|known| known.eq_ignore_ascii_case(name)).unwrap_or(name)
}
