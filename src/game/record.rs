//! A game with all that people wrote about it.

use std::collections::BTreeMap;

use super::Game;

/// How deeply a record's variations may nest.
pub const MAX_NESTING: usize = 32;

/// The judgements of a move, in the order of their numbers from `$1`.
pub const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

/// A record's tags in order, less those that the game itself gives.
pub type Tags = Vec<(String, String)>;

/// A game, its tags and its notes.
pub struct Record {
    pub game: Game,
    /// None for a variation.
    pub tags: Tags,
    pub notes: Notes,
    /// `None` if no result was read, or if a move has been pushed or popped since.
    pub read_result: Option<ReadResult>,
    /// The `%` lines of the text that it was read from.
    pub escaped_lines: EscapedLines,
}

/// Lines that start with `%`, each with its line feed. They are not part of a game, but a rewritten
/// file keeps them.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct EscapedLines {
    /// Those that came before the game.
    pub above: String,
    /// The others, which are written after it.
    pub below: String,
}

/// A result as its record gave it. It may be a forfeit or an agreed score, so it overrules the board.
#[derive(Clone)]
pub struct ReadResult {
    /// The `Result` tag, unless it is the game's own score.
    pub tag: Option<String>,
    /// The result after the moves, which PGN calls the termination marker.
    pub marker: Option<String>,
}

/// Notes by the number of their move, from 1.
#[derive(Default)]
pub struct Notes {
    /// After that move; 0 is before the first.
    pub comments: BTreeMap<usize, String>,
    /// On that move: one of [`MARKS`].
    pub marks: BTreeMap<usize, String>,
    /// Instead of that move.
    pub variations: BTreeMap<usize, Vec<Record>>,
}

impl Notes {
    /// Adds `text` to the comment on a move.
    pub fn add_comment(&mut self, number: usize, text: &str) {
        let comment = self.comments.entry(number).or_default();
        if !comment.is_empty() && !text.is_empty() {
            comment.push(' ');
        }
        comment.push_str(text);
    }
}
