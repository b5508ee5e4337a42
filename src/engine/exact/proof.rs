//! The exact search: can the mover get at least `need` of the seeds in play?
//!
//! Boards here have empty stores, and every score is a share (see [`crate::endgames`]) of the side
//! to move. After a replay that side is the same, so its child's share adds; otherwise it subtracts.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::transpositions::{Key, Table};
use crate::board::{Board, MAX_PITS};
use crate::endgames::Endgames;
use crate::engine::busy::Busy;
use crate::engine::run::{POLL, Run};
use crate::rules::kalah::Kalah;
use crate::runtime::Stop;
use crate::runtime::memory::prefetch;

/// Positions within this many seeds of the endgames are many and cheap. They get a small table of
/// their own, which stays in the cache and keeps them from crowding the large one.
const NEAR: i32 = 2;
/// Nodes closer than this to the endgames are too small to share out.
const SHARED: i32 = 5;

/// What the threads of one attempt at a proof share.
pub struct Attempt<'a> {
    pub kalah: Kalah,
    pub endgames: &'a Endgames,
    pub table: &'a Table,
    pub near: &'a Table,
    pub run: Run<'a>,
    /// The attempt is given up when the call has counted this many nodes.
    pub node_limit: u64,
    pub busy: Option<Busy>,
    /// Set by the first thread to finish.
    pub ended: Stop,
}

impl Attempt<'_> {
    /// One thread's work on an unfinished board. See [`Prover::bound`].
    pub fn bound(&self, board: Board, need: i32) -> Option<i32> {
        let (seeds, key) = (board.in_play().into(), Key::new(&self.endgames.ranks, board));
        let mut prover = Prover { attempt: self, nodes: 0 };
        let bound = prover.bound(board, key, seeds, need);
        self.ended.set();
        self.run.progress.count(prover.nodes % POLL);
        bound
    }
}

/// A position after a move that does not end the game.
#[derive(Clone, Copy, Default)]
struct Child {
    board: Board,
    key: Option<Key>,
    /// The seeds that the move stored.
    gain: i32,
    pit: u8,
    replay: bool,
}

impl Child {
    /// The parent's share, or a bound on it, from the child's.
    #[inline]
    fn for_parent(&self, share: i32, seeds: i32) -> i32 {
        if self.replay { self.gain + share } else { seeds - share }
    }
}

struct Prover<'a> {
    attempt: &'a Attempt<'a>,
    nodes: u64,
}

