//! What is known about a position without searching it: proven bounds, and a static evaluation.
//!
//! Oware's tablebase assumes an empty history, but in a game a return to an earlier position can
//! end play. A side's gain still holds unless it had a greater [`Advantage`] in such a position.

use super::score::{Eval, UNIT, USUAL_ERROR};
use super::static_eval::StaticEval;
use crate::alphabeta::Bounds;
use crate::board::Board;
use crate::game::{Advance, Position, RepetitionHistory, Side};
use crate::tablebase::{Advantage, Tablebase};

/// With `cycle="sweep"`, the bonus for having more seeds in one's row where the tablebase's gain is
/// 0. Such play is likely to end in a repetition, at which each side takes its own row. The bonus
/// steers the search to positions in which a repetition would favour the mover.
const FULLER_ROW_BONUS: i32 = UNIT / 4;
/// The error of a tablebase value with `cycle="sweep"`. It is small, so that the search soon prunes
/// moves that give up seeds, and spends its time on how the cycle will end.
const SWEEP_ERROR: i32 = UNIT / 8;

/// What the tablebase proves under the rules of a search.
#[derive(Clone, Copy, PartialEq)]
enum Proves {
    Value,
    Winner,
    /// With `cycle="sweep"`, the tablebase gives only estimates.
    Nothing,
}

/// A summary of the positions before a node that could still be repeated.
#[derive(Clone, Copy, Default)]
pub struct HistorySummary {
    /// A hash of those positions, or 0 if there are none.
    pub hash: u64,
    /// The greatest advantage that each side has had in them.
    best_advantage: [Advantage; 2],
}

pub struct Evaluator<'a> {
    pub static_eval: StaticEval,
    tablebase: Option<&'a Tablebase>,
    /// The tablebase's seed count when the search began. Levels that are added later are ignored.
    tablebase_seeds: u8,
    proves: Proves,
    /// The seeds in play at the root, in a game whose positions can repeat.
    root_seeds: Option<u8>,
}

impl<'a> Evaluator<'a> {
    pub fn new(root: Position, tablebase: Option<&'a Tablebase>) -> Self {
        let rules = root.rules();
        let proves = match (rules.has_exact_tablebase(), rules.has_tablebase_of_same_winner()) {
            (true, _) => Proves::Value,
            (false, true) => Proves::Winner,
            (false, false) => Proves::Nothing,
        };
        Self {
            static_eval: StaticEval::new(rules),
            tablebase,
            tablebase_seeds: tablebase.map_or(0, Tablebase::seeds) as u8,
            proves,
            root_seeds: rules.can_repeat().then_some(root.board().in_play()),
        }
    }

    /// The tablebase, if it holds a board.
    pub fn tablebase(&self, board: Board) -> Option<&'a Tablebase> {
        self.tablebase.filter(|_| (1..=self.tablebase_seeds).contains(&board.in_play()))
    }

    /// The tablebase, if it holds a board and proves something under these rules.
    #[inline(always)]
    pub fn proving_tablebase(&self, board: Board) -> Option<&'a Tablebase> {
        self.tablebase(board).filter(|_| self.proves != Proves::Nothing)
    }

    /// The summary for the `root`, at which `history` ends.
    pub fn summarize(&self, root: Position, history: &RepetitionHistory) -> HistorySummary {
        // The last position is the root itself, which is left out.
        let (mut summary, mut positions) =
            (HistorySummary::default(), history.positions(root).peekable());
        while let Some(position) = positions.next().filter(|_| positions.peek().is_some()) {
            summary = self.extended(summary, position);
        }
        summary
    }

    /// The summary after a move from `position`. `None` if no earlier position can be repeated.
    #[inline(always)]
    pub fn summary_after(
        &self,
        summary: HistorySummary,
        position: Position,
        next: &Advance,
    ) -> Option<HistorySummary> {
        let is_reversible = next.captured == 0 && position.rules().can_repeat();
        is_reversible.then(|| self.extended(summary, position))
    }

    #[inline(always)]
    fn extended(&self, mut summary: HistorySummary, position: Position) -> HistorySummary {
        let board = position.board();
        // The hash is a sum, since the order of the earlier positions does not matter.
        summary.hash = summary.hash.wrapping_add(board.fingerprint(position.turn() as u64));
        if let Some(tablebase) = self.proving_tablebase(board)
            && let Some((side, advantage)) = tablebase.advantage(position, tablebase.gain(board))
        {
            let best = &mut summary.best_advantage[side as usize];
            *best = advantage.max(*best);
        }
        summary
    }

    /// Proven bounds on the mover's value, in seeds.
    #[inline(always)]
    pub fn bounds(&self, position: Position, history: &HistorySummary) -> Bounds {
        let board = position.board();
        let (lead, by_seeds) = (board.lead(), Bounds::by_stores(board));
        let Some(tablebase) = self.proving_tablebase(board) else { return by_seeds };

        let gain = tablebase.gain(board);
        let was_better_before =
            |(side, now): (Side, _)| now < history.best_advantage[side as usize];
        let is_safe = history.hash == 0
            || !tablebase.advantage(position, gain).is_some_and(was_better_before);
        let Bounds { lower, upper } =
            Bounds::between(lead + gain, lead + gain * i32::from(is_safe));
        if self.proves == Proves::Value {
            return Bounds { lower, upper };
        }
        // Only the winner is proven: a win is at least +1, a draw is 0, and a loss is at most -1.
        Bounds {
            lower: if lower < 0 { by_seeds.lower } else { by_seeds.lower.max(lower.min(1)) },
            upper: if upper > 0 { by_seeds.upper } else { by_seeds.upper.min(upper.max(-1)) },
        }
    }

    /// An estimate of the mover's value.
    #[inline(always)]
    pub fn evaluate(&mut self, board: Board) -> Eval {
        let lead = UNIT * board.lead();
        if let Some(tablebase) = self.tablebase(board) {
            let error = if self.proves == Proves::Nothing { SWEEP_ERROR } else { USUAL_ERROR };
            Eval { value: lead + self.gain_by_tablebase(tablebase, board), error }
        } else if board.in_play() == 0 {
            Eval { value: lead, error: USUAL_ERROR }
        } else {
            let gain = self.static_eval.gain(board);
            Eval { value: lead + gain.value, ..gain }
        }
    }

    /// The tablebase's gain in [`UNIT`]s, adjusted by less than half a seed to break ties.
    #[inline(always)]
    fn gain_by_tablebase(&self, tablebase: &Tablebase, board: Board) -> i32 {
        let gain = tablebase.gain(board);
        if gain == 0 && self.proves == Proves::Nothing {
            let row_lead = i32::from(board.own.in_play()) - i32::from(board.other.in_play());
            FULLER_ROW_BONUS * row_lead.signum()
        } else if self.root_seeds == Some(board.in_play()) {
            // Before any capture since the root, prefer the sooner gain, or the gaining side could
            // shuffle between equal positions until one repeats. That side may still delay a last
            // capture that costs it `FULLER_ROW_BONUS`; forbidding the delay plays no better.
            let penalty = (1 + tablebase.distance(board, gain)).min(UNIT / 2 - 1);
            UNIT * gain - penalty * gain.signum()
        } else {
            UNIT * gain
        }
    }
}
