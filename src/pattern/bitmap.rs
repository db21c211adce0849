//! The dense form of a pattern, and what it shares with other forms that are read by rows.

use super::rows::parts_of_row;
use super::{Block, Blocks, Rows, Strip, check_sides};
use crate::Result;
use crate::geometry::Rect;
use crate::sys::{Memory, Pages, Workers};

/// One bit for every cell of a rectangle, in rows of whole words with the leftmost cell in the lowest
/// bit. Bits beyond the last column are zero.
pub(crate) struct Bitmap {
    rect: Rect,
    words: Pages<u64>,
    population: Option<u128>,
}

impl Bitmap {
    pub fn bytes_for(rect: Rect) -> u128 {
        (rect.rows() as u128).saturating_mul((rect.cols() as u128).div_ceil(64) * 8)
    }

    pub fn empty(rect: Rect, memory: &Memory) -> Result<Self> {
        let bytes = Self::bytes_for(rect);
        memory.check("a bitmap of the pattern", bytes)?;
        let rect = if bytes == 0 { Rect::at(0, 0, 0, 0) } else { rect };
        check_sides(rect)?;
        let words = Pages::recycled(usize::try_from(bytes / 8).unwrap_or(usize::MAX))?;
        Ok(Self { rect, words, population: None })
    }

    /// For a caller who has counted the cells as it wrote them.
    pub fn with_population(self, population: u128) -> Self {
        debug_assert_eq!(population, self.population());
        Self { population: Some(population), ..self }
    }

    /// All rows, end to end.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        self.population = None;
        &mut self.words
    }

    pub fn population(&self) -> u128 {
        self.population.unwrap_or_else(|| crate::simd::count_ones(&self.words).into())
    }

    /// The part in `rect`, which is some of its whole rows.
    #[cfg(feature = "mpi")]
    pub fn into_rows(mut self, rect: Rect) -> Self {
        let stride = self.words_per_row();
        let (start, len) = ((rect.top - self.rect.top) as usize * stride, rect.rows() as usize * stride);
        if start > 0 {
            self.words.copy_within(start..start + len, 0);
        }
        Self { rect, words: self.words.truncated(len), population: None }
    }

    pub fn moved(self, rows: i128, cols: i128) -> Self {
        Self { rect: self.rect.moved(rows, cols), ..self }
    }

    /// Word `index` of the row `row` places below the top.
    #[inline]
    pub fn word_at(&self, row: usize, index: usize) -> u64 {
        self.words[row * self.words_per_row() + index]
    }
}

impl Rows for Bitmap {
    fn rect(&self) -> Rect {
        self.rect
    }

    fn read_part(&self, index: usize, first: usize, words: &mut [u64]) {
        words.copy_from_slice(&self.words[index * self.words_per_row() + first..][..words.len()]);
    }
}

pub(super) fn bounds(source: &impl Rows) -> Option<Rect> {
    let mut words = Vec::new();
    let mut row_bounds = |index: usize| {
        let mut found: Option<Rect> = None;
        source.for_each_part(index, &mut words, &mut |start, words| {
            let Some((first, last)) =
                words.iter().position(|&w| w != 0).zip(words.iter().rposition(|&w| w != 0))
            else {
                return;
            };
            let left = (start + first) as i128 * 64 + i128::from(words[first].trailing_zeros());
            let right = ((start + last) as i128 + 1) * 64 - i128::from(words[last].leading_zeros());
            let left = found.map_or(left, |found| found.left);
            found = Some(Rect::at(index as i128, left, 1, right - left));
        });
        found
    };
    let corner = source.rect();
    let mut rows = 0..source.height();
    let mut bounds = rows.by_ref().rev().find_map(&mut row_bounds)?;
    // Once the top is found and both sides are reached, as they soon are in a soup, the rest adds nothing.
    for row in rows.filter_map(row_bounds) {
        bounds = bounds.union(row);
        if bounds.cols() == corner.cols() {
            break;
        }
    }
    Some(bounds.moved(corner.top, corner.left))
}

pub(super) fn strips(source: &impl Rows) -> impl Iterator<Item = Strip> + Send {
    let corner = source.rect();
    let parts = move |index| parts_of_row(source.words_per_row()).map(move |part| (index, part));
    (0..source.height()).flat_map(parts).flat_map(move |(index, (first, len))| {
        let mut words = vec![0; len];
        source.read_part(index, first, &mut words);
        let row = corner.top + index as i128;
        (first as i128..)
            .zip(words)
            .filter_map(move |(i, bits)| Strip::of_live(row, corner.left + 64 * i, bits))
    })
}

pub(super) fn to_blocks(source: &impl Rows, memory: &Memory, workers: &Workers) -> Result<Blocks> {
    let (corner, stride) = (source.rect(), source.words_per_row());
    let mut claim = memory.claim("the pattern as blocks", 64 * stride as u128)?;
    let mut band = vec![0; 8 * stride];
    let mut blocks = Vec::new();
    for top in (0..source.height()).step_by(8) {
        for (index, words) in (top..).zip(band.chunks_exact_mut(stride)) {
            if index < source.height() { source.read_row(index, words) } else { words.fill(0) }
        }
        for word in 0..stride {
            if blocks.capacity() - blocks.len() < 32 {
                let more = blocks.len() / 2 + 32;
                claim.resize(((blocks.len() + more) * size_of::<Block>() + 64 * stride) as u128)?;
                blocks.reserve_exact(more);
            }
            let lines: [u64; 8] = std::array::from_fn(|line| band[line * stride + word]);
            if lines.iter().fold(0, |all, line| all | line) == 0 {
                continue;
            }
            let squares = transpose_bytes(lines);
            for (i, bits) in (8 * word as i128..).zip(squares).filter(|square| square.1 != 0) {
                Block::push_unaligned(&mut blocks, corner.top + top as i128, corner.left + 8 * i, bits)?;
            }
        }
    }
    if corner.left % 8 != 0 || corner.top % 8 != 0 {
        claim.resize(blocks.len() as u128 * Blocks::BYTES_TO_SORT)?;
    }
    Ok(Blocks::new(blocks, workers))
}

/// Turns eight rows of 64 cells into eight 8×8 squares.
#[inline]
pub(super) fn transpose_bytes(mut words: [u64; 8]) -> [u64; 8] {
    for (span, mask) in
        [(4, 0x0000_0000_ffff_ffff), (2, 0x0000_ffff_0000_ffff), (1, 0x00ff_00ff_00ff_00ff_u64)]
    {
        for i in (0..8).filter(|i| i & span == 0) {
            let swapped = (words[i] >> (8 * span) ^ words[i + span]) & mask;
            words[i] ^= swapped << (8 * span);
            words[i + span] ^= swapped;
        }
    }
    words
}
