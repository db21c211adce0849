//! What happens when resting parts come near each other or a wall.

use super::queue::{Id, Kind};
use super::reaction::Reaction;
use super::resting::is_swallowed;
use super::store::Body;
use super::{Parts, fits};
use crate::geometry::point::{ORIGIN, plus};
use crate::geometry::{Point, Rect};
use crate::pattern::{Block, Blocks};
use crate::{Error, Result};

/// An outcome is worked out only if nothing else comes within this many cells in as many steps.
const ELBOW_ROOM: i128 = 16;

impl Parts<'_> {
    /// A part or a machine has come near `other`, or if there is none a wall. That may have gone since.
    pub(super) fn meet(&mut self, id: Id, other: Option<Id>) -> Result<()> {
        if is_swallowed(&self.store.things, id, self.now) {
            return Ok(());
        }
        if other.is_none() && self.context.grid.is_plane() {
            return Err(Error::beyond_coordinates());
        }
        let things = &self.store.things;
        if other.is_none_or(|other| things.has(other) && !is_swallowed(things, other, self.now)) {
            // A forecast on a torus can be early.
            let laps = other.map_or(Some(ORIGIN), |other| self.laps_between(other, id));
            if laps.is_none() || self.passes_harmlessly(id, other)? {
                self.queue.push(self.now + 1, id, Kind::Lookout(1));
                return Ok(());
            }
            let pair = [(id, ORIGIN), (other.unwrap_or(id), laps.unwrap_or(ORIGIN))];
            self.collide(&pair[..1 + usize::from(other.is_some())])?;
        }
        self.forecast(id, 1)
    }

    /// The move by whole laps that takes one thing to where it is near the other now.
    pub(super) fn laps_between(&self, id: Id, other: Id) -> Option<Point> {
        let [own, theirs] = [id, other].map(|id| self.store.things.get(id).and_then(Body::track));
        own?.laps_near(&theirs?, self.context.grid, self.now, self.now).first().copied()
    }

    /// Changes at least one of some things that are near, each when it is moved by its offset.
    fn collide(&mut self, things: &[(Id, Point)]) -> Result<()> {
        for &(id, _) in things {
            match self.store.things.host(id) {
                Some(host) if self.store.things.region(host).is_some() => {
                    self.absorb(host, id)?;
                    if !things.iter().all(|thing| self.store.things.has(thing.0)) {
                        return Ok(());
                    }
                }
                Some(machine) => return self.rouse(machine),
                None if self.store.things.part(id).is_none() => return self.rouse(id),
                None => {}
            }
        }
        let place = self.store.things.part(things[0].0).map(|part| part.track().at(self.now).corner());
        let (home, mut cells) = (self.context.grid.homeward(place.unwrap_or(ORIGIN)), Vec::new());
        for &(id, laps) in things {
            if let Some(Body::Resting(part)) = self.store.remove(id) {
                part.shifted(plus(laps, home)).push_at(&mut self.simulator, self.now, &mut cells)?;
            }
        }
        self.react(cells, 0)
    }

    /// Lets cells that nothing holds react, by a remembered outcome if its whole envelope is clear.
    fn react(&mut self, cells: Vec<Block>, stage: u32) -> Result<()> {
        let cells = Blocks::new(cells, self.context.workers);
        match self.find_reaction(&cells, stage)? {
            Some(reaction) => {
                let (end, id) = (reaction.end(), self.store.insert(Body::Reaction(Box::new(reaction))));
                self.queue.push(end, id, Kind::Due);
                Ok(())
            }
            None => self.add_region(&cells, 0).map(drop),
        }
    }

    fn find_reaction(&mut self, cells: &Blocks, stage: u32) -> Result<Option<Reaction>> {
        let key = self.outcomes.key(&self.simulator, cells, stage)?.filter(|_| self.encounters.is_none());
        let Some(((key, offset), bounds)) = key.zip(cells.bounds()) else { return Ok(None) };
        let outcome = match self.outcomes.get(&key) {
            Some(outcome) => outcome,
            None if !self.is_clear(bounds.grown(ELBOW_ROOM), self.now + ELBOW_ROOM)? => return Ok(None),
            None => self.outcomes.work_out(&mut self.simulator, &mut self.shapes, key)?,
        };
        let reaction = Reaction { outcome, offset, start: self.now, stage };
        let applies = self.outcomes.applies(&reaction.outcome, offset);
        Ok((applies && self.is_clear(reaction.envelope(), reaction.end())?).then_some(reaction))
    }

    /// Whether nothing is due to touch `area` from now to `until`.
    fn is_clear(&mut self, area: Rect, until: i128) -> Result<bool> {
        Ok(fits(self.context.grid, area)
            && self.touching(area, until).is_empty()
            && self.streams_touching(area, until)?.is_empty())
    }

    pub(super) fn end_reaction(&mut self, id: Id) -> Result<()> {
        let Some(Body::Reaction(reaction)) = self.store.remove(id) else { return Ok(()) };
        let Reaction { outcome, offset, start, stage } = *reaction;
        for part in &outcome.parts {
            self.add_resting(part.clone().shifted(offset).delayed(start), None)?;
        }
        if outcome.rest.is_empty() {
            return Ok(());
        }
        let mut cells = Vec::new();
        outcome.rest.push_moved(&mut cells, offset[0], offset[1])?;
        self.react(cells, stage + 1)
    }
}
