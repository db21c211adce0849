//! `lifewarp._native`: what the Python package needs from the Rust library.
//!
//! The Python half checks and converts arguments, and makes the arrays. This half
//! does the work, without the GIL.

#![cfg(feature = "extension")]

mod algebra;
mod arrays;
mod boards;
mod errors;
mod files;
mod overrides;
mod packing;
mod pictures;
mod resources;
mod search;
mod state;
mod stepping;
mod trace;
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
    module.add_function(wrap_pyfunction!(algebra::moved, module)?)?;
    module.add_function(wrap_pyfunction!(algebra::cropped, module)?)?;
    module.add_function(wrap_pyfunction!(algebra::combined, module)?)?;
    module.add_function(wrap_pyfunction!(algebra::components, module)?)?;
    module.add_function(wrap_pyfunction!(algebra::find, module)?)?;
    module.add_function(wrap_pyfunction!(arrays::pairs, module)?)?;
    module.add_function(wrap_pyfunction!(state::common_name, module)?)?;
    module.add_function(wrap_pyfunction!(state::pattern_names, module)?)?;
    module.add_function(wrap_pyfunction!(trace::trace, module)?)?;
    module.add_function(wrap_pyfunction!(trace::plot, module)?)?;
    module.add_function(wrap_pyfunction!(boards::step, module)?)
}
