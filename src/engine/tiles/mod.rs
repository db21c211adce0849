//! The sparse engine: bit-parallel tiles that exist only where there is life.
//!
//! Time passes in *epochs*. Each splits the pattern into clusters that cannot meet before it ends, and
//! takes one cluster after another through the whole epoch while it is in cache, on all threads.
//! Once everything is one cluster, a single [`Field`] keeps it for good.

mod field;
mod tile;
mod torus;

use std::sync::Mutex;

pub(crate) use field::{Field, GENERATIONS_PER_ROUND};

use super::{Budget, Context, Stepper};
use crate::memory::Claim;
use crate::pattern::{Block, Blocks, Clusters, Pattern};
use crate::{Result, Topology};

/// Long enough that moving the cells in and out of tiles is a small part of it.
const FIRST_EPOCH: u128 = 4096;
const EPOCH_GROWTH: u128 = 4;
/// Small clusters are taken together, which fills the vectors and spreads the cost of a round.
const BLOCKS_PER_BATCH: usize = 32;
/// Blocks times rounds that repay starting threads.
const LEAST_SHARED_WORK: u128 = 20_000;

enum State<'a> {
    Apart(Blocks),
    Together(Box<Field<'a>>),
}

pub(crate) struct Tiles<'a> {
    context: Context<'a>,
    state: State<'a>,
    epoch: u128,
    claim: Claim<'a>,
}

/// What became of some clusters in an epoch.
#[derive(Default)]
struct Outcome {
    blocks: Vec<Block>,
    /// Whether any is still changing, other than with a period that divides a round.
    awake: bool,
}

impl<'a> Tiles<'a> {
    pub fn new(pattern: &Pattern, context: Context<'a>) -> Result<Self> {
        let blocks = pattern.to_blocks(context.memory, context.workers)?;
        let claim =
            context.memory.claim("the tiles engine", blocks.len() as u128 * Clusters::BYTES_PER_BLOCK)?;
        Ok(Self { context, state: State::Apart(blocks.into_owned()), epoch: FIRST_EPOCH, claim })
    }

    /// `None` if the budget ran out first.
    fn run_clusters(&self, clusters: &Clusters, steps: u128, budget: Budget) -> Result<Option<Outcome>> {
        let Context { workers, memory, .. } = self.context;
        let work = (clusters.block_count() as u128).saturating_mul(steps.div_ceil(GENERATIONS_PER_ROUND));
        let threads = if work >= LEAST_SHARED_WORK { workers.count().min(clusters.len()) } else { 1 };
        let batches = Mutex::new(clusters.batches(BLOCKS_PER_BATCH));
        let next_batch = || batches.lock().ok()?.next();
        let run = |()| {
            let (mut field, mut outcome) = (Field::new(self.context, true)?, Outcome::default());
            let mut claim = memory.claim("the tiles engine", 0)?;
            while let Some(batch) = next_batch() {
                field.clear();
                field.add(batch)?;
                if field.advance(steps, budget)? < steps || (clusters.len() > 1 && budget.is_spent()) {
                    return Ok(None);
                }
                outcome.awake |= field.awake() > 0;
                field.push_blocks(&mut outcome.blocks);
                claim.resize((outcome.blocks.capacity() * size_of::<Block>()) as u128)?;
            }
            Ok(Some(outcome))
        };
        let outcomes =
            workers.map(true, vec![(); threads], run).into_iter().collect::<Result<Option<Vec<_>>>>()?;
        let merge = |mut all: Outcome, other: Outcome| {
            all.blocks.extend(other.blocks);
            Outcome { blocks: all.blocks, awake: all.awake || other.awake }
        };
        Ok(outcomes.map(|outcomes| outcomes.into_iter().reduce(merge).unwrap_or_default()))
    }

    /// Takes one epoch of at most `left` steps, and returns how many steps that covers.
    fn run_epoch(&mut self, left: u128, budget: Budget) -> Result<Option<u128>> {
        let Context { grid, workers, .. } = self.context;
        let blocks = match &mut self.state {
            State::Together(field) => return field.advance(left, budget).map(Some),
            State::Apart(blocks) => blocks,
        };
        let torus = grid.rect().filter(|_| grid.topology() == Topology::Torus);
        let mut steps = if left < 2 * self.epoch { left } else { self.epoch };
        let mut start = blocks.to_vec();
        if let Some(torus) = torus {
            steps = steps.min(torus::longest_epoch(blocks, torus));
            torus::push_wrapped(blocks, torus, steps, &mut start)?;
        }
        self.claim.resize(start.len() as u128 * Clusters::BYTES_PER_BLOCK)?;
        let clusters = Clusters::new(start, Clusters::safe_distance(steps), workers);
        if clusters.len() == 1 && torus.is_none() {
            let mut field = Field::new(self.context, true)?;
            field.add(blocks)?;
            self.state = State::Together(Box::new(field));
            self.claim.resize(0)?;
            return Ok(Some(0));
        }
        let Some(outcome) = self.run_clusters(&clusters, steps, budget)? else {
            self.epoch = (self.epoch / EPOCH_GROWTH).max(GENERATIONS_PER_ROUND);
            return Ok(None);
        };
        drop(clusters);
        let mut end = Blocks::new(outcome.blocks, workers);
        if let Some(torus) = torus {
            end = end.cropped(torus);
        }
        // Clusters that sleep stay as far apart as they are, so they sleep for good.
        let period = match &self.state {
            _ if !outcome.awake => Some(GENERATIONS_PER_ROUND),
            State::Apart(start) if *start == end => Some(steps),
            _ => None,
        };
        self.state = State::Apart(end);
        self.epoch = self.epoch.max(steps.saturating_mul(EPOCH_GROWTH)).min(u128::MAX / 2);
        Ok(Some(period.map_or(steps, |period| left - (left - steps) % period)))
    }
}

impl Stepper for Tiles<'_> {
    fn advance(&mut self, steps: u128, budget: Budget) -> Result<u128> {
        let mut taken = 0;
        while taken < steps && !budget.is_spent() {
            let Some(more) = self.run_epoch(steps - taken, budget)? else { break };
            taken += more;
        }
        Ok(taken)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        Ok(Pattern::Blocks(match &self.state {
            State::Apart(blocks) => blocks.clone(),
            State::Together(field) => field.to_blocks()?,
        }))
    }
}
