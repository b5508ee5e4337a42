//! Plain Oware in lanes.
//!
//! The lanes know no repetition. They keep a short hash of each board, and give up a game that may
//! have come back to one, or whose moves they have no more room for. Its moves are then played
//! again under all the rules. All lanes move at once, so the past is a ring that is indexed by time.

use super::{Counts, LANES, Lane, Results, Rows, choose};
use crate::board::{Board, Place, Sowing};
use crate::rules::is_majority;
use crate::rules::oware::{GrandSlam, PREY, ROUTE};

/// The steps that are remembered. A byte counts round them.
const RING: usize = 256;

/// Games from one start, each of which begins again a step after it is decided.
pub struct Lanes<const PITS: usize> {
    rows: Rows<PITS>,
    pub results: Results,
    start: [Counts<PITS>; 2],
    total: u8,
    grand_slam: GrandSlam,
    /// The steps so far.
    now: u8,
    /// The pit that each game played at each step.
    moves: Box<[Lane; RING]>,
    /// A hash of each game's board before each step.
    hashes: Box<[[u16; LANES]; RING]>,
    /// The moves of each game.
    length: Lane,
    /// Those since its last capture.
    quiet: Lane,
}

impl<const PITS: usize> Lanes<PITS> {
    /// A position comes back only once every pit has been sown, and so has been played.
    const SHORTEST_CYCLE: u8 = 2 * PITS as u8;

    /// Lanes at an unfinished `start`, which are to count so many `games`.
    pub fn new(start: Board, grand_slam: GrandSlam, games: u64) -> Self {
        let (total, start) = (start.total(), Counts::of(start));
        let mut lanes = Self {
            rows: Rows::new(start),
            results: Results::new(games),
            start,
            total,
            grand_slam,
            now: 0,
            moves: Box::new([[0; LANES]; RING]),
            hashes: Box::new([[0; LANES]; RING]),
            length: [0; LANES],
            quiet: [0; LANES],
        };
        lanes.hashes[0] = [lanes.hash(0); LANES];
        lanes
    }

    /// Plays one move in each game: the legal move that its face of the die falls on. It
    /// returns a 1 for each game that then has to be [given up](Self::give_up).
    #[inline(always)]
    pub fn step(&mut self, faces: &Lane) -> Lane {
        let (start, total, grand_slam) = (self.start, self.total, self.grand_slam);
        let mut played = [0; LANES];
        for lane in 0..LANES {
            let (mut own, mut other) = (Counts::EMPTY, Counts::EMPTY);
            self.rows.read(lane, &mut own, &mut other);
            let must_feed = other.in_play() == 0;
            let is_legal = |pit, seeds| seeds > choose(must_feed, (PITS - 1 - pit) as u8, 0);
            let score = own.final_score();
            let (from, hand) = own.lift(faces[lane], is_legal);
            // A store of over half the seeds decides a game as surely as its end.
            let decided = (hand == 0) | is_majority(own.store.max(other.store), total);
            self.results.count_if(decided, lane, score, total);
            self.results.pass_turn(lane, decided, false);

            let captured = sow(&mut own, &mut other, from, hand, grand_slam);
            self.rows.write(lane, |row, at| {
                choose(decided, start[row].get(at), if row == 0 { &other } else { &own }.get(at))
            });
            played[lane] = from;
            self.length[lane] = choose(decided, 0, self.length[lane].wrapping_add(1));
            self.quiet[lane] = choose(decided | captured, 0, self.quiet[lane].wrapping_add(1));
        }
        self.moves[usize::from(self.now)] = played;
        self.now = self.now.wrapping_add(1);
        self.doubts()
    }

    #[inline(always)]
    fn doubts(&mut self) -> Lane {
        let mut hashes = [0u16; LANES];
        for (lane, hash) in hashes.iter_mut().enumerate() {
            *hash = self.hash(lane);
        }
        self.hashes[usize::from(self.now)] = hashes;
        let (mut nearest, longest) = ([u16::MAX; LANES], self.quiet.into_iter().fold(0, u8::max));
        for turns in Self::SHORTEST_CYCLE / 2..=longest / 2 {
            let earlier = &self.hashes[usize::from(self.now.wrapping_sub(2 * turns))];
            for lane in 0..LANES {
                nearest[lane] = nearest[lane].min(hashes[lane] ^ earlier[lane]);
            }
        }
        let mut doubts = [0; LANES];
        for (lane, doubt) in doubts.iter_mut().enumerate() {
            let may_repeat = (nearest[lane] == 0) & (self.quiet[lane] >= Self::SHORTEST_CYCLE);
            *doubt = (may_repeat | (self.length[lane] == u8::MAX)).into();
        }
        doubts
    }

