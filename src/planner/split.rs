//! Runs far-apart clusters as jobs of their own, across threads.
//!
//! Time passes in *epochs*. The jobs go through an epoch one after another, so only between epochs are all the cells
//! of one generation. An epoch lasts until the caller's goal, unless the caller limits the lag.

mod job;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use job::Job;

use super::epochs::EpochLength;
use super::method::{MIN_HORIZON, SHORT_RUN};
use super::setting::Setting;
use crate::engine::{Activity, Budget, Stepper};
use crate::geometry::Rect;
use crate::pattern::{Clusters, Pattern};
use crate::{Error, ErrorKind, Result};

/// Blocks times steps that repay starting threads.
const MIN_SHARED_WORK: u128 = 1 << 17;
/// Moving a job's cells in and out costs as much as this many steps.
const STEPS_PER_TRANSFER: u128 = 64;
/// Up to this many jobs may keep HashLife's store from epoch to epoch. Each reserves address space for the whole limit.
const MAX_KEPT_STORES: usize = 64;
/// Short enough for any pattern under a lag, and long enough to repay starting the jobs.
const FIRST_EPOCH: u128 = 1024;
/// By then an epoch's length can be foreseen, and little is lost if it is given up.
const EPOCH_TRIAL: Duration = Duration::from_millis(500);
/// A split that does not last the run may end once most soups have settled. By its own end, a gun or a breeder would
/// be too vast for its parts to be tracked.
const MAX_PRELUDE: u128 = 1 << 14;
/// It does so if it would cover less than one step in this many, or has too many clusters to leave to HashLife.
const STEPS_PER_PRELUDE: u128 = 64;
const MAX_HASHED_CLUSTERS: usize = 512;
const WHAT: &str = "splitting the pattern";

pub(super) struct Split<'a> {
    setting: Setting<'a>,
    /// The jobs that have yet to get through the epoch, taken from the back, and those that have.
    waiting: Vec<Job<'a>>,
    arrived: Vec<Job<'a>>,
    /// The steps from the start of the epoch for which the clusters cannot meet.
    horizon: u128,
    /// Whether they may meet then. Otherwise the horizon is where the run was expected to end.
    is_last: bool,
    /// The length of the epoch under way, or 0, and the time that it has taken.
    epoch: u128,
    epoch_time: Duration,
    /// Set once an epoch to the goal has proved too long for the caller's lag.
    length: Option<EpochLength>,
    is_exhausted: bool,
}

impl<'a> Split<'a> {
    /// The longest split, of at most `steps`, that leaves no cluster with most of the pattern. Fails with
    /// [`ErrorKind::Unsupported`] if there is none.
    pub fn new(pattern: &Pattern, setting: Setting<'a>, steps: u128) -> Result<Self> {
        let (context, too_near) = (setting.context, || Error::unsupported("the cells are too near"));
        if pattern.is_vast() {
            return Err(Error::unsupported("the pattern is too vast to list"));
        }
        let blocks = pattern.to_blocks(context.memory, context.workers)?;
        let bounds = blocks.bounds().filter(|_| steps > SHORT_RUN).ok_or_else(too_near)?;
        let _claim = context.memory.claim(WHAT, 2 * blocks.len() as u128 * Clusters::BYTES_PER_BLOCK)?;
        // Clusters could also meet across a seam.
        let seam_room = context.grid.seam_room(bounds).unwrap_or(i128::MAX);
        let mut horizon = steps.min((bounds.rows().max(bounds.cols()) / 4).min(seam_room) as u128);
        while horizon >= MIN_HORIZON.min(steps) {
            let clusters = Clusters::new(blocks.to_vec(), Clusters::safe_distance(horizon), context.workers);
            if clusters.iter().all(|cluster| cluster.len() <= blocks.len() / 4 * 3) {
                if horizon < steps / STEPS_PER_PRELUDE
                    || horizon < steps && clusters.len() > MAX_HASHED_CLUSTERS
                {
                    horizon = horizon.min(MAX_PRELUDE);
                }
                let waiting = Job::all(&clusters, horizon, context)?;
                log::info!(
                    "{} clusters cannot meet for {horizon} steps, and run as {} jobs",
                    clusters.len(),
                    waiting.len()
                );
                return Ok(Self {
                    setting,
                    waiting,
                    arrived: Vec::new(),
                    horizon,
                    is_last: horizon < steps,
                    epoch: 0,
                    epoch_time: Duration::ZERO,
                    length: None,
                    is_exhausted: false,
                });
            }
            horizon /= 8;
        }
        Err(too_near())
    }