impl Prover<'_> {
    /// A lower bound on the share if that is at least `need`, and otherwise an upper bound below
    /// `need`. `None` if the attempt was given up, in which case nothing unproven was recorded.
    fn bound(&mut self, board: Board, key: Option<Key>, seeds: i32, need: i32) -> Option<i32> {
        if let Some(bound) = self.known(key, seeds, need) {
            return Some(bound);
        }
        let before = self.nodes;
        self.count_node()?;
        let bound = self.expand(board, key, seeds, need)?;
        if let Some(key) = key {
            self.table(seeds).put(key, bound, bound >= need, self.nodes - before);
        }
        Some(bound)
    }

    #[inline(always)]
    fn table(&self, seeds: i32) -> &Table {
        if seeds <= self.attempt.endgames.seeds() + NEAR {
            self.attempt.near
        } else {
            self.attempt.table
        }
    }

    #[inline(always)]
    fn expand(&mut self, board: Board, key: Option<Key>, seeds: i32, need: i32) -> Option<i32> {
        let Attempt { kalah, endgames, .. } = *self.attempt;
        let mut most = 0;

        let mut children = [Child::default(); MAX_PITS];
        let mut cells: [Option<&AtomicU8>; MAX_PITS] = [None; MAX_PITS];
        let mut count = 0;
        for pit in Kalah::legal(board).rev() {
            let ply = kalah.play(board, pit);
            let gain = i32::from(ply.board.own.store());
            if Kalah::is_over(ply.board) {
                most = most.max(ply.board.own.total().into());
            } else if gain >= need {
                return Some(gain);
            } else {
                let board =
                    Board { own: ply.board.own.pits(), ..ply.board }.flipped_unless(ply.replay);
                children[count] =
                    Child { board, key: None, gain, pit: pit as u8, replay: ply.replay };
                count += 1;
            }
        }
        if most >= need {
            return Some(most);
        }

        // Start every load before any is needed, so that their cache misses overlap.
        for (child, cell) in children.iter_mut().zip(&mut cells).take(count) {
            if seeds - child.gain <= endgames.seeds() {
                prefetch(*cell.insert(endgames.cell(child.board)));
            } else {
                child.key = Key::new(&endgames.ranks, child.board)
                    .inspect(|&key| self.table(seeds - child.gain).prefetch(key));
            }
        }

        // A move that the tables already decide needs no search.
        // The rest are queued by index, replays first, with room to put each off once.
        let mut queue = [0i32; 2 * MAX_PITS];
        let (mut queued, mut replays) = (0, 0);
        for (index, (child, cell)) in children.iter().zip(cells).enumerate().take(count) {
            let (lower, upper) = match cell {
                Some(cell) => (cell.load(Relaxed).into(), cell.load(Relaxed).into()),
                None => self.bounds(child.key, seeds - child.gain),
            };
            let (a, b) = (child.for_parent(lower, seeds), child.for_parent(upper, seeds));
            if a.min(b) >= need {
                return Some(a.min(b));
            } else if a.max(b) < need {
                most = most.max(a.max(b));
            } else {
                queue[queued] = index as i32;
                if child.replay {
                    queue.swap(replays, queued);
                    replays += 1;
                }
                queued += 1;
            }
        }

        let busy = self.attempt.busy.as_ref().filter(|_| seeds >= endgames.seeds() + SHARED);
        let (first_pass, mut next) = (queued, 0);
        while next < queued {
            // A replay often settles the node, so the other moves are ranked only when reached.
            if next == replays && first_pass > next + 1 {
                for item in &mut queue[next..first_pass] {
                    *item |= -promise(kalah, board, &children[*item as usize]) << 3;
                }
                queue[next..first_pass].sort_unstable();
            }
            let child = &children[queue[next] as usize % 8];
            let mark = busy.zip(child.key);
            next += 1;
            if let Some((busy, Key(hash))) = mark {
                if let Some(bound) = self.known(key, seeds, need) {
                    return Some(bound);
                }
                if (2..=first_pass).contains(&next) && busy.contains(hash) {
                    queue[queued] = queue[next - 1];
                    queued += 1;
                    continue;
                }
                busy.enter(hash);
            }
            let child_need = if child.replay { need - child.gain } else { seeds - need + 1 };
            let bound = self.bound(child.board, child.key, seeds - child.gain, child_need)?;
            if let Some((busy, Key(hash))) = mark {
                busy.leave(hash);
            }
            most = most.max(child.for_parent(bound, seeds));
            if most >= need {
                break;
            }
        }
        Some(most)
    }

    /// The bound in the table that tells whether the share reaches `need`.
    #[inline]
    fn known(&self, key: Option<Key>, seeds: i32, need: i32) -> Option<i32> {
        let (lower, upper) = self.bounds(key, seeds);
        if lower >= need { Some(lower) } else { (upper < need).then_some(upper) }
    }

    #[inline(always)]
    fn bounds(&self, key: Option<Key>, seeds: i32) -> (i32, i32) {
        key.map_or((0, seeds), |key| self.table(seeds).bounds(key, seeds))
    }

    #[inline]
    fn count_node(&mut self) -> Option<()> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL) {
            let Attempt { run, node_limit, ended, .. } = self.attempt;
            run.progress.count(POLL);
            if ended.is_set() || run.progress.nodes() >= *node_limit || run.check().is_err() {
                return None;
            }
        }
        Some(())
    }
}

/// How early to try a move that is no replay. The weights are tuned for small trees, not for strong
/// play: a move that forces matters proves a bound far sooner than a better one that hoards seeds.
#[inline(always)]
fn promise(kalah: Kalah, parent: Board, child: &Child) -> i32 {
    let (after, pit) = (child.board.flipped(), usize::from(child.pit));
    let (mut replays, mut threat) = (0, 0);
    for pit in 0..MAX_PITS {
        let (ours, theirs) = (kalah.play(after, pit), kalah.play(child.board, pit));
        replays += 3 * i32::from(ours.replay) - 2 * i32::from(theirs.replay);
        threat = threat.max(ours.captured);
    }
    let given = after.other.in_play().saturating_sub(parent.other.in_play());
    let replies = Kalah::legal(child.board).len() as i32;
    32 * child.gain + 7 * pit as i32 + 3 * replays + 6 * i32::from(threat)
        - 3 * i32::from(given)
        - 2 * i32::from(parent.own.get(pit))
        - 4 * replies
}
