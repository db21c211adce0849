//! Skips the laps of a torus on which ships pass each other, or other parts, again and again without harm.

use super::Parts;
use super::queue::{Id, Kind, Queue};
use crate::Result;
use crate::engine::Work;
use crate::motion::{Constellation, Part};

/// About what a forecast of all the ways in which two parts pass takes.
const WAYS_WORK: Work = 20_000;

impl Parts<'_> {
    /// If all parts rest, replaces the events by one at the first pass that may do harm. That is tried only once
    /// the events since the last try have cost as much as it will.
    pub(super) fn skip_laps(&mut self, work: Work) -> Result<()> {
        self.work_since_skip = self.work_since_skip.saturating_add(work);
        let (ships, count) = (self.store.ships as Work, self.store.len() as Work);
        let price = (WAYS_WORK * count).saturating_mul(ships << self.vain_skips.min(20));
        if !self.context.grid.has_seams()
            || self.store.resting < self.store.len()
            || self.work_since_skip < price
        {
            return Ok(());
        }
        if self.queue.first(|id| self.store.things.has(id)).is_none_or(|next| next.time == self.now) {
            return Ok(());
        }
        let things = &self.store.things;
        let resting =
            things.iter().filter_map(|(id, _)| Some((id, things.part(id)?.clone().delayed(-self.now))));
        let (ids, parts): (Vec<Id>, Vec<Part>) =
            resting.map(|(id, part)| (id, part.homed(self.context.grid))).unzip();
        let end =
            Constellation::new(&mut self.simulator, self.context.grid, parts)?.end(&mut self.simulator)?;
        let lap = self.context.grid.as_torus().map_or(0, |torus| 4 * torus.shorter_side());
        let is_vain = end.is_some_and(|end| end < lap);
        (self.work_since_skip, self.vain_skips) = (0, if is_vain { self.vain_skips + 1 } else { 0 });
        if !is_vain {
            self.queue = Queue::default();
            // Each looks at all others then, so those that stand still need not.
            let ships = ids
                .into_iter()
                .filter(|&id| self.store.things.part(id).is_some_and(|part| part.orbit.is_ship()));
            for (ship, end) in ships.filter_map(|ship| Some((ship, end?))) {
                self.queue.push(self.now.saturating_add(end), ship, Kind::Lookout(1));
            }
        }
        Ok(())
    }
}
