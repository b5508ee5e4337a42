//! One tag, read and written: `[Name "value"]`.

use crate::error::{Result, excerpt, refuse};

/// The tags that every record has between `Variant` and `Result`.
pub const ROSTER: [&str; 6] = ["Event", "Site", "Date", "Round", "South", "North"];
/// The value of a roster tag that is not set.
pub const UNKNOWN: &str = "?";

/// What word processors make of quotes.
const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

/// A tag's name, with the letter case of `Variant` and `FEN` corrected. Those two define the game.
pub fn canonical(name: &str) -> &str {
    standard(name).filter(|known| matches!(*known, "Variant" | "FEN")).unwrap_or(name)
}

/// The standard name for a tag written in any letter case. PlayStrategy calls the players P1 and P2.
pub fn standard(name: &str) -> Option<&'static str> {
    let own = ROSTER.into_iter().chain(["Variant", "FEN", "Result"]).map(|own| (own, own));
    let mut names = own.chain([("P1", "South"), ("P2", "North")]);
    names.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, own)| own)
}

/// Whether `name` is a standard name, in its standard spelling.
pub fn is_standard(name: &str) -> bool {
    standard(name) == Some(name)
}

/// The tag name at the start of `text`. As in PGN it may hold `+#=:-`, but not at its end:
/// `[Note: "x"]` is a remark.
fn leading_name(text: &str) -> &str {
    let is_sign = |c| "+#=:-".contains(c);
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && !is_sign(c));
    let name = text[..end.unwrap_or(text.len())].trim_end_matches(is_sign);
    if name.starts_with(is_sign) { "" } else { name }
}

/// The name after the `[` at the start of `text`, and what follows it.
fn name(text: &str) -> Option<(&str, &str)> {
    let start = text.strip_prefix('[')?.trim_start();
    let (name, rest) = start.split_at(leading_name(start).len());
    (!name.is_empty()).then(|| (canonical(name), rest.trim_start()))
}

/// Whether `text` starts with a tag, even a malformed one, rather than a remark in square brackets.
pub fn looks_like_tag(text: &str, after_moves: bool) -> bool {
    name(text).is_some_and(|(name, rest)| {
        rest.starts_with(['"', '«'])
            || rest.starts_with(CURLY_QUOTES)
            || matches!(name, "Variant" | "Event")
            || (is_standard(name) && !after_moves)
    })
}

/// The name and the value of the tag at the start of `text`, and what follows it.
pub fn read(text: &str) -> Option<(&str, String, &str)> {
    let (name, rest) = name(text)?;
    if let Some(rest) = rest.strip_prefix(CURLY_QUOTES) {
        let end = rest.find([']', '\n'])?;
        let value =
            rest[..end].trim_end().strip_suffix(|c| c == '"' || CURLY_QUOTES.contains(&c))?;
        return Some((name, value.to_owned(), rest[end..].strip_prefix(']')?));
    }
    let (mut value, mut chars) = (String::new(), rest.strip_prefix('"')?.chars());
    loop {
        match chars.next()? {
            '"' => return Some((name, value, chars.as_str().trim_start().strip_prefix(']')?)),
            '\\' => match chars.next()? {
                // A line continuation.
                '\n' => {}
                c @ ('\\' | '"') => value.push(c),
                c => value.extend(['\\', c]),
            },
            c => value.push(c),
        }
    }
}

/// A tag's line.
pub fn write(name: &str, value: &str) -> Result<String> {
    if name.is_empty() || leading_name(name) != name {
        let name = excerpt(name);
        refuse!(
            "a tag's name must be letters, digits or _, with any of +#=:- inside, not {name:?}"
        );
    }
    if value.contains(['\r', '\0']) {
        refuse!("tags[{name:?}] cannot hold a carriage return or a NUL: {:?}", excerpt(value));
    }
    Ok(format!("[{name} \"{}\"]\n", value.replace('\\', r"\\").replace('"', r#"\""#)))
}
