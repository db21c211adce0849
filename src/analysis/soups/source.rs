//! The soups of a search, by number.

use crate::engine::strips::{Field, Figure};
use crate::pattern::{Rows, Soup};
use crate::{Grid, Result, Rule, SoupSymmetry, Universe};

/// A larger soup seldom stays within a field.
const MAX_SIDE: usize = 256;
const BAND: usize = 32;

pub(super) struct Source {
    pub grid: Grid,
    pub rule: Rule,
    pub recipe: Recipe,
}

pub(super) enum Recipe {
    Catagolue {
        root: String,
        symmetry: SoupSymmetry,
    },
    /// Like this one, with the number as the seed.
    Seeded(Soup),
}

impl Source {
    fn size(&self) -> [usize; 2] {
        match &self.recipe {
            Recipe::Catagolue { symmetry, .. } => symmetry.size(),
            Recipe::Seeded(soup) => {
                soup.rect().size().map(|side| usize::try_from(side).unwrap_or(usize::MAX))
            }
        }
    }

    pub(super) fn suits_fields(&self) -> bool {
        self.grid.is_plane() && self.size().iter().all(|&side| side <= MAX_SIDE)
    }

    /// Puts a soup in the middle of an empty field.
    pub(super) fn fill(&self, number: u64, field: &mut Field) {
        let size @ [height, width] = self.size();
        let [top, left] = [0, 1].map(|axis| Field::CENTRE[axis] - size[axis] as i32 / 2);
        let mut add =
            |first: usize, rows: &[u64]| field.toggle(Figure { corner: [top, left + first as i32], rows });
        match &self.recipe {
            Recipe::Catagolue { root, symmetry } => {
                symmetry.lay_out([root, itoa::Buffer::new().format(number)], add)
            }
            Recipe::Seeded(soup) => {
                let (soup, rows) = (soup.with_seed(number), &mut [0; MAX_SIDE][..height]);
                for first in (0..width).step_by(BAND) {
                    let mask = (1 << BAND.min(width - first)) - 1;
                    (0..height)
                        .for_each(|row| rows[row] = soup.word_at(row, first / 64) >> (first % 64) & mask);
                    add(first, rows);
                }
            }
        }
    }

    pub(super) fn universe(&self, number: u64) -> Result<Universe> {
        let universe = match &self.recipe {
            Recipe::Catagolue { root, symmetry } => {
                Universe::catagolue_soup(&format!("{root}{number}"), *symmetry)
            }
            Recipe::Seeded(soup) => {
                Universe::from_pattern(self.grid, crate::pattern::Pattern::Soup(soup.with_seed(number)))?
            }
        };
        Ok(universe.with_rule(self.rule))
    }

    /// How a message names a soup.
    pub(super) fn name(&self, number: u64) -> String {
        match self.recipe {
            Recipe::Catagolue { .. } => format!("soup {number}"),
            Recipe::Seeded(_) => format!("seed {number}"),
        }
    }
}
