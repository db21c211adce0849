//! The jobs of a split: clusters that run on their own. Equal clusters are run once.

use std::borrow::Cow;
use std::sync::Arc;

use hashbrown::HashMap;

use crate::engine::{Budget, Context};
use crate::geometry::Rect;
use crate::pattern::{Block, Blocks, Clusters, Pattern};
use crate::planner::claimed::Claimed;
use crate::planner::method::Method;
use crate::planner::policy::FairShares;
use crate::planner::race::Race;
use crate::planner::setting::Setting;
use crate::sys::{Memory, ThreadId, current_thread};
use crate::{Grid, Result};

/// Small clusters share a job, which spreads its fixed costs.
const BLOCKS_PER_JOB: usize = 64;
/// Jobs that wait keep their engines in at most one part in this many of the memory limit.
const LIMIT_PER_KEPT: u64 = 4;
/// Enough to hold a job of each thread, and few enough to search.
const JOBS_TO_CHOOSE_FROM: usize = 64;
const WHAT: &str = "joining the clusters";

/// Rows down and columns right.
type Offset = (i128, i128);

/// Cells to run on a grid, and the offsets at which the result is wanted.
pub(super) struct Job<'a> {
    /// At the start of the epoch.
    cells: Cells<'a>,
    /// At its end, once the job is there.
    next: Option<Cells<'a>>,
    race: Option<Started<'a>>,
    /// The last that ran it.
    thread: Option<ThreadId>,
    /// These two are as when the split was made.
    pub blocks: usize,
    population: u128,
    grid: Grid,
    /// Those at the same offset within a block are together, and share the work of shifting the bits.
    places: Vec<Offset>,
    /// The least and the greatest of their rows and columns.
    corners: Rect,
}

/// One copy of a job's cells.
#[derive(Default)]
struct Cells<'a> {
    pattern: Claimed<'a>,
    /// Found by the job's thread, while the cells are in its cache.
    population: u128,
    bounds: Option<Rect>,
}

impl<'a> Cells<'a> {
    fn new(pattern: Arc<Pattern>, memory: &'a Memory) -> Result<Self> {
        Ok(Self {
            population: pattern.population(),
            bounds: pattern.bounds(),
            pattern: Claimed::new(pattern, memory)?,
        })
    }
}

/// A race, with its generation and the time that it had taken at the start of the epoch.
struct Started<'a> {
    race: Box<Race<'a>>,
    first: u128,
    spent: f64,
}

impl<'a> Job<'a> {
    /// For clusters that cannot meet within `horizon` steps.
    pub fn all(clusters: &Clusters, horizon: u128, context: Context<'a>) -> Result<Vec<Self>> {
        let Context { grid, workers, .. } = context;
        let mut indices: HashMap<Blocks, usize> = HashMap::new();
        let mut shapes: Vec<(&[Block], Vec<Offset>)> = Vec::new();
        let mut at_edge = Vec::new();
        for cluster in clusters.iter() {
            let blocks = Blocks::new(cluster.to_vec(), workers);
            match blocks.bounds().filter(|&bounds| grid.is_clear(bounds, horizon)) {
                Some(bounds) => {
                    let shape = blocks.moved(-bounds.top, -bounds.left, workers)?;
                    let index = *indices.entry(shape).or_insert(shapes.len());
                    shapes.extend((index == shapes.len()).then(|| (cluster, Vec::new())));
                    shapes[index].1.push((bounds.top, bounds.left));
                }
                None => at_edge.push(cluster),
            }
        }
        let (mut jobs, mut in_open_space) = (Vec::new(), Vec::new());
        for (first, corners) in shapes {
            if corners.len() == 1 {
                in_open_space.push(first);
            } else {
                let places = corners.iter().map(|corner| (corner.0 - corners[0].0, corner.1 - corners[0].1));
                jobs.push(Self::new(first.to_vec(), Grid::INFINITE, places.collect(), context)?);
            }
        }
        for (clusters, grid) in [(in_open_space, Grid::INFINITE), (at_edge, grid)] {
            let mut batch = Vec::new();
            for (index, cluster) in clusters.iter().enumerate() {
                batch.extend_from_slice(cluster);
                if batch.len() >= BLOCKS_PER_JOB || index + 1 == clusters.len() {
                    jobs.push(Self::new(std::mem::take(&mut batch), grid, vec![(0, 0)], context)?);
                }
            }
        }
        Ok(jobs)
    }

    fn new(cells: Vec<Block>, grid: Grid, mut places: Vec<Offset>, context: Context<'a>) -> Result<Self> {
        places.sort_unstable_by_key(offset_in_block);
        let corners = places.iter().map(|place| Rect::at(place.0, place.1, 0, 0)).reduce(Rect::union);
        let (blocks, corners) = (cells.len(), corners.expect("a job has a place"));
        let cells =
            Cells::new(Arc::new(Pattern::Blocks(Blocks::new(cells, context.workers))), context.memory)?;
        Ok(Self {
            population: cells.population,
            cells,
            next: None,
            race: None,
            thread: None,
            blocks,
            grid,
            places,
            corners,
        })
    }

