//! When a constellation first fails. Geometry finds the few times at which parts are near; the cells decide.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use super::constellation::saturating_lcm;
use super::{Constellation, Lookout, Simulator, Velocity};
use crate::Result;
use crate::geometry::Torus;

/// A convoy with more cells than this in a period is not checked, and so not trusted.
const MAX_CONVOY_CELLS: i128 = 1 << 25;
/// On a torus, nor are parts of different velocities that take longer than this to repeat together.
const MAX_SPAN: i128 = 1 << 14;
/// Only so many of the earliest approaches are kept.
const MAX_APPROACHES: usize = 1 << 18;
const NEVER: i128 = i128::MAX;

/// A time in which two convoys may have a neighbour in common.
struct Approach {
    times: Range<i128>,
    convoys: [usize; 2],
}

/// The approaches that start before `horizon`, beyond which nothing is known.
struct Forecast {
    approaches: Vec<Approach>,
    horizon: i128,
}

impl Forecast {
    fn add(&mut self, times: Range<i128>, convoys: [usize; 2]) {
        if !times.is_empty() && times.start < self.horizon {
            self.approaches.push(Approach { times, convoys });
        }
        if self.approaches.len() > 2 * MAX_APPROACHES {
            let (_, cut, _) = self.approaches.select_nth_unstable_by_key(MAX_APPROACHES, |a| a.times.start);
            self.horizon = self.horizon.min(cut.times.start);
            self.approaches.truncate(MAX_APPROACHES);
        }
    }
}

impl Constellation {
    /// `None` if it holds for ever from time 0. Otherwise it holds at least until the time given.
    pub fn end(&self, simulator: &mut dyn Simulator) -> Result<Option<i128>> {
        let mut forecast = Forecast { approaches: Vec::new(), horizon: NEVER };
        for index in (0..self.convoys.len()).filter(|&index| self.convoys[index].is_tight) {
            if !self.is_sound(simulator, index)? {
                return Ok(Some(0));
            }
        }
        let flies_free = matches!(&self.parts[..], [part] if part.orbit.grid.is_plane() && self.grid.is_alike_everywhere() && self.grid.has_room_for(part.hull().grown(2)));
        if let Some(area) = self.grid.open_space().filter(|_| !flies_free) {
            let leaving = self.tracks.iter().filter(|track| !self.grid.allows_move(track.velocity.shift));
            forecast.horizon = leaving.filter_map(|track| track.exit(area, 0)).min().unwrap_or(NEVER);
        }
        match self.grid.as_torus() {
            Some(torus) => self.forecast_on_torus(simulator, torus, &mut forecast)?,
            None => self.forecast_on_plane(simulator, 0, &mut forecast)?,
        }
        self.first_failure(simulator, forecast)
    }

    /// The last time from `since` at which a constellation on the plane fails, given that it holds from time 0.
    pub fn last_failure(&self, simulator: &mut dyn Simulator, mut since: i128) -> Result<Option<i128>> {
        let mut last = None;
        while since < 0 && self.tracks.iter().any(|track| track.velocity != self.tracks[0].velocity) {
            let mut forecast = Forecast { approaches: Vec::new(), horizon: 0 };
            self.forecast_on_plane(simulator, since, &mut forecast)?;
            let horizon = forecast.horizon;
            let end = self.first_failure(simulator, forecast)?.unwrap_or(horizon);
            (last, since) = if end < horizon { (Some(end), end + 1) } else { (last, end.max(since + 1)) };
        }
        Ok(last)
    }

    /// The parts that are disturbed by others of their own velocity, or may be.
    pub fn crowded_parts(&self, simulator: &mut dyn Simulator) -> Result<Vec<usize>> {
        let mut parts = Vec::new();
        for (index, convoy) in self.convoys.iter().enumerate().filter(|own| own.1.is_tight) {
            if !self.is_sound(simulator, index)? {
                parts.extend(&convoy.parts);
            }
        }
        Ok(parts)
    }

