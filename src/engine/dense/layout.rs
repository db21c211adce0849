//! How a grid is laid out as an array of vectors, and cut into blocks.
//!
//! The grid is cut into as many equal *pieces* as a vector has bits, numbered in reading order. Vector
//! (r, c) of the array holds cell (r, c) of every piece. Around the array is a margin `depth` vectors
//! wide that holds what lies around each piece, so `depth` generations need nothing else.

use std::ops::Range;

/// With the deepest pass, a block's live rows take about a quarter of a 512 KiB cache.
const MAX_BLOCK_WIDTH: usize = 256;
/// Taller bands waste less on overlap; shorter ones balance threads and find quiet regions.
const MAX_BAND_HEIGHT: usize = 512;
const DEPTHS: [usize; 6] = [1, 2, 4, 6, 8, 12];

/// One direction of the layout.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    /// The grid's side.
    pub cells: usize,
    pub pieces: usize,
    /// A piece's side: even, as the kernel works on 2×2 vectors.
    pub span: usize,
    /// How far apart in a vector the bits of neighbouring pieces are.
    pub bit_step: usize,
    pub blocks: usize,
}

impl Axis {
    fn new(cells: usize, pieces: usize, bit_step: usize) -> Self {
        Self { cells, pieces, span: cells.div_ceil(pieces).next_multiple_of(2), bit_step, blocks: 1 }
    }

    /// Blocks are of even size, and as equal as that allows.
    pub fn block(&self, index: usize) -> Range<usize> {
        let edge = |index: usize| self.span / 2 * index / self.blocks * 2;
        edge(index)..edge(index + 1)
    }

    /// At least `wanted` blocks, unless they would be thinner than the margin.
    fn cut(self, wanted: usize, depth: usize) -> Self {
        Self { blocks: wanted.min(self.span / depth.next_multiple_of(2)).max(1), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub down: Axis,
    pub across: Axis,
    /// Generations in a pass.
    pub depth: usize,
    /// Words in a vector.
    pub words: usize,
    /// Whether passes are shared among threads.
    pub shared: bool,
}

impl Layout {
    /// The layout with the least estimated cost.
    pub fn choose(rows: usize, cols: usize, words: usize, threads: usize) -> Self {
        let shapes = (0..=(64 * words).ilog2()).flat_map(|log| DEPTHS.map(|depth| (1 << log, depth)));
        let layouts = shapes.flat_map(|(pieces_across, depth)| {
            [1, threads].map(|threads| {
                let layout = Self::new(rows, cols, words, pieces_across, depth);
                let bands = layout.down.span.div_ceil(MAX_BAND_HEIGHT).next_multiple_of(threads);
                let layout = layout.cut(bands, layout.across.span.div_ceil(MAX_BLOCK_WIDTH));
                let threads = threads.min(layout.down.blocks);
                (layout.cost(threads), Self { shared: threads > 1, ..layout })
            })
        });
        let cheapest = layouts.min_by(|a, b| a.0.total_cmp(&b.0));
        cheapest.map_or_else(|| Self::new(rows, cols, words, 1, 1), |(_, layout)| layout)
    }

    /// One block. `pieces_across` is a power of two.
    pub fn new(rows: usize, cols: usize, words: usize, pieces_across: usize, depth: usize) -> Self {
        let down = Axis::new(rows, 64 * words / pieces_across, pieces_across);
        Self { down, across: Axis::new(cols, pieces_across, 1), depth, words, shared: false }
    }

    pub fn cut(self, bands: usize, blocks_across: usize) -> Self {
        Self {
            down: self.down.cut(bands, self.depth),
            across: self.across.cut(blocks_across, self.depth),
            ..self
        }
    }

    /// The time of a generation, in units of stepping one vector.
    pub fn cost(&self, threads: usize) -> f64 {
        const ROW_START: f64 = 4.0;
        const MARGIN_VECTOR: f64 = 2.0;
        const FORK_AND_JOIN: f64 = 3000.0;
        let [height, width, bands, blocks, depth] =
            [self.down.span, self.across.span, self.down.blocks, self.across.blocks, self.depth]
                .map(|n| n as f64);
        // Reading and writing a vector once a pass, from the level of the hierarchy that holds it.
        let transfer = match self.bytes() {
            0..0x4_0000 => 0.0,
            0x4_0000..0x80_0000 => 0.3,
            _ => 2.0,
        };
        let stepping = (height + bands * (depth - 1.0)) * (width + blocks * (depth - 1.0 + ROW_START));
        let shared = stepping + 2.0 * height * MARGIN_VECTOR + height * width * transfer / depth;
        let waiting = if threads > 1 { FORK_AND_JOIN / depth } else { 0.0 };
        // With an odd depth, blinkers make a quiet grid look busy.
        let blindness = if self.depth.is_multiple_of(2) { 1.0 } else { 1.15 };
        (shared / threads as f64 + 2.0 * width * MARGIN_VECTOR + waiting) * blindness
    }

    /// The words from one row of the array to the next. A spare vector at each end lets shifted reads
    /// overhang, and an odd number of cache lines keeps rows from sharing cache sets.
    pub fn stride(&self) -> usize {
        (((self.across.span + 2 * self.depth + 2) * self.words).div_ceil(8) | 1) * 8
    }

    /// The words of one array.
    pub fn len(&self) -> usize {
        (self.down.span + 2 * self.depth).saturating_mul(self.stride())
    }

    pub fn bytes(&self) -> u128 {
        (self.down.span + 2 * self.depth) as u128 * self.stride() as u128 * 8
    }

    /// The word within a row at which the pieces' first column starts.
    pub fn first_column(&self) -> usize {
        (self.depth + 1) * self.words
    }

    /// The rows of `array` without its top and bottom margins, cut into bands.
    pub fn bands<'a>(&self, array: &'a mut [u64]) -> Vec<&'a mut [u64]> {
        let mut rest = &mut array[self.depth * self.stride()..];
        let band = |index| rest.split_off_mut(..self.down.block(index).len() * self.stride());
        (0..self.down.blocks).filter_map(band).collect()
    }
}
