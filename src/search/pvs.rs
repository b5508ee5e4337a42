//! One thread's principal variation search, in fail-soft negamax.
//!
//! A node that is given a `pv` to fill is a PV node. Any other is searched with a null window.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::time::Duration;

use super::evaluator::{Evaluator, HistorySummary};
use super::score::{Eval, INFINITE, Score, Window};
use super::transposition::{BoundKind, Entry, Key, Probe, TranspositionTable};
use super::{Mode, RootMove, Search, pruning};
use crate::alphabeta::{Abdada, Bounds, MovePicker};
use crate::board::Pits;
use crate::game::{Position, RepetitionHistory};
use crate::runtime::{Limits, with_stack};

/// Below this depth, subtrees are too small for ABDADA to pay.
pub const MIN_ABDADA_DEPTH: u16 = 5;
/// How long the first iteration may go on after the time is up. With relays, one turn has so many
/// replays that it could take far longer.
const GRACE: Duration = Duration::from_millis(15);
/// A thread checks its limits once in this many nodes.
const NODES_PER_CHECK: u64 = 128;

/// What the threads of one search share.
pub struct Shared<'a> {
    pub search: &'a Search<'a>,
    table: &'a TranspositionTable,
    pub limits: Limits<'a>,
    /// `None` while there is one thread.
    pub abdada: Option<Abdada>,
    /// No iteration of this depth or less is needed any more.
    pub finished_depth: AtomicU16,
}

impl<'a> Shared<'a> {
    pub fn new(
        search: &'a Search<'a>,
        table: &'a TranspositionTable,
        limits: Limits<'a>,
        depth: u16,
    ) -> Self {
        Self { search, table, limits, abdada: None, finished_depth: depth.into() }
    }
}

/// Why a thread did not finish an iteration.
pub enum Abort {
    /// Another thread has finished the iteration first.
    Overtaken,
    /// The time or the nodes ran out, or the call was cancelled.
    LimitReached,
}

/// A principal variation and its score.
#[derive(Clone, Default)]
pub struct Line {
    pub score: Score,
    pub pits: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Node {
    position: Position,
    summary: HistorySummary,
    /// The turns still to look ahead.
    depth: u16,
}

pub struct Searcher<'a> {
    shared: &'a Shared<'a>,
    is_selective: bool,
    evaluator: Evaluator<'a>,
    /// The game's positions, then those from the root to the current node.
    repetition_history: RepetitionHistory,
    /// The root, with the depth of the current iteration.
    root: Node,
    pub nodes: u64,
    /// Whether the first iteration outlasted its [`GRACE`]. From then on every node is a leaf.
    pub was_cut_short: bool,
}

impl<'a> Searcher<'a> {
    /// A searcher whose node count starts from the `nodes` of earlier calls.
    pub fn new(shared: &'a Shared<'a>, nodes: u64) -> Self {
        let &Search { root, history, mode, tablebase, .. } = shared.search;
        let evaluator = Evaluator::new(root, tablebase);
        Self {
            shared,
            is_selective: mode == Mode::Selective,
            root: Node { position: root, summary: evaluator.summarize(root, history), depth: 0 },
            evaluator,
            repetition_history: history.clone(),
            nodes,
            was_cut_short: false,
        }
    }

    /// Searches one line of the root to a depth.
    ///
    /// `line` comes from the previous iteration, and its first move is tried first. It is updated
    /// as soon as a better move is found, so it is of use even after an abort.
    pub fn search_root(
        &mut self,
        root_move: RootMove,
        depth: u16,
        line: &mut Line,
    ) -> Result<(), Abort> {
        self.root.depth = depth;
        self.evaluator.static_eval.grow_cache(self.nodes);
        let root = self.root;
        line.score = match root_move {
            None => {
                let bounds = self.evaluator.bounds(root.position, &root.summary);
                self.expand(&root, bounds, Window::FULL, Some(line))?
            }
            Some(pit) => {
                let mut child_pv = Line::default();
                self.count_node()?;
                let score = self.search_move(&root, pit, 0, Window::FULL, Some(&mut child_pv))?;
                line.pits = [&[pit], &child_pv.pits[..]].concat();
                score
            }
        };
        Ok(())
    }

