//! Cuts the parts of a settled pattern into objects, and counts them.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use hashbrown::HashMap;
use num_integer::Integer;

use super::analyser::Analyser;
use super::lineage::Lineage;
use super::names::{MAX_NAMED_CELLS, Name, name};
use crate::geometry::point::minus;
use crate::geometry::{Point, Rect, Symmetry};
use crate::motion::{Constellation, Cycle, Orbit, Part, ROUND, Velocity, cells_at};
use crate::pattern::Blocks;
use crate::{Error, ErrorKind, Grid, Result, Rule};

/// An orbit of a greater [`Orbit::size`] is counted whole.
const MAX_SEPARATED_CELLS: u128 = 1 << 28;
const MAX_KNOWN_SHAPES: usize = 1 << 12;
const MAX_KNOWN_CELLS: u128 = 256;

/// What a pattern has become once nothing new can happen. See [`Universe::settle`](crate::Universe::settle).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Settled {
    /// The first generation from which every part is periodic and none will meet another or a wall.
    /// It counts from generation 0, as [`Run::advance_to`](crate::Run::advance_to) does, and is never before
    /// the generation that the search started from.
    pub lifespan: u128,
    /// The least common multiple of the parts' periods; 1 if there are none.
    pub period: u128,
    /// The rows and columns moved in a period, if all parts move alike and no seam turns them.
    pub displacement: Option<(i64, i64)>,
    /// The number of live cells at generation `lifespan`.
    pub population: u128,
    /// How many there are of each object, by its apgcode, such as `xs4_33` for a block. One that is too
    /// large to name starts with `ov_`.
    pub census: BTreeMap<String, u64>,
    /// The same for objects that last only against a wall or around a torus, by their RLE.
    pub wall_census: BTreeMap<String, u64>,
}

/// Something that lasts on its own, and has no pieces that do.
#[derive(Clone)]
pub(super) struct Object {
    pub name: Name,
    cycle: Cycle,
}

/// Cuts orbits into objects, under one rule.
struct Separator {
    rule: Rule,
    symmetries: Vec<Symmetry>,
    /// What small orbits in open space count as, by their first phase.
    known: HashMap<Blocks, Rc<[Object]>>,
}

thread_local! {
    /// Kept from one search to the next: naming a soup's few shapes anew would take longer than stepping it.
    static SEPARATOR: Cell<Option<Box<Separator>>> = const { Cell::new(None) };
}

pub(super) fn take_census(
    analyser: &mut Analyser<'_>,
    parts: &[Part],
    lifespan: u128,
    population: u128,
) -> Result<Settled> {
    let objects = parts.iter().map(|part| objects_of(analyser, &part.orbit)).collect::<Result<Vec<_>>>()?;
    sum_up(analyser.context.grid, objects.iter().flat_map(|own| &**own), lifespan, population)
}

/// The parts of a constellation that holds, but with those as one that may touch at some time. Which cells touch must not
/// depend on the phase in which the parts were found.
pub(super) fn joined(analyser: &mut Analyser<'_>, constellation: &Constellation) -> Result<Vec<Part>> {
    let (grid, mut parts) = (analyser.context.grid, Vec::new());
    for (period, members) in constellation.convoys() {
        let may_touch = |(index, a): (usize, &&Part)| {
            members[..index]
                .iter()
                .any(|b| a.orbit.is_ship() || grid.has_seams() || a.hull().gap(b.hull()) <= 0)
        };
        let size = members.iter().map(|part| part.orbit.population).sum::<u128>().saturating_mul(period);
        let mut whole = None;
        if period > 1 && size <= MAX_NAMED_CELLS && members.iter().enumerate().any(may_touch) {
            let cells = cells_at(analyser, grid, members.iter().copied(), 0)?.to_cells();
            whole = analyser.identify(&cells, [grid; 2], period / period.gcd(&ROUND))?;
        }
        match whole {
            Some(part) => parts.push(part),
            None => parts.extend(members.into_iter().cloned()),
        }
    }
    Ok(parts)
}

