//! How a grid is laid out as an array of vectors, and cut into bands.
//!
//! The grid is cut into as many equal *pieces* as a vector has bits, numbered in reading order. Vector
//! (r, c) of the array holds cell (r, c) of every piece. The array is cut into *bands* of rows, each in
//! memory of its own. Around a band is a margin `depth` vectors wide that holds what lies around it, so
//! `depth` generations need nothing else. Beyond that is room for the cells to drift by as much.

use std::ops::Range;

/// Each divides the stride at which a run is watched for repeats.
const DEPTHS: [usize; 8] = [1, 2, 4, 6, 8, 12, 16, 24];
/// More bands than threads even out the threads' speeds. At this height for each generation they cost little.
const SPARE_BAND_ROWS: usize = 256;
const MAX_BANDS_PER_THREAD: usize = 4;
/// A layout may take a bit a cell, one part in this many more, and the bytes after it.
const CELLS_PER_SPARE_CELL: u128 = 10;
const SPARE_BYTES: u128 = 8 << 20;

/// One direction of the layout.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    /// The grid's side.
    pub cells: usize,
    pub pieces: usize,
    /// A piece's side: even, as the kernel works on pairs of vectors.
    pub span: usize,
    /// How far apart in a vector the bits of neighbouring pieces are.
    pub bit_step: usize,
}

impl Axis {
    fn new(cells: usize, pieces: usize, bit_step: usize) -> Self {
        Self { cells, pieces, span: cells.div_ceil(pieces).next_multiple_of(2), bit_step }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub down: Axis,
    pub across: Axis,
    /// The most generations in a pass.
    pub depth: usize,
    /// Words in a vector.
    pub words: usize,
    /// If there are several, they are shared among threads.
    pub bands: usize,
}

impl Layout {
    /// The layout with the least estimated cost among those that take at most `max_bytes`, or else the smallest.
    /// The rule's `circuit` takes so many times as long as Life's.
    pub fn choose(
        [rows, cols]: [usize; 2],
        words: usize,
        threads: usize,
        circuit: f64,
        max_bytes: u128,
    ) -> Self {
        let bytes = rows as u128 * cols as u128 / 8;
        let max_bytes = max_bytes.min(bytes + bytes / CELLS_PER_SPARE_CELL + SPARE_BYTES);
        let shapes = (0..=(64 * words).ilog2()).flat_map(|log| DEPTHS.map(|depth| (1 << log, depth)));
        let layouts = shapes.flat_map(|(pieces_across, depth)| {
            let whole = Self::new(rows, cols, words, pieces_across, depth);
            let each = (whole.down.span / (threads * depth * SPARE_BAND_ROWS)).clamp(1, MAX_BANDS_PER_THREAD);
            // A grid that cannot keep all the threads busy may keep some.
            let counts = std::iter::successors(Some(threads), |&count| (count > 1).then_some(count / 2));
            counts
                .map(move |count| whole.cut(if count == threads && count > 1 { count * each } else { count }))
        });
        let rank =
            |layout: Self| (layout.bytes().saturating_sub(max_bytes), layout.cost(threads, circuit), layout);
        let cheapest = layouts.map(rank).min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        cheapest.map_or_else(|| Self::new(rows, cols, words, 1, 1), |(.., layout)| layout)
    }

    /// One band. `pieces_across` is a power of two.
    pub fn new(rows: usize, cols: usize, words: usize, pieces_across: usize, depth: usize) -> Self {
        let down = Axis::new(rows, 64 * words / pieces_across, pieces_across);
        Self { down, across: Axis::new(cols, pieces_across, 1), depth, words, bands: 1 }
    }

    pub fn cut(self, bands: usize) -> Self {
        Self { bands: bands.min(self.down.span), ..self }
    }

    pub fn is_shared(&self) -> bool {
        self.bands > 1
    }

    /// The rows of the array that a band has.
    pub fn band(&self, index: usize) -> Range<usize> {
        let edge = |index: usize| self.down.span * index / self.bands;
        edge(index)..edge(index + 1)
    }

    /// The time of a generation, in units of stepping one vector under Life.
    fn cost(&self, threads: usize, circuit: f64) -> f64 {
        const ROW_START: f64 = 3.0;
        const MARGIN_VECTOR: f64 = 1.5;
        /// One that comes from another core's cache.
        const SHARED_MARGIN_VECTOR: f64 = 4.0;
        const PASS_START: f64 = 60.0;
        const FORK_AND_JOIN: f64 = 8000.0;
        let [height, width, bands, depth] =
            [self.down.span.div_ceil(self.bands), self.across.span, self.bands, self.depth].map(|n| n as f64);
        let threads = threads.min(self.bands);
        // Reading and writing a word once a pass, from the level of the hierarchy that holds it.
        let word_transfer = match self.bytes() / threads as u128 {
            0..0x8_0000 => 0.012,
            0x8_0000..0x80_0000 => 0.09,
            _ => 0.375,
        };
        let transfer = word_transfer * self.words as f64;
        let stepping = (height + depth - 1.0) * (width + depth - 1.0 + ROW_START) * circuit;
        let (margin, start) =
            if threads > 1 { (SHARED_MARGIN_VECTOR, FORK_AND_JOIN) } else { (MARGIN_VECTOR, PASS_START) };
        let margins = 2.0 * (height * MARGIN_VECTOR + (width + 2.0 * depth) * margin);
        (stepping + margins + height * width * transfer / depth) * bands / threads as f64 + start / depth
    }

    /// As [`Self::cost`], summed over as many threads as there are bands. Their waiting counts for at most half as
    /// much again, or a small grid would seem dearer than any other engine, whose waiting is not counted.
    pub fn total_cost(&self, circuit: f64) -> f64 {
        (self.cost(self.bands, circuit) * self.bands as f64).min(1.5 * self.cost(1, circuit))
    }

    /// The words from one row of a band to the next.
    pub fn stride(&self) -> usize {
        /// Counts of cache lines, modulo the sets, that spread a pane's rows evenly over the first-level cache.
        const SPREADING: [usize; 8] = [11, 19, 25, 29, 35, 39, 45, 53];
        let lines = ((self.across.span + 3 * self.depth) * self.words).div_ceil(8);
        8 * (lines..).find(|lines| *lines < 48 || SPREADING.contains(&(lines % 64))).unwrap_or(lines)
    }

    /// The words of a band with this many rows. The last vector lets shifted reads overhang.
    pub fn band_len(&self, rows: usize) -> usize {
        (rows + 3 * self.depth).saturating_mul(self.stride()).saturating_add(self.words)
    }

    /// The words of a row and its margins.
    pub fn row_len(&self) -> usize {
        (self.across.span + 2 * self.depth) * self.words
    }

    /// At least what the bands take, with two copies of the rows that they post. A seam needs up to three margins.
    pub fn bytes(&self) -> u128 {
        let rows = self.down.span + 3 * self.depth * self.bands;
        let posted = self.down.span.min(self.depth * (2 * self.bands + 3));
        8 * (rows as u128 * self.stride() as u128 + 2 * posted as u128 * self.row_len() as u128)
    }
}
