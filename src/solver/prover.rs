//! One null-window test, by fail-soft alpha-beta to the end of the game.
//!
//! Boards here have empty stores, and every result is a bound on the share of the side to move.

use std::sync::OnceLock;

use super::forecast::Forecaster;
use super::null_window::{Edge, NullWindowTest};
use super::ordering::{Tuning, heuristic_score};
use super::transposition::{Key, TranspositionTable};
use crate::alphabeta::{Abdada, Bounds, MovePicker};
use crate::board::{Board, MAX_PITS, Pits};
use crate::network::Networks;
use crate::network::cost::{CostNetwork, Features};
use crate::rules::kalah::Kalah;
use crate::runtime::{Counter, Limits, with_stack};
use crate::tablebase::Tablebase;

/// A thread reports its nodes and checks its limits once in this many.
pub const NODES_PER_CHECK: u64 = 512;

// The solver has no depth. The size of a subtree goes by its *height* instead: the seeds in play
// less the tablebase's seed count.

/// Below this height, subtrees are too small for ABDADA to pay.
const MIN_ABDADA_HEIGHT: i32 = 9;

/// What the threads of one test share.
pub struct Shared<'a> {
    pub kalah: Kalah,
    pub tablebase: &'a Tablebase,
    pub table: &'a TranspositionTable,
    /// `None` if there is one thread.
    pub abdada: Option<Abdada>,
    pub limits: Limits<'a>,
    /// The nodes of the call, and those of all the solver's calls.
    pub nodes: &'a Counter,
    pub total_nodes: &'a Counter,
    /// The threads stop when `nodes` reaches this.
    pub node_limit: u64,
    /// The bound of the first thread to finish. The others then stop.
    pub result: OnceLock<i32>,
}

impl Shared<'_> {
    /// One thread's search of an unfinished board above the tablebase.
    #[inline(always)]
    pub fn search(&self, test: NullWindowTest) {
        // `count_node` has already added each full batch of nodes.
        self.count(Prover::run(self, test) % NODES_PER_CHECK);
    }

    fn count(&self, nodes: u64) {
        self.nodes.add(nodes);
        self.total_nodes.add(nodes);
    }
}

/// An unfinished position.
#[derive(Clone, Copy, Default)]
struct Node {
    board: Board,
    /// `None` for a position that the transposition table cannot hold.
    key: Option<Key>,
    seeds: i32,
    /// The network's ordering score for the move that leads here.
    network_score: i32,
    /// The predicted log2 of this node's subtree size, or its parent's if there is no prediction.
    cost: i32,
}

/// The moves of the node that is being expanded. It is zeroed at every node, so it is kept small.
#[derive(Default)]
struct MoveList {
    /// By pit, the position after each move that does not end the game.
    children: [Node; MAX_PITS],
    /// The seeds in play before the move.
    seeds: i32,
    replays: Pits,
    /// The moves whose result is not yet known.
    open: Pits,
    /// The best share of the moves that are not open. It causes a cutoff on reaching the threshold.
    best: i32,
}

impl MoveList {
    #[inline(always)]
    fn edge(&self, pit: usize) -> Edge {
        let stored = self.seeds - self.children[pit].seeds;
        Edge { seeds: self.seeds, stored, is_replay: self.replays.contains(pit) }
    }

    /// Records an open move's share, given the bound from its child's test.
    #[inline(always)]
    fn resolve(&mut self, pit: usize, child_bound: i32) {
        self.best = self.best.max(self.edge(pit).parent_share(child_bound));
        self.open = self.open.without(Pits::only(pit));
    }
}

/// The state of one thread.
struct Prover<'a> {
    shared: &'a Shared<'a>,
    kalah: Kalah,
    network: Option<&'static CostNetwork>,
    tuning: Tuning,
    tablebase_seeds: i32,
    nodes: u64,
}

