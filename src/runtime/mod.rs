//! What the rest of the crate needs from the machine: threads, limits, memory, files and SIMD.

mod counter;
mod dispatch;
mod files;
mod fork;
mod memory;
mod memory_limit;

mod limits;

pub mod shared_file;
mod threads;

pub use counter::Counter;
pub use dispatch::{accelerated, widest};
pub use files::{UserPath, is_taken, open_or_create, open_regular, open_writable, read_up_to};
pub use fork::ForkCheck;
pub use limits::Limits;
pub(crate) use memory::{Mapped, collect, prefetch, with_capacity};
pub use memory_limit::usable_memory;
pub use threads::{cores, lock, lock_within, parallel_for, run_on_threads, with_stack};
