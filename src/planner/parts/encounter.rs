//! For a caller who wants to know of each meeting: follows parts that are near step by step, until a cell differs.

use super::queue::Id;
use super::resting::is_swallowed;
use super::store::Body;
use super::{Encounter, Parts};
use crate::Result;
use crate::geometry::Rect;
use crate::motion::{MIN_GAP, Part, Simulator};
use crate::pattern::Blocks;

impl Parts<'_> {
    /// Whether a part that is near `other` or a wall takes this step as if it were not, and so rests on. If it does
    /// not, the encounter is noted. Without a caller who asks, no such look is taken.
    pub(super) fn passes_harmlessly(&mut self, id: Id, other: Option<Id>) -> Result<bool> {
        let things = &self.store.things;
        let velocity = |id: Id| things.part(id).map(|part| part.orbit.velocity);
        let is_passing = |own| other.is_none_or(|other| velocity(other).is_some_and(|theirs| theirs != own));
        if self.encounters.is_none() || !velocity(id).is_some_and(is_passing) {
            return Ok(false);
        }
        let Some(crowd) = self.crowd_around(id)? else { return Ok(false) };
        let (now, grid, workers) = (self.now, self.context.grid.without_seams(), self.context.workers);
        let mut cells_at = |time: i128| -> Result<Blocks> {
            let mut list = Vec::new();
            crowd.iter().try_for_each(|(_, part)| part.push_at(&mut self.simulator, time, &mut list))?;
            Ok(Blocks::new(list, workers))
        };
        let (before, apart) = (cells_at(now)?, cells_at(now + 1)?);
        let together = self.simulator.later(&before, grid, 1)?;
        let [mut missing, mut extra] = [apart.clone(), together.clone()];
        missing.subtract(&together);
        extra.subtract(&apart);
        let places = [missing, extra].into_iter().flat_map(|cells| cells.to_cells());
        let Some(place) = places.min_by_key(|&place| (grid.cell_at(place).is_none(), place)) else {
            return Ok(true);
        };
        let is_there = |part: &Part| part.track().at(now).gap(Rect::of_cell(place)) < 1;
        let parts = crowd.iter().map(|member| member.1.clone()).filter(is_there).collect();
        let encounter = Encounter { time: now + 1, place, parts, is_at_wall: grid.cell_at(place).is_none() };
        // A third part of the crowd may come to the same cell.
        if let Some(list) = self.encounters.as_mut() {
            list.extend(
                list.iter().all(|known| (known.time, known.place) != (now + 1, place)).then_some(encounter),
            );
        }
        Ok(false)
    }

    /// A part with all that are near it, or near those. `None` if one of them is caught up in something else.
    fn crowd_around(&mut self, id: Id) -> Result<Option<Vec<(Id, Part)>>> {
        let (now, grid) = (self.now, self.context.grid);
        let mut crowd: Vec<_> =
            self.store.things.part(id).map(|part| (id, part.clone())).into_iter().collect();
        crowd
            .iter_mut()
            .for_each(|(_, part)| *part = part.clone().shifted(grid.homeward(part.track().at(now).corner())));
        let mut next = 0;
        while let Some((member, part)) = crowd.get(next).cloned() {
            let (track, host) = (part.track(), self.store.things.host(member));
            if let Some(host) = host.filter(|&host| self.store.things.region(host).is_some()) {
                self.rouse(host)?;
                let is_clear = |core: Rect| {
                    core.gap(track.at(now).shifted(self.nearest_laps(track.at(now), core))) >= MIN_GAP
                };
                let is_apart = matches!(self.store.things.get(host), Some(Body::Region(region)) if is_clear(region.core));
                if !self.store.things.has(member) || !is_apart {
                    return Ok(None);
                }
            }
            if !self.streams_touching(track.at(now), now)?.is_empty() {
                return Ok(None);
            }
            for other in self.touching(track.at(now).grown(1), now) {
                let things = &self.store.things;
                let is_new = crowd.iter().all(|known| known.0 != other) && !is_swallowed(things, other, now);
                match things.get(other) {
                    Some(Body::Resting(part)) if is_new => {
                        let laps = part.track().laps_near(&track, grid, now, now);
                        crowd.extend(laps.first().map(|&laps| (other, part.clone().shifted(laps))));
                    }
                    Some(Body::Machine(_)) => return Ok(None),
                    _ => {}
                }
            }
            next += 1;
        }
        Ok(Some(crowd))
    }
}
