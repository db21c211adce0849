//! Where a result goes. A file is replaced whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Failure, Outcome};
use crate::interrupt::Delay;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub enum Destination {
    Stdout,
    /// A device, a pipe or an open descriptor, which must be written in place.
    Stream {
        name: PathBuf,
        file: File,
    },
    /// `target` is `name` with its links followed.
    File {
        name: PathBuf,
        target: PathBuf,
    },
}

impl Destination {
    /// Fails now, before any work, if `path` cannot be written. Leaves nothing on disk.
    pub fn open(path: Option<&Path>) -> Outcome<Self> {
        match path.filter(|path| path.as_os_str() != "-") {
            Some(path) => Self::open_path(path).map_err(|error| Failure::cannot("write", path, error)),
            None => Ok(Self::Stdout),
        }
    }

    fn open_path(path: &Path) -> io::Result<Self> {
        let (name, target) = (path.to_owned(), follow_links(path));
        match OpenOptions::new().append(true).open(path) {
            Ok(file) if !file.metadata()?.is_file() || is_descriptor(&target) => {
                return Ok(Self::Stream { name, file });
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        if target.file_name().is_none() || target.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::other("that is not the name of a file"));
        }
        let _delay = Delay::new();
        temporary_beside(&target)?.close()?;
        Ok(Self::File { name, target })
    }

    pub fn write(self, fill: impl FnOnce(&mut (dyn Write + Send)) -> Outcome) -> Outcome {
        let (name, outcome) = match self {
            Self::Stdout => ("standard output".into(), Watched::fill(io::stdout(), fill)),
            Self::Stream { name, file } => (name, Watched::fill(file, fill)),
            Self::File { name, target } => (name, replace(&target, fill)),
        };
        outcome.map_err(|error| Failure::cannot("write", &name, error))?
    }
}

/// The outer error is the file's, and the inner one is `fill`'s own.
fn replace(target: &Path, fill: impl FnOnce(&mut (dyn Write + Send)) -> Outcome) -> io::Result<Outcome> {
    let delay = Delay::new();
    let temporary = temporary_beside(target)?;
    if let Ok(old) = fs::metadata(target) {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    let outcome = Watched::fill(Interruptible { file: temporary.as_file(), delay: &delay }, fill)?;
    if outcome.is_ok() {
        temporary.persist(target)?;
    }
    Ok(outcome)
}

/// A new file with the usual permissions, on the same file system as `target`.
fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(Path::new(""));
    tempfile::Builder::new().prefix(".lifewarp-").make_in(folder, |path| File::create_new(path))
}

/// The file that writing to `path` would change. It need not exist.
fn follow_links(path: &Path) -> PathBuf {
    let next = |path: &PathBuf| {
        let link = fs::read_link(path).ok().filter(|_| !is_descriptor(path))?;
        Some(path.parent()?.join(link))
    };
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

/// Replacing the file behind `/dev/stdout` would cut it off from the shell that opened it.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc")
}

/// Fails once Ctrl-C has been pressed.
struct Interruptible<'a> {
    file: &'a File,
    delay: &'a Delay,
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.delay.is_interrupted() {
            Err(io::Error::other("interrupted"))
        } else {
            self.file.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Remembers a write's failure, so that it can be told from others and given the file's name.
struct Watched<W> {
    out: W,
    error: Option<io::Error>,
}

impl<W: Write + Send> Watched<W> {
    fn fill(out: W, fill: impl FnOnce(&mut (dyn Write + Send)) -> Outcome) -> io::Result<Outcome> {
        let mut watched = Self { out, error: None };
        let outcome = fill(&mut watched);
        watched.error.map_or_else(|| watched.out.flush(), Err).map(|()| outcome)
    }

    fn remember(&mut self, error: io::Error) -> io::Error {
        let kind = error.kind();
        if kind != io::ErrorKind::Interrupted {
            self.error.get_or_insert(error);
        }
        kind.into()
    }
}

impl<W: Write + Send> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).map_err(|error| self.remember(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| self.remember(error))
    }
}
