//! Proves that some cores repeat for ever, and that what they leave is never disturbed.
//!
//! Each core has a box, and a window around that which is wider by two periods at the speed of light. Both move with it.
//! Outside the boxes all cells belong to periodic parts. If the window is the same after a period, and the parts that cross it
//! come in unbroken chains, then the next period is given the same cells, and does the same.

use hashbrown::HashMap;

use super::cut::Cut;
use super::drift::Core;
use crate::analysis::analyser::Analyser;
use crate::geometry::{Point, Rect};
use crate::motion::{Constellation, Cycle, MIN_GAP, Part, Ribbon, Track, Velocity, cells_at};
use crate::pattern::Blocks;
use crate::{Grid, Kind, Result};

/// A box is at least so much wider than its core.
const MIN_SLACK: i128 = 8;

/// What a pattern does for ever, from some generation on, which is time 0 for its parts.
pub(in crate::analysis) struct Growth {
    pub(super) generation: u128,
    pub period: u128,
    pub(super) emitters: Vec<Emitter>,
    /// The parts that are in no chain.
    pub(super) litter: Vec<Part>,
}

pub(super) struct Emitter {
    pub cycle: Cycle,
    /// The cells in its box that belong to no chain.
    pub cells: Blocks,
    pub chains: Vec<Chain>,
    window: Track,
}

/// Equal parts, of which each was emitted a period before the next.
pub(super) struct Chain {
    pub youngest: Part,
    pub len: i128,
}

pub(super) enum Doubt {
    /// The chains are too short: a core is calm only so far out.
    Early { calm: i128, needed: i128 },
    /// Something may yet meet a chain or an emitter.
    Disturbed,
    /// Another cut may do better.
    Unclear,
}

/// What is emitted so many periods after `part`.
pub(super) fn sibling(part: &Part, Cycle { period, shift }: Cycle, periods: i128) -> Part {
    part.clone().delayed(periods * period as i128).shifted(shift.map(|shift| shift * periods))
}

impl Growth {
    fn active(&self) -> impl Iterator<Item = &Emitter> {
        self.emitters.iter().filter(|emitter| !emitter.chains.is_empty())
    }

    /// A gun beside a puffer or a rake is none of the kinds.
    pub fn kind(&self) -> Kind {
        let guns = self.active().filter(|emitter| emitter.cycle.shift == [0; 2]).count();
        match (guns, self.active().count() - guns) {
            (_, 0) => Kind::Gun,
            (0, _) if self.emitted().all(|part| part.orbit.is_ship()) => Kind::Rake,
            (0, _) => Kind::Puffer,
            _ => Kind::Unknown,
        }
    }

    /// In a period, unless its emitters move apart.
    pub fn shift(&self) -> Option<Point> {
        self.active().next().filter(|_| self.active().count() == 1).map(|emitter| emitter.cycle.shift)
    }

    /// What one period adds.
    pub fn emitted(&self) -> impl Iterator<Item = &Part> {
        self.emitters.iter().flat_map(|emitter| &emitter.chains).map(|chain| &chain.youngest)
    }
}

/// For a cut at some generation, and its cores.
pub(super) fn prove(
    analyser: &mut Analyser<'_>,
    cut: &Cut,
    generation: u128,
    cores: &[Core],
) -> Result<Result<Growth, Doubt>> {
    let is_escort = |part: &Part| cores.iter().any(|core| Velocity::of(core.cycle) == part.orbit.velocity);
    let sides = cut.parts.iter().filter(|part| !is_escort(part)).flat_map(|part| part.hull().size());
    // Holds a part and all that are near it.
    let elbow_room = 2 * (sides.max().unwrap_or(0) + MIN_GAP + 2);
    let (mut boxes, mut windows) = (Vec::new(), Vec::new());
    for &Core { cycle, bounds, calm } in cores {
        let light = cycle.period as i128 + cycle.shift[0].abs().max(cycle.shift[1].abs());
        let ring = 2 * (light + elbow_room);
        let slack = (calm - ring) / 2;
        if slack < MIN_SLACK + elbow_room {
            return Ok(Err(Doubt::Early { calm, needed: ring + 2 * (MIN_SLACK + elbow_room) }));
        }
        boxes.push(bounds.grown(slack));
        windows.push(bounds.grown(slack + ring));
    }

    let is_outer = |part: &&Part| !boxes.iter().any(|own: &Rect| own.contains(part.track().at(0)));
    let outer: Vec<&Part> = cut.parts.iter().filter(is_outer).collect();
    let mut unclaimed = HashMap::new();
    for (index, &part) in outer.iter().enumerate() {
        unclaimed.insert(cells_of(analyser, part)?, index);
    }
    let inner = cut
        .cells
        .combined(&cells_at(analyser, Grid::INFINITE, outer.iter().copied(), 0)?, |all, outer| all & !outer);
    let mut emitters = Vec::new();
    for ((&Core { cycle, .. }, own), window) in cores.iter().zip(boxes).zip(windows) {
        let chains = chains(analyser, (&outer, &mut unclaimed), cycle, window.grown(-elbow_room))?;
        let window = Track { frame: window, velocity: Velocity::of(cycle), start: 0 };
        emitters.push(Emitter { cycle, cells: inner.cropped(own), chains, window });
    }
    let mut litter = Vec::from_iter(unclaimed.into_values());
    litter.sort_unstable();
    let litter = litter.into_iter().map(|index| outer[index].clone()).collect();
    let growth = Growth { generation, period: cores[0].cycle.period, emitters, litter };
    let windows = Vec::from_iter(growth.emitters.iter().map(|emitter| vec![Ribbon::single(emitter.window)]));
    if growth.active().next().is_none() || !are_unbroken(&growth, &windows) {
        return Ok(Err(if cores.len() > 1 { Doubt::Disturbed } else { Doubt::Unclear }));
    } else if !is_undisturbed(&growth, &windows) {
        return Ok(Err(Doubt::Disturbed));
    }
    // The parts that there are already leave each other alone, and so will those that are like them.
    let constellation = Constellation::new(analyser, Grid::INFINITE, outer.into_iter().cloned().collect())?;
    Ok(if constellation.end(analyser)?.is_none() { Ok(growth) } else { Err(Doubt::Disturbed) })
}

