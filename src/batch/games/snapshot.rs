//! [`Games`] as text, for a pickle: a line for each game, with the FENs of its history. Then come
//! `start=FEN` if it has a start of its own, and `final=FEN` if the last step ended a game there.

use super::{Games, Saved, no_room};
use crate::error::{Result, refuse};
use crate::game::Side;
use crate::notation::fen;

const START: &str = "start=";
const FINAL: &str = "final=";

/// The text of every game.
pub fn save(games: &Games) -> Result<String> {
    let (mut text, origin) = (String::new(), games.origin);
    for game in 0..games.len() {
        let Saved { start, history, last_board } = games.save(game);
        let mut words: Vec<_> = history.into_iter().map(fen::write).collect();
        words.extend((start != origin).then(|| START.to_owned() + &fen::write(start)));
        words.extend(
            last_board.map(|board| FINAL.to_owned() + &fen::write(origin.with(board, Side::South))),
        );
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
            now => Result::Ok(now),
        };
        let mut saved = Saved { start: origin, history: Vec::new(), last_board: None };
        for word in line.split(' ') {
            if let Some(text) = word.strip_prefix(START) {
                saved.start = unfinished(text)?;
            } else if let Some(text) = word.strip_prefix(FINAL) {
                saved.last_board = Some(fen::read(text, origin.rules())?.board());
            } else {
                saved.history.push(unfinished(word)?);
            }
        }
        games.resume(game, saved)?;
    }
    Ok(())
}
