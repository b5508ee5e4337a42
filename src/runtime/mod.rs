//! What work needs of the machine: threads, limits, locks, the processor's best code, memory and files.

mod dispatch;
mod files;
mod lock;
mod memory;
mod memory_limit;
mod stop;
mod tally;

mod limits;

pub mod shared_file;
mod threads;

mod task;

pub use dispatch::accelerated;
pub use files::{is_taken, open_or_create, open_regular, open_writable};
pub use limits::Limits;
pub use lock::{Held, Lock};
pub(crate) use memory::{Mapped, collect, prefetch};
pub use memory_limit::usable_memory;
pub use stop::Stop;
pub use tally::Tally;
pub use task::Task;
pub use threads::{cores, fan_out, share_out};
