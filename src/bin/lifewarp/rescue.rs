//! Keeps what would otherwise be lost, in a file of a new name.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use lifewarp::Format;

use crate::failure::{Failure, Outcome};
use crate::interrupt::Delay;

/// Writes `lifewarp-KIND-….FORMAT` in `folder`, or failing that in the temporary one.
pub fn write_new(
    folder: &Path,
    kind: &str,
    format: Format,
    fill: impl Fn(&mut File) -> lifewarp::Result<()>,
) -> lifewarp::Result<PathBuf> {
    let _delay = Delay::firm();
    let (prefix, suffix) = (format!("lifewarp-{kind}-"), format!(".{format}"));
    let write_in = |folder: &Path| -> lifewarp::Result<PathBuf> {
        let mut file = tempfile::Builder::new().prefix(&prefix).suffix(&suffix).tempfile_in(folder)?;
        fill(file.as_file_mut())?;
        file.as_file().sync_all()?;
        Ok(file.keep().map_err(io::Error::from)?.1)
    };
    write_in(folder).or_else(|_| write_in(&std::env::temp_dir()))
}

/// Where the end of a run is, should it not fit its output.
pub enum Backup<'a> {
    /// No step was taken.
    Input,
    Checkpoint(&'a Path),
    /// It is yet to be saved, beside this output.
    Beside(Option<&'a Path>),
}

impl<'a> Backup<'a> {
    /// `saved` is the checkpoint that holds the end, if one does.
    pub fn of(steps: u128, saved: Option<&'a Path>, output: Option<&'a Path>) -> Self {
        if steps == 0 { Self::Input } else { saved.map_or(Self::Beside(output), Self::Checkpoint) }
    }

    /// If `writing` found the result unfit, keeps it and says where. `save` writes it as a checkpoint.
    pub fn cover(self, writing: Outcome, save: impl Fn(&mut File) -> lifewarp::Result<()>) -> Outcome {
        let Err(Failure::Unfit(fault)) = writing else { return writing };
        let kept = match self {
            Self::Input => return Err(Failure::Failed(fault)),
            Self::Checkpoint(path) => Ok(path.into()),
            Self::Beside(output) => {
                let folder = output.and_then(Path::parent).filter(|folder| !folder.starts_with("/dev"));
                write_new(folder.unwrap_or(Path::new("")), "result", Format::Checkpoint, save)
            }
        };
        Err(Failure::Failed(match kept {
            Ok(path) => format!(
                "{fault}; the result is kept in the checkpoint {path:?}, which is an input like any other"
            ),
            Err(error) => format!("{fault}; nor could the result be kept as a checkpoint: {error}"),
        }))
    }
}
