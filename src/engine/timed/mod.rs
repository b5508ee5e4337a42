//! The timed search, for both games: iterative deepening over principal-variation search. Depth
//! counts turns, so a replay is free.

mod score;

mod estimate;
mod notes;
mod pruning;

mod judge;

mod searcher;
mod wins;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

pub use notes::Notes;
use searcher::{GiveUp, Line, SHARED_DEPTH, Searcher, Shared};
pub use wins::ForcedWins;

use super::busy::Busy;
use super::{Analysis, MAX_DEPTH, Progress};
use crate::endgames::Endgames;
use crate::error::{Halt, Result};
use crate::game::{Position, Trail};
use crate::runtime::{Limits, fan_out};

/// How much of the tree a search looks at.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Nothing is pruned unsoundly, and a note is used only where it is true of the depth asked for.
    /// So the value is that of plain minimax, whatever the threads do.
    Full,
    /// Unlikely moves get less depth, and any note that is deep enough is believed.
    Selective,
}

/// What to search, and with what.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// An unfinished position.
    pub root: Position,
    /// It ends at the root.
    pub trail: &'a Trail,
    /// The first move of each line that is wanted; `None` stands for the best one.
    pub moves: &'a [Option<usize>],
    pub style: Style,
    /// These moves come first, even where another has a higher estimate.
    pub wins: ForcedWins,
    /// A thread that has expanded more nodes stops, as if its time were up.
    pub most_nodes: u64,
    pub notes: &'a Notes,
    pub endgames: Option<&'a Endgames>,
}

/// A line for each of the moves.
#[derive(Clone)]
struct Iteration {
    depth: u16,
    lines: Vec<Line>,
}

/// The deepest iteration that the limits allow, best line first. The first iteration, of one turn,
/// always gives lines, even if it is cut short.
pub fn deepen(
    search: &Search,
    most: u16,
    limits: Limits,
    progress: &Progress,
) -> Result<Vec<Analysis>> {
    let moves = &moves_to_search(search);
    let Iteration { depth, mut lines } =
        deepest(&Search { moves, ..*search }, most, limits, progress)?;
    let is_certain_win = |line: &Line| {
        let is_forced = line.pits.first().is_some_and(|&pit| search.wins.within(pit, depth.max(1)));
        line.score.value > 0 && (line.score.proven || is_forced)
    };
    if search.moves == [None] {
        if lines[0].score.proven || is_certain_win(&lines[0]) {
            lines.truncate(1);
        } else {
            // A winning move's value may be exact, but that of the position is still unknown.
            lines.iter_mut().for_each(|line| line.score.proven = false);
        }
    }
    lines.sort_by_key(|line| Reverse((is_certain_win(line), line.score.value)));
    lines.truncate(search.moves.len());
    Ok(lines.into_iter().map(|line| analysis(search, line, depth)).collect())
}

/// The moves that were asked for. A search for the best move also needs a line for each move that
/// forces a win, unless the game is already won.
fn moves_to_search(&Search { root, moves, wins, .. }: &Search) -> Vec<Option<usize>> {
    let mut moves = moves.to_vec();
    if moves == [None] && !root.legal().all(|pit| wins.within(pit, 1)) {
        moves.extend(root.legal().filter(|&pit| wins.within(pit, MAX_DEPTH)).map(Some));
    }
    moves
}

