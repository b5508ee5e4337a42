//! Exact margins for one size and set of options of Kalah, by a series of yes-or-no proofs.
//!
//! Nobody knows beforehand how hard a position is, so the endgames and the transposition table grow
//! with the nodes searched: a proof pauses when either is due to grow, and resumes through the
//! transpositions.

mod order;
mod transpositions;

mod proof;

use std::iter::successors;
use std::sync::OnceLock;
use std::time::Duration;

use proof::{Attempt, POLL};
use transpositions::{MIN_BYTES, Transpositions};

use super::busy::Busy;
use super::progress::{Bounds, Progress};
use super::shelf::Shelf;
use crate::board::Board;
use crate::error::{Error, Result};
use crate::game::{Advance, Position};
use crate::rules::kalah::Kalah;
use crate::runtime::{Limits, Stop, Tally, fan_out};

/// The transposition table grows by this factor.
const GROWTH: usize = 16;
/// The bytes of it that each node searched earns.
const BYTES_PER_NODE: u64 = 512;
/// A generous time to copy it to a larger one, for each byte of that.
const COPY_NANOS_PER_BYTE: u64 = 2;
/// The size of the transposition table for positions near the endgames.
const NEAR_BYTES: usize = 4 << 20;
/// The endgame positions that each node searched earns. Building runs ahead of the search, since
/// every later node gains by it.
const ENDGAMES_PER_NODE: u64 = 80;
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

    /// The mover's final margin, after the move `pit` if one is given.
    pub fn margin(
        &mut self,
        root: Position,
        pit: Option<usize>,
        limits: Limits,
        progress: &Progress,
    ) -> Result<i32> {
        let (board, sign) = match pit.map(|pit| root.advance_unchecked(pit)) {
            Some(next) => (next.position.board(), if next.replay { 1 } else { -1 }),
            None => (root.board(), 1),
        };
        let margin = |share| sign * (worst_margin(board) + 2 * share);
        let (mut lower, mut upper) = (0, i32::from(board.in_play()));
        let mut need = (sign * root.board().lead() - worst_margin(board)) / 2;
        loop {
            let (a, b) = (margin(lower), margin(upper));
            progress.report(Bounds { pit, lower: a.min(b), upper: a.max(b) });
            if lower == upper {
                return Ok(a);
            }
            need = need.clamp(lower + 1, upper);
            // A damaged tablebase, opened unverified, could make the bounds cross.
            match self.bound(board, need, limits, progress)? {
                bound if bound >= need => lower = bound.min(upper),
                bound => upper = bound.max(lower),
            }
        }
    }

    /// Perfect play to the end from a position whose mover has this `margin`.
    ///
    /// Among equal moves it takes the first in a fixed order, so the line depends on neither earlier
    /// work nor the threads. The order is like the search's, whose proofs are then at hand.
    pub fn line(
        &mut self,
        mut position: Position,
        mut margin: i32,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Vec<usize>> {
        let mut line = Vec::new();
        while !position.is_over() {
            let mut pits: Vec<_> = position.legal().collect();
            pits.sort_by_key(|&pit| {
                let ply = position.ply(pit);
                (ply.replay, ply.board.own.store())
            });
            while let Some(pit) = pits.pop() {
                let Advance { position: next, replay, .. } = position.advance_unchecked(pit);
                let next_margin = if replay { margin } else { -margin };
                // No move does better, so a bound on one side is enough.
                let need = (next_margin - worst_margin(next.board())) / 2 + i32::from(!replay);
                if pits.is_empty()
                    || (self.bound(next.board(), need, limits, progress)? >= need) == replay
                {
                    line.push(pit);
                    (position, margin) = (next, next_margin);
                    break;
                }
            }
        }
        Ok(line)
    }

    /// A lower bound on the mover's share if that is at least `need`, or else an upper bound.
    fn bound(
        &mut self,
        board: Board,
        need: i32,
        limits: Limits,
        progress: &Progress,
    ) -> Result<i32> {
        let (board, seeds) = (board.pits(), i32::from(board.in_play()));
        limits.allow_steps(progress.nodes())?;
        let mut solo = true;
        loop {
            let due = self.grow_endgames(seeds, limits)?.min(self.grow_transpositions(limits)?);
            let endgames = self.shelf.best();
            if seeds == 0 {
                return Ok(0);
            } else if endgames.knows(board) {
                return Ok(endgames.share(endgames.find(board)));
            }
            let (threads, nodes) =
                if solo { (1, SOLO_NODES) } else { (limits.threads(), due - self.effort) };
            let before = progress.nodes();
            let attempt = Attempt {
                kalah: self.kalah,
                endgames,
                far: &self.far,
                near: &self.near,
                limits,
                progress,
                node_limit: before.saturating_add(nodes),
                busy: (threads > 1).then(Busy::new),
                ended: Stop::default(),
            };
            let proven = OnceLock::new();
            fan_out(threads, || {
                if let Some(bound) = attempt.bound(board, need) {
                    proven.get_or_init(|| bound);
                }
            });
            self.effort += progress.nodes() - before;
            if let Some(&bound) = proven.get() {
                return Ok(bound);
            }
            limits.check()?;
            limits.allow_long()?;
            solo = false;
        }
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

/// The mover's margin if it gets none of the seeds in play. Each one that it gets adds two.
fn worst_margin(board: Board) -> i32 {
    board.lead() - i32::from(board.in_play())
}
