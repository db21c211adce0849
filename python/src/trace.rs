//! The population and the bounding box on the way.

use lifewarp::frontend::{self, Plot, samples};
use lifewarp::{Run, Summary};
use pyo3::prelude::*;

use crate::arrays::{Array, fresh_items};
use crate::errors::raise;
use crate::resources::Resources;
use crate::state::{Edges, State, window};
use crate::stepping::run_to;
use crate::watch::Watch;

/// Fills `out`, which is of `int64` with a row for each sample: the population and the four edges. A population that does not fit is
/// left as -1, and those are returned in order.
#[pyfunction]
pub fn trace(
    state: &State,
    mut out: Array<'_>,
    schedule: (u128, u128, u128),
    edges: Option<Edges>,
    resources: &Resources,
) -> PyResult<Vec<u128>> {
    let (py, (first, last, every)) = (out.py(), schedule);
    let (options, (rows, _)) = (resources.shared(py), fresh_items::<i64>(&mut out)?.as_chunks_mut::<5>());
    Watch::over(py, |watch| {
        let mut run =
            Run::new(state.universe.clone(), &options).map_err(raise)?.stop_on(watch.flag()).expecting(last);
        let mut vast = Vec::new();
        for (row, generation) in rows.iter_mut().zip(samples(first, last, Some(every))) {
            run_to(&mut run, generation, watch)?;
            let Summary { population, bounding_box, .. } =
                frontend::summary(&mut run, edges.map(window), &options).map_err(raise)?;
            let count = i64::try_from(population).inspect_err(|_| vast.push(population)).unwrap_or(-1);
            *row = bounding_box.map_or([0; 5], |b| [count, b.min_row, b.min_col, b.max_row, b.max_col]);
            watch.check()?;
        }
        Ok(vast)
    })
}

/// An SVG of the samples, each a generation and its population.
#[pyfunction]
pub fn plot(mut samples: Vec<(u128, u128)>) -> PyResult<String> {
    samples.sort_unstable();
    let [first, last] = [samples.first(), samples.last()].map(|sample| sample.map_or(0, |sample| sample.0));
    let (mut plot, mut svg) = (Plot::new("Population".into(), (first, last), false), Vec::new());
    samples.into_iter().for_each(|(generation, population)| plot.add(generation, population));
    plot.write(&mut svg)?;
    Ok(String::from_utf8(svg)?)
}
