//! One large cluster as stripes that overlap, each a field that stays in one core's cache for many rounds.
//!
//! A stripe has its own rows of tiles and a *halo* of its neighbours' on either side. What it lacks beyond the halo
//! spoils one more row of cells at each step, so the halo is renewed before that reaches the stripe's own rows.

use std::ops::Range;

use super::field::{Field, GENERATIONS_PER_ROUND, Snapshot};
use super::tile::{BLOCKS_PER_SIDE, SIDE};
use crate::Result;
use crate::engine::{Budget, Context, Work};
use crate::pattern::{Block, Blocks};

/// In rows of tiles.
const HALO: i64 = 4;
/// Whether a tile sleeps depends on a round's worth of cells beyond it, which must be right too.
const MAX_STEPS: u128 = HALO as u128 * SIDE as u128 - GENERATIONS_PER_ROUND;
/// The halos add at most a sixth to a stripe.
const MIN_HEIGHT: i64 = 12 * HALO;
/// If about a fifth of their tiles are awake, these take a megabyte of cache.
const BLOCKS_PER_STRIPE: usize = 1 << 12;
/// With fewer stripes, a field that shares its visits among threads does as well.
const MIN_STRIPES: usize = 4;
/// Renewing the halos takes a pass over all tiles, which does not pay with fewer of them awake than this.
pub(super) const TILES_PER_AWAKE: usize = 64;
pub(super) const MIN_AWAKE: usize = 1024;

struct Stripe<'a> {
    field: Field<'a>,
    rows: Range<i64>,
    /// Of its own tiles.
    awake: usize,
}

/// A stripe's first and last rows of tiles, for its neighbours.
type Borders = [Vec<Snapshot>; 2];

pub(super) struct Stripes<'a> {
    context: Context<'a>,
    stripes: Vec<Stripe<'a>>,
    /// After the last steps, if there have been any.
    borders: Vec<Borders>,
    first_tiles: usize,
}

fn tile_row(block: &Block) -> i64 {
    block.row.div_euclid(BLOCKS_PER_SIDE)
}

impl<'a> Stripes<'a> {
    /// `None` if the cells are too few, or in too few rows.
    pub fn new(blocks: &Blocks, context: Context<'a>) -> Result<Option<Self>> {
        let (Some(first), Some(last)) = (blocks.first().map(tile_row), blocks.last().map(tile_row)) else {
            return Ok(None);
        };
        let (mut cuts, mut next) = (vec![i64::MIN / 2], (first + MIN_HEIGHT, BLOCKS_PER_STRIPE));
        for (index, row) in blocks.iter().map(tile_row).enumerate() {
            if row >= next.0 && index >= next.1 && last - row >= MIN_HEIGHT / 2 {
                cuts.push(row);
                next = (row + MIN_HEIGHT, index + BLOCKS_PER_STRIPE);
            }
        }
        if cuts.len() < MIN_STRIPES {
            return Ok(None);
        }
        cuts.push(i64::MAX / 2);
        Self::cut_at(blocks, &cuts, context).map(Some)
    }

    /// The cuts are rows of tiles, at least a halo apart. The first and the last are beyond all cells.
    fn cut_at(blocks: &Blocks, cuts: &[i64], context: Context<'a>) -> Result<Self> {
        let shares_visits = cuts.len() <= 2 * context.workers.count();
        let stripe = |rows: Range<i64>| {
            let [from, to] = [rows.start - HALO, rows.end + HALO]
                .map(|row| blocks.partition_point(|block| tile_row(block) < row));
            let mut field = Field::new(context)?;
            field.shares_visits = shares_visits;
            field.add(&blocks[from..to])?;
            Ok(Stripe { awake: field.awake(), field, rows })
        };
        let rows = cuts.windows(2).map(|pair| pair[0]..pair[1]).collect();
        let stripes: Vec<_> = context.workers.map(true, rows, stripe).into_iter().collect::<Result<_>>()?;
        let first_tiles = stripes.iter().map(|stripe| stripe.field.tile_count()).sum();
        Ok(Self { context, stripes, borders: Vec::new(), first_tiles })
    }

