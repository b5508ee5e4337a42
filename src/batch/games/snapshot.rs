//! [`Games`] as text, for a pickle: a line for each game, with the FENs of its history. Then come
//! `start=FEN` if it has a start of its own, and `final=FEN` if the last step ended a game there.

use super::{CompactHistory, Games, no_room};
use crate::error::{Error, Result, refuse};
use crate::game::Side;
use crate::notation::fen;

const START: &str = "start=";
const FINAL: &str = "final=";

pub fn save(games: &Games) -> Result<String> {
    let (mut text, origin) = (String::new(), games.origin);
    for game in 0..games.len() {
        let (start, now) = (games.start(game), games.position(game));
        let history =
            games.histories.get(game).map_or_else(|| vec![now], |kept| kept.positions(now));
        let mut words: Vec<_> = history.into_iter().map(fen::write).collect();
        words.extend((start != origin).then(|| START.to_owned() + &fen::write(start)));
        if let Ok(at) = games.ended.binary_search_by_key(&game, |&(ended, _)| ended) {
            words.push(FINAL.to_owned() + &fen::write(origin.with(games.ended[at].1, Side::South)));
        }
        let line = words.join(" ") + "\n";
        text.try_reserve(line.len()).map_err(|_| no_room())?;
        text += &line;
    }
    Ok(text)
}

/// Restores what [`save`] wrote, into `games` that are new.
pub fn restore(games: &mut Games, text: &str) -> Result<()> {
    let (origin, size, saved) = (games.origin, games.len(), text.lines().count());
    if saved != size {
        refuse!("{size} games cannot be restored from {saved} lines");
    }
    for (game, line) in text.lines().enumerate() {
        let unfinished = |text| match fen::read(text, origin.rules())? {
            now if now.is_over() => refuse!("game {game} is saved with a finished position"),
            now => Ok::<_, Error>(now),
        };
        let mut history = Vec::new();
        for word in line.split(' ') {
            if let Some(text) = word.strip_prefix(START) {
                games.starts[game] = unfinished(text).map(|start| (start.board(), start.turn()))?;
            } else if let Some(text) = word.strip_prefix(FINAL) {
                games.ended.push((game, fen::read(text, origin.rules())?.board()));
            } else {
                history.push(unfinished(word)?);
            }
        }
        let Some(&now) = history.last() else { refuse!("game {game} is saved with no position") };
        games.place(game, now);
        if let Some(kept) = games.histories.get_mut(game) {
            *kept = CompactHistory::of_positions(&history).ok_or_else(no_room)?;
        }
    }
    games.must_reserve = true;
    Ok(())
}
