//! The timed search, for both games: iterative deepening over principal-variation search.
//!
//! A value is the final margin of the side to move, in [`UNIT`]s. Depth counts turns, so a replay
//! is free. Nothing is pruned unsoundly, and a note is used only where it is true of the depth asked
//! for, so the value at a depth is that of plain minimax, whatever the threads do.

pub mod estimate;
pub mod notes;

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use self::estimate::{UNIT, estimate};
use self::notes::{Note, Notes, Score};
use crate::board::MAX_PITS;
use crate::engine::busy::Busy;
use crate::engine::run::{POLL, Run};
use crate::game::Position;
use crate::game::Trail;
use crate::rules::Variant;
use crate::runtime::fan_out;

/// The deepest search.
pub const MAX_DEPTH: u16 = 1000;
/// Subtrees with less depth are too small to share out.
const SHARED_DEPTH: u16 = 5;
const INFINITE: i32 = 256 * UNIT;

/// A finished iteration.
#[derive(Default)]
pub struct Iteration {
    pub depth: u16,
    pub score: Score,
    pub line: Vec<usize>,
}

/// The deepest iteration that the limits allow. The first, of one turn, is never stopped.
pub fn deepen(root: Position, trail: &Trail, most: u16, notes: &Notes, run: Run) -> Iteration {
    let shared = Shared { notes, run, busy: Busy::new(), finished: AtomicU16::new(0) };
    let best = Mutex::new(Iteration::default());
    fan_out(if most > SHARED_DEPTH { run.threads } else { 1 }, || {
        let mut searcher = Searcher { shared: &shared, trail: trail.clone(), nodes: 0, depth: 0 };
        loop {
            let depth = shared.finished.load(Relaxed) + 1;
            if depth > most || (depth > 1 && run.check().is_err()) {
                break;
            }
            searcher.depth = depth;
            let mut line = Vec::new();
            let window = (-INFINITE, INFINITE);
            let Some(score) = searcher.search(root, 0, depth, window, Some(&mut line)) else {
                continue;
            };
            let mut best = best.lock().unwrap_or_else(PoisonError::into_inner);
            if depth > best.depth && !best.score.proven {
                *best = Iteration { depth, score, line };
                shared.finished.store(if score.proven { MAX_DEPTH } else { depth }, Relaxed);
            }
        }
        run.progress.count(searcher.nodes);
    });
    best.into_inner().unwrap_or_else(PoisonError::into_inner)
}

struct Shared<'a> {
    notes: &'a Notes,
    run: Run<'a>,
    busy: Busy,
    /// No iteration of this depth or less is needed any more.
    finished: AtomicU16,
}

struct Searcher<'a> {
    shared: &'a Shared<'a>,
    trail: Trail,
    nodes: u64,
    /// The depth of the current iteration.
    depth: u16,
}

