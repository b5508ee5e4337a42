//! The building of a tablebase, as a job.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;

use super::convert::{self, Object};
use super::job::{Answer, Job};
use super::rules;
use super::tablebase::Tablebase;
use crate::endgames::{MAX_IN_PLAY, tablebase};
use crate::runtime;

/// The build, and the positions that it will count. A `path` is absolute.
#[pyfunction(name = "_start_build")]
pub fn start_build(
    rules: &Object,
    seeds: &Object,
    path: Option<PathBuf>,
    threads: Option<&Object>,
) -> PyResult<(Job, u64)> {
    let rules = rules::rules(rules)?;
    let seeds = convert::integer("seeds", seeds, 0..=MAX_IN_PLAY as u64)? as usize;
    let threads = convert::threads(threads)?.unwrap_or_else(runtime::cores);
    let job = Job::start(move |limits, progress| {
        let limits = limits.with_threads(threads);
        let built = tablebase::build(rules, seeds, path.as_deref(), limits, progress.tally())?;
        Ok(Answer::Tablebase(Tablebase(Arc::new(built))))
    });
    Ok((job, tablebase::positions(rules, seeds)))
}
