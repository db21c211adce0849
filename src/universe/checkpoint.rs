//! The file in which a long run survives.

use std::io::{self, Write};
use std::path::Path;

use crate::format::checkpoint::{Header, Job, Stored, pack};
use crate::pattern::State;
use crate::rule::suffix;
use crate::sys::Memory;
use crate::sys::file::{DurableFile, Lock};
use crate::text::printable;
use crate::{Error, Options, Result, Universe};

/// A file that holds the latest saved state of one job: one set of starting cells, rule and grid.
///
/// ```
/// use lifewarp::{Checkpoint, Grid, Options, Universe};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("soup.checkpoint");
/// let start = Universe::soup(Grid::torus(64, 64)?, (64, 64), 0.5, 7)?;
/// let checkpoint = Checkpoint::new(path, &start, &Options::new())?;
/// let mut universe = checkpoint.load()?.unwrap_or(start);
/// while universe.generation() < 300 {
///     universe.advance(100)?;
///     checkpoint.save(&universe)?;
/// }
/// assert_eq!(checkpoint.load()?.map(|saved| saved.generation()), Some(300));
/// # Ok::<(), lifewarp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Checkpoint {
    /// For messages.
    name: String,
    file: DurableFile,
    job: Job,
    first_generation: u128,
    options: Options,
}

impl Checkpoint {
    /// The checkpoint at `path` of the job that begins with `start`. The file need not exist. What a
    /// killed process left of a save is removed, so take a [`CheckpointLock`] first if another may be running.
    ///
    /// # Errors
    /// If `path` is not a place where a file can be written.
    pub fn new(path: impl AsRef<Path>, start: &Universe, options: &Options) -> Result<Self> {
        Self::of_job(path.as_ref(), Job::starting_from(&start.state, options), start.generation(), options)
    }

    pub(crate) fn of_job(path: &Path, job: Job, first_generation: u128, options: &Options) -> Result<Self> {
        let name = printable(&path.to_string_lossy());
        let file = DurableFile::new(path).map_err(|error| cannot_write(&name, error.into()))?;
        Ok(Self { name, file, job, first_generation, options: options.clone() })
    }

    /// The saved state, or `None` if there is no file yet. Generations count on from the start's.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, is not a checkpoint, or belongs to another job.
    pub fn load(&self) -> Result<Option<Universe>> {
        let Job { grid, rule, .. } = self.job;
        self.read(&self.options.ledger(), |stored, generation| {
            Ok(Universe::of(State {
                grid,
                rule,
                generation,
                pattern: stored.pattern(&self.options.workers)?.into(),
            }))
        })
    }

    /// If there is a file, and it is this job's, gives it to `read` with its generation.
    pub(crate) fn read<T>(
        &self,
        memory: &Memory,
        read: impl FnOnce(Stored<'_>, u128) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(file) = self.file.open().map_err(Error::from).transpose() else { return Ok(None) };
        let outcome = file.and_then(|file| Stored::open(file, memory)).and_then(|stored| {
            let Header { job, steps, .. } = stored.header;
            if let Some(difference) = difference(job, self.job) {
                return Err(Error::input(format!("the checkpoint is of another job, with {difference}")));
            }
            read(stored, self.first_generation.checked_add(steps).ok_or_else(Error::beyond_generations)?)
        });
        outcome.map(Some).map_err(|error| error.at(&self.name))
    }

    /// Replaces the file with `universe`, a later state of the job, and syncs it to the disk. After a
    /// failure or a crash the file is whole, with the old state or the new.
    ///
    /// It does not look at what it replaces, so [`load`](Self::load) first.
    ///
    /// # Errors
    /// If writing fails, or `universe` has another grid or rule than the start or is earlier than it.
    pub fn save(&self, universe: &Universe) -> Result<()> {
        if let Some(difference) =
            difference(Job { grid: universe.grid(), rule: universe.rule(), ..self.job }, self.job)
        {
            return Err(Error::input(format!("the universe is of another job, with {difference}")));
        }
        self.write(universe.generation(), |out| {
            pack(&universe.state.pattern, out).map(|()| universe.population())
        })
    }

    /// `cells` is as for [`Header::write`].
    pub(crate) fn write(
        &self,
        generation: u128,
        cells: impl FnOnce(&mut (dyn Write + Send)) -> Result<u128>,
    ) -> Result<()> {
        let steps = generation.checked_sub(self.first_generation);
        let steps = steps.ok_or_else(|| Error::input("the universe is earlier than the job's start"))?;
        let header = Header { job: self.job, generation, steps };
        self.file.replace(|out| header.write(out, cells)).map_err(|error| cannot_write(&self.name, error))
    }
}

/// The sole use of a [`Checkpoint`]'s file, among all who ask for it, until this is dropped or the process ends.
///
/// ```
/// use lifewarp::CheckpointLock;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("soup.checkpoint");
/// let lock = CheckpointLock::new(&path)?;
/// assert!(CheckpointLock::new(&path).is_err());
/// drop(lock);
/// assert!(CheckpointLock::new(&path).is_ok());
/// # Ok::<(), lifewarp::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct CheckpointLock(Lock);

impl CheckpointLock {
    /// Locks the checkpoint at `path`, which need not exist. On a file system without locks it always succeeds.
    ///
    /// # Errors
    /// If another holds the lock, or `path` is not a place where a file can be written.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let name = printable(&path.as_ref().to_string_lossy());
        let lock = Lock::take(path.as_ref()).map_err(|error| cannot_write(&name, error.into()))?;
        let in_use =
            || io::Error::new(io::ErrorKind::ResourceBusy, "the checkpoint is in use by another run");
        lock.map(Self).ok_or_else(|| Error::from(in_use()).at(&name))
    }

    /// The hidden file beside the checkpoint that carries the lock. Dropping the lock removes it.
    pub fn file(&self) -> &Path {
        &self.0.path
    }
}

fn cannot_write(name: &str, error: Error) -> Error {
    error.at(format_args!("cannot write the checkpoint {name}"))
}

/// What `found` has that `wanted` does not.
fn difference(found: Job, wanted: Job) -> Option<String> {
    Some(match found.grid.size() {
        _ if found == wanted => return None,
        _ if found.rule != wanted.rule => format!("the rule {}", found.rule),
        _ if found.grid == wanted.grid => "other starting cells".into(),
        _ if !found.grid.is_basic() => format!("the grid {}", suffix::spelled(found.grid)),
        Some((rows, cols)) => format!("a {rows}x{cols} {} grid", found.grid.topology()),
        None => "the infinite plane".into(),
    })
}
