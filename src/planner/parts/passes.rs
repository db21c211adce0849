//! Ships that fly past each other in opposite directions, so close that their boxes touch, and come to no harm.
//!
//! Such a pair does not count as a meeting, or a ship beside a stream would meet every member. No cell can have
//! three ships as neighbours unless two of them are not opposite, and those do meet. So pairs alone decide.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::geometry::Point;
use crate::geometry::point::{minus, negated};
use crate::motion::{Orbit, Part, Simulator, Stream, saturating_lcm};
use crate::pattern::Blocks;
use crate::{Grid, Result};

/// A longer pass counts as a meeting, and so does one of streams that can pass in more ways than this.
const MAX_STEPS: i128 = 256;
const MAX_WAYS: i128 = 1024;
const MAX_KNOWN: usize = 1 << 12;

#[derive(Default)]
pub(super) struct Passes {
    /// By the orbits' addresses, and the phases and the offset at which a pass begins. The orbits are kept alive.
    known: HashMap<([usize; 2], [i128; 2], Point), (bool, [Arc<Orbit>; 2])>,
}

fn are_opposite(a: &Part, b: &Part) -> bool {
    let [a, b] = [a, b].map(|part| &*part.orbit);
    let is_free = |orbit: &Orbit| orbit.is_ship() && orbit.grid.is_plane();
    is_free(a) && is_free(b) && (a.velocity.shift, a.velocity.time) == (negated(b.velocity.shift), b.velocity.time)
}

impl Passes {
    /// Whether two opposite ships have at every step the cells that each would have alone.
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
        // Most pairs collide, and one look at the end shows it.
        let mut is_harmless = true;
        for (from, steps) in [(0, times.end - times.start)].into_iter().chain((0..times.end - times.start).map(|time| (time, 1))) {
            let before = apart(simulator, from)?;
            is_harmless = simulator.later(&before, Grid::INFINITE, steps as u128)? == apart(simulator, from + steps)?;
            if !is_harmless {
                break;
            }
        }
        if self.known.len() == MAX_KNOWN {
            self.known.clear();
        }
        self.known.insert(key, (is_harmless, [a.orbit, b.orbit]));
        Ok(is_harmless)
    }

    /// The end of the pass that two parts are in at `time`, if it is a harmless one.
    pub fn end(&mut self, simulator: &mut dyn Simulator, (a, b): (&Part, &Part), grid: Grid, time: i128) -> Result<Option<i128>> {
        if !are_opposite(a, b) {
            return Ok(None);
        }
        // On a narrow torus, another copy could begin a pass before this one ends.
        let [laps] = a.track().laps_near(&b.track(), grid, time, time + MAX_STEPS)[..] else { return Ok(None) };
        let a = a.clone().shifted(laps);
        Ok(self.is_harmless(simulator, &a, b)?.then(|| a.track().times_near(&b.track()).end))
    }

    /// Whether every member of `stream` passes `ship` harmlessly, and every ship a multiple of `period` behind that.
    pub fn spares(&mut self, simulator: &mut dyn Simulator, stream: &Stream, (ship, period): (&Part, i128)) -> Result<bool> {
        // Delaying one ship by twice the common period only moves the pass.
        let cycle = 2 * saturating_lcm(stream.first.orbit.cycle.period as i128, ship.orbit.cycle.period as i128);
        if !are_opposite(&stream.first, ship) || cycle > MAX_WAYS {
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
