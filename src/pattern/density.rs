//! How full each square of a window is. No form is expanded, and nothing outside the window is read.

use std::ops::Range;

use hashbrown::HashMap;

use super::{Block, Blocks, NodeId, Pattern, Rows, Soup, Tree};
use crate::geometry::Rect;

/// A square of a soup that should hold this many cells is not generated. Its true count is within
/// about 3% of the expected one, and the chance that it is empty is below 10⁻⁴⁰⁰.
const ENOUGH_TO_EXPECT: f64 = 1024.0;

impl Pattern {
    /// Adds to `counts`, row by row, the live cells in each square of side 2^`level` of `window`, which
    /// is a whole number of them.
    pub fn count_squares(&self, window: Rect, level: u32, counts: &mut [f64]) {
        let mut squares = Squares { window, level, counts };
        match self {
            Self::Blocks(blocks) => squares.add_blocks(blocks),
            Self::Bitmap(bitmap) => {
                squares.add_words(bitmap.rect(), bitmap.rect(), |row, index| bitmap.word_at(row, index));
            }
            Self::Tree(tree) => {
                let totals = vec![0; if level > Tree::LEAF_LEVEL { tree.nodes().len() } else { 0 }];
                let mut counter = TreeCounter { tree, totals, parts: HashMap::new() };
                squares.add_node(&mut counter, tree.root(), tree.level(), tree.rect());
            }
            Self::Soup(soup) => squares.add_soup(soup),
        }
    }
}

struct Squares<'a> {
    window: Rect,
    level: u32,
    counts: &'a mut [f64],
}

impl Squares<'_> {
    /// The square that holds a cell, counted from the window's corner.
    fn place_of(&self, row: i128, col: i128) -> (i128, i128) {
        ((row - self.window.top) >> self.level, (col - self.window.left) >> self.level)
    }

    fn cells_of(&self, (row, col): (i128, i128)) -> Rect {
        let side = 1 << self.level;
        Rect::at(self.window.top + row * side, self.window.left + col * side, side, side)
    }

    /// The rows and columns of the squares that `rect` overlaps.
    fn under(&self, rect: Rect) -> (Range<i128>, Range<i128>) {
        let part = rect.intersection(self.window);
        if part.is_empty() {
            return (0..0, 0..0);
        }
        let (first, last) =
            (self.place_of(part.top, part.left), self.place_of(part.bottom - 1, part.right - 1));
        (first.0..last.0 + 1, first.1..last.1 + 1)
    }

    fn index_of(&self, (row, col): (i128, i128)) -> usize {
        row as usize * (self.window.cols() >> self.level) as usize + col as usize
    }

    /// Adds `count` of each square that `rect` overlaps.
    fn add_each(&mut self, rect: Rect, mut count: impl FnMut(Rect) -> f64) {
        let (rows, cols) = self.under(rect);
        for place in rows.flat_map(|row| cols.clone().map(move |col| (row, col))) {
            self.counts[self.index_of(place)] += count(self.cells_of(place));
        }
    }

    fn add_bits(&mut self, at: Rect, bits: u64) {
        self.add_each(at, |square| (bits & Block::mask(at.top, at.left, square)).count_ones().into());
    }

    fn add_blocks(&mut self, blocks: &Blocks) {
        let Rect { top, left, bottom, right } = self.window;
        let (rows, cols) = (top >> 3..=(bottom - 1) >> 3, left >> 3..=(right - 1) >> 3);
        let mut rest = &blocks[..];
        while let Some(block) = rest.first().filter(|block| i128::from(block.row) <= *rows.end()) {
            let (row, col) = (i128::from(block.row), i128::from(block.col));
            let skipped = if rows.contains(&row) && cols.contains(&col) {
                self.add_bits(block.rect(), block.bits);
                1
            } else {
                let next = ((row + i128::from(col > *cols.end())).max(*rows.start()), *cols.start());
                rest.partition_point(|block| (block.row.into(), block.col.into()) < next)
            };
            rest = &rest[skipped..];
        }
    }

    /// Adds the cells of `part` from rows of words that cover `source`.
    fn add_words(&mut self, source: Rect, part: Rect, word_at: impl Fn(usize, usize) -> u64) {
        let part = part.intersection(self.window);
        if part.is_empty() {
            return;
        }
        let (first, end) = ((part.left - source.left) as u64, (part.right - source.left) as u64);
        let side = 1u64 << self.level;
        let first_square = self.cells_of(self.place_of(part.top, part.left));
        for row in part.top..part.bottom {
            let line = (row - source.top) as usize;
            let mut index = self.index_of(self.place_of(row, part.left));
            let (mut from, mut to) = (first, (first_square.right - source.left) as u64);
            while from < end {
                self.counts[index] += count_between(from, to.min(end), |word| word_at(line, word)) as f64;
                (index, from, to) = (index + 1, to, to.saturating_add(side));
            }
        }
    }

    fn add_soup(&mut self, soup: &Soup) {
        let (rows, cols) = self.under(soup.rect());
        for place in rows.flat_map(|row| cols.clone().map(move |col| (row, col))) {
            let part = self.cells_of(place).intersection(soup.rect());
            let expected = part.area() as f64 * soup.density();
            if expected >= ENOUGH_TO_EXPECT {
                self.counts[self.index_of(place)] += expected;
            } else {
                self.add_words(soup.rect(), part, |row, index| soup.word_at(row, index));
            }
        }
    }

    fn add_node(&mut self, counter: &mut TreeCounter, id: NodeId, level: u32, at: Rect) {
        if id == Tree::EMPTY || !at.overlaps(self.window) {
            return;
        }
        if level == Tree::LEAF_LEVEL {
            self.add_bits(at, counter.tree.bits(id));
        } else if level > self.level {
            for (i, child) in counter.tree.children(id).into_iter().enumerate() {
                self.add_node(counter, child, level - 1, at.quarter(i));
            }
        } else {
            self.add_each(at, |square| {
                let part = square.within_square(at.top, at.left, at.rows());
                let mut before = |rows, cols| counter.before(id, level, rows, cols);
                let up_to_right = before(part.bottom, part.right) - before(part.top, part.right);
                (up_to_right - (before(part.bottom, part.left) - before(part.top, part.left))) as f64
            });
        }
    }
}

