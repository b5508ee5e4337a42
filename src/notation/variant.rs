//! Rules as one line of text, as in a record's `Variant` tag: the game's name, then each setting
//! that differs from its default.

use std::collections::HashMap;

use crate::error::{Result, excerpt, refuse};
use crate::rules::kalah::{self, Capture, Ends, Style};
use crate::rules::oware::{self, Cycle, GrandSlam, MAX_REPEATS};
use crate::rules::{Choice, DEFAULT_PITS, DEFAULT_SEEDS, Rules, Setting, Value, Variant};

const KALAH_ALIASES: [&str; 3] = ["mancala", "kalaha", "capture"];
const CONGKAK_ALIASES: [&str; 3] = ["congklak", "dakon", "sungka"];
const OWARE_ALIASES: [&str; 8] =
    ["oware abapa", "abapa", "awale", "awalé", "awele", "awélé", "wari", "ouril"];

/// A game that has a name of its own.
pub struct NamedGame {
    pub name: &'static str,
    /// The other names that are read, in lower case.
    aliases: &'static [&'static str],
    pub rules: Rules,
}

/// Every named game. Each comes after the game whose options it changes.
pub fn named_games() -> [NamedGame; 6] {
    let relays =
        |capture, ends| Variant::Kalah(kalah::Options { capture, style: Style::Relay, ends });
    let oware = |grand_slam, cycle| {
        Variant::Oware(oware::Options { grand_slam, cycle, ..Default::default() })
    };
    let game = |name, aliases, variant, (pits, seeds)| {
        let rules = Rules::new(variant, pits, seeds).expect("a named game fits the board");
        NamedGame { name, aliases, rules }
    };
    let usual = (DEFAULT_PITS, DEFAULT_SEEDS);
    [
        game("Kalah", &KALAH_ALIASES[..], Variant::Kalah(kalah::Options::STANDARD), usual),
        game("Avalanche", &[], relays(Capture::None, Ends::EitherRow), usual),
        game("Congkak", &CONGKAK_ALIASES, relays(Capture::Standard, Ends::EmptyBoard), (7, 7)),
        game("Mangala", &[], Variant::MANGALA, usual),
        game("Oware", &OWARE_ALIASES, Variant::Oware(Default::default()), usual),
        game("Awari", &[], oware(GrandSlam::Forbidden, Cycle::Split), usual),
    ]
}

/// The most specific named game: the last in [`named_games`] whose options `rules` all have.
pub fn named_game_of(rules: Rules) -> NamedGame {
    let has = |setting| rules.non_default_options().any(|own| own == setting);
    let fits = |game: &NamedGame| {
        game.rules.variant().name() == rules.variant().name()
            && game.rules.non_default_options().all(has)
    };
    named_games().into_iter().rfind(fits).expect("a game with default options has a name")
}

impl NamedGame {
    /// The options that `rules` have beyond those of this game.
    pub fn further_options(&self, rules: Rules) -> impl Iterator<Item = Setting> {
        let is_own =
            |setting: &Setting| self.rules.non_default_options().any(|own| own == *setting);
        rules.non_default_options().filter(move |setting| !is_own(setting))
    }
}

/// The text of the `Variant` tag for these rules.
pub fn write(rules: Rules) -> String {
    let name = if rules.is_oware() { "Oware Abapa" } else { rules.variant().name() };
    name.to_owned() + &words(size(rules, Rules::default_oware()).chain(rules.non_default_options()))
}

/// The rules as a person reads them. A game with a class in Python is shown as the call that makes
/// it, and any other by its name and its further settings, as in "Avalanche seeds=5".
pub fn title(rules: Rules) -> String {
    let game = named_game_of(rules);
    if game.name == rules.variant().name() {
        return rules.to_string();
    }
    game.name.to_owned() + &words(size(rules, game.rules).chain(game.further_options(rules)))
}

/// The pits and the seeds, where they differ from those of the `usual` rules.
fn size(rules: Rules, usual: Rules) -> impl Iterator<Item = Setting> {
    [("pits", rules.pits() as u8, usual.pits() as u8), ("seeds", rules.seeds(), usual.seeds())]
        .into_iter()
        .filter(|(_, number, usual)| number != usual)
        .map(|(name, number, _)| Setting { name, value: Value::Number(number) })
}

