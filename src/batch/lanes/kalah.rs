//! Kalah in SIMD lanes, for [plain](crate::rules::kalah::Kalah::is_plain) rules.

use super::boards::{from_lanes, to_lanes};
use super::{Counts, LANES, Results, Rows, Vector, select};
use crate::accelerated;
use crate::board::{Board, Place, Sowing};
use crate::rules::is_majority;
use crate::rules::kalah::{Capture, Ends, ROUTE};

/// Random playouts from one start. A lane restarts as soon as its game is decided.
pub struct Lanes<const PITS: usize> {
    rows: Rows<PITS>,
    pub results: Results,
    start: [Counts<PITS>; 2],
    total: u8,
    capture: Capture,
}

impl<const PITS: usize> Lanes<PITS> {
    /// Lanes that will play this many `games` from an unfinished `start`.
    pub fn new(start: Board, capture: Capture, games: u64) -> Self {
        let (total, start) = (start.total(), Counts::of(start));
        Self { rows: Rows::new(start), results: Results::new(games), start, total, capture }
    }

    /// Plays one move in each game: the legal move that its die picks.
    #[inline(always)]
    pub fn step(&mut self, faces: &Vector) {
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
                select(decided, start[row].get(at), next_seeds(&own, &other, replay, row, at))
            });
        }
    }
}

/// The result of one move in each game.
pub struct Played {
    /// 1 where the same side moves again.
    pub replay: Vector,
    /// 1 where the game has ended.
    pub is_over: Vector,
    /// The bits of the pits that can be played next.
    pub legal: Vector,
}

/// Plays a legal pit on each board, and leaves the board as the next mover sees it.
#[inline(never)]
pub fn play<const PITS: usize>(
    boards: &mut [Board; LANES],
    pits: &Vector,
    capture: Capture,
) -> Played {
    let (mut rows, mut pits) = (Rows::<PITS>::EMPTY, *pits);
    to_lanes(boards, &mut rows.0);
    let played = accelerated!(&mut rows, &mut pits, |rows, pits| play_rows(rows, pits, capture));
    from_lanes(&rows.0, boards);
    played
}

#[inline(always)]
fn play_rows<const PITS: usize>(rows: &mut Rows<PITS>, pits: &Vector, capture: Capture) -> Played {
    let mut played = Played { replay: [0; LANES], is_over: [0; LANES], legal: [0; LANES] };
    for (lane, &from) in pits.iter().enumerate() {
        let (mut own, mut other) = (Counts::EMPTY, Counts::EMPTY);
        rows.read(lane, &mut own, &mut other);
        let hand = own.empty(from);
        let replay = sow(&mut own, &mut other, from, hand, capture);
        let next = |row, at| next_seeds(&own, &other, replay, row, at);
        rows.write(lane, next);
        (played.replay[lane], played.is_over[lane]) = (replay.into(), is_over(&own, &other).into());
        played.legal[lane] =
            (0..PITS).fold(0, |bits, pit| bits | select(next(0, pit) != 0, 1 << pit, 0));
    }
    played
}

fn is_over<const PITS: usize>(own: &Counts<PITS>, other: &Counts<PITS>) -> bool {
    Ends::EitherRow.is_over(own.in_play() == 0, other.in_play() == 0)
}

/// The seeds `at` a place of a `row`, as the next mover sees the board.
#[inline(always)]
fn next_seeds<const PITS: usize>(
    own: &Counts<PITS>,
    other: &Counts<PITS>,
    replay: bool,
    row: usize,
    at: usize,
) -> u8 {
    select(replay == (row == 0), own.get(at), other.get(at))
}

/// Sows a `hand` that was lifted `from` a pit, makes any capture, and tells whether it replays.
#[inline(always)]
fn sow<const PITS: usize>(
    own: &mut Counts<PITS>,
    other: &mut Counts<PITS>,
    from: u8,
    hand: u8,
    capture: Capture,
) -> bool {
    let sowing = Sowing::new(ROUTE, PITS, from.into(), hand.into());
    let sown = |seeds: u8, place| seeds.wrapping_add(sowing.seeds_in(place) as u8);
    own.store = sown(own.store, Place::Store);
    for (pit, facing) in (0..PITS).zip((0..PITS).rev()) {
        let (seeds, opposite) =
            (sown(own.pits[pit], Place::Own(pit)), sown(other.pits[facing], Place::Other(facing)));
        let takes = sowing.ends_in(Place::Own(pit)) & (seeds == 1) & capture.takes(opposite != 0);
        own.store = own.store.wrapping_add(select(takes, seeds.wrapping_add(opposite), 0));
        (own.pits[pit], other.pits[facing]) = (select(takes, 0, seeds), select(takes, 0, opposite));
    }
    sowing.ends_in(Place::Store)
}

#[cfg(test)]
mod tests {
    use super::super::tests::Reference;
    use super::*;
    use crate::game::{Position, Side};
    use crate::rules::{Rules, Variant, kalah};

    fn compare_with_reference<const PITS: usize>() {
        for capture in [Capture::Standard, Capture::Empty, Capture::None] {
            let variant = Variant::Kalah(kalah::Options { capture, ..kalah::Options::STANDARD });
            for seeds in [1, 4, 127 / PITS as u64] {
                let rules = Rules::new(variant, PITS as u64, seeds).unwrap();
                let start = Position::start(rules, Side::South);
                let mut lanes = Lanes::<PITS>::new(start.board(), capture, 255 * LANES as u64);
                let mut reference = Reference::new(start);
                for _ in 0..250 {
                    let faces = reference.step(
                        &mut lanes,
                        #[inline(always)]
                        |lanes, faces| lanes.step(faces),
                    );
                    for (lane, face) in faces.into_iter().enumerate() {
                        reference.play(lane, face);
                        reference.count_if_decided(lane);
                    }
                    reference.assert_equals(&lanes.rows, &lanes.results);
                }
            }
        }
    }

    #[test]
    fn every_size_and_rule_plays_as_a_position_does() {
        compare_with_reference::<1>();
        compare_with_reference::<2>();
        compare_with_reference::<3>();
        compare_with_reference::<4>();
        compare_with_reference::<5>();
        compare_with_reference::<6>();
    }
}
