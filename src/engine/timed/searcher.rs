//! One thread's principal-variation search.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::time::Duration;

use super::estimate::{UNIT, estimate};
use super::notes::{Bound, Note, Notes, Past, Score};
use crate::board::Pits;
use crate::engine::busy::Busy;
use crate::engine::limits::POLL;
use crate::engine::queue::Queue;
use crate::error::Halt;
use crate::game::{Position, Trail};
use crate::runtime::Limits;

/// Subtrees with less depth are too small to share out.
pub const SHARED_DEPTH: u16 = 5;
/// How long the first turn may go on after the time is up. With relays it can take far longer.
const GRACE: Duration = Duration::from_millis(15);
const INFINITE: i32 = 256 * UNIT;

/// What the threads of one search share.
pub struct Shared<'a> {
    pub notes: &'a Notes,
    pub limits: Limits<'a>,
    pub busy: Option<Busy>,
    /// No iteration of this depth or less is needed any more.
    pub finished: AtomicU16,
}

/// Why an iteration did not finish.
pub enum GiveUp {
    /// Another thread has finished it.
    Overtaken,
    Halted(Halt),
}

/// A position in the tree.
#[derive(Clone, Copy)]
struct Node {
    position: Position,
    past: Past,
    /// The turns still to look ahead.
    depth: u16,
}

/// Only values strictly between these need be exact.
#[derive(Clone, Copy)]
struct Window {
    alpha: i32,
    beta: i32,
}

/// Where a search leaves its best play, if that is wanted.
type Line<'a> = Option<&'a mut Vec<usize>>;

pub struct Searcher<'a> {
    shared: &'a Shared<'a>,
    trail: Trail,
    pub nodes: u64,
    /// The depth of the current iteration.
    depth: u16,
    /// How much deeper the recursion may go.
    levels: usize,
    /// Whether the first turn ran out of grace, so that its other replays were only estimated.
    pub was_cut_short: bool,
}

impl<'a> Searcher<'a> {
    pub fn new(shared: &'a Shared<'a>, trail: Trail) -> Self {
        Self { shared, trail, nodes: 0, depth: 0, levels: 0, was_cut_short: false }
    }

    /// The value of `root` at a depth, and its best play.
    pub fn iterate(&mut self, root: Position, depth: u16) -> Result<(Score, Vec<usize>), GiveUp> {
        (self.depth, self.levels) = (depth, self.shared.limits.levels());
        let (node, mut line) = (Node { position: root, past: Past::default(), depth }, Vec::new());
        let score =
            self.search(&node, Window { alpha: -INFINITE, beta: INFINITE }, Some(&mut line));
        Ok((score?, line))
    }

    /// The value if it is inside the window, and otherwise a bound on the same side of it.
    /// With a `line` to fill, the window may be wider than one.
    #[inline(always)]
    fn search(&mut self, node: &Node, window: Window, line: Line) -> Result<Score, GiveUp> {
        let board = node.position.board();
        let (lead, seeds) = (UNIT * board.lead(), UNIT * i32::from(board.in_play()));
        if seeds == 0 || lead + seeds <= window.alpha {
            Ok(Score { value: lead + seeds, proven: true })
        } else if lead - seeds >= window.beta {
            Ok(Score { value: lead - seeds, proven: true })
        } else if node.depth == 0 || self.was_cut_short {
            Ok(Score { value: estimate(node.position), proven: false })
        } else {
            self.expand(node, window, line)
        }
    }

