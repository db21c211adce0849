//! A rectangle of any pattern, as rows of bits.

use super::{Block, Blocks, NodeId, Pattern, Rows, Tree};
use crate::geometry::Rect;

impl Pattern {
    /// Overwrites `words` with the cells in `rect`, laid out as a [`Bitmap`](super::Bitmap), for which
    /// they must be just enough.
    pub fn read_window(&self, rect: Rect, words: &mut [u64]) {
        if let Self::Bitmap(bitmap) = self
            && bitmap.rect() == rect
        {
            return words.copy_from_slice(bitmap.words());
        }
        if rect.is_empty() {
            return;
        }
        if let Some((source, from)) = self.as_rows().map(|source| (source, source.rect()))
            && from.contains(rect)
            && from.cols() == rect.cols()
        {
            let rows = ((rect.top - from.top) as usize..).zip(words.chunks_exact_mut(source.words_per_row()));
            return rows.for_each(|(index, words)| source.read_row(index, words));
        }
        words.fill(0);
        self.add_to_window(rect, words);
        clear_padding(words, rect.cols() as usize);
    }

    /// As [`Self::read_window`], but keeps the bits that are set. Cells just right of `rect` may land in the
    /// rows' padding.
    pub(super) fn add_to_window(&self, rect: Rect, words: &mut [u64]) {
        let mut canvas = Canvas { rect, stride: (rect.cols() as usize).div_ceil(64), words };
        match self {
            Self::Blocks(blocks) => canvas.add_blocks(blocks),
            Self::Bitmap(bitmap) => canvas.add_rows(bitmap.rect(), |row, index| bitmap.word_at(row, index)),
            Self::Tree(tree) => canvas.add_node(tree, tree.root(), tree.rect()),
            Self::Soup(soup) => canvas.add_rows(soup.rect(), |row, index| soup.word_at(row, index)),
        }
    }
}

/// Clears the bits beyond the last of `cols` columns, in rows of whole words.
pub(crate) fn clear_padding(words: &mut [u64], cols: usize) {
    if !cols.is_multiple_of(64) {
        let stride = cols.div_ceil(64);
        words.chunks_exact_mut(stride).for_each(|row| row[stride - 1] &= (1 << (cols % 64)) - 1);
    }
}

/// Rows being filled.
struct Canvas<'a> {
    rect: Rect,
    stride: usize,
    words: &'a mut [u64],
}

impl Canvas<'_> {
    /// Adds 64 cells from a column that is counted from the corner, and is within 63 of the left edge.
    #[inline]
    fn add(&mut self, row: usize, col: isize, bits: u64) {
        let row = &mut self.words[row * self.stride..][..self.stride];
        let Ok(col) = usize::try_from(col) else {
            row[0] |= bits >> -col;
            return;
        };
        let spread = u128::from(bits) << (col % 64);
        row[col / 64] |= spread as u64;
        if let Some(next) = row.get_mut(col / 64 + 1) {
            *next |= (spread >> 64) as u64;
        }
    }

    fn add_rows(&mut self, source: Rect, word: impl Fn(usize, usize) -> u64) {
        let common = source.intersection(self.rect);
        if common.is_empty() {
            return;
        }
        let (from, to) = (common.moved(-source.top, -source.left), common.top - self.rect.top);
        let indices = (from.left / 64) as usize..(from.right as usize).div_ceil(64);
        let first_col = (source.left + from.left / 64 * 64 - self.rect.left) as isize;
        for (row, source_row) in (to as usize..).zip(from.top as usize..from.bottom as usize) {
            for (i, index) in (0..).zip(indices.clone()) {
                let beyond = (64 * (index + 1)).saturating_sub(from.right as usize);
                self.add(row, first_col + 64 * i, word(source_row, index) & u64::MAX >> beyond);
            }
        }
    }

    /// Adds an 8×8 square, laid out as [`Block::bits`].
    fn add_square(&mut self, square: Rect, bits: u64) {
        let common = square.intersection(self.rect);
        if !common.is_empty() {
            let (col, lines) = ((square.left - self.rect.left) as isize, bits.to_le_bytes());
            let first_line = (common.top - square.top) as usize;
            let lines = &lines[first_line..][..common.rows() as usize];
            for (row, &line) in ((common.top - self.rect.top) as usize..).zip(lines) {
                self.add(row, col, line.into());
            }
        }
    }

    fn add_blocks(&mut self, blocks: &Blocks) {
        let Rect { top, bottom, .. } = self.rect;
        let first = blocks.partition_point(|block: &Block| block.rect().bottom <= top);
        for block in blocks[first..].iter().take_while(|block| block.rect().top < bottom) {
            self.add_square(block.rect(), block.bits);
        }
    }

    fn add_node(&mut self, tree: &Tree, id: NodeId, square: Rect) {
        if id == Tree::EMPTY || !square.overlaps(self.rect) {
            return;
        }
        if square.rows() == 1 << Tree::LEAF_LEVEL {
            return self.add_square(square, tree.bits(id));
        }
        for (index, child) in tree.children(id).into_iter().enumerate() {
            self.add_node(tree, child, square.quarter(index));
        }
    }
}
