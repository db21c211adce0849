//! Work that mostly waits on a driver, and so has a thread of its own beside the pool.

use std::thread::JoinHandle;

use super::thread_builder;
use crate::{Error, Result};

/// Dropping it waits for the work: a process that exits while a thread is inside a driver may crash.
pub(crate) struct Background<T>(Option<std::io::Result<JoinHandle<Result<T>>>>);

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self(Some(thread_builder().spawn(work)))
    }

    /// The outcome, the first time that it is asked for after the work has ended.
    pub fn poll(&mut self) -> Option<Result<T>> {
        let ended = self.0.take_if(|thread| thread.as_ref().map_or(true, JoinHandle::is_finished))?;
        Some(match ended.map(JoinHandle::join) {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(_)) => Err(Error::unsupported("the driver's thread panicked")),
            Err(error) => Err(Error::unsupported(format!("cannot start a thread: {error}"))),
        })
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        if let Some(Ok(thread)) = self.0.take() {
            drop(thread.join());
        }
    }
}
