//! One thread's principal-variation search.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::time::Duration;

use super::judge::{Judge, Past};
use super::notes::{Bound, Key, Note, Recall};
use super::score::{INFINITE, Margins, Score, Window};
use super::{Search, Style, pruning};
use crate::board::Pits;
use crate::engine::busy::Busy;
use crate::engine::queue::Queue;
use crate::error::Halt;
use crate::game::{Position, Trail};
use crate::runtime::Limits;

/// Subtrees with less depth are too small to share out.
pub const SHARED_DEPTH: u16 = 5;
/// How long the first turn may go on after the time is up. With relays it can take far longer.
const GRACE: Duration = Duration::from_millis(15);
/// A thread checks its limits once in this many nodes.
const POLL: u64 = 128;
/// A node takes as long as about this many of the steps that bound brief work.
const STEPS_PER_NODE: u64 = 4;

/// What the threads of one search share.
pub struct Shared<'a> {
    pub search: &'a Search<'a>,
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

/// Best play from a node, and its score.
#[derive(Clone, Default)]
pub struct Line {
    pub score: Score,
    pub pits: Vec<usize>,
}

/// A position in the tree.
#[derive(Clone, Copy)]
struct Node {
    position: Position,
    past: Past,
    /// The turns still to look ahead.
    depth: u16,
}

pub struct Searcher<'a> {
    shared: &'a Shared<'a>,
    is_selective: bool,
    judge: Judge<'a>,
    trail: Trail,
    /// Its depth is that of the current iteration.
    root: Node,
    pub nodes: u64,
    /// How much deeper the recursion may go.
    levels: usize,
    /// Whether the first turn ran out of grace, so that its other replays were only estimated.
    pub was_cut_short: bool,
}

impl<'a> Searcher<'a> {
    pub fn new(shared: &'a Shared<'a>) -> Self {
        let &Search { root, trail, style, endgames, .. } = shared.search;
        let judge = Judge::new(root, endgames);
        let past = judge.past_of(root, trail);
        let (root, trail) = (Node { position: root, past, depth: 0 }, trail.clone());
        let is_selective = style == Style::Selective;
        Self { shared, is_selective, judge, trail, root, nodes: 0, levels: 0, was_cut_short: false }
    }

    /// Searches the root to a depth: the move `pit`, or else all moves. `line` holds the result of
    /// the last iteration, whose move is tried first. Even a search that gives up may better it.
    pub fn iterate(
        &mut self,
        pit: Option<usize>,
        depth: u16,
        line: &mut Line,
    ) -> Result<(), GiveUp> {
        (self.root.depth, self.levels) = (depth, self.shared.limits.levels());
        self.judge.estimator.prepare(self.nodes);
        let root = self.root;
        line.score = match pit {
            None => {
                let range = self.judge.range(root.position, &root.past);
                self.expand(&root, range, Window::WHOLE, Some(line))?
            }
            Some(pit) => {
                let mut rest = Line::default();
                self.count_node()?;
                let score = self.after(&root, pit, 0, Window::WHOLE, Some(&mut rest))?;
                line.pits = [&[pit], &rest.pits[..]].concat();
                score
            }
        };
        Ok(())
    }

    /// The value if it is inside the window, and otherwise a bound on the same side of it.
    /// With a `line` to fill, the window may be wider than one.
    #[inline(always)]
    fn search(
        &mut self,
        node: &Node,
        window: Window,
        line: Option<&mut Line>,
    ) -> Result<Score, GiveUp> {
        let (range, board) = (self.judge.range(node.position, &node.past), node.position.board());
        let (worst, best) = (Score::proven(range.lower), Score::proven(range.upper));
        if range.lower == range.upper || best.value <= window.alpha {
            return Ok(best);
        } else if worst.value >= window.beta {
            return Ok(worst);
        }
        let is_leaf = node.depth == 0 || self.was_cut_short;
        if is_leaf || (self.is_selective && line.is_none()) {
            let estimate = range.score(self.judge.guess(board));
            if is_leaf || pruning::is_far_above(estimate.value, window, node.depth) {
                return Ok(estimate);
            }
        }
        self.expand(node, range, window, line)
    }

    /// [`Self::search`] through the moves of a node, or through a note of an earlier visit.
    fn expand(
        &mut self,
        node: &Node,
        range: Margins,
        mut window: Window,
        mut line: Option<&mut Line>,
    ) -> Result<Score, GiveUp> {
        self.count_node()?;
        let (Node { position, past, depth }, board) = (*node, node.position.board());
        let key =
            (depth > 1).then(|| Key::new(board, past.hash.rotate_left(position.turn() as u32)));
        let hint = match key.map_or(Recall::Nothing, |key| self.shared.search.notes.get(key)) {
            Recall::Note(note) if line.is_none() && self.settles(&note, depth, window) => {
                return Ok(note.score);
            }
            Recall::Note(Note { pit, .. }) | Recall::Hint(pit) => Some(pit.into()),
            Recall::Nothing => None,
        };
        let hint = line.as_ref().and_then(|line| line.pits.first().copied()).or(hint);

        self.levels = self.levels.checked_sub(1).ok_or(GiveUp::Halted(Halt::NotBrief))?;
        let mut queue = Queue::new(position.legal(), hint.map_or(Pits::default(), Pits::only));
        let busy = self.shared.busy.as_ref().filter(|_| depth >= SHARED_DEPTH);
        let (mut best, mut best_pit) = (Score { value: -INFINITE, proven: true }, None);
        while let Some(pit) = queue.take(|pit| self.rank(node, pit)) {
            best_pit.get_or_insert(pit);
            let mark = busy.map(|busy| (busy, board.scatter() ^ (pit as u64) << 48));
            if let Some((busy, hash)) = mark {
                if busy.contains(hash) && queue.put_off(pit) {
                    continue;
                }
                busy.enter(hash);
            }
            let mut rest = line.as_ref().map(|_| Line::default());
            let score = match queue.taken() {
                1 => self.after(node, pit, 0, window, rest.as_mut()),
                taken => self.after_later_move(node, pit, taken, window, rest.as_mut()),
            };
            if let Some((busy, hash)) = mark {
                busy.leave(hash);
            }
            let score = score?;
            if score.value > window.alpha {
                best_pit = Some(pit);
                if let Some((line, rest)) = line.as_deref_mut().zip(rest) {
                    let pits = [&[pit], &rest.pits[..]].concat();
                    *line = Line { score: Score { proven: false, ..score }, pits };
                }
                let is_unbeatable = score.proven && score.value == Score::proven(range.upper).value;
                if score.value >= window.beta || is_unbeatable {
                    best = score;
                    break;
                }
                window.alpha = score.value;
            }
            best =
                Score { value: best.value.max(score.value), proven: best.proven && score.proven };
        }
        if let Some((key, pit)) = key.zip(best_pit) {
            let bound = if best.value >= window.beta { Bound::Lower } else { Bound::Upper };
            let is_on_path = best.proven || !self.is_good_after_any_past(node);
            self.shared
                .search
                .notes
                .put(key, Note { score: best, bound, depth, pit: pit as u8, is_on_path });
        }
        self.levels += 1;
        Ok(best)
    }

