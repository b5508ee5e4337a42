//! The exact search: can the mover get at least `need` of the seeds in play?
//!
//! Boards here have empty stores, and every score is a share (see [`crate::endgames`]) of the side
//! to move. After a replay that side is the same, so its child's share adds; otherwise it subtracts.

use super::claim::{Link, Range};
use super::order::{bargain, promise};
use super::transpositions::{Key, Transpositions};
use crate::board::{Board, MAX_PITS, Pits};
use crate::endgames::{Cell, Endgames};
use crate::engine::Progress;
use crate::engine::busy::Busy;
use crate::engine::queue::Queue;
use crate::network::cost::{CostNetwork, Query};
use crate::rules::kalah::Kalah;
use crate::rules::{PLAIN_PITS, swept};
use crate::runtime::{Limits, Stop};

/// A thread counts its nodes and checks its limits once in this many.
pub const POLL: u64 = 512;
/// Positions within this many seeds of the endgames are many and cheap. They get a small
/// transposition table of their own, which stays in the cache and keeps them out of the large one.
const NEAR: i32 = 2;
/// Nodes closer than this to the endgames are too small to share out.
const SHARED: i32 = 7;
/// Within this many seeds of the endgames, the network saves less time than it takes.
const BY_HAND: i32 = 4;

/// What the threads of one attempt at a proof share.
pub struct Attempt<'a> {
    pub kalah: Kalah,
    pub endgames: &'a Endgames,
    pub far: &'a Transpositions,
    pub near: &'a Transpositions,
    pub limits: Limits<'a>,
    pub progress: &'a Progress,
    /// The attempt is given up when the call has counted this many nodes.
    pub node_limit: u64,
    pub busy: Option<Busy>,
    /// Set by the first thread to finish.
    pub ended: Stop,
}

impl Attempt<'_> {
    /// One thread's work on an unfinished board. See [`Prover::bound`].
    pub fn bound(&self, board: Board, need: i32) -> Option<i32> {
        let key = Key::new(self.endgames.ranks(), board);
        let root = Node { board, key, seeds: board.in_play().into(), rank: 0 };
        let (bound, nodes) = if self.kalah.is_plain() {
            Prover::<true>::prove(self, &root, need)
        } else {
            Prover::<false>::prove(self, &root, need)
        };
        self.ended.set();
        self.progress.count(nodes % POLL);
        bound
    }
}

/// An unfinished position.
#[derive(Clone, Copy, Default)]
struct Node {
    board: Board,
    key: Option<Key>,
    seeds: i32,
    /// How early the network would try the move to it.
    rank: i32,
}

/// The moves of the node being expanded. It is zeroed at every node, so it is kept small.
#[derive(Default)]
struct Children {
    /// By pit, the position after each move that does not end the game.
    children: [Node; MAX_PITS],
    /// The seeds in play before the move.
    seeds: i32,
    replays: Pits,
    /// The moves that are not yet decided.
    open: Pits,
    /// The best bound from the others. It answers for the node once it reaches the need.
    most: i32,
}

impl Children {
    /// The seeds that a move stores.
    #[inline(always)]
    fn gain(&self, pit: usize) -> i32 {
        self.seeds - self.children[pit].seeds
    }

    #[inline(always)]
    fn link(&self, pit: usize) -> Link {
        Link { seeds: self.seeds, gain: self.gain(pit), is_replay: self.replays.contains(pit) }
    }

    #[inline(always)]
    fn need_after(&self, pit: usize, need: i32) -> i32 {
        self.link(pit).need_after(need)
    }

    /// Takes in a child's share, or the bound on it that answers [`Self::need_after`].
    #[inline(always)]
    fn decide(&mut self, pit: usize, share: i32) {
        self.most = self.most.max(self.link(pit).share_before(share));
        self.open = self.open.without(Pits::only(pit));
    }
}

/// One thread's search. It is compiled apart for `PLAIN` games, which so pay nothing for the rest.
struct Prover<'a, const PLAIN: bool> {
    attempt: &'a Attempt<'a>,
    kalah: Kalah,
    network: Option<&'static CostNetwork>,
    /// The most seeds in the endgames.
    known: i32,
    /// How much deeper the recursion may go.
    levels: usize,
    nodes: u64,
}

impl<'a, const PLAIN: bool> Prover<'a, PLAIN> {
    /// [`Self::bound`], and the nodes that it took.
    fn prove(attempt: &'a Attempt<'a>, root: &Node, need: i32) -> (Option<i32>, u64) {
        let (kalah, known) = (attempt.kalah, attempt.endgames.seeds() as i32);
        let mut prover = Self {
            attempt,
            kalah,
            network: CostNetwork::of(kalah),
            known,
            levels: attempt.limits.levels(),
            nodes: 0,
        };
        (prover.bound(root, need), prover.nodes)
    }

    #[inline(always)]
    fn kalah(&self) -> Kalah {
        if PLAIN { self.kalah.as_plain() } else { self.kalah }
    }

    /// A lower bound on the share if that is at least `need`, and otherwise an upper bound below
    /// `need`. `None` if the attempt was given up, in which case nothing unproven was recorded.
    fn bound(&mut self, node: &Node, need: i32) -> Option<i32> {
        if let Some(bound) = self.recall(node).answer(need) {
            return Some(bound);
        }
        let before = self.nodes;
        self.count_node()?;
        self.levels = self.levels.checked_sub(1)?;
        let bound = self.expand(node, need)?;
        self.levels += 1;
        if let Some(key) = node.key {
            self.transpositions(node).put(key, bound, need, self.nodes - before);
        }
        Some(bound)
    }

