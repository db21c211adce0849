//! Reviews, which let the parts of a region rest and cut the rest into new regions.

use std::ops::RangeInclusive;

use super::fields::is_field;
use super::machine::Guest;
use super::queue::Id;
use super::store::Body;
use super::{Parts, WHAT, fits};
use crate::Result;
use crate::engine::tiles::Field;
use crate::engine::{Budget, Work};
use crate::motion::{Effort, Orbit, Part};
use crate::pattern::{Block, Blocks, Clusters};

/// Cells nearer than this start as one region, since their areas would touch.
const REGION_DISTANCE: u128 = 64;
/// At a review, the guests this near the core count as its own. An oscillator may need them.
const NEIGHBOURHOOD: i128 = 8;
/// Parts that a review finds among the cells of a region stay there, unless there are more regions than this.
const MAX_REGIONS_TO_REFILL: usize = 32;
/// So does the ash this near a region of more than so many blocks, or near a young one that is the only one.
const ASH_MARGIN: i128 = 128;
const LARGE_BLOCKS: usize = 64;
/// Ash of so many blocks and no wider than this rests as one part. A ship that comes near it would likely hit it.
const WHOLE_ASH_BLOCKS: RangeInclusive<usize> = 8..=256;
const MAX_WHOLE_ASH_SIDE: i128 = 256;
const ASH_PERIOD: u128 = 2;
/// So does a field of ash, which is likely to have a pulsar.
const FIELD_PERIOD: u128 = 24;
/// Finding the parts among some cells, for each block.
const REVIEW_WORK: Work = 600;

impl<'a> Parts<'a> {
    /// Ends a region. The guests that are well clear of the core rest on, and its field keeps all other cells.
    pub(super) fn dissolve(&mut self, id: Id) -> Result<Option<Field<'a>>> {
        self.catch_up(id)?;
        let Some(Body::Region(mut region)) = self.store.remove(id) else { return Ok(None) };
        let mut cells = Vec::new();
        for Guest { id, part } in &region.guests {
            if region.core.gap(part.track().at(self.now)) < NEIGHBOURHOOD {
                self.store.remove(*id);
            } else {
                self.store.things.set_host(*id, None);
                part.push_at(&mut self.simulator, self.now, &mut cells)?;
            }
        }
        region.field.toggle(&cells)?;
        Ok(Some(region.field))
    }

    pub(super) fn review(&mut self, id: Id, budget: Budget<'_>) -> Result<()> {
        let Some(region) = self.store.things.region(id) else { return Ok(()) };
        let (reviews, seems_settled) = (region.reviews + 1, region.seems_settled());
        let Some(mut field) = self.dissolve(id)? else { return Ok(()) };
        let cells = field.to_blocks()?;
        // A puffer is best given its race together with its trail.
        if !seems_settled && self.add_large(&cells, reviews)? {
            return Ok(());
        }
        let Some(period) = self.whole_period(&cells, seems_settled) else {
            self.retire(field);
            return self.sort_out(cells.into_vec(), reviews, seems_settled, budget);
        };
        field.advance(period, Budget::UNLIMITED)?;
        let repeats = field.to_blocks()? == cells;
        self.retire(field);
        if repeats {
            let orbit = Orbit::untraced(cells, self.context.grid.without_seams(), period);
            return self.add_resting(Part::from(orbit).delayed(self.now), None).map(drop);
        }
        self.sort_out(cells.into_vec(), reviews, seems_settled, budget)
    }

    /// The period to try, if these cells are ash that is best let rest as one part.
    fn whole_period(&self, cells: &Blocks, seems_settled: bool) -> Option<u128> {
        let bounds = cells.bounds().filter(|_| seems_settled && self.encounters.is_none())?;
        // A stream would be stopped by its whole box.
        if !self.store.streams.is_empty() || !fits(self.context.grid, bounds.grown(MAX_WHOLE_ASH_SIDE)) {
            return None;
        }
        if is_field(cells) {
            return Some(FIELD_PERIOD);
        }
        let is_small =
            WHOLE_ASH_BLOCKS.contains(&cells.len()) && bounds.rows().max(bounds.cols()) <= MAX_WHOLE_ASH_SIDE;
        is_small.then_some(ASH_PERIOD)
    }

    /// Lets the parts among these cells rest, and makes regions of the others. Both the search for periods and the
    /// time until the next review double each time, so any period is found at a bounded share of the work.
    pub(super) fn sort_out(
        &mut self,
        cells: Vec<Block>,
        reviews: u32,
        seems_settled: bool,
        budget: Budget<'_>,
    ) -> Result<()> {
        let _claim = self.context.memory.claim(WHAT, cells.len() as u128 * Clusters::BYTES_PER_BLOCK)?;
        self.work += cells.len() as Work * REVIEW_WORK;
        let (effort, mut parts) =
            (Effort { piece: seems_settled.into(), group: 1 << reviews.min(20) }, Vec::new());
        let (shapes, simulator, now) = (&mut self.shapes, &mut self.simulator, self.now);
        let mut rest =
            shapes.separate(simulator, (cells, now), effort, &|| budget.is_cancelled(), |part| {
                parts.push(part);
                Ok(())
            })?;
        let parts = shapes.joined(simulator, parts, now, &mut rest)?;
        self.add_regions(rest, parts, reviews)
    }

    /// A region for each cluster of `cells`. The `parts` rest, unless they are in the midst of one.
    pub(super) fn add_regions(
        &mut self,
        cells: Vec<Block>,
        mut parts: Vec<Part>,
        reviews: u32,
    ) -> Result<()> {
        let clusters = Clusters::new(cells, REGION_DISTANCE, self.context.workers);
        let is_alone = (1..=2).contains(&reviews) && self.store.active().next().is_none();
        for cluster in clusters.iter() {
            let mut cells = cluster.to_vec();
            if let Some(core) =
                Block::bounds_of_all(cluster).filter(|_| clusters.len() <= MAX_REGIONS_TO_REFILL)
            {
                // Ash beside a large core would be its guest at every stride, and costs nothing on its tiles.
                let (now, margin) =
                    (self.now, if is_alone || cluster.len() > LARGE_BLOCKS { ASH_MARGIN } else { 0 });
                let mut inside = parts.extract_if(.., |part| {
                    core.gap(part.track().at(now)) < if part.orbit.is_ship() { 0 } else { margin }
                });
                inside.try_for_each(|part| part.push_at(&mut self.simulator, now, &mut cells))?;
            }
            if !self.add_large(&cells, reviews)? {
                self.add_region(&cells, reviews)?;
            }
        }
        parts.into_iter().try_for_each(|part| self.add_resting(part, None).map(drop))
    }
}
