//! The run: epochs in which each rank steps its band and halos alone, on the ordinary engines.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::bands::{Measure, Reach};
use super::host::processor_time;
use super::network::LEADER;
use super::node::Node;
use super::period::Period;
use super::survey::{Cost, Survey};
use crate::engine::hashlife::HashLife;
use crate::pattern::{Pattern, State};
use crate::sys::Instant;
use crate::{Engine, ErrorKind, Grid, Options, Result, Run, Universe};

/// Ranks compare notes after about this long, without waiting for each other.
const SLICE: Duration = Duration::from_millis(250);

/// What the leader asks of a run.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Assignment {
    pub goal: u128,
    pub engine: String,
    pub pause: Option<Duration>,
    pub lag: Option<Duration>,
}

/// Why [`Leader::advance`](super::Leader::advance) returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// At the goal.
    Arrived,
    /// It is time to save.
    Paused,
    /// Some rank's flag was raised. The cells are whole only in a run that saves.
    Interrupted,
}

/// A rank's note during an epoch. Yes is 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Note {
    steps: u128,
    is_done: u8,
    has_failed: u8,
    is_interrupted: u8,
    is_too_slow: u8,
    _padding: [u8; 12],
}

/// A rank's work in one epoch. Its generations count from 0.
struct Task {
    run: Result<Run>,
    goal: u128,
    /// Kept if the epoch may be cut short, unless that would take much memory.
    start: Option<State>,
    is_interrupted: bool,
    cost: Cost,
}

impl Task {
    fn generation(&self) -> u128 {
        self.run.as_ref().map_or(0, Run::generation)
    }

    /// Returns whether there was anything to do.
    fn work(&mut self, node: &Node) -> bool {
        // The flag is lowered, as an interrupted epoch may still have to catch up with other ranks.
        self.is_interrupted |= node.stop.swap(false, Relaxed);
        let Some(run) = self.run.as_mut().ok().filter(|run| run.generation() < self.goal) else {
            return false;
        };
        let (clock, processor) = (Instant::now(), processor_time());
        if let Err(error) = run.advance_towards(self.goal, SLICE)
            && error.kind() != ErrorKind::Stopped
        {
            self.run = Err(error);
        }
        self.cost.clock += clock.elapsed();
        self.cost.processor += processor_time().saturating_sub(processor);
        self.is_interrupted |= node.stop.swap(false, Relaxed);
        true
    }

    fn note(&mut self, lag: Option<Duration>) -> Note {
        let steps = self.run.as_mut().map_or(0, |run| run.progress().generation);
        let would_take = self.cost.clock.as_secs_f64() * self.goal as f64 / steps as f64;
        Note {
            steps,
            is_done: (self.generation() == self.goal).into(),
            has_failed: self.run.is_err().into(),
            is_interrupted: self.is_interrupted.into(),
            is_too_slow: lag.is_some_and(|lag| steps < self.goal && would_take > lag.as_secs_f64()).into(),
            _padding: [0; 12],
        }
    }
}

impl Node {
    pub fn advance(&mut self, Assignment { goal, engine, pause, lag }: Assignment) -> Result<Ending> {
        let (started, first) = (Instant::now(), self.part.generation);
        let options = self.options.clone().engine(engine.parse()?);
        while self.part.generation < goal {
            let is_due = |pause| self.part.generation > first && started.elapsed() >= pause;
            if pause.is_some_and(|pause| self.network.gather(&is_due(pause))[LEADER]) {
                return Ok(Ending::Paused);
            }
            let survey = self.survey(&[&self.part.pattern]);
            // A rank that cannot go back might otherwise finish an epoch that is endless for another.
            if let Some(lag) = lag.filter(|_| survey.has_bitmap) {
                self.pace.cap(lag);
            }
            let Some(steps) = self.plan(&survey, goal) else { break };
            if self.epoch(steps, lag, &options)? {
                return Ok(Ending::Interrupted);
            }
        }
        Ok(Ending::Arrived)
    }

    /// Skips whole periods, and returns the next epoch's length unless that reaches the `goal`.
    fn plan(&mut self, survey: &Survey, goal: u128) -> Option<u128> {
        if let Period::Suspected { period, due, band } = &self.period
            && *due == self.part.generation
        {
            let is_same = band.has_same_cells(&self.part.pattern);
            let is_proved = !self.network.gather(&is_same).contains(&false);
            self.period = if is_proved { Period::Proved(*period) } else { Period::default() };
        }
        let period = if let Period::Proved(period) = self.period { Some(period) } else { None };
        if let Some(period) = period.or((survey.population == 0 && !self.part.rule.has_b0()).then_some(1)) {
            if goal - self.part.generation >= period {
                log::info!(
                    "generation {}: the whole grid repeats every {period} steps",
                    self.part.generation
                );
            }
            self.part.generation = goal - (goal - self.part.generation) % period;
        }
        let (now, due) = (self.part.generation, self.period.due());
        let left = Some(goal - now).filter(|&left| left > 0)?;
        let (steps, has_many) = self.pace.plan(survey, &mut self.bands, due.is_some(), left);
        if has_many && matches!(self.period, Period::Unknown(_)) {
            // The copy to compare with is taken once the cells are in the bands that will stay.
            let share = survey.profile.total(Measure::Bytes) / self.network.size as f64;
            let has_room = 4.0 * share <= survey.least_memory_limit as f64;
            let rows = self.bands.of(self.network.rank);
            let in_band =
                self.part.pattern.extent().is_none_or(|e| rows.start <= e.top && e.bottom <= rows.end);
            let can_keep = has_room && !self.network.gather(&in_band).contains(&false);
            self.period.observe(self.fingerprint(), now, can_keep.then_some(&self.part.pattern));
        }
        Some(self.period.due().map_or(steps, |due| steps.min(due - now)))
    }

