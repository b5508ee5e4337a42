//! What work needs of the machine: threads, a way to stop, the processor's best code, and memory.

mod dispatch;
mod limits;
mod memory;
mod stop;
mod threads;

pub use dispatch::accelerated;
pub use limits::Limits;
pub(crate) use memory::{Zeroed, prefetch};
pub use stop::Stop;
pub use threads::{cores, fan_out, worker};
