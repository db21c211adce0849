//! The events of regions: planning a stride, and taking in guests and neighbours.

use super::machine::Guest;
use super::queue::{Id, Kind};
use super::region::{Exchange, Region};
use super::store::Body;
use super::{Parts, fit, fits, too_wide};
use crate::Result;
use crate::engine::{Budget, Work};
use crate::geometry::point::ORIGIN;
use crate::geometry::{Point, Rect};
use crate::motion::{Part, Track};
use crate::pattern::{Block, Blocks};

/// With guests, or among more than a few things, a wider area would cost more than a longer stride saves.
const MAX_CROWDED_STRIDE: i128 = 256;
const FEW_THINGS: usize = 64;
/// A ship that leaves is stepped until it is out of the area. So among many things the area is narrow while ships
/// are a good part of what is awake.
const SHEDDING_STRIDE: i128 = 64;
const TILES_PER_SHIP: usize = 24;
/// Stepping one ship so far costs about as much as the end of a stride.
const MAX_SHIP_STEPS: i128 = 192;
/// The stride of a region that may be a machine follows the size of its core alone.
const SIDE_PER_STEADY_STRIDE: i128 = 4;
const MAX_STEADY_STRIDE: i128 = 128;
/// Checking and planning, apart from the searches.
const STRIDE_WORK: Work = 4000;

