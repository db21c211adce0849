//! One tile's cells, and the vector code that visits tiles.
//!
//! A tile is 24×24 cells, stored as the top-left of a [`Window`]. A visit takes four generations, and
//! so needs a 32×32 window. To make that from only four tiles, the lattice is staggered: an *outward*
//! visit reads a tile with its east, south and south-east neighbours, and yields the square that lies
//! four cells further down and right. A *homeward* visit reads four of those squares (own, west,
//! north, north-west) and yields the tile at its first place, eight generations on.

use crate::pattern::Block;
use crate::simd::window::{Inside, Window, each_quad, evolve, gather, inside_masks};
use crate::simd::{Circuit, Kernel, MAX_QUADS, Quad, Vector};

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

const CORE: Quad = [0x00ff_ffff_00ff_ffff, 0x00ff_ffff];

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Cells(Window);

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

/// `cells` is the union of a tile's eight quads, as a visit of kind `phase` wrote them.
#[inline(always)]
pub(super) fn seen_by(phase: usize, cells: Quad) -> Seen {
    let all = cells[0] | cells[1];
    let (edge_rows, edge_columns) = if phase == OUTWARD {
        (cells[1], 0x00ff_0000_00ff_0000)
    } else {
        (cells[0] & 0xffff_ffff, 0xff_0000_00ff)
    };
    u8::from(all != 0)
        | u8::from(all & edge_columns != 0) << 1
        | u8::from(edge_rows != 0) << 2
        | u8::from(edge_rows & edge_columns != 0) << 3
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
        seen_by(HOMEWARD, place)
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

/// Visits each tile of a queue, and notes who can see a change.
pub(super) struct Visits<'a> {
    pub phase: usize,
    pub queue: &'a [TileId],
    pub links: &'a [Links],
    pub inside: &'a [[Inside; 2]],
    pub source: &'a [Cells],
    /// The tiles from `first_target` on. Each holds its result of eight generations ago.
    pub targets: &'a mut [Cells],
    pub first_target: usize,
    pub changes: &'a mut [Seen],
    pub generations: u32,
}

impl Kernel for Visits<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(mut self, circuit: &C) {
        let last = self.queue.len().saturating_sub(1);
        let mut first = 0;
        while first < self.queue.len() {
            // A short batch repeats its last tile, which then gets the same result twice.
            let mut slots = [first; MAX_QUADS];
            for (offset, slot) in slots.iter_mut().enumerate().take(V::QUADS) {
                *slot = (first + offset).min(last);
            }
            self.visit::<V, C>(circuit, slots);
            first += V::QUADS;
        }
    }
}

impl Visits<'_> {
    #[inline(always)]
    fn visit<V: Vector, C: Circuit>(&mut self, circuit: &C, slots: [usize; MAX_QUADS]) {
        let mut tiles = [0; MAX_QUADS];
        let mut windows = [[&self.source[0].0; MAX_QUADS]; 4];
        let mut at_wall = false;
        for lane in 0..V::QUADS {
            tiles[lane] = self.queue[slots[lane]] as usize;
            let links = &self.links[tiles[lane]];
            at_wall |= links.at_wall;
            windows[0][lane] = &self.source[tiles[lane]].0;
            for (side, &near) in links.near[self.phase].iter().enumerate() {
                windows[1 + side][lane] = &self.source[near as usize].0;
            }
        }
        let cells = if self.phase == OUTWARD {
            each_quad!(j => joined::<V, OUTWARD>(&windows, j))
        } else {
            each_quad!(j => joined::<V, HOMEWARD>(&windows, j))
        };
        let mut masks;
        let mut inside = None;
        if at_wall {
            masks = inside_masks(&tiles.map(|tile| self.inside[tile][self.phase]));
            inside = Some(&mut masks);
        }
        let cells = evolve(circuit, cells, inside, self.generations, GENERATIONS_PER_VISIT);
        let core = V::from_quads([&CORE; MAX_QUADS]);
        let cells = each_quad!(j => cells[j].and(core));

        let mut before = [&self.source[0].0; MAX_QUADS];
        for lane in 0..V::QUADS {
            tiles[lane] -= self.first_target;
            before[lane] = &self.targets[tiles[lane]].0;
        }
        let mut changed = V::splat(0);
        each_quad!(j => changed = changed.or(cells[j].xor(gather(before, j))));
        for lane in 0..V::QUADS {
            self.targets[tiles[lane]].0 = each_quad!(j => cells[j].quad(lane));
            self.changes[slots[lane]] = seen_by(self.phase, changed.quad(lane));
        }
    }
}

/// Quad `j` of the window made from a tile and its three neighbours.
#[inline(always)]
fn joined<V: Vector, const PHASE: usize>(windows: &[[&Window; MAX_QUADS]; 4], j: usize) -> V {
    let (own, beside): (V, V) = (gather(windows[0], j), gather(windows[1], j));
    let (across, diagonal): (V, V) = (gather(windows[2], j), gather(windows[3], j));
    if PHASE == OUTWARD {
        own.or(beside.shl32(24)).or(across.or(diagonal.shl32(24)).lanes_up(3))
    } else {
        own.shl32(8).or(beside.shr32(16)).lanes_up(1).or(across.shl32(8).or(diagonal.shr32(16)).lanes_down(2))
    }
}
