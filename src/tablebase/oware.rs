//! Builds Oware's endgames by retrograde analysis, for rules under which a cycle is worth nothing.
//!
//! A capture leads to a level that is already built, so each position first gets the value of its
//! best *exit*. Then the values are settled from the largest margin down to 1, in waves that go
//! back along the quiet moves. A position wins by a margin once an exit does, or a move reaches one
//! that loses by it. It loses by the margin once every move does at least as badly. What is left is
//! worth 0.
//!
//! The first plane holds the margin plus the seeds in play. The second holds half the number of
//! the wave that settled the position, which is how a winner knows that it is making progress.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::index::{Boards, Index};
use super::storage::Bytes;
use crate::board::{Board, MAX_PITS};
use crate::error::{Error, Result};
use crate::rules::oware::Oware;
use crate::rules::swept;
use crate::runtime::{Counter, Limits, Mapped, accelerated, run_on_threads};

/// Until a position is settled, its second byte is this plus the quiet moves that may yet save it.
const OPEN: u8 = u8::MAX - MAX_PITS as u8;
/// The words of positions that a thread takes at once. It always finishes them.
const CHUNK: usize = 128;
/// A wave of fewer positions is not worth a second thread.
const PARALLEL_WAVE: u64 = 4096;
/// The parents whose cache misses overlap.
const BATCH: usize = 256;

/// One sweep over a level.
#[derive(Clone, Copy)]
enum Pass {
    /// Values the exits, and counts the quiet moves.
    Exits,
    /// Finds the positions whose best exit wins or loses by this margin.
    Sources(u8),
    /// Settles the positions of a wave: losses if its number is even, and wins if it is odd.
    Wave { margin: u8, number: usize },
    /// Settles the rest.
    Rest,
}

/// The positions that a wave has to look at, a bit each.
struct Frontier {
    words: Mapped<[AtomicU64; CHUNK]>,
    /// Counts some twice.
    len: Counter,
}

impl Frontier {
    fn new(positions: usize) -> Result<Self> {
        let words = Mapped::zeroed(positions.div_ceil(64 * CHUNK) * 8 * CHUNK)?;
        Ok(Self { words, len: Counter::default() })
    }

    #[inline(always)]
    fn word(&self, word: usize) -> &AtomicU64 {
        &self.words.as_flattened()[word]
    }
}

/// The building of the positions with one number of seeds in play.
pub struct Level {
    oware: Oware,
    seeds: u8,
    boards: Boards,
    /// For the even waves, then for the odd ones.
    frontiers: [Frontier; 2],
    pass: Pass,
    /// The first chunk of the pass that no thread has taken.
    next: AtomicUsize,
}

impl Level {
    pub fn new(oware: Oware, index: &Index, seeds: usize) -> Result<Self> {
        let frontiers = [Frontier::new(index.len_of(seeds))?, Frontier::new(index.len_of(seeds))?];
        let (boards, next) = (Boards::new(index, seeds), AtomicUsize::new(0));
        Ok(Self { oware, seeds: seeds as u8, boards, frontiers, pass: Pass::Exits, next })
    }

    /// The memory that building a level takes beside its planes: the frontiers, and the rows.
    pub fn bytes(index: &Index, seeds: usize) -> u64 {
        index.len_of(seeds) as u64 / 4 + 8 * index.ranks.first(seeds + 1)
    }

    /// Fills what is left of this level, once all below it are filled.
    pub fn build(
        &mut self,
        index: &Index,
        bytes: Bytes,
        limits: Limits,
        done: &Counter,
    ) -> Result<()> {
        let (start, len) =
            (index.extent(self.seeds.into()).start as usize, index.len_of(self.seeds.into()));
        let (values, states) = (bytes.part(start, len), bytes.part(start + len, len));
        let chunks = len.div_ceil(64 * CHUNK);
        loop {
            let sweep =
                Worker { level: self, oware: self.oware, index, bytes, values, states, start, len };
            let tasks = match self.pass {
                Pass::Wave { number, .. }
                    if self.frontiers[number % 2].len.get() < PARALLEL_WAVE =>
                {
                    1
                }
                _ => chunks,
            };
            run_on_threads(limits.for_tasks(tasks), || {
                let (mut sweep, mut parents) = (sweep, Vec::with_capacity(2 * BATCH));
                while limits.check().is_ok()
                    && let chunk = self.next.fetch_add(1, Relaxed)
                    && chunk < chunks
                {
                    let settled = accelerated(
                        &mut sweep,
                        &mut parents,
                        #[inline(always)]
                        |sweep, parents| sweep.run(chunk, parents),
                    );
                    if settled > 0 {
                        done.add(settled);
                    }
                }
            });
            limits.check()?;
            let Some(pass) = self.pass_after()? else { return Ok(()) };
            (self.pass, *self.next.get_mut()) = (pass, 0);
        }
    }

    fn pass_after(&mut self) -> Result<Option<Pass>> {
        Ok(Some(match self.pass {
            Pass::Exits => Pass::Sources(self.seeds),
            Pass::Sources(margin) => Pass::Wave { margin, number: 0 },
            Pass::Wave { margin, number } => {
                self.frontiers[number % 2].len = Counter::default();
                if self.frontiers[1 - number % 2].len.get() == 0 {
                    if margin > 1 { Pass::Sources(margin - 1) } else { Pass::Rest }
                } else if number + 1 < 2 * usize::from(OPEN) {
                    Pass::Wave { margin, number: number + 1 }
                } else {
                    return Err(Error::Fault(
                        "these endgames hold a win too long for their format",
                    ));
                }
            }
            Pass::Rest => return Ok(None),
        }))
    }
}

