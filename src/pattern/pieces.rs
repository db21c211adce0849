//! Cuts blocks into the groups of cells that are near each other, by moving whole words.

use petgraph::unionfind::UnionFind;

use super::block::LEFT_COLUMN;
use super::{Block, Blocks, gather};

/// The cells of a block, `down` from 0 to 1 and `right` from −1 to 1, that are within `distance` of `bits`.
#[inline(always)]
fn reach(bits: u64, down: i64, right: i64, distance: u64) -> u64 {
    let steps = || 1..distance + 1;
    let rows = match down {
        0 => steps().fold(bits, |bits, _| bits | bits << 8 | bits >> 8),
        _ => steps().fold(0, |rows, step| rows | bits >> (64 - 8 * step)),
    };
    let leftmost = |count: u64| ((1 << count) - 1) * LEFT_COLUMN;
    match right {
        0 => steps().fold(rows, |bits, _| bits | (bits << 1 & !LEFT_COLUMN) | (bits & !LEFT_COLUMN) >> 1),
        1 => steps().fold(0, |all, step| all | rows >> (8 - step) & leftmost(step)),
        _ => steps().fold(0, |all, step| all | (rows & leftmost(step)) << (8 - step)),
    }
}

impl Blocks {
    /// The least groups that take their next step independently.
    pub fn pieces(&self) -> Vec<Self> {
        self.pieces_within(2)
    }

    /// The least groups such that cells up to `distance` rows and columns apart are in one. That is from 1 to 8.
    #[inline(always)]
    pub(super) fn pieces_within(&self, distance: u64) -> Vec<Self> {
        let mut bits: Vec<Block> = Vec::with_capacity(2 * self.len());
        for block in self.iter() {
            let mut left = block.bits;
            while left != 0 {
                let (mut before, mut piece) = (0, left & left.wrapping_neg());
                while piece != before {
                    (before, piece) = (piece, reach(piece, 0, 0, distance) & left);
                }
                left ^= piece;
                bits.push(Block { bits: piece, ..*block });
            }
        }
        let (mut groups, mut below) = (UnionFind::new(bits.len()), 0);
        for (index, own) in bits.iter().enumerate() {
            while bits.get(below).is_some_and(|other| other.place() < (own.row + 1, own.col - 1)) {
                below += 1;
            }
            for (first, down) in [(index + 1, 0), (below, 1)] {
                let last = (own.row + down, own.col + 1);
                for (other, block) in
                    (first..).zip(&bits[first..]).take_while(|other| other.1.place() <= last)
                {
                    if reach(own.bits, down, block.col - own.col, distance) & block.bits != 0 {
                        groups.union(index, other);
                    }
                }
            }
        }
        gather(&mut groups, bits.into_iter().enumerate()).into_iter().map(Self::from_ordered).collect()
    }
}
