//! The repetition history before a variation, or before a search late in a very long game.
//!
//! All the variations of a line share one table of its positions, so starting a variation takes
//! constant time and memory.

use std::collections::HashMap;
use std::iter::successors;
use std::sync::Arc;

use super::Position;

/// The first `len` positions of a line of play, and any that came before that line.
#[derive(Clone, Debug)]
pub struct EarlierPositions {
    line: Arc<Line>,
    len: usize,
}

#[derive(Debug)]
struct Line {
    before: Option<EarlierPositions>,
    positions: Vec<Position>,
    /// The indices at which each position occurs in `positions`, in increasing order.
    indices: HashMap<Position, Vec<usize>>,
    hash: u64,
}

impl EarlierPositions {
    /// These `positions`, which follow any `before` them.
    pub fn new(before: Option<Self>, positions: Vec<Position>) -> Self {
        let (mut indices, mut hash) =
            (HashMap::<_, Vec<_>>::new(), before.as_ref().map_or(0, Self::hash));
        for (index, &position) in positions.iter().enumerate() {
            indices.entry(position).or_default().push(index);
            hash = hash
                .rotate_left(1)
                .wrapping_add(position.board().fingerprint(position.turn() as u64));
        }
        Self { len: positions.len(), line: Arc::new(Line { before, positions, indices, hash }) }
    }

    /// The same, with only the first `len` positions of the latest line.
    pub fn cut(&self, len: usize) -> Self {
        Self { line: Arc::clone(&self.line), len }
    }

    /// How often a position is among them.
    #[cold]
    pub fn count(&self, position: Position) -> u8 {
        let in_line = |part: &Self| {
            Some(part.line.indices.get(&position)?.partition_point(|&index| index < part.len))
        };
        self.parts().filter_map(in_line).sum::<usize>().try_into().unwrap_or(u8::MAX)
    }

    /// The positions, from the latest back.
    pub fn backwards(&self) -> impl Iterator<Item = Position> {
        self.parts().flat_map(|part| part.line.positions[..part.len].iter().rev().copied())
    }

    /// A hash of this history.
    pub fn hash(&self) -> u64 {
        self.line.hash.wrapping_add(self.len as u64)
    }

    fn parts(&self) -> impl Iterator<Item = &Self> {
        successors(Some(self), |part| part.line.before.as_ref())
    }
}
