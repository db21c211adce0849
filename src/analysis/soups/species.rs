//! The shapes that soups leave, and what is known of each.

use std::rc::Rc;
use std::sync::Arc;

use hashbrown::HashMap;
use indexmap::IndexSet;

use crate::analysis::analyser::Analyser;
use crate::analysis::census::{Object, objects_of};
use crate::engine::strips::{Figure, Place};
use crate::geometry::Rect;
use crate::motion::{Orbit, Part, Track};
use crate::pattern::Blocks;
use crate::{Grid, Result};

/// A catalogue with more shapes or names than this is started anew.
const MAX_ENTRIES: usize = 1 << 14;

/// An orbit in open space, with its phases as figures.
pub(super) struct Species {
    pub orbit: Arc<Orbit>,
    phases: Box<[(Place, Box<[u64]>)]>,
    pub objects: Rc<[Object]>,
    /// The objects' names, as indices in [`Bestiary::names`].
    pub names: Box<[usize]>,
}

/// A species that has its first phase at time `start`, moved to `origin`.
#[derive(Clone)]
pub(super) struct Specimen {
    pub species: Rc<Species>,
    origin: Place,
    start: i32,
}

impl Specimen {
    #[inline]
    pub fn figure(&self, time: i32) -> Figure<'_> {
        let (age, period) = (time - self.start, self.species.phases.len() as i32);
        let (periods, phase) =
            if period == 1 { (age, 0) } else { (age.div_euclid(period), age.rem_euclid(period)) };
        let ((corner, rows), shift) = (&self.species.phases[phase as usize], self.species.orbit.cycle.shift);
        Figure {
            corner: [0, 1].map(|axis| self.origin[axis] + corner[axis] + periods * shift[axis] as i32),
            rows,
        }
    }

    pub fn track(&self) -> Track {
        let Orbit { hull, velocity, .. } = *self.species.orbit;
        Track { frame: hull.shifted(self.origin.map(i128::from)), velocity, start: self.start.into() }
    }

    pub fn part(&self) -> Part {
        Part::new(self.species.orbit.clone(), self.origin.map(i128::from)).delayed(self.start.into())
    }

    pub fn is_ship(&self) -> bool {
        self.species.orbit.is_ship()
    }
}

#[derive(Default)]
pub(super) struct Bestiary {
    /// Each has the shape at time 0, with its corner at the origin.
    known: HashMap<Box<[u64]>, Specimen>,
    /// The same for the shapes that [fit a word](Figure::packed).
    small: HashMap<u64, Specimen>,
    pub names: IndexSet<String>,
}

impl Bestiary {
    /// Only while no specimen is in use.
    pub fn trim(&mut self) {
        if (self.known.len() + self.small.len()).max(self.names.len()) > MAX_ENTRIES {
            *self = Self::default();
        }
    }

    /// What a figure is from `time` on, if its shape is known.
    #[inline]
    pub fn recall(&self, figure @ Figure { corner, rows }: Figure<'_>, time: i32) -> Option<Specimen> {
        let known = figure.packed().map_or_else(|| self.known.get(rows), |word| self.small.get(&word));
        let Specimen { species, origin, start } = known?.clone();
        Some(Specimen {
            species,
            origin: [origin[0] + corner[0], origin[1] + corner[1]],
            start: start + time,
        })
    }

    /// The same, but an unknown shape is given so many rounds to repeat.
    #[inline]
    pub fn identify(
        &mut self,
        analyser: &mut Analyser<'_>,
        figure: Figure<'_>,
        time: i32,
        rounds: u128,
    ) -> Result<Option<Specimen>> {
        match self.recall(figure, time) {
            None => Ok(self.learn(analyser, figure, rounds)?.and_then(|()| self.recall(figure, time))),
            known => Ok(known),
        }
    }

    fn learn(&mut self, analyser: &mut Analyser<'_>, figure: Figure<'_>, rounds: u128) -> Result<Option<()>> {
        // The figure's cells have their corner at the origin, and so has an orbit in open space.
        let Some(part) = analyser.identify(&figure.cells(), [Grid::INFINITE; 2], rounds)? else {
            return Ok(None);
        };
        let phases =
            (0..part.orbit.cycle.period).map(|phase| part.orbit.read(analyser, phase, as_rows).transpose());
        let Some(phases) = phases.collect::<Option<Result<_>>>().transpose()? else { return Ok(None) };
        let objects = objects_of(analyser, &part.orbit)?;
        let names =
            objects.iter().map(|object| self.names.insert_full(object.name.text().to_owned()).0).collect();
        let species = Rc::new(Species { orbit: part.orbit, phases, objects, names });
        for (phase, (corner, rows)) in (0..).zip(&species.phases) {
            let specimen =
                Specimen { species: species.clone(), origin: corner.map(|edge| -edge), start: -phase };
            match (Figure { corner: *corner, rows }).packed() {
                Some(word) => self.small.entry(word).or_insert(specimen),
                None => self.known.entry(rows.clone()).or_insert(specimen),
            };
        }
        Ok(Some(()))
    }
}

/// The corner and the rows of a figure, unless the cells are too wide for one.
fn as_rows(cells: &Blocks) -> Option<(Place, Box<[u64]>)> {
    let bounds @ Rect { top, left, .. } =
        cells.bounds().filter(|bounds| bounds.cols() <= Figure::MAX_COLS as i128)?;
    let mut rows = vec![0; bounds.rows() as usize];
    cells.to_cells().into_iter().for_each(|[row, col]| rows[(row - top) as usize] |= 1 << (col - left));
    Some(([top as i32, left as i32], rows.into()))
}
