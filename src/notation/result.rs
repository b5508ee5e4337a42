//! Who has won a game, which may have stopped before its end.

use std::cmp::Ordering;

use crate::game::{Game, Position, ReadResult, Side};
use crate::rules::has_majority;

/// The result of a game in progress.
pub const UNFINISHED: &str = "*";
/// The ways to write a draw, other than as an equal score.
pub const DRAWS: [&str; 4] = ["1/2-1/2", "1/2–1/2", "½-½", "½–½"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GameResult {
    Open,
    Won(Side),
    Drawn,
}

impl GameResult {
    /// The [`recorded`] result if there is one. Otherwise the stores decide, once the game has
    /// ended or one of them holds a majority.
    pub fn of(game: &Game, tag: Option<&str>, as_read: Option<&ReadResult>) -> Self {
        let (tag, marker) = recorded(game, tag, as_read);
        match (tag.into_iter().chain(marker).find_map(Self::read), score(game)) {
            (Some(recorded), _) => recorded,
            (None, Some(_)) => Self::by_stores(game.position()),
            (None, None) => Self::Open,
        }
    }

    /// The side with the larger store has won.
    pub fn by_stores(position: Position) -> Self {
        position.leader().map_or(Self::Drawn, Self::Won)
    }

    /// The result at the start of `text`. Words may follow it, as in "0-1 (forfeit)".
    pub fn read(text: &str) -> Option<Self> {
        Self::read_whole(text)
            .or_else(|| Self::read_whole(text.trim().split([' ', '(', ',', ';']).next()?))
    }

    /// Parses a draw, or South's points and North's. "0-0" is an unplayed game, not a draw.
    fn read_whole(text: &str) -> Option<Self> {
        let text = text.replace(' ', "");
        if DRAWS.contains(&text.as_str()) {
            return Some(Self::Drawn);
        }
        let (south, north) = text.split_once(['-', '–'])?;
        let points = |text: &str| text.parse().ok().filter(|points| (0.0..256.0).contains(points));
        let (south, north): (f64, f64) = (points(south)?, points(north)?);
        match south.total_cmp(&north) {
            Ordering::Greater => Some(Self::Won(Side::South)),
            Ordering::Less => Some(Self::Won(Side::North)),
            Ordering::Equal => (south > 0.0).then_some(Self::Drawn),
        }
    }

    /// The result as PGN writes it.
    pub fn text(self) -> &'static str {
        match self {
            Self::Open => UNFINISHED,
            Self::Won(Side::South) => "1-0",
            Self::Won(Side::North) => "0-1",
            Self::Drawn => DRAWS[0],
        }
    }
}

/// The `Result` tag and the termination marker (the result after the moves), where they still
/// apply. Once the rules have ended the game, a tag applies only if the result was read from a record.
pub fn recorded<'a>(
    game: &Game,
    tag: Option<&'a str>,
    as_read: Option<&'a ReadResult>,
) -> (Option<&'a str>, Option<&'a str>) {
    let marker =
        as_read.filter(|read| read.tag.as_deref() == tag).and_then(|read| read.marker.as_deref());
    let applies = game.ending().is_none() || as_read.is_some();
    (tag.filter(|&tag| applies && tag != UNFINISHED), marker)
}

/// The stores, as in "26-22", if they decide the game.
pub fn score(game: &Game) -> Option<String> {
    let (south, north) = game.position().scores();
    let decides = game.ending().is_some() || has_majority(game.position().board());
    decides.then(|| format!("{south}-{north}"))
}
