//! Projects what a lane has cost so far onto the steps ahead.

use crate::engine::{Activity, Jump, Jumps};

/// Soups fall this far below their recent peak again and again. Machines seldom do.
const CALMING: f64 = 0.7;
/// A soup soon has less than this share of the cells that it once had. Of machines, only those with a few
/// hundred cells vary as much.
const DECAYED: f64 = 0.6;
const MIN_DECAYING_POPULATION: f64 = 1000.0;
const PARTS_PER_TILE: f64 = 8.0;
/// A pattern that fills the plane costs the cube of its steps, and none costs more.
const MAX_EXPONENT: f64 = 3.0;

/// How the number of awake tiles has changed over the last one or two doublings of the generation.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trend {
    /// The doubling before this one, and this one.
    spans: [Span; 2],
    now: Sample,
    population: f64,
    max_population: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Span {
    first: Sample,
    peak: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    generation: f64,
    tiles: f64,
}

impl Trend {
    pub fn record(&mut self, generation: u128, activity: Activity) {
        self.population = activity.population.unwrap_or(self.population);
        self.max_population = self.max_population.max(self.population);
        // Among many resting parts, a few more that are awake are no trend.
        let tiles = activity.awake_tiles + activity.parts as f64 / PARTS_PER_TILE + 1.0;
        self.now = Sample { generation: generation as f64, tiles };
        if self.now.generation >= 2.0 * self.spans[1].first.generation {
            self.spans = [self.spans[1], Span { first: self.now, peak: 0.0 }];
        }
        self.spans[1].peak = self.spans[1].peak.max(self.now.tiles);
    }

    /// Whether the pattern behaves like a large soup.
    pub fn has_decayed(&self) -> bool {
        self.max_population >= MIN_DECAYING_POPULATION && self.population < DECAYED * self.max_population
    }

    /// Whether the pattern behaves like one that will settle.
    pub fn is_calming(&self) -> bool {
        self.now.tiles < CALMING * self.spans[0].peak.max(self.spans[1].peak)
    }

    /// The mean cost of a step from now until `generation`, over the present cost, if the trend goes on. A
    /// steep rise or fall is seldom kept up, so the cost is taken to change about linearly at most.
    pub fn growth_until(&self, generation: u128) -> f64 {
        let (first, now) = (self.spans[0].first, self.now);
        let later = generation as f64 / now.generation;
        if first.generation == 0.0 || now.generation <= first.generation || later <= 1.001 {
            return 1.0;
        }
        let power = 1.0 + (now.tiles / first.tiles).log(now.generation / first.generation).clamp(-0.9, 1.0);
        (later.powf(power) - 1.0) / (power * (later - 1.0))
    }
}

/// The work that HashLife needs for `steps` more, in jumps of at most `longest`. `None` before its first.
///
/// The work of a jump is taken to be a power of its length. The exponent is 1 while nothing is met twice,
/// and falls to 0 as the results that the jumps need come to be in the store already.
pub(super) fn hashlife_work(jumps: Jumps, steps: u128, longest: u128) -> Option<f64> {
    let Jumps { current, last, shorter, .. } = jumps;
    let exponent_between = |short: Jump, long: Jump| {
        (short.steps > 0 && long.steps / 2 >= short.steps).then(|| {
            let ratio = long.work.max(1) as f64 / short.work.max(1) as f64;
            ratio.log(long.steps as f64 / short.steps as f64).clamp(0.0, MAX_EXPONENT)
        })
    };
    if last.steps == 0 {
        return None;
    }
    // The jump under way costs at least what it has so far.
    let exponent =
        exponent_between(shorter, last).unwrap_or(1.0).max(exponent_between(last, current).unwrap_or(0.0));
    let work_of = |length: f64| last.work as f64 * (length / last.steps as f64).powf(exponent);
    let longest = longest.min(jumps.longest).max(1) as f64;
    let (mut left, mut length, mut work) = (steps as f64, 2.0 * last.steps as f64, 0.0);
    while left > length && length < longest {
        (left, work, length) = (left - length, work + work_of(length), 2.0 * length);
    }
    let length = left.min(longest).max(1.0);
    work += left / length * work_of(length);
    // One that has outlasted its forecast is taken to be halfway.
    Some((work - current.work as f64).max(current.work as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jumps(shorter: u64, last: u64, current: u64) -> Jumps {
        let [shorter, last, current] =
            [(256, shorter), (512, last), (1024, current)].map(|(steps, work)| Jump { steps, work });
        Jumps { current, last, shorter, longest: u128::MAX }
    }

    #[test]
    fn hashlife_costs_by_the_doubling_or_by_the_step_as_its_jumps_did() {
        let work = |jumps, longest| hashlife_work(jumps, (1 << 20) - 1024, longest).unwrap().round();
        assert_eq!(work(jumps(1000, 1000, 0), u128::MAX), 10.0 * 1000.0);
        assert_eq!(work(jumps(1000, 2000, 0), u128::MAX), 2046.0 * 2000.0);
        assert_eq!(work(jumps(1000, 1000, 2000), u128::MAX), 2046.0 * 1000.0 - 2000.0);
        assert_eq!(work(jumps(1000, 1000, 0), 16), 65_472.0 * 1000.0);
        assert_eq!(hashlife_work(Jumps::default(), 100, 100), None);
    }

    #[test]
    fn a_trend_tells_growth_from_calming() {
        let trend_of = |tiles: fn(f64) -> f64| {
            let mut trend = Trend::default();
            for generation in (100..=10_000).step_by(100) {
                let awake_tiles = tiles(generation as f64);
                trend.record(
                    generation,
                    Activity { awake_tiles, population: Some(awake_tiles), ..Activity::default() },
                );
            }
            assert_eq!(trend.has_decayed(), trend.is_calming());
            (trend.is_calming(), (10.0 * trend.growth_until(30_000)).round())
        };
        assert_eq!(trend_of(|_| 500.0), (false, 10.0));
        assert_eq!(trend_of(|generation| generation), (false, 20.0));
        assert_eq!(trend_of(|generation| 1e7 / generation), (true, 6.0));
    }
}
