//! Plain Kalah in lanes.

use super::{Counts, LANES, Lane, Results, Rows, choose};
use crate::board::{Board, Place, Sowing};
use crate::rules::is_majority;
use crate::rules::kalah::{Capture, Ends, ROUTE};

/// Games from one start, each of which begins again as soon as it is decided.
pub struct Lanes<const PITS: usize> {
    rows: Rows<PITS>,
    pub results: Results,
    start: [Counts<PITS>; 2],
    total: u8,
    capture: Capture,
}

impl<const PITS: usize> Lanes<PITS> {
    /// Lanes at an unfinished `start`, which are to count so many `games`.
    pub fn new(start: Board, capture: Capture, games: u64) -> Self {
        let (total, start) = (start.total(), Counts::of(start));
        Self { rows: Rows::new(start), results: Results::new(games), start, total, capture }
    }

    /// Plays one move in each game: the legal move that its face of the die falls on.
    #[inline(always)]
    pub fn step(&mut self, faces: &Lane) {
        let (start, total, capture) = (self.start, self.total, self.capture);
        for (lane, &face) in faces.iter().enumerate() {
            let (mut own, mut other) = (Counts::EMPTY, Counts::EMPTY);
            self.rows.read(lane, &mut own, &mut other);
            let (from, hand) = own.lift(face, |_, seeds| seeds != 0);
            let replay = sow(&mut own, &mut other, from, hand, capture);
            // A store of over half the seeds decides a game as surely as its end.
            let decided = is_over(&own, &other) | is_majority(own.store, total);
            self.results.count_if(decided, lane, own.final_score(), total);
            self.results.pass_turn(lane, decided, replay);
            self.rows.write(lane, |row, at| {
                choose(decided, start[row].get(at), turned(&own, &other, replay, row, at))
            });
        }
    }
}

/// What one move in each game has led to.
pub struct Played {
    /// 1 where the same side moves again.
    pub replay: Lane,
    /// 1 where the game has ended.
    pub is_over: Lane,
    /// The bits of the pits that can be played next.
    pub legal: Lane,
}

/// Plays a legal pit on each board, and turns the board to the side that moves next.
#[inline(always)]
pub fn play<const PITS: usize>(
    boards: &mut [Board; LANES],
    pits: &Lane,
    capture: Capture,
) -> Played {
    let mut rows = Rows::<PITS>::of(boards);
    let mut played = Played { replay: [0; LANES], is_over: [0; LANES], legal: [0; LANES] };
    for (lane, &from) in pits.iter().enumerate() {
        let (mut own, mut other) = (Counts::EMPTY, Counts::EMPTY);
        rows.read(lane, &mut own, &mut other);
        let hand = own.empty(from);
        let replay = sow(&mut own, &mut other, from, hand, capture);
        let next = |row, at| turned(&own, &other, replay, row, at);
        rows.write(lane, next);
        (played.replay[lane], played.is_over[lane]) = (replay.into(), is_over(&own, &other).into());
        played.legal[lane] =
            (0..PITS).fold(0, |bits, pit| bits | choose(next(0, pit) != 0, 1 << pit, 0));
    }
    rows.copy_to(boards);
    played
}

#[inline(always)]
fn is_over<const PITS: usize>(own: &Counts<PITS>, other: &Counts<PITS>) -> bool {
    Ends::EitherRow.is_over(own.in_play() == 0, other.in_play() == 0)
}

/// The seeds `at` a place of a `row`, from the side that moves next.
#[inline(always)]
fn turned<const PITS: usize>(
    own: &Counts<PITS>,
    other: &Counts<PITS>,
    replay: bool,
    row: usize,
    at: usize,
) -> u8 {
    choose(replay == (row == 0), own.get(at), other.get(at))
}

/// Sows a `hand` that was lifted `from` a pit, and tells whether it earns a replay.
#[inline(always)]
fn sow<const PITS: usize>(
    own: &mut Counts<PITS>,
    other: &mut Counts<PITS>,
    from: u8,
    hand: u8,
    capture: Capture,
) -> bool {
    let sowing = Sowing::new(ROUTE, PITS, from.into(), hand.into());
    let sown = |seeds: u8, place| seeds.wrapping_add(sowing.share(place) as u8);
    own.store = sown(own.store, Place::Store);
    for (pit, facing) in (0..PITS).zip((0..PITS).rev()) {
        let (seeds, prey) =
            (sown(own.pits[pit], Place::Own(pit)), sown(other.pits[facing], Place::Other(facing)));
        let takes = sowing.ends_in(Place::Own(pit)) & (seeds == 1) & capture.takes(prey != 0);
        own.store = own.store.wrapping_add(choose(takes, seeds.wrapping_add(prey), 0));
        (own.pits[pit], other.pits[facing]) = (choose(takes, 0, seeds), choose(takes, 0, prey));
    }
    sowing.ends_in(Place::Store)
}

#[cfg(test)]
mod tests {
    use super::super::tests::Beside;
    use super::*;
    use crate::game::{Position, Side};
    use crate::rules::{Rules, Variant, kalah};

    fn follows_position<const PITS: usize>() {
        for capture in [Capture::Standard, Capture::Empty, Capture::None] {
            let variant = Variant::Kalah(kalah::Options { capture, ..Default::default() });
            for seeds in [1, 4, 127 / PITS as u64] {
                let rules = Rules::new(variant, PITS as u64, seeds).unwrap();
                let start = Position::start(rules, Side::South);
                let mut lanes = Lanes::<PITS>::new(start.board(), capture, 255 * LANES as u64);
                let mut beside = Beside::new(start);
                for _ in 0..250 {
                    let faces = beside.step(
                        &mut lanes,
                        #[inline(always)]
                        |lanes, faces| lanes.step(faces),
                    );
                    for (lane, face) in faces.into_iter().enumerate() {
                        beside.play(lane, face);
                        beside.count_if_decided(lane);
                    }
                    beside.assert_equals(&lanes.rows, &lanes.results);
                }
            }
        }
    }

    #[test]
    fn every_size_and_rule_plays_as_a_position_does() {
        follows_position::<1>();
        follows_position::<2>();
        follows_position::<3>();
        follows_position::<4>();
        follows_position::<5>();
        follows_position::<6>();
    }
}
