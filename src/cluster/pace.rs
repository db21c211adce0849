//! Chooses the bands and the length of each epoch.
//!
//! A longer epoch needs deeper halos, which two ranks both step, but spreads the cost of an exchange and
//! of starting the engines afresh. It is also what lets them skip time.

use std::time::Duration;

use super::bands::{Bands, Measure};
use super::survey::Survey;
use crate::planner::EpochLength;

/// A halo with this share of a band's work is always worth having.
const HALO_SHARE: f64 = 1.0 / 24.0;
/// Moving a band into an engine and out costs as much as some tens of steps. A thin band spreads that over
/// this many, if its halos then have no more than half of its work.
const EFFICIENT_EPOCH: u128 = 128;
/// A larger halo of up to this size is taken where it makes a step cheaper.
const SMALL_HALO_BYTES: f64 = (4 << 20) as f64;
/// A state this small is left to one rank once every rank would need nearly all of it.
const TINY_BYTES: f64 = (256 << 10) as f64;
const MIN_EPOCH: u128 = 4;
/// Long beside the latency of an exchange.
const SHORT_EPOCH: Duration = Duration::from_millis(20);
/// A run that would take this many seconds can end only by skipping time.
const OUT_OF_SIGHT: f64 = 30.0 * 86_400.0;
/// Edges stay where they are until a rank has this much more than its share.
const TOLERATED_IMBALANCE: f64 = 1.1;
/// With more epochs than this ahead, it is worth looking for a period.
const MANY_EPOCHS: u128 = 16;

pub(super) struct Pace {
    /// Lengthens epochs that are too short to be efficient.
    stretch: EpochLength,
    /// Shortens those that would keep a checkpoint waiting.
    cap: Option<EpochLength>,
    /// The last epoch's steps, until its time is known.
    last: Option<u128>,
    seconds_per_step: f64,
    spent: Duration,
    /// Whether one rank took the last epoch alone.
    was_unshared: bool,
}

impl Pace {
    pub fn new() -> Self {
        let stretch = EpochLength::new(MIN_EPOCH, SHORT_EPOCH);
        Self {
            stretch,
            cap: None,
            last: None,
            seconds_per_step: 0.0,
            spent: Duration::ZERO,
            was_unshared: false,
        }
    }

    pub fn is_capped(&self) -> bool {
        self.cap.is_some()
    }

    /// From now on an epoch lasts about `lag` at most.
    pub fn cap(&mut self, lag: Duration) {
        self.cap.get_or_insert(EpochLength::new(MIN_EPOCH, lag));
    }

    pub fn took(&mut self, steps: u128) {
        self.last = Some(steps).filter(|&steps| steps > 0);
    }

    /// The length of the next epoch, and whether many are ahead. It moves the `bands` unless they are `fixed`.
    pub fn plan(&mut self, survey: &Survey, bands: &mut Bands, fixed: bool, left: u128) -> (u128, bool) {
        let profile = &survey.profile;
        let last = self.last.take();
        if let Some(steps) = last {
            self.spent += survey.time;
            self.seconds_per_step = survey.time.as_secs_f64() / steps as f64;
        }
        // HashLife's epochs cost about the same at any length, so for a vast tree their time is no guide.
        let is_endless = self.seconds_per_step * left as f64 > OUT_OF_SIGHT;
        let must_skip = (is_endless || survey.has_vast_tree) && !survey.has_bitmap;
        self.stretch.wanted = match () {
            () if self.was_unshared => Duration::MAX,
            () if must_skip => SHORT_EPOCH.max(self.spent / 4),
            () => SHORT_EPOCH,
        };
        for length in [&mut self.stretch].into_iter().chain(&mut self.cap) {
            last.into_iter().for_each(|steps| length.record(steps, survey.time));
        }

        let mean_work = profile.total(Measure::Work) / bands.ranks().len() as f64;
        let cheap_depth = |bands: &Bands| {
            let depth = |share: f64| bands.deepest(profile, Measure::Work, share * mean_work);
            depth(HALO_SHARE).max(depth(0.5).min(EFFICIENT_EPOCH))
        };
        let balanced = bands.balanced(profile);
        let is_uneven = bands.imbalance(profile) > TOLERATED_IMBALANCE * balanced.imbalance(profile);
        if !fixed && (self.was_unshared || is_uneven || cheap_depth(bands) < cheap_depth(&balanced) / 2) {
            *bands = balanced;
        }

        let room = survey.least_memory_limit as f64 / 16.0;
        let affordable =
            bands.deepest(profile, Measure::Bytes, if must_skip { room } else { room.min(SMALL_HALO_BYTES) });
        let length = cheap_depth(bands).max(self.stretch.steps().min(affordable)).max(MIN_EPOCH);
        let others_work = profile.total(Measure::Work) - mean_work;
        self.was_unshared = (must_skip || profile.total(Measure::Bytes) <= TINY_BYTES)
            && affordable == u128::MAX
            && length.min(left) > bands.deepest(profile, Measure::Work, 0.9 * others_work);
        if self.was_unshared && !fixed {
            *bands = bands.unshared();
        }
        let length = self.cap.iter().map(EpochLength::steps).fold(length, u128::min);
        match left.div_ceil(length) {
            epochs @ ..=MANY_EPOCHS => (left.div_ceil(epochs.max(1)), false),
            // A multiple of the common periods shows a repeat at once.
            _ => (
                [120, 12, 2]
                    .into_iter()
                    .find(|unit| length >= 4 * unit)
                    .map_or(length, |unit| length / unit * unit),
                true,
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grid;
    use crate::cluster::bands::{Profile, Sample};

    #[test]
    fn epochs_of_a_vast_tree_grow_though_each_outlasts_a_short_one() {
        let samples = (0..256).map(|index| Sample { row: index << 20, work: 1.0, bytes: 100.0 });
        let survey = Survey {
            profile: Profile::new(samples.collect()),
            population: 1 << 28,
            has_bitmap: false,
            has_vast_tree: true,
            least_memory_limit: 1 << 30,
            time: 3 * SHORT_EPOCH,
        };
        let (mut pace, mut bands) = (Pace::new(), Bands::even(Grid::INFINITE, 3, &(0..256 << 20)));
        let mut left = 1 << 40;
        for _ in 0..60 {
            let steps = pace.plan(&survey, &mut bands, false, left).0;
            pace.took(steps);
            left -= steps;
        }
        assert_eq!(left, 0);
    }
}
