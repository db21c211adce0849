//! Cuts blocks into the groups of cells that have a neighbour in common, by moving whole words.

use petgraph::unionfind::UnionFind;

use super::block::LEFT_COLUMN;
use super::{Block, Blocks, gather};

/// With the cells up to two columns to either side.
fn widened(bits: u64) -> u64 {
    let once = |bits: u64| bits | (bits << 1 & !LEFT_COLUMN) | (bits & !LEFT_COLUMN) >> 1;
    once(once(bits))
}

/// With the cells up to two rows above and below.
fn heightened(bits: u64) -> u64 {
    let once = |bits: u64| bits | bits << 8 | bits >> 8;
    once(once(bits))
}

/// The cells of a block, `down` from 0 to 1 and `right` from −1 to 1, that are within two cells of `bits`.
fn reach(bits: u64, down: i64, right: i64) -> u64 {
    let rows = if down == 0 { heightened(bits) } else { bits >> 48 | bits >> 56 };
    match right {
        0 => widened(rows),
        1 => (rows >> 6 & (3 * LEFT_COLUMN)) | (rows >> 7 & LEFT_COLUMN),
        _ => (rows & (3 * LEFT_COLUMN)) << 6 | (rows & LEFT_COLUMN) << 7,
    }
}

impl Blocks {
    /// The least groups that take their next step independently.
    pub fn pieces(&self) -> Vec<Self> {
        let mut bits: Vec<Block> = Vec::with_capacity(2 * self.len());
        for block in self.iter() {
            let mut left = block.bits;
            while left != 0 {
                let (mut before, mut piece) = (0, left & left.wrapping_neg());
                while piece != before {
                    (before, piece) = (piece, reach(piece, 0, 0) & left);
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
                    if reach(own.bits, down, block.col - own.col) & block.bits != 0 {
                        groups.union(index, other);
                    }
                }
            }
        }
        gather(&mut groups, bits.into_iter().enumerate()).into_iter().map(Self::from_ordered).collect()
    }
}
