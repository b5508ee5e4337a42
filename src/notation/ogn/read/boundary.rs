//! Where one game ends and the next begins. Few files mark that place, so it is told from the first
//! token that cannot belong to the game so far.

use super::tokens::{TextPos, Token, Tokens};
use super::{GameCount, Reader, brackets};
use crate::notation::ogn::tags::standard;

impl<'a> Reader<'a> {
    /// Whether `token` starts another game. The first rule that applies decides.
    pub(super) fn starts_next_game(&self, pos: TextPos, token: &Token) -> bool {
        let (game, expects_one) = (&self.builder, self.game_count == GameCount::One);
        let (is_below_moves, has_blank_line) =
            (pos.line > self.last_line, self.blank_line.is_some());
        match token {
            Token::Note(_) => false,
            Token::Stray(_) | Token::BadTag(_) if expects_one => false,
            _ if game.result.is_some() => true,
            Token::Tag(..) | Token::BadTag(_) if game.has_moves() => true,
            // Text that is no game stands above these tags.
            Token::Tag(..) | Token::BadTag(_) if !expects_one && !game.has_tags() => is_below_moves,
            Token::Tag(name, _) => self.tags_start_again(pos, name),
            Token::Result(_) | Token::BadTag(_) => false,
            _ if !is_below_moves => false,
            // The numbers go back to 1. Any other wrong number is taken as a typo.
            _ if self.is_one(token) == Some(true) && !self.last_number_was_one => true,
            _ if expects_one => false,
            // Bare letters, as in a file with one game on each line.
            _ if !game.has_tags() && !game.written.numbers.any() => {
                has_blank_line || game.has_ended() || game.has_failed()
            }
            _ => {
                (has_blank_line || game.has_failed())
                    && brackets::is_move_one(&self.text[pos.offset..])
            }
        }
    }

    /// An error message, if what looks like a second game at `token` may be the rest of this one.
    /// Splitting there could read its moves under the wrong rules.
    pub(super) fn ambiguous_split(&self, pos: TextPos, token: &Token) -> Option<&'static str> {
        let builder = &self.builder;
        let is_among_moves =
            builder.has_moves() && builder.result.is_none() && matches!(token, Token::Tag(..));
        if builder.has_failed()
            || !(is_among_moves || (builder.has_custom_start() && !builder.has_moves()))
        {
            return None;
        }
        match self.standard_tags_from(pos) {
            (names, _) if names.contains(&"Variant") => None,
            _ if !is_among_moves => Some(
                "a second game with no Variant seems to follow a game with no moves, so its rules \
                 are unclear; give it a Variant tag, or remove the repeated tag or the early result",
            ),
            (names, Some(Token::Number(2..))) if !names.contains(&"FEN") => {
                Some("a tag stands among the moves; put it before them, or in {braces}")
            }
            _ => None,
        }
    }

    /// For a move number, whether it is 1.
    pub(super) fn is_one(&self, token: &Token) -> Option<bool> {
        match *token {
            Token::Number(number) => Some(number == 1),
            Token::Digits(digits) if self.game_count == GameCount::Many => Some(digits == "1"),
            _ => None,
        }
    }

    /// Whether the tag `name` at `pos` opens a second game, after one that has only tags.
    ///
    /// After a blank line it does, if the first game already has one of the standard tags that
    /// follow. Without a blank line, `name` must repeat the first game's first tag, and either that
    /// game has a `Result` or the second has only tags too. Any other repeated tag belongs to the
    /// same game.
    fn tags_start_again(&self, pos: TextPos, name: &str) -> bool {
        let header = &self.builder.header;
        if self.blank_line.is_some() {
            return self.standard_tags_from(pos).0.iter().any(|name| header.get(name).is_some());
        }
        let has_only_tags = || match self.standard_tags_from(pos).1 {
            Some(Token::Tag(next, _)) => next == name,
            next => next.is_none(),
        };
        header.first() == Some(name)
            && standard(name).is_some_and(|name| name != "Result")
            && (header.get("Result").is_some() || has_only_tags())
    }

    /// The standard tags from `pos` up to a blank line or a repeated one, and the token after them.
    fn standard_tags_from(&self, pos: TextPos) -> (Vec<&'a str>, Option<Token<'a>>) {
        let (mut tokens, mut names) =
            (Tokens::new(self.text, pos, self.game_count, self.builder.rules()), Vec::new());
        while let Some((_, token)) = tokens.next() {
            match token {
                Token::Tag(name, _) if !tokens.follows_blank_line && !names.contains(&name) => {
                    names.extend(standard(name).map(|_| name));
                }
                _ => return (names, Some(token)),
            }
        }
        (names, None)
    }
}
