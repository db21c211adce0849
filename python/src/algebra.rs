//! States that are made from others.

use std::sync::atomic::AtomicBool;

use lifewarp::frontend::{self, Gate, Move};
use lifewarp::{Axis, Options, Universe};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::raise;
use crate::resources::Resources;
use crate::state::{Edges, State, window};
use crate::watch::Watch;

/// Does `work` on the states' universes, without the GIL.
fn derive<const N: usize, T: Send + 'static>(
    py: Python<'_>,
    states: [&State; N],
    resources: &Resources,
    work: impl FnOnce([Universe; N], &AtomicBool, &Options) -> lifewarp::Result<T> + Send + 'static,
) -> PyResult<T> {
    let is_brief = states.iter().all(|state| frontend::is_small(&state.universe));
    let (universes, options) = (states.map(|state| state.universe.clone()), resources.shared(py));
    Watch::over(py, |watch| {
        let stop = watch.flag();
        let work = move || work(universes, &stop, &options);
        if is_brief { Ok(work()) } else { watch.aside(work) }
    })?
    .map_err(raise)
}

fn unknown(name: &str) -> PyErr {
    PyValueError::new_err(format!("there is no operation {name:?}"))
}

#[pyfunction]
pub fn moved(
    py: Python<'_>,
    state: &State,
    how: &str,
    by: (i64, i64),
    resources: &Resources,
) -> PyResult<State> {
    let step = match (how, by) {
        ("shift", (rows, cols)) => Move::Shift(rows, cols),
        ("to", (row, col)) => Move::To(row, col),
        ("rotate", (turns, _)) => Move::Rotate(turns),
        ("flip", (0, _)) => Move::Flip(Axis::Rows),
        ("flip", _) => Move::Flip(Axis::Cols),
        ("transpose", _) => Move::Transpose,
        _ => return Err(unknown(how)),
    };
    derive(py, [state], resources, move |[own], _, options| frontend::moved(&own, &[step], false, options))
        .map(|end| state.followed_by(end))
}

#[pyfunction]
pub fn cropped(py: Python<'_>, state: &State, edges: Edges, resources: &Resources) -> PyResult<State> {
    derive(py, [state], resources, move |[own], _, options| frontend::cropped(&own, window(edges), options))
        .map(|end| state.followed_by(end))
}

#[pyfunction]
pub fn combined(
    py: Python<'_>,
    first: &State,
    operator: &str,
    second: &State,
    resources: &Resources,
) -> PyResult<State> {
    let gate = match operator {
        "|" => Gate::Or,
        "&" => Gate::And,
        "^" => Gate::Xor,
        "-" => Gate::AndNot,
        _ => return Err(unknown(operator)),
    };
    derive(py, [first, second], resources, move |[a, b], _, options| {
        frontend::combined(&a, &b, gate, options)
    })
    .map(State::from)
}

#[pyfunction]
pub fn components(
    py: Python<'_>,
    state: &State,
    distance: u64,
    resources: &Resources,
) -> PyResult<Vec<State>> {
    let parts = derive(py, [state], resources, move |[own], _, options| {
        frontend::components(&own, distance, options)
    })?;
    Ok(parts.into_iter().map(State::from).collect())
}

#[pyfunction]
pub fn find(py: Python<'_>, state: &State, other: &State, resources: &Resources) -> PyResult<State> {
    derive(py, [state, other], resources, |[own, other], stop, options| {
        frontend::find(&own, &other, stop, options)
    })
    .map(State::from)
}
