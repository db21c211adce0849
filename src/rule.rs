//! Life-like rules.

use std::fmt;

use crate::{Error, ErrorKind, Result};

/// A Life-like rule: the neighbour counts at which a dead cell is born and a live one survives.
///
/// ```
/// let highlife = lifewarp::Rule::new([3, 6], [2, 3])?;
/// assert_eq!(highlife.to_string(), "B36/S23");
/// # Ok::<(), lifewarp::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    /// Bit `n` is set if `n` neighbours give a birth. Bit 0 never is, so empty space stays empty.
    birth: u16,
    survival: u16,
}

impl Rule {
    /// Conway's Game of Life, B3/S23.
    pub const LIFE: Self = Self { birth: 0b1000, survival: 0b1100 };
    pub(crate) const HIGHLIFE: Self = Self { birth: 0b100_1000, survival: 0b1100 };
    pub(crate) const DAY_AND_NIGHT: Self = Self { birth: 0b1_1100_1000, survival: 0b1_1101_1000 };

    /// The rule with these neighbour counts for birth and for survival.
    ///
    /// # Errors
    /// If a count exceeds 8, or `birth` holds 0.
    pub fn new(birth: impl IntoIterator<Item = u8>, survival: impl IntoIterator<Item = u8>) -> Result<Self> {
        let rule = Self { birth: count_set(birth)?, survival: count_set(survival)? };
        if rule.next(false, 0) {
            return Err(Error::new(
                ErrorKind::Unsupported,
                format!("B0 rules such as {rule} are not supported"),
            ));
        }
        Ok(rule)
    }

    /// Whether a cell with this many live neighbours is alive one step later.
    #[inline]
    pub(crate) fn next(self, alive: bool, neighbours: u32) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }
}

fn count_set(counts: impl IntoIterator<Item = u8>) -> Result<u16> {
    counts.into_iter().try_fold(0, |set, count| match count {
        0..=8 => Ok(set | 1 << count),
        _ => Err(Error::new(ErrorKind::Input, format!("a cell has at most 8 neighbours, found {count}"))),
    })
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (prefix, alive) in [("B", false), ("/S", true)] {
            f.write_str(prefix)?;
            (0..=8).filter(|&count| self.next(alive, count)).try_for_each(|count| write!(f, "{count}"))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
