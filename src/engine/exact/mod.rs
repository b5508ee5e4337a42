//! Exact margins for one size and set of options of Kalah, by a series of yes-or-no proofs.
//!
//! Nobody knows beforehand how hard a position is, so the endgames and the transposition table grow
//! with the nodes searched: a proof pauses when either is due to grow, and resumes through the
//! transpositions.

mod claim;

pub mod order;
pub mod questions;
mod transpositions;

mod proof;

use std::iter::successors;
use std::sync::OnceLock;
use std::time::Duration;

pub use claim::{Claim, Link, Range};
use proof::{Attempt, POLL};
use transpositions::{MIN_BYTES, Transpositions};

use super::busy::Busy;
use super::progress::Progress;
use super::shelf::Shelf;
use crate::board::Board;
use crate::error::{Error, Halt, Result};
use crate::rules::kalah::Kalah;
use crate::runtime::{Limits, Stop, Tally, fan_out};

/// The transposition table grows by this factor.
const GROWTH: usize = 4;
/// The bytes of it that each node searched earns. More would cost time, in fresh pages and in misses.
const BYTES_PER_NODE: u64 = 16;
/// A generous time to copy it to a larger one, for each byte of that.
const COPY_NANOS_PER_BYTE: u64 = 2;
/// The size of the transposition table for positions near the endgames.
const NEAR_BYTES: usize = 4 << 20;
/// The endgame positions that each node searched earns. Building runs ahead of the search, since
/// every later node gains by it.
const ENDGAMES_PER_NODE: u64 = 40;
/// The same with relays, whose endgames are slower to build.
const RELAY_ENDGAMES_PER_NODE: u64 = 16;
/// Most proofs are shorter than this many nodes, and so than starting a thread.
const SOLO_NODES: u64 = 4 * POLL;

/// What one game's proofs have left for later ones.
pub struct Solver {
    kalah: Kalah,
    shelf: Shelf,
    far: Transpositions,
    near: Transpositions,
    /// The most bytes for `far`.
    far_limit: usize,
    /// The nodes searched so far, over all calls.
    effort: u64,
}

impl Solver {
    /// The near transpositions, of up to 4 MB, come on top of its `bytes` for the far ones.
    pub fn new(kalah: Kalah, shelf: Shelf, bytes: usize) -> Result<Self> {
        Ok(Self {
            kalah,
            shelf,
            far: Transpositions::new(MIN_BYTES)?,
            near: Transpositions::new((bytes / 16).clamp(MIN_BYTES, NEAR_BYTES))?,
            far_limit: bytes,
            effort: 0,
        })
    }

    /// A lower bound on the mover's share if a claim holds, and otherwise an upper bound.
    pub fn bound(&mut self, claim: Claim, limits: Limits, progress: &Progress) -> Result<i32> {
        let bound = self.bound_within(claim, u64::MAX, limits, progress)?;
        bound.ok_or(Error::Fault("a proof took more nodes than can be counted"))
    }

