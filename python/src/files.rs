//! Universes from bytes, and to Python's files.

use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, SyncSender};

use lifewarp::frontend::{Output, Target, format_of, is_picture_name};
use lifewarp::{Format, Reader};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::errors::raise;
use crate::overrides::Overrides;
use crate::resources::Resources;
use crate::state::State;
use crate::watch::Watch;

/// The most bytes in one call of Python's `write`.
const MAX_CHUNK: usize = 1 << 20;

/// The universe, a job's steps, and the warnings.
#[pyfunction]
pub fn read(
    py: Python<'_>,
    data: PyBackedBytes,
    name: Option<&str>,
    format: Option<&str>,
    alive: Option<&str>,
    overrides: &Overrides,
    resources: &Resources,
) -> PyResult<(State, Option<u128>, Vec<String>)> {
    let mut reader = overrides.0.reader().options(&resources.shared(py)).steps_optional(true);
    reader = alive.into_iter().fold(reader, Reader::alive);
    reader = name.into_iter().fold(reader, Reader::name);
    reader = format.map(parse_format).transpose()?.into_iter().fold(reader, Reader::format);
    let input = Watch::over(py, |watch| {
        let bytes = Stoppable { bytes: Cursor::new(data), stop: watch.flag() };
        watch.aside(move || reader.read(bytes))?.map_err(raise)
    })?;
    Ok((input.universe.into(), input.steps, input.warnings))
}

/// Fails unless the format can hold the universe's grid and rule. Returns its usual name. Without a format, it
/// goes by the file's name.
#[pyfunction]
pub fn check_format(state: &State, format: Option<&str>, name: Option<PathBuf>) -> PyResult<String> {
    if let Some(name) = name.as_deref().filter(|name| is_picture_name(name)) {
        let advice = "choose another name, or draw it with `render`";
        return Err(PyValueError::new_err(format!(
            "{name:?} is the name of a picture, and would not be one; {advice}"
        )));
    }
    let by_name = name.and_then(|name| format_of(&name).0).unwrap_or(Format::Pairs);
    let format = format.map_or(Ok(by_name), parse_format)?;
    format.check(&state.universe).map(|()| format.to_string()).map_err(raise)
}

/// A path that is being written, as the command writes one.
#[pyclass(module = "lifewarp._native")]
pub struct OutputFile {
    path: PathBuf,
    output: Option<Output>,
}

#[pymethods]
impl OutputFile {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let name = path.clone();
        let target = Watch::over(py, |watch| watch.aside(move || Target::of(&name)))?;
        let output = target.and_then(|target| Output::new(target, format_of(&path).1));
        Ok(Self { output: Some(output.map_err(|error| os_error(&path, &error))?), path })
    }

    fn write(&mut self, py: Python<'_>, mut bytes: &[u8]) -> PyResult<()> {
        while let Some(output) = self.output.as_mut().filter(|_| !bytes.is_empty()) {
            match py.detach(|| output.write(bytes)) {
                Ok(count) => bytes = &bytes[count..],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(os_error(&self.path, &error)),
            }
            py.check_signals()?;
        }
        Ok(())
    }

    /// Puts the file in its place if `keep`, and else leaves the old one.
    fn close(&mut self, py: Python<'_>, keep: bool) -> PyResult<()> {
        let output = self.output.take().filter(|_| keep);
        py.detach(|| output.map_or(Ok(()), Output::finish)).map_err(|error| os_error(&self.path, &error))
    }
}

/// With the number and the file's name, as `open` raises it.
fn os_error(path: &Path, error: &io::Error) -> PyErr {
    let cause = error.to_string().split(" (os error").next().unwrap_or_default().to_owned();
    PyOSError::new_err((error.raw_os_error(), cause, path.as_os_str().to_owned()))
}

/// Calls `sink` with each part of the file. The library writes from any of its threads, so the parts are
/// handed to this one, where Ctrl-C and the sink's own exceptions can be raised.
#[pyfunction]
pub fn write(
    py: Python<'_>,
    state: &State,
    format: &str,
    resources: &Resources,
    sink: Py<PyAny>,
) -> PyResult<()> {
    let (universe, format, options) = (state.universe.clone(), parse_format(format)?, resources.shared(py));
    let (sink, (sender, chunks)) = (&sink, mpsc::sync_channel::<Vec<u8>>(2));
    let pass_on = move |watch: &mut Watch| {
        while let Some(chunk) = watch.receive(&chunks)? {
            Python::attach(|py| sink.call1(py, (PyBytes::new(py, &chunk),)).map(drop))?;
        }
        Ok(())
    };
    let fill = move || universe.write_with(format, Chunks(sender), &options);
    Watch::over(py, |watch| watch.aside_with(fill, pass_on))?.map_err(raise)
}

fn parse_format(name: &str) -> PyResult<Format> {
    name.parse().map_err(raise)
}

struct Chunks(SyncSender<Vec<u8>>);

impl Write for Chunks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(MAX_CHUNK)];
        self.0.send(chunk.to_vec()).map(|()| chunk.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Stoppable {
    bytes: Cursor<PyBackedBytes>,
    stop: Arc<AtomicBool>,
}

impl Read for Stoppable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.stop.load(Relaxed) { Err(io::Error::other("stopped")) } else { self.bytes.read(buffer) }
    }
}
