//! Shares the tables and the threads among several jobs, such as the moves of a root.
//!
//! The work goes in rounds, and the tables grow between them, to suit all the jobs together. Threads
//! that share a tree repeat some of each other's work. So each takes a job of its own, and they
//! share only when there are fewer jobs than threads. A job that a round's end has stopped starts
//! again from its root, and the transposition table lets it skip what it had proven.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::prover::NODES_PER_CHECK;
use super::{NullWindowTest, Solver};
use crate::board::MAX_PITS;
use crate::error::{Result, unless_timed_out};
use crate::runtime::{Limits, lock, run_on_threads};

/// A few jobs get this many nodes on one thread first. Most end sooner than a helper could start.
const SOLO_NODES: u64 = 4 * NODES_PER_CHECK;
/// The tables are planned from a sample of at most this many jobs.
const SAMPLE_JOBS: usize = 64;

impl Solver {
    /// Runs the `jobs` in order, within the `limits`.
    ///
    /// `tests` gives the tests that a job is likely to run. `work` runs a job until it is done or its
    /// own limits stop it, and returns what is left of it. Once the time of `growth` is up, the work
    /// goes on with the tables as they are.
    pub fn run_jobs<Job: Copy + Send + Sync>(
        &mut self,
        mut jobs: VecDeque<Job>,
        limits: Limits,
        growth: Limits,
        tests: impl Fn(Job) -> Vec<NullWindowTest>,
        work: impl Fn(&Self, Job, Limits) -> Option<Job> + Sync,
    ) -> Result<()> {
        let mut is_solo = jobs.len() <= MAX_PITS;
        while !jobs.is_empty() {
            let step = jobs.len().div_ceil(SAMPLE_JOBS);
            let sample =
                Vec::from_iter(jobs.iter().rev().step_by(step).flat_map(|&job| tests(job)));
            // The solo round needs no forecast: the tables may well hold the answers already.
            let times = if is_solo { 0 } else { step as u64 };
            let due = unless_timed_out(self.grow_tables(&sample, times, growth))?;
            let solo_end = self.total_nodes.get() + SOLO_NODES;
            let (threads, end) = if std::mem::take(&mut is_solo) {
                (1, solo_end)
            } else {
                (limits.threads(), due.unwrap_or(u64::MAX).max(solo_end))
            };
            self.run_round(&mut jobs, end, limits.with_threads(threads), &work);
            if !jobs.is_empty() {
                limits.check()?;
            }
        }
        Ok(())
    }

    /// Works until `total_nodes` reaches `end`, or a worker finds no job left to take.
    fn run_round<Job: Copy + Send + Sync>(
        &self,
        jobs: &mut VecDeque<Job>,
        end: u64,
        limits: Limits,
        work: &(impl Fn(&Self, Job, Limits) -> Option<Job> + Sync),
    ) {
        let (workers, started) = (limits.for_tasks(jobs.len()), AtomicUsize::new(0));
        let (next, unfinished) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let has_idle_worker = AtomicBool::new(false);
        // A paused job stops as if cancelled. `Limits` needs that to last, and none of these
        // conditions can become false again.
        let must_pause = || {
            has_idle_worker.load(Relaxed)
                || self.total_nodes.get() >= end
                || limits.check().is_err()
        };
        run_on_threads(workers, || {
            let threads = (limits.threads() + started.fetch_add(1, Relaxed)) / workers.threads();
            let limits = Limits::cancelled_when(&must_pause).with_threads(threads);
            while let Some(&job) = jobs.get(next.fetch_add(1, Relaxed)) {
                if let Some(rest) = work(self, job, limits) {
                    return lock(&unfinished).push(rest);
                } else if must_pause() {
                    return;
                }
            }
            has_idle_worker.store(true, Relaxed);
        });
        jobs.drain(..next.into_inner().min(jobs.len()));
        lock(&unfinished).iter().for_each(|&job| jobs.push_front(job));
    }
}
