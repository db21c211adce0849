//! A pattern's separate objects, of which one may lie across a seam.

use hashbrown::HashMap;
use petgraph::unionfind::UnionFind;

use super::{Block, Blocks, Pattern, gather};
use crate::geometry::{Point, Rect};
use crate::sys::{Memory, Workers};
use crate::{Error, Grid, Result};

const WHAT: &str = "a list of the components";
/// So that a block need be compared only with those that touch it.
const MAX_DISTANCE: u64 = 8;
/// A piece of a block, and the lists that it is sorted into.
const BYTES_PER_PIECE: u128 = 200;

impl Pattern {
    /// The least groups such that cells up to `distance` rows and columns apart are in one, in the order of their first cells.
    pub fn components(
        &self,
        grid: Grid,
        distance: u64,
        memory: &Memory,
        workers: &Workers,
    ) -> Result<Vec<Blocks>> {
        if !(1..=MAX_DISTANCE).contains(&distance) {
            return Err(Error::input(format!("the distance is from 1 to {MAX_DISTANCE}, found {distance}")));
        }
        let blocks = self.to_blocks(memory, workers)?;
        let most_in_block = 8u64.div_ceil(distance + 1).pow(2);
        let most: u64 = blocks.iter().map(|block| most_in_block.min(block.bits.count_ones().into())).sum();
        memory.check(WHAT, u128::from(most) * BYTES_PER_PIECE)?;
        let mut pieces = blocks.pieces_within(distance);
        if grid.has_seams() {
            pieces = joined_at_seams(pieces, grid, distance.into(), workers);
        }
        pieces.sort_by_cached_key(|piece| {
            piece.strips().next().map(|strip| (strip.row, strip.col + i64::from(strip.bits.trailing_zeros())))
        });
        Ok(pieces)
    }
}

fn joined_at_seams(pieces: Vec<Blocks>, grid: Grid, distance: i128, workers: &Workers) -> Vec<Blocks> {
    let inland = grid.span().grown(-distance);
    let mut owners: HashMap<Point, usize> = HashMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        let rim = piece.iter().map(|block| Block { bits: block.bits & !block.bits_within(inland), ..*block });
        owners.extend(Blocks::from_ordered(rim.collect()).to_cells().into_iter().map(|cell| (cell, index)));
    }
    let mut groups = UnionFind::new(pieces.len());
    for (&cell, &index) in &owners {
        let Rect { top, left, bottom, right } = Rect::of_cell(cell).grown(distance);
        let near =
            (top..bottom).flat_map(|row| (left..right).filter_map(move |col| grid.cell_at([row, col])));
        near.filter_map(|cell| owners.get(&cell)).for_each(|&other| _ = groups.union(index, other));
    }
    let join =
        |group: Vec<Blocks>| Blocks::new(group.into_iter().flat_map(Blocks::into_vec).collect(), workers);
    gather(&mut groups, pieces.into_iter().enumerate()).into_iter().map(join).collect()
}
