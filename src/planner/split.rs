//! Runs far-apart clusters as jobs of their own, across threads. Equal clusters are run once.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;

use super::policy::{ByCost, Method, SHORT_RUN};
use super::race::{Race, Setting};
use crate::engine::Context;
use crate::pattern::{Block, Blocks, Clusters, Pattern};
use crate::rect::Rect;
use crate::{Grid, Result};

/// A split that ends before the run does must last this long to be worth making.
const LEAST_HORIZON: u128 = 4096;
/// Small clusters share a job, which spreads its fixed costs.
const BLOCKS_PER_JOB: usize = 64;
/// Blocks times steps that repay starting threads.
const LEAST_SHARED_WORK: u128 = 1 << 17;
const WHAT: &str = "splitting the pattern";

/// Clusters that cannot meet for `horizon` steps.
pub(super) struct Split {
    clusters: Clusters,
    pub horizon: u128,
}

/// Cells to run on a grid, and the offsets at which the result is wanted.
struct Job {
    cells: Vec<Block>,
    grid: Grid,
    places: Vec<(i128, i128)>,
}

impl Split {
    /// The longest split that leaves no cluster with most of the pattern.
    pub fn find(blocks: &Blocks, steps: u128, context: Context<'_>) -> Option<Self> {
        let bounds = blocks.bounds().filter(|_| steps > SHORT_RUN)?;
        context.memory.check(WHAT, 2 * blocks.len() as u128 * Clusters::BYTES_PER_BLOCK).ok()?;
        // On a torus, clusters could also meet across the seam.
        let seam = context
            .grid
            .torus_rect()
            .map_or(i128::MAX, |torus| (torus.rows() - bounds.rows()).min(torus.cols() - bounds.cols()));
        let mut horizon = steps.min((bounds.rows().max(bounds.cols()) / 4).min(seam / 2) as u128);
        while horizon >= LEAST_HORIZON.min(steps) {
            let clusters = Clusters::new(blocks.to_vec(), Clusters::safe_distance(horizon), context.workers);
            if clusters.iter().all(|cluster| cluster.len() <= blocks.len() / 4 * 3) {
                return Some(Self { clusters, horizon });
            }
            horizon /= 8;
        }
        None
    }

    fn jobs(&self, context: Context<'_>) -> Result<Vec<Job>> {
        let Context { grid, workers, .. } = context;
        let mut shapes: HashMap<Blocks, Vec<(Rect, &[Block])>> = HashMap::new();
        let mut unique: Vec<&[Block]> = Vec::new();
        for cluster in self.clusters.iter() {
            let blocks = Blocks::new(cluster.to_vec(), workers);
            let in_open_space = |bounds: &Rect| {
                grid.rect().is_none_or(|grid| grid.contains(bounds.grown(self.horizon as i128)))
            };
            match blocks.bounds().filter(in_open_space) {
                Some(bounds) => shapes
                    .entry(blocks.moved(-bounds.top, -bounds.left, workers)?)
                    .or_default()
                    .push((bounds, cluster)),
                None => unique.push(cluster),
            }
        }
        let mut jobs = Vec::new();
        for (shape, copies) in shapes {
            if let [(_, cluster)] = copies[..] {
                unique.push(cluster);
            } else {
                let places = copies.iter().map(|(bounds, _)| (bounds.top, bounds.left)).collect();
                jobs.push(Job { cells: shape.into_vec(), grid: Grid::INFINITE, places });
            }
        }
        let mut shared = Vec::new();
        for (index, cluster) in unique.iter().enumerate() {
            shared.extend_from_slice(cluster);
            if shared.len() >= BLOCKS_PER_JOB || index + 1 == unique.len() {
                jobs.push(Job { cells: std::mem::take(&mut shared), grid, places: vec![(0, 0)] });
            }
        }
        Ok(jobs)
    }

    /// The cells after `horizon` steps, or `None` if they are better not made a list.
    pub fn run(self, setting: Setting<'_>) -> Result<Option<Blocks>> {
        let Context { memory, workers, .. } = setting.context;
        let _claim =
            memory.claim(WHAT, 2 * self.clusters.block_count() as u128 * Clusters::BYTES_PER_BLOCK)?;
        let jobs = self.jobs(setting.context)?;
        log::info!(
            "step 0: {} clusters cannot meet for {} steps, and run as {} jobs",
            self.clusters.len(),
            self.horizon,
            jobs.len()
        );
        let abandoned = AtomicBool::new(false);
        let run = |mut job: Job| {
            if abandoned.load(Relaxed) {
                return Ok(None);
            }
            let setting = Setting {
                context: Context { grid: job.grid, ..setting.context },
                reports_from: None,
                ..setting
            };
            let start = Pattern::Blocks(Blocks::new(job.cells, workers));
            let (end, method) = Race::new(&start, self.horizon, setting)?.run(&mut ByCost::default())?;
            if is_vast(&end, job.places.len()) {
                abandoned.store(true, Relaxed);
                return Ok(None);
            }
            let end = end.to_blocks(memory, workers)?;
            let mut claim = memory.claim(WHAT, 0)?;
            let mut cells = Vec::new();
            // Places at the same offset within a block share the work of shifting the bits.
            job.places.sort_unstable_by_key(|place| (place.0 & 7, place.1 & 7));
            for places in job.places.chunk_by(|a, b| (a.0 & 7, a.1 & 7) == (b.0 & 7, b.1 & 7)) {
                let shifted = end.moved(places[0].0 & 7, places[0].1 & 7, workers)?;
                // Joining the jobs' cells copies them, and sorting does so again.
                claim.resize(
                    (3 * (cells.len() + places.len() * shifted.len()) * size_of::<Block>()) as u128,
                )?;
                places
                    .iter()
                    .try_for_each(|place| shifted.push_moved(&mut cells, place.0 & !7, place.1 & !7))?;
            }
            Ok(Some((cells, method, claim)))
        };
        let work = (self.clusters.block_count() as u128).saturating_mul(self.horizon);
        let ends = workers.map(work >= LEAST_SHARED_WORK, jobs, run);
        let Some(ends) = ends.into_iter().collect::<Result<Option<Vec<_>>>>()? else {
            log::info!("step 0: the split is given up: a cluster has grown vast, and is best kept a tree");
            return Ok(None);
        };
        let mut finishers: BTreeMap<Method, usize> = BTreeMap::new();
        ends.iter().for_each(|end| *finishers.entry(end.1).or_default() += 1);
        finishers.iter().for_each(|(method, count)| {
            log::info!("step {}: {method} finished {count} of them", self.horizon)
        });
        Ok(Some(Blocks::new(ends.iter().map(|end| &end.0[..]).collect::<Vec<_>>().concat(), workers)))
    }
}

/// Whether listing the blocks of so many copies would cost far more than HashLife took to find them.
fn is_vast(end: &Pattern, copies: usize) -> bool {
    let Pattern::Tree(tree) = end else { return false };
    let unshared = tree.occupied_squares().saturating_sub(16 * tree.nodes().len() as u128);
    unshared.saturating_mul(copies as u128) > 1 << 15
}
