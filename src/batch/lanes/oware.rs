//! Oware in SIMD lanes, for [plain](crate::rules::oware::Oware::is_plain) rules.
//!
//! The playouts do not apply the repetition rule. They keep a 16-bit hash of each board, and give up a
//! game that may have repeated a position, or that is too long to record. The caller then plays its
//! moves again under the full rules. All lanes move in step, so their history is one ring buffer,
//! indexed by the step.

use super::{Counts, LANES, Results, Rows, Vector, select};
use crate::board::{Board, Place, Sowing};
use crate::rules::is_majority;
use crate::rules::oware::{GrandSlam, PREY, ROUTE};

/// The length of the ring buffers. A wrapping `u8` indexes them.
const RING_STEPS: usize = 256;

/// Random playouts from one start. A lane restarts one step after its game is decided.
pub struct Lanes<const PITS: usize> {
    rows: Rows<PITS>,
    pub results: Results,
    start: [Counts<PITS>; 2],
    total: u8,
    grand_slam: GrandSlam,
    /// The steps so far, modulo [`RING_STEPS`].
    now: u8,
    /// The pit that each game played at each step.
    moves: Box<[Vector; RING_STEPS]>,
    /// A hash of each game's board before each step.
    hashes: Box<[[u16; LANES]; RING_STEPS]>,
    /// The number of moves in each game.
    length: Vector,
    /// The number of moves since each game's last capture.
    quiet_moves: Vector,
}

impl<const PITS: usize> Lanes<PITS> {
    /// A position can repeat only after every pit has been sown into, and therefore also played.
    const SHORTEST_CYCLE: u8 = 2 * PITS as u8;

    /// Lanes that will play this many `games` from an unfinished `start`.
    pub fn new(start: Board, grand_slam: GrandSlam, games: u64) -> Self {
        let (total, start) = (start.total(), Counts::of(start));
        let mut lanes = Self {
            rows: Rows::new(start),
            results: Results::new(games),
            start,
            total,
            grand_slam,
            now: 0,
            moves: Box::new([[0; LANES]; RING_STEPS]),
            hashes: Box::new([[0; LANES]; RING_STEPS]),
            length: [0; LANES],
            quiet_moves: [0; LANES],
        };
        lanes.hashes[0] = [lanes.hash(0); LANES];
        lanes
    }

    /// Plays one move in each game: the legal move that its die picks. Returns a 1 for each game
    /// that must then be [given up](Self::give_up).
    #[inline(always)]
    pub fn step(&mut self, faces: &Vector) -> Vector {
        let (start, total, grand_slam) = (self.start, self.total, self.grand_slam);
        let mut played = [0; LANES];
        for lane in 0..LANES {
            let (mut own, mut other) = (Counts::EMPTY, Counts::EMPTY);
            self.rows.read(lane, &mut own, &mut other);
            let must_feed = other.in_play() == 0;
            let is_legal = |pit, seeds| is_legal::<PITS>(pit, seeds, must_feed);
            let score = own.final_score();
            let (from, hand) = own.lift(faces[lane], is_legal);
            // A store of over half the seeds decides a game as surely as its end.
            let decided = (hand == 0) | is_majority(own.store.max(other.store), total);
            self.results.count_if(decided, lane, score, total);
            self.results.pass_turn(lane, decided, false);

            let captured = sow(&mut own, &mut other, from, hand, grand_slam);
            self.rows.write(lane, |row, at| {
                select(decided, start[row].get(at), if row == 0 { &other } else { &own }.get(at))
            });
            played[lane] = from;
            self.length[lane] = select(decided, 0, self.length[lane].wrapping_add(1));
            self.quiet_moves[lane] =
                select(decided | captured, 0, self.quiet_moves[lane].wrapping_add(1));
        }
        self.moves[usize::from(self.now)] = played;
        self.now = self.now.wrapping_add(1);
        self.must_give_up()
    }

    /// Records each board's hash, and flags the games that may have repeated or are too long.
    #[inline(always)]
    fn must_give_up(&mut self) -> Vector {
        let mut hashes = [0u16; LANES];
        for (lane, hash) in hashes.iter_mut().enumerate() {
            *hash = self.hash(lane);
        }
        self.hashes[usize::from(self.now)] = hashes;
        let (mut min_difference, longest) =
            ([u16::MAX; LANES], self.quiet_moves.into_iter().fold(0, u8::max));
        for turns in Self::SHORTEST_CYCLE / 2..=longest / 2 {
            let earlier = &self.hashes[usize::from(self.now.wrapping_sub(2 * turns))];
            for lane in 0..LANES {
                min_difference[lane] = min_difference[lane].min(hashes[lane] ^ earlier[lane]);
            }
        }
        let mut must_give_up = [0; LANES];
        for (lane, flag) in must_give_up.iter_mut().enumerate() {
            let may_repeat =
                (min_difference[lane] == 0) & (self.quiet_moves[lane] >= Self::SHORTEST_CYCLE);
            *flag = (may_repeat | (self.length[lane] == u8::MAX)).into();
        }
        must_give_up
    }

