//! Steps universes and arrays.

use lifewarp::frontend::{self, share, thread_count};
use lifewarp::{Engine, Options, Run, Universe};
use pyo3::prelude::*;

use crate::arrays::{Array, fresh_items, grid_size, items, unfit, with_item};
use crate::errors::raise;
use crate::overrides::Overrides;
use crate::packing::{Item, pack, unpack};
use crate::resources::Resources;
use crate::watch::{INTERVAL, Watch};

/// Work is counted in steps of one cell, at about 10¹¹ a second. A step of any grid counts this much.
const MIN_STEP: u128 = 1 << 12;
/// Converting an array in and out, in steps.
const CONVERSION: u128 = 16;
/// This much is over before Ctrl-C would be missed.
const BRIEF: u128 = 1 << 30;
/// Less does not repay starting a thread.
const WORK_PER_THREAD: u128 = 1 << 24;
/// A batch is dealt out in parts of about this much.
const WORK_PER_TASK: u128 = 1 << 21;
/// The library seldom shares a smaller grid among threads.
const MIN_SHARED_CELLS: usize = 1 << 20;

fn work(cells: u128, steps: u128) -> u128 {
    cells.max(MIN_STEP).saturating_mul(steps)
}

pub fn advance(
    mut universe: Universe,
    steps: u128,
    (engine, options): (Engine, &Options),
    watch: &mut Watch,
) -> PyResult<Universe> {
    let cells = universe.grid().size().map(|(rows, cols)| u128::from(rows) * u128::from(cols));
    let brief = engine == Engine::Auto && cells.is_some_and(|cells| work(cells, steps) <= BRIEF);
    // The library has the words for a generation that overflows.
    let Some(goal) = universe.generation().checked_add(steps).filter(|_| !brief) else {
        return universe.advance_with(steps, options).map(|()| universe).map_err(raise);
    };
    let mut run = Run::new(universe, options).map_err(raise)?.stop_on(watch.flag());
    run_to(&mut run, goal, watch)?;
    run.suspend().map_err(raise)
}

pub fn run_to(run: &mut Run, generation: u128, watch: &mut Watch) -> PyResult<()> {
    while !run.advance_towards(generation, INTERVAL).map_err(raise)? {
        watch.check()?;
    }
    Ok(())
}

/// Fills `out` with each grid of `array`, `steps` later.
#[pyfunction]
pub fn step(
    array: Array<'_>,
    mut out: Array<'_>,
    steps: u128,
    overrides: &Overrides,
    resources: &Resources,
) -> PyResult<()> {
    let (py, size) = (array.py(), grid_size(&array)?);
    // The array may be the transpose of the one that the overrides were made for.
    let mut overrides = overrides.0;
    overrides.size = Some((size.0 as u64, size.1 as u64));
    let job = Job { size, steps, overrides, engine: resources.engine, options: resources.shared(py) };
    with_item!(&array, T => {
        let (source, target) = (items::<T>(&array)?, fresh_items::<T>(&mut out)?);
        Watch::over(py, |watch| job.step_all(source, target, watch))
    })
}

struct Job {
    size: (usize, usize),
    steps: u128,
    overrides: frontend::Overrides,
    engine: Engine,
    options: Options,
}

impl Job {
    fn step_all<T: Item>(&self, source: &[T], target: &mut [T], watch: &mut Watch) -> PyResult<()> {
        let ((rows, cols), grid) = (self.size, self.overrides.grid().map_err(raise)?);
        if source.len() != target.len() {
            return Err(unfit());
        } else if source.is_empty() {
            return Ok(());
        }
        let (cells, count) = (rows * cols, source.len() / (rows * cols));
        let work = work(cells as u128, self.steps.saturating_add(CONVERSION));
        let worthwhile = (work.saturating_mul(count as u128) / WORK_PER_THREAD).min(count as u128) as usize;
        // Threads take a grid each, unless there are few grids and large ones.
        let few = count < 2 * thread_count(&self.options) && cells >= MIN_SHARED_CELLS;
        let jobs = if few { 1 } else { worthwhile.min(thread_count(&self.options)) };
        let alone = (jobs > 1).then(|| share(&self.options, jobs).threads(1));
        let options = alone.as_ref().unwrap_or(&self.options);
        let threads = thread_count(options);

        let task = cells * (WORK_PER_TASK / work).max(1) as usize;
        watch.share(source.chunks(task).zip(target.chunks_mut(task)), jobs, |(source, target), watch| {
            source.chunks(cells).zip(target.chunks_mut(cells)).try_for_each(|(source, target)| {
                let start = pack(source, cols, grid, threads, watch)?
                    .with_rule(self.overrides.rule.unwrap_or_default());
                let end = advance(start, self.steps, (self.engine, options), watch)?;
                unpack(&end, (0, 0), target, cols, threads, watch)
            })
        })
    }
}
