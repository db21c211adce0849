//! Where the tiles of a lattice lie along one side of the grid.
//!
//! The last tile is always followed by the first. Between walls, the tiles reach at least one cell beyond the
//! grid, and those cells are kept dead. Around a torus, the last two overlap their successors, so that the sides
//! need not be multiples of a tile's.

use crate::engine::tiles::tile::{GENERATIONS_PER_VISIT, OUTWARD, SIDE};

pub(super) const TILE: usize = SIDE as usize;

/// What one kind of visit must know of a tile's place.
#[derive(Clone, Copy)]
pub(super) struct Site {
    /// The tile whose cells its window also has, and how many cells apart their corners are.
    pub near: u32,
    pub distance: u8,
    /// The lines of its window that are within the walls.
    pub inside: u32,
}

impl Site {
    /// The `near` tile also reads this one's result. If they overlap, it sees more than the edge.
    pub fn is_overlapped(&self) -> bool {
        usize::from(self.distance) < TILE
    }
}

pub(super) struct Axis {
    pub cells: usize,
    pub wraps: bool,
    pub sites: [Vec<Site>; 2],
}

impl Axis {
    /// `None` for a torus that is too narrow.
    pub fn count(cells: u64, wraps: bool) -> Option<u64> {
        if wraps {
            Some(cells.div_ceil(TILE as u64)).filter(|&count| count > 1)
        } else {
            Some(cells / TILE as u64 + 1)
        }
    }

    pub fn new(cells: usize, count: usize, wraps: bool) -> Self {
        let mut axis = Self { cells, wraps, sites: Default::default() };
        let pitch = |index: usize| axis.start(index + 1, count) - axis.start(index, count);
        let site = |phase: usize, index: usize| {
            let (before, after) = ((index + count - 1) % count, (index + 1) % count);
            let (near, distance, back) = if phase == OUTWARD {
                (after, pitch(index), 0)
            } else {
                (before, pitch(before), GENERATIONS_PER_VISIT as usize)
            };
            let is_inside = |line: &usize| ((index + count) * TILE + line - back) % (count * TILE) < cells;
            let is_inland = wraps || index > 0 && index + 3 < count;
            let inside =
                if is_inland { u32::MAX } else { (0..32).filter(is_inside).map(|line| 1 << line).sum() };
            Site { near: near as u32, distance: distance as u8, inside }
        };
        axis.sites = [0, 1].map(|phase| (0..count).map(|index| site(phase, index)).collect());
        axis
    }

    pub fn len(&self) -> usize {
        self.sites[0].len()
    }

    fn start(&self, index: usize, count: usize) -> usize {
        let overlap = if self.wraps { count * TILE - self.cells } else { 0 };
        index * TILE - [overlap, overlap / 2].get(count - index).unwrap_or(&0)
    }

    /// The cells from a tile's corner up to the next tile's, or to the wall.
    pub fn own(&self, index: usize) -> std::ops::Range<usize> {
        self.start(index, self.len())..self.start(index + 1, self.len()).min(self.cells)
    }
}