    #[inline(always)]
    fn hash(&self, lane: usize) -> u16 {
        (0..PITS).fold(0, |hash, pit| {
            let [own, other] = [0, 1].map(|row| u16::from(self.rows.0[row][pit][lane]));
            (hash ^ own << 8 ^ other).wrapping_mul(0x9e37).rotate_left(8)
        })
    }

    /// Abandons a lane's game and starts the next. Returns the abandoned game's moves, unless the
    /// lane had already met its quota.
    pub fn give_up(&mut self, lane: usize) -> Option<impl Iterator<Item = usize>> {
        let (length, start) = (std::mem::take(&mut self.length[lane]), self.start);
        self.quiet_moves[lane] = 0;
        self.rows.write(lane, |row, at| start[row].get(at));
        self.results.pass_turn(lane, true, false);
        self.hashes[usize::from(self.now)][lane] = self.hash(lane);
        self.results.games_left[lane] = self.results.games_left[lane].checked_sub(1)?;
        let pit = move |ago| self.moves[usize::from(self.now.wrapping_sub(ago))][lane].into();
        Some((1..=length).rev().map(pit))
    }
}

/// Whether a pit holds seeds, and enough to reach the opponent if it `must_feed`.
fn is_legal<const PITS: usize>(pit: usize, seeds: u8, must_feed: bool) -> bool {
    seeds > select(must_feed, (PITS - 1 - pit) as u8, 0)
}

/// Sows a `hand` that was lifted `from` a pit, and tells whether it captures.
#[inline(always)]
fn sow<const PITS: usize>(
    own: &mut Counts<PITS>,
    other: &mut Counts<PITS>,
    from: u8,
    hand: u8,
    grand_slam: GrandSlam,
) -> bool {
    let sowing = Sowing::new(ROUTE, PITS, from.into(), hand.into());
    let (mut capturable, mut is_in_run) = (Counts::<PITS>::EMPTY, false);
    for pit in (0..PITS).rev() {
        own.pits[pit] = own.pits[pit].wrapping_add(sowing.seeds_in(Place::Own(pit)) as u8);
        let seeds = other.pits[pit].wrapping_add(sowing.seeds_in(Place::Other(pit)) as u8);
        is_in_run = (is_in_run | sowing.ends_in(Place::Other(pit))) & (seeds & !1 == PREY);
        (other.pits[pit], capturable.pits[pit]) = (seeds, select(is_in_run, seeds, 0));
    }
    let captured = capturable.in_play();
    let takes = (captured != 0) & grand_slam.takes(captured == other.in_play());
    for pit in 0..PITS {
        other.pits[pit] ^= select(takes, capturable.pits[pit], 0);
    }
    own.store = own.store.wrapping_add(select(takes, captured, 0));
    takes
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::super::tests::Reference;
    use super::*;
    use crate::game::{Position, RepetitionHistory, Side};
    use crate::rules::{Rules, Variant, oware};

    /// Returns how many games repeated a position.
    fn compare_with_reference<const PITS: usize>(grand_slam: GrandSlam, seeds: u64) -> usize {
        let variant = Variant::Oware(oware::Options { grand_slam, ..Default::default() });
        let start = Position::start(Rules::new(variant, PITS as u64, seeds).unwrap(), Side::South);
        let mut lanes = Lanes::<PITS>::new(start.board(), grand_slam, 255 * LANES as u64);
        let (mut reference, mut repeated) = (Reference::new(start), 0);
        let new_game = || (Vec::new(), RepetitionHistory::default());
        let mut games: [_; LANES] = from_fn(|_| new_game());
        let mut must_give_up = [0; LANES];
        for _ in 0..480 {
            for (lane, (moves, history)) in games.iter_mut().enumerate() {
                let came_before = history.visit(reference.positions[lane]) > 0;
                assert!(must_give_up[lane] == 1 || !came_before, "{}", start.rules());
                repeated += usize::from(came_before);
                if must_give_up[lane] == 1 {
                    assert!(lanes.give_up(lane).unwrap().eq(moves.drain(..)));
                    reference.restart(lane);
                    history.restart(start);
                }
            }
            let faces = reference.step(
                &mut lanes,
                #[inline(always)]
                |lanes, faces| must_give_up = lanes.step(faces),
            );
            for (lane, game) in games.iter_mut().enumerate() {
                if reference.count_if_decided(lane) {
                    *game = new_game();
                } else {
                    game.0.push(reference.play(lane, faces[lane]));
                }
            }
            reference.assert_equals(&lanes.rows, &lanes.results);
        }
        repeated
    }

    #[test]
    fn every_size_plays_as_a_position_does_and_misses_no_repetition() {
        type Compare = fn(GrandSlam, u64) -> usize;
        let sizes: [Compare; 6] = [
            compare_with_reference::<1>,
            compare_with_reference::<2>,
            compare_with_reference::<3>,
            compare_with_reference::<4>,
            compare_with_reference::<5>,
            compare_with_reference::<6>,
        ];
        for (pits, compare) in (1..).zip(sizes) {
            let all = [GrandSlam::NoCapture, GrandSlam::Capture]
                .map(|grand_slam| [1, 4, 127 / pits].map(|seeds| compare(grand_slam, seeds)));
            assert!(all.as_flattened().iter().sum::<usize>() > 0, "{pits} pits");
        }
    }
}
