//! The sparse form of a pattern.

use std::ops::Deref;

use super::sort::sort_by_place;
use super::{Block, Rows, Strip};
use crate::geometry::point::ORIGIN;
use crate::geometry::{Point, Rect, Torus};
use crate::sys::{Memory, Workers};
use crate::{Grid, Result};

/// So few are sorted before a radix sort has been set up.
const FEW_BLOCKS: usize = 64;

/// The blocks that hold life, sorted by row, then column, each once. Equal cells give equal lists.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Blocks(Vec<Block>);

impl Blocks {
    /// The memory for each block of a list and of the copy that sorting it takes.
    pub const BYTES_TO_SORT: u128 = 2 * size_of::<Block>() as u128;

    /// Blocks may be empty, repeat and come in any order. The caller accounts for [`Self::BYTES_TO_SORT`].
    pub fn new(mut blocks: Vec<Block>, workers: &Workers) -> Self {
        sort(&mut blocks, workers);
        Self::from_ordered(blocks)
    }

    /// For blocks that are sorted, but may be empty or repeat.
    pub(super) fn from_ordered(mut blocks: Vec<Block>) -> Self {
        blocks.dedup_by(|next, kept| {
            let same = next.place() == kept.place();
            kept.bits |= if same { next.bits } else { 0 };
            same
        });
        blocks.retain(|block| block.bits != 0);
        Self(blocks)
    }

    /// Copies of lists, each moved down and right by whole blocks. Only those that share rows are sorted
    /// together. The caller accounts for [`Self::BYTES_TO_SORT`], and keeps the cells within [`Block::REACH`].
    pub fn from_copies(mut copies: Vec<(&Self, (i64, i64))>, workers: &Workers) -> Self {
        copies.retain(|(blocks, _)| !blocks.is_empty());
        copies.sort_unstable_by_key(|(blocks, (down, _))| blocks[0].row + down);
        let mut list = Vec::with_capacity(copies.iter().map(|(blocks, _)| blocks.len()).sum());
        let (mut band_start, mut last_row) = (0, i64::MIN);
        for (blocks, (down, right)) in copies {
            if blocks[0].row + down > last_row {
                sort(&mut list[band_start..], workers);
                band_start = list.len();
            }
            last_row = last_row.max(blocks[blocks.len() - 1].row + down);
            list.extend(blocks.iter().map(|block| Block {
                row: block.row + down,
                col: block.col + right,
                ..*block
            }));
        }
        sort(&mut list[band_start..], workers);
        Self::new(list, workers)
    }

    /// The cells may repeat and come in any order. They must lie within [`Block::REACH`].
    pub fn from_cells(cells: &[Point], workers: &Workers) -> Self {
        let block = |&[row, col]: &Point| Block {
            row: (row >> 3) as i64,
            col: (col >> 3) as i64,
            bits: 1 << (8 * (row & 7) + (col & 7)),
        };
        Self::new(cells.iter().map(block).collect(), workers)
    }

    /// In reading order.
    pub fn to_cells(&self) -> Vec<Point> {
        let mut cells = Vec::with_capacity(self.population() as usize);
        for band in self.chunk_by(|a, b| a.row == b.row) {
            for (line, block) in (0..8).flat_map(|line| band.iter().map(move |block| (line, block))) {
                let (mut bits, [top, left]) = ((block.bits >> (8 * line)) as u8, block.rect().corner());
                while bits != 0 {
                    cells.push([top + line, left + i128::from(bits.trailing_zeros())]);
                    bits &= bits - 1;
                }
            }
        }
        cells
    }

    /// For blocks that are already sorted, distinct and not empty.
    pub(super) fn from_sorted(blocks: Vec<Block>) -> Self {
        debug_assert!(
            blocks.is_sorted_by(|a, b| a.place() < b.place()) && blocks.iter().all(|b| b.bits != 0)
        );
        Self(blocks)
    }

    pub fn into_vec(self) -> Vec<Block> {
        self.0
    }

