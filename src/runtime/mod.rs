//! What work needs of the machine: threads, limits, locks, the processor's best code, and memory.

mod dispatch;
mod lock;
mod memory;
mod stop;
mod tally;

mod limits;
mod threads;

mod task;

pub use dispatch::accelerated;
pub use limits::Limits;
pub use lock::{Held, Lock};
pub(crate) use memory::{Mapped, collect, installed_memory, prefetch};
pub use stop::Stop;
pub use tally::Tally;
pub use task::Task;
pub use threads::{cores, fan_out};