    /// [`Self::search`] through the moves of a node, or through a note of an earlier visit.
    fn expand(&mut self, node: &Node, mut window: Window, mut line: Line) -> Result<Score, GiveUp> {
        self.count_node()?;
        let (Node { position, past, depth }, board) = (*node, node.position.board());
        let note = if depth > 1 { self.shared.notes.get(board) } else { None };
        if let Some(note) = note.filter(|note| line.is_none() && settles(note, node, window)) {
            return Ok(note.score);
        }

        self.levels = self.levels.checked_sub(1).ok_or(GiveUp::Halted(Halt::NotBrief))?;
        let legal = position.legal();
        let hint = note.map_or(Pits::default(), |note| Pits::only(note.pit.into()));
        let mut queue = Queue::new(legal, hint);
        let busy = self.shared.busy.as_ref().filter(|_| depth >= SHARED_DEPTH);
        let (mut best, mut best_pit) = (Score { value: -INFINITE, proven: true }, None);
        while let Some(pit) = queue.take(|pit| rank(position, pit)) {
            best_pit.get_or_insert(pit);
            let mark = busy.map(|busy| (busy, board.scatter() ^ (pit as u64) << 48));
            if let Some((busy, hash)) = mark {
                if busy.contains(hash) && queue.put_off(pit) {
                    continue;
                }
                busy.enter(hash);
            }
            let mut rest = Vec::new();
            let score = match line {
                None => self.after(node, pit, window, None),
                Some(_) => self.after_for_line(node, pit, window, &queue, &mut rest),
            };
            if let Some((busy, hash)) = mark {
                busy.leave(hash);
            }
            let score = score?;
            if score.value >= window.beta {
                (best, best_pit) = (score, Some(pit));
                break;
            }
            best =
                Score { value: best.value.max(score.value), proven: best.proven && score.proven };
            if let Some(line) = line.as_deref_mut().filter(|_| score.value > window.alpha) {
                (window.alpha, best_pit) = (score.value, Some(pit));
                *line = [&[pit], &rest[..]].concat();
            }
        }
        if let Some(pit) = best_pit.filter(|_| depth > 1) {
            let bound = if best.value >= window.beta { Bound::Lower } else { Bound::Upper };
            self.shared.notes.put(Note { board, past, score: best, depth, pit: pit as u8, bound });
        }
        self.levels += 1;
        Ok(best)
    }

    /// [`Self::after`] with its line. A later move gets that only once it is known to be better.
    fn after_for_line(
        &mut self,
        node: &Node,
        pit: usize,
        window: Window,
        queue: &Queue,
        line: &mut Vec<usize>,
    ) -> Result<Score, GiveUp> {
        if !queue.is_at_first() {
            let scout = self.after(node, pit, Window { beta: window.alpha + 1, ..window }, None)?;
            if scout.value <= window.alpha {
                return Ok(scout);
            }
        }
        self.after(node, pit, window, Some(line))
    }

    /// [`Self::search`] of the position after a move, from the viewpoint of the side that made it.
    #[inline(always)]
    fn after(
        &mut self,
        node: &Node,
        pit: usize,
        window: Window,
        line: Line,
    ) -> Result<Score, GiveUp> {
        let next = self.trail.advance_unchecked(node.position, pit);
        let past = node.past.after(node.position, &next);
        let child =
            Node { position: next.position, past, depth: node.depth - u16::from(!next.replay) };
        let turned = Window { alpha: -window.beta, beta: -window.alpha };
        let score = self.search(&child, if next.replay { window } else { turned }, line);
        self.trail.retreat();
        score.map(|score| Score {
            value: if next.replay { score.value } else { -score.value },
            ..score
        })
    }

    #[inline]
    fn count_node(&mut self) -> Result<(), GiveUp> {
        self.nodes += 1;
        if !self.nodes.is_multiple_of(POLL) {
            return Ok(());
        }
        let Shared { limits, finished, .. } = self.shared;
        if finished.load(Relaxed) >= self.depth {
            return Err(GiveUp::Overtaken);
        }
        limits.allow_steps(self.nodes).map_err(GiveUp::Halted)?;
        if self.depth > 1 {
            return limits.check().map_err(GiveUp::Halted);
        }
        self.was_cut_short = limits.is_overdue(GRACE);
        Ok(())
    }
}

/// Whether a note is true of this node at its depth, and lies outside the window.
#[inline(always)]
fn settles(note: &Note, node: &Node, window: Window) -> bool {
    let holds = note.depth == node.depth || (note.score.proven && note.depth < node.depth);
    let is_outside = match note.bound {
        Bound::Lower => note.score.value >= window.beta,
        Bound::Upper => note.score.value <= window.alpha,
    };
    note.past == node.past && holds && is_outside
}

/// Replays come first, then the largest gain.
#[inline(always)]
fn rank(position: Position, pit: usize) -> i32 {
    let ply = position.ply(pit);
    256 * i32::from(ply.replay) + i32::from(ply.board.own.store())
}