/// The set bits `from..to` of a row of words.
#[inline]
fn count_between(from: u64, to: u64, word_at: impl Fn(usize) -> u64) -> u64 {
    let (first, last) = ((from / 64) as usize, ((to - 1) / 64) as usize);
    let (head, tail) = (u64::MAX << (from % 64), u64::MAX >> (to.wrapping_neg() % 64));
    let ones = |word: u64| u64::from(word.count_ones());
    if first == last {
        return ones(word_at(first) & head & tail);
    }
    let between: u64 = (first + 1..last).map(|index| ones(word_at(index))).sum();
    ones(word_at(first) & head) + between + ones(word_at(last) & tail)
}

/// Counts the cells in a corner of a node that is no larger than a square.
///
/// Both sides are powers of two, so wherever a node stands, the edges of squares can cut it at only one
/// row and one column. Each node thus has at most four counts, however the root is placed.
struct TreeCounter<'a> {
    tree: &'a Tree,
    /// By id; 0 until known.
    totals: Vec<u128>,
    /// By id, and whether it is cut at a row and at a column.
    parts: HashMap<(NodeId, bool, bool), u128>,
}

impl TreeCounter<'_> {
    /// The live cells in a node's first `rows` rows and `cols` columns.
    fn before(&mut self, id: NodeId, level: u32, rows: i128, cols: i128) -> u128 {
        if id == Tree::EMPTY || rows <= 0 || cols <= 0 {
            return 0;
        }
        if level == Tree::LEAF_LEVEL {
            return (self.tree.bits(id) & Block::mask(0, 0, Rect::at(0, 0, rows, cols))).count_ones().into();
        }
        let key = (id, rows < 1 << level, cols < 1 << level);
        let is_cut = key.1 || key.2;
        let known =
            if is_cut { self.parts.get(&key) } else { self.totals.get(id as usize).filter(|&&n| n > 0) };
        if let Some(&count) = known {
            return count;
        }
        let half = 1 << (level - 1);
        let count = (0..)
            .zip(self.tree.children(id))
            .map(|(i, child)| self.before(child, level - 1, rows - i / 2 * half, cols - i % 2 * half))
            .sum();
        if is_cut {
            self.parts.insert(key, count);
        } else {
            self.totals[id as usize] = count;
        }
        count
    }
}
