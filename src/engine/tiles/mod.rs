//! The sparse engine: bit-parallel tiles that exist only where there is life.
//!
//! Time passes in *epochs*. Each splits the pattern into clusters that cannot meet before it ends, and
//! takes one cluster after another through the whole epoch while it is in cache, on all threads.
//! Once everything is one cluster, a single [`Field`] keeps it, or [`Stripes`] while it is large and busy.
//!
//! A pattern that is all over a finite grid has no clusters to speak of, and gets a [`Lattice`] instead.

mod field;
mod lattice;
mod sharing;
mod simulator;
mod span;
mod stripes;
mod tile;
mod torus;
mod visit;

use std::sync::Mutex;

pub(crate) use field::{Field, GENERATIONS_PER_ROUND, VISIT_WORK};
pub(crate) use lattice::VISIT_WORK as LATTICE_VISIT_WORK;
pub(crate) use sharing::MIN_SHARED_VISITS;
pub(crate) use simulator::TileSimulator;

use lattice::Lattice;
use stripes::Stripes;

use super::{Activity, Budget, Context, Stepper, Work};
use crate::geometry::Rect;
use crate::pattern::{Block, Blocks, Clusters, Pattern};
use crate::sys::Claim;
use crate::{Grid, Result, Rule};

/// Long enough that moving the cells in and out of tiles is a small part of it.
const MIN_UNHURRIED_EPOCH: u128 = 4096;
/// An epoch cannot stop halfway, so under a budget they start short, and grow only while they fit it.
pub(crate) const FIRST_EPOCH: u128 = 256;
/// With room for this much, about 0.2 s, an epoch is taken in full unless the pattern is very large.
const NO_HURRY: Work = 200_000_000;
/// Blocks times steps that take a few seconds.
const MAX_WORK_PER_EPOCH: u128 = 1 << 32;
const EPOCH_GROWTH: u128 = 4;
/// Small clusters are taken together, which fills the vectors and spreads the cost of a round.
const BLOCKS_PER_BATCH: usize = 32;
/// Blocks times rounds that repay starting threads.
const MIN_SHARED_WORK: u128 = 20_000;

/// Fewer steps would not repay cutting a cluster into stripes.
const MIN_STRIPED_STEPS: u128 = 256;
/// Several times what a block takes if it has a few tiles to itself.
const BYTES_PER_STRIPED_BLOCK: u64 = 8192;
/// With so few tiles for each block that has life, a lattice takes less memory than a field.
const MAX_TILES_PER_BLOCK: f64 = 1.0;
/// On a torus every epoch handles every block. A lattice with up to this many tiles a block is then faster, and is
/// made once the epochs have cost as much as that does.
const MAX_TORUS_TILES_PER_BLOCK: u128 = 16;
const TILES_PER_UNROLLED_BLOCK: u128 = 8;

