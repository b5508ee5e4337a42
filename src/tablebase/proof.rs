//! Proves what a side can force in an ending of Oware, whichever position repeats.
//!
//! A repetition ends the game, so a result can depend on the whole path to a position. This search
//! avoids that by asking for more than the rules do. Call a position *good* if the side would reach
//! its target should the game end there. The side must have a way to play in which every cycle
//! holds only good positions (a co-Büchi condition). Such a proof holds on every path, so each
//! position is searched only once in a pass.
//!
//! The search gives up wherever the tablebase's value falls short of the target. With
//! `cycle="split"` it still finds every gain that can be forced. Otherwise a failure proves nothing.

use rustc_hash::FxHashMap;

use super::{Advantage, Tablebase};
use crate::board::{MAX_PITS, Pits};
use crate::error::{Error, Result};
use crate::game::{Advance, Position, RepetitionHistory, Side};
use crate::runtime::{Limits, with_stack};

/// With so few seeds in play, it pays to try each path on its own where that search has failed.
const FEW_SEEDS: u8 = 4;
/// The most positions to expand on the paths from one position.
const MAX_PATH_NODES: u32 = 10_000;
/// The limits are checked once in this many positions.
const NODES_PER_CHECK: u64 = 256;
/// The most memory for each position in [`Proofs`], while its table grows.
const BYTES_PER_POSITION: usize = 60;

/// What is known of a position. A higher state is better for the side:
///
/// - 0 is not searched, and 1 plus the number of a pass is not proven in that pass.
/// - [`ASSUMES`] plus an index into [`Prover::pending`] is proven if that position is.
type State = u32;
const ASSUMES: State = 1 << 31;
const PROVEN: State = State::MAX;

/// What the provers of one root have found. A proof that was stopped goes on from it.
#[derive(Default)]
pub struct Proofs {
    states: FxHashMap<u64, State>,
    pass: u32,
    /// Whether this pass has proven a position. Its failures may then be out of date.
    has_progressed: bool,
    /// The positions expanded so far.
    pub nodes: u64,
    /// The most memory for the states, if there is a limit.
    pub max_bytes: Option<usize>,
}

/// A search for a way in which one side ends with a value of at least its target.
pub struct Prover<'a> {
    tablebase: &'a Tablebase,
    root: Position,
    history: &'a RepetitionHistory,
    side: Side,
    /// Where a majority ends the game, the tablebase knows only the winner, so this must be 0 or 1.
    target: i32,
    limits: Limits<'a>,
    /// The positions that have come so often that one more visit ends the game.
    fatal: FxHashMap<Position, u8>,
    /// From this advantage on, the side's perfect play meets none of them.
    safe_advantage: Advantage,
    proofs: &'a mut Proofs,
    /// The keys of the positions on the path, and of those whose proofs assume one of them, as in
    /// Tarjan's algorithm for strongly connected components.
    pending: Vec<u64>,
}

impl<'a> Prover<'a> {
    /// A prover for a `root` in the tablebase, at which `history` ends.
    pub fn new(
        tablebase: &'a Tablebase,
        root: Position,
        history: &'a RepetitionHistory,
        (side, target): (Side, i32),
        proofs: &'a mut Proofs,
        limits: Limits<'a>,
    ) -> Self {
        let mut fatal = FxHashMap::<Position, u8>::default();
        for position in history.positions(root) {
            let visits = fatal.entry(position).or_default();
            *visits = visits.saturating_add(1);
        }
        fatal.retain(|at, &mut visits| at.rules().end_by_repetition(at.board(), visits).is_some());
        let advantages =
            fatal.keys().filter_map(|&at| tablebase.advantage(at, tablebase.gain(at.board())));
        let own = advantages.filter(|&(gainer, _)| gainer == side).map(|(_, advantage)| advantage);
        let (safe_advantage, pending) = (own.max().unwrap_or_default(), Vec::new());
        Self {
            tablebase,
            root,
            history,
            side,
            target,
            limits,
            fatal,
            safe_advantage,
            proofs,
            pending,
        }
    }

