//! A position of any game: a small value with no history, always valid.

use std::fmt::Display;

use super::Side;
use crate::board::{Board, MAX_SEEDS, Pits, Row};
use crate::error::{Error, Halt, Result, refuse};
use crate::rules::{IllegalReason, Ply, Reason, Rules};
use crate::runtime::{Limits, with_stack};

/// Rules, seeds and the side to move. A finished position is always swept, and the side to move
/// never has to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board,
    rules: Rules,
    turn: Side,
}

/// A board as it was written. Unlike a [`Position`], it is not swept if its game is over, so it can
/// still be given another side to move.
pub struct Setup {
    /// South's pits, then its store.
    pub south: Vec<u64>,
    /// North's pits, then its store.
    pub north: Vec<u64>,
    pub turn: Side,
}

impl Setup {
    /// Its position, if it fits the rules.
    pub fn position(&self, rules: Rules) -> Result<Position> {
        Position::new(rules, &self.south, &self.north, self.turn)
    }
}

/// What a move leads to.
#[derive(Clone, Copy, Debug)]
pub struct Advance {
    pub position: Position,
    /// The seeds that the capture rule moved to the store; a sweep is not counted.
    pub captured: u8,
    pub replay: bool,
    pub ending: Option<Reason>,
}

impl Advance {
    /// The same, but ended if the rules end a game whose position has come `times_before` times.
    #[inline(always)]
    pub fn with_repetition_rule(self, times_before: u8) -> Self {
        let Position { board, rules, turn } = self.position;
        if times_before > 0
            && self.ending.is_none()
            && let Some(board) = rules.end_by_repetition(board, times_before)
        {
            let position = Position { board, rules, turn };
            return Self { position, ending: Some(Reason::Repetition), ..self };
        }
        self
    }
}

impl Position {
    pub fn start(rules: Rules, turn: Side) -> Self {
        let row = Row::even(rules.pits(), rules.seeds());
        Self { board: Board { own: row, other: row }, rules, turn }
    }

    /// Any position: each row is its pits, then its store.
    pub fn new(rules: Rules, south: &[u64], north: &[u64], turn: Side) -> Result<Self> {
        let pits = rules.pits();
        if south.len() != pits + 1 || north.len() != pits + 1 {
            refuse!("each row must hold {} counts", pits + 1);
        }
        let total = south.iter().chain(north).map(|&count| u128::from(count)).sum::<u128>();
        if total > MAX_SEEDS.into() {
            refuse!("south and north hold {total} seeds, and a board holds up to {MAX_SEEDS}");
        }
        let row = |counts: &[u64]| {
            let bytes: Vec<_> = counts.iter().map(|&count| count as u8).collect();
            Row::new(&bytes[..pits], bytes[pits])
        };
        let board = Board { own: row(south), other: row(north) };
        Ok(Self::of(rules, board.flipped_unless(turn == Side::South), turn))
    }

    /// The position of a board that fits the rules, from the viewpoint of the side to move.
    #[inline(always)]
    pub(crate) fn of(rules: Rules, board: Board, turn: Side) -> Self {
        if rules.must_pass(board) {
            return Self { board: board.flipped(), rules, turn: turn.other() };
        }
        let position = Self { board, rules, turn };
        if position.ending().is_some() { position.swept() } else { position }
    }

    pub fn rules(self) -> Rules {
        self.rules
    }

    /// The side to move; after the end, the side that would have moved.
    pub fn turn(self) -> Side {
        self.turn
    }

    /// The board from the viewpoint of the side to move.
    pub fn board(self) -> Board {
        self.board
    }

    pub fn row(self, side: Side) -> Row {
        if side == self.turn { self.board.own } else { self.board.other }
    }

    /// The stores of South and North.
    pub fn scores(self) -> (u8, u8) {
        (self.row(Side::South).store(), self.row(Side::North).store())
    }

    /// The side with the larger store.
    pub fn leader(self) -> Option<Side> {
        let (south, north) = self.scores();
        (south != north).then_some(if south > north { Side::South } else { Side::North })
    }

    pub fn is_over(self) -> bool {
        self.board.own.is_bare()
    }

    /// Why the game has ended, as far as this position alone tells.
    #[inline(always)]
    pub fn ending(self) -> Option<Reason> {
        self.rules.ending(self.board)
    }

