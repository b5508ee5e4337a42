//! All that differs between games. Each game answers for itself, and [`Rules`] asks the right one.

mod ending;
mod mangala;
mod options;
mod trace;

pub mod kalah;
pub mod oware;

use std::fmt;

pub use ending::{Reason, final_score, has_majority, is_majority};
use kalah::Kalah;
pub use options::{Choice, Setting, Value};
use oware::Oware;
pub use trace::{Lift, Trace};

use crate::board::{Board, MAX_PITS, MAX_SEEDS, Pits};
use crate::error::{Result, refuse};

pub const DEFAULT_PITS: u64 = 6;
/// The seeds a pit at the start, by default.
pub const DEFAULT_SEEDS: u64 = 4;
/// The most pits of a *plain* game. The fastest code paths cover only plain games.
pub const PLAIN_PITS: usize = 6;

/// A game and its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    /// Kalah or Mangala. The layers above the rules say "Kalah" for both.
    Kalah(kalah::Options),
    Oware(oware::Options),
}

impl Variant {
    pub const MANGALA: Self = Self::Kalah(kalah::Options::MANGALA);

    pub fn name(self) -> &'static str {
        match self {
            Self::MANGALA => "Mangala",
            Self::Kalah(_) => "Kalah",
            Self::Oware(_) => "Oware",
        }
    }

    /// Each option, with its value.
    pub fn settings(self) -> Vec<Setting> {
        match self {
            Self::MANGALA => Vec::new(),
            Self::Kalah(options) => options.settings(),
            Self::Oware(options) => options.settings(),
        }
    }
}

/// The move generator for one game, size and set of options.
#[derive(Clone, Copy)]
pub enum MoveGen {
    Kalah(Kalah),
    Oware(Oware),
}

/// A sowing and its capture, still from the viewpoint of the side that played it.
#[derive(Clone, Copy, Debug)]
pub struct Ply {
    /// The board, not yet swept.
    pub board: Board,
    /// The seeds that the capture rule moved to the store.
    pub captured: u8,
    pub replay: bool,
}

impl Ply {
    /// The board from the viewpoint of the side that moves next.
    pub fn next(self) -> Board {
        self.board.flipped_unless(self.replay)
    }
}

/// Why a pit that holds seeds may not be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IllegalReason {
    /// The opponent has no seeds, and would get none.
    Starves,
    /// It would capture all the opponent's seeds.
    GrandSlam,
}

/// A variant on a board of a size that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    variant: Variant,
    pits: u8,
    seeds: u8,
}

/// Evaluates `$answer` with `$game` bound to the move generator of these rules.
macro_rules! ask {
    ($rules:expr, $game:ident => $answer:expr) => {
        match $rules.move_gen() {
            MoveGen::Kalah($game) => $answer,
            MoveGen::Oware($game) => $answer,
        }
    };
}

impl Rules {
    /// Checks the size: `pits` a side, which start with `seeds` each.
    pub fn new(variant: Variant, pits: u64, seeds: u64) -> Result<Self> {
        if !(1..=MAX_PITS as u64).contains(&pits) {
            refuse!("pits must be from 1 to {MAX_PITS}, not {pits}");
        }
        let most = MAX_SEEDS / (2 * pits);
        if !(1..=most).contains(&seeds) {
            refuse!(
                "seeds must be from 1 to {most} with pits={pits}, not {seeds}: \
                 a board holds up to {MAX_SEEDS} seeds"
            );
        }
        Ok(Self { variant, pits: pits as u8, seeds: seeds as u8 })
    }

    pub fn default_oware() -> Self {
        let variant = Variant::Oware(oware::Options::default());
        Self { variant, pits: DEFAULT_PITS as u8, seeds: DEFAULT_SEEDS as u8 }
    }

    pub fn variant(self) -> Variant {
        self.variant
    }

    pub fn pits(self) -> usize {
        self.pits.into()
    }

    /// The seeds in each pit at the start.
    pub fn seeds(self) -> u8 {
        self.seeds
    }

    /// Whether the game is Oware, for work that differs by more than a rule.
    pub fn is_oware(self) -> bool {
        matches!(self.variant, Variant::Oware(_))
    }

    /// Kalah's move generator, for a path that only Kalah has.
    pub fn as_kalah(self) -> Option<Kalah> {
        let Variant::Kalah(options) = self.variant else { return None };
        Some(Kalah::new(self.pits(), options))
    }

    /// Oware's move generator, for a rule that only Oware has.
    pub fn as_oware(self) -> Option<Oware> {
        let Variant::Oware(options) = self.variant else { return None };
        Some(Oware::new(self.pits(), options))
    }

    /// The game's move generator, for work that each game does in its own way.
    #[inline(always)]
    pub fn move_gen(self) -> MoveGen {
        match self.variant {
            Variant::Kalah(options) => MoveGen::Kalah(Kalah::new(self.pits(), options)),
            Variant::Oware(options) => MoveGen::Oware(Oware::new(self.pits(), options)),
        }
    }

    /// The rules that this game's tablebase is built under. They are the nearest ones under which
    /// the pits alone decide what is still to be won. In Oware, play goes on to the last seed, and
    /// a cycle is worth nothing.
    pub fn tabulated(mut self) -> Self {
        if let Variant::Oware(options) = &mut self.variant {
            (options.cycle, options.repeats) = (oware::Cycle::Split, 1);
        }
        self.past_majority()
    }

    /// Whether these are [`Self::tabulated`] rules, but for how often a position may come back.
    pub fn has_exact_tablebase(self) -> bool {
        let ends_early = matches!(self.variant, Variant::Oware(options) if options.end_at_majority);
        self.has_tablebase_of_same_winner() && !ends_early
    }