/// One thread's view of a pass. Its places count from the level's first.
#[derive(Clone, Copy)]
struct Worker<'a> {
    level: &'a Level,
    oware: Oware,
    index: &'a Index,
    /// Every level.
    bytes: Bytes<'a>,
    values: Bytes<'a>,
    states: Bytes<'a>,
    start: usize,
    len: usize,
}

impl Worker<'_> {
    /// Does a chunk of the pass, and tells how many positions that settled.
    #[inline(always)]
    fn run(&self, chunk: usize, parents: &mut Vec<usize>) -> u64 {
        let places = chunk * 64 * CHUNK..self.len.min((chunk + 1) * 64 * CHUNK);
        match self.level.pass {
            Pass::Exits => self.value_exits(places),
            Pass::Sources(margin) => self.find_sources(places, margin),
            Pass::Wave { margin, number } => return self.settle(chunk, margin, number, parents),
            Pass::Rest => return self.settle_rest(places),
        }
        0
    }

    #[inline(always)]
    fn value_exits(&self, places: Range<usize>) {
        let (seeds, mut board_at) = (self.level.seeds, self.level.boards.reader());
        for place in places {
            let board = board_at(place);
            let moves = self.oware.legal(board);
            let mut best = if moves.is_empty() { 2 * swept(board).own.store() } else { 0 };
            let mut state = OPEN;
            for pit in moves {
                match self.oware.play(board, pit) {
                    ply if ply.captured == 0 => state += 1,
                    ply => best = best.max(2 * seeds - self.value_below(ply.next().pits())),
                }
            }
            self.values.set(place, best);
            self.states.set(place, state);
        }
    }

    #[inline(always)]
    fn value_below(&self, board: Board) -> u8 {
        if board == Board::default() { 0 } else { self.bytes.get(self.index.of(board)) }
    }

    #[inline(always)]
    fn find_sources(&self, places: Range<usize>, margin: u8) {
        let (seeds, mut found) = (self.level.seeds, [0; 2]);
        for first in places.clone().step_by(64) {
            let mut values = [seeds; 64];
            let part = self.values.part(first, 64.min(places.end - first));
            values.iter_mut().zip(part.iter()).for_each(|(value, byte)| *value = byte);
            for (wave, sought) in [seeds - margin, seeds + margin].into_iter().enumerate() {
                let mut bits = 0;
                for (bit, &value) in values.iter().enumerate() {
                    bits |= u64::from(value == sought) << bit;
                }
                self.level.frontiers[wave].word(first / 64).store(bits, Relaxed);
                found[wave] += u64::from(bits.count_ones());
            }
        }
        self.level.frontiers.iter().zip(found).for_each(|(front, found)| front.len.add(found));
    }

    #[inline(always)]
    fn settle(&self, chunk: usize, margin: u8, number: usize, parents: &mut Vec<usize>) -> u64 {
        let (is_win, seeds) = (number % 2 == 1, self.level.seeds);
        let value = if is_win { seeds + margin } else { seeds - margin };
        let (mut board_at, mut settled) = (self.level.boards.reader(), 0);
        for (at, word) in self.level.frontiers[number % 2].words[chunk].iter().enumerate() {
            let mut bits = word.load(Relaxed);
            while bits != 0 {
                let place = 64 * (CHUNK * chunk + at) + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                word.store(0, Relaxed);
                let state = self.states.get(place);
                let holds = if is_win {
                    state >= OPEN
                } else {
                    state == OPEN && self.values.get(place) <= value
                };
                if !holds {
                    continue;
                }
                self.values.set(place, value);
                self.states.set(place, (number / 2) as u8);
                settled += 1;
                self.oware.quiet_parents(
                    board_at(place),
                    #[inline(always)]
                    |parent| {
                        let parent = self.index.of(parent) - self.start;
                        self.states.prefetch(parent);
                        parents.push(parent);
                    },
                );
                if parents.len() >= BATCH {
                    self.tell(parents, number);
                }
            }
        }
        self.tell(parents, number);
        settled
    }

    /// Tells `parents` that a child of each was settled in a wave. Some of them join the next.
    #[inline(always)]
    fn tell(&self, parents: &mut Vec<usize>, wave: usize) {
        let (next, mut joined) = (&self.level.frontiers[1 - wave % 2], 0);
        for parent in parents.drain(..) {
            let joins = if wave.is_multiple_of(2) {
                self.states.get(parent) >= OPEN
            } else {
                self.states.update(parent, |state| (state > OPEN).then(|| state - 1))
                    == Some(OPEN + 1)
            };
            if joins {
                next.word(parent / 64).fetch_or(1 << (parent % 64), Relaxed);
                joined += 1;
            }
        }
        if joined > 0 {
            next.len.add(joined);
        }
    }

    #[inline(always)]
    fn settle_rest(&self, places: Range<usize>) -> u64 {
        let open = places.filter(|&place| self.states.get(place) >= OPEN);
        let settle = |place| {
            self.values.set(place, self.level.seeds);
            self.states.set(place, 0);
            1
        };
        open.map(settle).sum()
    }
}
