//! The cells of all things at the present time.

use std::ops::Range;

use num_integer::Integer;

use super::machine::{Flow, clear};
use super::queue::Id;
use super::store::Body;
use super::{Parts, WHAT};
use crate::Result;
use crate::engine::{Budget, Context};
use crate::geometry::point::{ORIGIN, negated, plus};
use crate::motion::{Part, Stream};
use crate::pattern::{Block, Blocks, Pattern, Tree};
use crate::planner::plane::wound;

/// A stream of more ships than this becomes a tree.
const MAX_LISTED_MEMBERS: i128 = 1 << 15;

/// Cells in no order, which on a torus may be off the grid.
#[derive(Default)]
struct Harvest {
    list: Vec<Block>,
    trees: Vec<Pattern>,
}

impl Parts<'_> {
    /// A time at which something of this period is as it is now, even if that is beyond `i128`.
    fn time_for(&self, period: i128) -> i128 {
        self.now + (self.overtime % period as u128) as i128
    }

    /// The cells of these things. Those of a guest come with its host's.
    pub(super) fn cells_of(&mut self, ids: impl Iterator<Item = Id>) -> Result<Pattern> {
        let context @ Context { grid, memory, workers, .. } = self.context;
        let (mut harvest, mut claim, mut claimed) = (Harvest::default(), memory.claim(WHAT, 0)?, 256);
        for id in ids {
            if self.store.things.host(id).is_none() {
                self.harvest(id, &mut harvest)?;
            }
            // All threads share the ledger, so it is not written to for every small part.
            if harvest.list.len() > claimed {
                claimed = harvest.list.len() + harvest.list.len() / 8;
                claim.resize(harvest.list.len() as u128 * Blocks::BYTES_TO_SORT)?;
            }
        }
        self.simulator.take_work();
        let Harvest { list, mut trees } = harvest;
        let listed = Pattern::Blocks(Blocks::new(list, workers).wrapped(grid, workers)?);
        if trees.is_empty() {
            return Ok(listed);
        }
        drop(claim);
        if let Some(torus) = grid.as_torus() {
            let wind =
                |cells: Pattern| wound(cells.to_tree(memory, workers)?.into_owned(), torus.rect(), context);
            trees = trees.into_iter().map(wind).collect::<Result<_>>()?;
        }
        trees.push(listed);
        Pattern::union(trees, memory, workers)
    }

    fn harvest(&mut self, id: Id, harvest: &mut Harvest) -> Result<()> {
        let (now, Context { grid, memory, workers, .. }) = (self.now, self.context);
        match self.store.things.get_mut(id) {
            Some(Body::Resting(part)) if self.overtime == 0 => {
                part.push_cells(&mut self.simulator, now, (grid, ORIGIN), &mut harvest.list)
            }
            Some(Body::Resting(part)) => {
                let part = part.clone();
                self.push_overtime(&part, &mut harvest.list)
            }
            Some(Body::Reaction(reaction)) => {
                reaction.push_cells(&mut self.simulator, grid, now, &mut harvest.list)
            }
            Some(Body::Region(region)) => {
                region.step_to(now, Budget::UNLIMITED)?;
                region.field.push_blocks(&mut harvest.list);
                Ok(())
            }
            Some(Body::Large(large)) => {
                match &*large.cells_at(now)? {
                    cells if cells.is_vast() => harvest.trees.push(cells.duplicate(memory, workers)?),
                    cells => harvest.list.extend_from_slice(&cells.to_blocks(memory, workers)?),
                }
                Ok(())
            }
            Some(Body::Machine(_)) => self.push_machine(id, &mut harvest.list),
            Some(Body::Stream(flow)) => {
                let flow = Flow { stream: flow.stream.clone(), users: flow.users.clone() };
                self.harvest_stream(&flow, harvest)
            }
            None => Ok(()),
        }
    }

    /// A time beyond `i128` is flown in two halves.
    fn push_overtime(&mut self, part: &Part, list: &mut Vec<Block>) -> Result<()> {
        let (grid, period) = (self.context.grid, part.orbit.cycle.period);
        let periods = self.overtime / period / 2;
        let (half, time) =
            (part.flight(periods as i128, grid), self.now + (self.overtime - 2 * periods * period) as i128);
        part.push_cells(&mut self.simulator, time, (grid, plus(half, half)), list)
    }

    fn push_machine(&mut self, id: Id, list: &mut Vec<Block>) -> Result<()> {
        let mut field = self.spare_field()?;
        if let Some(Body::Machine(machine)) = self.store.things.get(id) {
            let (first, time) = (list.len(), self.time_for(machine.period));
            machine
                .companions
                .iter()
                .try_for_each(|guest| guest.part.push_at(&mut self.simulator, time, list))?;
            clear(&mut list[first..], machine.area);
            machine.push_cells(time, &mut field, list)?;
        }
        self.retire(field);
        Ok(())
    }

    /// Within a machine's area, the machine has the cells.
    fn harvest_stream(&mut self, flow: &Flow, harvest: &mut Harvest) -> Result<()> {
        let (stream, time) = (&flow.stream, self.time_for(flow.stream.period));
        let (alive, mut users) = (stream.alive(time), flow.users.iter().collect::<Vec<_>>());
        users.sort_unstable_by_key(|user| std::cmp::Reverse(user.ages.start));
        let mut next = alive.start;
        for user in users {
            let (members, first) = (flow.members_at(user, time), harvest.list.len());
            let Some(Body::Machine(machine)) =
                self.store.things.get(user.machine).filter(|_| !members.is_empty())
            else {
                continue;
            };
            for index in members.clone() {
                stream.member(index).shifted(user.laps).push_at(
                    &mut self.simulator,
                    time,
                    &mut harvest.list,
                )?;
            }
            clear(&mut harvest.list[first..], machine.area);
            self.harvest_members(stream, next..members.start, time, harvest)?;
            next = members.end;
        }
        self.harvest_members(stream, next..alive.end, time, harvest)
    }

    fn harvest_members(
        &mut self,
        stream: &Stream,
        members: Range<i128>,
        time: i128,
        harvest: &mut Harvest,
    ) -> Result<()> {
        let Context { grid, memory, workers, .. } = self.context;
        // After this many members, the ships are in the same phase again.
        let cycle = stream.first.orbit.cycle;
        let group = cycle.period as i128 / stream.period.gcd(&(cycle.period as i128));
        let count = members.end - members.start;
        let groups = if count > MAX_LISTED_MEMBERS { count / group } else { 0 };
        for index in members.start + groups * group..members.end {
            stream.member(index).push_cells(&mut self.simulator, time, (grid, ORIGIN), &mut harvest.list)?;
        }
        if groups > 0 {
            let (head, mut shape) = (stream.member(members.start).track().at(time).corner(), Vec::new());
            for index in members.start..members.start + group {
                stream.member(index).shifted(negated(head)).push_at(&mut self.simulator, time, &mut shape)?;
            }
            let step = cycle.shift.map(|shift| -shift * (group * stream.period / cycle.period as i128));
            let corner = plus(head, grid.homeward(head));
            let tree = Tree::repeated(&Blocks::new(shape, workers), corner, step, groups, memory)?;
            harvest.trees.push(Pattern::Tree(tree));
        }
        Ok(())
    }
}
