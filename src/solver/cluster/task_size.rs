//! How large a task may be. Small tasks keep all workers busy, while large ones share more
//! transpositions. A task that reaches its node limit is split, and another worker may then have to
//! do its work again. So where there is a forecast, a large test is split before it is run.

use std::num::NonZeroU64;

use super::tree::Leaf;

/// The smallest node limit. Such a task still takes longer to run than to send to a worker.
const MIN_NODES: u64 = 1 << 16;
/// The largest node limit. Such a task takes a few seconds, so a dropped or lost one wastes little.
const MAX_NODES: u64 = 1 << 23;
/// With no forecast, the node limit is each worker's nodes so far, divided by this.
const SPENT_DIVISOR: u64 = 4;
/// With a forecast, the work that is left is split into at least this many tasks for each worker.
const TASKS_PER_WORKER: u64 = 10;
/// The node limit is this many times [`TaskSize::max_forecast`], since forecasts are rough.
const OVERRUN: u64 = 4;

pub struct TaskSize {
    /// A test with a larger forecast is split without being run.
    pub max_forecast: u64,
    pub max_nodes: u64,
}

impl TaskSize {
    /// The size for these open `leaves`, after `spent` nodes.
    pub fn new(leaves: &[Leaf], spent: u64, workers: NonZeroU64) -> Self {
        let left =
            leaves.iter().map(|leaf| leaf.needed * leaf.forecast_nodes as f64).sum::<f64>() as u64;
        // A lone worker needs no early split: its table keeps the work of a task that runs out.
        if left == 0 || workers == NonZeroU64::MIN {
            let max_nodes = (spent / workers / SPENT_DIVISOR).clamp(MIN_NODES, MAX_NODES);
            return Self { max_forecast: u64::MAX, max_nodes };
        }
        let max_nodes =
            (left / workers / TASKS_PER_WORKER).saturating_mul(OVERRUN).clamp(MIN_NODES, MAX_NODES);
        Self { max_forecast: max_nodes / OVERRUN, max_nodes }
    }
}