enum State<'a> {
    Apart(Blocks),
    Together(Box<Field<'a>>),
    Striped(Stripes<'a>),
    Covered(Lattice<'a>),
}

pub(crate) struct Tiles<'a> {
    context: Context<'a>,
    state: State<'a>,
    epoch: u128,
    /// As in the last [`Outcome`], or when stripes were last tried.
    awake: usize,
    /// The blocks that all epochs on a torus have started with.
    unrolled: u128,
    claim: Claim<'a>,
}

/// What became of some clusters in an epoch.
#[derive(Default)]
struct Outcome {
    blocks: Vec<Block>,
    /// Tiles that still change, other than with a period that divides a round.
    awake: usize,
}

impl<'a> Tiles<'a> {
    pub fn holds(grid: Grid, rule: &Rule) -> bool {
        grid.is_basic() && !rule.has_b0()
    }

    pub fn new(pattern: &Pattern, context: Context<'a>) -> Result<Self> {
        context.require(Self::holds, "the tiles engine cannot run a B0 rule; dense and hashlife can")?;
        if Self::suits_lattice(context.grid, || pattern.rough_block_count())
            && let Some(tiles) = Self::covering(pattern, context)
        {
            return Ok(tiles);
        }
        let blocks = pattern.to_blocks(context.memory, context.workers)?;
        let claim =
            context.memory.claim("the tiles engine", blocks.len() as u128 * Clusters::BYTES_PER_BLOCK)?;
        Ok(Self {
            context,
            state: State::Apart(blocks.into_owned()),
            epoch: FIRST_EPOCH,
            awake: 0,
            unrolled: 0,
            claim,
        })
    }

    /// Whether a pattern of so many blocks is best kept in tiles that cover the whole grid.
    fn suits_lattice(grid: Grid, blocks: impl FnOnce() -> f64) -> bool {
        Lattice::tile_count(grid).is_some_and(|tiles| tiles as f64 <= MAX_TILES_PER_BLOCK * blocks())
    }

    /// The tiles that cover a grid, and the memory that they need, if any can.
    pub fn lattice_size(grid: Grid) -> Option<(u128, u128)> {
        Lattice::tile_count(grid).zip(Lattice::bytes(grid))
    }

    /// With tiles that cover the whole grid, if any can and they fit the memory limit.
    pub fn covering(pattern: &Pattern, context: Context<'a>) -> Option<Self> {
        let claim = context.memory.claim("the tiles engine", 0).ok()?;
        let state = State::Covered(Lattice::new(pattern, context)?);
        Some(Self { context, state, epoch: FIRST_EPOCH, awake: 0, unrolled: 0, claim })
    }

    fn to_blocks(&self) -> Result<Blocks> {
        let Context { memory, workers, .. } = self.context;
        match &self.state {
            State::Apart(blocks) => Ok(blocks.clone()),
            State::Together(field) => field.to_blocks(),
            State::Striped(stripes) => stripes.to_blocks(),
            State::Covered(lattice) => {
                Ok(Pattern::Bitmap(lattice.to_bitmap()?).to_blocks(memory, workers)?.into_owned())
            }
        }
    }

    fn count(&self) -> u128 {
        match &self.state {
            State::Apart(blocks) => blocks.population(),
            State::Together(field) => field.population(),
            State::Striped(stripes) => stripes.population(),
            State::Covered(lattice) => lattice.rough_population(),
        }
    }

    /// `None` if cancelled.
    fn run_clusters(&self, clusters: &Clusters, steps: u128, budget: Budget<'_>) -> Result<Option<Outcome>> {
        let Context { workers, memory, .. } = self.context;
        let work = (clusters.block_count() as u128).saturating_mul(steps.div_ceil(GENERATIONS_PER_ROUND));
        let threads = if work >= MIN_SHARED_WORK { workers.count().min(clusters.len()) } else { 1 };
        let batches = Mutex::new(clusters.batches(BLOCKS_PER_BATCH));
        let next_batch = || batches.lock().ok()?.next();
        let run = |()| {
            let (mut field, mut outcome) = (Field::new(self.context)?, Outcome::default());
            let mut claim = memory.claim("the tiles engine", 0)?;
            while let Some(batch) = next_batch() {
                field.clear();
                field.add(batch)?;
                if field.advance(steps, budget)? < steps || (clusters.len() > 1 && budget.is_spent()) {
                    return Ok(None);
                }
                outcome.awake += field.awake();
                field.push_blocks(&mut outcome.blocks);
                claim.resize(outcome.blocks.len() as u128 * Blocks::BYTES_TO_SORT)?;
            }
            Ok(Some(outcome))
        };
        let outcomes =
            workers.map(true, vec![(); threads], run).into_iter().collect::<Result<Option<Vec<_>>>>()?;
        let merge = |mut all: Outcome, other: Outcome| {
            all.blocks.extend(other.blocks);
            Outcome { blocks: all.blocks, awake: all.awake + other.awake }
        };
        Ok(outcomes.map(|outcomes| outcomes.into_iter().reduce(merge).unwrap_or_default()))
    }

    /// Keeps one cluster in tiles from now on.
    fn gather(&mut self, blocks: Blocks, may_stripe: bool) -> Result<()> {
        (self.state, self.awake) = (State::Apart(Blocks::default()), 0);
        if !(may_stripe && self.try_stripes(&blocks)?) {
            let mut field = Field::new(self.context)?;
            field.add(&blocks)?;
            self.state = State::Together(Box::new(field));
        }
        self.claim.resize(0)
    }

    /// Returns whether the cells are now in stripes. Those take more memory than one field, so there must be plenty.
    fn try_stripes(&mut self, blocks: &Blocks) -> Result<bool> {
        let has_room = || self.context.memory.unclaimed() / BYTES_PER_STRIPED_BLOCK > blocks.len() as u64;
        let stripes = if blocks.len() >= MIN_SHARED_VISITS && has_room() {
            Stripes::new(blocks, self.context)?
        } else {
            None
        };
        Ok(stripes.map(|stripes| self.state = State::Striped(stripes)).is_some())
    }

    /// Takes one epoch of at most `left` steps, and returns how many steps that covers.
    fn run_epoch(&mut self, left: u128, budget: Budget<'_>) -> Result<Option<u128>> {
        let Context { grid, workers, .. } = self.context;
        let blocks = match &mut self.state {
            State::Together(field) => {
                let large = field.tile_count() >= MIN_SHARED_VISITS;
                let taken = workers.enter(large, || field.advance(left, budget))?;
                // Well above where stripes are given up, and only after the field has grown since the last try.
                let least = 4 * (field.tile_count() / stripes::TILES_PER_AWAKE).max(stripes::MIN_AWAKE);
                if field.busy() >= least.max(2 * self.awake) && left - taken >= MIN_STRIPED_STEPS {
                    self.awake = field.busy();
                    let blocks = field.to_blocks()?;
                    self.try_stripes(&blocks)?;
                }
                return Ok(Some(taken));
            }
            State::Striped(stripes) if stripes.is_quiet() || stripes.is_outgrown() => {
                let (blocks, is_quiet) = (stripes.to_blocks()?, stripes.is_quiet());
                self.gather(blocks, !is_quiet)?;
                return Ok(Some(0));
            }
            State::Striped(stripes) if !budget.is_cancelled() => {
                return stripes.advance(left, budget).map(Some);
            }
            State::Covered(lattice) if !budget.is_cancelled() => {
                return Ok(Some(lattice.advance(left, budget)));
            }
            State::Striped(_) | State::Covered(_) => return Ok(None),
            State::Apart(blocks) => blocks,
        };
        let torus = grid.as_torus();
        if let Some((tiles, bytes)) =
            Self::lattice_size(grid).filter(|_| torus.is_some() && left >= FIRST_EPOCH)
            && tiles
                <= (MAX_TORUS_TILES_PER_BLOCK * blocks.len() as u128)
                    .min(TILES_PER_UNROLLED_BLOCK * self.unrolled)
            && self.context.memory.check("the tiles engine", 4 * bytes).is_ok()
            && let Some(covering) = Self::covering(&Pattern::Blocks(blocks.clone()), self.context)
        {
            *self = covering;
            return Ok(Some(0));
        }
        if budget.room() >= NO_HURRY {
            let affordable = MAX_WORK_PER_EPOCH >> blocks.len().max(1).ilog2();
            self.epoch = self.epoch.max(MIN_UNHURRIED_EPOCH.min(affordable));
        }
        let epoch = self.epoch;
        let mut steps = if left < 2 * epoch { left } else { epoch };
        let mut start = blocks.to_vec();
        if let Some(torus) = torus {
            steps = steps.min(torus::longest_epoch(blocks, torus.rect()));
            self.unrolled += blocks.len() as u128;
            // Only an empty pattern has an epoch longer than a side.
            blocks.push_wrapped(&mut start, torus, steps.min(1 << 63) as i128)?;
        }
        self.claim.resize(start.len() as u128 * Clusters::BYTES_PER_BLOCK)?;
        let clusters = Clusters::new(start, Clusters::safe_distance(steps), workers);
        if clusters.len() == 1 && torus.is_none() {
            let blocks = std::mem::take(blocks);
            self.gather(blocks, left >= MIN_STRIPED_STEPS)?;
            return Ok(Some(0));
        }
        let Some(outcome) = self.run_clusters(&clusters, steps, budget.unhurried())? else {
            return Ok(None);
        };
        drop(clusters);
        let mut end = Blocks::new(outcome.blocks, workers);
        if let Some(torus) = torus {
            end = end.cropped(torus.rect());
        }
        // Clusters that sleep stay as far apart as they are, so they sleep for good.
        let period = match &self.state {
            _ if outcome.awake == 0 => Some(GENERATIONS_PER_ROUND),
            State::Apart(start) if *start == end => Some(steps),
            _ => None,
        };
        (self.state, self.awake) = (State::Apart(end), outcome.awake);
        if !budget.is_spent() {
            self.epoch = self.epoch.max(steps.saturating_mul(EPOCH_GROWTH)).min(u128::MAX / 2);
        }
        Ok(Some(period.map_or(steps, |period| left - (left - steps) % period)))
    }
}

impl Stepper for Tiles<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let is_shared = matches!(&self.state, State::Covered(lattice) if lattice.uses_threads());
        self.context.workers.enter(is_shared, || {
            let mut taken = 0;
            while taken < steps && (taken == 0 || !budget.is_spent()) {
                let Some(more) = self.run_epoch(steps - taken, budget)? else { break };
                taken += more;
            }
            Ok(taken)
        })
    }

    fn pattern(&mut self) -> Result<Pattern> {
        match &self.state {
            State::Covered(lattice) => lattice.to_bitmap().map(Pattern::Bitmap),
            _ => self.to_blocks().map(Pattern::Blocks),
        }
    }

    fn population(&mut self) -> Result<u128> {
        Ok(self.count())
    }

    fn digest(&mut self) -> Result<u128> {
        Ok(if let State::Covered(lattice) = &self.state { lattice.digest() } else { self.count() })
    }

    fn activity(&self) -> Activity {
        let (awake, extent, uses_threads) = match &self.state {
            State::Apart(blocks) => (self.awake, blocks.bounds(), true),
            State::Together(field) => (field.busy(), field.extent(), field.busy() >= MIN_SHARED_VISITS),
            State::Striped(stripes) => {
                (stripes.awake(), stripes.fields().filter_map(Field::extent).reduce(Rect::union), true)
            }
            State::Covered(lattice) => (lattice.awake(), self.context.grid.rect(), lattice.uses_threads()),
        };
        let population = Some(self.count() as f64);
        Activity { awake_tiles: awake as f64, population, extent, uses_threads, ..Activity::default() }
    }
}
