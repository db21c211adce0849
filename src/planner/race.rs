//! Carries out a [`Policy`]: starts and times the lanes, and moves the state between them.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use num_integer::Integer;

use super::cycle::Watched;
use super::parts::{Catalogue, Parts};
use super::patch::{Patch, area_for};
use super::policy::{Action, Lane, Method, Policy, Situation, Size};
use crate::engine::hashlife::HashLife;
use crate::engine::tiles::Tiles;
use crate::engine::{Budget, Context, Stepper};
use crate::memory::Claim;
use crate::pattern::Pattern;
use crate::rect::Rect;
use crate::{Error, ErrorKind, Result};

/// What the races of one run share.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub context: Context<'a>,
    pub catalogue: &'a Catalogue,
    /// See [`Parts::new`].
    pub patience: u64,
    /// The generation to report for a race's start; `None` for one of many, which says nothing.
    pub reports_from: Option<u128>,
}

struct Runner<'a> {
    method: Method,
    stepper: Box<dyn Stepper + 'a>,
    lane: Lane,
    /// Time since its generation last changed.
    stalled: f64,
}

impl Runner<'_> {
    fn run(&mut self, steps: u128, budget: Budget<'_>) -> Result<()> {
        let start = Instant::now();
        let taken = self.stepper.advance(steps - self.lane.generation, budget)?;
        let seconds = start.elapsed().as_secs_f64().max(1e-9);
        let lane = &mut self.lane;
        (lane.generation, lane.seconds, self.stalled) =
            (lane.generation + taken, lane.seconds + seconds, self.stalled + seconds);
        if taken > 0 {
            lane.seconds_per_step = std::mem::take(&mut self.stalled) / taken as f64;
        } else if lane.seconds_per_step == 0.0 || lane.seconds == self.stalled {
            lane.seconds_per_step = self.stalled;
        }
        Ok(())
    }
}

pub(super) struct Race<'a, 'p> {
    setting: Setting<'a>,
    input: &'p Pattern,
    /// The last state that was taken out of an engine, and its generation. If all lanes fail, the
    /// next method starts from here.
    saved: Option<(Pattern, u128)>,
    saved_claim: Claim<'a>,
    steady: Option<Runner<'a>>,
    leaper: Option<Runner<'a>>,
    situation: Situation,
}

impl<'a, 'p> Race<'a, 'p> {
    pub fn new(input: &'p Pattern, steps: u128, setting: Setting<'a>) -> Result<Self> {
        let Context { grid, memory, .. } = setting.context;
        let mut usable = [true; 4];
        (usable[Method::Parts as usize], usable[Method::HashLife as usize]) =
            (Parts::holds(grid), HashLife::holds(grid));
        let situation = Situation {
            spent: 0.0,
            steps,
            threads: 1,
            spare_thread: false,
            size: Size::default(),
            dense_cells: 0.0,
            steady: None,
            leaper: None,
            usable,
        };
        let saved_claim = memory.claim("the pattern", 0)?;
        let mut race =
            Self { setting, input, saved: None, saved_claim, steady: None, leaper: None, situation };
        race.measure();
        Ok(race)
    }

    /// The final pattern, and the method that reached it.
    pub fn run(mut self, policy: &mut dyn Policy) -> Result<(Pattern, Method)> {
        let start = Instant::now();
        loop {
            let steps = self.situation.steps;
            let finished =
                self.runners().find(|runner| runner.lane.generation == steps).map(|runner| runner.method);
            if let Some(method) = finished {
                *self.lane_of(if method == Method::HashLife { Method::Tiles } else { Method::HashLife }) =
                    None;
                self.report(steps, format_args!("{method} finished"));
                match self.lane_of(method).take().map(|mut winner| winner.stepper.pattern()) {
                    Some(Ok(pattern)) => return Ok((pattern, method)),
                    Some(Err(error)) => self.give_up(method, error)?,
                    None => {}
                }
            }
            self.situation.spent = start.elapsed().as_secs_f64();
            self.situation.steady = self.steady.as_ref().map(|runner| (runner.method, runner.lane));
            self.situation.leaper = self.leaper.as_ref().map(|runner| runner.lane);
            match policy.decide(&self.situation) {
                Action::Start(method, why) => {
                    self.start(method, why).or_else(|error| self.give_up(method, error))?
                }
                Action::DropSteady => {
                    let generation = self.situation.leaper.map_or(0, |leaper| leaper.generation);
                    self.report(generation, format_args!("hashlife goes on alone: it has overtaken"));
                    self.steady = None;
                }
                Action::DropLeaper => {
                    let generation = self.situation.steady.map_or(0, |steady| steady.1.generation);
                    self.report(generation, format_args!("hashlife is dropped: it has fallen behind"));
                    self.leaper = None;
                }
                Action::Run { steady, leaper } => self.run_slice(steady, leaper)?,
            }
        }
    }

