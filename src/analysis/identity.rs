//! What a pattern is.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::ControlFlow;

use super::Kind;
use super::analyser::{Analyser, analyse};
use super::apgcode::code_of;
use super::census::{Settled, take_census};
use super::fate::{Fate, Inquiry};
use super::growth::{Growth, onset};
use super::names::MAX_NAMED_CELLS;
use crate::motion::{Cycle, Simulator, Velocity};
use crate::pattern::Blocks;
use crate::universe::common_name;
use crate::{Grid, Options, Progress, Result, Universe};

/// On the plane, a pattern that has grown past this many cells, and past so many times its first population, is given up.
const MIN_CEILING: u128 = 1 << 20;
const MAX_GROWTH: u128 = 8;
/// A period is stepped through if its cells add up to no more than this, which takes a few seconds.
const MAX_MEASURED_CELLS: u128 = 1 << 30;
/// Each step of it counts as at least so many cells.
const CELLS_PER_STEP: u128 = 256;

/// What a pattern is, or becomes. See [`Universe::identify`]. A field that does not apply is `None`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Identity {
    /// What it is.
    pub kind: Kind,
    /// The first generation from which that holds.
    pub from: Option<u128>,
    /// Of the pattern, or of a gun's, puffer's or rake's whole cycle.
    pub period: Option<u128>,
    /// The rows and columns moved in a period.
    pub displacement: Option<(i64, i64)>,
    /// Such as `c/4 diagonal`, `2c/7 orthogonal` or `(2,1)c/6`.
    pub speed: Option<String>,
    /// Of a still life, oscillator or spaceship as a whole, unless it is too large or needs a wall.
    pub apgcode: Option<String>,
    /// Its common name, such as `loaf`.
    pub name: Option<String>,
    /// The least and the greatest over a period.
    pub population: Option<(u128, u128)>,
    /// The mean number of cells that change in a step.
    pub heat: Option<f64>,
    /// The share of the cells ever alive that change.
    pub volatility: Option<f64>,
    /// How many of each object a gun, puffer or rake adds in a period, by apgcode.
    pub emits: Option<BTreeMap<String, u64>>,
    /// The objects of what has settled: those of [`Settled::census`] and [`Settled::wall_census`].
    pub census: Option<BTreeMap<String, u64>>,
    /// If the kind is unknown, the generation up to which the pattern was followed.
    pub bound: Option<u128>,
}

