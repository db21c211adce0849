//! An 8×8 square of cells.

use crate::geometry::Rect;
use crate::{Error, Result};

pub(super) const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;

/// The cells from row `8 * row` and column `8 * col`. Byte `r` of `bits` is row `r`, with the left
/// column in its lowest bit.
///
/// Counting in eighths leaves room for cells somewhat beyond `i64`, so engines can step up to that
/// edge without checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::Zeroable)]
pub(crate) struct Block {
    pub row: i64,
    pub col: i64,
    pub bits: u64,
}

impl Block {
    /// The cells that blocks may hold.
    pub const REACH: Rect = Rect::at(-(1 << 64), -(1 << 64), 1 << 65, 1 << 65);

    #[inline]
    pub fn place(&self) -> (i64, i64) {
        (self.row, self.col)
    }

    #[inline]
    pub fn rect(&self) -> Rect {
        Rect::at(i128::from(self.row) * 8, i128::from(self.col) * 8, 8, 8)
    }

    /// The smallest rectangle around the live cells, of which there must be one.
    #[inline]
    pub fn bounds(&self) -> Rect {
        let corner = self.rect();
        Self::bounds_of(self.bits).moved(corner.top, corner.left)
    }

    /// The same for blocks in any order.
    pub fn bounds_of_all(blocks: &[Self]) -> Option<Rect> {
        blocks.iter().map(Self::bounds).reduce(Rect::union)
    }

    /// The smallest rectangle around the set bits, from the square's corner.
    #[inline]
    pub fn bounds_of(bits: u64) -> Rect {
        let columns = [32, 16, 8].into_iter().fold(bits, |bits, shift| bits | bits >> shift) as u8;
        Rect {
            top: (bits.trailing_zeros() / 8).into(),
            left: columns.trailing_zeros().into(),
            bottom: (8 - bits.leading_zeros() / 8).into(),
            right: (8 - columns.leading_zeros()).into(),
        }
    }

    /// The bits of a square at (`top`, `left`) that lie in `rect`.
    #[inline]
    pub fn mask(top: i128, left: i128, rect: Rect) -> u64 {
        let part = rect.within_square(top, left, 8);
        if part.is_empty() {
            return 0;
        }
        let rows = u64::MAX >> (64 - 8 * part.rows()) << (8 * part.top);
        rows & ((0xff >> (8 - part.cols()) << part.left) * LEFT_COLUMN)
    }

    /// Its cells that lie in `rect`.
    #[inline]
    pub fn bits_within(&self, rect: Rect) -> u64 {
        let square = self.rect();
        self.bits & Self::mask(square.top, square.left, rect)
    }

    /// A square moved down and right by less than 8, as the four aligned squares it then touches.
    #[inline]
    pub fn spread(bits: u64, down: u32, right: u32) -> [u64; 4] {
        let staying = (0xff >> right) * LEFT_COLUMN;
        let [west, east] = [(bits & staying) << right, (bits & !staying) >> (8 - right)];
        let [west, east] = [west, east].map(|half| u128::from(half) << (8 * down));
        [west as u64, east as u64, (west >> 64) as u64, (east >> 64) as u64]
    }

    /// The square that starts less than 8 down and right within the first of a 2×2 group.
    #[inline]
    pub fn straddling(group: [u64; 4], down: u32, right: u32) -> u64 {
        let rows = |half: usize| {
            ((u128::from(group[half]) | u128::from(group[half + 2]) << 64) >> (8 * down)) as u64
        };
        let staying = (0xff >> right) * LEFT_COLUMN;
        rows(0) >> right & staying | rows(1) << (8 - right) & !staying
    }

    /// Adds the blocks that hold a square whose corner is any cell.
    #[inline]
    pub fn push_unaligned(blocks: &mut Vec<Self>, top: i128, left: i128, bits: u64) -> Result<()> {
        if !Self::REACH.contains(Rect::at(top, left, 8, 8)) {
            return Err(Error::beyond_coordinates());
        }
        let (row, col) = ((top >> 3) as i64, (left >> 3) as i64);
        for (i, bits) in (0..).zip(Self::spread(bits, (top & 7) as u32, (left & 7) as u32)) {
            if bits != 0 {
                blocks.push(Self { row: row + i / 2, col: col + i % 2, bits });
            }
        }
        Ok(())
    }
}
