//! The top of a proof, which the tasks' results build up.
//!
//! A position whose task ran out of nodes is *split*: from then on its share follows from its moves.

use std::collections::{HashMap, HashSet};

use crate::board::Board;
use crate::engine::exact::order::{bargain, promise};
use crate::engine::exact::{Claim, Link, Range};
use crate::network::UNIT;
use crate::network::cost::{self, CostNetwork};
use crate::rules::kalah::Kalah;
use crate::rules::swept;

/// What one task proved, which may be nothing.
#[derive(Clone, Copy)]
pub struct Proof {
    /// What it was asked.
    pub claim: Claim,
    /// It leaves the claim open if the task ran out of nodes.
    pub share: Range,
    /// The positions that it expanded.
    pub nodes: u64,
}

/// A move that does not end the game.
struct Branch {
    pit: usize,
    link: Link,
    /// The claim after the move, which decides whether the move succeeds.
    claim: Claim,
}

pub struct Tree {
    kalah: Kalah,
    /// The most seeds in a worker's endgames.
    known: i32,
    shares: HashMap<Board, Range>,
    split: HashSet<Board>,
}

impl Tree {
    pub fn new(kalah: Kalah, known: usize) -> Self {
        Self { kalah, known: known as i32, shares: HashMap::new(), split: HashSet::new() }
    }

    pub fn add(&mut self, Proof { claim, share, .. }: Proof) {
        self.narrow(claim.board, share);
        if share.answer(claim.need).is_none() {
            self.split.insert(claim.board);
        }
    }

    /// The bound that decides a claim, if the proofs so far give one.
    pub fn bound(&mut self, claim: Claim) -> Option<i32> {
        self.back_up(claim, &mut HashSet::new()).answer(claim.need)
    }

    /// The tasks that could help to decide a claim which has no [`Self::bound`]. Those that are
    /// likeliest to be needed come first.
    pub fn tasks(&self, claim: Claim) -> Vec<Claim> {
        let (mut tasks, mut seen, mut stack) = (Vec::new(), HashSet::new(), vec![(claim, 1.0)]);
        while let Some((claim, needed)) = stack.pop() {
            if !seen.insert(claim) {
                continue;
            } else if !self.split.contains(&claim.board) {
                tasks.push((claim, needed));
                continue;
            }
            // A move is needed only if the likeliest of those before it fails.
            let (first, mut best) = (stack.len(), 0.0);
            for (claim, chance) in self.open_moves(claim) {
                stack.push((claim, needed * (1.0 - best)));
                best = chance.max(best);
            }
            stack[first..].reverse();
        }
        tasks.sort_by(|a, b| f64::total_cmp(&b.1, &a.1));
        tasks.into_iter().map(|(claim, _)| claim).collect()
    }

    fn share(&self, board: Board) -> Range {
        self.shares.get(&board).copied().unwrap_or(Range::any(board.in_play().into()))
    }

    fn narrow(&mut self, board: Board, Range { lower, upper }: Range) -> Range {
        let old = self.share(board);
        let share = Range { lower: lower.max(old.lower), upper: upper.min(old.upper) };
        self.shares.insert(board, share);
        share
    }

    /// A claim's share, narrowed by all that is proven below it.
    fn back_up(&mut self, claim: Claim, seen: &mut HashSet<Claim>) -> Range {
        let (board, share) = (claim.board, self.share(claim.board));
        if share.answer(claim.need).is_some() || !self.split.contains(&board) || !seen.insert(claim)
        {
            return share;
        }
        let (ended, branches) = self.moves(claim);
        let mut best = Range { lower: ended, upper: ended };
        for Branch { link, claim, .. } in branches {
            let Range { lower, upper } = self.back_up(claim, seen);
            let (a, b) = (link.share_before(lower), link.share_before(upper));
            best = Range { lower: a.min(b).max(best.lower), upper: a.max(b).max(best.upper) };
        }
        self.narrow(board, best)
    }

    /// The best share of the moves that end the game, or 0, and the other moves.
    fn moves(&self, Claim { board, need }: Claim) -> (i32, Vec<Branch>) {
        let (mut ended, mut branches) = (0, Vec::new());
        for pit in self.kalah.legal(board) {
            let ply = self.kalah.play(board, pit);
            let (child, gain) = (ply.next().pits(), i32::from(ply.board.own.store()));
            if self.kalah.is_over(child) {
                ended = ended.max(swept(ply.board).own.store().into());
            } else {
                let link = Link { seeds: board.in_play().into(), gain, is_replay: ply.replay };
                let claim = Claim { board: child, need: link.need_after(need) };
                branches.push(Branch { pit, link, claim });
            }
        }
        (ended, branches)
    }

    /// The claims of the undecided moves, each with its chance of success. They are in a worker's
    /// order, so that one which ran out of nodes can go on where it was.
    fn open_moves(&self, parent: Claim) -> Vec<(Claim, f64)> {
        let (kalah, network) = (self.kalah, CostNetwork::of(self.kalah));
        let judge = |Branch { pit, link: Link { gain, is_replay, .. }, claim }| {
            let Claim { board, need } = claim;
            let (rank, odds) = match network {
                Some(network) => {
                    let known = self.known.min(i32::from(board.in_play()) - 1);
                    let forecast = network.forecast(cost::Query { board, need, known });
                    let odds = if is_replay { forecast.odds } else { -forecast.odds };
                    (bargain(forecast, pit, is_replay), odds)
                }
                None if is_replay => (i32::MAX, 0),
                None => (promise(kalah, kalah.pits(), parent.board, pit, gain, board), 0),
            };
            (rank, claim, 1.0 / (1.0 + (-f64::from(odds) / f64::from(UNIT)).exp2()))
        };
        let is_open =
            |Branch { claim, .. }: &Branch| self.share(claim.board).answer(claim.need).is_none();
        let mut moves: Vec<_> =
            self.moves(parent).1.into_iter().filter(is_open).map(judge).collect();
        moves.sort_by_key(|&(rank, ..)| rank);
        moves.into_iter().rev().map(|(_, claim, chance)| (claim, chance)).collect()
    }
}
