//! A thread pool that starts only when there is work worth sharing.

use std::iter::successors;
use std::sync::OnceLock;
use std::thread;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::available;

/// HashLife recurses once for each level of a tree, and stolen tasks stack on top of one another. A shader
/// compiler recurses deeply too.
const STACK_BYTES: usize = 8 << 20;

/// The address space that glibc's allocator sets aside for each thread.
const ARENA_BYTES: u64 =
    if cfg!(all(target_env = "gnu", target_pointer_width = "64")) { 64 << 20 } else { 0 };

/// As many of `count` threads as leave three quarters of any `ulimit -v` or `-d` to the job.
fn affordable(count: usize) -> usize {
    let [space, data] = available::resource_limits();
    let within = |limit: Option<u64>, each: u64| limit.map_or(u64::MAX, |limit| limit / 4 / each);
    let most = within(space, STACK_BYTES as u64 + ARENA_BYTES).min(within(data, STACK_BYTES as u64));
    (count as u64).min(most).max(1) as usize
}

/// For a thread with stack enough for any of the library's work.
pub fn thread_builder() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

#[derive(Debug, Default)]
pub(crate) struct Workers {
    /// The count, if the caller chose it.
    asked: Option<usize>,
    /// Asking the system takes file reads that a tiny job should not pay for.
    count: OnceLock<usize>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    pub fn exactly(count: usize) -> Self {
        Self { asked: Some(count), count: affordable(count).into(), pool: OnceLock::new() }
    }

    /// Whether either pool could serve for the other.
    pub fn is_like(&self, other: &Self) -> bool {
        self.asked == other.asked
    }

    /// The count, if it has been given or looked up.
    #[cfg(feature = "mpi")]
    pub fn stated(&self) -> Option<usize> {
        self.count.get().copied()
    }

    pub fn count(&self) -> usize {
        *self.count.get_or_init(|| affordable(thread::available_parallelism().map_or(1, usize::from)))
    }

    /// It has fewer threads where the system refuses so many. `None` with one: the caller then works alone.
    #[inline]
    pub fn pool(&self) -> Option<&ThreadPool> {
        // Knowing this, the compiler leaves out all the code that shares work.
        if cfg!(all(target_family = "wasm", not(target_feature = "atomics"))) {
            return None;
        }
        let start = |count| ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build().ok();
        let counts =
            || successors(Some(self.count()), |count| Some(count / 2)).take_while(|&count| count > 1);
        self.pool.get_or_init(|| counts().find_map(start)).as_ref()
    }

    /// The pool, if the caller finds its work `large` enough to repay starting it.
    pub fn pool_if(&self, large: bool) -> Option<&ThreadPool> {
        if large { self.pool() } else { None }
    }

    /// Runs `work` on one of the pool's threads, where forking is much cheaper than from outside.
    pub fn enter<T: Send>(&self, large: bool, work: impl FnOnce() -> T + Send) -> T {
        match self.pool_if(large) {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Maps `items` in order, across threads if `large`.
    pub fn map<T: Send, U: Send>(&self, large: bool, items: Vec<T>, f: impl Fn(T) -> U + Sync) -> Vec<U> {
        match self.pool_if(large && items.len() > 1) {
            Some(pool) => pool.install(|| items.into_par_iter().with_max_len(1).map(&f).collect()),
            None => items.into_iter().map(f).collect(),
        }
    }

    pub fn sort_by_key<T: Send, K: Ord>(&self, items: &mut [T], key: impl Fn(&T) -> K + Sync) {
        match self.pool_if(items.len() > 20_000) {
            Some(pool) => pool.install(|| items.par_sort_unstable_by_key(&key)),
            None => items.sort_unstable_by_key(key),
        }
    }
}