    /// Whether the side is proven to reach its target from the root.
    pub fn succeeds(&mut self) -> Result<bool> {
        let is_sides_move = self.root.turn() == self.side;
        for pit in self.moves(self.root) {
            if self.succeeds_after(pit)? == is_sides_move {
                return Ok(is_sides_move);
            }
        }
        Ok(!is_sides_move)
    }

    /// The same after the move `pit` at the root.
    pub fn succeeds_after(&mut self, pit: usize) -> Result<bool> {
        // A pass counts a position that it is still searching as a failure, unless the cycle back
        // to it is good. If that position is proven later, another pass is needed.
        while self.search_move(self.root, pit, 0).inspect_err(|_| self.settle(0, 0))? != PROVEN {
            if !std::mem::take(&mut self.proofs.has_progressed) {
                let has_few_seeds = self.root.board().in_play() <= FEW_SEEDS;
                return Ok(has_few_seeds && self.try_paths(self.root, pit, self.history.clone())?);
            }
            self.proofs.pass += 1;
        }
        Ok(true)
    }

    /// The state after a move. It may assume only the pending positions from the index `floor` on,
    /// since a cycle through an earlier one would not be good.
    fn search_move(&mut self, from: Position, pit: usize, floor: u32) -> Result<State> {
        let Advance { position: next, captured, .. } = from.advance_unchecked(pit);
        let (failed, seeds) = (self.proofs.pass + 1, next.board().in_play());
        let (may_repeat_history, is_good) =
            (seeds == self.root.board().in_play(), self.is_good(next));
        if next.is_over() || (may_repeat_history && self.fatal.contains_key(&next)) {
            return Ok(if is_good { PROVEN } else { failed });
        } else if self.is_decided(next) {
            return Ok(PROVEN);
        }
        // No move of the opponent can lower the tablebase's value, so only the root's need a look.
        if (from.turn() == self.side || from == self.root) && !self.is_promised(next) {
            return Ok(failed);
        } else if from.rules().has_tablebase_of_same_winner()
            && (!may_repeat_history || is_good || self.is_safe(next))
        {
            return Ok(PROVEN);
        }
        let state = with_stack(|| self.search(next, is_good, floor))?;
        if state != failed || seeds > FEW_SEEDS || captured == 0 {
            return Ok(state);
        }
        // The capture has cleared the history, so the result of all paths from here can be kept. It
        // has a key of its own, because it does not hold after a quiet move to the same position.
        let key = self.key(next) | 1 << 63;
        if !self.proofs.states.contains_key(&key) {
            let is_proven = self.try_paths(from, pit, RepetitionHistory::new(from))?;
            self.proofs.states.insert(key, if is_proven { PROVEN } else { 0 });
        }
        Ok(failed.max(self.proofs.states[&key]))
    }

    fn search(&mut self, position: Position, is_good: bool, floor: u32) -> Result<State> {
        let (key, index) = (self.key(position), self.pending.len() as u32);
        let failed = self.proofs.pass + 1;
        match self.proofs.states.entry(key).or_default() {
            &mut state if state >= ASSUMES + floor => return Ok(state),
            &mut state if state >= failed => return Ok(failed),
            state => *state = ASSUMES + index,
        }
        self.pending.push(key);
        self.count_node()?;

        // The side needs one move that succeeds, and its opponent one that fails.
        let (is_sides_move, mut state) = (position.turn() == self.side, PROVEN);
        for pit in self.moves(position) {
            let after = self.search_move(position, pit, if is_good { floor } else { index + 1 })?;
            state = if is_sides_move { after } else { state.min(after) };
            if (state != failed) == is_sides_move {
                break;
            }
        }

        if state == failed {
            self.settle(index, 0);
            self.proofs.states.insert(key, failed);
        } else if state >= ASSUMES + index {
            // The proofs from here on assume nothing but each other.
            (state, self.proofs.has_progressed) = (PROVEN, true);
            self.settle(index, PROVEN);
        }
        Ok(state)
    }

    /// Gives this `state` to the pending positions from the `index` on.
    fn settle(&mut self, index: u32, state: State) {
        for key in self.pending.drain(index as usize..) {
            self.proofs.states.insert(key, state);
        }
    }