    /// [`Self::after`] for the move that is number `taken` of its node. It gets its full depth, and
    /// then its line, only once it seems to be better.
    #[inline(always)]
    fn after_later_move(
        &mut self,
        node: &Node,
        pit: usize,
        taken: u8,
        window: Window,
        line: Option<&mut Line>,
    ) -> Result<Score, GiveUp> {
        if self.is_selective && node.depth > 1 {
            let reduction =
                pruning::reduction(self.guess_after(node, pit), window, node.depth, taken);
            if reduction > 0 {
                let score = self.after(node, pit, reduction, window.scout(), None)?;
                if score.value <= window.alpha {
                    return Ok(score);
                }
            }
        }
        let score = self.after(node, pit, 0, window.scout(), None)?;
        if line.is_none() || score.value <= window.alpha {
            return Ok(score);
        }
        self.after(node, pit, 0, window, line)
    }

    /// [`Self::search`] of the position after a move, from the viewpoint of the side that made it,
    /// with a `reduction` of fewer turns than the node has.
    #[inline(always)]
    fn after(
        &mut self,
        node: &Node,
        pit: usize,
        reduction: u16,
        window: Window,
        line: Option<&mut Line>,
    ) -> Result<Score, GiveUp> {
        let next = self.trail.advance_unchecked(node.position, pit);
        let (position, mut past) = (next.position, Past::default());
        let mut depth = node.depth - reduction - u16::from(!next.replay);
        if let Some(longer) = self.judge.past_after(node.past, node.position, &next) {
            past = longer;
        } else if self.is_selective && self.judge.endgames(position.board()).is_some() {
            depth = depth.saturating_sub(pruning::ENDGAME_REDUCTION);
        }
        let window = if next.replay { window } else { window.turned() };
        let score = self.search(&Node { position, past, depth }, window, line);
        self.trail.retreat();
        score.map(|score| Score {
            value: if next.replay { score.value } else { -score.value },
            ..score
        })
    }

    /// The likely margin of the side that plays a move, in units.
    #[inline(always)]
    fn guess_after(&mut self, node: &Node, pit: usize) -> i32 {
        let next = node.position.advance_unchecked(pit);
        let guess = self.judge.guess(next.position.board());
        if next.replay { guess } else { -guess }
    }

    /// How early to try a move: replays first, and then by a guess. In the last turn that would cost
    /// as much as the search, so the store decides.
    #[inline(always)]
    fn rank(&mut self, node: &Node, pit: usize) -> i32 {
        let ply = node.position.ply(pit);
        let merit = if node.depth > 1 { self.guess_after(node, pit) } else { ply.board.lead() };
        INFINITE * i32::from(ply.replay) + merit
    }

    /// Whether an estimate of a node will do for the same board after another past.
    #[inline(always)]
    fn is_good_after_any_past(&self, node: &Node) -> bool {
        let may_prove = self.judge.proving_endgames(node.position.board()).is_some();
        self.is_selective && node.depth < pruning::PROVING_DEPTH && !may_prove
    }

    /// Whether a note holds for a node of this depth, and lies outside the window.
    #[inline(always)]
    fn settles(&self, note: &Note, depth: u16, window: Window) -> bool {
        let holds = match note.depth.cmp(&depth) {
            Ordering::Less => note.score.proven,
            Ordering::Equal => true,
            Ordering::Greater => self.is_selective,
        };
        holds
            && match note.bound {
                Bound::Lower => note.score.value >= window.beta,
                Bound::Upper => note.score.value <= window.alpha,
            }
    }

    #[inline]
    fn count_node(&mut self) -> Result<(), GiveUp> {
        self.nodes += 1;
        if !self.nodes.is_multiple_of(POLL) {
            return Ok(());
        }
        let Shared { search, limits, finished, .. } = self.shared;
        if finished.load(Relaxed) >= self.root.depth {
            return Err(GiveUp::Overtaken);
        }
        limits.allow_steps(STEPS_PER_NODE * self.nodes).map_err(GiveUp::Halted)?;
        let is_spent = self.nodes > search.most_nodes;
        if self.root.depth > 1 {
            return if is_spent { Err(Halt::TimeUp) } else { limits.check() }
                .map_err(GiveUp::Halted);
        }
        self.was_cut_short = is_spent || limits.is_overdue(GRACE);
        Ok(())
    }
}
