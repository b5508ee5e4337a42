//! FEN, as Aualé writes it: South's pits, North's pits, both stores, and `S` or `N`.

use crate::board::MAX_SEEDS;
use crate::error::{Result, excerpt, refuse};
use crate::game::{Position, Side};
use crate::rules::Rules;

/// The FEN of a position.
pub fn write(position: Position) -> String {
    let pits = position.rules().pits();
    let rows = [position.row(Side::South), position.row(Side::North)];
    let counts = rows.into_iter().flat_map(|row| row.counts(pits).take(pits));
    let fields = counts.chain(rows.map(|row| row.store())).map(|count| format!("{count}-"));
    fields.collect::<String>() + if position.turn() == Side::South { "S" } else { "N" }
}

/// The position of a FEN, which may have white space around its fields.
pub fn read(text: &str, rules: Rules) -> Result<Position> {
    let (text, pits) = (text.trim_start_matches('\u{feff}').trim(), rules.pits());
    let (needed, found) = (2 * pits + 3, text.split('-').count());
    if found != needed {
        refuse!(
            "a FEN with pits={pits} needs {needed} fields joined by hyphens, and {:?} has {found}",
            excerpt(text)
        );
    }
    let fields: Vec<_> = text.split('-').map(str::trim).collect();
    let count = |(number, field): (usize, &&str)| match field.parse() {
        Ok(count @ ..=MAX_SEEDS) if !field.starts_with('+') => Ok(count),
        _ => refuse!("FEN field {number} must be from 0 to {MAX_SEEDS}, not {:?}", excerpt(field)),
    };
    let counts = (1..).zip(&fields[..needed - 1]).map(count).collect::<Result<Vec<_>>>()?;
    let turn = match fields[needed - 1] {
        "S" | "s" => Side::South,
        "N" | "n" => Side::North,
        other => refuse!("FEN field {needed} must be S or N, not {:?}", excerpt(other)),
    };
    let row = |side: usize| [&counts[side * pits..][..pits], &[counts[2 * pits + side]]].concat();
    Position::new(rules, &row(0), &row(1), turn)
}
