//! Cuts a pattern into bands of rows, and says where its rows are crowded.

use std::ops::Range;

use super::{Bitmap, Block, Pattern, Rows, bitmap};
use crate::Result;
use crate::geometry::Rect;
use crate::sys::{Memory, Workers};

/// Below this, a soup's blocks take less memory than its bitmap.
const MIN_BITMAP_DENSITY: f64 = 1.0 / 400.0;
/// Rows of a bitmap that are read for each sample.
const ROWS_PER_SAMPLE: usize = 4;

fn across(rows: &Range<i128>) -> Rect {
    Rect { top: rows.start, bottom: rows.end, ..Block::REACH }
}

/// Some rows of a source.
struct Within<'a>(&'a dyn Rows, Rect);

impl Rows for Within<'_> {
    fn rect(&self) -> Rect {
        self.1
    }

    fn read_part(&self, index: usize, first: usize, words: &mut [u64]) {
        self.0.read_part((self.1.top - self.0.rect().top) as usize + index, first, words);
    }
}

impl Pattern {
    /// The cells in these rows.
    pub fn band(&self, rows: &Range<i128>, memory: &Memory, workers: &Workers) -> Result<Self> {
        let source: &dyn Rows = match self {
            Self::Blocks(blocks) => return Ok(Self::Blocks(blocks.cropped(across(rows)))),
            Self::Tree(tree) => return tree.cropped(across(rows), memory).map(Self::Tree),
            Self::Bitmap(bitmap) => bitmap,
            Self::Soup(soup) => soup,
        };
        let part = Within(source, source.rect().intersection(across(rows)));
        if part.rect().is_empty() {
            return Ok(Self::default());
        }
        if matches!(self, Self::Soup(soup) if soup.density() < MIN_BITMAP_DENSITY) {
            return bitmap::to_blocks(&part, memory, workers).map(Self::Blocks);
        }
        let mut copy = Bitmap::empty(part.rect(), memory)?;
        let lines = copy.words_mut().chunks_mut(part.words_per_row());
        lines.enumerate().for_each(|(index, words)| part.read_row(index, words));
        Ok(Self::Bitmap(copy))
    }

    /// As [`Self::band`], but a bitmap is not copied, and a tree stays one only if it is vast.
    pub fn into_band(self, rows: &Range<i128>, memory: &Memory, workers: &Workers) -> Result<Self> {
        match self {
            Self::Bitmap(bitmap) if bitmap.rect().overlaps(across(rows)) => {
                let rect = bitmap.rect().intersection(across(rows));
                Ok(Self::Bitmap(bitmap.into_rows(rect)))
            }
            whole => match whole.band(rows, memory, workers)? {
                Self::Tree(tree) if !tree.is_vast(1) => tree.to_blocks(memory, workers).map(Self::Blocks),
                band => Ok(band),
            },
        }
    }

    /// At most `count` rows, from the top, each of which stands for about as many cells as the others.
    pub fn sample_rows(&self, count: usize) -> Vec<i128> {
        let middles = |total: u128| {
            let count = total.min(count as u128);
            (0..count).map(move |index| (2 * index + 1) * total / (2 * count))
        };
        if let Self::Blocks(blocks) = self {
            return middles(blocks.len() as u128).map(|index| blocks[index as usize].bounds().top).collect();
        }
        let Some(extent) = self.extent() else { return Vec::new() };
        let Some(source) = self.as_rows() else {
            return middles(extent.rows() as u128).map(|row| extent.top + row as i128).collect();
        };
        // A row is never quite empty, since those between the ones that are read may not be.
        let (mut words, mut total) = (Vec::new(), 0);
        let stride = source.height().div_ceil(count * ROWS_PER_SAMPLE);
        let running_total = |index: usize| {
            total += 1;
            source.for_each_part(index, &mut words, &mut |_, words| {
                total += 64 * words.iter().filter(|&&word| word != 0).count() as u128;
            });
            total
        };
        let totals: Vec<u128> = (0..source.height()).step_by(stride).map(running_total).collect();
        middles(total)
            .map(|at| extent.top + (totals.partition_point(|&sum| sum <= at) * stride) as i128)
            .collect()
    }
}
