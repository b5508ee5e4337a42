//! [`Games`] as text, for a pickle: a line for each game, with the FENs of its history.

use super::games::{Games, no_room};
use crate::error::{Result, refuse};
use crate::notation::fen;

/// The text of every game.
pub fn save(games: &Games) -> Result<String> {
    let mut text = String::new();
    for game in 0..games.len() {
        let fens: Vec<_> = games.history(game).into_iter().map(fen::write).collect();
        let line = fens.join(" ") + "\n";
        text.try_reserve(line.len()).map_err(|_| no_room())?;
        text += &line;
    }
    Ok(text)
}

/// Takes up the games that [`save`] wrote.
pub fn restore(games: &mut Games, text: &str) -> Result<()> {
    let (rules, size, saved) = (games.start().rules(), games.len(), text.lines().count());
    if saved != size {
        refuse!("{size} games cannot be restored from {saved} lines");
    }
    for (game, line) in text.lines().enumerate() {
        let read = |text| match fen::read(text, rules)? {
            now if now.is_over() => refuse!("game {game} is saved with a finished position"),
            now => Ok(now),
        };
        games.resume(game, line.split(' ').map(read))?;
    }
    Ok(())
}
