//! One tag, read and written: `[Name "value"]`.

use crate::error::{Result, excerpt, refuse};

/// The tags that every record has between `Variant` and `Result`.
pub const ROSTER: [&str; 6] = ["Event", "Site", "Date", "Round", "South", "North"];
/// The value of a roster tag that is not set.
pub const UNKNOWN: &str = "?";

/// A tag's name, with the two that decide the game known in any case.
pub fn canonical(name: &str) -> &str {
    ["Variant", "FEN"].into_iter().find(|known| known.eq_ignore_ascii_case(name)).unwrap_or(name)
}

/// Whether the format itself gives this name.
pub fn is_standard(name: &str) -> bool {
    ROSTER.contains(&name) || matches!(name, "Variant" | "FEN" | "Result")
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The name after the `[` that opens `text`, and what follows it.
fn name(text: &str) -> Option<(&str, &str)> {
    let start = text.strip_prefix('[')?.trim_start();
    let (name, rest) = start.split_at(start.find(|c| !is_name_char(c)).unwrap_or(start.len()));
    (!name.is_empty()).then(|| (canonical(name), rest.trim_start()))
}

/// Whether `text` opens with what is meant as a tag, if a faulty one, and not as a remark.
pub fn is_meant(text: &str, after_moves: bool) -> bool {
    name(text).is_some_and(|(name, rest)| {
        rest.starts_with(['"', '“', '”', '„', '‘', '«'])
            || matches!(name, "Variant" | "Event")
            || (is_standard(name) && !after_moves)
    })
}

/// The name and the value of the tag that opens `text`, and what follows it.
pub fn read(text: &str) -> Option<(&str, String, &str)> {
    let (name, rest) = name(text)?;
    let (mut value, mut chars) = (String::new(), rest.strip_prefix('"')?.chars());
    loop {
        match chars.next()? {
            '"' => return Some((name, value, chars.as_str().trim_start().strip_prefix(']')?)),
            '\\' => match chars.next()? {
                // A folded line.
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
    if name.is_empty() || !name.chars().all(is_name_char) {
        refuse!("a tag's name must be letters, digits or _, not {:?}", excerpt(name));
    }
    if value.contains(['\r', '\0']) {
        refuse!("tags[{name:?}] cannot hold a carriage return or a NUL: {:?}", excerpt(value));
    }
    Ok(format!("[{name} \"{}\"]\n", value.replace('\\', r"\\").replace('"', r#"\""#)))
}
