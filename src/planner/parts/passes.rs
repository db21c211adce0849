//! Ships that pass a part on the next lane, so close that their boxes touch, and come to no harm.
//!
//! That does not count as a meeting, or a block or a ship beside a stream would meet every member. Three parts that
//! are harmless in pairs might still do harm together. So the two must keep to lanes with a gap between them, which
//! leaves no cell that is a neighbour of three such lanes.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::geometry::Point;
use crate::geometry::point::{minus, negated, plus};
use crate::motion::{Orbit, Part, Simulator, Stream, saturating_lcm};
use crate::pattern::Blocks;
use crate::{Grid, Result};

/// A longer pass counts as a meeting, and so does one of streams that can pass in more ways than this.
const MAX_STEPS: i128 = 256;
const MAX_WAYS: i128 = 1024;
const MAX_SIZE: u128 = 1024;
const MAX_KNOWN: usize = 1 << 14;

/// The addresses of two orbits, and their phases and their offset when they come near.
type Pass = ([usize; 2], [i128; 2], Point);

#[derive(Default)]
pub(super) struct Passes {
    /// Whether each is harmless. Its orbits are kept, so that their addresses are not used again.
    known: HashMap<Pass, (bool, [Arc<Orbit>; 2])>,
}

/// Whether two small parts in open space move along parallel lines, at different velocities. One may stand still.
fn are_parallel(a: &Part, b: &Part) -> bool {
    let [a, b] = [a, b].map(|part| &*part.orbit);
    let is_plain = |orbit: &Orbit| {
        orbit.grid.is_plane()
            && orbit.size() <= MAX_SIZE
            && orbit.kept_phases().len() as u128 == orbit.cycle.period
    };
    let [own, theirs] = [a, b].map(|orbit| orbit.velocity.shift);
    own[0] * theirs[1] == own[1] * theirs[0] && a.velocity != b.velocity && is_plain(a) && is_plain(b)
}

/// How far apart the lanes of two parallel parts are, in units that are the most by which a neighbour's lane differs.
/// It is 0 if a lane has no width.
fn lane_gap(a: &Part, b: &Part) -> f64 {
    let [down, right] = if a.orbit.is_ship() { a } else { b }.orbit.velocity.shift;
    let lanes = |part: &Part| {
        let cells =
            part.orbit.kept_phases().iter().flat_map(Blocks::to_cells).map(|cell| plus(cell, part.origin));
        cells
            .map(|[row, col]| right * row - down * col)
            .fold((i128::MAX, i128::MIN), |(low, high), lane| (low.min(lane), high.max(lane)))
    };
    let (own, theirs) = (lanes(a), lanes(b));
    let gap = if own.0 < own.1 && theirs.0 < theirs.1 { (own.0 - theirs.1).max(theirs.0 - own.1) } else { 0 };
    gap as f64 / (down.abs() + right.abs()) as f64
}

impl Passes {
    /// Whether two parallel parts have at every step the cells that each would have alone.
    fn is_harmless(&mut self, simulator: &mut dyn Simulator, a: &Part, b: &Part) -> Result<bool> {
        let times = a.track().times_near(&b.track());
        if times.is_empty() || times.end - times.start > MAX_STEPS {
            return Ok(times.is_empty());
        }
        let [a, b] = [a, b].map(|part| part.clone().delayed(-times.start));
        let addresses = [&a, &b].map(|part| Arc::as_ptr(&part.orbit).addr());
        let key = (addresses, [&a, &b].map(|part| part.track().start), minus(b.origin, a.origin));
        if let Some(known) = self.known.get(&key) {
            return Ok(known.0);
        }
        let pair = [&a, &b].map(|part| part.clone().shifted(negated(a.origin)));
        let apart = |simulator: &mut dyn Simulator, time: i128| -> Result<Blocks> {
            let mut cells = Vec::new();
            pair.iter().try_for_each(|part| part.push_at(simulator, time, &mut cells))?;
            Ok(Blocks::new(cells, simulator.workers()))
        };
        // Beyond a gap of two, they have no neighbour in common.
        let (gap, mut time) = (lane_gap(&pair[0], &pair[1]), 0);
        let mut is_harmless = gap >= 1.0;
        while is_harmless && gap <= 2.0 && time < times.end - times.start {
            let before = apart(simulator, time)?;
            time += 1;
            is_harmless = simulator.later(&before, Grid::INFINITE, 1)? == apart(simulator, time)?;
        }
        if self.known.len() == MAX_KNOWN {
            self.known.clear();
        }
        self.known.insert(key, (is_harmless, [a.orbit, b.orbit]));
        Ok(is_harmless)
    }

    /// The end of the pass that two parts are in at `time`, if it is a harmless one.
    pub fn end(
        &mut self,
        simulator: &mut dyn Simulator,
        (a, b): (&Part, &Part),
        grid: Grid,
        time: i128,
    ) -> Result<Option<i128>> {
        if !are_parallel(a, b) {
            return Ok(None);
        }
        let mut a = a.clone();
        if grid.has_seams() {
            // On a narrow torus, another copy could begin a pass before this one ends.
            let [laps] = a.track().laps_near(&b.track(), grid, time, time + MAX_STEPS)[..] else {
                return Ok(None);
            };
            a = a.shifted(laps);
        }
        let times = a.track().times_near(&b.track());
        Ok(self.is_harmless(simulator, &a, b)?.then_some(times.end))
    }

    /// Whether every member of `stream` passes a part harmlessly, and every copy of it a multiple of `period` behind that.
    pub fn spares(
        &mut self,
        simulator: &mut dyn Simulator,
        stream: &Stream,
        (ship, period): (&Part, i128),
    ) -> Result<bool> {
        // Delaying a part that stands still by its period changes nothing. Delaying one of two opposite ships by twice
        // their common period only moves the pass.
        let [own, theirs] = [&stream.first, ship].map(|part| &*part.orbit);
        let cycle = 2 * saturating_lcm(own.cycle.period as i128, theirs.cycle.period as i128);
        let is_opposite =
            (own.velocity.shift, own.velocity.time) == (negated(theirs.velocity.shift), theirs.velocity.time);
        if !are_parallel(&stream.first, ship) || theirs.is_ship() && !is_opposite || cycle > MAX_WAYS {
            return Ok(false);
        }
        let unit = num_integer::gcd(num_integer::gcd(stream.period, period), cycle);
        for delay in (0..cycle).step_by(unit as usize) {
            if !self.is_harmless(simulator, &stream.first, &ship.clone().delayed(delay))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
