//! The events of active parts.

use std::cmp::Reverse;

use super::active::Active;
use super::body::{Body, signed};
use super::{Event, MAX_SHIP_BLOCKS, PartId, Parts, TORUS_PARTS_PER_SIDE};
use crate::engine::tiles::{Field, Group, VISIT_WORK};
use crate::engine::{Budget, Work};
use crate::geometry::point::{ORIGIN, minus, negated, plus};
use crate::geometry::{Point, Rect};
use crate::motion::{Orbit, Part, ROUND, Track, Velocity};
use crate::pattern::{Block, Blocks};
use crate::{Grid, Result};

/// A part nearer than this would allow slices of less than two rounds, and is merged instead.
const MERGING_GAP: i128 = 32;
/// A ship is let go only this far out, so that it is not merged again at once.
const SHEDDING_GAP: i128 = 96;
/// Larger ships are found by a review.
const MAX_SHIP_TILES: usize = 6;
/// Enough for the small ships of common rules.
const SHIP_ROUNDS: u128 = 3;
/// Keeps the parts' times close together, and the answer to a spent budget quick.
const MAX_VISITS_PER_SLICE: u64 = 4096;

/// What an active part may do next.
enum Clearance {
    /// Step alone until this time.
    Until(u128),
    /// Take in these parts, each moved by its offset.
    Merge(Vec<(PartId, Point)>),
}