    /// A node's value if that is inside the window, and otherwise a bound on it.
    #[inline(always)]
    fn search(
        &mut self,
        node: &Node,
        window: Window,
        pv: Option<&mut Line>,
    ) -> Result<Score, Abort> {
        // Cutoffs by proven bounds. They come from the end of the game, from the tablebase, or from
        // the number of seeds that are left to win.
        let bounds = self.evaluator.bounds(node.position, &node.summary);
        let (worst, best) = (Score::proven(bounds.lower), Score::proven(bounds.upper));
        if bounds.lower == bounds.upper || best.value <= window.alpha {
            return Ok(best);
        } else if worst.value >= window.beta {
            return Ok(worst);
        }

        // The static evaluation at a leaf, and reverse futility pruning.
        let is_leaf = node.depth == 0 || self.was_cut_short;
        if is_leaf || (self.is_selective && pv.is_none()) {
            let mut eval = self.evaluator.evaluate(node.position.board());
            let score = Score::estimated(eval.value, bounds);
            eval.value = score.value;
            if is_leaf || pruning::is_reverse_futile(eval, window, node.depth) {
                return Ok(score);
            }
        }
        with_stack(|| self.expand(node, bounds, window, pv))
    }

    /// The rest of [`Self::search`]: the transposition table, then the move loop.
    fn expand(
        &mut self,
        node: &Node,
        bounds: Bounds,
        mut window: Window,
        mut pv: Option<&mut Line>,
    ) -> Result<Score, Abort> {
        self.count_node()?;
        let Node { position, summary, depth } = *node;
        let (board, table) = (position.board(), self.shared.table);

        // The transposition table gives a cutoff or a hash move. At depth 1 a probe would not pay,
        // unless the opponent has to pass: then one turn can play its moves in countless orders.
        let uses_table = depth > 1 || position.rules().must_pass(board.flipped());
        let key = uses_table.then(|| Key::new(position, summary.hash));
        let hash_move = match key.map_or(Probe::Miss, |key| table.probe(key)) {
            Probe::Hit(entry) if pv.is_none() && self.is_cutoff(&entry, depth, window) => {
                return Ok(entry.score);
            }
            Probe::Hit(Entry { pit, .. }) | Probe::MoveOnly(pit) => Some(pit.into()),
            Probe::Miss => None,
        };
        let first_move = pv.as_ref().and_then(|pv| pv.pits.first().copied()).or(hash_move);

        let mut picker =
            MovePicker::new(position.legal(), first_move.map_or(Pits::default(), Pits::only));
        let abdada = self.shared.abdada.as_ref().filter(|_| depth >= MIN_ABDADA_DEPTH);
        let (mut best, mut best_pit) = (Score { value: -INFINITE, proven: true }, None);
        while let Some(pit) = picker.next(|pit| self.ordering_score(node, pit)) {
            best_pit.get_or_insert(pit);

            // ABDADA: defer a move that another thread is searching.
            let mark = abdada.map(|abdada| (abdada, board.quick_hash() ^ (pit as u64) << 48));
            if let Some((abdada, hash)) = mark {
                if abdada.is_being_searched(hash) && picker.defer(pit) {
                    continue;
                }
                abdada.enter(hash);
            }
            let mut child_pv = pv.as_ref().map(|_| Line::default());
            let score = match picker.move_count() {
                1 => self.search_move(node, pit, 0, window, child_pv.as_mut()),
                count => self.search_later_move(node, pit, count, window, child_pv.as_mut()),
            };
            if let Some((abdada, hash)) = mark {
                abdada.leave(hash);
            }

            let score = score?;
            if score.value > window.alpha {
                best_pit = Some(pit);
                if let Some((pv, child_pv)) = pv.as_deref_mut().zip(child_pv) {
                    let pits = [&[pit], &child_pv.pits[..]].concat();
                    *pv = Line { score: Score { proven: false, ..score }, pits };
                }
                // A beta cutoff, or a move that is proven to reach the node's upper bound.
                let is_unbeatable =
                    score.proven && score.value == Score::proven(bounds.upper).value;
                if score.value >= window.beta || is_unbeatable {
                    best = score;
                    break;
                }
                window.alpha = score.value;
            }
            // Without a cutoff, the node is proven only if all its moves are.
            best =
                Score { value: best.value.max(score.value), proven: best.proven && score.proven };
        }

        // Store the result, unless the search was cut short and so has not reached its depth.
        if let Some((key, pit)) = key.zip(best_pit).filter(|_| !self.was_cut_short) {
            let bound = if best.value >= window.beta { BoundKind::Lower } else { BoundKind::Upper };
            let needs_history = best.proven || !self.may_ignore_history(node);
            table.store(key, Entry { score: best, bound, depth, pit: pit as u8, needs_history });
        }
        Ok(best)
    }

