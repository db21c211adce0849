//! Shares soups among threads in short runs, and takes their results in order.

use std::cell::RefCell;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::Haul;
use super::source::Source;
use super::worker::Worker;
use crate::analysis::analyser::{WATCH_EVERY, analyse};
use crate::pattern::State;
use crate::sys::{Instant, Workers};
use crate::{Error, ErrorKind, Options, Result, Universe};

/// A run grows or shrinks until it takes about this long. Its last soups leave lanes empty, but an interrupt loses all of it.
const RUN_TIME: Duration = Duration::from_millis(20);
const MAX_RUN: u64 = 1 << 11;
/// How many runs the threads may get ahead of a slow soup, or of a slow reader.
const MAX_PENDING: usize = 1 << 8;

pub(super) struct Schedule<'a> {
    pub source: &'a Source,
    pub max_steps: u128,
    pub soups: RangeInclusive<u64>,
    pub options: &'a Options,
}

/// The soups that no thread has taken.
struct Queue {
    rest: RangeInclusive<u64>,
    threads: u64,
}

impl Queue {
    /// Near the end, runs shrink so that the threads finish together.
    fn take(&mut self, len: u64) -> Option<RangeInclusive<u64>> {
        let first = self.rest.next()?;
        let more = (len - 1).min((self.rest.end() - first) / self.threads);
        Some(first..=more.checked_sub(1).and_then(|skipped| self.rest.nth(skipped as usize)).unwrap_or(first))
    }
}

impl Schedule<'_> {
    /// Appends the soups to a haul, and shows that to `watch` on the way.
    pub(super) fn sum_up<B>(
        &self,
        haul: &mut Haul,
        mut watch: impl FnMut(&Haul) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        // Only soups that are in the haul may raise it, since the search may end after any of them.
        let threshold = AtomicU64::new(0);
        let publish = |haul: &Haul| threshold.store(haul.threshold().try_into().unwrap_or(u64::MAX), Relaxed);
        publish(haul);
        self.run(
            |worker, soups| worker.survey(soups, threshold.load(Relaxed).into()),
            |next| {
                next.into_iter().for_each(|next| haul.append(next));
                publish(haul);
                watch(haul)
            },
        )
    }

    /// Gives `take`, on this thread, what `work` makes of each run. Between them it gets `None` now and then.
    pub(super) fn run<T: Send, B>(
        &self,
        work: impl Fn(&mut Worker<'_, '_>, RangeInclusive<u64>) -> Result<T> + Sync,
        mut take: impl FnMut(Option<T>) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let threads = self.soups.size_hint().0.clamp(1, self.options.workers.count());
        let mut queue = Queue { rest: self.soups.clone(), threads: threads as u64 };
        // Each keeps its thread to the end, which would starve any other user of the options' own pool.
        let workers = Workers::exactly(threads);
        let Some(pool) = workers.pool() else {
            let take = RefCell::new(take);
            let serve = |worker: &mut Worker<'_, '_>, len| match queue.take(len) {
                Some(soups) => {
                    work(worker, soups).map(|result| take.borrow_mut()(Some(result)).map_break(Some))
                }
                None => Ok(ControlFlow::Break(None)),
            };
            let reason = self.serve(self.options, serve, || take.borrow_mut()(None).map_break(Some))?;
            return Ok(reason.map_or(ControlFlow::Continue(()), ControlFlow::Break));
        };
        let ((runs, pending), is_over) =
            (mpsc::sync_channel(MAX_PENDING.max(4 * threads)), AtomicBool::new(false));
        let (queue, work, is_over) = (&Mutex::new(queue), &work, &is_over);
        pool.in_place_scope(|scope| {
            for runs in std::iter::repeat_n(runs, threads) {
                scope.spawn(move |_| {
                    let serve = |worker: &mut Worker<'_, '_>, len| {
                        let (outcome, receiver) = mpsc::sync_channel(1);
                        let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
                        let Some(soups) = queue.take(len).filter(|_| runs.send(receiver).is_ok()) else {
                            return Ok(ControlFlow::Break(()));
                        };
                        drop(queue);
                        // Once the search is ending, nobody waits for it.
                        Ok(outcome
                            .send(work(worker, soups))
                            .map_or(ControlFlow::Break(()), ControlFlow::Continue))
                    };
                    let watch = || {
                        if is_over.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                    };
                    if let Err(error) = self.serve(&self.options.share(threads), serve, watch) {
                        let (outcome, receiver) = mpsc::sync_channel(1);
                        let _ = (outcome.send(Err(error)), runs.send(receiver));
                    }
                });
            }
            let take_all = || {
                for receiver in pending {
                    loop {
                        let result = match receiver.recv_timeout(WATCH_EVERY) {
                            Ok(result) => Some(result?),
                            Err(RecvTimeoutError::Timeout) => None,
                            Err(RecvTimeoutError::Disconnected) => {
                                return Err(Error::new(ErrorKind::Stopped, "a thread has failed"));
                            }
                        };
                        let is_done = result.is_some();
                        match take(result) {
                            ControlFlow::Continue(()) if is_done => break,
                            ControlFlow::Continue(()) => {}
                            reason => return Ok(reason),
                        }
                    }
                }
                Ok(ControlFlow::Continue(()))
            };
            let outcome = take_all();
            is_over.store(true, Relaxed);
            outcome
        })
    }

    /// Calls `serve` with a worker and the length of a run, until that or `watch` breaks.
    fn serve<B>(
        &self,
        options: &Options,
        mut serve: impl FnMut(&mut Worker<'_, '_>, u64) -> Result<ControlFlow<B>>,
        mut watch: impl FnMut() -> ControlFlow<B>,
    ) -> Result<B> {
        let empty = Universe::of(State { rule: self.source.rule, ..State::empty(self.source.grid) });
        let outcome = analyse(
            &empty,
            options,
            |_| watch(),
            |analyser| {
                let (mut worker, mut len) = (Worker::new(analyser, self.source, self.max_steps, options), 1);
                loop {
                    let start = Instant::now();
                    if let ControlFlow::Break(reason) = serve(&mut worker, len)? {
                        return Ok(reason);
                    }
                    len =
                        if start.elapsed() < RUN_TIME { MAX_RUN.min(2 * len) } else { (len * 2 / 3).max(1) };
                }
            },
        );
        outcome.map(|(ControlFlow::Break(reason) | ControlFlow::Continue(reason))| reason)
    }
}