impl Parts<'_> {
    /// Its first stride is planned at the present time, like any event.
    pub(super) fn add_region(&mut self, cells: &[Block], reviews: u32) -> Result<Option<Id>> {
        let Some(core) = Block::bounds_of_all(cells) else { return Ok(None) };
        let (mut field, laps) = (self.spare_field()?, self.context.grid.homeward(core.corner()));
        match laps {
            ORIGIN => field.add(cells)?,
            [down, right] => {
                let workers = self.context.workers;
                field.add(&Blocks::new(cells.to_vec(), workers).moved(down, right, workers)?)?;
            }
        }
        let region = Region::new(field, core.shifted(laps), self.now, self.min_stride, reviews);
        fit(self.context.grid, region.area)?;
        let id = self.store.insert(Body::Region(Box::new(region)));
        self.queue.push(self.now, id, Kind::Due);
        Ok(Some(id))
    }

    /// Brings a region's cells, core and guests up to the present.
    pub(super) fn catch_up(&mut self, id: Id) -> Result<()> {
        let Some(region) = self.store.things.region(id) else { return Ok(()) };
        self.work += region.work_until(self.now);
        region.step_to(self.now, Budget::UNLIMITED)?;
        let Exchange { absorbed, released } = region.check(&mut self.simulator, &mut self.shapes)?;
        absorbed.into_iter().for_each(|guest| drop(self.store.remove(guest)));
        for part in released {
            let guest = Guest { id: self.add_resting(part.clone(), Some(id))?, part: part.clone() };
            if let Some(region) = self.store.things.region(id) {
                region.guests.push(guest);
                region
                    .watch
                    .history
                    .iter_mut()
                    .for_each(|history| history.released.push((part.clone(), self.now)));
            }
        }
        Ok(())
    }

    /// Makes a guest part of its host's core, or lets it go if it is outside the host's least area.
    pub(super) fn absorb(&mut self, host: Id, guest: Id) -> Result<()> {
        self.rouse(host)?;
        if self.store.things.host(guest) == Some(host) {
            self.store.remove(guest);
            self.store.things.region(host).into_iter().for_each(|region| region.absorb(guest));
        }
        Ok(())
    }

    /// Takes a machine or a reaction apart, or gives a region the least area and has it planned now.
    pub(super) fn rouse(&mut self, id: Id) -> Result<()> {
        match self.store.things.get(id) {
            Some(Body::Region(_)) => {}
            Some(Body::Machine(_)) => return self.wake_machine(id),
            Some(Body::Reaction(reaction)) => {
                let mut cells = Vec::new();
                reaction.push_cells(&mut self.simulator, self.context.grid, self.now, &mut cells)?;
                self.store.remove(id);
                return self.add_region(&cells, 0).map(drop);
            }
            _ => return Ok(()),
        }
        self.catch_up(id)?;
        self.hasten(id, self.now);
        let Some(region) = self.store.things.region(id) else { return Ok(()) };
        region.stride = self.min_stride;
        region.watch.reset();
        let area = region.core.grown(self.min_stride);
        self.store.set_area(id, area);
        self.dismiss_guests(id, area, self.now + self.min_stride)
    }

    fn is_roused(&self, id: Id) -> bool {
        let Some(Body::Region(region)) = self.store.things.get(id) else { return false };
        let track = Track::still(region.area);
        (region.checked, region.due, region.area) == (self.now, self.now, region.core.grown(self.min_stride))
            && region.guests.iter().all(|guest| self.touches(&guest.part, &track, self.now + self.min_stride))
    }

    /// Whether this very copy of a part comes near `area` from now to `until`.
    fn touches(&self, part: &Part, area: &Track, until: i128) -> bool {
        let times = part.track().times_near(area);
        !times.is_empty() && times.start <= until && times.end > self.now
    }

    /// Takes out of a region's field the guests that will not touch `area`.
    fn dismiss_guests(&mut self, id: Id, area: Rect, until: i128) -> Result<()> {
        let Some(region) = self.store.things.region(id).filter(|region| !region.guests.is_empty()) else {
            return Ok(());
        };
        let (mut guests, mut cells, area) =
            (std::mem::take(&mut region.guests), Vec::new(), Track::still(area));
        let gone: Vec<Guest> =
            guests.extract_if(.., |guest| !self.touches(&guest.part, &area, until)).collect();
        for guest in gone {
            guest.part.push_at(&mut self.simulator, self.now, &mut cells)?;
            self.store.things.set_host(guest.id, None);
        }
        let Some(region) = self.store.things.region(id) else { return Ok(()) };
        region.guests = guests;
        region.watch.note_edit(self.now, &cells);
        region.field.toggle(&cells)
    }

    /// The end of a region's stride.
    pub(super) fn end_stride(&mut self, id: Id, budget: Budget<'_>) -> Result<()> {
        self.catch_up(id)?;
        self.work += STRIDE_WORK;
        let has_company = self.store.len() > FEW_THINGS;
        let Some(region) = self.store.things.region(id).filter(|region| region.due == self.now) else {
            return Ok(());
        };
        if region.is_due_for_review(self.setting.patience) {
            return self.review(id, budget);
        }
        // A machine is found only at one stride. Guests cost steps, and a wider area has more of them.
        let is_alone = region.guests.is_empty() && !has_company && region.reviews > 1;
        let ships = region.guests.iter().filter(|guest| guest.part.orbit.is_ship()).count();
        let is_crowded = region.guests.len() > 8 + region.field.busy();
        region.stride = match region.stride {
            _ if region.is_fed() || region.departures > 4 && region.reviews > 1 => {
                1 << (region.core.rows().min(region.core.cols()) / SIDE_PER_STEADY_STRIDE)
                    .clamp(1, MAX_STEADY_STRIDE)
                    .ilog2()
            }
            stride if is_crowded => stride / 2,
            stride if has_company && ships * TILES_PER_SHIP > region.field.busy() => {
                stride.min(SHEDDING_STRIDE)
            }
            stride if !has_company && ships as i128 * stride > 4 * MAX_SHIP_STEPS => stride / 2,
            stride if !has_company && ships as i128 * stride > MAX_SHIP_STEPS => stride,
            stride if region.is_new() || region.guests.len() > 2 + region.field.busy() / 4 => stride,
            stride if stride >= MAX_CROWDED_STRIDE && !is_alone => MAX_CROWDED_STRIDE,
            stride => 2 * stride,
        }
        .clamp(self.min_stride, self.max_stride);
        self.plan(id)
    }

    /// Finds an area that no other region has, and takes the parts that touch it as guests.
    fn plan(&mut self, id: Id) -> Result<()> {
        let (now, grid) = (self.now, self.context.grid);
        while let Some(region) = self.store.things.region(id).filter(|_| !self.is_exhausted) {
            let (stride, area) = (region.stride, region.core.grown(region.stride));
            let until = (now | (stride - 1)) + 1;
            let mut found = if fits(grid, area) { self.touching(area, until) } else { Vec::new() };
            found.retain(|&other| other != id);
            let (streams, things) = (self.streams_touching(area, until)?, &self.store.things);
            let obstacle = found.iter().find_map(|&other| match things.part(other) {
                Some(_) => things.host(other).filter(|&host| host != id),
                None => Some(other),
            });
            let obstacle = obstacle.or_else(|| {
                streams.iter().find_map(|near| things.flow(near.stream)?.user_of(&near.members, now, until))
            });
            // A field has one copy of each guest.
            let wraps = |part: &Part| part.track().laps_near(&Track::still(area), grid, now, until).len() > 1;
            let is_too_wide = grid.has_seams()
                && (!fits(grid, area) || found.iter().filter_map(|&other| things.part(other)).any(wraps));
            if (is_too_wide || obstacle.is_some()) && stride > self.min_stride {
                self.store.things.region(id).into_iter().for_each(|region| region.stride /= 2);
            } else if is_too_wide {
                return Err(too_wide());
            } else if let Some(other) = obstacle {
                self.make_way(id, area, other)?;
            } else if streams.windows(2).any(|pair| pair[0].stream == pair[1].stream) {
                // Taking members on one lap of a torus changes the stream for the others.
                self.feed(id, &streams[0])?;
            } else {
                streams.iter().try_for_each(|near| self.feed(id, near))?;
                return self.begin_stride(id, area, until, &found);
            }
        }
        Ok(())
    }

    /// Makes `other` shrink away from a region's least `area`, or else joins the two.
    fn make_way(&mut self, id: Id, area: Rect, other: Id) -> Result<()> {
        if let Some(Body::Large(_)) = self.store.things.get(other) {
            self.store.set_area(id, area);
            return self.plan_large(other);
        }
        if !self.is_roused(other) {
            return self.rouse(other);
        }
        let Some(Body::Region(mut theirs)) = self.store.remove(other) else { return Ok(()) };
        let laps = self.nearest_laps(theirs.core, area);
        for guest in &mut theirs.guests {
            guest.part = guest.part.clone().shifted(laps);
            self.store.things.set_host(guest.id, Some(id));
        }
        let Some(own) = self.store.things.region(id) else { return Ok(()) };
        // The larger field takes in the other's cells, so that joining costs only what the smaller region does.
        if laps == ORIGIN && theirs.field.tile_count() > own.field.tile_count() {
            own.swap_field(&mut theirs);
        }
        own.field.add(&theirs.field.to_blocks()?.moved(laps[0], laps[1], self.context.workers)?)?;
        own.guests.append(&mut theirs.guests);
        own.core = own.core.union(theirs.core.shifted(laps));
        (own.reviews, own.feed) = (own.reviews.max(theirs.reviews), own.feed.max(theirs.feed));
        own.watch.reset();
        self.retire(theirs.field);
        Ok(())
    }

    /// The move by whole laps that brings the middle of `rect` nearest to that of `target`.
    pub(super) fn nearest_laps(&self, rect: Rect, target: Rect) -> Point {
        let grid = self.context.grid;
        let sides = grid.as_torus().map_or(ORIGIN, |torus| torus.sides);
        let middle = |rect: Rect, axis: usize| rect.corner()[axis].midpoint(rect.last()[axis]);
        grid.homeward([0, 1].map(|axis| middle(rect, axis) - middle(target, axis) + sides[axis] / 2))
    }

    /// `parts` are all that touch the area until then, and none is another's guest.
    fn begin_stride(&mut self, id: Id, area: Rect, until: i128, parts: &[Id]) -> Result<()> {
        let (now, grid) = (self.now, self.context.grid);
        self.store.set_area(id, area);
        self.dismiss_guests(id, area, until)?;
        let mut is_regular = true;
        for &guest in parts {
            let Some(part) =
                self.store.things.part(guest).filter(|_| self.store.things.host(guest).is_none())
            else {
                continue;
            };
            if let Some(&laps) = part.track().laps_near(&Track::still(area), grid, now, until).first() {
                let part = part.clone().shifted(laps);
                self.admit(id, Guest { id: guest, part })?;
                is_regular = false;
            }
        }
        let Some(region) = self.store.things.region(id) else { return Ok(()) };
        region.due = until;
        self.queue.push(until, id, Kind::Due);
        if !is_regular || until - now != region.stride {
            region.watch.reset();
        } else if region.may_be_machine() && region.watch.observe(now, area, &region.field)? {
            self.try_machine(id)?;
        }
        Ok(())
    }

    pub(super) fn admit(&mut self, id: Id, guest: Guest) -> Result<()> {
        let mut cells = Vec::new();
        guest.part.push_at(&mut self.simulator, self.now, &mut cells)?;
        self.store.things.set_host(guest.id, Some(id));
        let Some(region) = self.store.things.region(id) else { return Ok(()) };
        region.guests.push(guest);
        region.watch.note_edit(self.now, &cells);
        region.field.toggle(&cells)
    }
}
