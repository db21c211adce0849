//! Rules. A rule is a table that gives the next state of a cell for each state of its 3×3 neighbourhood.

pub(crate) mod spelling;
pub(crate) mod suffix;
mod table;

pub(crate) use table::{CENTRE, Neighbourhood, OFFSETS, Table, neighbourhood};

use crate::geometry::Symmetry;
use crate::{Error, Result};

/// A Life-like rule: the neighbour counts at which a dead cell is born and a live one survives.
///
/// ```
/// let highlife = lifewarp::Rule::new([3, 6], [2, 3])?;
/// assert_eq!(highlife.to_string(), "B36/S23");
/// assert_eq!("23/36".parse::<lifewarp::Rule>()?, highlife);
/// # Ok::<(), lifewarp::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    /// The neighbourhoods whose centre is alive one step later. The empty one never is, so empty space
    /// stays empty.
    table: Table,
    family: Family,
}

/// The kind of a rule, with what spells it. Each engine says which kinds it can hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    LifeLike(Counts),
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

    /// The rule with these neighbour counts for birth and for survival.
    ///
    /// # Errors
    /// If a count exceeds 8, or `birth` holds 0.
    pub fn new(birth: impl IntoIterator<Item = u8>, survival: impl IntoIterator<Item = u8>) -> Result<Self> {
        let rule = Self::life_like(count_set(birth)?, count_set(survival)?);
        if rule.next(0) {
            let message = format!("B0 rules such as {rule} are not supported");
            return Err(Error::unsupported(message));
        }
        Ok(rule)
    }

    const fn life_like(birth: u16, survival: u16) -> Self {
        let (counts, mut table, mut cells) = (Counts { birth, survival }, Table::EMPTY, 0);
        while cells < Table::LEN {
            table.insert_if(cells, counts.next(cells & CENTRE != 0, (cells & !CENTRE).count_ones()));
            cells += 1;
        }
        Self { table, family: Family::LifeLike(counts) }
    }

    /// Whether the centre of these cells is alive one step later.
    #[inline]
    pub(crate) fn next(&self, cells: Neighbourhood) -> bool {
        self.table.contains(cells)
    }

    pub(crate) fn table(&self) -> Table {
        self.table
    }

    pub(crate) fn family(&self) -> Family {
        self.family
    }

    /// The turns and reflections of a pattern that do the same to its future. The identity comes first.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all().filter(|&symmetry| self.table.has_symmetry(symmetry)).collect()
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