impl Universe {
    /// Finds what the pattern is, or becomes within `max_steps` steps.
    ///
    /// Every kind but [`Kind::Unknown`] is proved cell for cell, which may take a look beyond `max_steps`.
    ///
    /// ```
    /// use lifewarp::{Grid, Kind, Universe};
    ///
    /// let cells = [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)];
    /// let glider = Universe::new(Grid::INFINITE, cells)?.identify(1_000_000)?;
    /// assert_eq!((glider.kind, glider.period, glider.displacement), (Kind::Spaceship, Some(4), Some((1, 1))));
    /// assert_eq!((glider.name.as_deref(), glider.speed.as_deref()), (Some("glider"), Some("c/4 diagonal")));
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Universe::settle`].
    pub fn identify(&self, max_steps: u128) -> Result<Identity> {
        let unwatched = |_| ControlFlow::<Infallible>::Continue(());
        let ControlFlow::Continue(identity) = self.identify_watched(max_steps, &Options::new(), unwatched)?;
        Ok(identity)
    }

    /// As [`Universe::identify`], with these options, and with a `watch` as for [`Universe::settle_watched`].
    ///
    /// # Errors
    /// As [`Universe::settle`].
    pub fn identify_watched<B>(
        &self,
        max_steps: u128,
        options: &Options,
        mut watch: impl FnMut(Progress) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B, Identity>> {
        let bound = self.generation().saturating_add(max_steps);
        let fate = if self.grid().size().is_some() {
            let settled = self.settle_watched(max_steps, options, &mut watch)?;
            settled.map_continue(|settled| settled.map_or(Fate::Unknown(bound), Fate::Settled))
        } else {
            let max_population = MIN_CEILING.max(self.population().saturating_mul(MAX_GROWTH));
            analyse(self, options, &mut watch, |analyser| {
                Inquiry { start: self, max_steps, max_population, is_soup: false, options }.fate(analyser)
            })?
        };
        let fate = match fate {
            ControlFlow::Continue(fate) => fate,
            ControlFlow::Break(reason) => return Ok(ControlFlow::Break(reason)),
        };
        analyse(self, options, watch, |analyser| match fate {
            Fate::Settled(settled) => of_settled(analyser, self, settled),
            Fate::Repeats(from, Cycle { period, shift: [rows, cols] }) => {
                let moved = (rows as i64, cols as i64);
                let mut identity =
                    Identity::new(kind_of(period, moved), Some(from), Some(period), Some(moved));
                let universe = analyser.advanced(self, from - self.generation())?;
                let cells = analyser.blocks_of(&universe)?;
                measure(analyser, &cells, period, &mut identity).map(|()| identity)
            }
            Fate::Grows(growth) => {
                Ok(of_growth(analyser, self, &growth, max_steps)?.unwrap_or(Identity::unknown(bound)))
            }
            Fate::Unknown(reached) => Ok(Identity::unknown(reached)),
        })
    }
}

impl Identity {
    fn new(kind: Kind, from: Option<u128>, period: Option<u128>, displacement: Option<(i64, i64)>) -> Self {
        let (apgcode, name, population, heat, volatility, emits, census, bound) = Default::default();
        let speed = period.zip(displacement).and_then(|(period, moved)| speed(cycle(period, moved)));
        Self {
            kind,
            from,
            period,
            displacement,
            speed,
            apgcode,
            name,
            population,
            heat,
            volatility,
            emits,
            census,
            bound,
        }
    }

    fn unknown(bound: u128) -> Self {
        Self { bound: Some(bound), ..Self::new(Kind::Unknown, None, None, None) }
    }
}

fn cycle(period: u128, (rows, cols): (i64, i64)) -> Cycle {
    Cycle { period, shift: [rows.into(), cols.into()] }
}

/// In lowest terms.
fn speed(cycle: Cycle) -> Option<String> {
    let Velocity { shift, time } = Velocity::of(cycle);
    let (major, minor) = (shift[0].abs().max(shift[1].abs()), shift[0].abs().min(shift[1].abs()));
    let unless_one =
        |number: i128, prefix: &str| if number == 1 { String::new() } else { format!("{prefix}{number}") };
    let direction = match minor {
        _ if major == 0 => return None,
        0 => "orthogonal",
        _ if minor == major => "diagonal",
        _ => return Some(format!("({major},{minor})c/{time}")),
    };
    Some(format!("{}c{} {direction}", unless_one(major, ""), unless_one(time, "/")))
}

fn of_growth(
    analyser: &mut Analyser<'_>,
    start: &Universe,
    growth: &Growth,
    max_steps: u128,
) -> Result<Option<Identity>> {
    let steps = (growth.kind() != Kind::Unknown).then(|| onset(analyser, start, growth)).transpose()?;
    let Some(from) =
        steps.filter(|&steps| steps <= max_steps).and_then(|steps| start.generation().checked_add(steps))
    else {
        return Ok(None);
    };
    let emits = take_census(analyser, &Vec::from_iter(growth.emitted().cloned()), 0, 0)?.census;
    let displacement = growth.shift().map(|[rows, cols]| (rows as i64, cols as i64));
    Ok(Some(Identity {
        emits: Some(emits),
        ..Identity::new(growth.kind(), Some(from), Some(growth.period), displacement)
    }))
}

/// Of cells that repeat as a whole.
fn kind_of(period: u128, displacement: (i64, i64)) -> Kind {
    match (period, displacement) {
        (1, (0, 0)) => Kind::StillLife,
        (_, (0, 0)) => Kind::Oscillator,
        _ => Kind::Spaceship,
    }
}

fn is_measured(period: u128, population: u128) -> bool {
    period.saturating_mul(population.max(CELLS_PER_STEP)) <= MAX_MEASURED_CELLS
}

fn of_settled(analyser: &mut Analyser<'_>, start: &Universe, settled: Settled) -> Result<Identity> {
    let Settled { lifespan, period, displacement, population, mut census, wall_census } = settled;
    let (is_free, objects) =
        (wall_census.is_empty(), census.values().chain(wall_census.values()).sum::<u64>());
    let kind = match displacement {
        _ if population == 0 && period == 1 => Kind::Empty,
        Some(moved) => kind_of(period, moved),
        // A seam turns it.
        None if objects == 1 => Kind::Spaceship,
        None => Kind::Constellation,
    };
    let mut identity = Identity::new(kind, Some(lifespan), Some(period), displacement);
    identity.apgcode = census.keys().find(|code| objects == 1 && !code.starts_with("ov_")).cloned();
    if is_measured(period, population) && analyser.check_room(population).is_ok() {
        let universe = analyser.advanced(start, lifespan - start.generation())?;
        let cells = analyser.blocks_of(&universe)?;
        measure(analyser, &cells, period, &mut identity)?;
        if let Some(moved) =
            displacement.filter(|_| is_free && objects != 1 && period * population <= MAX_NAMED_CELLS)
        {
            identity.apgcode = code_in_open_space(analyser, &cells, cycle(period, moved))?;
        }
    }
    identity.name = identity.apgcode.as_deref().and_then(common_name).map(str::to_owned);
    census.extend(wall_census);
    Ok(Identity { census: Some(census), ..identity })
}

/// `None` if the cells need their grid's seams.
fn code_in_open_space(analyser: &mut Analyser<'_>, cells: &Blocks, cycle: Cycle) -> Result<Option<String>> {
    if cells.is_empty() {
        return Ok((!analyser.context.rule().has_b0()).then(|| "xs0_0".into()));
    }
    let cells =
        Blocks::from_cells(&analyser.context.grid.lifted(&cells.to_cells()), analyser.context.workers);
    let is_free = Cycle::lasting(analyser, &cells, Grid::INFINITE, cycle.period)? == Some(cycle);
    if is_free { code_of(analyser, cells, cycle) } else { Ok(None) }
}

/// Steps through a period, for the population, the heat and the volatility, unless that would take long.
fn measure(analyser: &mut Analyser<'_>, first: &Blocks, period: u128, identity: &mut Identity) -> Result<()> {
    if !is_measured(period, first.population()) {
        return Ok(());
    }
    let (mut now, mut rotor) = (first.clone(), Blocks::default());
    let (mut least, mut greatest, mut changes) = (first.population(), first.population(), 0);
    analyser.load(first, analyser.context.grid)?;
    for _ in 0..period {
        analyser.advance(1)?;
        let before = std::mem::replace(&mut now, analyser.cells()?);
        let (changed, population) = (now.combined(&before, |a, b| a ^ b), now.population());
        (least, greatest, changes) =
            (least.min(population), greatest.max(population), changes + changed.population());
        if identity.kind == Kind::Oscillator {
            rotor = rotor.combined(&changed, |a, b| a | b);
        }
        analyser.account(now.len())?;
    }
    (identity.population, identity.heat) = (Some((least, greatest)), Some(changes as f64 / period as f64));
    identity.volatility = match identity.kind {
        Kind::StillLife | Kind::Oscillator => {
            Some(rotor.population() as f64 / rotor.combined(first, |a, b| a | b).population() as f64)
        }
        // Each of its cells is left behind in the end.
        Kind::Spaceship => Some(1.0),
        _ => None,
    };
    Ok(())
}
