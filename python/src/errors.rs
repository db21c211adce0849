//! The library's errors as Python's exceptions.

use lifewarp::ErrorKind;
use lifewarp::frontend::{Remedy, explain};
use pyo3::PyErr;
use pyo3::exceptions::{PyInterruptedError, PyMemoryError, PyOSError, PyValueError};

pub fn raise(error: lifewarp::Error) -> PyErr {
    let message = explain(&error, |remedy| match remedy {
        Remedy::GiveSize => "pass shape=(rows, cols)".into(),
        Remedy::LargerGrid => "pass a larger shape".into(),
        Remedy::ReadAsPairs => "for a plain list of cells, rows first, pass format=\"pairs\"".into(),
        Remedy::ReadAsBoard => "pass format=\"board\"".into(),
        Remedy::NameAlive => "name the live one with alive=SYMBOL".into(),
        Remedy::GiveSteps => "add one".into(),
        Remedy::WriteAs(formats) => format!("pass format=\"{}\"", formats.join("\" or \"")),
    });
    match error.kind() {
        ErrorKind::Memory => PyMemoryError::new_err(message),
        ErrorKind::Io => PyOSError::new_err(message),
        ErrorKind::Stopped => PyInterruptedError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
