//! `lifewarp._native`: what the Python package needs from the Rust library.
//!
//! The Python half checks and converts arguments, and makes the arrays. This half
//! does the work, without the GIL.

#![cfg(feature = "extension")]

mod arrays;
mod errors;
mod files;
mod overrides;
mod packing;
mod pictures;
mod resources;
mod search;
mod state;
mod stepping;
mod watch;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<pictures::Drawing>()?;
    module.add_class::<resources::Resources>()?;
    module.add_class::<overrides::Overrides>()?;
    module.add_class::<files::OutputFile>()?;
    module.add_class::<state::State>()?;
    module.add_function(wrap_pyfunction!(resources::forget_pools, module)?)?;
    module.add_function(wrap_pyfunction!(files::read, module)?)?;
    module.add_function(wrap_pyfunction!(files::check_format, module)?)?;
    module.add_function(wrap_pyfunction!(files::write, module)?)?;
    module.add_function(wrap_pyfunction!(search::search, module)?)?;
    module.add_function(wrap_pyfunction!(stepping::step, module)?)
}
