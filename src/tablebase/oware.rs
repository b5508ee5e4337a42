//! Builds a level of Oware's tablebase by retrograde analysis, for rules under which neither side
//! gains from a cycle.
//!
//! An *exit* leaves the level: it is a capture, or the end of the game. Its gain is already known,
//! so each position starts with the gain of its best exit. All other moves are *quiet*.
//!
//! Positions are then resolved for one gain `g` at a time, from the largest down to 1. For each, a
//! breadth-first search goes backwards along the quiet moves. Each step of it is a *wave*, which
//! examines a frontier of positions:
//!
//! - A position *wins* (gains `g`) if an exit gains `g`, or if a quiet move reaches one that loses.
//! - A position *loses* (gains `-g`) once every move is known to do at least as badly.
//! - A position that is never resolved gains 0.
//!
//! The first plane holds the gain plus the seeds in play, so that no byte is negative. The second
//! holds half the number of the wave that resolved the position. That is the distance to
//! conversion, by which the winning side makes progress.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::index::{Index, InverseIndex};
use super::storage::Bytes;
use crate::accelerated;
use crate::board::{Board, MAX_PITS};
use crate::error::{Error, Result};
use crate::rules::oware::Oware;
use crate::runtime::{Counter, Limits, Mapped, run_on_threads};

/// An unresolved position's second byte is this plus the number of its quiet moves that are not yet
/// known to lose.
const UNRESOLVED: u8 = u8::MAX - MAX_PITS as u8;
/// A thread takes this many words of a frontier at once, at 64 positions a word. It always finishes
/// a chunk, so a stopped pass can resume at the next.
const CHUNK_WORDS: usize = 128;
/// A frontier with fewer positions is not worth a second thread.
const MIN_PARALLEL_FRONTIER: u64 = 4096;
/// How many parents are prefetched before any is updated, so that their cache misses overlap.
const PREFETCH_BATCH: usize = 256;

/// One pass over a level.
#[derive(Clone, Copy)]
enum Pass {
    /// Gives each position the gain of its best exit, and counts its quiet moves.
    Exits,
    /// Starts the frontiers with the positions whose best exit gains or loses this many seeds.
    StartFrontiers(u8),
    /// Resolves the positions of a frontier: losses in an even wave, and wins in an odd one.
    Wave { gain: u8, number: usize },
    /// Gives a gain of 0 to every position that is still unresolved.
    Remaining,
}

/// The positions that a wave has to examine, as a bit set.
struct Frontier {
    words: Mapped<[AtomicU64; CHUNK_WORDS]>,
    /// An upper bound on the number of positions: one that is added twice counts twice.
    len: Counter,
}

impl Frontier {
    fn new(positions: usize) -> Result<Self> {
        let words = Mapped::zeroed(positions.div_ceil(64 * CHUNK_WORDS) * 8 * CHUNK_WORDS)?;
        Ok(Self { words, len: Counter::default() })
    }

    fn word(&self, word: usize) -> &AtomicU64 {
        &self.words.as_flattened()[word]
    }
}

/// The builder of one level. It keeps its progress, so that a stopped build can resume.
pub struct Level {
    oware: Oware,
    seeds: u8,
    inverse_index: InverseIndex,
    /// For the even waves, then for the odd ones.
    frontiers: [Frontier; 2],
    pass: Pass,
    /// The first chunk of the pass that no thread has taken.
    next: AtomicUsize,
}

impl Level {
    pub fn new(oware: Oware, index: &Index, seeds: usize) -> Result<Self> {
        let frontiers = [Frontier::new(index.len_of(seeds))?, Frontier::new(index.len_of(seeds))?];
        let (inverse_index, next) = (InverseIndex::new(index, seeds), AtomicUsize::new(0));
        Ok(Self { oware, seeds: seeds as u8, inverse_index, frontiers, pass: Pass::Exits, next })
    }

    /// The memory that a level's build takes besides its planes: frontiers and the inverse index.
    pub fn bytes(index: &Index, seeds: usize) -> u64 {
        index.len_of(seeds) as u64 / 4 + 8 * index.ranks.first(seeds + 1)
    }

