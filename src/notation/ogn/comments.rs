//! Escaping for comments. A character that would end the comment, or be lost in reading, is written
//! as in HTML: `&#125;` for `}`.

use super::after_digits;

/// The comment, with its braces.
pub fn write(text: &str) -> String {
    let mut comment = "{".to_owned();
    for (at, c) in text.char_indices() {
        let is_outermost = at == 0 || at + c.len_utf8() == text.len();
        if matches!(c, '{' | '}' | '\r' | '\0')
            || (is_outermost && c.is_whitespace())
            || text[at..].starts_with("&#")
        {
            comment += &format!("&#{};", u32::from(c));
        } else {
            comment.push(c);
        }
    }
    comment + "}"
}

/// Unescapes the text between a comment's braces.
pub fn read(inner: &str) -> String {
    let mut parts = inner.trim().split("&#");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match character(part) {
            Some((c, rest)) => text.extend([c.encode_utf8(&mut [0; 4]), rest]),
            None => text.extend(["&#", part]),
        }
    }
    text
}

/// Parses the `125;` of an escape at the start of `text`: the character, and the rest of the text.
fn character(text: &str) -> Option<(char, &str)> {
    let rest = after_digits(text)?;
    let number = text[..text.len() - rest.len()].parse().ok()?;
    Some((char::from_u32(number)?, rest.strip_prefix(';')?))
}