    /// One of the last of `jobs`, and if possible one that this thread ran before. Another thread would have to free
    /// its memory under the lock of this one's allocator.
    pub fn take(jobs: &mut Vec<Self>) -> Option<Self> {
        let thread = Some(current_thread().id());
        let behind = jobs.iter().rev().take(JOBS_TO_CHOOSE_FROM).position(|job| job.thread == thread);
        let index = jobs.len().checked_sub(1 + behind.unwrap_or(0))?;
        Some(Self { thread, ..jobs.remove(index) })
    }

    pub fn copies(&self) -> usize {
        self.places.len()
    }

    /// The steps of the epoch that it has taken, while it is under way.
    pub fn steps_taken(&self) -> u128 {
        self.race.as_ref().map_or(0, |started| started.race.generation().saturating_sub(started.first))
    }

    /// Returns whether it has got through an epoch of `steps`. If the budget expects further steps it then keeps
    /// its engines, if it is one of `few` or they are light.
    pub fn advance(
        &mut self,
        steps: u128,
        few: bool,
        setting: Setting<'a>,
        budget: Budget<'_>,
    ) -> Result<bool> {
        let Started { race, first, spent } = self.race.get_or_insert_with(|| {
            let context = setting.context.on(self.grid);
            let setting = Setting { context, is_whole: false, ..setting };
            let race = Box::new(Race::new(self.cells.pattern.lent(), setting, Box::<FairShares>::default()));
            Started { race, first: 0, spent: 0.0 }
        });
        if !race.advance(*first + steps, budget)? {
            return Ok(false);
        }
        let memory = setting.context.memory;
        let is_light = || !race.holds(Method::HashLife) && memory.claimed() < memory.limit() / LIMIT_PER_KEPT;
        let is_last = budget.further_steps == 0 || !(few || is_light());
        let next = Cells::new(race.pattern(is_last)?, memory)?;
        // With time enough HashLife finishes a soup too, so only a pattern that grows counts for it.
        let was_needed = race.method() == Some(Method::HashLife) && next.population / 2 > self.population;
        self.next = Some(next);
        setting.knowledge.record.add(was_needed, race.spent() - *spent);
        *spent = race.spent();
        if is_last {
            self.race = None;
        }
        Ok(true)
    }

    /// Ends an epoch of `steps` that all jobs have got through.
    pub fn commit(&mut self, steps: u128) {
        self.cells = self.next.take().unwrap_or_default();
        self.race.iter_mut().for_each(|started| started.first += steps);
    }

    /// Goes back to the start of the epoch.
    pub fn rewind(&mut self) {
        (self.next, self.race) = (None, None);
    }

    /// At the start of the epoch, of all copies.
    pub fn population(&self) -> u128 {
        self.cells.population.saturating_mul(self.places.len() as u128)
    }

    /// At the start of the epoch, of all copies.
    pub fn bounds(&self) -> Option<Rect> {
        let (one, corners) = (self.cells.bounds?, self.corners);
        Some(one.moved(corners.top, corners.left).union(one.moved(corners.bottom, corners.right)))
    }
}

/// The cells of all jobs at the start of the epoch, at all their places. Vast trees stay trees.
pub(super) fn joined<'j, 'a: 'j>(
    jobs: impl Iterator<Item = &'j Job<'a>>,
    context: Context<'_>,
) -> Result<Pattern> {
    let Context { memory, workers, .. } = context;
    let (mut shifted, mut pieces, mut bytes, mut claim) = (Vec::new(), Vec::new(), 0, memory.claim(WHAT, 0)?);
    for Job { cells: Cells { pattern: cells, .. }, places, .. } in jobs {
        match &***cells {
            Pattern::Tree(tree) if tree.is_vast(places.len()) => {
                bytes += cells.bytes() * places.len() as u128;
                claim.resize(bytes)?;
                pieces.extend(places.iter().map(|place| Pattern::Tree(tree.clone().moved(place.0, place.1))));
            }
            cells => {
                let blocks = cells.to_blocks(memory, workers)?;
                for places in places.chunk_by(|a, b| offset_in_block(a) == offset_in_block(b)) {
                    let blocks = match offset_in_block(&places[0]) {
                        (0, 0) => blocks.clone(),
                        (down, right) => Cow::Owned(blocks.moved(down, right, workers)?),
                    };
                    bytes += (places.len() * blocks.len()) as u128 * Blocks::BYTES_TO_SORT;
                    claim.resize(bytes)?;
                    shifted.push((blocks, places));
                }
            }
        }
    }
    // A horizon is at most a quarter of the pattern's side, which keeps all cells within the reach of blocks.
    let copies = shifted.iter().flat_map(|(blocks, places)| {
        places.iter().map(|place| (&**blocks, ((place.0 >> 3) as i64, (place.1 >> 3) as i64)))
    });
    pieces.push(Pattern::Blocks(Blocks::from_copies(copies.collect(), workers)));
    drop(claim);
    if pieces.len() == 1 { Ok(pieces.swap_remove(0)) } else { Pattern::union(pieces, memory, workers) }
}

fn offset_in_block(place: &Offset) -> Offset {
    (place.0 & 7, place.1 & 7)
}
