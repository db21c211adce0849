//! Work without the GIL that still answers Ctrl-C.
//!
//! Python runs signal handlers only on its main thread, and only with the GIL. So the calling thread
//! takes the GIL now and then, and if a handler raises, a flag tells the other threads to stop.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use lifewarp::frontend::thread_builder;
use pyo3::exceptions::PyInterruptedError;
use pyo3::prelude::*;

use crate::errors::raise;

/// Between looks at signals. Another Python thread can make each wait 5 ms for the GIL.
pub const INTERVAL: Duration = Duration::from_millis(100);

pub struct Watch {
    stop: Arc<AtomicBool>,
    /// When to look at signals next; `None` on a thread of our own.
    due: Option<Instant>,
}

/// The result of work that was watched with [`Watch::flow`].
pub fn finished<T>(outcome: lifewarp::Result<ControlFlow<PyErr, T>>) -> PyResult<T> {
    match outcome.map_err(raise)? {
        ControlFlow::Continue(value) => Ok(value),
        ControlFlow::Break(error) => Err(error),
    }
}

impl Watch {
    /// Releases the GIL for `work`.
    pub fn over<T: Send>(py: Python<'_>, work: impl FnOnce(&mut Self) -> PyResult<T> + Send) -> PyResult<T> {
        py.detach(|| work(&mut Self { stop: Arc::default(), due: Some(Instant::now() + INTERVAL) }))
    }

    /// Set once the work should end.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.stop.clone()
    }

    /// For a thread of our own that shares the work.
    pub fn for_helper(&self) -> Self {
        Self { stop: self.flag(), due: None }
    }

    /// Fails if the work should end.
    pub fn check(&mut self) -> PyResult<()> {
        if self.stop.load(Relaxed) {
            // Nobody sees this: the error that set the flag is raised instead.
            return Err(PyInterruptedError::new_err("stopped"));
        }
        if self.due.is_none_or(|due| Instant::now() < due) {
            return Ok(());
        }
        let outcome = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
        self.due = Some(Instant::now() + INTERVAL);
        outcome
    }

    /// As [`Self::check`], for the library's watchers.
    pub fn flow(&mut self) -> ControlFlow<PyErr> {
        self.check().map_or_else(ControlFlow::Break, ControlFlow::Continue)
    }

    /// The next message, or `None` once all senders are gone.
    pub fn receive<T>(&mut self, messages: &Receiver<T>) -> PyResult<Option<T>> {
        loop {
            self.check()?;
            match messages.recv_timeout(INTERVAL / 2) {
                Err(RecvTimeoutError::Timeout) => {}
                message => return Ok(message.ok()),
            }
        }
    }

    /// Runs work that cannot look at signals on a thread of its own. On Ctrl-C that thread is left to
    /// notice [`Self::flag`], or else to finish unheeded.
    pub fn aside<T: Send + 'static>(&mut self, work: impl FnOnce() -> T + Send + 'static) -> PyResult<T> {
        self.aside_with(work, |_| Ok(()))
    }

    /// As [`Self::aside`], while this thread does `meanwhile`.
    pub fn aside_with<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
        meanwhile: impl FnOnce(&mut Self) -> PyResult<()>,
    ) -> PyResult<T> {
        let (alive, ended) = mpsc::channel::<()>();
        let worker = thread_builder().spawn(move || (work(), drop(alive)).0)?;
        meanwhile(self)
            .and_then(|()| self.receive(&ended))
            .inspect_err(|_| self.stop.store(true, Relaxed))?;
        Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    /// Does every task, on up to `threads` threads including this one. The threads last only for the call,
    /// so `fork` finds none.
    pub fn share<T>(
        &mut self,
        tasks: impl Iterator<Item = T> + Send,
        threads: usize,
        work: impl Fn(T, &mut Self) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        if threads <= 1 {
            // The first task of a tiny job should not pay for a look at the clock.
            return tasks.enumerate().try_for_each(|(index, task)| {
                if index > 0 { self.check() } else { Ok(()) }.and_then(|()| work(task, self))
            });
        }
        let (tasks, failure, stop) = (Mutex::new(tasks), OnceLock::new(), self.flag());
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = |watch: &mut Self| {
            std::iter::from_fn(next).try_for_each(|task| watch.check().and_then(|()| work(task, watch)))
        };
        let note = |outcome: PyResult<()>| {
            if let Err(error) = outcome {
                failure.get_or_init(|| error);
                stop.store(true, Relaxed);
            }
        };
        thread::scope(|scope| {
            let (alive, ended) = mpsc::channel::<()>();
            for alive in std::iter::repeat_n(alive, threads - 1) {
                let mut watch = self.for_helper();
                let help = move || (note(drain(&mut watch)), drop(alive));
                // If the system refuses a thread, the others do its share.
                let _ = thread_builder().spawn_scoped(scope, help);
            }
            note(drain(self).and_then(|()| self.receive(&ended)).map(drop));
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}
