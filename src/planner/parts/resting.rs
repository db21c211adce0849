//! The events of resting parts.

use std::cmp::Reverse;
use std::convert::identity;

use super::atlas::PartId;
use super::orbit::Placed;
use super::track::{Track, Velocity};
use super::{Body, Event, Parts, ROUND, TORUS_PARTS_PER_SIDE};
use crate::Result;
use crate::pattern::Block;
use crate::rect::Rect;

impl Parts<'_> {
    /// The orbit's first phase is that of time `start`; the part is added as of time `since`.
    pub(super) fn add_resting(&mut self, mut placed: Placed, start: u128, since: u128) -> Result<()> {
        let velocity = Velocity::new(placed.orbit.shift, placed.orbit.period);
        let home = self.homeward(Track::new(placed.hull(), velocity, start, since).at(since));
        placed.origin = (placed.origin.0 + home.0, placed.origin.1 + home.1);
        let id =
            self.insert(Track::new(placed.hull(), velocity, start, since), Body::Resting { placed, start })?;
        self.forecast(id, since);
        Ok(())
    }

    /// Where a ship may fly without an [`Event::Edge`].
    fn open_space(&self) -> Rect {
        match (self.torus, self.context.grid.walls()) {
            (Some(torus), _) => {
                let (rows, cols) = (torus.rows() / TORUS_PARTS_PER_SIDE, torus.cols() / TORUS_PARTS_PER_SIDE);
                Rect {
                    top: -rows,
                    left: -cols,
                    bottom: torus.bottom + rows + rows / 2,
                    right: torus.right + cols + cols / 2,
                }
            }
            (_, Some(walls)) => walls.grown(-1),
            _ => Block::REACH.grown(-(1 << 62)),
        }
    }

    /// Queues the first thing that will happen to a resting part from time `from` on. Of two parts
    /// that will meet, the one that was added later has it in view.
    pub(super) fn forecast(&mut self, id: PartId, from: u128) {
        let track = self.parts[&id].track;
        let (mut first, mut event) = (track.exit(self.open_space(), from).unwrap_or(u128::MAX), Event::Edge);
        for (down, right) in self.copies() {
            let copy = Track { frame: track.frame.moved(down, right), ..track };
            self.resting.ahead(&copy, from, first, |other| {
                if let Some(time) =
                    copy.meeting(&self.parts[&other].track, from).filter(|&t| other != id && t < first)
                {
                    (first, event) = (time, Event::Meet(other));
                }
                first
            });
        }
        if first < u128::MAX {
            // Parts that all stop at whole rounds never need the short rounds that wake every tile.
            self.events.push(Reverse(((first / ROUND * ROUND).max(from), event, id)));
        }
    }

    pub(super) fn wake(&mut self, id: PartId, time: u128) -> Result<()> {
        let Some(part) = self.take(id) else { return Ok(()) };
        let mut cells = Vec::new();
        part.body.push_cells(&mut self.scout, time, (0, 0), identity, &mut cells)?;
        let active = self.activate(&cells, 0)?;
        self.add_active(active, time)
    }

    /// Moves a ship that is leaving its torus's grid to the same place within it.
    pub(super) fn bring_home(&mut self, id: PartId, time: u128) -> Result<()> {
        match self.take(id).map(|part| part.body) {
            Some(Body::Resting { placed, start }) => self.add_resting(placed, start, time),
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
