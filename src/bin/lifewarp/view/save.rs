//! Writes what the viewer shows to a file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::{self, JoinHandle};

use lifewarp::frontend::format_of;
use lifewarp::{Format, Options, Picture, Universe};

use crate::failure::{Failure, Outcome};
use crate::output::{Destination, Stoppable};

/// A file's name, and what it asks for.
#[derive(Clone)]
pub struct Target {
    pub path: PathBuf,
    /// `None` for a picture.
    format: Option<Format>,
    compress: bool,
}

impl Target {
    /// Fails with a message if the name asks for no format that can hold `universe`.
    pub fn new(name: &str, universe: &Universe) -> Result<Self, String> {
        let in_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let (named, compress) = format_of(name.as_ref());
        let plain = Path::new(if compress { &name[..name.len() - ".gz".len()] } else { name });
        let extension = plain.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let format = named.or(extension.parse().ok());
        if format.is_none() && extension != "png" {
            return Err("end the name in .rle, .mc, .cells, .lif, .pbm, .job, .board, .csv or .png".into());
        }
        if format.is_some_and(|format| format.check(universe).is_err()) {
            return Err(format!(
                "a .{extension} file cannot hold this universe; try .{}",
                lossless(universe)
            ));
        }
        Ok(Self { path: in_home.unwrap_or(name.into()), format, compress })
    }

    /// Whether the cells can be read back from it.
    pub fn keeps_cells(&self) -> bool {
        self.format.is_some_and(|format| format != Format::Population)
    }

    fn write(&self, universe: &Universe, options: &Options, out: impl Write + Send) -> Outcome {
        match self.format {
            Some(format) => Ok(universe.write_with(format, out, options)?),
            None => Ok(Picture::new().write_png(universe, out)?),
        }
    }
}

/// A file that another thread is writing, whole or not at all.
pub struct Saving {
    pub target: Target,
    thread: JoinHandle<Outcome>,
    is_cancelled: Arc<AtomicBool>,
}

impl Saving {
    pub fn start(target: Target, universe: Universe, options: Options) -> io::Result<Self> {
        let is_cancelled = Arc::<AtomicBool>::default();
        let (file, flag) = (target.clone(), is_cancelled.clone());
        let thread = thread::Builder::new().spawn(move || {
            let is_stopped = || flag.load(SeqCst);
            Destination::open(Some(&file.path))?.write_packed(file.compress, |out| {
                file.write(&universe, &options, Stoppable { out, is_stopped })
            })
        })?;
        Ok(Self { target, thread, is_cancelled })
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, SeqCst);
    }

    /// Waits for the end. An error is a message.
    pub fn finish(self) -> Result<Target, String> {
        match self.thread.join() {
            Ok(Ok(())) => Ok(self.target),
            Ok(Err(Failure::Failed(message) | Failure::Unfit(message))) => {
                Err(format!("not saved: {message}"))
            }
            _ => Err("not saved".into()),
        }
    }
}

/// A format that holds all of `universe`, compactly.
fn lossless(universe: &Universe) -> Format {
    if Format::Macrocell.check(universe).is_ok() { Format::Macrocell } else { Format::Checkpoint }
}

/// Writes to a new file in the current folder, or failing that the temporary one.
pub fn rescue(universe: &Universe) -> lifewarp::Result<PathBuf> {
    let format = lossless(universe);
    crate::rescue::write_new(Path::new(""), "edits", format, |out| universe.write(format, out))
}
