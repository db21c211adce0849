//! A pattern as parts that follow their orbits for all time, whether or not they could.

use std::cell::RefCell;

use num_integer::Integer;
use petgraph::unionfind::UnionFind;

use super::{Lookout, Part, Simulator, Track, TrackIndex};
use crate::geometry::Point;
use crate::geometry::point::ORIGIN;
use crate::pattern::{Blocks, gather};
use crate::{ErrorKind, Grid, Result};

/// Parts of one velocity that are near each other.
pub(super) struct Convoy {
    pub parts: Vec<usize>,
    /// Saturates.
    pub period: i128,
    /// Whether any part is near another, or near itself around a torus.
    pub is_tight: bool,
}

pub(crate) struct Constellation {
    pub(super) grid: Grid,
    pub parts: Vec<Part>,
    /// One for each part. On a torus they start within the grid.
    pub(super) tracks: Vec<Track>,
    pub(super) index: RefCell<TrackIndex>,
    pub(super) convoys: Vec<Convoy>,
    /// For each part.
    pub(super) convoy_of: Vec<usize>,
}

impl Constellation {
    pub fn new(simulator: &mut dyn Simulator, grid: Grid, parts: Vec<Part>) -> Result<Self> {
        let home = |part: &Part| part.track().shifted(grid.homeward(part.hull().corner()));
        let tracks: Vec<Track> = parts.iter().map(home).collect();
        let mut index = TrackIndex::new(grid);
        (0..).zip(&tracks).for_each(|(id, track)| index.insert(id, track));
        let (mut groups, mut is_tight) = (UnionFind::new(parts.len()), vec![false; parts.len()]);
        // An orbit that was found on the torus has already met itself.
        let has_met_itself = matches!(&parts[..], [part] if !part.orbit.grid.is_plane());
        for (own, track) in tracks.iter().enumerate().filter(|_| !has_met_itself) {
            index.search(track, Lookout::between(0, 0), &|id| tracks[id as usize], |other| {
                let (other, theirs) = (other as usize, &tracks[other as usize]);
                let is_another = |&laps: &Point| (other, laps) != (own, ORIGIN);
                if theirs.velocity == track.velocity
                    && track.laps_near(theirs, grid, 0, 0).iter().any(is_another)
                {
                    groups.union(own, other);
                    is_tight[own] = true;
                }
                0
            });
            simulator.account(16)?;
        }
        let (mut convoys, mut convoy_of) = (Vec::new(), vec![0; parts.len()]);
        for members in gather(&mut groups, (0..parts.len()).map(|index| (index, index))) {
            members.iter().for_each(|&member| convoy_of[member] = convoys.len());
            let periods = members.iter().map(|&member| parts[member].orbit.cycle.period as i128);
            let is_tight = members.iter().any(|&member| is_tight[member]);
            convoys.push(Convoy { period: periods.fold(1, saturating_lcm), is_tight, parts: members });
        }
        Ok(Self { grid, parts, tracks, index: index.into(), convoys, convoy_of })
    }

    /// The parts in groups that have one velocity and are near each other, each with their common period.
    pub fn convoys(&self) -> impl Iterator<Item = (u128, Vec<&Part>)> {
        self.convoys.iter().map(|convoy| {
            (convoy.period as u128, convoy.parts.iter().map(|&part| &self.parts[part]).collect())
        })
    }

    pub fn population(&self, simulator: &mut dyn Simulator, time: i128) -> Result<u128> {
        self.parts.iter().map(|part| part.population(simulator, time)).sum()
    }

    /// Its cells at `time`, unless some are beyond the reach of blocks or two parts claim one.
    pub fn cells(&self, simulator: &mut dyn Simulator, time: i128) -> Result<Option<Blocks>> {
        self.cells_of(simulator, self.parts.iter(), time)
    }

    fn cells_of<'p>(
        &self,
        simulator: &mut dyn Simulator,
        parts: impl Iterator<Item = &'p Part> + Clone,
        time: i128,
    ) -> Result<Option<Blocks>> {
        let claimed = parts.clone().map(|part| part.population(simulator, time)).sum::<Result<u128>>()?;
        match cells_at(simulator, self.grid, parts, time) {
            Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
            cells => cells.map(|cells| (cells.population() == claimed).then_some(cells)),
        }
    }

    /// Whether the rule takes these convoys, on their own, from `time` to where their orbits go next.
    pub(super) fn holds(&self, simulator: &mut dyn Simulator, convoys: &[usize], time: i128) -> Result<bool> {
        let parts =
            convoys.iter().flat_map(|&convoy| &self.convoys[convoy].parts).map(|&part| &self.parts[part]);
        let Some(now) = self.cells_of(simulator, parts.clone(), time)? else { return Ok(false) };
        Ok(Some(simulator.later(&now, self.grid, 1)?) == self.cells_of(simulator, parts, time + 1)?)
    }
}

pub(crate) fn cells_at<'p>(
    simulator: &mut dyn Simulator,
    grid: Grid,
    parts: impl IntoIterator<Item = &'p Part>,
    time: i128,
) -> Result<Blocks> {
    let mut list = Vec::new();
    parts.into_iter().try_for_each(|part| part.push_cells(simulator, time, (grid, ORIGIN), &mut list))?;
    Blocks::new(list, simulator.workers()).wrapped(grid, simulator.workers())
}

pub(crate) fn saturating_lcm(a: i128, b: i128) -> i128 {
    (a / a.gcd(&b)).saturating_mul(b)
}
