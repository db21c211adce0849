//! SIGINT, SIGTERM and SIGHUP end the command with status 130 and leave no half-written file.
//!
//! No thread waits for a signal: on a busy machine, starting and ending one doubles a small job's time.
//! A second signal is no more urgent than the first, since `timeout` and batch systems send two at once.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
mod system;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

#[cfg(unix)]
pub use system::exit_on;
pub use system::{Leftover, end, exit_on_signals};

const STATUS: u8 = 130;

static SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static FIRM_DELAYS: AtomicUsize = AtomicUsize::new(0);
static BRIEF_DELAYS: AtomicUsize = AtomicUsize::new(0);
/// Whether the time for brief delays is up.
static IS_OVERDUE: AtomicBool = AtomicBool::new(false);

/// Set by a signal that a [`Delay`] holds back.
pub fn flag() -> Arc<AtomicBool> {
    SIGNALLED.clone()
}

pub fn has_come() -> bool {
    SIGNALLED.load(SeqCst)
}

/// Ends the process if a signal has come and nothing holds it back. A handler may call this.
fn end_if_due() {
    let is_held = FIRM_DELAYS.load(SeqCst) > 0 || BRIEF_DELAYS.load(SeqCst) > 0 && !IS_OVERDUE.load(SeqCst);
    if has_come() && !is_held {
        end();
    }
}

/// Holds back signals until the last one is dropped.
pub struct Delay(&'static AtomicUsize);

impl Delay {
    /// For work that must not be lost, however long it takes.
    pub fn firm() -> Self {
        Self::counted_in(&FIRM_DELAYS)
    }

    /// For saying how far a command got. If that takes much of a second, it ends without a word.
    pub fn brief() -> Self {
        Self::counted_in(&BRIEF_DELAYS)
    }

    fn counted_in(count: &'static AtomicUsize) -> Self {
        count.fetch_add(1, SeqCst);
        Self(count)
    }

    /// The caller will end the command in its own way.
    pub fn answered(self) {
        std::mem::forget(self);
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
        end_if_due();
    }
}
