//! How many steps to take at a time, where each epoch starts afresh and should not last long.

use std::time::Duration;

const GROWTH: u128 = 4;
/// After this many epochs of one length, a longer one is tried: the pattern may have become regular.
const EPOCHS_PER_TRIAL: u32 = 16;

/// Epochs grow until they take the wanted time, and beyond that for as long as a longer epoch costs much
/// less a step. Time that can be skipped is thus still skipped.
pub(crate) struct EpochLength {
    min: u128,
    length: u128,
    pub wanted: Duration,
    last: Option<(u128, Duration)>,
    since_growth: u32,
}

impl EpochLength {
    pub fn new(min: u128, wanted: Duration) -> Self {
        Self { min, length: min, wanted, last: None, since_growth: 0 }
    }

    pub fn steps(&self) -> u128 {
        self.length
    }

    /// Chooses the next length, after an epoch of `steps` took `time`.
    pub fn record(&mut self, steps: u128, time: Duration) {
        let skips = self.last.is_some_and(|last| steps / GROWTH >= last.0 && time < last.1 * 2);
        self.last = Some((steps, time));
        self.since_growth += 1;
        let is_trial = self.since_growth > EPOCHS_PER_TRIAL && (time <= self.wanted || steps <= self.min);
        self.length = if skips || is_trial || time * GROWTH as u32 <= self.wanted {
            self.since_growth = 0;
            steps.saturating_mul(GROWTH)
        } else if time > self.wanted {
            steps / GROWTH
        } else {
            steps
        }
        .max(self.min);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds that each epoch takes until `steps` are done.
    fn epochs(mut steps: u128, cost: impl Fn(u128) -> f64) -> Vec<f64> {
        let (mut next, mut times) = (EpochLength::new(16, Duration::from_secs(1)), Vec::new());
        while steps > 0 {
            let length = next.steps().min(steps);
            next.record(length, Duration::from_secs_f64(cost(length)));
            times.push(cost(length));
            steps -= length;
        }
        times
    }

    #[test]
    fn epochs_that_cost_by_the_step_take_about_the_wanted_time() {
        let times = epochs(1 << 30, |steps| steps as f64 * 1e-6);
        assert!(times.iter().all(|&time| time <= 4.0), "{times:?}");
        assert!(times.len() < 4400, "{} epochs", times.len());
    }

    #[test]
    fn epochs_with_a_large_fixed_cost_still_grow() {
        assert!(epochs(1 << 60, |steps| 5.0 + (steps as f64).ln() / 10.0).len() < 60);
    }
}