    fn jobs(&self) -> impl Iterator<Item = &Job<'a>> {
        self.waiting.iter().chain(&self.arrived)
    }

    /// Splits the cells anew at the horizon, for `steps` more, and returns whether it could.
    fn renew(&mut self, steps: u128) -> Result<bool> {
        if self.is_last {
            return Ok(false);
        }
        match Self::new(&self.pattern()?, self.setting, steps) {
            Ok(split) => *self = Self { length: self.length.take(), ..split },
            Err(error) if error.kind() == ErrorKind::Unsupported => return Ok(false),
            Err(error) => return Err(error),
        }
        Ok(true)
    }

    /// Gives up the epoch under way.
    fn rewind(&mut self) {
        self.waiting.append(&mut self.arrived);
        self.waiting.iter_mut().for_each(Job::rewind);
        (self.epoch, self.epoch_time) = (0, Duration::ZERO);
    }

    /// Runs jobs until all are through the epoch or the budget is spent.
    fn run_jobs(&mut self, mut budget: Budget<'_>) -> Result<()> {
        let (setting, epoch) = (self.setting, self.epoch);
        let (workers, start) = (setting.context.workers, (setting.clock)());
        let is_large = (self.jobs().map(|job| job.blocks).sum::<usize>() as u128)
            .saturating_mul(epoch.max(STEPS_PER_TRANSFER))
            >= MIN_SHARED_WORK;
        let threads = if is_large { workers.count().saturating_sub(budget.busy_threads) } else { 1 };
        let threads = threads.min(self.waiting.len()).max(1);
        let few = self.waiting.len() + self.arrived.len() <= MAX_KEPT_STORES;
        budget.further_steps = self.horizon - epoch;
        budget.busy_threads += threads - 1;
        let (queues, has_failed) =
            (Mutex::new((&mut self.waiting, &mut self.arrived)), AtomicBool::new(false));
        let queues = || queues.lock().unwrap_or_else(PoisonError::into_inner);
        let work = |()| -> Result<()> {
            while !budget.is_spent() && !has_failed.load(Relaxed) {
                let Some(mut job) = Job::take(queues().0) else { break };
                match job
                    .advance(epoch, few, setting, budget)
                    .inspect_err(|_| has_failed.store(true, Relaxed))?
                {
                    true => queues().1.push(job),
                    false => queues().0.push(job),
                }
            }
            Ok(())
        };
        workers.map(true, vec![(); threads], work).into_iter().collect::<Result<()>>()?;
        self.epoch_time += Duration::from_secs_f64(((setting.clock)() - start).max(0.0));
        Ok(())
    }

    /// Returns its length.
    fn finish_epoch(&mut self) -> u128 {
        let (epoch, time) = (std::mem::take(&mut self.epoch), std::mem::take(&mut self.epoch_time));
        self.length.iter_mut().for_each(|length| length.record(epoch, time));
        std::mem::swap(&mut self.waiting, &mut self.arrived);
        self.waiting.iter_mut().for_each(|job| job.commit(epoch));
        self.horizon -= epoch;
        epoch
    }

    /// Goes on in shorter epochs, if this one will outlast `lag`.
    fn keep_within(&mut self, lag: Duration) {
        let is_too_long =
            self.epoch_time.as_secs_f64() * self.epoch as f64 > lag.as_secs_f64() * self.ahead();
        if self.length.is_none()
            && self.epoch > FIRST_EPOCH
            && self.epoch_time >= EPOCH_TRIAL.min(lag / 2)
            && is_too_long
        {
            log::info!("the clusters go on in epochs, so that the state can be saved");
            self.length = Some(EpochLength::new(FIRST_EPOCH, lag));
            self.rewind();
        }
    }
}

impl Stepper for Split<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let mut taken = 0;
        while taken < steps && !budget.is_spent() {
            if self.horizon == 0 && !self.renew((steps - taken).saturating_add(budget.further_steps))? {
                self.is_exhausted = true;
                break;
            }
            if self.epoch > steps - taken {
                self.rewind();
            }
            if self.epoch == 0 {
                self.epoch = (steps - taken)
                    .min(self.horizon)
                    .min(self.length.as_ref().map_or(u128::MAX, EpochLength::steps));
            }
            self.run_jobs(budget)?;
            if self.waiting.is_empty() {
                taken += self.finish_epoch();
            } else if let Some(lag) = budget.lag {
                self.keep_within(lag);
            }
        }
        Ok(taken)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        job::joined(self.jobs(), self.setting.context)
    }

    fn population(&mut self) -> Result<u128> {
        Ok(self.outline().map_or(0, |(population, _)| population))
    }

    fn outline(&self) -> Option<(u128, Option<Rect>)> {
        let bounds = self.jobs().filter_map(Job::bounds).reduce(Rect::union);
        Some((self.jobs().map(Job::population).fold(0, u128::saturating_add), bounds))
    }

    /// Takes a tile to be awake for every block that the clusters began with.
    fn activity(&self) -> Activity {
        let awake_tiles = self.jobs().map(|job| job.blocks * job.copies()).sum::<usize>() as f64;
        Activity { awake_tiles, uses_threads: true, ..Activity::default() }
    }

    /// As if all blocks cost the same at every step.
    fn ahead(&self) -> f64 {
        let arrived = self.arrived.iter().map(|job| job.blocks as f64 * self.epoch as f64);
        let waiting = self.waiting.iter().map(|job| job.blocks as f64 * job.steps_taken() as f64);
        arrived.chain(waiting).sum::<f64>() / self.jobs().map(|job| job.blocks as f64).sum::<f64>()
    }

    fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }
}
