//! Oware. Stores are not sown, and the emptied pit is skipped. A last seed that makes 2 or 3 in the
//! opponent's row captures that pit and the run of 2s and 3s before it, subject to [`GrandSlam`]. A
//! bare opponent must be fed. The game ends at a majority, with no legal move, or by repetition
//! (see [`crate::game::RepetitionHistory`]). The default options are the Abapa rules.

use super::ending::{split, swept};
use super::{
    Choice, IllegalReason, Lift, PLAIN_PITS, Ply, Reason, Setting, Trace, Value, has_majority,
};
use crate::board::{Board, Effect, EffectTables, Effects, Pits, Place, Route, Row, Whose};

/// The largest allowed [`Options::repeats`].
pub const MAX_REPEATS: u8 = 100;

pub const ROUTE: Route = Route::PitsOnly;

/// A pit is captured with this many seeds, or one more.
pub const PREY: u8 = 2;

static EFFECTS: EffectTables = EffectTables::new(ROUTE, Whose::Own);

/// What becomes of a move that would capture all the opponent's seeds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum GrandSlam {
    #[default]
    NoCapture,
    /// It captures them, which leaves the opponent no move.
    Capture,
    /// It is illegal, unless every move is one; then it captures.
    Forbidden,
}

impl Choice for GrandSlam {
    const NAME: &str = "grand_slam";
    const WORDS: &[(Self, &str)] = &[
        (Self::NoCapture, "no_capture"),
        (Self::Capture, "capture"),
        (Self::Forbidden, "forbidden"),
    ];
}

impl GrandSlam {
    /// Whether a capture stands, given whether it takes the opponent's whole row. It has no branch.
    #[inline(always)]
    pub fn takes(self, is_whole_row: bool) -> bool {
        !is_whole_row | (self != Self::NoCapture)
    }
}

/// Who gets the seeds in play when repetition ends the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cycle {
    /// Each side takes its own row, as at any other end.
    #[default]
    Sweep,
    /// Each side takes half.
    Split,
}

impl Choice for Cycle {
    const NAME: &str = "cycle";
    const WORDS: &[(Self, &str)] = &[(Self::Sweep, "sweep"), (Self::Split, "split")];
}

/// The ways in which games of Oware differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// Whether a store of more than half the seeds ends the game.
    pub end_at_majority: bool,
    /// The rule for capturing a whole row.
    pub grand_slam: GrandSlam,
    /// Who gets the seeds in play when repetition ends the game.
    pub cycle: Cycle,
    /// How often a position must come back to end the game, from 1 to [`MAX_REPEATS`].
    pub repeats: u8,
}

impl Default for Options {
    fn default() -> Self {
        let (grand_slam, cycle) = Default::default();
        Self { end_at_majority: true, grand_slam, cycle, repeats: 1 }
    }
}

impl Options {
    pub(super) fn settings(self) -> Vec<Setting> {
        vec![
            Setting { name: "end_at_majority", value: Value::Flag(self.end_at_majority) },
            self.grand_slam.setting(),
            self.cycle.setting(),
            Setting { name: "repeats", value: Value::Number(self.repeats) },
        ]
    }
}

/// Oware's move generator, for one size and set of options.
#[derive(Clone, Copy)]
pub struct Oware {
    effects: &'static Effects,
    pits: u8,
    options: Options,
}

impl Oware {
    pub(super) fn new(pits: usize, options: Options) -> Self {
        Self { effects: EFFECTS.get(pits), pits: pits as u8, options }
    }

    pub fn options(self) -> Options {
        self.options
    }

    /// Whether the game has at most [`PLAIN_PITS`] pits, and does not forbid grand slams.
    pub fn is_plain(self) -> bool {
        self.options.grand_slam != GrandSlam::Forbidden && usize::from(self.pits) <= PLAIN_PITS
    }

    /// Why the game has ended, as far as the board alone tells.
    #[inline(always)]
    pub fn ending(self, board: Board) -> Option<Reason> {
        if self.options.end_at_majority && has_majority(board) {
            Some(Reason::Majority)
        } else {
            // Only a bare row can leave the mover without a move.
            let may_be_stuck = board.own.is_bare() | board.other.is_bare();
            (may_be_stuck && self.sowable(board).is_empty()).then_some(Reason::NoMove)
        }
    }