    /// Tries the cheapest ways to an answer first.
    #[inline(always)]
    fn expand(&mut self, node: &Node, need: i32) -> Option<i32> {
        let mut moves = Children { seeds: node.seeds, ..Children::default() };
        self.play(node, need, &mut moves);
        if moves.most < need {
            self.look_up(node, need, &mut moves);
        }
        if moves.most < need {
            self.search(node, need, &mut moves)?;
        }
        Some(moves.most)
    }

    /// Plays each move, and decides those that end the game or store enough at once.
    #[inline(always)]
    fn play(&self, node: &Node, need: i32, moves: &mut Children) {
        for pit in self.kalah().legal(node.board).rev() {
            let ply = self.kalah().play(node.board, pit);
            let (board, gain) = (ply.next().pits(), i32::from(ply.board.own.store()));
            if self.kalah().is_over(board) {
                moves.most = moves.most.max(swept(ply.board).own.store().into());
            } else if gain >= need {
                moves.most = gain;
                return;
            } else {
                moves.children[pit] = Node { board, key: None, seeds: node.seeds - gain, rank: 0 };
                moves.replays = moves.replays.with_if(pit, ply.replay);
                moves.open = moves.open.with(pit);
            }
        }
    }

    /// Decides the moves that the endgames or the transpositions know enough of.
    #[inline(always)]
    fn look_up(&self, node: &Node, need: i32, moves: &mut Children) {
        let (endgames, mut cells) = (self.attempt.endgames, [Cell::default(); MAX_PITS]);
        // Start every load before any is needed, so that their cache misses overlap.
        for pit in moves.open.rev() {
            let child = &mut moves.children[pit];
            if child.seeds <= self.known {
                cells[pit] = endgames.find(child.board);
            } else if let Some(key) = Key::new(endgames.ranks(), child.board) {
                self.transpositions(child).prefetch(key);
                child.key = Some(key);
            }
        }
        // The forecasts cost little while those loads are under way.
        if let Some(network) = self.network_at(node).filter(|_| moves.open.has_several()) {
            for pit in moves.open.such_that(|pit| moves.children[pit].seeds > self.known) {
                let (board, need) = (moves.children[pit].board, moves.need_after(pit, need));
                let forecast = network.forecast(Query { board, need, known: self.known });
                moves.children[pit].rank = bargain(forecast, pit, moves.replays.contains(pit));
            }
        }
        for pit in moves.open.rev() {
            let child = &moves.children[pit];
            if child.seeds <= self.known {
                moves.decide(pit, endgames.share(cells[pit]));
            } else if let Some(bound) = self.recall(child).answer(moves.need_after(pit, need)) {
                moves.decide(pit, bound);
            }
            if moves.most >= need {
                return;
            }
        }
    }

    /// Searches the open moves until one reaches the need.
    #[inline(always)]
    fn search(&mut self, node: &Node, need: i32, moves: &mut Children) -> Option<()> {
        let kalah = self.kalah();
        let pits = if PLAIN { PLAIN_PITS } else { kalah.pits() };
        let is_learned = self.network_at(node).is_some();
        let rank = |moves: &Children, pit: usize| {
            if is_learned {
                return moves.children[pit].rank;
            }
            promise(kalah, pits, node.board, pit, moves.gain(pit), moves.children[pit].board)
        };
        let busy = self.attempt.busy.as_ref().filter(|_| node.seeds >= self.known + SHARED);
        let mut queue =
            Queue::new(moves.open, if is_learned { Pits::default() } else { moves.replays });
        while moves.most < need
            && let Some(pit) = queue.take(|pit| rank(moves, pit))
        {
            let child = &moves.children[pit];
            let mark = busy.zip(child.key.map(Key::bits));
            if let Some((busy, hash)) = mark {
                // Another thread may have answered meanwhile.
                if let Some(bound) = self.recall(node).answer(need) {
                    moves.most = bound;
                    break;
                }
                if busy.contains(hash) && queue.put_off(pit) {
                    continue;
                }
                busy.enter(hash);
            }
            let bound = self.bound(child, moves.need_after(pit, need))?;
            if let Some((busy, hash)) = mark {
                busy.leave(hash);
            }
            moves.decide(pit, bound);
        }
        Some(())
    }

    /// The network, if it is to order a node's moves.
    #[inline(always)]
    fn network_at(&self, node: &Node) -> Option<&'static CostNetwork> {
        self.network.filter(|_| PLAIN && node.seeds > self.known + BY_HAND)
    }

    /// What earlier proofs tell of a node's share.
    #[inline(always)]
    fn recall(&self, node: &Node) -> Range {
        node.key
            .map_or(Range::any(node.seeds), |key| self.transpositions(node).range(key, node.seeds))
    }

    #[inline(always)]
    fn transpositions(&self, node: &Node) -> &Transpositions {
        if node.seeds <= self.known + NEAR { self.attempt.near } else { self.attempt.far }
    }

    #[inline]
    fn count_node(&mut self) -> Option<()> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL) {
            let Attempt { limits, progress, node_limit, ended, .. } = self.attempt;
            progress.count(POLL);
            if ended.is_set() || progress.nodes() >= *node_limit || limits.check().is_err() {
                return None;
            }
        }
        Some(())
    }
}
