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

/// If `writing` found the end of a run of so many `steps` unfit for its `output`, keeps it and says where. `saved` is
/// a checkpoint that holds it already, and `save` writes it as one.
pub fn keep_if_unfit(
    writing: Outcome,
    steps: u128,
    output: Option<&Path>,
    saved: Option<&Path>,
    save: impl Fn(&mut File) -> lifewarp::Result<()>,
) -> Outcome {
    let fault = match writing {
        Err(Failure::Unfit(fault)) if steps > 0 => fault,
        other => return other,
    };
    let folder = output.and_then(Path::parent).filter(|folder| !folder.starts_with("/dev"));
    let kept = match saved {
        Some(path) => Ok(path.into()),
        None => write_new(folder.unwrap_or(Path::new("")), "result", Format::Checkpoint, save),
    };
    Err(Failure::Failed(match kept {
        Ok(path) => format!(
            "{fault}; the result is kept in the checkpoint {path:?}, which is an input like any other"
        ),
        Err(error) => format!("{fault}; nor could the result be kept as a checkpoint: {error}"),
    }))
}