    pub fn population(&self) -> u128 {
        self.iter().map(|block| u64::from(block.bits.count_ones())).sum::<u64>().into()
    }

    pub fn bounds(&self) -> Option<Rect> {
        let (top, bottom) = (self.first()?.row, self.last()?.row);
        let (left, right) = self.iter().fold((i64::MAX, i64::MIN), |(l, r), b| (l.min(b.col), r.max(b.col)));
        let outermost = |b: &&Block| b.row == top || b.row == bottom || b.col == left || b.col == right;
        self.iter().filter(outermost).map(Block::bounds).reduce(Rect::union)
    }

    pub fn moved(&self, rows: i128, cols: i128, workers: &Workers) -> Result<Self> {
        let mut moved = Vec::with_capacity(self.len() * 2);
        self.push_moved(&mut moved, rows, cols)?;
        Ok(Self::new(moved, workers))
    }

    /// Adds these cells, moved, to an unsorted list.
    pub fn push_moved(&self, list: &mut Vec<Block>, rows: i128, cols: i128) -> Result<()> {
        if (rows | cols) & 7 == 0
            && self.bounds().is_some_and(|bounds| Block::REACH.contains(bounds.moved(rows, cols)))
        {
            let (down, right) = ((rows >> 3) as i64, (cols >> 3) as i64);
            list.extend(self.iter().map(|block| Block {
                row: block.row + down,
                col: block.col + right,
                ..*block
            }));
            return Ok(());
        }
        self.iter().try_for_each(|block| {
            let corner = block.rect();
            Block::push_unaligned(list, corner.top + rows, corner.left + cols, block.bits)
        })
    }

    /// Adds to an unsorted list the copies of these cells, a whole number of laps of `torus` away, that
    /// come within `margin` of its grid.
    pub fn push_wrapped(&self, list: &mut Vec<Block>, torus: Torus, margin: i128) -> Result<()> {
        let (area, inland) = (torus.rect().grown(margin), torus.rect().grown(-margin));
        for block in self.iter().filter(|block| !inland.contains(block.rect())) {
            for laps in torus.laps_onto(block.bounds(), area).filter(|&laps| laps != ORIGIN) {
                let copy = block.rect().shifted(laps);
                Block::push_unaligned(list, copy.top, copy.left, block.bits)?;
            }
        }
        Ok(())
    }

    /// With the cells that have crossed a seam of a torus, shifted or not, put back onto it.
    pub fn wrapped(self, grid: Grid, workers: &Workers) -> Result<Self> {
        if grid.is_alike_everywhere() && self.bounds().is_some_and(|bounds| !grid.is_clear(bounds, 0)) {
            let cells: Vec<_> = self.to_cells().into_iter().filter_map(|place| grid.cell_at(place)).collect();
            return Ok(Self::from_cells(&cells, workers));
        }
        let Some(torus) = grid.as_torus() else { return Ok(self) };
        let mut list = Vec::new();
        self.push_wrapped(&mut list, torus, 0)?;
        if list.is_empty() {
            return Ok(self);
        }
        list.extend(self.0);
        Ok(Self::new(list, workers).cropped(torus.rect()))
    }

    /// The cells that lie in `rect`.
    pub fn cropped(&self, rect: Rect) -> Self {
        let crop = |block: &Block| {
            let bits = block.bits_within(rect);
            (bits != 0).then_some(Block { bits, ..*block })
        };
        Self(self.iter().filter_map(crop).collect())
    }

    /// The bits of the block at a place.
    pub fn bits_at(&self, place: (i64, i64)) -> u64 {
        self.binary_search_by_key(&place, Block::place).map_or(0, |index| self[index].bits)
    }

