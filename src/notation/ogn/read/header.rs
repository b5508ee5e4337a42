//! The tags of one game as they are read. None is lost, even if it is given twice.

use std::collections::HashMap;

use crate::error::{Result, excerpt, refuse};
use crate::game::Tags;
use crate::notation::ogn::tags::{ROSTER, UNKNOWN, is_standard, standard};
use crate::notation::result::UNFINISHED;

#[derive(Default)]
pub struct Header<'a> {
    tags: Vec<(&'a str, String)>,
    /// The index of each name in `tags`.
    indices: HashMap<&'a str, usize>,
}

impl<'a> Header<'a> {
    pub fn first(&self) -> Option<&'a str> {
        self.tags.first().map(|&(name, _)| name)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.indices.get(name).map(|&index| self.tags[index].1.as_str())
    }

    /// Adds a tag. A repeated tag's value is appended to the first, or refused if a game can have
    /// only one.
    pub fn add(&mut self, name: &'a str, value: String) -> Result<()> {
        let Some(&index) = self.indices.get(name) else {
            self.indices.insert(name, self.tags.len());
            self.tags.push((name, value));
            return Ok(());
        };
        let earlier = &mut self.tags[index].1;
        if is_unset(earlier) {
            *earlier = value;
        } else if *earlier != value && !is_unset(&value) {
            if matches!(standard(name), Some("Variant" | "FEN" | "Result" | "South" | "North")) {
                let (earlier, value) = (excerpt(earlier), excerpt(&value));
                refuse!(
                    "the {name} tag is both {earlier:?} and {value:?}; put a blank line between two games"
                );
            }
            earlier.extend(["; ", &value]);
        }
        Ok(())
    }

    /// The record's tags, without `Variant`, `FEN` and unknown roster tags. An alias such as
    /// `south` or `P1` takes its standard name, unless that tag has another value.
    pub fn finish(mut self) -> Tags {
        let mut merged = Vec::new();
        for index in 0..self.tags.len() {
            let (name, _) = self.tags[index];
            let Some(standard_name) = standard(name).filter(|_| !is_standard(name)) else {
                continue;
            };
            let standard_index = *self.indices.entry(standard_name).or_insert(index);
            let (earlier, value) = (&self.tags[standard_index].1, &self.tags[index].1);
            if is_unset(earlier) || earlier == value {
                self.tags[standard_index] = (standard_name, value.clone());
                merged.extend((standard_index != index).then_some(name));
            }
        }
        let is_kept = |(name, value): &(&str, String)| {
            let is_unknown = value == UNKNOWN && ROSTER.contains(name);
            !is_unknown && !matches!(*name, "Variant" | "FEN") && !merged.contains(name)
        };
        self.tags
            .into_iter()
            .filter(is_kept)
            .map(|(name, value)| (name.to_owned(), value))
            .collect()
    }
}

/// Whether a tag's value is only a placeholder.
pub fn is_unset(value: &str) -> bool {
    ["", UNKNOWN, UNFINISHED].contains(&value)
}
