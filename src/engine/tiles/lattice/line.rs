//! One row of a lattice's tiles, as one kind of visit wrote it.

use super::axis::{Axis, TILE};
use crate::engine::tiles::tile::{Cells, OUTWARD, Seen};
use crate::geometry::Rect;
use crate::pattern::{Pattern, clear_padding};
use crate::simd::{MAX_QUADS, Vector};

const EACH_TILE: u64 = u64::MAX / 15;

pub(super) struct Line {
    pub tiles: Vec<Cells>,
    /// A [`Seen`] in each four bits, for the last visit of each tile. That of the last tile also comes before the
    /// first, and that of the first after the last.
    changes: Vec<u64>,
    pub has_changes: bool,
}

impl Line {
    pub fn empty(len: usize) -> Self {
        Self {
            tiles: bytemuck::zeroed_vec(len),
            changes: vec![0; Self::change_words(len)],
            has_changes: false,
        }
    }

    fn change_words(len: usize) -> usize {
        len.div_ceil(16).next_multiple_of(2 * MAX_QUADS) + 1
    }

    pub fn bytes(len: usize) -> usize {
        size_of::<Self>() + len * size_of::<Cells>() + 8 * Self::change_words(len)
    }

    /// Row `index` of the lattice.
    pub fn read(pattern: &Pattern, [down, across]: &[Axis; 2], index: usize) -> Self {
        let (top, stride) = (down.own(index).start, across.cells.div_ceil(64));
        let window = |top: usize, rows: usize| Rect::at(top as i128, 0, rows as i128, across.cells as i128);
        let (mut band, before_end) = (vec![0; TILE * stride], TILE.min(down.cells - top));
        let (upper, lower) = band.split_at_mut(before_end * stride);
        pattern.read_window(window(top, before_end), upper);
        if down.wraps {
            pattern.read_window(window(0, TILE - before_end), lower);
        }
        // Each row has two more words, which start with the first cells again on a torus.
        let mut rows = vec![0; TILE * (stride + 2)];
        for (row, words) in rows.chunks_exact_mut(stride + 2).zip(band.chunks_exact(stride)) {
            row[..stride].copy_from_slice(words);
            add_bits(row, across.cells, if across.wraps { words[0] } else { 0 });
        }
        let mut line = Self::empty(across.len());
        for (column, tile) in line.tiles.iter_mut().enumerate() {
            let left = across.own(column).start;
            for (row, words) in rows.chunks_exact(stride + 2).enumerate() {
                let pair = u128::from(words[left / 64]) | u128::from(words[left / 64 + 1]) << 64;
                tile.add_row(row, (pair >> (left % 64)) as u32);
            }
        }
        line
    }

    /// Writes its first rows as those of a bitmap.
    pub fn write(&self, across: &Axis, target: &mut [u64]) {
        let stride = across.cells.div_ceil(64);
        let mut rows = vec![0; TILE * (stride + 2)];
        for (column, tile) in self.tiles.iter().enumerate().filter(|(_, tile)| !tile.is_empty()) {
            let left = across.own(column).start;
            for (row, words) in rows.chunks_exact_mut(stride + 2).enumerate() {
                add_bits(words, left, tile.row(row).into());
            }
        }
        for (target, row) in target.chunks_exact_mut(stride).zip(rows.chunks_exact(stride + 2)) {
            target.copy_from_slice(&row[..stride]);
        }
        clear_padding(target, across.cells);
    }

    pub fn forget_changes(&mut self) {
        if std::mem::take(&mut self.has_changes) {
            self.changes.fill(0);
        }
    }

    #[inline]
    pub fn note(&mut self, column: usize, seen: Seen) {
        let last = self.tiles.len() - 1;
        let mut set = |slot: usize| self.changes[slot / 16] |= u64::from(seen) << (slot % 16 * 4);
        set(column + 1);
        if column == 0 {
            set(last + 2);
        }
        if column == last {
            set(0);
        }
        self.has_changes |= seen != 0;
    }

    /// Calls `wake` with each column whose window has a change, in this line or in the one `across` from it.
    #[inline(always)]
    pub fn find_woken<V: Vector>(&self, across: &Self, phase: usize, mut wake: impl FnMut(usize)) {
        let beside = if phase == OUTWARD { 8 } else { 0 };
        for first in (0..self.tiles.len().div_ceil(16)).step_by(V::WORDS) {
            let (own, across) = (&self.changes[first..], &across.changes[first..]);
            let sides = V::load_from_bit(own, 4).or(V::load_from_bit(own, beside + 1));
            let woken = sides.or(V::load_from_bit(across, 4 + 2)).or(V::load_from_bit(across, beside + 3));
            let woken = woken.and(V::splat(EACH_TILE));
            let (mut words, mut lanes) = ([0; 2 * MAX_QUADS], woken.nonzero_lanes());
            woken.store(&mut words);
            // A bit for each of up to 128 tiles, which takes one loop whose end is hard to predict.
            let mut tiles = 0u128;
            while lanes != 0 {
                let word = lanes.trailing_zeros() as usize / 2;
                tiles |= u128::from(packed(words[word % words.len()])) << (16 * word);
                lanes &= !(3 << (2 * word));
            }
            while tiles != 0 {
                let column = 16 * first + tiles.trailing_zeros() as usize;
                if column < self.tiles.len() {
                    wake(column);
                }
                tiles &= tiles - 1;
            }
        }
    }

    /// The tiles that changed at their last visit.
    pub fn changed(&self) -> impl Iterator<Item = (usize, &Cells)> {
        let words = self.changes.iter().enumerate().filter(|(_, word)| **word != 0);
        let slots = words
            .flat_map(|(i, word)| (0..16).filter(move |k| word >> (4 * k) & 1 == 1).map(move |k| 16 * i + k));
        slots.filter_map(|slot| Some((slot, self.tiles.get(slot.checked_sub(1)?)?)))
    }
}

/// Every fourth bit.
#[inline(always)]
fn packed(bits: u64) -> u16 {
    let bits = (bits | bits >> 3) & 0x0303_0303_0303_0303;
    let bits = (bits | bits >> 6) & 0x000f_000f_000f_000f;
    (bits.wrapping_mul(0x0001_0010_0100_1000) >> 48) as u16
}

/// Sets bits from any bit on. The slice must have a word to spare.
#[inline]
fn add_bits(words: &mut [u64], from: usize, bits: u64) {
    let shifted = u128::from(bits) << (from % 64);
    words[from / 64] |= shifted as u64;
    words[from / 64 + 1] |= (shifted >> 64) as u64;
}
