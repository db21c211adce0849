//! Forecasts: the first thing that will happen to a part, and what will touch a box.

use super::queue::{Id, Kind, MAX_TIME};
use super::store::{Body, Things};
use super::{Parts, fit};
use crate::Result;
use crate::engine::Work;
use crate::geometry::Rect;
use crate::motion::{Lookout, NEVER, Part, ROUND, Track};
use crate::pattern::Block;

/// A search of the index, and deciding on one thing that it offers.
const SEARCH_WORK: Work = 1000;
pub(super) const PAIR_WORK: Work = 50;
/// A search ends after so many harmless passes, since something else may happen to the part first.
const MAX_PASSES: usize = 16;

/// Whether a part is a guest that its host's core has swallowed, and so has no future of its own.
pub(super) fn is_swallowed(things: &Things<'_>, id: Id, now: i128) -> bool {
    let Some(Body::Region(host)) = things.host(id).and_then(|host| things.get(host)) else { return false };
    host.guests.iter().any(|guest| guest.id == id && host.has_swallowed(&guest.part, now))
}

impl Parts<'_> {
    pub(super) fn add_resting(&mut self, part: Part, host: Option<Id>) -> Result<Id> {
        fit(self.context.grid, part.hull())?;
        let id = self.store.insert(Body::Resting(part.homed(self.context.grid)));
        self.store.things.set_host(id, host);
        self.forecast(id, 1)?;
        self.forecast_streams(id)?;
        Ok(id)
    }

    /// When a ship must be woken for a wall, or for the end of the plane, from `from` on.
    pub(super) fn exit(&self, track: &Track, from: i128) -> Option<i128> {
        let grid = self.context.grid;
        if grid.has_seams() { None } else { track.exit(grid.clip(Block::REACH.grown(-(1 << 62))), from) }
    }

    /// Queues the first meeting of a part or a machine with anything but a stream. Of two things that will meet,
    /// the one that was added later has it in view. On a torus the search may end after so many `laps`.
    pub(super) fn forecast(&mut self, id: Id, laps: u32) -> Result<()> {
        let Some(track) = self.store.things.get(id).and_then(Body::track) else { return Ok(()) };
        let (now, grid, host) = (self.now, self.context.grid, self.store.things.host(id));
        let (mut first, mut kind) = (self.exit(&track, now).unwrap_or(NEVER), Kind::Edge);
        // A guest that is flying into the core needs no forecast beyond there.
        if let Some(Body::Region(host)) =
            host.and_then(|host| self.store.things.get(host)).filter(|_| !grid.has_seams())
        {
            let inside = track.times_within(host.core);
            if !inside.is_empty() && (now + 1..first).contains(&inside.start) {
                (first, kind) = (inside.start, Kind::Lookout(laps));
            }
        }
        let (mut work, mut regions, mut harmless) = (SEARCH_WORK, Vec::new(), 0);
        let (passes, simulator, mut outcome) = (&mut self.passes, &mut self.simulator, Ok(()));
        let lookout = Lookout { from: now, until: first, laps: laps as usize };
        let horizon = self.store.search(&track, lookout, |things, other, body, theirs| {
            work += PAIR_WORK;
            let meeting =
                (other != id && Some(other) != host).then(|| track.meeting(theirs, grid, now)).flatten();
            if let Some(time) =
                meeting.filter(|&time| time < first && body.due().is_none_or(|due| time < due))
            {
                match body {
                    Body::Region(_) | Body::Large(_) => regions.push((other, time)),
                    _ if things.host(other) == Some(id) || is_swallowed(things, other, now) => {}
                    _ => match things
                        .part(id)
                        .zip(things.part(other))
                        .map(|pair| passes.end(simulator, pair, grid, time))
                    {
                        None | Some(Ok(None)) => (first, kind) = (time, Kind::Meet(other)),
                        Some(Ok(Some(end))) => {
                            harmless += 1;
                            // On a torus they may meet on a later lap.
                            if end < first && (grid.has_seams() || harmless > MAX_PASSES) {
                                (first, kind) = (end, Kind::Lookout(laps));
                            }
                        }
                        Some(Err(error)) => outcome = Err(error),
                    },
                }
            }
            first
        });
        regions.into_iter().for_each(|(region, time)| self.hasten(region, time));
        match horizon {
            Some(time) if time < first => self.queue.push(time, id, Kind::Lookout(laps.saturating_mul(2))),
            _ if first < NEVER || kind != Kind::Edge => self.queue.push(first, id, kind),
            _ => {}
        }
        self.work += work;
        outcome
    }

    /// Forecasts for parts that have all been added at once. The ships then see everything that they will meet.
    pub(super) fn forecast_all(&mut self) -> Result<()> {
        for id in self.store.things.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            let Some(hull) = self.store.things.part(id).filter(|part| !part.orbit.is_ship()).map(Part::hull)
            else {
                self.forecast(id, 1)?;
                continue;
            };
            if self.touching(hull, self.now).len() > 1 {
                self.forecast(id, 1)?;
            }
        }
        Ok(())
    }

    /// Makes a region's stride end by `time`, so that it sees what is coming.
    pub(super) fn hasten(&mut self, id: Id, time: i128) {
        // Strides that end at whole rounds never need the short rounds that wake every tile.
        let time = (time / ROUND as i128 * ROUND as i128).max(self.now);
        let due = match self.store.things.get_mut(id) {
            Some(Body::Region(region)) if time < region.due => {
                region.watch.reset();
                &mut region.due
            }
            Some(Body::Large(large)) if time < large.due => &mut large.due,
            _ => return,
        };
        *due = time;
        self.queue.push(time, id, Kind::Due);
    }

    /// The things but streams that may touch `area` at some time from now to `until`, in order.
    pub(super) fn touching(&mut self, area: Rect, until: i128) -> Vec<Id> {
        let (now, grid, track, until) =
            (self.now, self.context.grid, Track::still(area), until.min(MAX_TIME));
        let (mut found, mut work) = (Vec::new(), SEARCH_WORK);
        self.store.search(&track, Lookout::between(now, until), |_, id, _, theirs| {
            work += PAIR_WORK;
            found.extend(track.meeting(theirs, grid, now).is_some_and(|time| time <= until).then_some(id));
            until
        });
        self.work += work;
        found.sort_unstable();
        found.dedup();
        found
    }
}