    /// Builds the rest of this level. All lower levels must be finished.
    pub fn build(
        &mut self,
        index: &Index,
        bytes: Bytes,
        limits: Limits,
        done: &Counter,
    ) -> Result<()> {
        let (start, len) =
            (index.extent(self.seeds.into()).start as usize, index.len_of(self.seeds.into()));
        let (gains, states) = (bytes.part(start, len), bytes.part(start + len, len));
        let chunks = len.div_ceil(64 * CHUNK_WORDS);
        loop {
            let worker =
                Worker { level: self, oware: self.oware, index, bytes, gains, states, start, len };
            let tasks = match self.pass {
                Pass::Wave { number, .. }
                    if self.frontiers[number % 2].len.get() < MIN_PARALLEL_FRONTIER =>
                {
                    1
                }
                _ => chunks,
            };
            run_on_threads(limits.for_tasks(tasks), || {
                let (mut worker, mut parents) = (worker, Vec::with_capacity(2 * PREFETCH_BATCH));
                while limits.check().is_ok()
                    && let chunk = self.next.fetch_add(1, Relaxed)
                    && chunk < chunks
                {
                    let resolved =
                        accelerated!(&mut worker, &mut parents, |worker, parents| worker
                            .run(chunk, parents));
                    if resolved > 0 {
                        done.add(resolved);
                    }
                }
            });
            limits.check()?;
            let Some(pass) = self.next_pass()? else { return Ok(()) };
            (self.pass, *self.next.get_mut()) = (pass, 0);
        }
    }

    fn next_pass(&mut self) -> Result<Option<Pass>> {
        Ok(Some(match self.pass {
            Pass::Exits => Pass::StartFrontiers(self.seeds),
            Pass::StartFrontiers(gain) => Pass::Wave { gain, number: 0 },
            Pass::Wave { gain, number } => {
                self.frontiers[number % 2].len = Counter::default();
                if self.frontiers[1 - number % 2].len.get() == 0 {
                    if gain > 1 { Pass::StartFrontiers(gain - 1) } else { Pass::Remaining }
                } else if number + 1 < 2 * usize::from(UNRESOLVED) {
                    Pass::Wave { gain, number: number + 1 }
                } else {
                    return Err(Error::Fault(
                        "this tablebase has a win that is too long for the file format",
                    ));
                }
            }
            Pass::Remaining => return Ok(None),
        }))
    }
}

/// One thread's view of a pass. Its offsets count from the start of the level.
#[derive(Clone, Copy)]
struct Worker<'a> {
    level: &'a Level,
    oware: Oware,
    index: &'a Index,
    /// The whole tablebase.
    bytes: Bytes<'a>,
    /// This level's first plane: each position's gain plus the seeds in play.
    gains: Bytes<'a>,
    /// This level's second plane: distances, or the counts of [`UNRESOLVED`] positions.
    states: Bytes<'a>,
    start: usize,
    len: usize,
}

