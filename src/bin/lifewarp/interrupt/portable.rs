//! Signals on a system that has only C's. There is no timer, so a brief delay lasts until it is answered.

use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::SeqCst;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

use super::{Delay, SIGNALLED, STATUS, end_if_due};

#[expect(unsafe_code)]
pub fn exit_on_signals() {
    LazyLock::force(&SIGNALLED);
    let on_signal = || {
        SIGNALLED.store(true, SeqCst);
        end_if_due();
    };
    for signal in [SIGINT, SIGTERM] {
        // SAFETY: the handler touches only atomics, and may exit. Without it the signal still ends the process.
        let _ = unsafe { low_level::register(signal, on_signal) };
    }
}

/// Ends the process as interrupted.
pub fn end() -> ! {
    low_level::exit(STATUS.into())
}

/// Holds back signals until the file has been removed, which cannot be done while it is open.
pub struct Leftover {
    _delay: Delay,
}

impl Leftover {
    pub fn new(_: &Path) -> Self {
        Self { _delay: Delay::firm() }
    }
}
