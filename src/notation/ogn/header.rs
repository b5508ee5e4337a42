//! The tags of one game as they are read. None is lost, even if it is given twice.

use std::collections::HashMap;

use super::tags::{ROSTER, UNKNOWN, is_standard, standard};
use crate::error::{Result, excerpt, refuse};
use crate::game::Tags;
use crate::notation::result::UNFINISHED;

#[derive(Default)]
pub struct Header<'a> {
    tags: Vec<(&'a str, String)>,
    /// The place of each name in `tags`.
    places: HashMap<&'a str, usize>,
}

impl<'a> Header<'a> {
    /// The name of the first tag.
    pub fn first(&self) -> Option<&'a str> {
        self.tags.first().map(|&(name, _)| name)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.places.get(name).map(|&place| self.tags[place].1.as_str())
    }

    /// Adds a tag. A second value is joined to the first, unless a game can have only one.
    pub fn add(&mut self, name: &'a str, value: String) -> Result<()> {
        let Some(&place) = self.places.get(name) else {
            self.places.insert(name, self.tags.len());
            self.tags.push((name, value));
            return Ok(());
        };
        let known = &mut self.tags[place].1;
        if is_unset(known) {
            *known = value;
        } else if *known != value && !is_unset(&value) {
            if matches!(standard(name), Some("Variant" | "FEN" | "Result" | "South" | "North")) {
                let (known, value) = (excerpt(known), excerpt(&value));
                refuse!(
                    "the {name} tag is both {known:?} and {value:?}; a blank line parts two games"
                );
            }
            known.extend(["; ", &value]);
        }
        Ok(())
    }

    /// The tags that the game itself cannot tell. One such as `south` or `P1` takes its standard
    /// name, unless that has another value.
    pub fn finish(mut self) -> Tags {
        let mut merged = Vec::new();
        for place in 0..self.tags.len() {
            let (name, _) = self.tags[place];
            let Some(own) = standard(name).filter(|_| !is_standard(name)) else { continue };
            let own_place = *self.places.entry(own).or_insert(place);
            let (known, value) = (&self.tags[own_place].1, &self.tags[place].1);
            if is_unset(known) || known == value {
                self.tags[own_place] = (own, value.clone());
                merged.extend((own_place != place).then_some(name));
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

/// Whether a tag's value only holds its place.
pub fn is_unset(value: &str) -> bool {
    ["", UNKNOWN, UNFINISHED].contains(&value)
}