    /// Whether perfect play has the same winner as under [`Self::tabulated`] rules.
    pub fn has_tablebase_of_same_winner(self) -> bool {
        !matches!(self.variant, Variant::Oware(options) if options.cycle == oware::Cycle::Sweep)
    }

    /// Whether no seed is left over at the end. A split cycle leaves an odd one to nobody.
    pub fn stores_every_seed(self) -> bool {
        !matches!(self.variant, Variant::Oware(options) if options.cycle == oware::Cycle::Split)
    }

    /// Whether one tablebase serves both these rules and `others`.
    pub fn shares_tablebase_with(self, others: Self) -> bool {
        (self.pits, self.tabulated().variant) == (others.pits, others.tabulated().variant)
    }

    /// The same rules, except that no majority ends the game.
    pub fn past_majority(mut self) -> Self {
        if let Variant::Oware(options) = &mut self.variant {
            options.end_at_majority = false;
        }
        self
    }

    /// The nearest rules that play on where these end for `reason`, if people play so.
    pub fn playing_past(mut self, reason: Reason) -> Option<Self> {
        match (reason, &mut self.variant) {
            (Reason::Majority, _) => Some(self.past_majority()),
            (Reason::Repetition, Variant::Oware(options))
                if options.repeats < oware::MAX_REPEATS =>
            {
                options.repeats += 1;
                Some(self)
            }
            _ => None,
        }
    }

    /// The options that are not at their defaults.
    pub fn non_default_options(self) -> impl Iterator<Item = Setting> {
        let defaults = match self.variant {
            Variant::Kalah(_) => kalah::Options::STANDARD.settings(),
            Variant::Oware(_) => oware::Options::default().settings(),
        };
        self.variant.settings().into_iter().filter(move |setting| !defaults.contains(setting))
    }

    /// Whether a side can move twice running.
    pub fn can_replay(self) -> bool {
        !self.is_oware()
    }

    /// Whether a position can come again, so that a game needs its history. In Kalah none can: every
    /// move stores a seed, or brings seeds nearer to the mover's store.
    #[inline(always)]
    pub fn can_repeat(self) -> bool {
        self.is_oware()
    }

    /// Whether the side to move is skipped: see [`Kalah::must_pass`].
    #[inline(always)]
    pub fn must_pass(self, board: Board) -> bool {
        self.as_kalah().is_some_and(|kalah| kalah.must_pass(board))
    }

    /// Why the game has ended, as far as the board alone tells.
    #[inline(always)]
    pub fn ending(self, board: Board) -> Option<Reason> {
        ask!(self, game => game.ending(board))
    }

    /// The final board of a game that has an [`Self::ending`]. It makes no move generator, because
    /// that would slow every move of a [`crate::game::Position`].
    #[inline(always)]
    pub fn swept(self, board: Board) -> Board {
        match self.variant {
            Variant::Kalah(options) => options.swept(board),
            Variant::Oware(_) => ending::swept(board),
        }
    }

    /// The final board if the game ends because this one has already come `times_before` times.
    pub fn end_by_repetition(self, board: Board, times_before: u8) -> Option<Board> {
        self.as_oware()?.end_by_repetition(board, times_before)
    }

    /// The trace of a legal move. `ending` says why the move ends the game, if it does.
    pub fn trace(self, board: Board, pit: usize, ending: Option<Reason>) -> Trace {
        let trace = ask!(self, game => game.trace(board, pit));
        let Some(reason) = ending else { return trace };
        let left = self.play(board, pit).board.pits();
        let stores = match self.end_by_repetition(left, u8::MAX) {
            Some(stores) if reason == Reason::Repetition => stores,
            _ => self.swept(left),
        };
        let swept = Board { own: left.own.with(stores.own), other: left.other.with(stores.other) };
        Trace { swept, ..trace }
    }

    /// The moves of an unfinished game; none on a swept board.
    #[inline(always)]
    pub fn legal(self, board: Board) -> Pits {
        ask!(self, game => game.legal(board))
    }

    /// Plays a legal move.
    #[inline(always)]
    pub fn play(self, board: Board, pit: usize) -> Ply {
        ask!(self, game => game.play(board, pit))
    }
}

/// The call that makes these rules in Python.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(pits={}, seeds={}", self.variant.name(), self.pits, self.seeds)?;
        for Setting { name, value } in self.non_default_options() {
            match value {
                Value::Flag(flag) => write!(f, ", {name}={}", if flag { "True" } else { "False" }),
                Value::Number(number) => write!(f, ", {name}={number}"),
                Value::Word(word) => write!(f, ", {name}='{word}'"),
            }?;
        }
        f.write_str(")")
    }
}

#[cfg(test)]
impl Rules {
    /// Every size of board with every combination of options, and a few numbers of repeats.
    pub fn samples(seeds: u64) -> impl Iterator<Item = Self> {
        let mut variants = vec![Variant::MANGALA];
        for (flag, style) in [(false, kalah::Style::Single), (true, kalah::Style::Relay)] {
            for &(capture, _) in kalah::Capture::WORDS {
                let with = |&(ends, _): &_| kalah::Options { capture, style, ends };
                variants.extend(kalah::Ends::WORDS.iter().map(with).map(Variant::Kalah));
            }
            for (repeats, &(grand_slam, _)) in (1..).zip(oware::GrandSlam::WORDS) {
                let with = |&(cycle, _): &_| oware::Options {
                    end_at_majority: flag,
                    grand_slam,
                    cycle,
                    repeats,
                };
                variants.extend(oware::Cycle::WORDS.iter().map(with).map(Variant::Oware));
            }
        }
        variants.into_iter().flat_map(move |variant| {
            (1..=MAX_PITS as u64).map(move |pits| Self::new(variant, pits, seeds).unwrap())
        })
    }
}