    /// [`Self::search_move`] for any move but the first. `move_count` is its number, from 1.
    #[inline(always)]
    fn search_later_move(
        &mut self,
        node: &Node,
        pit: usize,
        move_count: u8,
        window: Window,
        pv: Option<&mut Line>,
    ) -> Result<Score, Abort> {
        // Late move reduction: a shallower search often shows that the move is no better.
        if self.is_selective && node.depth > 1 {
            let eval = self.evaluate_move(node, pit);
            let reduction = pruning::late_move_reduction(eval, window, node.depth, move_count);
            if reduction > 0 {
                let score = self.search_move(node, pit, reduction, window.null(), None)?;
                if score.value <= window.alpha {
                    return Ok(score);
                }
            }
        }
        // PVS: a null window at full depth, then the full window if that fails high in a PV node.
        let score = self.search_move(node, pit, 0, window.null(), None)?;
        if pv.is_none() || score.value <= window.alpha {
            return Ok(score);
        }
        self.search_move(node, pit, 0, window, pv)
    }

    /// Makes a move, searches the child and takes the move back. The window and the result are from
    /// the side that moves at `node`. The `reduction` must be less than the node's depth.
    #[inline(always)]
    fn search_move(
        &mut self,
        node: &Node,
        pit: usize,
        reduction: u16,
        window: Window,
        pv: Option<&mut Line>,
    ) -> Result<Score, Abort> {
        let next = self.repetition_history.advance_unchecked(node.position, pit);
        let mut child = Node {
            position: next.position,
            summary: HistorySummary::default(),
            depth: node.depth - reduction - u16::from(!next.replay),
        };
        if let Some(summary) = self.evaluator.summary_after(node.summary, node.position, &next) {
            child.summary = summary;
        } else if self.is_selective && self.evaluator.tablebase(child.position.board()).is_some() {
            child.depth = child.depth.saturating_sub(pruning::TABLEBASE_REDUCTION);
        }
        let score = self.search(&child, if next.replay { window } else { -window }, pv);
        self.repetition_history.undo();
        score.map(|score| if next.replay { score } else { -score })
    }

    /// The static evaluation after a move, for the side that plays it.
    #[inline(always)]
    fn evaluate_move(&mut self, node: &Node, pit: usize) -> Eval {
        let next = node.position.advance_unchecked(pit);
        let eval = self.evaluator.evaluate(next.position.board());
        if next.replay { eval } else { Eval { value: -eval.value, ..eval } }
    }

    /// Replays come first, and then moves by their static evaluation. At depth 1, evaluating a move
    /// costs as much as searching it, so the lead after the move is used instead.
    #[inline(always)]
    fn ordering_score(&mut self, node: &Node, pit: usize) -> i32 {
        let ply = node.position.ply(pit);
        let score =
            if node.depth > 1 { self.evaluate_move(node, pit).value } else { ply.board.lead() };
        INFINITE * i32::from(ply.replay) + score
    }

    /// Whether a node's estimate may be reused for the same board after another history. Such reuse
    /// is unsound (graph history interaction), so it is refused wherever a proof is within reach.
    #[inline(always)]
    fn may_ignore_history(&self, node: &Node) -> bool {
        let may_prove = self.evaluator.proving_tablebase(node.position.board()).is_some();
        self.is_selective && node.depth < pruning::PROVING_DEPTH && !may_prove
    }

    /// Whether a table entry is valid at this depth, and its bound lies outside the window.
    #[inline(always)]
    fn is_cutoff(&self, entry: &Entry, depth: u16, window: Window) -> bool {
        let is_valid = match entry.depth.cmp(&depth) {
            Ordering::Less => entry.score.proven,
            Ordering::Equal => true,
            Ordering::Greater => self.is_selective,
        };
        is_valid
            && match entry.bound {
                BoundKind::Lower => entry.score.value >= window.beta,
                BoundKind::Upper => entry.score.value <= window.alpha,
            }
    }

    /// Counts a node, and now and then checks the limits.
    fn count_node(&mut self) -> Result<(), Abort> {
        self.nodes += 1;
        if !self.nodes.is_multiple_of(NODES_PER_CHECK) {
            return Ok(());
        }
        let Shared { search, limits, finished_depth, .. } = self.shared;
        if finished_depth.load(Relaxed) >= self.root.depth {
            return Err(Abort::Overtaken);
        }
        let is_out_of_nodes = self.nodes > search.max_nodes;
        let must_stop = if self.root.depth > 1 {
            is_out_of_nodes || limits.check().is_err()
        } else {
            // The first iteration has to give a move, so it is cut short instead of stopped.
            self.was_cut_short = is_out_of_nodes || limits.is_overdue(GRACE);
            limits.check_cancelled().is_err()
        };
        if must_stop { Err(Abort::LimitReached) } else { Ok(()) }
    }
}
