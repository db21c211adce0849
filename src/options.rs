//! How a job is run. Nothing here changes its result.

use std::sync::Arc;

use strum::{Display, EnumString, VariantNames};

use crate::sys::{Memory, Workers};
use crate::text::unknown_name;
use crate::{Error, Simd};

/// A method of stepping. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Engine::unknown)]
#[non_exhaustive]
pub enum Engine {
    /// Chooses among the others, and changes its choice during a run.
    #[default]
    Auto,
    /// A reference: counts the neighbours of every cell of the grid.
    Naive,
    /// A reference: counts around each live cell in a hash map.
    Count,
    /// Bit-parallel tiles where there is life. For sparse patterns.
    Tiles,
    /// One bit for every cell of a finite grid. For crowded grids.
    Dense,
    /// Memoised quadtrees that skip time. For long runs of regular patterns.
    HashLife,
    /// One bit for every cell of a finite grid, on a graphics card. It needs the cargo feature `gpu`:
    /// without that a run fails with [`ErrorKind::Unsupported`](crate::ErrorKind::Unsupported).
    Gpu,
}

impl Engine {
    fn unknown(name: &str) -> Error {
        unknown_name("an engine", Self::VARIANTS, name)
    }
}

/// The engine and resources for a job. Clones share one thread pool, which starts on first need.
///
/// ```
/// use lifewarp::{Engine, Options};
///
/// let options = Options::new().engine(Engine::Tiles).threads(2).memory(1 << 30);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) engine: Engine,
    pub(crate) simd: Simd,
    pub(crate) workers: Arc<Workers>,
    pub(crate) memory: Option<u64>,
    /// What the caller holds of that.
    pub(crate) held: u128,
}

impl Options {
    /// The automatic engine, the best instruction set, all cores and half of the available memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Sets the instruction set. A run fails if the processor lacks it.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// Sets the most threads that work at once; 0 means all cores.
    pub fn threads(self, count: usize) -> Self {
        let workers = if count == 0 { Workers::default() } else { Workers::exactly(count) };
        Self { workers: Arc::new(workers), ..self }
    }

    /// Sets the memory limit in bytes, for each call or [`Run`](crate::Run). A job that needs more fails with
    /// [`ErrorKind::Memory`](crate::ErrorKind::Memory).
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Whether engines that were set up under these options could serve under `other`.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (self.engine, self.simd, self.memory) == (other.engine, other.simd, other.memory)
            && self.workers.is_like(&other.workers)
    }

    /// A fresh ledger for one read, run or write.
    pub(crate) fn ledger(&self) -> Memory {
        let memory = Memory::new(self.memory);
        memory.hold(self.held);
        memory
    }

    /// For one of `jobs` that run at once: its share of the threads, in a pool of its own, and of any memory limit that was set.
    pub(crate) fn share(&self, jobs: usize) -> Self {
        let memory = self.memory.map(|bytes| bytes / jobs as u64);
        Self { memory, ..self.clone() }.threads((self.workers.count() / jobs).max(1))
    }

    /// For work whose caller holds so many more bytes meanwhile.
    pub(crate) fn beside(&self, bytes: u128) -> Self {
        Self { held: self.held.saturating_add(bytes), ..self.clone() }
    }
}