    /// Applies `gate` to each cell of the two. It must make a dead cell of two dead ones.
    pub fn combined(&self, other: &Self, gate: impl Fn(u64, u64) -> u64) -> Self {
        let (mut own, mut theirs) = (&self[..], &other[..]);
        let mut blocks = Vec::with_capacity(self.len().max(other.len()));
        let mut push =
            |block: &Block, bits: u64| blocks.extend((bits != 0).then_some(Block { bits, ..*block }));
        while let ([a, own_rest @ ..], [b, their_rest @ ..]) = (own, theirs) {
            let (has_a, has_b) = (a.place() <= b.place(), b.place() <= a.place());
            push(
                if has_a { a } else { b },
                gate(if has_a { a.bits } else { 0 }, if has_b { b.bits } else { 0 }),
            );
            (own, theirs) = (if has_a { own_rest } else { own }, if has_b { their_rest } else { theirs });
        }
        own.iter().for_each(|block| push(block, gate(block.bits, 0)));
        theirs.iter().for_each(|block| push(block, gate(0, block.bits)));
        Self(blocks)
    }

    pub fn is_alive(&self, [row, col]: Point) -> bool {
        self.bits_at(((row >> 3) as i64, (col >> 3) as i64)) >> (8 * (row & 7) + (col & 7)) & 1 == 1
    }

    /// Kills these cells.
    pub fn subtract(&mut self, cells: &[Block]) {
        for block in cells {
            if let Ok(index) = self.binary_search_by_key(&block.place(), Block::place) {
                self.0[index].bits &= !block.bits;
            }
        }
        self.0.retain(|block| block.bits != 0);
    }

    pub fn as_rows(&self) -> impl Rows {
        let rect = self.iter().map(Block::rect).reduce(Rect::union).unwrap_or(Rect::at(0, 0, 0, 0));
        BlockRows { blocks: self, rect }
    }

    pub(super) fn strips(&self) -> impl Iterator<Item = Strip> + Send {
        let mut bands = self.chunk_by(|a, b| a.row == b.row);
        let (mut band, mut unread): (&[Block], &[Block]) = (&[], &[]);
        // The band's blocks laid over each other, less the lines that have been started.
        let (mut lines, mut line) = (0u64, 0);
        std::iter::from_fn(move || {
            loop {
                while let [block, rest @ ..] = unread {
                    unread = rest;
                    let bits = block.bits >> (8 * line) & 0xff;
                    if bits != 0 {
                        return Some(Strip {
                            row: block.row * 8 + i64::from(line),
                            col: block.col * 8,
                            bits,
                        });
                    }
                }
                if lines == 0 {
                    band = bands.next()?;
                    lines = band.iter().fold(0, |all, block| all | block.bits);
                }
                line = lines.trailing_zeros() / 8;
                lines &= !(0xff << (8 * line));
                unread = band;
            }
        })
    }
}

struct BlockRows<'a> {
    blocks: &'a [Block],
    rect: Rect,
}

impl Rows for BlockRows<'_> {
    fn rect(&self) -> Rect {
        self.rect
    }

    fn read_part(&self, index: usize, first: usize, words: &mut [u64]) {
        let row = (self.rect.top >> 3) as i64 + index as i64 / 8;
        let left = (self.rect.left >> 3) as i64 + 8 * first as i64;
        let end = (row, left + 8 * words.len() as i64);
        words.fill(0);
        let band = &self.blocks[self.blocks.partition_point(|block| block.place() < (row, left))..];
        for block in band.iter().take_while(|block| block.place() < end) {
            let byte = (block.col - left) as usize;
            words[byte / 8] |= (block.bits >> (index % 8 * 8) & 0xff) << (byte % 8 * 8);
        }
    }
}

fn sort(blocks: &mut [Block], workers: &Workers) {
    if blocks.len() <= FEW_BLOCKS {
        blocks.sort_unstable_by_key(Block::place);
    } else if !blocks.is_sorted_by_key(Block::place) {
        let rows =
            blocks.iter().fold((i64::MAX, i64::MIN), |(least, most), b| (least.min(b.row), most.max(b.row)));
        sort_by_place(blocks, Block::place, rows.0..=rows.1, &Memory::new(Some(u64::MAX)), workers);
    }
}

impl Deref for Blocks {
    type Target = [Block];

    #[inline]
    fn deref(&self) -> &[Block] {
        &self.0
    }
}