    #[inline(always)]
    fn hash(&self, lane: usize) -> u16 {
        (0..PITS).fold(0, |hash, pit| {
            let [own, other] = [0, 1].map(|row| u16::from(self.rows.pits[row][pit][lane]));
            (hash ^ own << 8 ^ other).wrapping_mul(0x9e37).rotate_left(8)
        })
    }

    /// Begins a lane's next game. It returns the moves of the last one, if that was to be counted.
    pub fn give_up(&mut self, lane: usize) -> Option<impl Iterator<Item = usize>> {
        let (length, start) = (std::mem::take(&mut self.length[lane]), self.start);
        self.quiet[lane] = 0;
        self.rows.write(lane, |row, at| start[row].get(at));
        self.results.pass_turn(lane, true, false);
        self.hashes[usize::from(self.now)][lane] = self.hash(lane);
        self.results.left[lane] = self.results.left[lane].checked_sub(1)?;
        let pit = move |ago| self.moves[usize::from(self.now.wrapping_sub(ago))][lane].into();
        Some((1..=length).rev().map(pit))
    }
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
    let (mut prey, mut is_in_run) = (Counts::<PITS>::EMPTY, false);
    for pit in (0..PITS).rev() {
        own.pits[pit] = own.pits[pit].wrapping_add(sowing.share(Place::Own(pit)) as u8);
        let seeds = other.pits[pit].wrapping_add(sowing.share(Place::Other(pit)) as u8);
        is_in_run = (is_in_run | sowing.ends_in(Place::Other(pit))) & (seeds & !1 == PREY);
        (other.pits[pit], prey.pits[pit]) = (seeds, choose(is_in_run, seeds, 0));
    }
    let captured = prey.in_play();
    let takes = (captured != 0) & grand_slam.takes(captured == other.in_play());
    for pit in 0..PITS {
        other.pits[pit] ^= choose(takes, prey.pits[pit], 0);
    }
    own.store = own.store.wrapping_add(choose(takes, captured, 0));
    takes
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::super::tests::Beside;
    use super::*;
    use crate::game::{Position, RepetitionHistory, Side};
    use crate::rules::{Rules, Variant, oware};

    /// Returns how many games came back to a position.
    fn follows_position<const PITS: usize>(grand_slam: GrandSlam, seeds: u64) -> usize {
        let variant = Variant::Oware(oware::Options { grand_slam, ..Default::default() });
        let start = Position::start(Rules::new(variant, PITS as u64, seeds).unwrap(), Side::South);
        let mut lanes = Lanes::<PITS>::new(start.board(), grand_slam, 255 * LANES as u64);
        let (mut beside, mut repeated) = (Beside::new(start), 0);
        let new_game = || (Vec::new(), RepetitionHistory::default());
        let mut games: [_; LANES] = from_fn(|_| new_game());
        let mut doubts = [0; LANES];
        for _ in 0..480 {
            for (lane, (moves, history)) in games.iter_mut().enumerate() {
                let came_before = history.visit(beside.positions[lane]) > 0;
                assert!(doubts[lane] == 1 || !came_before, "{}", start.rules());
                repeated += usize::from(came_before);
                if doubts[lane] == 1 {
                    assert!(lanes.give_up(lane).unwrap().eq(moves.drain(..)));
                    beside.restart(lane);
                    history.restart(start);
                }
            }
            let faces = beside.step(
                &mut lanes,
                #[inline(always)]
                |lanes, faces| doubts = lanes.step(faces),
            );
            for (lane, game) in games.iter_mut().enumerate() {
                if beside.count_if_decided(lane) {
                    *game = new_game();
                } else {
                    game.0.push(beside.play(lane, faces[lane]));
                }
            }
            beside.assert_equals(&lanes.rows, &lanes.results);
        }
        repeated
    }

    #[test]
    fn every_size_plays_as_a_position_does_and_misses_no_repetition() {
        type Follow = fn(GrandSlam, u64) -> usize;
        let sizes: [Follow; 6] = [
            follows_position::<1>,
            follows_position::<2>,
            follows_position::<3>,
            follows_position::<4>,
            follows_position::<5>,
            follows_position::<6>,
        ];
        for (pits, follow) in (1..).zip(sizes) {
            let all = [GrandSlam::NoCapture, GrandSlam::Capture]
                .map(|grand_slam| [1, 4, 127 / pits].map(|seeds| follow(grand_slam, seeds)));
            assert!(all.as_flattened().iter().sum::<usize>() > 0, "{pits} pits");
        }
    }
}