impl Worker<'_> {
    /// Runs the pass on one chunk, and returns how many positions it resolved.
    #[inline(always)]
    fn run(&self, chunk: usize, parents: &mut Vec<usize>) -> u64 {
        let offsets = chunk * 64 * CHUNK_WORDS..self.len.min((chunk + 1) * 64 * CHUNK_WORDS);
        match self.level.pass {
            Pass::Exits => self.evaluate_exits(offsets),
            Pass::StartFrontiers(gain) => self.start_frontiers(offsets, gain),
            Pass::Wave { gain, number } => return self.resolve(chunk, gain, number, parents),
            Pass::Remaining => return self.resolve_remaining(offsets),
        }
        0
    }

    #[inline(always)]
    fn evaluate_exits(&self, offsets: Range<usize>) {
        let (seeds, mut board_at) = (self.level.seeds, self.level.inverse_index.reader());
        for offset in offsets {
            let board = board_at(offset);
            let moves = self.oware.legal(board);
            let mut best =
                if moves.is_empty() { 2 * self.oware.swept(board).own.store() } else { 0 };
            let mut state = UNRESOLVED;
            for pit in moves {
                match self.oware.play(board, pit) {
                    ply if ply.captured == 0 => state += 1,
                    ply => best = best.max(2 * seeds - self.lower_level_byte(ply.next().pits())),
                }
            }
            self.gains.set(offset, best);
            self.states.set(offset, state);
        }
    }

    fn lower_level_byte(&self, board: Board) -> u8 {
        if board == Board::default() { 0 } else { self.bytes.get(self.index.of(board)) }
    }

    #[inline(always)]
    fn start_frontiers(&self, offsets: Range<usize>, gain: u8) {
        let (seeds, mut found) = (self.level.seeds, [0; 2]);
        for first in offsets.clone().step_by(64) {
            let mut gains = [seeds; 64];
            let part = self.gains.part(first, 64.min(offsets.end - first));
            gains.iter_mut().zip(part.iter()).for_each(|(copy, byte)| *copy = byte);
            for (wave, sought) in [seeds - gain, seeds + gain].into_iter().enumerate() {
                let mut bits = 0;
                for (bit, &byte) in gains.iter().enumerate() {
                    bits |= u64::from(byte == sought) << bit;
                }
                self.level.frontiers[wave].word(first / 64).store(bits, Relaxed);
                found[wave] += u64::from(bits.count_ones());
            }
        }
        self.level
            .frontiers
            .iter()
            .zip(found)
            .for_each(|(frontier, found)| frontier.len.add(found));
    }

    #[inline(always)]
    fn resolve(&self, chunk: usize, gain: u8, number: usize, parents: &mut Vec<usize>) -> u64 {
        let (is_win, seeds) = (number % 2 == 1, self.level.seeds);
        let byte = if is_win { seeds + gain } else { seeds - gain };
        let (mut board_at, mut resolved) = (self.level.inverse_index.reader(), 0);
        for (at, word) in self.level.frontiers[number % 2].words[chunk].iter().enumerate() {
            let mut bits = word.load(Relaxed);
            while bits != 0 {
                let offset = 64 * (CHUNK_WORDS * chunk + at) + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                word.store(0, Relaxed);
                let state = self.states.get(offset);
                let is_resolved = if is_win {
                    state >= UNRESOLVED
                } else {
                    state == UNRESOLVED && self.gains.get(offset) <= byte
                };
                if !is_resolved {
                    continue;
                }
                self.gains.set(offset, byte);
                self.states.set(offset, (number / 2) as u8);
                resolved += 1;
                self.oware.quiet_parents(
                    board_at(offset),
                    #[inline(always)]
                    |parent| {
                        let parent = self.index.of(parent) - self.start;
                        self.states.prefetch(parent);
                        parents.push(parent);
                    },
                );
                if parents.len() >= PREFETCH_BATCH {
                    self.update_parents(parents, number);
                }
            }
        }
        self.update_parents(parents, number);
        resolved
    }

    /// Backs up the results of a wave to the `parents` of the positions that it resolved. An
    /// unresolved parent joins the next frontier if the child is a loss, or if all its quiet moves
    /// now lose.
    #[inline(always)]
    fn update_parents(&self, parents: &mut Vec<usize>, wave: usize) {
        let (next, mut joined) = (&self.level.frontiers[1 - wave % 2], 0);
        for parent in parents.drain(..) {
            let joins = if wave.is_multiple_of(2) {
                self.states.get(parent) >= UNRESOLVED
            } else {
                self.states.update(parent, |state| (state > UNRESOLVED).then(|| state - 1))
                    == Some(UNRESOLVED + 1)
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
    fn resolve_remaining(&self, offsets: Range<usize>) -> u64 {
        let unresolved = offsets.filter(|&offset| self.states.get(offset) >= UNRESOLVED);
        let resolve = |offset| {
            self.gains.set(offset, self.level.seeds);
            self.states.set(offset, 0);
            1
        };
        unresolved.map(resolve).sum()
    }
}
