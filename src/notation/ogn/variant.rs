//! The `Variant` tag: the game's name, then each setting that is not the usual one.

use crate::error::{Result, excerpt, refuse};
use crate::rules::{Choice, Rules, Setting, USUAL_PITS, USUAL_SEEDS, Value, Variant, kalah, oware};

/// The tag's value for these rules.
pub fn write(rules: Rules) -> String {
    let name = match rules.variant() {
        Variant::Kalah(_) => "Kalah",
        Variant::Oware(_) => "Oware Abapa",
    };
    let size = [("pits", rules.pits() as u8, USUAL_PITS), ("seeds", rules.seeds(), USUAL_SEEDS)]
        .into_iter()
        .filter(|&(_, number, usual)| u64::from(number) != usual)
        .map(|(name, number, _)| Setting { name, value: Value::Number(number) });
    let words = size.chain(rules.unusual_options()).map(|Setting { name, value }| match value {
        Value::Flag(flag) => format!(" {name}={flag}"),
        Value::Number(number) => format!(" {name}={number}"),
        Value::Word(word) => format!(" {name}={word}"),
    });
    name.to_owned() + &words.collect::<String>()
}

/// The rules of a tag's value, which must agree with any that the caller has `given`.
pub fn read(value: &str, given: Option<Rules>) -> Result<Rules> {
    let lower = value.to_lowercase();
    let (settings, name): (Vec<_>, Vec<_>) =
        lower.split_whitespace().partition(|w| w.contains('='));
    let mut variant = match name[..] {
        ["kalah"] => Variant::Kalah(kalah::Options::default()),
        ["oware", "abapa"] | ["oware" | "abapa" | "awale" | "awalé"] => {
            // Plain Abapa records are kept both ways, so the caller may choose.
            let plays_on = given.is_some_and(|rules| {
                matches!(rules.variant(), Variant::Oware(options) if !options.end_at_majority)
            });
            Variant::Oware(oware::Options { end_at_majority: !plays_on })
        }
        _ => refuse!("the Variant must be Oware Abapa or Kalah, not {:?}", excerpt(value)),
    };
    let (mut pits, mut seeds) = (USUAL_PITS, USUAL_SEEDS);
    for setting in settings {
        let (key, text) = setting.split_once('=').unwrap_or_default();
        match (key, &mut variant, text.parse(), text.parse()) {
            ("pits", _, Ok(number), _) => pits = number,
            ("seeds", _, Ok(number), _) => seeds = number,
            ("capture", Variant::Kalah(options), ..) => options.capture = Choice::parse(text)?,
            ("end_at_majority", Variant::Oware(options), _, Ok(flag)) => {
                options.end_at_majority = flag
            }
            _ => refuse!("the Variant cannot have the setting {:?}", excerpt(setting)),
        }
    }
    let rules = Rules::new(variant, pits, seeds)?;
    match given {
        Some(given) if given != rules => refuse!("the Variant is {rules}, but rules is {given}"),
        _ => Ok(rules),
    }
}
