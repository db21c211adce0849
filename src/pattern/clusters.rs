//! Splits a pattern into parts that are far apart.

use petgraph::unionfind::UnionFind;

use super::Block;
use crate::sys::Workers;

/// Blocks in groups, such that cells of different groups are more than a given distance apart in
/// row or in column.
pub(crate) struct Clusters {
    blocks: Vec<Block>,
    ends: Vec<usize>,
}

impl Clusters {
    /// What making clusters needs for each block, their own memory included.
    pub const BYTES_PER_BLOCK: u128 = 72;

    /// The distance at which two parts cannot affect each other within `steps` steps: each spreads
    /// by at most a cell a step, and they interact through a common neighbour.
    pub fn safe_distance(steps: u128) -> u128 {
        steps.saturating_mul(2)
    }

    /// Lays a lattice of squares at least `distance` wide over the blocks, and joins occupied squares
    /// that touch. Parts up to twice that far apart may thus be joined too.
    pub fn new(mut blocks: Vec<Block>, distance: u128, workers: &Workers) -> Self {
        let Some(shift) =
            distance.div_ceil(8).checked_next_power_of_two().map(u128::ilog2).filter(|&s| s < 62)
        else {
            return Self { ends: if blocks.is_empty() { Vec::new() } else { vec![blocks.len()] }, blocks };
        };
        let square = |block: &Block| (block.row >> shift, block.col >> shift);
        if blocks.is_sorted_by_key(|block| square(block).0) {
            let bands = blocks.chunk_by_mut(|a, b| square(a).0 == square(b).0);
            bands.for_each(|band| workers.sort_by_key(band, |block| square(block).1));
        } else {
            workers.sort_by_key(&mut blocks, square);
        }
        let squares: Vec<&[Block]> = blocks.chunk_by(|a, b| square(a) == square(b)).collect();
        let mut groups = UnionFind::<u32>::new(squares.len());
        let mut above = 0;
        for (index, members) in squares.iter().enumerate() {
            let (row, col) = square(&members[0]);
            if index > 0 && square(&squares[index - 1][0]) == (row, col - 1) {
                groups.union(index as u32 - 1, index as u32);
            }
            while square(&squares[above][0]) < (row - 1, col - 1) {
                above += 1;
            }
            let touching =
                (above..index).take_while(|&other| square(&squares[other][0]) <= (row - 1, col + 1));
            touching.for_each(|other| _ = groups.union(other as u32, index as u32));
        }

        let (roots, mut starts) = (groups.into_labeling(), vec![0; squares.len()]);
        squares.iter().zip(&roots).for_each(|(members, &root)| starts[root as usize] += members.len());
        let mut ends = Vec::new();
        for start in starts.iter_mut().filter(|size| **size > 0) {
            let first = ends.last().copied().unwrap_or(0);
            ends.push(first + std::mem::replace(start, first));
        }
        if ends.len() == squares.len() || ends.len() == 1 {
            return Self { blocks, ends };
        }
        let mut grouped = blocks.clone();
        for (members, root) in squares.iter().zip(roots) {
            let start = &mut starts[root as usize];
            grouped[*start..][..members.len()].copy_from_slice(members);
            *start += members.len();
        }
        Self { blocks: grouped, ends }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// Each cluster's blocks, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &[Block]> {
        self.batches(1)
    }

    /// Whole clusters, taken together until they have at least `least` blocks.
    pub fn batches(&self, least: usize) -> impl Iterator<Item = &[Block]> {
        let (mut start, mut ends) = (0, self.ends.iter());
        std::iter::from_fn(move || {
            let end = *ends.find(|&&end| end - start >= least || end == self.blocks.len())?;
            Some(&self.blocks[std::mem::replace(&mut start, end)..end])
        })
    }
}

/// Sorts values by the group of the item beside each. Their order is kept.
pub(crate) fn gather<T>(
    groups: &mut UnionFind<usize>,
    values: impl IntoIterator<Item = (usize, T)>,
) -> Vec<Vec<T>> {
    let (mut lists, mut places) = (Vec::new(), vec![usize::MAX; groups.len()]);
    for (item, value) in values {
        let place = &mut places[groups.find_mut(item)];
        if *place == usize::MAX {
            *place = lists.len();
            lists.push(Vec::new());
        }
        lists[*place].push(value);
    }
    lists
}