    /// The final board of a game that has an [`Self::ending`].
    pub fn swept(self, board: Board) -> Board {
        swept(board)
    }

    /// The final board, if a `board` that has already occurred `times_before` times ends the game.
    pub fn end_by_repetition(self, board: Board, times_before: u8) -> Option<Board> {
        (times_before >= self.options.repeats).then(|| match self.options.cycle {
            Cycle::Sweep => swept(board),
            Cycle::Split => split(board),
        })
    }

    #[inline(always)]
    pub fn legal(self, board: Board) -> Pits {
        let sowable = self.sowable(board);
        if self.options.grand_slam == GrandSlam::Forbidden {
            return self.without_grand_slams(board, sowable);
        }
        sowable
    }

    pub fn illegal_reason(self, board: Board, pit: usize) -> Option<IllegalReason> {
        if !self.sowable(board).contains(pit) {
            return Some(IllegalReason::Starves);
        }
        (!self.legal(board).contains(pit)).then_some(IllegalReason::GrandSlam)
    }

    /// Plays a legal move.
    #[inline(always)]
    pub fn play(self, board: Board, pit: usize) -> Ply {
        let ply = self.play_capturing(board, pit);
        if !self.options.grand_slam.takes(ply.board.other.is_bare()) {
            return Ply { board: self.effect(board, pit).on(board), captured: 0, replay: false };
        }
        ply
    }

    /// Unmove generation: calls `found` with each board from which a legal move leads to `next`
    /// without a capture. Each board is from its own mover's side, and holds fewer than 128 seeds.
    #[inline(always)]
    pub fn quiet_parents(self, next: Board, mut found: impl FnMut(Board)) {
        // A legal move that captures nothing leaves the opponent seeds, and its own pit empty.
        let sown = next.flipped();
        if sown.other.is_bare() {
            return;
        }
        for pit in Pits::all(self.pits.into()).without(sown.own.occupied()) {
            for effect in self.effects[1..].iter().map(|effects| &effects[pit]) {
                let Some(board) = effect.undo(sown) else { break };
                if prey(effect, sown) == Row::EMPTY || self.play(board, pit).captured == 0 {
                    found(board);
                }
            }
        }
    }

    pub(super) fn trace(self, board: Board, pit: usize) -> Trace {
        let effect = self.effect(board, pit);
        let prey = prey(effect, effect.on(board));
        let spared = prey != Row::EMPTY && self.play(board, pit).captured == 0;
        Trace {
            lifts: vec![Lift::new(ROUTE, self.pits.into(), Place::Own(pit), board.own.get(pit))],
            captured: Board { own: Row::EMPTY, other: if spared { Row::EMPTY } else { prey } },
            spared,
            ..Trace::default()
        }
    }

    /// The occupied pits, or if the opponent is bare, only those that feed it. Unless this set is
    /// empty, some move is legal.
    #[inline(always)]
    fn sowable(self, board: Board) -> Pits {
        let occupied = board.own.occupied();
        if !board.other.is_bare() {
            return occupied;
        }
        occupied.such_that(|pit| self.effect(board, pit).feeds())
    }

    /// The `moves` that are not grand slams, or all of them if every one is.
    #[inline(never)]
    fn without_grand_slams(self, board: Board, moves: Pits) -> Pits {
        let others = moves.such_that(|pit| !self.play_capturing(board, pit).board.other.is_bare());
        if others.is_empty() { moves } else { others }
    }

    /// Plays a move and makes its capture, even if that is a grand slam.
    #[inline(always)]
    fn play_capturing(self, board: Board, pit: usize) -> Ply {
        let effect = self.effect(board, pit);
        let sown = effect.on(board);
        let prey = prey(effect, sown);
        let captured = prey.total();
        let board =
            Board { own: sown.own.plus(Row::STORE, captured), other: sown.other.without(prey) };
        Ply { board, captured, replay: false }
    }

    fn effect(self, board: Board, pit: usize) -> &'static Effect {
        &self.effects[usize::from(board.own.get(pit))][pit]
    }
}

/// The seeds that a sowing captures, before the [`GrandSlam`] rule is applied.
fn prey(effect: &Effect, sown: Board) -> Row {
    effect.run_to_last_seed::<PREY>(sown)
}
