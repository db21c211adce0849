//! How full each square of a view is, as a byte: 0 if it is empty, and from 1 for one cell to 255 for all of them.

use wasm_bindgen::prelude::*;

use crate::{Result, Universe};

/// Up to this level, counting the bits of a bitmap is several times quicker than `densities` is.
const MAX_BITMAP_LEVEL: u32 = 3;

#[wasm_bindgen]
impl Universe {
    /// Row by row, for squares of side 2^`level` from this cell on.
    pub fn shades(&self, top: i64, left: i64, rows: u32, cols: u32, level: u32) -> Result<Vec<u8>> {
        let (size, cols) = ((u64::from(rows), u64::from(cols)), cols as usize);
        if level > MAX_BITMAP_LEVEL {
            let shares = self.0.densities((top, left), size, 1 << level)?;
            return Ok(shares.into_iter().map(|share| shade(share, level)).collect());
        }
        let stride = (cols << level).div_ceil(64);
        let mut words = vec![0; (rows as usize * stride) << level];
        self.0.copy_to_bitmap((top, left), (size.0 << level, size.1 << level), &mut words)?;
        let area = 1 << (2 * level);
        let table = std::array::from_fn(|count| shade(count as f64 / f64::from(area), level));
        let count = [count::<1>, count::<2>, count::<4>, count::<8>][level as usize];
        let mut shades = vec![0; rows as usize * cols];
        for (band, line) in words.chunks(stride << level).zip(shades.chunks_mut(cols)) {
            count(band, &table, line);
        }
        Ok(shades)
    }
}

/// Fills a line of shades from `SIDE` rows of words.
fn count<const SIDE: usize>(band: &[u64], table: &[u8; 65], line: &mut [u8]) {
    let stride = band.len() / SIDE;
    for (index, squares) in line.chunks_mut(64 / SIDE).enumerate() {
        let words: [u64; SIDE] = std::array::from_fn(|row| band[row * stride + index]);
        let mut occupied = words.iter().fold(0, |any, word| any | word);
        while occupied != 0 {
            let place = occupied.trailing_zeros() as usize / SIDE;
            let mask = (1 << SIDE) - 1;
            let cells = words.iter().fold(0, |cells, word| cells << SIDE | word >> (place * SIDE) & mask);
            squares[place] = table[cells.count_ones() as usize];
            occupied &= !(mask << (place * SIDE));
        }
    }
}

/// The scale is logarithmic, since one view may hold both a glider and 10¹² cells in a square.
fn shade(share: f64, level: u32) -> u8 {
    match level {
        _ if share == 0.0 => 0,
        0 => u8::MAX,
        _ => (255.0 + 254.0 * share.log2() / f64::from(2 * level)).round() as u8,
    }
}