    fn runners(&self) -> impl Iterator<Item = &Runner<'a>> {
        self.steady.iter().chain(&self.leaper)
    }

    fn lane_of(&mut self, method: Method) -> &mut Option<Runner<'a>> {
        if method == Method::HashLife { &mut self.leaper } else { &mut self.steady }
    }

    fn report(&self, generation: u128, message: std::fmt::Arguments<'_>) {
        if let Some(first) = self.setting.reports_from {
            log::info!("step {}, {:.4} s: {message}", first + generation, self.situation.spent);
        }
    }

    fn state(&self) -> (&Pattern, u128) {
        self.saved.as_ref().map_or((self.input, 0), |(pattern, generation)| (pattern, *generation))
    }

    fn measure(&mut self) {
        let (pattern, _) = self.state();
        let nodes = if let Pattern::Tree(tree) = pattern { Some(tree.nodes().len() as f64) } else { None };
        let (blocks, extent) = (pattern.rough_block_count(), pattern.extent());
        self.situation.size = Size { blocks, nodes };
        self.measure_area(extent);
    }

    fn measure_area(&mut self, extent: Option<Rect>) {
        let Context { grid, workers, .. } = self.setting.context;
        let cells = extent
            .map_or(f64::INFINITY, |extent| area_for(extent, grid, self.situation.steps).0.area() as f64);
        self.situation.dense_cells = cells;
        // Asking for the count costs more than a tiny job does.
        if cells > 1e5 && self.situation.size.blocks > 1e3 {
            self.situation.threads = workers.count();
        }
    }

    /// Takes the state out of the furthest lane, if that is ahead of the saved one.
    fn save(&mut self) -> Result<()> {
        let saved_generation = self.state().1;
        let lanes = [&mut self.steady, &mut self.leaper].into_iter().flatten();
        let ahead = lanes.filter(|runner| runner.lane.generation > saved_generation);
        if let Some(furthest) = ahead.max_by_key(|runner| runner.lane.generation) {
            self.saved = Some((furthest.stepper.pattern()?, furthest.lane.generation));
            self.measure();
        }
        Ok(())
    }

    fn start(&mut self, method: Method, why: &str) -> Result<()> {
        self.save()?;
        *self.lane_of(method) = None;
        self.report(self.state().1, format_args!("{method}: {why}"));
        let mut started = self.runner(method);
        if method != Method::HashLife && started.is_err() && self.leaper.take().is_some() {
            // The leaper has been saved from, and its memory may be what is lacking.
            started = self.runner(method);
        }
        // Short of memory, a lane that runs is worth more than a state to fall back on.
        if (started.is_ok() || self.steady.is_some()) && self.claim_saved().is_err() {
            self.saved = None;
            self.claim_saved()?;
        }
        *self.lane_of(method) = Some(started?);
        Ok(())
    }

    fn claim_saved(&mut self) -> Result<()> {
        self.saved_claim.resize(self.saved.as_ref().map_or(0, |(pattern, _)| pattern.bytes()))
    }

    fn runner(&mut self, method: Method) -> Result<Runner<'a>> {
        // Until its first pass `dense` uses only half of what it claims, so it can take over the
        // saved state's share. A job that fits `dense` thus always fits it again.
        if method == Method::Dense { self.saved_claim.resize(0) } else { self.claim_saved() }?;
        let (pattern, generation) = self.state();
        let stepper = self.stepper(method, pattern, self.situation.steps - generation)?;
        Ok(Runner { method, stepper, lane: Lane { generation, ..Lane::default() }, stalled: 0.0 })
    }

    fn stepper(&self, method: Method, pattern: &Pattern, steps: u128) -> Result<Box<dyn Stepper + 'a>> {
        let Setting { context, catalogue, patience, .. } = self.setting;
        let (rows, cols) =
            context.grid.size().map_or((0, 0), |size| (u128::from(size.0), u128::from(size.1)));
        let (stepper, strides): (Box<dyn Stepper>, _) = match method {
            Method::HashLife => return Ok(Box::new(HashLife::new(pattern, context)?)),
            // After a multiple of both sides, common ships are back where they were.
            Method::Parts => (Box::new(Parts::new(pattern, context, catalogue, patience)?), rows.lcm(&cols)),
            Method::Dense => (Box::new(Patch::new(pattern, context, steps)?), 1),
            // About as long as its own epochs on a torus.
            Method::Tiles => (Box::new(Tiles::new(pattern, context)?), (rows.min(cols) >> 13).min(128)),
        };
        let needs_watching = method == Method::Parts || !HashLife::holds(context.grid);
        if needs_watching && context.grid.torus_rect().is_some() {
            return Ok(Box::new(Watched::new(stepper, strides, context.memory)?));
        }
        Ok(stepper)
    }

    /// Ends a lane that cannot hold the job. Returns the error if no other method can take over.
    fn give_up(&mut self, method: Method, error: Error) -> Result<()> {
        if !matches!(error.kind(), ErrorKind::Memory | ErrorKind::Unsupported) {
            return Err(error);
        }
        self.report(self.state().1, format_args!("{method} gives up: {error}"));
        self.lane_of(method).take_if(|runner| runner.method == method);
        // What did not fit beside the other lane may be tried again later.
        let other_lane = if method == Method::HashLife { &self.steady } else { &self.leaper };
        if error.kind() != ErrorKind::Memory || other_lane.is_none() {
            self.situation.usable[method as usize] = false;
        }
        if self.situation.usable.contains(&true) { Ok(()) } else { Err(error) }
    }

    fn run_slice(&mut self, steady_seconds: f64, leaper_seconds: f64) -> Result<()> {
        let (steps, finished) = (self.situation.steps, AtomicBool::new(false));
        let after = |seconds: f64| Instant::now() + Duration::from_secs_f64(seconds);
        let steady_ends = after(steady_seconds);
        let run = |runner: Option<&mut Runner<'_>>, deadline: Instant| {
            let runner = runner?;
            let outcome = runner.run(steps, Budget::until(deadline).unless(&finished));
            finished.fetch_or(runner.lane.generation == steps, Relaxed);
            outcome.err().map(|error| (runner.method, error))
        };
        let steady = self.steady.as_mut().filter(|_| steady_seconds > 0.0);
        let mut leaper = self.leaper.as_mut().filter(|_| leaper_seconds > 0.0);
        let side_by_side = self.situation.spare_thread && steady.is_some() && leaper.is_some();
        let pool = self.setting.context.workers.pool_if(side_by_side);
        let steady_stopped = AtomicBool::new(false);
        let run_steady = || {
            let failure = run(steady, steady_ends);
            steady_stopped.store(true, Relaxed);
            failure
        };
        // On a thread that would be idle, the leaper goes on for as long as the steady lane does.
        let mut run_leaper = || {
            let mut failure = run(leaper.as_deref_mut(), after(leaper_seconds).max(steady_ends));
            while failure.is_none() && !steady_stopped.load(Relaxed) && !finished.load(Relaxed) {
                failure = run(leaper.as_deref_mut(), after(steady_seconds / 2.0));
            }
            failure
        };
        let failures = match pool {
            Some(pool) => pool.join(run_steady, run_leaper),
            None => (run_steady(), run_leaper()),
        };
        for (method, error) in [failures.0, failures.1].into_iter().flatten() {
            self.give_up(method, error)?;
        }
        if let Some(steady) = self.steady.as_mut().filter(|runner| runner.lane.generation < steps) {
            let activity = steady.stepper.activity();
            steady.lane.awake_tiles = activity.awake_tiles;
            self.situation.size.blocks = self.situation.size.blocks.max(activity.awake_tiles);
            self.measure_area(activity.extent);
            let Setting { context, reports_from, .. } = self.setting;
            // One race of many has no threads to spare.
            self.situation.spare_thread =
                !activity.uses_threads && reports_from.is_some() && context.workers.count() > 1;
        }
        Ok(())
    }
}
