//! Steps arrays of boards.

use lifewarp::frontend::{self, Stack, samples, share, thread_count};
use lifewarp::{Grid, Options, Rule};
use pyo3::prelude::*;

use crate::arrays::{Array, fresh_items, grid_size, items, unfit, with_item};
use crate::errors::raise;
use crate::overrides::Overrides;
use crate::packing::{Item, pack, pack_rows, unpack, unpack_rows};
use crate::resources::Resources;
use crate::stepping::advance;
use crate::watch::{Watch, finished};

/// Work is counted in steps of one cell, at about 10¹¹ a second. A step of a board on its own counts at least this much.
const MIN_STEP: u128 = 1 << 12;
/// Converting an array in and out, in steps.
const CONVERSION: u128 = 16;
/// Less does not repay starting a thread.
const WORK_PER_THREAD: u128 = 1 << 24;
/// Boards are dealt out in parts of at least this much.
const WORK_PER_TASK: u128 = 1 << 21;
/// Each thread should have several parts. Large ones keep threads off each other's fresh pages.
const TASKS_PER_THREAD: usize = 8;
/// The library seldom shares a smaller grid among threads.
const MIN_SHARED_CELLS: usize = 1 << 20;
const TINY_FRAME_BYTES: usize = 4 << 10;
const MAX_TINY_FRAMES: usize = 1 << 14;

/// Fills `out` with each board of `array`, `steps` later. With `every` it gets the boards at each sample on the way.
#[pyfunction]
pub fn step(
    array: Array<'_>,
    mut out: Array<'_>,
    steps: u128,
    every: Option<u128>,
    overrides: &Overrides,
    resources: &Resources,
) -> PyResult<()> {
    let (py, (rows, cols)) = (array.py(), grid_size(&array)?);
    // The array may be the transpose of the one that the overrides were made for.
    let mut overrides: frontend::Overrides = overrides.0;
    overrides.size = Some((rows as u64, cols as u64));
    let (grid, rule) = (overrides.grid().map_err(raise)?, overrides.rule.unwrap_or_default());
    let (job, options) = (Job { cells: rows * cols, cols, grid, rule, steps, every }, resources.shared(py));
    with_item!(&array, T => {
        let (source, target) = (items::<T>(&array)?, fresh_items::<T>(&mut out)?);
        Watch::over(py, |watch| job.step_all(source, target, &options, watch))
    })
}

struct Job {
    /// In a board.
    cells: usize,
    cols: usize,
    grid: Grid,
    rule: Rule,
    steps: u128,
    every: Option<u128>,
}

impl Job {
    /// The steps before each frame.
    fn gaps(&self) -> impl Iterator<Item = u128> {
        let generations = samples(0, self.steps, self.every.or(Some(self.steps)));
        let gaps = generations.scan(0, |last, now| Some(now - std::mem::replace(last, now)));
        gaps.skip(usize::from(self.every.is_none() && self.steps > 0))
    }

    /// `target` has a frame for each gap, which is as large as `source`.
    fn step_all<T: Item>(
        &self,
        source: &[T],
        target: &mut [T],
        options: &Options,
        watch: &mut Watch,
    ) -> PyResult<()> {
        if source.is_empty() {
            return Ok(());
        } else if !target.len().is_multiple_of(source.len()) {
            return Err(unfit());
        }
        let (count, frames) = (source.len() / self.cells, target.len() / source.len());
        let capacity = Stack::capacity(self.grid, self.rule, (count, self.steps / frames as u128), options);
        let (unit, least) = capacity.map_or((1, MIN_STEP), |capacity| (capacity, 0));
        let steps = self.steps.saturating_add(CONVERSION * frames as u128);
        let (work, units) =
            (((unit * self.cells) as u128).max(least).saturating_mul(steps), count.div_ceil(unit));
        let worthwhile = (work.saturating_mul(units as u128) / WORK_PER_THREAD).min(units as u128) as usize;
        // Threads take whole boards, unless there are few and large ones.
        let few = count < 2 * thread_count(options) && self.cells >= MIN_SHARED_CELLS;
        let jobs = if few { 1 } else { worthwhile.clamp(1, thread_count(options)) };
        let alone = (jobs > 1).then(|| share(options, jobs).threads(1));
        let options = alone.as_ref().unwrap_or(options);

        let task = unit
            * self.cells
            * ((WORK_PER_TASK / work) as usize).max(units.div_ceil(jobs * TASKS_PER_THREAD));
        // A slice for each frame would take more memory than the frames do.
        if frames > MAX_TINY_FRAMES && size_of_val(source) < TINY_FRAME_BYTES {
            return self.step_part(source, &mut [target], capacity, options, watch);
        }
        let mut frames = Vec::from_iter(target.chunks_mut(source.len()));
        let tasks = source.chunks(task).map(|source| {
            (
                source,
                Vec::from_iter(frames.iter_mut().filter_map(|frame| frame.split_off_mut(..source.len()))),
            )
        });
        watch.share(tasks, jobs, |(source, mut frames), watch| {
            self.step_part(source, &mut frames, capacity, options, watch)
        })
    }

    /// Each of `frames` holds one frame or several.
    fn step_part<T: Item>(
        &self,
        source: &[T],
        frames: &mut [&mut [T]],
        capacity: Option<usize>,
        options: &Options,
        watch: &mut Watch,
    ) -> PyResult<()> {
        match capacity {
            Some(capacity) => self.step_in_stacks(source, frames, capacity, options, watch),
            None => self.step_each(source, frames, options, watch),
        }
    }

    fn step_each<T: Item>(
        &self,
        source: &[T],
        frames: &mut [&mut [T]],
        options: &Options,
        watch: &mut Watch,
    ) -> PyResult<()> {
        let threads = thread_count(options);
        for (index, board) in source.chunks(self.cells).enumerate() {
            let mut universe = pack(board, self.cols, self.grid, threads, watch)?.with_rule(self.rule);
            for (frame, gap) in each_frame(frames, source.len()).zip(self.gaps()) {
                // A tiny job should not pay for a look at the clock.
                if index > 0 || self.every.is_some() {
                    watch.check()?;
                }
                universe = advance(universe, gap, options, watch)?;
                unpack(
                    &universe,
                    (0, 0),
                    &mut frame[index * self.cells..][..self.cells],
                    self.cols,
                    threads,
                    watch,
                )?;
            }
        }
        Ok(())
    }

    fn step_in_stacks<T: Item>(
        &self,
        source: &[T],
        frames: &mut [&mut [T]],
        capacity: usize,
        options: &Options,
        watch: &mut Watch,
    ) -> PyResult<()> {
        let (mut stack, stride) =
            (Stack::new(self.grid, self.rule, options).map_err(raise)?, self.cells.div_ceil(64));
        let mut words = vec![0; capacity * stride];
        for (start, boards) in (0..).step_by(capacity * self.cells).zip(source.chunks(capacity * self.cells))
        {
            let words = &mut words[..boards.len() / self.cells * stride];
            pack_rows(boards, self.cells, words)?;
            stack.load(words);
            for (frame, gap) in each_frame(frames, source.len()).zip(self.gaps()) {
                watch.check()?;
                finished(stack.advance(gap, || watch.flow()))?;
                stack.store(words);
                unpack_rows(words, self.cells, &mut frame[start..][..boards.len()]);
            }
        }
        Ok(())
    }
}

fn each_frame<'a, T>(frames: &'a mut [&mut [T]], len: usize) -> impl Iterator<Item = &'a mut [T]> {
    frames.iter_mut().flat_map(move |frames| frames.chunks_mut(len))
}
