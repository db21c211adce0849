//! Which cells depend on each other, found by watching them.
//!
//! Cells that touch, and a cell and its parents, are of one *island*. Islands then affect each other in
//! one way only: where one alone would give a birth, and others *hush* it by crowding the place.

use hashbrown::{HashMap, HashSet};
use petgraph::unionfind::UnionFind;

use super::sweep::visit;
use crate::geometry::Point;
use crate::motion::Simulator;
use crate::pattern::gather;
use crate::rule::{CENTRE, Neighbourhood, Table};
use crate::{Grid, Result, Rule};

/// The bounds of the search for the finest cut of one group of islands.
const MAX_ISLANDS_TO_CUT: usize = 64;
const MAX_CUTS_TRIED: usize = 1 << 14;

/// The islands around a place that stayed dead, in order, each with its cells of the neighbourhood.
type Crowd = Vec<(usize, Neighbourhood)>;
type Groups = UnionFind<usize>;

pub(super) struct Lineage {
    grid: Grid,
    rule: Rule,
    /// The neighbourhoods in which it takes only some of the cells to give a birth.
    fertile: Table,
    cells: Vec<Point>,
    /// For each cell, one of the first cells that is of its island.
    labels: Vec<usize>,
    islands: Groups,
    crowds: HashSet<Crowd>,
}

impl Lineage {
    pub fn new(grid: Grid, rule: Rule, cells: Vec<Point>) -> Self {
        let (labels, islands) = ((0..cells.len()).collect(), Groups::new(cells.len()));
        Self {
            grid,
            rule,
            fertile: rule.table().with_supersets(),
            cells,
            labels,
            islands,
            crowds: HashSet::new(),
        }
    }

    pub fn population(&self) -> usize {
        self.cells.len()
    }

    pub fn step(&mut self, simulator: &mut dyn Simulator) -> Result<()> {
        simulator.account(self.cells.len() + 1)?;
        let Self { grid, rule, fertile, cells, labels, islands, crowds } = self;
        let (mut next, mut next_labels, mut crowd) =
            (Vec::with_capacity(cells.len() + 8), Vec::with_capacity(cells.len() + 8), Crowd::new());
        let is_eventful = |around| around & CENTRE != 0 || fertile.contains(around);
        visit(*grid, cells, is_eventful, |place, around, nearby| {
            let nearby = nearby.iter().map(|&cell| labels[cell]);
            if rule.next(around) || around & CENTRE != 0 {
                let island = join(islands, nearby);
                if rule.next(around) {
                    next.push(place);
                    next_labels.extend(island);
                }
            } else {
                crowd.clear();
                crowd.extend(nearby.zip((0..9).map(|bit| 1 << bit).filter(|bit| around & bit != 0)));
                regroup(&mut crowd, islands);
                if crowd.len() > 1 {
                    crowds.get_or_insert_with(&crowd, Crowd::clone);
                }
            }
        });
        (*cells, *labels) = (next, next_labels);
        Ok(())
    }

    /// After a whole period: each cell is the one that it repeats.
    pub fn close_cycle(&mut self) {
        for (first, &label) in self.labels.iter().enumerate() {
            self.islands.union(first, label);
        }
    }

    /// The cells as they are now, cut into as many groups as would have got here on their own.
    pub fn objects(&mut self) -> Vec<Vec<Point>> {
        let mut crowds: Vec<Crowd> = self.crowds.iter().cloned().collect();
        crowds.iter_mut().for_each(|crowd| regroup(crowd, &mut self.islands));
        crowds.sort_unstable();
        crowds.dedup();

        // Joining whole crowds is enough, but may be too much where three islands meet.
        let mut coarse = self.islands.clone();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for crowd in &crowds {
                if unhushed(&self.rule, &mut coarse, crowd).is_some() {
                    changed = join(&mut coarse, crowd.iter().map(|member| member.0)).is_some();
                }
            }
        }
        let mut by_group: HashMap<usize, Vec<Crowd>> = HashMap::new();
        for mut crowd in crowds {
            crowd.sort_by_key(|member| coarse.find(member.0));
            for same in crowd.chunk_by(|a, b| coarse.equiv(a.0, b.0)).filter(|same| same.len() > 1) {
                by_group.entry(coarse.find(same[0].0)).or_default().push(same.to_vec());
            }
        }
        let mut objects = self.islands.clone();
        for block in by_group.into_values().flat_map(|crowds| finest_cut(&self.rule, crowds)) {
            join(&mut objects, block);
        }
        gather(&mut objects, self.labels.iter().copied().zip(self.cells.iter().copied()))
    }
}

/// Puts the items in one group, and returns that.
fn join(groups: &mut Groups, items: impl IntoIterator<Item = usize>) -> Option<usize> {
    let mut items = items.into_iter();
    let first = items.next()?;
    items.for_each(|item| _ = groups.union(first, item));
    Some(groups.find_mut(first))
}

/// Replaces the islands of a crowd by their groups.
fn regroup(crowd: &mut Crowd, groups: &mut Groups) {
    crowd.iter_mut().for_each(|member| member.0 = groups.find_mut(member.0));
    crowd.sort_unstable();
    crowd.dedup_by(|next, kept| {
        kept.1 |= if next.0 == kept.0 { next.1 } else { 0 };
        next.0 == kept.0
    });
}

/// A group that alone would give a birth amid this crowd, and the other groups there.
fn unhushed(rule: &Rule, groups: &mut Groups, crowd: &Crowd) -> Option<(usize, Crowd)> {
    let mut members = crowd.clone();
    regroup(&mut members, groups);
    let needy = members.iter().position(|member| rule.next(member.1))?;
    Some((members.remove(needy).0, members))
}

/// Cuts the islands of these crowds into the most groups that hush their own births. All together do.
fn finest_cut(rule: &Rule, mut crowds: Vec<Crowd>) -> Vec<Vec<usize>> {
    let mut islands: Vec<usize> = crowds.iter().flatten().map(|member| member.0).collect();
    islands.sort_unstable();
    islands.dedup();
    if islands.len() > MAX_ISLANDS_TO_CUT {
        return vec![islands];
    }
    crowds
        .iter_mut()
        .flatten()
        .for_each(|member| member.0 = islands.partition_point(|&other| other < member.0));
    let mut best = vec![islands.clone()];
    let mut cuts = vec![(Groups::new(islands.len()), islands.len())];
    for _ in 0..MAX_CUTS_TRIED {
        let Some((mut cut, count)) = cuts.pop() else { break };
        if count <= best.len() {
            continue;
        }
        let repairs = crowds.iter().filter_map(|crowd| unhushed(rule, &mut cut, crowd));
        match repairs.min_by_key(|(_, helpers)| helpers.len()) {
            None => best = gather(&mut cut, islands.iter().copied().enumerate()),
            Some((needy, helpers)) => cuts.extend(helpers.into_iter().map(|(helper, _)| {
                let mut repaired = cut.clone();
                repaired.union(needy, helper);
                (repaired, count - 1)
            })),
        }
    }
    best
}
