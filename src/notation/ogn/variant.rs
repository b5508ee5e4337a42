//! The `Variant` tag: the game's name, then each setting that is not the usual one.

use crate::error::{Result, excerpt, refuse};
use crate::rules::{Capture, Rules, USUAL_PITS, USUAL_SEEDS, Variant};

/// The tag's value for these rules.
pub fn write(rules: Rules) -> String {
    let (name, option) = match rules.variant() {
        Variant::Kalah(Capture::Standard) => ("Kalah", None),
        Variant::Kalah(capture) => ("Kalah", Some(format!("capture={}", capture.name()))),
        Variant::Oware { end_at_majority } => {
            ("Oware Abapa", (!end_at_majority).then(|| "end_at_majority=false".to_owned()))
        }
    };
    let pits = (rules.pits() as u64 != USUAL_PITS).then(|| format!("pits={}", rules.pits()));
    let seeds =
        (u64::from(rules.seeds()) != USUAL_SEEDS).then(|| format!("seeds={}", rules.seeds()));
    [Some(name.to_owned()), pits, seeds, option].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The rules of a tag's value, which must agree with any that the caller has `given`.
pub fn read(value: &str, given: Option<Rules>) -> Result<Rules> {
    let lower = value.to_lowercase();
    let (settings, name): (Vec<_>, Vec<_>) =
        lower.split_whitespace().partition(|w| w.contains('='));
    let mut variant = match name[..] {
        ["kalah"] => Variant::Kalah(Capture::default()),
        ["oware", "abapa"] | ["oware" | "abapa" | "awale" | "awalé"] => {
            // Plain Abapa records are kept both ways, so the caller may choose.
            let plays_on = Variant::Oware { end_at_majority: false };
            Variant::Oware { end_at_majority: given.map(Rules::variant) != Some(plays_on) }
        }
        _ => refuse!("the Variant must be Oware Abapa or Kalah, not {:?}", excerpt(value)),
    };
    let (mut pits, mut seeds) = (USUAL_PITS, USUAL_SEEDS);
    for setting in settings {
        let (key, text) = setting.split_once('=').unwrap_or_default();
        match (key, &mut variant, text.parse(), text.parse()) {
            ("pits", _, Ok(number), _) => pits = number,
            ("seeds", _, Ok(number), _) => seeds = number,
            ("capture", Variant::Kalah(capture), ..) => *capture = text.parse()?,
            ("end_at_majority", Variant::Oware { end_at_majority }, _, Ok(flag)) => {
                *end_at_majority = flag;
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