    /// Takes up to `steps` steps, but no more than the halos last for, and returns how many.
    pub fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let round = GENERATIONS_PER_ROUND as Work * Field::STEP_WORK * self.awake().max(1) as Work;
        let steps =
            steps.min(MAX_STEPS).min(u128::from((budget.room() / round).max(1)) * GENERATIONS_PER_ROUND);
        let borders = &self.borders;
        let advance = |(index, Stripe { field, rows, awake }): (usize, &mut Stripe<'_>)| {
            if !borders.is_empty() {
                let above = index.checked_sub(1).map(|above| &borders[above][1]);
                field.replace_beyond(
                    rows,
                    above.into_iter().chain(borders.get(index + 1).map(|below| &below[0])).flatten(),
                )?;
            }
            // A stripe that stopped short would leave no state at all.
            let mut left = steps;
            while left > 0 {
                left -= field.advance(left, budget.unhurried())?;
            }
            *awake = field.awake_within(rows);
            Ok([rows.start..rows.start + HALO, rows.end - HALO..rows.end].map(|rows| field.snapshots(&rows)))
        };
        let stripes = self.stripes.iter_mut().enumerate().collect();
        self.borders = self.context.workers.map(true, stripes, advance).into_iter().collect::<Result<_>>()?;
        Ok(steps)
    }

    pub fn awake(&self) -> usize {
        self.stripes.iter().map(|stripe| stripe.awake).sum()
    }

    /// Whether so few tiles are awake that one field would do better.
    pub fn is_quiet(&self) -> bool {
        self.awake() < (self.tile_count() / TILES_PER_AWAKE).max(MIN_AWAKE)
    }

    /// Whether the cells should be cut anew.
    pub fn is_outgrown(&self) -> bool {
        self.tile_count() > 16 * self.first_tiles
    }

    fn tile_count(&self) -> usize {
        self.stripes.iter().map(|stripe| stripe.field.tile_count()).sum()
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.stripes.iter().map(|stripe| &stripe.field)
    }

    pub fn population(&self) -> u128 {
        self.stripes.iter().map(|stripe| stripe.field.population_within(&stripe.rows)).sum()
    }

    pub fn to_blocks(&self) -> Result<Blocks> {
        let Context { memory, workers, .. } = self.context;
        let lists = workers.map(true, self.stripes.iter().collect(), |stripe| stripe.field.to_blocks());
        let (mut all, mut claim) = (Vec::new(), memory.claim("the tiles engine", 0)?);
        for (list, stripe) in lists.into_iter().zip(&self.stripes) {
            all.extend(list?.iter().filter(|block| stripe.rows.contains(&tile_row(block))));
            claim.resize(all.len() as u128 * Blocks::BYTES_TO_SORT)?;
        }
        Ok(Blocks::new(all, workers))
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::engine::testing::{Bench, CellList, pattern_of, soup};
    use crate::pattern::Pattern;
    use crate::simd::Platform;
    use crate::{Grid, Rule};

    #[test]
    fn stripes_agree_with_one_field_while_tiles_sleep_and_wake_at_the_cuts() {
        for seed in 0..24 {
            let rng = &mut Rng::with_seed(seed);
            let grid = if seed % 2 == 0 { Grid::INFINITE } else { Grid::walled(500, 150).unwrap() };
            // Under B2/S, life spreads at the speed of light, and so tests the very edge of a halo.
            let (rule, stages) = if seed % 6 < 2 { ("B2/S".parse().unwrap(), 3) } else { (Rule::LIFE, 20) };
            let bench = Bench::new(grid, rule, rng.choice(Platform::all()).unwrap(), rng.usize(1..4));
            let patch = |_| {
                let corner = (rng.i64(0..470), rng.i64(0..120));
                soup(rng, corner, (20, 20))
            };
            let (cells, context): (CellList, _) = ((0..12).flat_map(patch).collect(), bench.context());
            let Pattern::Blocks(blocks) =
                pattern_of(&cells).duplicate(context.memory, context.workers).unwrap()
            else {
                unreachable!()
            };
            let mut stripes =
                Stripes::cut_at(&blocks, &[i64::MIN / 2, 3, 7, 12, 17, i64::MAX / 2], context).unwrap();
            let mut field = Field::new(context).unwrap();
            field.add(&blocks).unwrap();
            for _ in 0..stages {
                let steps = if rng.u8(..5) == 0 { rng.u128(1..100) } else { 1000 };
                let taken = stripes.advance(steps, Budget::UNLIMITED).unwrap();
                field.advance(taken, Budget::UNLIMITED).unwrap();
                assert_eq!(stripes.to_blocks().unwrap(), field.to_blocks().unwrap(), "seed {seed}");
                assert_eq!(stripes.population(), field.population());
            }
        }
    }
}