    /// Takes up to `steps` steps, and returns whether it was interrupted. The state is then lost unless
    /// there is a `lag`.
    fn epoch(&mut self, steps: u128, lag: Option<Duration>, options: &Options) -> Result<bool> {
        let (rank, first) = (self.network.rank, self.part.generation);
        let (own, Reach { rows, origin, .. }) = (self.bands.of(rank), self.bands.reach(rank, steps));
        log::info!(
            "generation {first}: {steps} steps, with bands cut at rows {:?}",
            self.bands.inner_edges()
        );
        let band = std::mem::take(&mut self.part.pattern);
        let cells = self.exchange(vec![band], steps)?;
        let limit = options.ledger().limit().saturating_sub(self.period.bytes() as u64);
        let options = &options.clone().memory(limit);
        let start = self.alone(cells, &rows, options.engine);

        let launch = |start| Run::new(Universe::of(start), options).map(|run| run.stop_on(self.stop.clone()));
        let is_cheap_to_keep =
            start.pattern.as_rows().is_none() || start.pattern.bytes() <= u128::from(limit / 16);
        let kept = (lag.is_some() && is_cheap_to_keep).then(|| start.clone());
        let mut task = Task {
            run: launch(start),
            goal: steps,
            start: kept,
            is_interrupted: false,
            cost: Cost::default(),
        };
        let (mut is_cut, mut is_interrupted) = (false, false);
        let lag_to_keep = lag.filter(|_| !self.pace.is_capped());
        loop {
            task.work(self);
            let notes = self.network.gather_while(task.note(lag_to_keep), || task.work(self));
            let any = |is: fn(&Note) -> u8| notes.iter().any(|note| is(note) == 1);
            is_interrupted |= any(|note| note.is_interrupted);
            if any(|note| note.has_failed) || notes.iter().all(|note| note.is_done == 1) {
                break;
            }
            if is_interrupted && lag.is_none() {
                self.part.generation += notes.iter().map(|note| note.steps).min().unwrap_or(0);
                return Ok(true);
            }
            if !is_cut && (is_interrupted || any(|note| note.is_too_slow)) {
                // Ranks that cannot go back set the new goal.
                let least = if task.start.is_some() { 0 } else { task.generation() };
                (is_cut, task.goal) = (true, self.network.gather(&least).into_iter().max().unwrap_or(0));
                if let Some(start) = task.start.take().filter(|_| task.generation() > task.goal) {
                    task.run = launch(start);
                }
            }
        }

        // A signal that came too late for this epoch's notes is left for the next.
        self.stop.fetch_or(task.is_interrupted && !is_interrupted, Relaxed);
        task.start = None;
        let rows = own.start - origin..own.end - origin;
        let band = task
            .run
            .and_then(Run::into_universe)
            .and_then(|end| self.cut_out(end.state.pattern, &rows, origin));
        self.part.pattern = self.network.agree(band)?.into();
        (self.part.generation, self.cost) = (first + task.goal, task.cost);
        self.pace.took(task.goal);
        lag.into_iter().filter(|_| is_cut).for_each(|lag| self.pace.cap(lag));
        Ok(is_interrupted)
    }

    /// This rank's reach as a universe of its own. What its made-up walls or seam spoil stays within the halos.
    fn alone(&self, cells: Pattern, rows: &Range<i128>, engine: Engine) -> State {
        let (whole, height) = (self.part.grid, (rows.end - rows.start) as u64);
        if rows.is_empty() {
            return State::empty(Grid::walled(0, 0).expect("it is small enough"));
        }
        // HashLife takes only a torus whose sides are powers of two.
        let may_skip = engine == Engine::HashLife || (engine == Engine::Auto && cells.as_rows().is_none());
        let is_padded = whole.has_seams() && HashLife::holds(whole, &self.part.rule) && may_skip;
        let grid = whole.with_rows(if is_padded { height.next_power_of_two() } else { height });
        State { grid, rule: self.part.rule, generation: 0, pattern: cells.into() }
    }
}