/// Each setting as " name=value".
fn words(settings: impl Iterator<Item = Setting>) -> String {
    let word = |Setting { name, value }| match value {
        Value::Flag(flag) => format!(" {name}={flag}"),
        Value::Number(number) => format!(" {name}={number}"),
        Value::Word(word) => format!(" {name}={word}"),
    };
    settings.map(word).collect()
}

/// The rules in a `Variant` tag's text, which must agree with any that the caller has `given`.
pub fn read(value: &str, given: Option<Rules>) -> Result<Rules> {
    // Python's spelling, as in Kalah(6, 3, relay=True), differs only in punctuation, and in that
    // its first two settings need no names.
    let lower = value.to_lowercase().replace(['(', ')', ','], " ").replace(['\'', '"'], "");
    let mut unnamed = ["pits", "seeds"].into_iter().filter(|_| value.contains('('));
    let (mut name, mut settings) = (Vec::new(), Vec::new());
    for word in lower.split_whitespace() {
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
        if is_number && let Some(key) = unnamed.next() {
            settings.push((key, word));
        } else if let Some(setting) = word.split_once('=') {
            settings.push(setting);
        } else {
            name.push(word);
        }
    }
    // Some keyboards type "é" as an "e" and a combining accent.
    let name = name.join(" ").replace("e\u{301}", "é");
    let has_name =
        |game: &NamedGame| game.name.eq_ignore_ascii_case(&name) || game.aliases.contains(&&*name);
    let Some(NamedGame { rules: named, .. }) = named_games().into_iter().find(has_name) else {
        let name: Vec<_> = value.split_whitespace().filter(|word| !word.contains('=')).collect();
        refuse!(
            "the game must be Kalah, avalanche, Congkak, Mangala, Oware or awari, then any \
             settings such as pits=4, not {:?}",
            excerpt(&name.join(" "))
        )
    };
    let (mut variant, mut pits, mut seeds) =
        (named.variant(), named.pits() as u64, named.seeds().into());
    // Records seldom say when a game of Oware ends, so the caller's options for that are used.
    if let (Variant::Oware(options), Some(Variant::Oware(chosen))) =
        (&mut variant, given.map(Rules::variant))
    {
        (options.end_at_majority, options.repeats) = (chosen.end_at_majority, chosen.repeats);
    }
    let mut seen = HashMap::new();
    for (key, text) in settings {
        match key {
            "pits" => pits = number(key, text)?,
            "seeds" => seeds = number(key, text)?,
            _ => set_option(&mut variant, key, text)?,
        }
        if let Some(first) = seen.insert(key, text).filter(|&first| first != text) {
            refuse!("{key} is set to both {} and {}", excerpt(first), excerpt(text));
        }
    }
    let rules = Rules::new(variant, pits, seeds)?;
    match given {
        Some(given) if given != rules => refuse!("the Variant is {rules}, but rules is {given}"),
        _ => Ok(rules),
    }
}

/// Sets the option `key` to the value that is written as `text`.
pub fn set_option(variant: &mut Variant, key: &str, text: &str) -> Result<()> {
    let name = variant.name();
    let unknown = || refuse!("{name} has no setting {:?}", excerpt(&format!("{key}={text}")));
    match (key, variant) {
        (_, &mut Variant::MANGALA) => return unknown(),
        ("capture", Variant::Kalah(options)) => options.capture = Choice::parse(text)?,
        ("relay", Variant::Kalah(options)) => {
            options.style = if flag(key, text)? { Style::Relay } else { Style::Single };
        }
        ("ends", Variant::Kalah(options)) => options.ends = Choice::parse(text)?,
        ("end_at_majority", Variant::Oware(options)) => {
            options.end_at_majority = flag(key, text)?;
        }
        ("grand_slam", Variant::Oware(options)) => options.grand_slam = Choice::parse(text)?,
        ("cycle", Variant::Oware(options)) => options.cycle = Choice::parse(text)?,
        ("repeats", Variant::Oware(options)) => match text.parse() {
            Ok(repeats @ 1..=MAX_REPEATS) => options.repeats = repeats,
            _ => refuse!("repeats must be from 1 to {MAX_REPEATS}, not {}", excerpt(text)),
        },
        _ => return unknown(),
    }
    Ok(())
}

fn number(key: &str, text: &str) -> Result<u64> {
    text.parse()
        .or_else(|_| refuse!("{key} must be a small positive number, not {:?}", excerpt(text)))
}

fn flag(key: &str, text: &str) -> Result<bool> {
    text.parse().or_else(|_| refuse!("{key} must be true or false, not {:?}", excerpt(text)))
}
