//! Ctrl-C ends the command with status 130 and leaves no half-written file.
//!
//! No thread waits for the signal: on a busy machine, starting and ending one doubles a small job's time.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

const STATUS: i32 = 130;

/// Whether Ctrl-C ends the process at once. Ctrl-C also sets it, so a second one always does.
static ARMED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

pub fn exit_on_ctrl_c() {
    // Without the handlers the signal still ends the process.
    let _ = flag::register_conditional_shutdown(SIGINT, STATUS, ARMED.clone())
        .and_then(|_| flag::register(SIGINT, ARMED.clone()));
}

/// Holds back Ctrl-C until it is dropped, so that what was made after it is cleaned up first.
pub struct Delay(());

impl Delay {
    pub fn new() -> Self {
        ARMED.store(false, SeqCst);
        Self(())
    }

    pub fn is_interrupted(&self) -> bool {
        ARMED.load(SeqCst)
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        if ARMED.swap(true, SeqCst) {
            std::process::exit(STATUS);
        }
    }
}
