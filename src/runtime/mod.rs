//! What work needs of the machine: threads, limits, locks, the processor's best code, memory and files.

mod dispatch;
mod files;
mod lock;
mod memory;
mod stop;
mod tally;

mod limits;

mod threads;

mod task;

pub use dispatch::accelerated;
pub use files::open_regular;
pub use limits::Limits;
pub use lock::{Held, Lock};
pub(crate) use memory::{Mapped, collect, installed_memory, prefetch};
pub use stop::Stop;
pub use tally::Tally;
pub use task::Task;
pub use threads::{cores, fan_out, share_out};
