//! One tile's cells and links.
//!
//! A tile is 24×24 cells, stored as the top-left of a [`Window`]. A visit takes four generations, and
//! so needs a 32×32 window. To make that from only four tiles, the lattice is staggered: an *outward*
//! visit reads a tile with its east, south and south-east neighbours, and yields the square that lies
//! four cells further down and right. A *homeward* visit reads four of those squares (own, west,
//! north, north-west) and yields the tile at its first place, eight generations on.

use crate::pattern::Block;
use crate::simd::Quad;
use crate::simd::window::Window;

pub(super) const SIDE: i128 = 24;
pub(super) const BLOCKS_PER_SIDE: i64 = 3;
pub(super) const GENERATIONS_PER_VISIT: u32 = 4;

pub(super) const OUTWARD: usize = 0;
pub(super) const HOMEWARD: usize = 1;

/// The offsets of the neighbours that a visit reads: beside, above or below, and diagonal. They are
/// also the tiles whose next visit reads its result.
pub(super) const NEAR: [[(i64, i64); 3]; 2] = [[(0, 1), (1, 0), (1, 1)], [(0, -1), (-1, 0), (-1, -1)]];

/// Tile 0 is always empty, and stands for every tile that does not exist.
pub(super) type TileId = u32;

/// Of what each kind of visit writes, the columns that a neighbour reads, and the lane with the rows that one does.
pub(super) const EDGE_COLUMNS: [u64; 2] = [0x00ff_0000_00ff_0000, 0xff_0000_00ff];
pub(super) const EDGE_LANE: [u32; 2] = [2, 0];

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Cells(pub Window);

/// How a tile is joined to the others.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Links {
    pub near: [[TileId; 3]; 2],
    /// Whether a wall crosses one of its windows.
    pub at_wall: bool,
}

const _: () = assert!(size_of::<Cells>() == 128 && size_of::<Links>() == 32);

/// Which of a tile (bit 0) and its three [`NEAR`] neighbours (bits 1 to 3) can see some cells.
pub(super) type Seen = u8;

/// Who can see cells of a tile between rounds. `cells` is the union of its eight quads.
#[inline(always)]
pub(super) fn seen_by(cells: Quad) -> Seen {
    let (all, edge_row) = (cells[0] | cells[1], cells[0] & 0xffff_ffff);
    u8::from(all != 0)
        | u8::from(all & EDGE_COLUMNS[HOMEWARD] != 0) << 1
        | u8::from(edge_row != 0) << 2
        | u8::from(edge_row & EDGE_COLUMNS[HOMEWARD] != 0) << 3
}

impl Cells {
    /// All eight quads, or-ed together.
    #[inline]
    pub fn union(&self) -> Quad {
        self.0.iter().fold([0; 2], |all, quad| [all[0] | quad[0], all[1] | quad[1]])
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.union() == [0; 2]
    }

    pub fn block_count(&self) -> usize {
        self.union().into_iter().flat_map(u64::to_le_bytes).filter(|&byte| byte != 0).count()
    }

    /// The cells of a row, the leftmost in the lowest bit.
    #[inline]
    pub fn row(&self, row: usize) -> u32 {
        (self.0[row % 8][row / 16] >> (4 * (row & 8))) as u32
    }

    /// Adds the first [`SIDE`] of these cells to a row.
    #[inline]
    pub fn add_row(&mut self, row: usize, cells: u32) {
        self.0[row % 8][row / 16] |= u64::from(cells & ((1 << SIDE) - 1)) << (4 * (row & 8));
    }

    /// The word and shift at which each quad holds one row of a block.
    #[inline]
    fn locate(row: i64, col: i64) -> (usize, i64) {
        ((row / 2) as usize, 32 * (row % 2) + 8 * col)
    }

    /// Changes each word by the block's bits in it, and returns who can see those between rounds.
    #[inline]
    pub fn edit(&mut self, block: &Block, change: impl Fn(u64, u64) -> u64) -> Seen {
        let (word, shift) =
            Self::locate(block.row.rem_euclid(BLOCKS_PER_SIDE), block.col.rem_euclid(BLOCKS_PER_SIDE));
        for (quad, byte) in self.0.iter_mut().zip(block.bits.to_le_bytes()) {
            quad[word] = change(quad[word], u64::from(byte) << shift);
        }
        let mut place = [0; 2];
        place[word] = 0xff << shift;
        seen_by(place)
    }

    #[inline]
    pub fn push_blocks(&self, place: (i64, i64), blocks: &mut Vec<Block>) {
        for (word, mut left) in self.union().into_iter().enumerate() {
            while left != 0 {
                let shift = left.trailing_zeros() / 8 * 8;
                left &= !(0xff << shift);
                blocks.push(Block {
                    row: place.0 * BLOCKS_PER_SIDE + 2 * word as i64 + i64::from(shift / 32),
                    col: place.1 * BLOCKS_PER_SIDE + i64::from(shift % 32 / 8),
                    bits: u64::from_le_bytes(self.0.map(|quad| (quad[word] >> shift) as u8)),
                });
            }
        }
    }
}