    /// Whether the parts of a convoy leave each other alone. One period shows it.
    fn is_sound(&self, simulator: &mut dyn Simulator, index: usize) -> Result<bool> {
        let convoy = &self.convoys[index];
        let cells: u128 = convoy.parts.iter().map(|&part| self.parts[part].orbit.population).sum();
        if convoy.period.saturating_mul(cells as i128) > MAX_CONVOY_CELLS {
            return Ok(false);
        }
        for time in 0..convoy.period {
            if !self.holds(simulator, &[index], time)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn ships(&self) -> impl Iterator<Item = usize> {
        (0..self.parts.len()).filter(|&part| self.tracks[part].velocity != Velocity::STILL)
    }

    /// Whether a ship and another part are a pair of different velocities. Each pair counts once.
    fn is_pair(&self, ship: usize, other: usize) -> bool {
        let velocity = self.tracks[other].velocity;
        velocity != self.tracks[ship].velocity && (other < ship || velocity == Velocity::STILL)
    }

    fn forecast_on_plane(
        &self,
        simulator: &mut dyn Simulator,
        since: i128,
        forecast: &mut Forecast,
    ) -> Result<()> {
        for ship in self.ships() {
            let mut looks = 1;
            let (lookout, track_of) =
                (Lookout::between(since, forecast.horizon), |id| self.tracks[id as usize]);
            self.index.borrow_mut().search(&self.tracks[ship], lookout, &track_of, |other| {
                let other = other as usize;
                if self.is_pair(ship, other) {
                    let times = self.tracks[ship].times_near(&self.tracks[other]);
                    forecast.add(
                        times.start.max(since)..times.end,
                        [ship, other].map(|part| self.convoy_of[part]),
                    );
                }
                looks += 1;
                forecast.horizon
            });
            simulator.account(16 * looks)?;
        }
        Ok(())
    }

    /// Two parts pass each other again and again, but in few ways. Each way is forecast once.
    fn forecast_on_torus(
        &self,
        simulator: &mut dyn Simulator,
        torus: Torus,
        forecast: &mut Forecast,
    ) -> Result<()> {
        for ship in self.ships() {
            for other in (0..self.parts.len()).filter(|&other| self.is_pair(ship, other)) {
                let convoys = [ship, other].map(|part| self.convoy_of[part]);
                let span = saturating_lcm(self.convoys[convoys[0]].period, self.convoys[convoys[1]].period);
                if span > MAX_SPAN {
                    forecast.horizon = 0;
                    return Ok(());
                }
                self.tracks[ship].spans_near(&self.tracks[other], torus, span, |count| {
                    match (count + 1).checked_mul(span) {
                        Some(end) => forecast.add(end - span..end, convoys),
                        None => forecast.horizon = forecast.horizon.min(NEVER - 2 * MAX_SPAN),
                    }
                });
                simulator.account(64)?;
            }
        }
        Ok(())
    }

    /// Steps the convoys that are near others, in order of time. Returns the horizon if none fails.
    fn first_failure(&self, simulator: &mut dyn Simulator, forecast: Forecast) -> Result<Option<i128>> {
        let Forecast { mut approaches, horizon } = forecast;
        approaches.sort_unstable_by_key(|approach| std::cmp::Reverse(approach.times.start));
        let (mut current, mut time) = (Vec::<Approach>::new(), i128::MIN);
        let mut passed: HashMap<usize, HashSet<usize>> = HashMap::new();
        loop {
            current.retain(|approach| approach.times.end > time);
            if current.is_empty() {
                time = approaches.last().map_or(NEVER, |next| next.times.start);
            }
            if time >= horizon {
                return Ok((horizon != NEVER).then_some(horizon));
            }
            while let Some(approach) = approaches.pop_if(|next| next.times.start <= time) {
                // On a torus, three that pass harmlessly in pairs might one day all meet at once.
                if self.grid.has_seams() && closes_triangle(&mut passed, approach.convoys) {
                    return Ok(Some(time));
                }
                current.push(approach);
            }
            let mut convoys: Vec<usize> = current.iter().flat_map(|approach| approach.convoys).collect();
            convoys.sort_unstable();
            convoys.dedup();
            if !self.holds(simulator, &convoys, time)? {
                return Ok(Some(time));
            }
            time += 1;
        }
    }
}

/// Adds an edge to a graph.
fn closes_triangle(graph: &mut HashMap<usize, HashSet<usize>>, [a, b]: [usize; 2]) -> bool {
    graph.entry(a).or_default().insert(b);
    graph.entry(b).or_default().insert(a);
    !graph[&a].is_disjoint(&graph[&b])
}
