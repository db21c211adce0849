//! What the ranks tell each other between epochs. From the same reports all draw the same conclusions.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::bands::{Profile, Sample};
use super::network::Network;
use crate::pattern::Pattern;

/// All ranks get all samples, so each sends fewer where there are many.
const SAMPLES_IN_ALL: usize = 1 << 16;
/// Below this, an epoch's time says more about fixed costs than about its cells.
const MIN_TELLING_TIME: Duration = Duration::from_millis(10);

/// What an epoch cost a rank.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Cost {
    pub processor: Duration,
    pub clock: Duration,
}

#[derive(Serialize, Deserialize)]
struct Report {
    samples: Vec<Sample>,
    population: u128,
    is_bitmap: bool,
    is_vast: bool,
    memory_limit: u64,
    cost: Cost,
}

pub(super) struct Survey {
    pub profile: Profile,
    pub population: u128,
    /// Whether any rank's cells are crowded.
    pub has_bitmap: bool,
    /// Whether any rank's cells are a tree of far more blocks than nodes.
    pub has_vast_tree: bool,
    pub least_memory_limit: u64,
    /// Of the last epoch, on the slowest rank.
    pub time: Duration,
}

impl Survey {
    pub fn take(network: &Network, pieces: &[&Pattern], cost: Cost, memory_limit: u64) -> Self {
        let count = (SAMPLES_IN_ALL / network.size).clamp(64, 256);
        let samples = pieces.iter().flat_map(|piece| {
            let rows = piece.sample_rows(count);
            let [work, bytes] =
                [piece.rough_block_count(), piece.bytes() as f64].map(|all| all / rows.len() as f64);
            rows.into_iter().map(move |row| Sample { row, work, bytes })
        });
        Self::of(network.gather(&Report {
            samples: Profile::new(samples.filter(|sample| sample.work > 0.0).collect()).thinned(count),
            population: pieces.iter().map(|piece| piece.population()).fold(0, u128::saturating_add),
            is_bitmap: pieces.iter().any(|piece| piece.as_rows().is_some()),
            is_vast: pieces.iter().any(|piece| piece.is_vast()),
            memory_limit,
            cost,
        }))
    }

    fn of(reports: Vec<Report>) -> Self {
        let mean_time =
            reports.iter().map(|report| report.cost.processor).sum::<Duration>() / reports.len() as u32;
        let weighted = |report: &Report| {
            // Halfway between an equal share and the measured one, which keeps the edges from swinging.
            let work = (report.cost.processor + mean_time).as_secs_f64() / report.samples.len() as f64;
            let timed = |sample: &Sample| {
                if mean_time < MIN_TELLING_TIME { *sample } else { Sample { work, ..*sample } }
            };
            report.samples.iter().map(timed).collect::<Vec<_>>()
        };
        Self {
            profile: Profile::new(reports.iter().flat_map(weighted).collect()),
            population: reports.iter().map(|report| report.population).fold(0, u128::saturating_add),
            has_bitmap: reports.iter().any(|report| report.is_bitmap),
            has_vast_tree: reports.iter().any(|report| report.is_vast),
            least_memory_limit: reports.iter().map(|report| report.memory_limit).min().unwrap_or(0),
            time: reports.iter().map(|report| report.cost.clock).max().unwrap_or_default(),
        }
    }
}
