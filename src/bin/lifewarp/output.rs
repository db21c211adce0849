//! Where a result goes. A file is replaced whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lifewarp::frontend::{Output, Target};

use crate::failure::{Failure, Outcome};
use crate::interrupt::{self, Delay, Leftover};

pub enum Destination {
    Stdout,
    Named { name: PathBuf, target: Target },
}

impl Destination {
    /// Fails now, before any work, if `path` cannot be written. Leaves nothing on disk.
    pub fn open(path: Option<&Path>) -> Outcome<Self> {
        let Some(name) = path.filter(|path| path.as_os_str() != "-") else { return Ok(Self::Stdout) };
        let tried = Target::of(name).and_then(|target| {
            if let Target::File(path) = &target {
                let _delay = Delay::firm();
                Output::new(Target::File(path.clone()), false)?;
            }
            Ok(Self::Named { name: name.into(), target })
        });
        tried.map_err(|error| Failure::cannot("write", name, error))
    }

    pub fn write(self, fill: impl FnOnce(&mut (dyn Write + Send)) -> Outcome) -> Outcome {
        self.write_packed(false, fill)
    }

    /// A file goes through gzip if `compress`.
    pub fn write_packed(
        self,
        compress: bool,
        fill: impl FnOnce(&mut (dyn Write + Send)) -> Outcome,
    ) -> Outcome {
        let (name, outcome) = match self {
            Self::Stdout => ("standard output".into(), Watched::fill(io::stdout(), fill)),
            Self::Named { name, target } => (name, write_to(target, compress, fill)),
        };
        outcome.map_err(|error| Failure::cannot("write", &name, error))?.map_err(Failure::into_unfit)
    }
}

/// The outer error is the file's, and the inner one is `fill`'s own.
fn write_to(
    target: Target,
    compress: bool,
    fill: impl FnOnce(&mut (dyn Write + Send)) -> Outcome,
) -> io::Result<Outcome> {
    let (_leftover, mut output) = {
        let _delay = Delay::firm();
        let output = Output::new(target, compress)?;
        (output.partial_file().map(Leftover::new), output)
    };
    let outcome = Watched::fill(Stoppable { out: &mut output, is_stopped: interrupt::has_come }, fill)?;
    if outcome.is_ok() {
        output.finish()?;
    }
    Ok(outcome)
}

/// Fails once it is told to stop.
pub struct Stoppable<W, F> {
    pub out: W,
    pub is_stopped: F,
}

impl<W: Write, F: Fn() -> bool> Write for Stoppable<W, F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.is_stopped)() { Err(io::Error::other("stopped")) } else { self.out.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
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
