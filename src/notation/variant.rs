//! Rules as one line of text, as in a record's `Variant` tag: the game's name, then each setting
//! that differs from its default.

use std::collections::HashMap;

use crate::error::{Result, excerpt, refuse};
use crate::rules::oware::{self, MAX_REPEATS};
use crate::rules::{Choice, DEFAULT_PITS, DEFAULT_SEEDS, Rules, Setting, Value, Variant, kalah};

/// The tag's value for these rules.
pub fn write(rules: Rules) -> String {
    let name = match rules.variant() {
        Variant::Kalah(_) => "Kalah",
        Variant::Oware(_) => "Oware Abapa",
    };
    let size =
        [("pits", rules.pits() as u8, DEFAULT_PITS), ("seeds", rules.seeds(), DEFAULT_SEEDS)]
            .into_iter()
            .filter(|&(_, number, usual)| u64::from(number) != usual)
            .map(|(name, number, _)| Setting { name, value: Value::Number(number) });
    let words =
        size.chain(rules.non_default_options()).map(|Setting { name, value }| match value {
            Value::Flag(flag) => format!(" {name}={flag}"),
            Value::Number(number) => format!(" {name}={number}"),
            Value::Word(word) => format!(" {name}={word}"),
        });
    name.to_owned() + &words.collect::<String>()
}

/// The rules of a tag's value, which must agree with any that the caller has `given`.
pub fn read(value: &str, given: Option<Rules>) -> Result<Rules> {
    // Python's spelling, as in Kalah(capture='none', relay=True), differs only in punctuation.
    let lower = value.to_lowercase().replace(['(', ')', ','], " ").replace(['\'', '"'], "");
    let (settings, name): (Vec<_>, Vec<_>) =
        lower.split_whitespace().partition(|w| w.contains('='));
    let (mut pits, mut seeds) = (DEFAULT_PITS, DEFAULT_SEEDS);
    let mut variant = match name[..] {
        ["kalah"] => Variant::Kalah(kalah::Options::default()),
        ["avalanche"] => Variant::Kalah(kalah::Options {
            capture: kalah::Capture::None,
            relay: true,
            ..Default::default()
        }),
        ["congkak" | "congklak" | "dakon" | "sungka"] => {
            (pits, seeds) = (7, 7);
            let ends = kalah::Ends::EmptyBoard;
            Variant::Kalah(kalah::Options { relay: true, ends, ..Default::default() })
        }
        ["oware", "abapa"] | ["oware" | "abapa" | "awale" | "awalé" | "awale\u{301}"] => {
            Variant::Oware(oware::Options::default())
        }
        ["awari"] => Variant::Oware(oware::Options {
            grand_slam: oware::GrandSlam::Forbidden,
            cycle: oware::Cycle::Split,
            ..Default::default()
        }),
        _ => {
            let name: Vec<_> = value.split_whitespace().filter(|w| !w.contains('=')).collect();
            refuse!(
                "the game must be Kalah, avalanche, Congkak, Oware or awari, then any settings \
                 such as pits=4, not {:?}",
                excerpt(&name.join(" "))
            )
        }
    };
    // Records seldom say when a game of Oware ends, so the caller's options for that are used.
    if let (Variant::Oware(options), Some(Variant::Oware(chosen))) =
        (&mut variant, given.map(Rules::variant))
    {
        (options.end_at_majority, options.repeats) = (chosen.end_at_majority, chosen.repeats);
    }
    let mut seen = HashMap::new();
    for setting in settings {
        let (key, text) = setting.split_once('=').unwrap_or_default();
        match (key, &mut variant) {
            ("pits", _) => pits = number(key, text)?,
            ("seeds", _) => seeds = number(key, text)?,
            ("capture", Variant::Kalah(options)) => options.capture = Choice::parse(text)?,
            ("relay", Variant::Kalah(options)) => options.relay = flag(key, text)?,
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
            _ => refuse!("{} has no setting {:?}", variant.name(), excerpt(setting)),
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

fn number(key: &str, text: &str) -> Result<u64> {
    text.parse()
        .or_else(|_| refuse!("{key} must be a small positive number, not {:?}", excerpt(text)))
}

fn flag(key: &str, text: &str) -> Result<bool> {
    text.parse().or_else(|_| refuse!("{key} must be true or false, not {:?}", excerpt(text)))
}