    /// The same, or `None` once the call has counted `most_nodes`.
    pub fn bound_within(
        &mut self,
        Claim { board, need }: Claim,
        most_nodes: u64,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Option<i32>> {
        limits.allow_steps(progress.nodes())?;
        let mut solo = true;
        while progress.nodes() < most_nodes {
            let due = self.grow(board.in_play().into(), limits)?;
            if let Some(share) = self.known_share(board) {
                return Ok(Some(share));
            }
            let (threads, nodes) = if solo { (1, SOLO_NODES) } else { (limits.threads(), due) };
            let before = progress.nodes();
            let node_limit = before.saturating_add(nodes).min(most_nodes);
            let attempt = Attempt {
                busy: (threads > 1).then(Busy::new),
                ..self.attempt(node_limit, limits, progress)
            };
            let proven = OnceLock::new();
            fan_out(threads, || {
                if let Some(bound) = attempt.bound(board, need) {
                    proven.get_or_init(|| bound);
                }
            });
            self.effort += progress.nodes() - before;
            if let Some(&bound) = proven.get() {
                return Ok(Some(bound));
            }
            limits.check()?;
            limits.allow_long()?;
            solo = false;
        }
        Ok(None)
    }

    /// Lets threads prove claims of their own, on boards of up to so many `seeds`, until the tables
    /// are due to grow. They no longer grow once the time of `limits` is up.
    pub fn lend(
        &mut self,
        seeds: i32,
        limits: Limits,
        work: impl FnOnce(&Shared) -> Result<()>,
    ) -> Result<()> {
        let due = match self.grow(seeds, limits) {
            Err(Error::Halted(Halt::TimeUp)) => u64::MAX,
            due => due?,
        };
        let shared = Shared { solver: self, progress: Progress::default(), due };
        let result = work(&shared);
        self.effort += shared.progress.nodes();
        result
    }

    fn known_share(&self, board: Board) -> Option<i32> {
        let endgames = self.shelf.best();
        if board.in_play() == 0 {
            return Some(0);
        }
        endgames.knows(board).then(|| endgames.share(endgames.find(board)))
    }

    /// An attempt for one thread.
    fn attempt<'a>(
        &'a self,
        node_limit: u64,
        limits: Limits<'a>,
        progress: &'a Progress,
    ) -> Attempt<'a> {
        let Self { kalah, shelf, far, near, .. } = self;
        let (endgames, ended) = (shelf.best(), Stop::default());
        Attempt {
            kalah: *kalah,
            endgames,
            far,
            near,
            limits,
            progress,
            node_limit,
            busy: None,
            ended,
        }
    }

    /// Grows the tables, and returns the nodes until one of them is next due.
    fn grow(&mut self, seeds: i32, limits: Limits) -> Result<u64> {
        Ok(self.grow_endgames(seeds, limits)?.min(self.grow_transpositions(limits)?) - self.effort)
    }

    /// Grows the endgames as far as the effort has earned, and returns the effort at which they are
    /// next due. Endgames of `seeds` or more would not help.
    fn grow_endgames(&mut self, seeds: i32, limits: Limits) -> Result<u64> {
        let relay = self.kalah.options().relay;
        let earned = if relay { RELAY_ENDGAMES_PER_NODE } else { ENDGAMES_PER_NODE };
        while let next = self.shelf.best().seeds() + 1
            && next <= self.shelf.most_seeds().min((seeds as usize).saturating_sub(1))
        {
            let size = self.shelf.best().positions(next);
            if size / earned > self.effort {
                return Ok(size / earned);
            }
            self.shelf.grow_to(next, limits, &Tally::default())?;
        }
        Ok(u64::MAX)
    }

    /// The same for the large transposition table.
    fn grow_transpositions(&mut self, limits: Limits) -> Result<u64> {
        loop {
            let steps = successors(Some(self.far_limit), |bytes| Some(bytes / GROWTH));
            let larger = steps.take_while(|&bytes| bytes > 2 * self.far.bytes()).last();
            // Copying cannot resume, so it does not start close to a deadline.
            let time = |bytes| Duration::from_nanos(COPY_NANOS_PER_BYTE * bytes as u64);
            let Some(bytes) = larger.filter(|&bytes| limits.has(time(bytes))) else {
                return Ok(u64::MAX);
            };
            if bytes as u64 / BYTES_PER_NODE > self.effort {
                return Ok(bytes as u64 / BYTES_PER_NODE);
            }
            match self.far.enlarged(bytes, limits) {
                // The system has less to give than it had: a small table is slower, but right.
                Err(Error::Memory(_)) => self.far_limit = self.far.bytes(),
                larger => self.far = larger?,
            }
        }
    }
}

/// A solver's tables, while they do not grow.
pub struct Shared<'a> {
    solver: &'a Solver,
    progress: Progress,
    /// The nodes after which they are due to grow.
    due: u64,
}

impl Shared<'_> {
    pub fn is_due(&self) -> bool {
        self.progress.nodes() >= self.due
    }

    /// [`Solver::bound`] on this thread alone. Its time is also up once the tables are due.
    pub fn bound(&self, Claim { board, need }: Claim, limits: Limits) -> Result<i32> {
        let prove = || self.solver.attempt(self.due, limits, &self.progress).bound(board, need);
        let bound = self.solver.known_share(board).or_else(prove);
        bound.ok_or_else(|| limits.check().err().unwrap_or(Halt::TimeUp).into())
    }
}