impl<'a> Prover<'a> {
    /// Runs the test and sets the shared result, unless stopped first. Returns this thread's nodes.
    fn run(shared: &'a Shared<'a>, NullWindowTest { board, threshold }: NullWindowTest) -> u64 {
        let mut prover = Self {
            shared,
            kalah: shared.kalah,
            network: Networks::of(shared.kalah).map(|networks| networks.cost),
            tuning: Tuning::of(shared.kalah),
            tablebase_seeds: shared.tablebase.seeds() as i32,
            nodes: 0,
        };
        let key = Key::new(shared.tablebase.ranks(), board);
        let mut root = Node { board, key, seeds: board.in_play().into(), ..Node::default() };
        if let Some(network) = prover.network_at(&root)
            && (1..=root.seeds).contains(&threshold)
        {
            let tablebase_seeds = prover.tablebase_seeds;
            root.cost = network.predict(Features { board, threshold, tablebase_seeds }).cost;
        }
        if let Some(bound) = prover.search(&root, threshold) {
            shared.result.get_or_init(|| bound);
        }
        prover.nodes
    }

    /// A lower bound on the share if that reaches `threshold`, and otherwise an upper bound below
    /// it. `None` if the thread has to stop, in which case it has stored nothing that is unproven.
    #[inline(always)]
    fn search(&mut self, node: &Node, threshold: i32) -> Option<i32> {
        if let Some(bound) = self.probe(node).cutoff(threshold) {
            return Some(bound);
        }
        with_stack(|| self.expand(node, threshold))
    }

    /// Looks for a cutoff in three stages, the cheapest first, and stores the result.
    fn expand(&mut self, node: &Node, threshold: i32) -> Option<i32> {
        let nodes_before = self.nodes;
        self.count_node()?;
        let mut moves = MoveList { seeds: node.seeds, ..MoveList::default() };
        self.generate_moves(node, threshold, &mut moves);
        if moves.best < threshold {
            self.probe_children(node, threshold, &mut moves);
        }
        if moves.best < threshold {
            self.search_children(node, threshold, &mut moves)?;
        }
        if let Some(key) = node.key {
            self.shared.table.store(key, moves.best, threshold, self.nodes - nodes_before);
        }
        Some(moves.best)
    }

    /// Plays each move. One that ends the game or stores enough is resolved; the rest are open.
    #[inline(always)]
    fn generate_moves(&self, node: &Node, threshold: i32, moves: &mut MoveList) {
        let kalah = self.kalah;
        for pit in kalah.legal(node.board).rev() {
            let ply = kalah.play(node.board, pit);
            let (board, stored) = (ply.next().pits(), i32::from(ply.board.own.store()));
            if kalah.is_over(board) {
                moves.best = moves.best.max(kalah.swept(ply.board).own.store().into());
            } else if stored >= threshold {
                moves.best = stored;
                return;
            } else {
                moves.children[pit] =
                    Node { board, seeds: node.seeds - stored, cost: node.cost, ..Node::default() };
                moves.replays = moves.replays.with_if(pit, ply.replay);
                moves.open = moves.open.with(pit);
            }
        }
    }

    /// Enhanced transposition cutoffs: resolves each move whose child is decided by the tablebase
    /// or by the transposition table, before any is searched.
    #[inline(always)]
    fn probe_children(&self, node: &Node, threshold: i32, moves: &mut MoveList) {
        let (tablebase, tablebase_seeds) = (self.shared.tablebase, self.tablebase_seeds);
        // Prefetch for every child first, so that their cache misses overlap.
        let mut offsets = [0; MAX_PITS];
        for pit in moves.open.rev() {
            let child = &mut moves.children[pit];
            if child.seeds <= tablebase_seeds {
                offsets[pit] = tablebase.prefetch(child.board);
            } else if let Some(key) = Key::new(tablebase.ranks(), child.board) {
                self.shared.table.prefetch(key);
                child.key = Some(key);
            }
        }
        // The network's ordering scores cost little while those loads are under way.
        if let Some(network) = self.network_at(node).filter(|_| moves.open.has_several()) {
            for pit in moves.open.such_that(|pit| moves.children[pit].seeds > tablebase_seeds) {
                let (edge, child) = (moves.edge(pit), &mut moves.children[pit]);
                let (board, threshold) = (child.board, edge.child_threshold(threshold));
                let prediction = network.predict(Features { board, threshold, tablebase_seeds });
                child.network_score = self.tuning.network_score(prediction, pit, edge.is_replay);
                child.cost = prediction.cost;
            }
        }
        for pit in moves.open.rev() {
            let child = &moves.children[pit];
            if child.seeds <= tablebase_seeds {
                moves.resolve(pit, tablebase.share(offsets[pit]));
            } else if let Some(bound) =
                self.probe(child).cutoff(moves.edge(pit).child_threshold(threshold))
            {
                moves.resolve(pit, bound);
            }
            if moves.best >= threshold {
                return;
            }
        }
    }