pub(super) fn objects_of(analyser: &mut Analyser<'_>, orbit: &Orbit) -> Result<Rc<[Object]>> {
    let mut separator = SEPARATOR.take().filter(|kept| kept.rule == *analyser.context.rule());
    let objects = separator
        .get_or_insert_with(|| Separator::new(*analyser.context.rule()).into())
        .objects(analyser, orbit);
    SEPARATOR.set(separator);
    objects
}

pub(super) fn sum_up<'o>(
    grid: Grid,
    objects: impl Iterator<Item = &'o Object>,
    lifespan: u128,
    population: u128,
) -> Result<Settled> {
    let too_large = |what: &str| Error::new(ErrorKind::Limit, format!("the pattern settles, but its {what}"));
    let (census, wall_census) = Default::default();
    let mut settled = Settled { lifespan, period: 1, displacement: None, population, census, wall_census };
    let (mut velocity, mut move_alike) = (None, true);
    for Object { name, cycle } in objects {
        let (counts, name) = match name {
            Name::Apgcode(code) => (&mut settled.census, code),
            Name::Rle(rle) => (&mut settled.wall_census, rle),
        };
        match counts.get_mut(name) {
            Some(count) => *count += 1,
            None => _ = counts.insert(name.clone(), 1),
        }
        let factor = cycle.period / cycle.period.gcd(&settled.period);
        settled.period =
            settled.period.checked_mul(factor).ok_or_else(|| too_large("period exceeds 2^128-1"))?;
        move_alike &= *velocity.get_or_insert(Velocity::of(*cycle)) == Velocity::of(*cycle);
    }
    // A seam that turns a ship changes its direction.
    let is_turned = grid.has_turning_seam();
    if move_alike && !(is_turned && velocity.is_some_and(|velocity| !velocity.is_still())) {
        let Velocity { shift, time } = velocity.unwrap_or(Velocity::STILL);
        let units = i128::try_from(settled.period / time as u128).unwrap_or(i128::MAX);
        let [rows, cols] = shift.map(|shift| i64::try_from(shift.saturating_mul(units)).ok());
        settled.displacement = Some(rows.zip(cols).ok_or_else(|| too_large("displacement exceeds 2^63-1"))?);
    }
    Ok(settled)
}

/// The names of a part's objects that at `time` have a cell beside `place`.
pub(super) fn names_near(
    analyser: &mut Analyser<'_>,
    part: &Part,
    time: i128,
    place: Point,
) -> Result<Vec<String>> {
    let mut objects = objects_of(analyser, &part.orbit)?.to_vec();
    let (grid, cells) =
        (analyser.context.grid.without_seams(), cells_at(analyser, Grid::INFINITE, [part], time)?);
    let is_near = |cells: &[Point]| cells.iter().any(|&cell| Rect::of_cell(cell).grown(1).has_cell(place));
    if !is_near(&cells.to_cells()) {
        objects.clear();
    } else if objects.len() > 1 {
        let period = part.orbit.cycle.period;
        let mut lineage = Lineage::new(grid, *analyser.context.rule(), cells.to_cells());
        (0..period).try_for_each(|_| lineage.step(analyser))?;
        lineage.close_cycle();
        objects.clear();
        for piece in lineage.objects() {
            let piece: Vec<Point> =
                piece.into_iter().map(|cell| minus(cell, part.orbit.cycle.shift)).collect();
            if is_near(&piece)
                && let Some(own) = analyser.identify(&piece, [grid; 2], period)?
            {
                objects.extend_from_slice(&objects_of(analyser, &own.orbit)?);
            }
        }
    }
    Ok(objects.into_iter().map(|object| object.name.text().to_owned()).collect())
}

impl Separator {
    fn new(rule: Rule) -> Self {
        Self { rule, symmetries: rule.symmetries(), known: HashMap::new() }
    }