    /// The position with the game ended here.
    fn swept(self) -> Self {
        Self { board: self.rules.swept(self.board), ..self }
    }

    #[inline(always)]
    pub fn legal(self) -> Pits {
        self.rules.legal(self.board)
    }

    /// Another position of the same rules, from the parts of one.
    pub(crate) fn with(self, board: Board, turn: Side) -> Self {
        Self { board, turn, ..self }
    }

    /// `pit` if it is a legal move, or else why it is not.
    #[inline(always)]
    pub fn check(self, pit: u64) -> Result<usize> {
        if pit < self.rules.pits() as u64 && self.legal().contains(pit as usize) {
            return Ok(pit as usize);
        }
        Err(self.illegal(pit, usize::try_from(pit).ok()))
    }

    /// Why a move is illegal. `pit` is `None` for an integer that is no index at all.
    #[cold]
    pub fn illegal(self, shown: impl Display, pit: Option<usize>) -> Error {
        self.refusal(shown, pit, format!("0 to {}", self.rules.pits() - 1))
    }

    /// The same for a move that was given as a letter.
    #[cold]
    pub fn illegal_letter(self, pit: usize) -> Error {
        let [letter, first, last] =
            [pit, 0, self.rules.pits() - 1].map(|pit| self.turn.letter(pit));
        self.refusal(letter, Some(pit), format!("{first} to {last}"))
    }

    fn refusal(self, shown: impl Display, pit: Option<usize>, all_pits: String) -> Error {
        let (turn, pits) = (self.turn, self.rules.pits());
        let (board, other) = (self.board, turn.other());
        let why = match pit.filter(|&pit| pit < pits) {
            _ if self.is_over() => "the game is over".to_owned(),
            None => format!("the pits are {all_pits}"),
            Some(pit) if board.own.get(pit) == 0 => "it is empty".to_owned(),
            Some(pit) => {
                match self.rules.as_oware().and_then(|oware| oware.illegal_reason(board, pit)) {
                    Some(IllegalReason::Starves) => {
                        format!("{other:?} has no seeds and must be fed")
                    }
                    Some(IllegalReason::GrandSlam) => {
                        format!(
                            "it would capture all of {other:?}'s seeds, and a grand slam is forbidden"
                        )
                    }
                    None => "the rules forbid it".to_owned(),
                }
            }
        };
        Error::IllegalMove(format!("{turn:?} cannot play pit {shown}: {why}"))
    }

    /// The sowing and capture of a legal move.
    #[inline(always)]
    pub fn ply(self, pit: usize) -> Ply {
        self.rules.play(self.board, pit)
    }

    /// Plays a move that is known to be legal.
    #[inline(always)]
    pub fn advance_unchecked(self, pit: usize) -> Advance {
        let ply @ Ply { captured, replay, .. } = self.ply(pit);
        let next = self.with(ply.next(), self.turn.other_unless(replay));
        let ending = next.ending();
        let position = if ending.is_some() { next.swept() } else { next };
        Advance { position, captured, replay, ending }
    }

    /// How many moves at the start of a legal `line` belong to this turn.
    pub fn turn_length(mut self, line: &[usize]) -> usize {
        let ends_turn = |&pit: &usize| {
            let next = self.advance_unchecked(pit);
            self = next.position;
            !next.replay
        };
        line.iter().position(ends_turn).map_or(line.len(), |last| last + 1)
    }

    /// Counts the sequences of exactly `depth` sowings.
    pub fn perft(self, depth: u32, limits: Limits) -> Result<u64> {
        Ok(if depth == 0 { 1 } else { self.sequences(depth, &limits)? })
    }

    /// [`Self::perft`] at a depth of 1 or more. The last sowing is counted without being played.
    fn sequences(self, depth: u32, limits: &Limits) -> Result<u64, Halt> {
        let after = |pit| self.advance_unchecked(pit).position;
        let deeper = || self.legal().map(|pit| after(pit).sequences(depth - 1, limits)).sum();
        match depth {
            1 => Ok(self.legal().len() as u64),
            2 => Ok(self.legal().map(|pit| after(pit).legal().len() as u64).sum()),
            // These subtrees are too small to be worth a check.
            3..=5 => deeper(),
            _ => limits.check().and_then(|()| with_stack(deeper)),
        }
    }
}
