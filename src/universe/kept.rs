//! The engines that a universe keeps between calls of `advance`.
//!
//! A program may hold a million universes, and must not pay for a million sets of engines and threads. So
//! only the latest few keep theirs, and large ones give way to any other run.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};

use super::engines::Engines;
use crate::pattern::Pattern;
use crate::sys::process_id;

/// Enough for a universe on each thread of a desktop processor, or for a few that take turns.
const MAX_KEPT: usize = 16;
/// While a run goes on, the other universes keep at most one part in this many of their memory limit.
const LIMIT_PER_KEPT: u64 = 4;

/// Every slot that may hold a run, the oldest first. Nobody waits for this lock or a slot's: keeping is
/// optional, and after a `fork` the holder may be gone.
static SLOTS: Mutex<VecDeque<Weak<Slot>>> = Mutex::new(VecDeque::new());

/// Clones of a universe share it, and the first of them to advance takes the run.
#[derive(Clone, Default)]
pub(super) struct Kept(Option<Arc<Slot>>);

struct Slot {
    run: Mutex<Option<Engines>>,
    /// The cells at which the run stopped.
    pattern: Weak<Pattern>,
    /// A child of `fork` has none of the run's threads.
    process: u32,
    /// Of the run's memory limit. It is 0 for a small run, for which the limit need not be looked up.
    share: f64,
}

impl Kept {
    /// Keeps `run`, which stands at `pattern` and holds `share` of its memory limit.
    pub fn new(run: Engines, pattern: &Arc<Pattern>, share: f64) -> Self {
        let slot = Arc::new(Slot {
            run: Mutex::new(Some(run)),
            pattern: Arc::downgrade(pattern),
            process: process_id(),
            share,
        });
        let Ok(mut slots) = SLOTS.try_lock() else { return Self::default() };
        slots.retain(|slot| slot.strong_count() > 0);
        slots.push_back(Arc::downgrade(&slot));
        let oldest = (slots.len() > MAX_KEPT).then(|| slots.pop_front()).flatten();
        drop(slots);
        oldest.and_then(|slot| slot.upgrade()?.take());
        Self(Some(slot))
    }

    /// Whether a run was kept. It may have given way since.
    pub fn is_some(&self) -> bool {
        self.0.is_some()
    }

    /// For a run that starts from `pattern`: the kept one, and whether it stands at those very cells. Other
    /// universes' runs give way if they are large.
    pub fn take(self, pattern: &Arc<Pattern>) -> Option<(Engines, bool)> {
        let own = self.0.as_ref().map(Arc::downgrade);
        let mut evicted = Vec::new();
        if let Ok(mut slots) = SLOTS.try_lock() {
            slots.retain(|slot| slot.strong_count() > 0 && own.as_ref().is_none_or(|own| !own.ptr_eq(slot)));
            let mut total = 0.0;
            for slot in slots.iter().rev().filter_map(Weak::upgrade) {
                let fits = (total + slot.share) * LIMIT_PER_KEPT as f64 <= 1.0;
                if fits { total += slot.share } else { evicted.push(slot) }
            }
        }
        evicted.into_iter().for_each(|slot| drop(slot.take()));
        let slot = self.0?;
        Some((slot.take()?, std::ptr::eq(slot.pattern.as_ptr(), Arc::as_ptr(pattern))))
    }
}

impl Slot {
    fn take(&self) -> Option<Engines> {
        let run = self.run.try_lock().ok()?.take()?;
        if self.process == process_id() {
            return Some(run);
        }
        // Dropping its pool could wait for a lock that a thread of the parent held.
        std::mem::forget(run);
        None
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.take();
    }
}
