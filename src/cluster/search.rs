//! A soup search. In each epoch the ranks take runs of soups that follow each other, and the leader adds up their hauls.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::node::Node;
use crate::analysis::{decode_haul, encode_haul};
use crate::sys::Instant;
use crate::{Engine, Haul, Result, Search};

/// An epoch is long enough for the ranks' luck to even out, and short enough to be lost to an interrupt.
const EPOCH_TIME: Duration = Duration::from_secs(1);
const MAX_GROWTH: f64 = 8.0;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Task {
    /// With an empty haul.
    search: Vec<u8>,
    engine: String,
    first: u64,
    /// Where the run of each rank ends.
    ends: Vec<u64>,
}

/// The leader's side.
pub(super) struct Sharing<'a> {
    search: &'a Search,
    /// The soups that each rank takes in an epoch.
    shares: Vec<f64>,
}

impl<'a> Sharing<'a> {
    pub fn new(search: &'a Search, ranks: usize) -> Self {
        Self { search, shares: vec![MAX_GROWTH; ranks] }
    }

    pub fn task(&self, first: u64, goal: u64, engine: Engine) -> Task {
        let (left, total) = (goal - first, self.shares.iter().sum::<f64>());
        let (scale, mut sum) = ((left as f64 / total).min(1.0), 0.0);
        let ends = self.shares.iter().map(|share| {
            sum += share;
            first + ((sum * scale).ceil() as u64).min(left)
        });
        Task {
            search: encode_haul(self.search, &Haul::default()),
            engine: engine.to_string(),
            first,
            ends: ends.collect(),
        }
    }

    /// Appends the ranks' hauls up to the first that is unfinished, and returns whether none is.
    pub fn take(&mut self, task: &Task, hauls: Vec<(Vec<u8>, Duration)>, haul: &mut Haul) -> Result<bool> {
        for ((bytes, time), (&end, share)) in hauls.into_iter().zip(task.ends.iter().zip(&mut self.shares)) {
            haul.append(decode_haul(&bytes)?.1);
            if haul.soups < end {
                return Ok(false);
            }
            *share = (*share * EPOCH_TIME.div_duration_f64(time).clamp(0.5, MAX_GROWTH)).clamp(1.0, 1e12);
        }
        Ok(true)
    }
}

impl Node {
    /// Every rank's haul, and the time that it took. A rank ends early if it is interrupted, or if `goes_on` says so.
    pub fn search(&self, task: &Task, mut goes_on: impl FnMut() -> bool) -> Result<Vec<(Vec<u8>, Duration)>> {
        let (rank, start) = (self.network.rank, Instant::now());
        let soups = rank.checked_sub(1).map_or(task.first, |before| task.ends[before])..task.ends[rank];
        let mut work = || {
            let ((search, mut haul), options) =
                (decode_haul(&task.search)?, self.options.clone().engine(task.engine.parse()?));
            let watch = |_: &Haul| {
                if goes_on() && !self.stop.load(Relaxed) {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            };
            if !soups.is_empty() {
                let _ = search.add(&mut haul, soups.start..=soups.end - 1, &options, watch)?;
            }
            Ok((encode_haul(&search, &haul), start.elapsed()))
        };
        Ok(self.network.gather(&self.network.agree(work())?))
    }
}
