//! A random pattern, kept as its recipe. `docs/soups.md` specifies the generator, which never changes.

use super::{Rows, check_sides};
use crate::geometry::Rect;
use crate::{Error, ErrorKind, Result};

const MAX_CELLS: u128 = 1 << 48;
/// Engines make a row whole, so its length is bounded apart from the area.
const MAX_COLUMNS: u64 = 1 << 32;

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Soup {
    rows: u64,
    cols: u64,
    /// A cell is alive if its 64-bit random number is below this, which is 2⁶⁴ at density 1.
    threshold: u128,
    seed: u64,
}

/// Output number `index`, from 0, of SplitMix64.
#[inline]
fn splitmix(seed: u64, index: u64) -> u64 {
    let z = seed.wrapping_add((index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}

impl Soup {
    pub fn new(rows: u64, cols: u64, density: f64, seed: u64) -> Result<Self> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::input(format!("a density is from 0 to 1, found {density}")));
        }
        let threshold = (density * 2f64.powi(64)) as u128;
        if rows == 0 || cols == 0 || threshold == 0 {
            return Ok(Self { rows: 0, cols: 0, threshold, seed });
        }
        if u128::from(rows) * u128::from(cols) > MAX_CELLS || cols > MAX_COLUMNS {
            let message = format!("a soup has at most 2^48 cells and 2^32 columns, found {rows}x{cols}");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let soup = Self { rows, cols, threshold, seed };
        check_sides(soup.rect()).map(|()| soup)
    }

    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The share of its rectangle that is expected to be alive.
    pub fn density(&self) -> f64 {
        self.threshold as f64 / 2f64.powi(64)
    }

    pub fn population(&self) -> u128 {
        let (mut words, mut count) = (Vec::new(), 0);
        for row in 0..self.height() {
            self.for_each_part(row, &mut words, &mut |_, part| {
                count += u128::from(crate::simd::count_ones(part))
            });
        }
        count
    }

    /// Compares 64 cells' numbers with the threshold from the top bit down, and stops once all are
    /// decided: after one draw at density 1/2, and after about seven at worst on average.
    #[inline]
    fn word(&self, row_seed: u64, index: u64) -> u64 {
        let (mut alive, mut undecided) = (0, u64::MAX);
        let (mut threshold, mut draw) = (self.threshold as u64, 64 * index);
        while threshold != 0 && undecided != 0 {
            let (wanted, random) = ((threshold as i64 >> 63) as u64, splitmix(row_seed, draw));
            alive |= undecided & wanted & !random;
            undecided &= !(wanted ^ random);
            (threshold, draw) = (threshold << 1, draw + 1);
        }
        alive
    }

    /// Word `index` of a row. Bits beyond the last column are arbitrary.
    #[inline]
    pub fn word_at(&self, row: usize, index: usize) -> u64 {
        if self.threshold >> 64 == 1 {
            return u64::MAX;
        }
        self.word(splitmix(splitmix(self.seed, 0), row as u64), index as u64)
    }
}

impl Rows for Soup {
    fn rect(&self) -> Rect {
        Rect::at(0, 0, self.rows.into(), self.cols.into())
    }

    fn read_part(&self, index: usize, first: usize, words: &mut [u64]) {
        let row_seed = splitmix(splitmix(self.seed, 0), index as u64);
        if self.threshold >> 64 == 1 {
            words.fill(u64::MAX);
        } else {
            (first as u64..).zip(words.iter_mut()).for_each(|(i, word)| *word = self.word(row_seed, i));
        }
        let ends_row = first + words.len() == self.words_per_row();
        if let Some(last) = words.last_mut().filter(|_| ends_row) {
            *last &= u64::MAX >> (self.cols.wrapping_neg() % 64);
        }
    }
}
