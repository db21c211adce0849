//! Rules. A rule is a table that gives the next state of a cell for each state of its 3×3 neighbourhood.

mod hensel;
mod notation;
pub(crate) mod spelling;
pub(crate) mod suffix;
mod table;

use notation::{Notation, Shape};
pub(crate) use table::{CENTRE, Neighbourhood, OFFSETS, Table, neighbourhood};

use crate::error::Remedy;
use crate::geometry::Symmetry;
use crate::{Error, Grid, Result};

/// How a cell's next state follows from its own and those of its eight neighbours.
///
/// It is made from neighbour counts, or parsed from any of Golly's spellings for two states. Rules are equal if
/// they are written back alike, so Life as a `MAP` is not [`Rule::LIFE`], though it runs as fast.
///
/// ```
/// use lifewarp::Rule;
///
/// let highlife = Rule::new([3, 6], [2, 3])?;
/// assert_eq!(highlife.to_string(), "B36/S23");
/// assert_eq!("23/36".parse::<Rule>()?, highlife);
/// assert_eq!("b2cekin_s12".parse::<Rule>()?.to_string(), "B2-a/S12");
/// # Ok::<(), lifewarp::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    /// The neighbourhoods whose centre is alive one step later.
    table: Table,
    notation: Notation,
}

/// Bit `n` of each is set if a cell with `n` live neighbours is born, or survives.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Counts {
    pub birth: u16,
    pub survival: u16,
}

impl Counts {
    /// Whether a cell is alive one step later.
    pub const fn next(self, alive: bool, neighbours: u32) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }
}

impl Rule {
    /// Conway's Game of Life, B3/S23.
    pub const LIFE: Self = Self::life_like(0b1000, 0b1100);
    pub(crate) const HIGHLIFE: Self = Self::life_like(0b100_1000, 0b1100);
    pub(crate) const DAY_AND_NIGHT: Self = Self::life_like(0b1_1100_1000, 0b1_1101_1000);

    /// The Life-like rule with these neighbour counts for birth and for survival. With birth at 0 it runs only
    /// on finite grids.
    ///
    /// # Errors
    /// If a count exceeds 8.
    pub fn new(birth: impl IntoIterator<Item = u8>, survival: impl IntoIterator<Item = u8>) -> Result<Self> {
        Ok(Self::life_like(count_set(birth)?, count_set(survival)?))
    }

    const fn life_like(birth: u16, survival: u16) -> Self {
        let (counts, mut table, mut cells) = (Counts { birth, survival }, Table::EMPTY, 0);
        while cells < Table::LEN {
            table.insert_if(cells, counts.next(cells & CENTRE != 0, (cells & !CENTRE).count_ones()));
            cells += 1;
        }
        Self { table, notation: Notation::Lists(Shape::Moore) }
    }

    /// Whether the centre of these cells is alive one step later.
    #[inline]
    pub(crate) fn next(&self, cells: Neighbourhood) -> bool {
        self.table.contains(cells)
    }

    pub(crate) fn table(&self) -> Table {
        self.table
    }

    /// Its counts, if it only counts the eight neighbours, however it is spelt.
    pub(crate) fn counts(&self) -> Option<Counts> {
        let [birth, survival] = [0, CENTRE].map(|centre| {
            let neighbours =
                |count: u16| ((1 << count) - 1) % CENTRE + ((1 << count) - 1) / CENTRE * 2 * CENTRE;
            (0..=8).map(|count| u16::from(self.next(centre | neighbours(count))) << count).sum()
        });
        (Self::life_like(birth, survival).table == self.table).then_some(Counts { birth, survival })
    }

    /// The cells that its spelling counts as neighbours.
    #[cfg(feature = "render")]
    pub(crate) fn neighbours(&self) -> Neighbourhood {
        match self.notation {
            Notation::Lists(shape) | Notation::Map(shape) => shape.neighbours(),
            Notation::Wolfram(_) => Shape::Moore.neighbours(),
        }
    }

    /// Whether cells are born with no neighbour. Otherwise empty space stays empty, as all sparse methods need.
    #[inline]
    pub(crate) fn has_b0(&self) -> bool {
        self.next(0)
    }

    /// Fails if the rule cannot run on the grid.
    pub(crate) fn check_grid(&self, grid: Grid) -> Result<()> {
        if !self.has_b0() || grid.size().is_some() {
            return Ok(());
        }
        let message = format!("B0 rules are not supported on an infinite grid, which {self} would fill");
        Err(Error::unsupported(message).with_remedy(Remedy::GiveSize))
    }

    pub(crate) fn has_symmetry(&self, symmetry: Symmetry) -> bool {
        self.notation == Notation::Lists(Shape::Moore) || self.table.has_symmetry(symmetry)
    }

    /// Whether cells go on across the grid's seams as they would on the plane, however those turn them.
    pub(crate) fn suits_seams_of(&self, grid: Grid) -> bool {
        grid.turns().all(|turn| self.has_symmetry(turn))
    }

    /// The turns and reflections of a pattern that do the same to its future. The identity comes first.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all().filter(|&symmetry| self.has_symmetry(symmetry)).collect()
    }
}

fn count_set(counts: impl IntoIterator<Item = u8>) -> Result<u16> {
    counts.into_iter().try_fold(0, |set, count| match count {
        0..=8 => Ok(set | 1 << count),
        _ => Err(Error::input(format!("a cell has at most 8 neighbours, found {count}"))),
    })
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}
