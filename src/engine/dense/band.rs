//! Some rows of the array, which one thread steps by itself.
//!
//! Bands see each other only through their *posts*. After a pass, each copies there the rows from which any
//! margin is made, and before the next it makes its own margins from the posts of all.

use std::ops::Range;

use super::edges::Edges;
use super::layout::Layout;
use super::pass::Pass;
use crate::Result;
use crate::simd::{Circuit, Kernel, Logic, Platform, Vector};
use crate::sys::Pages;

pub(super) struct Band {
    layout: Layout,
    stride: usize,
    pub rows: Range<usize>,
    edges: Edges,
    words: Pages<u64>,
    /// The row and column of its first cell, from `depth` to twice that.
    origin: usize,
    /// The rows of the array that it posts.
    posted: Vec<usize>,
    /// For each term of each patch, the post that it reads and the word at which its row starts there.
    sources: Vec<(usize, usize)>,
}

/// Rows with their margins, between two spare vectors that let shifted reads overhang.
pub(super) type Post = Pages<u64>;

impl Band {
    /// All the bands, empty.
    pub fn all(layout: Layout, wraps: bool) -> Result<Vec<Self>> {
        let Layout { down, depth, words, bands, .. } = layout;
        let edges: Vec<_> =
            (0..bands).map(|i| Edges::new(down, layout.band(i), depth, words, wraps)).collect();
        let sources_of = |edges: &Edges| -> Vec<usize> {
            edges.patches.iter().flat_map(|patch| &patch.terms).map(|term| term.from).collect()
        };
        let mut posted: Vec<usize> = edges.iter().flat_map(sources_of).collect();
        posted.sort_unstable();
        posted.dedup();
        let rank = |row: usize| posted.partition_point(|&other| other < row);
        let firsts: Vec<usize> = (0..bands).map(|index| rank(layout.band(index).start)).collect();
        let locate = |row: usize| {
            let post = firsts.partition_point(|&first| first <= rank(row)) - 1;
            (post, words + (rank(row) - firsts[post]) * layout.row_len())
        };
        let band = |(index, edges): (usize, Edges)| {
            let rows = layout.band(index);
            Ok(Self {
                layout,
                stride: layout.stride(),
                words: Pages::in_huge_pages(layout.band_len(rows.len()))?,
                origin: 2 * depth,
                posted: posted[rank(rows.start)..rank(rows.end)].to_vec(),
                sources: sources_of(&edges).into_iter().map(locate).collect(),
                rows,
                edges,
            })
        };
        edges.into_iter().enumerate().map(band).collect()
    }

    pub fn new_post(&self) -> Result<Post> {
        Pages::zeroed(self.posted.len() * self.layout.row_len() + 2 * self.layout.words)
    }

    /// The first word of a vector, by its lines.
    #[inline]
    fn index(&self, row: isize, column: isize) -> usize {
        let [row, column] = [row, column].map(|line| self.origin.wrapping_add_signed(line));
        row * self.stride + column * self.layout.words
    }

    fn words_of(&self, row: usize) -> Range<usize> {
        let first = self.index((row - self.rows.start) as isize, 0);
        first..first + self.layout.across.span * self.layout.words
    }

    /// A row of the array, without its margins.
    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[self.words_of(row)]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [u64] {
        let range = self.words_of(row);
        &mut self.words[range]
    }

    /// Gives up the rows of the array from this one on.
    pub fn release_from(&mut self, row: usize) {
        if row < self.rows.end {
            self.words.release_from(if row > self.rows.start { self.words_of(row).start } else { 0 });
        }
    }

    pub fn can_release(&self) -> bool {
        self.words.can_release()
    }

    /// The most generations that the next pass has room to drift for.
    pub fn room(&self) -> usize {
        (self.origin - self.layout.depth).max(2 * self.layout.depth - self.origin)
    }

    /// Takes a pass, after which the band must [post](Self::post) again.
    pub fn step(&mut self, logic: &Logic, across: &Edges, posts: &[Post], generations: usize) {
        logic.platform().run_without_rule(MendRows { band: self, posts });
        let corner = self.index(-(generations as isize), -(generations as isize));
        let goes_back = self.origin - generations < self.layout.depth;
        logic.run(Pass {
            words: &mut self.words[corner..],
            stride: self.stride,
            size: [self.rows.len(), self.layout.across.span],
            walls: [&self.edges.walls, &across.walls],
            generations,
            goes_back,
        });
        self.origin = if goes_back { self.origin + generations } else { self.origin - generations };
    }

    /// Makes the margins beside its rows, and fills its post.
    pub fn post(&mut self, platform: Platform, across: &Edges, post: &mut Post) {
        platform.run_without_rule(MendColumns { band: self, across });
        let Layout { depth, words, .. } = self.layout;
        for (&row, target) in self.posted.iter().zip(post[words..].chunks_exact_mut(self.layout.row_len())) {
            target.copy_from_slice(&self.words[self.words_of(row).start - depth * words..][..target.len()]);
        }
    }
}

struct MendRows<'a> {
    band: &'a mut Band,
    posts: &'a [Post],
}

impl Kernel for MendRows<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) {
        let Self { band, posts } = self;
        let (mut sources, len) = (band.sources.iter(), band.layout.row_len());
        for patch in &band.edges.patches {
            let first = band.index(patch.line, -(band.layout.depth as isize));
            let row = &mut band.words[first..][..len];
            if patch.terms.is_empty() {
                row.fill(0);
            }
            for (count, (term, &(post, from))) in patch.terms.iter().zip(&mut sources).enumerate() {
                let post = &posts[post][..];
                for (index, vector) in row.chunks_exact_mut(V::WORDS).enumerate() {
                    let bits = term.read::<V>(post, from + index * V::WORDS);
                    if count == 0 { bits } else { bits.or(V::load(vector)) }.store(vector);
                }
            }
        }
    }
}

struct MendColumns<'a> {
    band: &'a mut Band,
    across: &'a Edges,
}

impl Kernel for MendColumns<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) {
        /// Few enough rows that their vectors stay in the first-level cache from one patch to the next.
        const RUN: usize = 16;
        let Self { band, across } = self;
        for start in (0..band.rows.len()).step_by(RUN) {
            let (first, stride) = (band.index(start as isize, 0), band.stride);
            let count = RUN.min(band.rows.len() - start);
            for patch in &across.patches {
                let mut sums = [V::splat(0); RUN];
                for term in &patch.terms {
                    for (row, sum) in sums[..count].iter_mut().enumerate() {
                        *sum = sum.or(term.read(&band.words, first + row * stride + term.from * V::WORDS));
                    }
                }
                let target = band.index(start as isize, patch.line);
                for (row, sum) in sums[..count].iter().enumerate() {
                    sum.store(&mut band.words[target + row * stride..]);
                }
            }
        }
    }
}

/// The row of the array with this number.
pub(super) fn row_of(bands: &[Band], row: usize) -> &[u64] {
    bands[bands.partition_point(|band| band.rows.end <= row)].row(row)
}
