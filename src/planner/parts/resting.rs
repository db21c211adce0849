//! The events of resting parts.

use std::cmp::Reverse;

use super::body::{Body, signed};
use super::{Event, PartId, Parts, TORUS_PARTS_PER_SIDE};
use crate::geometry::Rect;
use crate::geometry::point::ORIGIN;
use crate::motion::{Part, ROUND};
use crate::pattern::Block;
use crate::{Grid, Result};

impl Parts<'_> {
    /// The orbit's first phase is that of time `start`; the part is added as of time `since`.
    pub(super) fn add_resting(&mut self, part: Part, start: u128, since: u128) -> Result<()> {
        let track = part.track(signed(start));
        let home = self.context.grid.homeward(track.at(signed(since)).corner());
        let id =
            self.insert(track.shifted(home), since, Body::Resting { part: part.shifted(home), start })?;
        self.forecast(id, since);
        Ok(())
    }

    /// Where a ship may fly without an [`Event::Edge`].
    fn open_space(&self) -> Rect {
        let Some(torus) = self.torus else { return self.context.grid.clip(Block::REACH.grown(-(1 << 62))) };
        let [rows, cols] = torus.sides.map(|side| side / TORUS_PARTS_PER_SIDE);
        torus.rect().moved(-rows, -cols).union(torus.rect().moved(rows + rows / 2, cols + cols / 2))
    }

    /// Queues the first thing that will happen to a resting part from time `from` on. Of two parts
    /// that will meet, the one that was added later has it in view.
    pub(super) fn forecast(&mut self, id: PartId, from: u128) {
        let (track, start) = (self.parts[&id].track, signed(from.max(self.parts[&id].since)));
        let (mut first, mut event) =
            (track.exit(self.open_space(), signed(from)).unwrap_or(i128::MAX), Event::Edge);
        for copy in self.context.grid.copies().map(|offset| track.shifted(offset)) {
            self.resting.ahead(&copy, start, first, |other_id| {
                let other = &self.parts[&other_id];
                let meeting = copy.meeting(&other.track, start.max(signed(other.since)));
                if let Some(time) = meeting.filter(|&time| other_id != id && time < first) {
                    (first, event) = (time, Event::Meet(other_id));
                }
                first
            });
        }
        if first < i128::MAX {
            // Parts that all stop at whole rounds never need the short rounds that wake every tile.
            self.events.push(Reverse(((first as u128 / ROUND * ROUND).max(from), event, id)));
        }
    }

    pub(super) fn wake(&mut self, id: PartId, time: u128) -> Result<()> {
        let Some(part) = self.take(id) else { return Ok(()) };
        let mut cells = Vec::new();
        part.body.push_cells(&mut self.simulator, time, (Grid::INFINITE, ORIGIN), &mut cells)?;
        let active = self.activate(&cells, 0)?;
        self.add_active(active, time)
    }

    /// Moves a ship that is leaving its torus's grid to the same place within it.
    pub(super) fn bring_home(&mut self, id: PartId, time: u128) -> Result<()> {
        match self.take(id).map(|part| part.body) {
            Some(Body::Resting { part, start }) => self.add_resting(part, start, time),
            _ => Ok(()),
        }
    }

    /// Whether all parts of a torus rest at one velocity and none will meet: nothing is left to happen.
    pub(super) fn drifts_as_one(&self) -> bool {
        self.torus.is_some()
            && self.active.velocities().next().is_none()
            && self.resting.velocities().count() == 1
            && self
                .events
                .iter()
                .all(|Reverse((_, event, id))| *event == Event::Edge || !self.parts.contains_key(id))
    }
}