    /// Searches the open moves until one reaches the threshold.
    #[inline(always)]
    fn search_children(&mut self, node: &Node, threshold: i32, moves: &mut MoveList) -> Option<()> {
        // The network orders all the moves. Without it, replays come first.
        let (kalah, uses_network) = (self.kalah, self.network_at(node).is_some());
        if uses_network && moves.open.has_several() && node.cost >= self.tuning.look_ahead_cost {
            self.order_by_look_ahead(node, threshold, moves);
        }
        let ordering_score = |moves: &MoveList, pit: usize| {
            let child = &moves.children[pit];
            if uses_network {
                return child.network_score;
            }
            heuristic_score(kalah, node.board, pit, moves.edge(pit).stored, child.board)
        };
        let first = if uses_network { Pits::default() } else { moves.replays };
        let mut picker = MovePicker::new(moves.open, first);

        let abdada = self.shared.abdada.as_ref().filter(|_| self.height(node) >= MIN_ABDADA_HEIGHT);
        while moves.best < threshold
            && let Some(pit) = picker.next(|pit| ordering_score(moves, pit))
        {
            let child = &moves.children[pit];
            let mark = abdada.zip(child.key.map(Key::bits));
            if let Some((abdada, hash)) = mark {
                // Another thread may have finished this node meanwhile.
                if let Some(bound) = self.probe(node).cutoff(threshold) {
                    moves.best = bound;
                    break;
                }
                // ABDADA: defer a move that another thread is searching.
                if abdada.is_being_searched(hash) && picker.defer(pit) {
                    continue;
                }
                abdada.enter(hash);
            }
            let bound = self.search(child, moves.edge(pit).child_threshold(threshold))?;
            if let Some((abdada, hash)) = mark {
                abdada.leave(hash);
            }
            moves.resolve(pit, bound);
        }
        Some(())
    }

    #[inline(never)]
    fn order_by_look_ahead(&self, node: &Node, threshold: i32, moves: &mut MoveList) {
        if let Some(forecaster) = Forecaster::new(self.kalah, self.tablebase_seeds as usize) {
            let scores =
                forecaster.ordering_scores(NullWindowTest { board: node.board, threshold });
            moves.open.for_each(|pit| moves.children[pit].network_score = scores[pit]);
        }
    }

    fn height(&self, node: &Node) -> i32 {
        node.seeds - self.tablebase_seeds
    }

    /// The network, if it is to order this node's moves.
    #[inline(always)]
    fn network_at(&self, node: &Node) -> Option<&'static CostNetwork> {
        self.network.filter(|_| self.height(node) >= self.tuning.network_height)
    }

    /// The transposition table's bounds on a node's share.
    #[inline(always)]
    fn probe(&self, node: &Node) -> Bounds {
        node.key.map_or(Bounds::up_to(node.seeds), |key| self.shared.table.probe(key, node.seeds))
    }

    /// Counts a node, and now and then checks the limits. `None` if the thread has to stop.
    fn count_node(&mut self) -> Option<()> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_CHECK) {
            let Shared { limits, nodes, node_limit, result, .. } = self.shared;
            self.shared.count(NODES_PER_CHECK);
            if result.get().is_some() || nodes.get() >= *node_limit || limits.check().is_err() {
                return None;
            }
        }
        Some(())
    }
}
