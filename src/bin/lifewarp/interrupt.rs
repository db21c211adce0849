//! Ctrl-C ends the command with status 130 and leaves no half-written file.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

/// The file to remove on an interrupt. Holding the guard delays the interrupt.
pub fn unfinished_file() -> MutexGuard<'static, Option<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn exit_on_ctrl_c() {
    // This fails where the caller has chosen to ignore the signal, which is then the right behaviour.
    let _ = ctrlc::try_set_handler(|| {
        let unfinished = unfinished_file();
        if let Some(path) = &*unfinished {
            let _ = std::fs::remove_file(path);
        }
        std::process::exit(130);
    });
}
