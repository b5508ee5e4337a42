//! Exact margins for one size and capture rule of Kalah, by a series of yes-or-no proofs.
//!
//! Nobody knows beforehand how hard a position is, so the tables grow with the nodes searched: a
//! proof pauses when they are due to grow, and resumes through the transposition table.

mod proof;
mod transpositions;

use std::iter::successors;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use self::proof::Attempt;
use self::transpositions::Table;
use crate::board::Board;
use crate::endgames::Endgames;
use crate::engine::busy::Busy;
use crate::engine::run::{Bounds, POLL, Run};
use crate::error::{Error, Result};
use crate::game::Position;
use crate::rules::Capture;
use crate::rules::kalah::Kalah;
use crate::runtime::{Stop, fan_out};

/// The transposition table grows by this factor.
const TABLE_GROWTH: usize = 16;
/// The table bytes that each node searched earns.
const BYTES_PER_NODE: u64 = 512;
/// The endgame positions that each node searched earns. Building runs ahead of the search, since
/// every later node gains by it.
const ENDGAMES_PER_NODE: u64 = 80;
/// The size of the table for positions near the endgames.
const NEAR_BYTES: usize = 4 << 20;
/// Most proofs are shorter than this many nodes, and so than starting a thread.
const SOLO_NODES: u64 = 4 * POLL;

pub struct Solver {
    /// The pits a side and the capture rule that the tables are for.
    pub game: (usize, Capture),
    kalah: Kalah,
    endgames: Endgames,
    table: Table,
    near: Table,
    table_limit: usize,
    /// The nodes searched with these tables, over all calls.
    effort: u64,
}

impl Solver {
    /// A solver whose tables stay within these sizes.
    pub fn new(game: (usize, Capture), table_bytes: usize, endgame_bytes: usize) -> Result<Self> {
        let kalah = Kalah::new(game.0, game.1);
        Ok(Self {
            game,
            kalah,
            endgames: Endgames::new(kalah, game.0, endgame_bytes)?,
            table: Table::new(transpositions::MIN_BYTES)?,
            near: Table::new((table_bytes / 16).clamp(transpositions::MIN_BYTES, NEAR_BYTES))?,
            table_limit: table_bytes,
            effort: 0,
        })
    }

    /// The mover's final margin, after the move `pit` if one is given.
    pub fn margin(&mut self, root: Position, pit: Option<usize>, run: Run) -> Result<i32> {
        let position = pit.map_or(root, |pit| root.advance(pit).position);
        let sign = if position.turn() == root.turn() { 1 } else { -1 };
        let board = position.board();
        let margin = |share| sign * (worst_margin(board) + 2 * share);
        let (mut lower, mut upper) = (0, i32::from(board.in_play()));
        let mut need = (sign * root.board().lead() - worst_margin(board)) / 2;
        loop {
            let (a, b) = (margin(lower), margin(upper));
            run.progress.report(Bounds { pit, lower: a.min(b), upper: a.max(b) });
            if lower == upper {
                return Ok(a);
            }
            need = need.clamp(lower + 1, upper);
            match self.bound(board, need, run)? {
                bound if bound >= need => lower = bound,
                bound => upper = bound,
            }
        }
    }

    /// Perfect play to the end from a position whose mover has this `margin`.
    ///
    /// Among equal moves it takes the first in a fixed order, so the line does not depend on the
    /// tables or the threads. The order is like the search's, whose proofs are then at hand.
    pub fn line(
        &mut self,
        mut position: Position,
        mut margin: i32,
        run: Run,
    ) -> Result<Vec<usize>> {
        let mut line = Vec::new();
        while !position.is_over() {
            let mut pits: Vec<_> = position.legal().collect();
            pits.sort_by_key(|&pit| {
                (position.ply(pit).replay, position.ply(pit).board.own.store())
            });
            while let Some(pit) = pits.pop() {
                let next = position.advance(pit).position;
                let replay = next.turn() == position.turn();
                let next_margin = if replay { margin } else { -margin };
                // No move does better, so a bound on one side is enough.
                let need = (next_margin - worst_margin(next.board())) / 2 + i32::from(!replay);
                if pits.is_empty() || (self.bound(next.board(), need, run)? >= need) == replay {
                    line.push(pit);
                    (position, margin) = (next, next_margin);
                    break;
                }
            }
        }
        Ok(line)
    }

    /// A lower bound on the mover's share if that is at least `need`, or else an upper bound.
    fn bound(&mut self, board: Board, need: i32, run: Run) -> Result<i32> {
        let (board, seeds) =
            (Board { own: board.own.pits(), other: board.other.pits() }, board.in_play());
        let mut solo = true;
        loop {
            let due = self.grow(seeds.into(), run)?;
            if seeds == 0 {
                return Ok(0);
            } else if i32::from(seeds) <= self.endgames.seeds() {
                return Ok(self.endgames.cell(board).load(Relaxed).into());
            }
            let (threads, nodes) =
                if solo { (1, SOLO_NODES) } else { (run.threads, due - self.effort) };
            let before = run.progress.nodes();
            let attempt = Attempt {
                kalah: self.kalah,
                endgames: &self.endgames,
                table: &self.table,
                near: &self.near,
                run,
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
            self.effort += run.progress.nodes() - before;
            if let Some(&bound) = proven.get() {
                return Ok(bound);
            }
            run.check()?;
            solo = false;
        }
    }

    /// Grows the tables as far as the effort has earned, and returns the effort at which one of
    /// them is next due. Endgames of `seeds` or more would not help.
    fn grow(&mut self, seeds: i32, run: Run) -> Result<u64> {
        let mut due = u64::MAX;
        while let Some(size) =
            self.endgames.next_size().filter(|_| self.endgames.seeds() + 1 < seeds)
        {
            if size / ENDGAMES_PER_NODE > self.effort {
                due = size / ENDGAMES_PER_NODE;
                break;
            }
            crate::endgames::kalah::grow(&mut self.endgames, size, run.threads, || run.check())?;
        }
        let steps = successors(Some(self.table_limit), |bytes| Some(bytes / TABLE_GROWTH));
        let larger = steps.take_while(|&bytes| bytes > 2 * self.table.bytes()).last();
        // Copying cannot resume, so it does not start close to a deadline.
        if let Some(bytes) = larger.filter(|bytes| run.has(Duration::from_nanos(2 * *bytes as u64)))
        {
            if bytes as u64 / BYTES_PER_NODE > self.effort {
                return Ok(due.min(bytes as u64 / BYTES_PER_NODE));
            }
            match self.table.enlarged(bytes, run) {
                // The system has less to give than it had: a small table is slower, but right.
                Err(Error::Memory(_)) => self.table_limit = self.table.bytes(),
                larger => self.table = larger?,
            }
            return self.grow(seeds, run);
        }
        Ok(due)
    }
}

/// The mover's margin if it gets none of the seeds in play. Each one that it gets adds two.
fn worst_margin(board: Board) -> i32 {
    board.lead() - i32::from(board.in_play())
}
