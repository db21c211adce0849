//! The engine, threads and memory for a call, and the thread pools that calls share.

use std::sync::{Mutex, MutexGuard, PoisonError};

use lifewarp::{Engine, Options};
use pyo3::prelude::*;

use crate::errors::raise;

/// A program that tries many thread counts must not keep a pool for each.
const MAX_POOLS: usize = 4;

/// From oldest to newest, by the count that was asked for. It is locked only with the GIL, so never during `os.fork`.
static POOLS: Mutex<Vec<(usize, Options)>> = Mutex::new(Vec::new());

fn pools(_: Python<'_>) -> MutexGuard<'static, Vec<(usize, Options)>> {
    POOLS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For the child of a `fork`. The pools' threads are gone, and may have held locks that dropping would wait for.
#[pyfunction]
pub fn forget_pools(py: Python<'_>) {
    std::mem::forget(std::mem::take(&mut *pools(py)));
}

#[pyclass(frozen, module = "lifewarp._native")]
pub struct Resources {
    engine: Engine,
    threads: usize,
    memory: Option<u64>,
}

#[pymethods]
impl Resources {
    #[new]
    fn new(engine: &str, threads: usize, memory: Option<u64>) -> PyResult<Self> {
        Ok(Self { engine: engine.parse().map_err(raise)?, threads, memory })
    }
}

impl Resources {
    /// Calls that ask for as many threads share a pool.
    pub fn shared(&self, py: Python<'_>) -> Options {
        let mut pools = pools(py);
        let index = pools.iter().position(|pool| pool.0 == self.threads).unwrap_or_else(|| {
            if pools.len() == MAX_POOLS {
                drop(pools.remove(0));
            }
            pools.push((self.threads, Options::new().threads(self.threads)));
            pools.len() - 1
        });
        self.memory.into_iter().fold(pools[index].1.clone().engine(self.engine), Options::memory)
    }
}