impl<'a> Parts<'a> {
    pub(super) fn activate(&mut self, blocks: &[Block], reviews: u32) -> Result<Box<Active<'a>>> {
        let mut field = self.idle_fields.pop().map_or_else(|| Field::new(self.context), Ok)?;
        field.clear();
        field.add(blocks)?;
        let visits = field.visits();
        let mut active =
            Box::new(Active { field, offset: ORIGIN, look_at: 0, visits_since_review: 0, reviews });
        active.look_at = visits + active.interval(self.patience);
        Ok(active)
    }

    /// Keeps a few small fields, to save their allocations.
    fn retire(&mut self, active: Active<'a>) {
        if self.idle_fields.len() < 4 && active.field.tile_count() < 256 {
            self.idle_fields.push(active.field);
        }
    }

    /// The part's extent, which on a torus is first moved to start within the grid.
    fn homed_extent(&self, active: &mut Active<'_>) -> Result<Option<Rect>> {
        let Some(extent) = active.extent() else { return Ok(None) };
        self.check_fit(extent)?;
        active.offset = plus(active.offset, self.context.grid.homeward(extent.corner()));
        Ok(active.extent())
    }

    pub(super) fn add_active(&mut self, mut active: Box<Active<'a>>, time: u128) -> Result<()> {
        if let Some(extent) = self.homed_extent(&mut active)? {
            let id = self.insert(Track::new(extent, Velocity::STILL, 0), time, Body::Active(active))?;
            self.events.push(Reverse((time, Event::Step, id)));
        }
        Ok(())
    }

    /// Takes one slice of the part that is earliest in time, ending by `end` or after about `max_work`.
    pub(super) fn step(
        &mut self,
        id: PartId,
        mut time: u128,
        end: u128,
        max_work: Work,
        budget: Budget<'_>,
    ) -> Result<()> {
        let Some(Body::Active(mut active)) = self.take(id).map(|part| part.body) else { return Ok(()) };
        let mut visits_left = MAX_VISITS_PER_SLICE.min(max_work / VISIT_WORK);
        while let Some(extent) = self.homed_extent(&mut active)? {
            let until = match self.clearance(extent, time, end) {
                Clearance::Until(until) => until,
                Clearance::Merge(others) => {
                    self.merge(&mut active, others, time)?;
                    continue;
                }
            };
            let whole_rounds = until / ROUND * ROUND;
            let steps = if whole_rounds > time { whole_rounds } else { until } - time;
            let before = active.field.visits();
            time += active
                .field
                .advance_while_awake(steps, visits_left.min(active.look_at.saturating_sub(before)))?;
            active.visits_since_review += active.field.visits() - before;
            visits_left = visits_left.saturating_sub(active.field.visits() - before);
            budget.charge(active.field.take_work());
            self.frontier = self.frontier.max(time);

            if active.field.visits() >= active.look_at {
                self.shed_ships(&mut active, time, budget)?;
                active.look_at = active.field.visits() + active.interval(self.patience);
            }
            if active.field.awake() == 0 {
                let (cells, offset) = (active.field.to_blocks()?, active.offset);
                self.retire(*active);
                if cells.is_empty() {
                    return Ok(());
                }
                let orbit = Orbit::untraced(cells, self.context.grid.without_seams(), ROUND);
                return self.add_resting(Part::from(orbit).shifted(offset), time, time);
            }
            if active.is_due_for_review(self.patience) {
                return self.review(*active, time, budget);
            }
            if time == end || visits_left == 0 || self.next_event().is_some_and(|next| next < time) {
                return self.add_active(active, time);
            }
        }
        Ok(())
    }

    /// Both this part and any other may spread by a cell a step. A part that is ahead in time has
    /// already made sure that nothing touches it until then.
    fn clearance(&self, extent: Rect, time: u128, end: u128) -> Clearance {
        let furthest =
            self.torus.map_or(u128::MAX, |torus| (torus.shorter_side() / TORUS_PARTS_PER_SIDE / 4) as u128);
        let (mut steps, mut too_near) = ((end - time).min(furthest), Vec::new());
        let bound = |steps: u128| signed(steps).saturating_mul(2).max(MERGING_GAP);
        for offset in self.context.grid.copies() {
            let copy = extent.shifted(offset);
            for index in [&self.active, &self.resting] {
                index.near(copy, signed(time), bound(steps), |id| {
                    let other = &self.parts[&id];
                    let gap = copy.gap(other.track.at(signed(time)));
                    if gap < MERGING_GAP && other.since <= time {
                        too_near.push((id, negated(offset)));
                    }
                    steps = steps.min((gap.max(0) as u128 / 2).max(other.since.saturating_sub(time)));
                    bound(steps)
                });
            }
        }
        if too_near.is_empty() { Clearance::Until(time + steps) } else { Clearance::Merge(too_near) }
    }

    /// The largest field takes in the others' cells, so that a merge costs only what the smaller parts do.
    fn merge(&mut self, active: &mut Active<'a>, others: Vec<(PartId, Point)>, time: u128) -> Result<()> {
        let mut bodies = Vec::new();
        for (id, offset) in others {
            match self.take(id).map(|part| part.body) {
                Some(Body::Active(mut other)) => {
                    other.offset = plus(other.offset, offset);
                    if other.field.tile_count() > active.field.tile_count() {
                        std::mem::swap(active, &mut other);
                    }
                    active.reviews = active.reviews.max(other.reviews);
                    active.visits_since_review += other.visits_since_review;
                    bodies.push((Body::Active(other), ORIGIN));
                }
                resting => bodies.extend(resting.map(|body| (body, offset))),
            }
        }
        let mut cells = Vec::new();
        for (body, offset) in bodies {
            body.push_cells(
                &mut self.simulator,
                time,
                (Grid::INFINITE, minus(offset, active.offset)),
                &mut cells,
            )?;
        }
        active.field.add(&cells)
    }

    /// Lets the ships rest that are well outside the box around all else.
    fn shed_ships(&mut self, active: &mut Active<'a>, time: u128, budget: Budget<'_>) -> Result<()> {
        let is_small = |group: &Group| group.awake && group.tile_count() <= MAX_SHIP_TILES;
        let (small, others): (Vec<Group>, Vec<Group>) = active.field.groups().into_iter().partition(is_small);
        let mut core = others.iter().map(|group| group.rect).reduce(Rect::union);
        let is_outside =
            |group: &Group, core: Option<Rect>| core.is_none_or(|core| core.gap(group.rect) >= SHEDDING_GAP);
        let joined =
            |group: &Group, core: Option<Rect>| Some(core.map_or(group.rect, |core| core.union(group.rect)));
        let mut ships = Vec::new();
        for group in small {
            let mut found = None;
            if is_outside(&group, core) {
                let mut blocks = Vec::new();
                active.field.push_group(&group, &mut blocks);
                if blocks.len() <= MAX_SHIP_BLOCKS {
                    found = self.identify(&Blocks::new(blocks, self.context.workers), SHIP_ROUNDS, budget)?;
                }
            }
            match found.filter(|part| part.orbit.is_ship()) {
                Some(part) => ships.push((group, part)),
                None => core = joined(&group, core),
            }
        }
        while let Some(index) = ships.iter().position(|ship| !is_outside(&ship.0, core)) {
            core = joined(&ships.swap_remove(index).0, core);
        }
        if !ships.is_empty() {
            active.field.remove(ships.iter().map(|ship| &ship.0));
        }
        ships.into_iter().try_for_each(|(_, ship)| self.add_resting(ship.shifted(active.offset), time, time))
    }

    /// Splits a part into its clusters, and searches each for a period. Both the search and the time
    /// until the next review double each time, so any period is found at a bounded share of the work.
    fn review(&mut self, active: Active<'a>, time: u128, budget: Budget<'_>) -> Result<()> {
        let (mut cells, reviews) = (Vec::new(), active.reviews + 1);
        active.push_cells(ORIGIN, &mut cells)?;
        self.retire(active);
        self.add_clusters(cells, time, reviews, budget, |_| 2 << reviews.min(20))
    }
}
