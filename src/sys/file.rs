//! Files that are replaced whole or not at all.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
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
        if let Some(mut file) = own_descriptor(&target).transpose()? {
            // A pipe has no end to go to, and writing nothing tells whether it was opened for writing.
            let _ = file.seek(SeekFrom::End(0));
            return file.write(&[]).map(|_| Self::Stream(file));
        }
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

/// A copy of the descriptor that `path` names. Opening it anew would not share its position, and fails for a socket.
#[cfg(unix)]
#[expect(unsafe_code)]
fn own_descriptor(path: &Path) -> Option<io::Result<File>> {
    let name = ["/dev/fd", "/proc/self/fd"].iter().find_map(|folder| path.strip_prefix(folder).ok())?;
    let number = name.to_str()?.parse().ok().filter(|_| path.exists())?;
    // SAFETY: the path exists, so the descriptor is open, and it is borrowed only to be copied.
    Some(unsafe { std::os::fd::BorrowedFd::borrow_raw(number) }.try_clone_to_owned().map(File::from))
}

#[cfg(not(unix))]
fn own_descriptor(_: &Path) -> Option<io::Result<File>> {
    None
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

    pub fn path(&self) -> &Path {
        self.temporary.path()
    }

    /// After a crash of the machine, the target is the old file or the whole new one.
    pub fn commit(self) -> io::Result<()> {
        match self.temporary.as_file().sync_all() {
            // Not every file system can sync.
            Err(error)
                if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => {}
            synced => synced?,
        }
        self.temporary.persist(&self.target)?;
        // Makes the new name last too, where a folder can be synced.
        let _ = File::open(folder_of(&self.target).join(".")).and_then(|folder| folder.sync_all());
        Ok(())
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
        let (path, prefix) = with_hidden_name(name, ".partial-")?;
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
        Ok(out.into_inner().map_err(io::IntoInnerError::into_error)?.commit()?)
    }
}

/// The absolute path of the regular file that `name` leads to, which need not exist, and `.NAME` with an ending.
fn with_hidden_name(name: &Path, ending: &str) -> io::Result<(PathBuf, OsString)> {
    let path = std::path::absolute(follow_links(name))?;
    if names_folder(name) || fs::symlink_metadata(&path).is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other("that is not a regular file"));
    }
    let hidden = [".".as_ref(), path.file_name().unwrap_or_default(), ending.as_ref()].into_iter().collect();
    Ok((path, hidden))
}

/// A claim to a [`DurableFile`] that ends with the process. It is a lock on a hidden file beside it, since the file
/// itself comes and goes.
#[derive(Debug)]
pub(crate) struct Lock {
    pub path: PathBuf,
    _file: File,
}

impl Lock {
    /// `None` if another has it. On a file system without locks, everyone gets it.
    pub fn take(name: &Path) -> io::Result<Option<Self>> {
        let (path, hidden) = with_hidden_name(name, ".lock")?;
        let path = path.with_file_name(hidden);
        loop {
            let file = OpenOptions::new().create(true).append(true).open(&path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => return Ok(None),
                // Its last holder has removed it meanwhile.
                Ok(()) if is_unlinked(&file) => {}
                _ => return Ok(Some(Self { path, _file: file })),
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that stays does no harm.
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(unix)]
fn is_unlinked(file: &File) -> bool {
    file.metadata().is_ok_and(|found| std::os::unix::fs::MetadataExt::nlink(&found) == 0)
}

#[cfg(not(unix))]
fn is_unlinked(_: &File) -> bool {
    false
}
