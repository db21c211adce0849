//! The search of Catagolue's soups.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use lifewarp::{CheckpointLock, Haul, Rule, Search, SoupSymmetry};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::raise;
use crate::resources::Resources;
use crate::watch::{Watch, finished};

/// The fields of Python's `Haul`, but for the root. A `checkpoint` is a path and the seconds between saves.
#[pyfunction]
pub fn search<'py>(
    py: Python<'py>,
    subject: (String, String, String),
    bounds: (u64, u128),
    checkpoint: Option<(PathBuf, f64)>,
    resources: &Resources,
) -> PyResult<Bound<'py, PyDict>> {
    let ((root, symmetry, rule), (soups, max_steps)) = (subject, bounds);
    let (symmetry, rule): (SoupSymmetry, Rule) =
        (symmetry.parse().map_err(raise)?, rule.parse().map_err(raise)?);
    let (search, options) =
        (Search::new(&root).symmetry(symmetry).rule(rule).max_steps(max_steps), resources.shared(py));
    let (path, seconds) = checkpoint.unzip();
    let every =
        seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or(Duration::MAX);
    let haul = Watch::over(py, |watch| {
        let _lock = path.as_ref().map(CheckpointLock::new).transpose().map_err(raise)?;
        let mut haul =
            path.as_ref().map(|path| search.load(path)).transpose().map_err(raise)?.unwrap_or_default();
        if haul.soups > soups {
            return Err(PyValueError::new_err(format!(
                "the checkpoint has {} soups, more than the {soups} asked for",
                haul.soups
            )));
        }
        let (save, mut saved) =
            (|haul: &Haul| path.iter().try_for_each(|path| search.save(haul, path)), Instant::now());
        let outcome = search.extend(&mut haul, soups, &options, |haul| {
            if saved.elapsed() >= every {
                // A disk that is full now may not be at the last save, which reports it.
                let _ = save(haul);
                saved = Instant::now();
            }
            watch.flow()
        });
        let last_save = save(&haul).map_err(raise);
        finished(outcome).and(last_save).map(|()| haul)
    })?;
    let fields = PyDict::new(py);
    fields.set_item("symmetry", symmetry.to_string())?;
    fields.set_item("rule", rule.to_string())?;
    fields.set_item("soups", haul.soups)?;
    fields.set_item("census", haul.census)?;
    fields.set_item("samples", haul.samples)?;
    fields.set_item("longest", Vec::from_iter(haul.longest.iter().map(|own| (own.soup, own.lifespan))))?;
    fields.set_item(
        "unsettled",
        Vec::from_iter(haul.unsettled.iter().map(|own| (own.soup, own.kind.to_string()))),
    )?;
    fields.set_item("unsettled_count", haul.unsettled_count)?;
    Ok(fields)
}
