//! The exact search: can the mover get at least `need` of the seeds in play?
//!
//! Boards here have empty stores, and every score is a share (see [`crate::endgames`]) of the side
//! to move. After a replay that side is the same, so its child's share adds; otherwise it subtracts.

use super::order::promise;
use super::transpositions::{Key, Range, Transpositions};
use crate::board::{Board, MAX_PITS, Pits};
use crate::endgames::{Cell, Endgames};
use crate::engine::Progress;
use crate::engine::busy::Busy;
use crate::engine::limits::POLL;
use crate::engine::queue::Queue;
use crate::rules::kalah::Kalah;
use crate::rules::swept;
use crate::runtime::{Limits, Stop};

/// Positions within this many seeds of the endgames are many and cheap. They get a small
/// transposition table of their own, which stays in the cache and keeps them out of the large one.
const NEAR: i32 = 2;
/// Nodes closer than this to the endgames are too small to share out.
const SHARED: i32 = 5;

/// What the threads of one attempt at a proof share.
pub struct Attempt<'a> {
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
        let (kalah, key) = (self.endgames.kalah(), Key::new(self.endgames.ranks(), board));
        let (known, levels) = (self.endgames.seeds(), self.limits.levels());
        let mut prover = Prover { attempt: self, kalah, known, levels, nodes: 0 };
        let bound = prover.bound(&Node { board, key, seeds: board.in_play().into() }, need);
        self.ended.set();
        self.progress.count(prover.nodes % POLL);
        bound
    }
}

/// An unfinished position.
#[derive(Clone, Copy, Default)]
struct Node {
    board: Board,
    key: Option<Key>,
    seeds: i32,
}

/// The position after a move that does not end the game.
#[derive(Clone, Copy, Default)]
struct Child {
    node: Node,
    /// Its place in the endgames, if it has few enough seeds for one.
    cell: Cell,
    /// The seeds that the move stored.
    gain: i32,
    replay: bool,
}

impl Child {
    /// The parent's share, or a bound on it, from the child's.
    #[inline(always)]
    fn for_parent(&self, share: i32) -> i32 {
        self.gain + if self.replay { share } else { self.node.seeds - share }
    }

    /// The share at which the child turns the question whether its parent gets `need`.
    #[inline(always)]
    fn need(&self, need: i32) -> i32 {
        if self.replay { need - self.gain } else { self.gain + self.node.seeds - need + 1 }
    }
}

/// The moves of the node being expanded.
#[derive(Default)]
struct Moves {
    /// By pit.
    children: [Child; MAX_PITS],
    /// The moves that are not yet decided.
    open: Pits,
    /// The best bound from the others. It answers for the node once it reaches the need.
    most: i32,
}

struct Prover<'a> {
    attempt: &'a Attempt<'a>,
    kalah: Kalah,
    /// The most seeds in the endgames.
    known: i32,
    /// How much deeper the recursion may go.
    levels: usize,
    nodes: u64,
}

impl Prover<'_> {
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
        let mut moves = Moves::default();
        self.play(node, need, &mut moves);
        if moves.most < need {
            self.look_up(need, &mut moves);
        }
        if moves.most < need {
            self.search(node, need, &mut moves)?;
        }
        Some(moves.most)
    }

    /// Plays each move, and decides those that end the game or store enough at once.
    #[inline(always)]
    fn play(&self, node: &Node, need: i32, moves: &mut Moves) {
        for pit in self.kalah.legal(node.board).rev() {
            let ply = self.kalah.play(node.board, pit);
            let (board, gain) = (ply.next().pits(), i32::from(ply.board.own.store()));
            if self.kalah.is_over(board) {
                moves.most = moves.most.max(swept(ply.board).own.store().into());
            } else if gain >= need {
                moves.most = gain;
                return;
            } else {
                let child = &mut moves.children[pit];
                (child.node.board, child.node.seeds) = (board, node.seeds - gain);
                (child.gain, child.replay) = (gain, ply.replay);
                moves.open = moves.open.with(pit);
            }
        }
    }

    /// Decides the moves that the endgames or the transpositions know enough of.
    #[inline(always)]
    fn look_up(&self, need: i32, moves: &mut Moves) {
        let endgames = self.attempt.endgames;
        // Start every load before any is needed, so that their cache misses overlap.
        for pit in moves.open.rev() {
            let Child { node, cell, .. } = &mut moves.children[pit];
            if node.seeds <= self.known {
                *cell = endgames.find(node.board);
            } else if let Some(key) = Key::new(endgames.ranks(), node.board) {
                self.transpositions(node).prefetch(key);
                node.key = Some(key);
            }
        }
        for pit in moves.open.rev() {
            let child = &moves.children[pit];
            let answer = if child.node.seeds <= self.known {
                Some(endgames.share(child.cell))
            } else {
                self.recall(&child.node).answer(child.need(need))
            };
            if let Some(bound) = answer {
                moves.most = moves.most.max(child.for_parent(bound));
                moves.open = moves.open.without(Pits::only(pit));
                if moves.most >= need {
                    return;
                }
            }
        }
    }

    /// Searches the open moves, replays first, until one reaches the need.
    #[inline(always)]
    fn search(&mut self, node: &Node, need: i32, moves: &mut Moves) -> Option<()> {
        let (kalah, Moves { children, open, most }) = (self.kalah, moves);
        let rank = |pit: usize| {
            promise(kalah, node.board, pit, children[pit].gain, children[pit].node.board)
        };
        let busy = self.attempt.busy.as_ref().filter(|_| node.seeds >= self.known + SHARED);
        let mut queue = Queue::new(*open, open.such_that(|pit| children[pit].replay));
        while *most < need
            && let Some(pit) = queue.take(rank)
        {
            let child = &children[pit];
            let mark = busy.zip(child.node.key);
            if let Some((busy, Key(hash))) = mark {
                // Another thread may have answered meanwhile.
                if let Some(bound) = self.recall(node).answer(need) {
                    *most = bound;
                    break;
                }
                if busy.contains(hash) && queue.put_off(pit) {
                    continue;
                }
                busy.enter(hash);
            }
            let bound = self.bound(&child.node, child.need(need))?;
            if let Some((busy, Key(hash))) = mark {
                busy.leave(hash);
            }
            *most = child.for_parent(bound).max(*most);
        }
        Some(())
    }

    /// What earlier proofs tell of a node's share.
    #[inline(always)]
    fn recall(&self, node: &Node) -> Range {
        let unknown = Range { lower: 0, upper: node.seeds };
        node.key.map_or(unknown, |key| self.transpositions(node).range(key, node.seeds))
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
