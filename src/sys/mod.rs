//! All that touches the system: the clock, threads, memory and files.
//!
//! Under WebAssembly the clock is the host's, one thread does all the work, and arrays are on the heap.

mod available;
mod background;
pub(crate) mod file;
mod memory;
mod pages;
mod workers;

use std::sync::LazyLock;

pub(crate) use background::Background;
pub(crate) use memory::{Claim, Memory};
pub(crate) use pages::Pages;
pub(crate) use std::thread::{ThreadId, current as current_thread};
pub(crate) use web_time::Instant;
pub(crate) use workers::Workers;
pub use workers::thread_builder;

/// Seconds since the first call.
pub(crate) fn seconds() -> f64 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed().as_secs_f64()
}

/// Tells a child of `fork` from its parent.
pub(crate) fn process_id() -> u32 {
    if cfg!(target_family = "wasm") { 0 } else { std::process::id() }
}