impl Searcher<'_> {
    /// The value if it is inside the window, and otherwise a bound on the same side of it; `None`
    /// if the iteration was given up. With a `line` to fill, the window may be wider than one.
    fn search(
        &mut self,
        position: Position,
        past: u64,
        depth: u16,
        (mut alpha, beta): (i32, i32),
        mut line: Option<&mut Vec<usize>>,
    ) -> Option<Score> {
        let board = position.board();
        let (lead, seeds) = (UNIT * board.lead(), UNIT * i32::from(board.in_play()));
        if seeds == 0 || lead + seeds <= alpha {
            return Some(Score { value: lead + seeds, proven: true });
        } else if lead - seeds >= beta {
            return Some(Score { value: lead - seeds, proven: true });
        } else if depth == 0 {
            return Some(Score { value: estimate(position), proven: false });
        }
        self.count_node()?;

        let note = if depth > 1 { self.shared.notes.get(board) } else { None };
        if let Some(note) = note.filter(|note| line.is_none() && note.past == past) {
            let holds = note.depth == depth || (note.score.proven && note.depth < depth);
            let value = note.score.value;
            if holds && if note.is_lower { value >= beta } else { value <= alpha } {
                return Some(note.score);
            }
        }

        let (mut queue, mut queued) = ordered(position, note.map(|note| note.pit.into()));
        let (first_pass, mut next) = (queued, 0);
        let (mut best, mut best_pit) = (Score { value: -INFINITE, proven: true }, queue[0]);
        while next < queued {
            let pit = queue[next];
            next += 1;
            let mark = (depth >= SHARED_DEPTH).then(|| board.scatter() ^ (pit as u64) << 48);
            if let Some(mark) = mark {
                if (2..=first_pass).contains(&next) && self.shared.busy.contains(mark) {
                    queue[queued] = pit;
                    queued += 1;
                    continue;
                }
                self.shared.busy.enter(mark);
            }
            let mut rest = Vec::new();
            let mut after = |window, line| self.after(position, pit, past, depth, window, line);
            let score = match line {
                None => after((alpha, beta), None),
                Some(_) if next == 1 => after((alpha, beta), Some(&mut rest)),
                // A later move gets a full search only once it is known to be better.
                Some(_) => match after((alpha, alpha + 1), None) {
                    Some(scout) if scout.value > alpha => after((alpha, beta), Some(&mut rest)),
                    scout => scout,
                },
            };
            if let Some(mark) = mark {
                self.shared.busy.leave(mark);
            }
            let score = score?;
            if score.value >= beta {
                (best, best_pit) = (score, pit);
                break;
            }
            best =
                Score { value: best.value.max(score.value), proven: best.proven && score.proven };
            if let Some(line) = line.as_deref_mut().filter(|_| score.value > alpha) {
                (alpha, best_pit) = (score.value, pit);
                *line = [&[pit], &rest[..]].concat();
            }
        }
        if depth > 1 {
            let (pit, is_lower) = (best_pit as u8, best.value >= beta);
            self.shared.notes.put(Note { board, past, score: best, depth, pit, is_lower });
        }
        Some(best)
    }

    /// [`Self::search`] of the position after a move, from the viewpoint of the side that made it.
    #[inline(always)]
    fn after(
        &mut self,
        position: Position,
        pit: usize,
        past: u64,
        depth: u16,
        (alpha, beta): (i32, i32),
        line: Option<&mut Vec<usize>>,
    ) -> Option<Score> {
        let next = self.trail.advance(position, pit);
        let past = match position.rules().variant() {
            Variant::Oware { .. } if next.captured == 0 => {
                let hash = position.board().scatter();
                past.wrapping_add((hash ^ hash >> 32).wrapping_mul(hash | 1))
            }
            _ => 0,
        };
        let replay = next.position.turn() == position.turn();
        let window = if replay { (alpha, beta) } else { (-beta, -alpha) };
        let score = self.search(next.position, past, depth - u16::from(!replay), window, line);
        self.trail.retreat();
        score.map(|score| Score { value: if replay { score.value } else { -score.value }, ..score })
    }

    #[inline]
    fn count_node(&mut self) -> Option<()> {
        self.nodes += 1;
        let Shared { run, finished, .. } = self.shared;
        let give_up =
            || finished.load(Relaxed) >= self.depth || (self.depth > 1 && run.check().is_err());
        (!self.nodes.is_multiple_of(POLL) || !give_up()).then_some(())
    }
}

/// The legal moves and their count, with room to queue each again: the `hint`, then replays, then
/// the largest gain, then the pit nearest the store.
#[inline]
fn ordered(position: Position, hint: Option<usize>) -> ([usize; 2 * MAX_PITS], usize) {
    let (mut queue, mut count) = ([0; 2 * MAX_PITS], 0);
    for pit in position.legal() {
        let ply = position.ply(pit);
        let class = 2 * usize::from(hint == Some(pit)) + usize::from(ply.replay);
        queue[count] = class << 16 | usize::from(ply.board.own.store()) << 8 | pit;
        count += 1;
    }
    queue[..count].sort_unstable_by(|a, b| b.cmp(a));
    (queue.map(|rank| rank % 256), count)
}