fn cells_of(analyser: &mut Analyser<'_>, part: &Part) -> Result<Blocks> {
    cells_at(analyser, Grid::INFINITE, [part], 0)
}

/// Claims the chains whose youngest members lie within `area`.
fn chains(
    analyser: &mut Analyser<'_>,
    (parts, unclaimed): (&[&Part], &mut HashMap<Blocks, usize>),
    cycle: Cycle,
    area: Rect,
) -> Result<Vec<Chain>> {
    let mut chains = Vec::new();
    for &part in parts.iter().filter(|part| area.contains(part.track().at(0))) {
        if !unclaimed.contains_key(&cells_of(analyser, &sibling(part, cycle, 1))?) {
            chains.push(Chain { youngest: part.clone(), len: 0 });
        }
    }
    for Chain { youngest, len } in &mut chains {
        while unclaimed.remove(&cells_of(analyser, &sibling(youngest, cycle, -*len))?).is_some() {
            *len += 1;
        }
    }
    Ok(chains)
}

/// In lists of ribbons that are alike.
fn sorted(ribbons: impl Iterator<Item = Ribbon>) -> Vec<Vec<Ribbon>> {
    let mut lists: Vec<Vec<Ribbon>> = Vec::new();
    for ribbon in ribbons {
        match lists.iter_mut().find(|list| list[0].is_like(&ribbon)) {
            Some(list) => list.push(ribbon),
            None => lists.push(vec![ribbon]),
        }
    }
    lists
}

/// Whether no window will ever see the end of one of its chains.
fn are_unbroken(growth: &Growth, windows: &[Vec<Ribbon>]) -> bool {
    growth.emitters.iter().zip(windows).all(|(Emitter { cycle, chains, .. }, window)| {
        let gaps =
            chains.iter().map(|chain| Ribbon::single(sibling(&chain.youngest, *cycle, -chain.len).track()));
        !sorted(gaps).iter().any(|gaps| Ribbon::any_meet(gaps, window))
    })
}

/// Whether each window will have only its own chains, and no chain will come near a part of another velocity.
fn is_undisturbed(Growth { emitters, litter, period, .. }: &Growth, windows: &[Vec<Ribbon>]) -> bool {
    let litter = sorted(litter.iter().map(|part| Ribbon::single(part.track())));
    let ribbons = Vec::from_iter(emitters.iter().map(|emitter| {
        let ribbon = |chain: &Chain| {
            Ribbon::endless(
                chain.youngest.track(),
                emitter.window.velocity,
                (1 - chain.len) * *period as i128,
            )
        };
        sorted(emitter.chains.iter().map(ribbon))
    }));
    let is_private = |index: usize| {
        let others = (0..emitters.len()).filter(|&other| other != index);
        let mut strangers =
            others.flat_map(|other| ribbons[other].iter().chain([&windows[other]])).chain(&litter);
        !strangers.any(|list| Ribbon::any_meet(list, &windows[index]))
    };
    let chains = Vec::from_iter(ribbons.iter().flatten());
    let is_clear = |index: usize| {
        let (own, others) = (chains[index], chains[..index].iter().copied().chain(&litter));
        !others.filter(|other| other[0].velocity != own[0].velocity).any(|other| Ribbon::any_meet(own, other))
    };
    (0..emitters.len()).all(is_private) && (0..chains.len()).all(is_clear)
}
