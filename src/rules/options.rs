//! How an option is named, alike in Python, on the command line and in records.

use crate::error::{Result, excerpt, refuse};

/// An option that is one of a few words.
pub trait Choice: Copy + PartialEq + 'static {
    const NAME: &str;
    /// Each value, and its word.
    const WORDS: &[(Self, &str)];

    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(value, _)| *value == self).map_or("", |(_, word)| word)
    }

    /// The value of a word.
    fn parse(text: &str) -> Result<Self> {
        if let Some(&(value, _)) = Self::WORDS.iter().find(|(_, word)| *word == text) {
            return Ok(value);
        }
        let mut words: Vec<_> = Self::WORDS.iter().map(|(_, word)| format!("'{word}'")).collect();
        let last = words.pop().unwrap_or_default();
        refuse!("{} must be {} or {last}, not {:?}", Self::NAME, words.join(", "), excerpt(text))
    }

    /// The option with this value.
    fn setting(self) -> Setting {
        Setting { name: Self::NAME, value: Value::Word(self.word()) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    /// The keyword in Python, and the key in a record.
    pub name: &'static str,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Flag(bool),
    Number(u8),
    Word(&'static str),
}