    fn objects(&mut self, analyser: &mut Analyser<'_>, orbit: &Orbit) -> Result<Rc<[Object]>> {
        let is_kept = orbit.grid.is_plane() && orbit.size() <= MAX_KNOWN_CELLS;
        if let Some(objects) = is_kept.then(|| self.known.get(orbit.first())).flatten() {
            return Ok(objects.clone());
        }
        let objects: Rc<[Object]> = self.separate(analyser, orbit)?.into();
        if self.known.len() == MAX_KNOWN_SHAPES {
            self.known.clear();
        }
        self.known.extend(is_kept.then(|| (orbit.first().clone(), objects.clone())));
        Ok(objects)
    }

    fn whole(&self, analyser: &mut Analyser<'_>, orbit: &Orbit) -> Result<Object> {
        Ok(Object { name: name(analyser, orbit, &self.symmetries)?, cycle: orbit.cycle })
    }

    fn separate(&mut self, analyser: &mut Analyser<'_>, orbit: &Orbit) -> Result<Vec<Object>> {
        if orbit.size() > MAX_SEPARATED_CELLS || self.rule.has_b0() {
            return Ok(vec![self.whole(analyser, orbit)?]);
        }
        let mut lineage = Lineage::new(orbit.grid, self.rule, orbit.first().to_cells());
        (0..orbit.cycle.period).try_for_each(|_| lineage.step(analyser))?;
        lineage.close_cycle();
        let pieces = lineage.objects();
        let is_one = pieces.len() == 1;
        let mut found = Vec::new();
        for piece in pieces {
            let free =
                if is_one && orbit.grid.is_plane() { None } else { set_free(analyser, orbit, &piece)? };
            if let Some(part) = free {
                found.extend_from_slice(&self.objects(analyser, &part.orbit)?);
            } else if is_one {
                found.push(self.whole(analyser, orbit)?);
            } else {
                let piece = Blocks::from_cells(&piece, analyser.context.workers);
                let own = analyser.finder.orbit(analyser, piece, orbit.grid, orbit.cycle)?;
                found.push(self.whole(analyser, &own)?);
            }
        }
        Ok(found)
    }
}

/// A piece of an orbit as a part in open space, if it does there what it does in the orbit.
fn set_free(analyser: &mut Analyser<'_>, orbit: &Orbit, piece: &[Point]) -> Result<Option<Part>> {
    let (grid, rounds) = (orbit.grid, orbit.cycle.period / orbit.cycle.period.gcd(&ROUND));
    let Some(part) = analyser.identify(&grid.gathered(piece), [grid, Grid::INFINITE], rounds)? else {
        return Ok(None);
    };
    let is_free = match () {
        () if grid.as_torus().is_some() => {
            Constellation::new(analyser, grid, vec![part.clone()])?.end(analyser)?.is_none()
        }
        () if grid.has_seams() => is_free_of_seams(analyser, orbit, piece, &part)?,
        () => grid.allows_move(part.orbit.cycle.shift) && grid.is_clear(part.hull(), 0),
    };
    Ok(is_free.then_some(part))
}

/// Whether a piece, which is `part` in open space, is not changed by seams that may turn it or bring it near itself.
fn is_free_of_seams(
    analyser: &mut Analyser<'_>,
    orbit: &Orbit,
    piece: &[Point],
    part: &Part,
) -> Result<bool> {
    let (grid, rule) = (orbit.grid, *analyser.context.rule());
    if grid.allows_move(part.orbit.cycle.shift) && grid.is_clear(part.hull(), 1) {
        return Ok(true);
    } else if !rule.suits_seams_of(grid) || !grid.has_room_for(part.hull().grown(1)) {
        return Ok(false);
    }
    // A ship may yet meet itself at a corner.
    let mut lineage = Lineage::new(grid, rule, piece.to_vec());
    for time in (1..=orbit.cycle.period)
        .take_while(|_| part.orbit.is_ship() && grid.has_pole_in(grid.span().grown(1)))
    {
        lineage.step(analyser)?;
        if lineage.population() as u128 != part.population(analyser, time as i128)? {
            return Ok(false);
        }
    }
    Ok(true)
}
