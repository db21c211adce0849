//! The events of regions that have a race of their own.

use super::large::Large;
use super::queue::{Id, Kind};
use super::store::Body;
use super::{Parts, fits};
use crate::Result;
use crate::engine::Budget;
use crate::geometry::Rect;
use crate::pattern::{Block, Blocks, Pattern};
use crate::planner::claimed::Claimed;

/// A region gets a race at a review if it has this many blocks, or has been through this many reviews.
const MIN_BLOCKS: usize = 1024;
const MIN_REVIEWS: u32 = 7;
/// With fewer other things well away from it, the whole pattern's race does as well.
const MIN_OTHERS: usize = 32;
/// It takes in a neighbour sooner than make strides shorter than this share of its side, or than so many steps.
const SIDE_PER_STRIDE: i128 = 16;
const MIN_STRIDE: i128 = 256;
/// It goes back to tiles once its population changes by less than this share in as many steps as it is wide.
const POPULATION_PER_CHANGE: u128 = 64;
/// It does so too after this many strides without growing. If it has too many blocks for tiles, the method ends.
const MAX_STAGNANT_STRIDES: u32 = 16;
const MAX_LISTED_BLOCKS: f64 = 4e6;

impl<'a> Parts<'a> {
    /// Gives the cells a race if that is likely to pay, and returns whether it did.
    pub(super) fn add_large(&mut self, cells: &[Block], reviews: u32) -> Result<bool> {
        let is_worth = (cells.len() >= MIN_BLOCKS || reviews >= MIN_REVIEWS) && self.encounters.is_none();
        let Some(bounds) = Block::bounds_of_all(cells).filter(|_| is_worth) else { return Ok(false) };
        let side = bounds.rows().max(bounds.cols());
        // What it has itself left behind or sent out does not count.
        let around = bounds.grown(side + MIN_STRIDE + if reviews > 0 { self.now.min(1 << 20) } else { 0 });
        if !fits(self.context.grid, around)
            || self.store.len() < MIN_OTHERS + self.touching(around, self.now).len()
            || !self.streams_touching(around, self.now)?.is_empty()
        {
            return Ok(false);
        }
        let cells = Pattern::Blocks(Blocks::new(cells.to_vec(), self.context.workers));
        let large = Large::new(cells, bounds, self.now, reviews, self.setting)?;
        let id = self.store.insert(Body::Large(Box::new(large)));
        self.queue.push(self.now, id, Kind::Due);
        Ok(true)
    }

    fn large(&mut self, id: Id) -> Option<&mut Large<'a>> {
        if let Body::Large(large) = self.store.things.get_mut(id)? { Some(large) } else { None }
    }

    /// The end of its stride.
    pub(super) fn end_large_stride(&mut self, id: Id, budget: Budget<'_>) -> Result<()> {
        let (now, context) = (self.now, self.context);
        let Some(large) = self.large(id) else { return Ok(()) };
        let cells = large.cells_at(now)?;
        let (population, reviews) = (cells.population(), large.reviews.min(MIN_REVIEWS) + 1);
        // A puffer adds only a small share to its trail in a stride that is shorter than that.
        let strides = (large.area.rows().max(large.area.cols()) / large.stride.max(1)).max(1) as u128;
        let has_calmed =
            population.abs_diff(large.population) <= population / POPULATION_PER_CHANGE / strides;
        let side = cells.bounds().map_or(0, |bounds| bounds.rows().max(bounds.cols()));
        large.widest = if side > large.widest.0 { (side, 0) } else { (large.widest.0, large.widest.1 + 1) };
        // Its neighbours keep its strides short, so one that has stopped growing must not stay for ever.
        if !(has_calmed && now % large.stride.max(1) == 0 || large.widest.1 >= MAX_STAGNANT_STRIDES) {
            return self.plan_large(id);
        }
        if cells.rough_block_count() > MAX_LISTED_BLOCKS {
            self.is_exhausted = true;
            return Ok(());
        }
        self.store.remove(id);
        self.sort_out(
            cells.to_blocks(context.memory, context.workers)?.into_owned().into_vec(),
            reviews,
            true,
            budget,
        )
    }

    /// Finds the longest stride in which nothing can touch it, and takes in what is too near for any.
    pub(super) fn plan_large(&mut self, id: Id) -> Result<()> {
        let (now, context) = (self.now, self.context);
        let Some(large) = self.large(id) else { return Ok(()) };
        let (mut cells, last_stride) = (large.cells_at(now)?, large.stride);
        while let Some(bounds) = cells.bounds() {
            let shortest =
                MIN_STRIDE.max(1 << (bounds.rows().max(bounds.cols()) / SIDE_PER_STRIDE).max(1).ilog2());
            let mut stride = shortest.max(2 * last_stride).min(1 << 62);
            let (area, until, others) = loop {
                let (area, until) = (context.grid.clip(bounds.grown(stride)), (now | (stride - 1)) + 1);
                // Streams have no end that it could stop at.
                let is_possible = fits(context.grid, area) && self.streams_touching(area, until)?.is_empty();
                let mut others = if is_possible { self.touching(area, until) } else { Vec::new() };
                others.retain(|&other| other != id);
                self.is_exhausted |= !is_possible && stride <= shortest;
                if is_possible && others.is_empty() || stride <= shortest {
                    break (area, until, others);
                }
                stride /= 2;
            };
            if others.is_empty() {
                self.store.set_area(id, area);
                self.queue.push(until, id, Kind::Due);
                let population = cells.population();
                log::debug!("a large region of {population} cells has a race of its own for {stride} steps");
                let Some(large) = self.large(id) else { break };
                (large.due, large.stride, large.population) = (until, stride, population);
                return Ok(());
            }
            let mut pieces = self.take_all(&others, area)?;
            pieces.push(cells.duplicate(context.memory, context.workers)?);
            cells = Pattern::union(pieces, context.memory, context.workers)?.into();
            let claimed = Claimed::new(cells.clone(), context.memory)?;
            if let Some(Body::Large(large)) = self.store.things.get_mut(id) {
                large.replace(claimed);
            }
        }
        self.store.remove(id);
        Ok(())
    }

    /// Removes these things, and returns their cells near `area`. Some only become regions for now.
    fn take_all(&mut self, ids: &[Id], area: Rect) -> Result<Vec<Pattern>> {
        let (now, context, mut pieces, mut list) = (self.now, self.context, Vec::new(), Vec::new());
        for &id in ids {
            let id = self.store.things.host(id).unwrap_or(id);
            let Some(body) = self.store.things.get(id) else { continue };
            let laps = body.track().map(|track| self.nearest_laps(track.at(now), area)).unwrap_or_default();
            match body {
                Body::Resting(part) => {
                    part.clone().shifted(laps).push_at(&mut self.simulator, now, &mut list)?;
                    self.store.remove(id);
                }
                Body::Region(_) => {
                    let Some(field) = self.dissolve(id)? else { continue };
                    field.to_blocks()?.push_moved(&mut list, laps[0], laps[1])?;
                }
                Body::Large(_) => {
                    let Some(Body::Large(mut large)) = self.store.remove(id) else { continue };
                    let cells = large.cells_at(now)?.duplicate(context.memory, context.workers)?;
                    pieces.push(cells.moved(laps[0], laps[1], context.memory, context.workers)?);
                }
                _ => self.rouse(id)?,
            }
        }
        pieces.push(Pattern::Blocks(Blocks::new(list, context.workers)));
        Ok(pieces)
    }
}