/// Runs the threads until the limits end them.
fn deepest(search: &Search, most: u16, limits: Limits, progress: &Progress) -> Result<Iteration> {
    let threads = if most > SHARED_DEPTH { limits.threads() } else { 1 };
    let busy = (threads > 1).then(Busy::new);
    let shared = Shared { search, limits, busy, finished: AtomicU16::new(0) };
    let deepest =
        Mutex::new(Iteration { depth: 0, lines: vec![Line::default(); search.moves.len()] });
    let halted = OnceLock::new();
    search.notes.begin_search();
    fan_out(threads, || {
        let mut searcher = Searcher::new(&shared);
        if let Err(halt) = iterate(&mut searcher, &shared, most, &deepest) {
            halted.get_or_init(|| halt);
        }
        progress.count(searcher.nodes);
    });
    if let Some(halt @ (Halt::Asked | Halt::NotBrief)) = halted.into_inner() {
        return Err(halt.into());
    }
    Ok(deepest.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// One thread's iterations, each a turn deeper than the `deepest` that any has finished.
fn iterate(
    searcher: &mut Searcher,
    shared: &Shared,
    most: u16,
    deepest: &Mutex<Iteration>,
) -> std::result::Result<(), Halt> {
    let Shared { search, limits, finished, .. } = shared;
    let deepest = || deepest.lock().unwrap_or_else(PoisonError::into_inner);
    while let depth = finished.load(Relaxed) + 1
        && depth <= most
    {
        if searcher.was_cut_short {
            return Err(Halt::TimeUp);
        } else if depth > 1 {
            limits.check()?;
        }
        let mut lines = deepest().lines.clone();
        let mut open = search.moves.iter().zip(&mut lines).filter(|(_, line)| !line.score.proven);
        let result = open.try_for_each(|(&pit, line)| searcher.iterate(pit, depth, line));
        let mut deepest = deepest();
        match result {
            Ok(()) if depth > finished.load(Relaxed) => {
                let is_proven = match search.moves[0] {
                    None => lines[0].score.proven,
                    Some(_) => lines.iter().all(|line| line.score.proven),
                };
                finished.store(if is_proven { MAX_DEPTH } else { depth }, Relaxed);
                *deepest =
                    Iteration { depth: if searcher.was_cut_short { 0 } else { depth }, lines };
            }
            Ok(()) | Err(GiveUp::Overtaken) => {}
            Err(GiveUp::Halted(halt)) => {
                // A move that has beaten the last best one at this depth is the better choice.
                let is_news = depth > finished.load(Relaxed)
                    && lines[0].pits.first() != deepest.lines[0].pits.first();
                if is_news && search.style == Style::Selective {
                    deepest.lines = lines;
                }
                return Err(halt);
            }
        }
    }
    Ok(())
}

/// A line that stops in the endgames is played on to the end, unless they only gave an estimate.
fn analysis(search: &Search, Line { score, mut pits }: Line, depth: u16) -> Analysis {
    if let Some(endgames) =
        search.endgames.filter(|_| score.proven || !search.root.rules().can_repeat())
    {
        let mut trail = search.trail.clone();
        let end =
            pits.iter().fold(search.root, |at, &pit| trail.advance_for_good(at, pit).position);
        if endgames.knows(end.board()) {
            pits.extend(endgames.line(end, trail));
        }
    }
    Analysis {
        value: score.margin(),
        exact: score.proven,
        line: pits,
        depth: depth.into(),
        nodes: 0,
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::judge::{Judge, Past};
    use super::*;
    use crate::game::{Game, Side};
    use crate::notation::{fen, variant};
    use crate::rules::Rules;
    use crate::runtime::Stop;

    fn minimax(game: &mut Game, depth: u16) -> i32 {
        let position = game.position();
        if game.ending().is_some() || depth == 0 {
            let mut judge = Judge::new(position, None);
            return judge
                .range(position, &Past::default())
                .score(judge.guess(position.board()))
                .value;
        }
        let values = position.legal().map(|pit| {
            let replay = game.push(pit as u64).unwrap().replay;
            let value = if replay { minimax(game, depth) } else { -minimax(game, depth - 1) };
            game.pop();
            value
        });
        values.max().unwrap()
    }

    fn with_search<T>(root: Position, work: impl FnOnce(&Search) -> T) -> T {
        let (trail, notes) = (&Trail::new(root), &Notes::new(0).unwrap());
        work(&Search {
            root,
            trail,
            moves: &[None],
            style: Style::Full,
            wins: ForcedWins::default(),
            most_nodes: u64::MAX,
            notes,
            endgames: None,
        })
    }

    #[test]
    fn a_first_turn_of_many_relays_is_cut_short_and_still_gives_a_line() {
        let rules = variant::read("Kalah pits=7 capture=none relay=true", None).unwrap();
        let start = fen::read("35-37-6-25-5-31-8-9-19-11-10-0-42-17-0-0-S", rules).unwrap();
        let (stop, progress) = (Stop::default(), Progress::default());
        let long_ago = Instant::now() - Duration::from_secs(1);
        let limits = Limits::until_stopped(&stop).with_deadline(Some(long_ago));
        let found =
            &with_search(start, |search| deepen(search, MAX_DEPTH, limits, &progress)).unwrap()[0];
        assert!(
            found.depth == 0 && !found.exact && progress.nodes() < 1000 && !found.line.is_empty()
        );
        let mut game = Game::new(start);
        assert!(found.line.iter().all(|&pit| game.push(pit as u64).is_ok()));
    }

    /// The tests in Python see only whole seeds, and take the first turn's value on trust.
    #[test]
    fn a_depth_gives_plain_minimax_over_the_estimate() {
        let stop = Stop::default();
        for rules in Rules::samples(2) {
            let mut game = Game::new(Position::start(rules, Side::South));
            with_search(game.position(), |search| {
                let (limits, finished) = (Limits::until_stopped(&stop), AtomicU16::new(0));
                let shared = Shared { search, limits, busy: None, finished };
                let (mut searcher, mut line) = (Searcher::new(&shared), Line::default());
                for depth in 1..=3 {
                    assert!(searcher.iterate(None, depth, &mut line).is_ok());
                    assert_eq!(line.score.value, minimax(&mut game, depth), "{rules}");
                }
            });
        }
    }
}
