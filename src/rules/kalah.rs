//! Kalah. Seeds are sown through the mover's store, and a last seed there earns a replay. A last
//! seed in an empty pit of the mover's own captures as [`Capture`] says. The game ends as [`Ends`]
//! says. [`mangala`] is played here too, as standard Kalah with three rules changed.

use std::hint::select_unpredictable;

use super::{Choice, Lift, PLAIN_PITS, Ply, Reason, Setting, Trace, Value, ending, mangala};
use crate::board::{Board, Effect, EffectTables, Effects, Pits, Place, Route, Row, Whose};

pub const ROUTE: Route = Route::ThroughStore;

static EFFECTS: EffectTables = EffectTables::new(ROUTE, Whose::Own);
/// Only a relay sows from the opponent's row.
static EFFECTS_FROM_OTHER: EffectTables = EffectTables::new(ROUTE, Whose::Other);

/// What happens when the last seed lands in an empty pit of the mover's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Capture {
    /// The last seed and the facing seeds are captured, if there are any facing seeds.
    Standard,
    /// The last seed is captured with the facing seeds, even if there are none.
    Empty,
    None,
}

impl Choice for Capture {
    const NAME: &str = "capture";
    const WORDS: &[(Self, &str)] =
        &[(Self::Standard, "standard"), (Self::Empty, "empty"), (Self::None, "none")];
}

impl Capture {
    /// Whether a last seed that is alone in one of the mover's pits captures. It costs no branch.
    #[inline(always)]
    pub fn takes(self, faces_seeds: bool) -> bool {
        (self == Self::Empty) | (faces_seeds & (self == Self::Standard))
    }
}

/// The ways to play a move. They share one byte, so that one test finds the usual way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    /// One handful is sown.
    Single,
    /// The pit of the last seed, if it was occupied, is lifted and sown in the same move.
    Relay,
    /// The rules of [`mangala`] apply. No setting gives this: only [`Options::MANGALA`] has it.
    Mangala,
}

/// Which bare rows end the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ends {
    /// The game ends as soon as either row is bare.
    EitherRow,
    /// The game ends when the mover's row is bare, so the other row may be bare and sown again.
    Mover,
    /// The game ends when both rows are bare, as in Congkak. Until then, a bare side passes.
    EmptyBoard,
}

impl Choice for Ends {
    const NAME: &str = "ends";
    const WORDS: &[(Self, &str)] = &[
        (Self::EitherRow, "either_row"),
        (Self::Mover, "mover"),
        (Self::EmptyBoard, "empty_board"),
    ];
}

impl Ends {
    /// Whether the game has ended, given which rows are bare after any pass. It costs no branch.
    #[inline(always)]
    pub fn is_over(self, mover_is_bare: bool, other_is_bare: bool) -> bool {
        mover_is_bare | (other_is_bare & (self == Self::EitherRow))
    }
}

/// The ways in which games of Kalah differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// What a last seed in an empty pit takes.
    pub capture: Capture,
    /// How a move is sown.
    pub style: Style,
    /// When the game ends.
    pub ends: Ends,
}

impl Options {
    pub const STANDARD: Self =
        Self { capture: Capture::Standard, style: Style::Single, ends: Ends::EitherRow };
    pub const MANGALA: Self = Self { style: Style::Mangala, ..Self::STANDARD };

    #[inline(always)]
    pub(super) fn swept(self, board: Board) -> Board {
        if self.style == Style::Mangala { mangala::swept(board) } else { ending::swept(board) }
    }

    pub(super) fn settings(self) -> Vec<Setting> {
        let relay = Setting { name: "relay", value: Value::Flag(self.style == Style::Relay) };
        vec![self.capture.setting(), relay, self.ends.setting()]
    }
}

/// A move that is under way: a handful has been sown, and nothing is captured yet.
#[derive(Clone, Copy)]
pub struct Sown {
    pub board: Board,
    /// The effect that the last handful had.
    pub effect: &'static Effect,
}

/// The move generator of Kalah or Mangala, for one size and set of options.
#[derive(Clone, Copy)]
pub struct Kalah {
    effects: &'static Effects,
    pits: u8,
    options: Options,
}

impl Kalah {
    pub(super) fn new(pits: usize, options: Options) -> Self {
        Self { effects: EFFECTS.get(pits), pits: pits as u8, options }
    }

    pub fn pits(self) -> usize {
        self.pits.into()
    }

    pub fn options(self) -> Options {
        self.options
    }

    pub fn is_mangala(self) -> bool {
        self.options.style == Style::Mangala
    }

    pub fn has_relays(self) -> bool {
        self.options.style == Style::Relay
    }

    /// Whether the game has at most [`PLAIN_PITS`] pits, and the standard [`Style`] and [`Ends`].
    pub fn is_plain(self) -> bool {
        self.options == self.as_plain().options && self.pits() <= PLAIN_PITS
    }

    /// A [plain](Self::is_plain) game with every option but `capture` as a constant, so that the
    /// compiler drops the branches on them.
    pub fn as_plain(self) -> Self {
        Self { options: Options { capture: self.options.capture, ..Options::STANDARD }, ..self }
    }

    /// Whether a side with no seeds is skipped.
    pub fn has_passes(self) -> bool {
        self.options.ends == Ends::EmptyBoard
    }

