//! Describes a pattern in which nothing more can happen.

use hashbrown::HashMap;
use petgraph::unionfind::UnionFind;

use super::queue::Id;
use super::store::Body;
use super::{Installation, Parts, Rest};
use crate::Result;
use crate::motion::{NEVER, saturating_lcm};
use crate::pattern::gather;

impl Parts<'_> {
    /// Its parts count their time from now. It must be [final](Self::is_final).
    pub fn rest(&mut self) -> Result<Rest> {
        let (things, mut parts, mut others) = (&self.store.things, Vec::new(), Vec::new());
        for (id, body) in things.iter().filter(|&(id, _)| things.host(id).is_none()) {
            match body {
                Body::Resting(part) => parts.push(part.clone().delayed(-self.now)),
                _ => others.push(id),
            }
        }
        let places: HashMap<u32, usize> = others.iter().map(|id| id.slot).zip(0..).collect();
        let mut groups = UnionFind::new(others.len());
        for (&id, flow) in others.iter().filter_map(|id| Some((id, things.flow(*id)?))) {
            flow.users.iter().for_each(|user| _ = groups.union(places[&id.slot], places[&user.machine.slot]));
        }
        let installations = gather(&mut groups, others.into_iter().enumerate()).into_iter();
        Ok(Rest {
            parts,
            installations: installations.map(|ids| self.installation(ids)).collect::<Result<_>>()?,
        })
    }

    fn installation(&mut self, ids: Vec<Id>) -> Result<Installation> {
        let (grid, mut period, mut is_open, mut is_at_wall) = (self.context.grid, 1, false, false);
        for body in ids.iter().filter_map(|&id| self.store.things.get(id)) {
            match body {
                Body::Machine(machine) => {
                    period = saturating_lcm(period, machine.period);

                    is_at_wall |= !grid.without_seams().is_clear(machine.core, 1);
                }
                Body::Stream(flow) => is_open |= flow.stream.ages.end == NEVER,
                _ => {}
            }
        }
        Ok(Installation { period, cells: self.cells_of(ids.into_iter())?, is_open, is_at_wall })
    }
}
