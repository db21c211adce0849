//! The base case: four 16×16 leaves give their centre, up to eight generations on.

use super::index::{Cursor, room_for};
use super::store::*;
use crate::simd::window::{Inside, evolve, inside_masks};
use crate::simd::{Circuit, Kernel, Logic, MAX_QUADS, Quad, Vector, each};

pub(super) const WHOLE_LEAF: Inside = (0xffff, 0xffff);
const WHOLE_WINDOW: Inside = (u32::MAX, u32::MAX);
/// The second word of every leaf that a wall cuts. No branch has such children.
const CUT_MARK: u64 = u64::MAX;

/// Where a leaf's word keeps each of its rows `w`, `w + 4`, `w + 8` and `w + 12`.
#[inline]
fn locate(row: usize) -> (usize, usize) {
    (row % 4, 16 * (row / 4))
}

/// From 8×8 squares in reading order.
pub(super) fn from_squares(squares: [u64; 4]) -> Leaf {
    let mut leaf = [0; 4];
    for row in 0..16 {
        let [west, east] = [0, 1].map(|side| squares[row / 8 * 2 + side] >> (8 * (row % 8)) & 0xff);
        let (word, shift) = locate(row);
        leaf[word] |= (west | east << 8) << shift;
    }
    leaf
}

pub(super) fn to_squares(leaf: Leaf) -> [u64; 4] {
    let mut squares = [0; 4];
    for row in 0..16 {
        let (word, shift) = locate(row);
        for side in 0..2 {
            squares[row / 8 * 2 + side] |= (leaf[word] >> (shift + 8 * side) & 0xff) << (8 * (row % 8));
        }
    }
    squares
}

impl Store<'_> {
    /// A leaf's plain cells, and which of its rows and columns are within the walls.
    #[inline]
    pub fn unwalled(&self, id: Id) -> (Id, Inside) {
        match id {
            _ if id & AT_WALL == 0 => (id, WHOLE_LEAF),
            OUTSIDE => (EMPTY, (0, 0)),
            _ => {
                let [cells, inside, ..] = self.children(id);
                (cells, (inside & 0xffff, inside >> 16))
            }
        }
    }

    #[inline]
    pub fn walled(&self, cursor: &mut Cursor, cells: Id, (rows, columns): Inside) -> Result<Id, Full> {
        match (rows, columns) {
            WHOLE_LEAF if cells != EMPTY || !self.has_b0 => Ok(cells),
            (0, _) | (_, 0) => Ok(OUTSIDE),
            _ => {
                let key = [u64::from(cells) | u64::from(rows | columns << 16) << 32, CUT_MARK];
                Ok(self.intern(cursor, key, CUT_LEAF)? | AT_WALL)
            }
        }
    }
}

/// Scratch lists for a batch of base cases.
#[derive(Default)]
pub(super) struct LeafBatch {
    windows: Vec<[Leaf; 4]>,
    inside: Vec<Inside>,
    centres: Vec<Leaf>,
}

impl LeafBatch {
    /// Writes to `ids` the centre of each group of four leaves, `generations` later.
    pub fn step(
        &mut self,
        store: &Store<'_>,
        cursor: &mut Cursor,
        logic: &Logic,
        groups: &[Branch],
        generations: u32,
        ids: &mut [Id],
    ) -> Result<(), Full> {
        // What is left in the last vector's spare windows is stepped too, and ignored.
        let padded = groups.len().next_multiple_of(MAX_QUADS);
        let (windows, insides) = (room_for(&mut self.windows, padded), room_for(&mut self.inside, padded));
        insides[groups.len()..].fill(WHOLE_WINDOW);
        for (index, &group) in groups.iter().enumerate() {
            let (mut leaves, mut inside) = (children(group), WHOLE_WINDOW);
            if leaves.iter().fold(0, |all, id| all | id) & AT_WALL != 0 {
                inside = (0, 0);
                for (i, leaf) in leaves.iter_mut().enumerate() {
                    let (rows, columns);
                    (*leaf, (rows, columns)) = store.unwalled(*leaf);
                    inside = (inside.0 | rows << (i / 2 * 16), inside.1 | columns << (i % 2 * 16));
                }
            }
            (windows[index], insides[index]) = (store.keys_of_children(branch(leaves)), inside);
        }
        room_for(&mut self.centres, padded);
        logic.run(StepLeaves { batch: self, count: groups.len(), generations });

        store.intern_all(cursor, &self.centres[..groups.len()], LEAF_LEVEL, ids)?;
        for (id, &(rows, columns)) in ids[..groups.len()].iter_mut().zip(&self.inside) {
            *id = store.walled(cursor, *id, (rows >> 8 & 0xffff, columns >> 8 & 0xffff))?;
        }
        Ok(())
    }
}

struct StepLeaves<'a> {
    batch: &'a mut LeafBatch,
    count: usize,
    generations: u32,
}

impl Kernel for StepLeaves<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        let low = V::splat(0x0000_ffff_0000_ffff);
        for first in (0..self.count).step_by(V::QUADS) {
            let windows = &self.batch.windows[first..][..V::QUADS];
            let inside = &self.batch.inside[first..][..V::QUADS];
            let cells = each!(j => window_quad::<V>(windows, j));
            let mut masks;
            let mut walls = None;
            if inside.iter().any(|&inside| inside != WHOLE_WINDOW) {
                masks = inside_masks(inside);
                walls = Some(&mut masks);
            }
            let cells = evolve(circuit, cells, walls, self.generations, 8);
            let words = each!(w => cells[w].and(low).or(cells[w + 4].shl32(16)); 0 1 2 3);
            let halves = [words[0].low_words(words[1]), words[2].low_words(words[3])];
            for (lane, centre) in self.batch.centres[first..][..V::QUADS].iter_mut().enumerate() {
                let [[a, b], [c, d]] = [halves[0].quad(lane), halves[1].quad(lane)];
                *centre = [a, b, c, d];
            }
        }
    }
}

/// Quad `j` of each window: rows `j` and `j + 8` of its northern leaves, then of its southern ones.
#[inline(always)]
fn window_quad<V: Vector>(windows: &[[Leaf; 4]], j: usize) -> V {
    let low = V::splat(0x0000_ffff_0000_ffff);
    let [nw, ne, sw, se]: [V; 4] = each!(leaf => leaf_half(windows, leaf, j % 4 / 2); 0 1 2 3);
    let (north, south) = if j < 4 {
        (nw.and(low).or(ne.shl32(16)), sw.and(low).or(se.shl32(16)))
    } else {
        (nw.shr32(16).or(ne.and_not(low)), sw.shr32(16).or(se.and_not(low)))
    };
    if j.is_multiple_of(2) { north.low_words(south) } else { north.high_words(south) }
}

#[inline(always)]
fn leaf_half<V: Vector>(windows: &[[Leaf; 4]], leaf: usize, half: usize) -> V {
    let quads: [&Quad; MAX_QUADS] = each!(i => &windows[i % V::QUADS][leaf].as_chunks().0[half]; 0 1 2 3);
    V::from_quads(quads)
}
