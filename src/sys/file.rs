//! Files that are replaced whole or not at all.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Where the bytes for a path go.
#[derive(Debug)]
pub enum Target {
    /// A device, a pipe or an open descriptor, which must be written in place.
    Stream(File),
    /// A regular file, with links followed. It need not exist.
    File(PathBuf),
}

impl Target {
    /// Changes nothing on the disk. It waits if `path` is a pipe that nobody reads.
    ///
    /// # Errors
    /// If `path` names no file, or one that may not be written.
    pub fn of(path: &Path) -> io::Result<Self> {
        let target = follow_links(path);
        // Opening refuses a file that may not be written, which renaming over it would not.
        match OpenOptions::new().append(true).open(path) {
            Ok(file) if !file.metadata()?.is_file() || is_descriptor(&target) => Ok(Self::Stream(file)),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ if names_folder(&target) => Err(io::Error::other("that is not the name of a file")),
            _ => Ok(Self::File(target)),
        }
    }
}

fn names_folder(path: &Path) -> bool {
    path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator)
}

/// The file that writing to `path` would change. It need not exist.
fn follow_links(path: &Path) -> PathBuf {
    let next = |path: &PathBuf| {
        let link = fs::read_link(path).ok().filter(|_| !is_descriptor(path))?;
        Some(path.parent()?.join(link))
    };
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).last().unwrap_or_default()
}

/// Replacing the file behind `/dev/stdout` would cut it off from the shell that opened it.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc")
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// A hidden file beside `target` that will take its place and its permissions. Dropping it removes it.
pub(crate) struct Replacement {
    temporary: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    /// Its name starts with `prefix`.
    pub fn new(target: &Path, prefix: &OsStr) -> io::Result<Self> {
        let create = |path: &Path| File::create_new(path);
        let temporary = tempfile::Builder::new().prefix(prefix).make_in(folder_of(target), create)?;
        if let Ok(old) = fs::metadata(target) {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { temporary, target: target.into() })
    }

    pub fn commit(self) -> io::Result<()> {
        Ok(self.temporary.persist(self.target).map(drop)?)
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.as_file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A file that is replaced again and again, and is whole even after the machine has crashed.
#[derive(Clone, Debug)]
pub(crate) struct DurableFile {
    /// Absolute, with links followed.
    path: PathBuf,
    /// Of its replacements' names.
    prefix: OsString,
}

impl DurableFile {
    /// Checks that the file can be written, and removes what a killed process left of a replacement.
    pub fn new(name: &Path) -> io::Result<Self> {
        let path = fs::canonicalize(name).or_else(|_| std::path::absolute(name))?;
        if names_folder(name) || fs::metadata(&path).is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("that is not a regular file"));
        }
        let parts = [".".as_ref(), path.file_name().unwrap_or_default(), ".partial-".as_ref()];
        let prefix: OsString = parts.into_iter().collect();
        Replacement::new(&path, &prefix)?;
        for entry in fs::read_dir(folder_of(&path)).into_iter().flatten().flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(prefix.as_encoded_bytes()) {
                // One that stays only takes up room.
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(Self { path, prefix })
    }

    /// `None` if there is no file yet.
    pub fn open(&self) -> io::Result<Option<File>> {
        match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            file => file.map(Some),
        }
    }

    pub fn replace(
        &self,
        fill: impl FnOnce(&mut (dyn Write + Send)) -> crate::Result<()>,
    ) -> crate::Result<()> {
        let mut out = io::BufWriter::new(Replacement::new(&self.path, &self.prefix)?);
        fill(&mut out)?;
        let replacement = out.into_inner().map_err(io::IntoInnerError::into_error)?;
        replacement.temporary.as_file().sync_all()?;
        replacement.commit()?;
        // Makes the new name last too. Not every system can sync a folder.
        let _ = File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}