    /// Whether a plain search of the real game proves the target after a move.
    fn try_paths(
        &self,
        from: Position,
        pit: usize,
        mut history: RepetitionHistory,
    ) -> Result<bool> {
        self.limits.check()?;
        Ok(self.follow_paths(from, pit, &mut history, &mut { MAX_PATH_NODES }))
    }

    fn follow_paths(
        &self,
        from: Position,
        pit: usize,
        history: &mut RepetitionHistory,
        nodes_left: &mut u32,
    ) -> bool {
        let next = history.advance_unchecked(from, pit).position;
        let succeeds = if next.is_over() || *nodes_left == 0 || !self.is_promised(next) {
            self.is_decided(next)
        } else {
            *nodes_left -= 1;
            let follow = |pit| with_stack(|| self.follow_paths(next, pit, history, nodes_left));
            let mut pits = self.moves(next);
            if next.turn() == self.side { pits.any(follow) } else { pits.all(follow) }
        };
        history.undo();
        succeeds
    }

    /// The legal moves. The side's come by the tablebase's value and the shortest way to its gain.
    /// Among equals it leaves its opponent the fewest seeds, and so the fewest moves to answer.
    fn moves(&self, position: Position) -> impl Iterator<Item = usize> + use<> {
        let cost = |pit| {
            let Advance { position: next, captured, .. } = position.advance_unchecked(pit);
            let (board, gain) = (next.board(), self.tablebase.gain(next.board()));
            let distance = if gain < 0 { self.tablebase.distance(board, gain) } else { 0 };
            let value = board.lead() + gain;
            (!self.is_decided(next), value, u8::MAX - captured, distance, board.own.in_play())
        };
        let (mut costs, mut left) = ([Default::default(); MAX_PITS], position.legal());
        if position.turn() == self.side && left.has_several() {
            left.for_each(|pit| costs[pit] = cost(pit));
        }
        std::iter::from_fn(move || {
            let best = left.min_by_key(|&pit| costs[pit])?;
            left = left.without(Pits::only(best));
            Some(best)
        })
    }

    fn count_node(&mut self) -> Result<()> {
        let Proofs { nodes, states, max_bytes, .. } = self.proofs;
        *nodes += 1;
        if !nodes.is_multiple_of(NODES_PER_CHECK) {
            return Ok(());
        } else if max_bytes.is_some_and(|bytes| BYTES_PER_POSITION * states.len() > bytes)
            || states.try_reserve(MAX_PITS * NODES_PER_CHECK as usize).is_err()
        {
            return Err(Error::Memory("not enough memory to prove this ending".to_owned()));
        }
        Ok(self.limits.check()?)
    }

    /// How far a `value` for the mover is above the side's target.
    fn surplus(&self, position: Position, value: i32) -> i32 {
        (if position.turn() == self.side { value } else { -value }) - self.target
    }

    /// Whether the side reaches its target even if its opponent takes every seed in play.
    fn is_decided(&self, position: Position) -> bool {
        self.surplus(position, position.board().lead()) >= position.board().in_play().into()
    }

    fn is_good(&self, position: Position) -> bool {
        let end = position.rules().end_by_repetition(position.board(), u8::MAX);
        end.is_some_and(|board| self.surplus(position, board.lead()) >= 0)
    }

    fn is_promised(&self, position: Position) -> bool {
        self.surplus(position, self.tablebase.value(position.board())) >= 0
    }

    /// Whether the side's gain holds in spite of the history, where the tablebase promises it one.
    fn is_safe(&self, position: Position) -> bool {
        let advantage = self.tablebase.advantage(position, self.tablebase.gain(position.board()));
        advantage.is_some_and(|(_, advantage)| advantage >= self.safe_advantage)
    }

    /// Who moves, which side this is, what it has yet to gain, and the pits.
    fn key(&self, position: Position) -> u64 {
        let sides = 2 * position.turn() as u64 + self.side as u64;
        let surplus = self.surplus(position, position.board().lead()) as u16;
        sides << 60 | u64::from(surplus) << 44 | self.tablebase.index.of(position.board()) as u64
    }
}