    /// Whether the mover has no seeds and is skipped. [`Self::play`] applies the pass at once, so
    /// the side to move in a position never has to pass.
    #[inline(always)]
    pub fn must_pass(self, board: Board) -> bool {
        self.has_passes() && board.own.is_bare() && !board.other.is_bare()
    }

    /// Whether the game has ended. Any pass must already have been applied to the `board`.
    pub fn is_over(self, board: Board) -> bool {
        self.options.ends.is_over(board.own.is_bare(), board.other.is_bare())
    }

    pub(super) fn ending(self, board: Board) -> Option<Reason> {
        self.is_over(board).then_some(match self.options.ends {
            Ends::EitherRow => Reason::EmptyRow,
            Ends::Mover => Reason::NoMove,
            Ends::EmptyBoard => Reason::EmptyBoard,
        })
    }

    /// The final board of a game that is over.
    #[inline(always)]
    pub fn swept(self, board: Board) -> Board {
        self.options.swept(board)
    }

    /// The moves of an unfinished game.
    pub fn legal(self, board: Board) -> Pits {
        board.own.occupied()
    }

    /// Plays a move. `pit` must be below [`crate::board::MAX_PITS`]; an empty pit sows nothing.
    #[inline(always)]
    pub fn play(self, board: Board, pit: usize) -> Ply {
        if (self.options.style != Style::Single) | self.has_passes() {
            return self.play_by_any_rules(board, pit);
        }
        let plain = self.as_plain();
        plain.capture(plain.sow(board, Whose::Own, pit))
    }

    #[inline(never)]
    fn play_by_any_rules(self, board: Board, pit: usize) -> Ply {
        self.finish(self.sow_with_relays(board, pit, |_, _| ()))
    }

    pub(super) fn trace(self, board: Board, pit: usize) -> Trace {
        let mut lifts = Vec::new();
        let route = if self.is_mangala() { mangala::ROUTE } else { ROUTE };
        let on_lift = |from, seeds| lifts.push(Lift::new(route, self.pits(), from, seeds));
        let captured = self.prey(self.sow_with_relays(board, pit, on_lift));
        Trace { lifts, captured, ..Trace::default() }
    }

    /// Sows one handful, from a pit of either `row`.
    #[inline(always)]
    pub fn sow(self, board: Board, row: Whose, pit: usize) -> Sown {
        let effects = match row {
            Whose::Own if self.is_mangala() => mangala::EFFECTS.get(self.pits()),
            Whose::Own => self.effects,
            Whose::Other => EFFECTS_FROM_OTHER.get(self.pits()),
        };
        let effect = &effects[usize::from(board.row(row).get(pit))][pit];
        Sown { board: effect.on(board), effect }
    }

    /// The pit that a relay lifts next, if the sowing goes on.
    #[inline(always)]
    pub fn relay(self, sown: Sown) -> Option<(Whose, usize)> {
        let (row, pit) = sown.effect.last_pit()?;
        (self.has_relays() && sown.board.row(row).get(pit) > 1).then_some((row, pit))
    }

    /// Sows a pit and any relays, and calls `on_lift` for each handful. Relays always end, since
    /// each lap stores a seed.
    #[inline(always)]
    fn sow_with_relays(self, board: Board, pit: usize, mut on_lift: impl FnMut(Place, u8)) -> Sown {
        on_lift(Place::Own(pit), board.own.get(pit));
        let mut sown = self.sow(board, Whose::Own, pit);
        while let Some((row, pit)) = self.relay(sown) {
            on_lift(row.pit(pit), sown.board.row(row).get(pit));
            sown = self.sow(sown.board, row, pit);
        }
        sown
    }

    /// Whether the last seed lies in the mover's row, and would capture if it faced any seeds.
    pub fn may_take_facing(self, sown: Sown) -> bool {
        sown.effect.ends_alone(sown.board) & self.options.capture.takes(true)
    }

    /// The seeds that the last handful captures. There is no branch on the board, because searches
    /// and playouts would mispredict it.
    #[inline(always)]
    fn prey(self, sown @ Sown { board, effect }: Sown) -> Board {
        let facing = effect.facing(board);
        let takes = effect.ends_alone(board) & self.options.capture.takes(facing != Row::EMPTY);
        let even_pit = if self.is_mangala() { mangala::even_pit(sown) } else { Row::EMPTY };
        Board {
            own: select_unpredictable(takes, effect.last_seed, Row::EMPTY),
            other: select_unpredictable(takes, facing, even_pit),
        }
    }

    /// Puts the [prey](Self::prey) in the store.
    #[inline(always)]
    fn capture(self, sown: Sown) -> Ply {
        let prey = self.prey(sown);
        let captured = prey.total();
        let own = sown.board.own.without(prey.own).plus(Row::STORE, captured);
        let board = Board { own, other: sown.board.other.without(prey.other) };
        Ply { board, captured, replay: sown.effect.ends_in_store }
    }

    /// Ends a move after its last handful, with any capture and any pass.
    #[inline(always)]
    pub fn finish(self, sown: Sown) -> Ply {
        let ply = self.capture(sown);
        // If the side due to move next must pass, the other moves instead, which inverts `replay`.
        Ply { replay: ply.replay != self.must_pass(ply.next()), ..ply }
    }
}
