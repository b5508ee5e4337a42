//! FEN, as Aualé writes it: South's pits, North's pits, both stores, and `S` or `N`.
//! PlayStrategy's is read too.

use crate::board::MAX_SEEDS;
use crate::error::{Result, excerpt, refuse};
use crate::game::{Position, Setup, Side};
use crate::rules::Rules;

pub fn write(position: Position) -> String {
    let pits = position.rules().pits();
    let rows = [position.row(Side::South), position.row(Side::North)];
    let counts = rows.into_iter().flat_map(|row| row.counts(pits).take(pits));
    let fields = counts.chain(rows.map(|row| row.store())).map(|count| format!("{count}-"));
    fields.collect::<String>() + if position.turn() == Side::South { "S" } else { "N" }
}

/// The position of a FEN, which may have white space around its fields.
pub fn read(text: &str, rules: Rules) -> Result<Position> {
    read_setup(text, rules)?.position(rules)
}

/// The board of a FEN, as it is written.
pub fn read_setup(text: &str, rules: Rules) -> Result<Setup> {
    let (text, pits) = (text.trim_start_matches('\u{feff}').trim(), rules.pits());
    if text.contains('/') {
        return read_ranks(text, rules);
    }
    let (needed, found) = (2 * pits + 3, text.split('-').count());
    if found != needed {
        refuse!(
            "a FEN with pits={pits} needs {needed} fields joined by hyphens, and {:?} has {found}",
            excerpt(text)
        );
    }
    let fields: Vec<_> = text.split('-').map(str::trim).collect();
    let counts = (1..needed).map(|number| count(number, fields[number - 1]));
    let (counts, turn) = (counts.collect::<Result<Vec<_>>>()?, side(needed, fields[needed - 1])?);
    let row = |side: usize| [&counts[side * pits..][..pits], &[counts[2 * pits + side]]].concat();
    Ok(Setup { south: row(0), north: row(1), turn })
}

/// Reads PlayStrategy's FEN. Its fields are both rows as South sees them (North's first), South's
/// store, North's store, the side to move and an optional move number.
fn read_ranks(text: &str, rules: Rules) -> Result<Setup> {
    let fields: Vec<_> = text.split([' ', '_']).filter(|field| !field.is_empty()).collect();
    let ([ranks, south_score, north_score, turn] | [ranks, south_score, north_score, turn, _]) =
        fields[..]
    else {
        refuse!("a FEN with a / needs the rows, two scores and S or N, not {:?}", excerpt(text));
    };
    let (north, south) = ranks.split_once('/').unwrap_or((ranks, ""));
    let (mut south, mut north) = (rank(south, rules.pits())?, rank(north, rules.pits())?);
    north.reverse();
    let scores = [count(2, south_score)?, count(3, north_score)?];
    // In a finished game, the stores include the swept seeds, which the pits still show.
    if scores[0] + scores[1] == 2 * rules.pits() as u64 * u64::from(rules.seeds()) {
        south.fill(0);
        north.fill(0);
    }
    south.push(scores[0]);
    north.push(scores[1]);
    Ok(Setup { south, north, turn: side(4, turn)? })
}

/// A row such as `1S,3,2S,3S`, where a bare number is a run of empty pits.
fn rank(text: &str, pits: usize) -> Result<Vec<u64>> {
    let mut counts = Vec::new();
    for item in text.split(',').take(pits + 1) {
        match item.strip_suffix(['S', 's']) {
            Some(seeds) => counts.push(count(1, seeds)?),
            None => counts.resize(counts.len() + count(1, item)? as usize, 0),
        }
    }
    if counts.len() != pits || text.split(',').nth(pits).is_some() {
        refuse!("with pits={pits}, the FEN's row {:?} must have {pits} pits", excerpt(text));
    }
    Ok(counts)
}

fn count(number: usize, field: &str) -> Result<u64> {
    match field.parse() {
        Ok(count @ ..=MAX_SEEDS) if !field.starts_with('+') => Ok(count),
        _ => refuse!("FEN field {number} must be from 0 to {MAX_SEEDS}, not {:?}", excerpt(field)),
    }
}

fn side(number: usize, field: &str) -> Result<Side> {
    match field {
        "S" | "s" => Ok(Side::South),
        "N" | "n" => Ok(Side::North),
        _ => refuse!("FEN field {number} must be S or N, not {:?}", excerpt(field)),
    }
}
