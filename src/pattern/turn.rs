//! Turns, reflects and moves patterns, and takes them across a grid's seams.

use super::{Bitmap, Block, Blocks, Node, Pattern, Rows, Tree};
use crate::geometry::point::negated;
use crate::geometry::{Image, Rect, Symmetry};
use crate::simd::Platform;
use crate::simd::transpose::Transpose;
use crate::sys::{Memory, Workers};
use crate::{Error, Grid, Result};

const WHAT: &str = "moving the pattern";

impl Pattern {
    /// What is seen in `area` once `grid` is unfolded, counted from the area's corner.
    pub fn unfolded(&self, grid: Grid, area: Rect, memory: &Memory, workers: &Workers) -> Result<Self> {
        let home = Image::shift(negated(area.corner()));
        self.reassembled(
            grid.images(area).map(|image| (image.source_of_rect(area), image.then(home))),
            memory,
            workers,
        )
    }

    /// Its cells as `image` shows them. Those that are then beyond a seam of `grid` come back onto it.
    pub fn folded(&self, image: Image, grid: Grid, memory: &Memory, workers: &Workers) -> Result<Self> {
        let bounds =
            grid.has_seams().then(|| self.bounds()).flatten().map(|bounds| image.place_of_rect(bounds));
        let Some(bounds) = bounds.filter(|&bounds| !grid.span().contains(bounds)) else {
            return self.placed(image, memory, workers);
        };
        if !grid.span().is_as_large_as(bounds) {
            let size = format!("{}x{}", bounds.rows(), bounds.cols());
            return Err(Error::input(format!(
                "the {size} pattern does not fit the {} grid",
                grid.size_text()
            )));
        }
        let onto_grid = grid.images(bounds).map(|copy| image.then(copy.inverse()));
        self.reassembled(onto_grid.map(|image| (image.source_of_rect(grid.span()), image)), memory, workers)
    }

    /// The cells in each rectangle, as the image beside it shows them.
    fn reassembled(
        &self,
        parts: impl Iterator<Item = (Rect, Image)>,
        memory: &Memory,
        workers: &Workers,
    ) -> Result<Self> {
        let (mut pieces, mut bytes, mut claim) = (Vec::new(), 0, memory.claim(WHAT, 0)?);
        for (rect, image) in parts {
            let piece = self.cropped(rect, memory)?;
            pieces.push(match image {
                Image { turn: Symmetry::IDENTITY, offset: [down, right] } => {
                    piece.moved(down, right, memory, workers)?
                }
                _ => piece.placed(image, memory, workers)?,
            });
            bytes += pieces.last().map_or(0, Self::bytes);
            claim.resize(bytes)?;
        }
        drop(claim);
        Self::union(pieces, memory, workers)
    }

    /// Its cells as `image` shows them.
    pub fn placed(&self, image: Image, memory: &Memory, workers: &Workers) -> Result<Self> {
        if let Self::Tree(tree) = self {
            memory.check(WHAT, self.bytes())?;
            return Ok(Self::Tree(turned_tree(tree, image.turn).moved(image.offset[0], image.offset[1])));
        }
        // A bitmap's rows are whole words, which would waste memory if they were short.
        if let Some(rows) = self.as_rows().filter(|rows| !image.turn.transposes || rows.height() >= 16) {
            return placed_rows(rows, image, memory).map(Self::Bitmap);
        }
        let blocks = self.to_blocks(memory, workers)?;
        memory.check(WHAT, 4 * blocks.len() as u128 * Blocks::BYTES_TO_SORT)?;
        let mut list = Vec::with_capacity(2 * blocks.len());
        for block in blocks.iter() {
            let Rect { top, left, .. } = image.place_of_rect(block.rect());
            Block::push_unaligned(&mut list, top, left, turned_square(block.bits, image.turn))?;
        }
        Ok(Self::Blocks(Blocks::new(list, workers)))
    }
}

fn placed_rows(source: &dyn Rows, image: Image, memory: &Memory) -> Result<Bitmap> {
    if source.rect().is_empty() {
        return Bitmap::empty(source.rect(), memory);
    }
    let rect = image.place_of_rect(source.rect());
    let mut bitmap = Bitmap::empty(rect, memory)?;
    let (source_stride, stride) = (source.words_per_row(), bitmap.words_per_row());
    let read = |words: &mut [u64]| {
        words
            .chunks_exact_mut(source_stride)
            .enumerate()
            .for_each(|(row, words)| source.read_row(row, words));
    };
    let words = bitmap.words_mut();
    if image.turn.transposes {
        let _turned = memory.claim(WHAT, Bitmap::bytes_for(rect))?;
        let mut copy = Bitmap::empty(source.rect(), memory)?;
        read(copy.words_mut());
        Platform::best()
            .run_without_rule(Transpose { source: (copy.words(), source_stride), target: (words, stride) });
    } else {
        read(words);
    }
    if image.turn.flips[0] {
        words.reverse();
        words.chunks_exact_mut(stride).for_each(<[u64]>::reverse);
    }
    if image.turn.flips[1] {
        let padding = -rect.cols() & 63;
        for row in words.chunks_exact_mut(stride) {
            row.reverse();
            let mut higher = 0;
            for word in row.iter_mut().rev() {
                let mirrored = word.reverse_bits();
                (*word, higher) =
                    (((u128::from(higher) << 64 | u128::from(mirrored)) >> padding) as u64, mirrored);
            }
        }
    }
    Ok(bitmap)
}

/// Each node keeps its id.
fn turned_tree(tree: &Tree, turn: Symmetry) -> Tree {
    let source = |quarter: usize| {
        let [row, col] = turn.inverse().of_point([quarter / 2, quarter % 2].map(|half| 2 * half as i128 - 1));
        2 * usize::from(row > 0) + usize::from(col > 0)
    };
    let (sources, Rect { top, left, .. }) = ([0, 1, 2, 3].map(source), turn.of_rect(tree.rect()));
    let turned = |node: &Node| match *node {
        Node::Leaf(bits) => Node::Leaf(turned_square(bits, turn)),
        Node::Branch(children) => Node::Branch(sources.map(|source| children[source])),
    };
    Tree::from_nodes(tree.nodes().iter().map(turned).collect(), tree.root(), tree.level(), top, left)
}

/// For bits that are laid out as [`Block::bits`].
fn turned_square(mut bits: u64, turn: Symmetry) -> u64 {
    if turn.transposes {
        for (mask, distance) in [(0x00aa_00aa_00aa_00aa, 7), (0x0000_cccc_0000_cccc, 14), (0xf0f0_f0f0, 28)] {
            let differences = (bits ^ bits >> distance) & mask;
            bits ^= differences | differences << distance;
        }
    }
    match turn.flips {
        [false, false] => bits,
        [true, false] => bits.swap_bytes(),
        [false, true] => bits.reverse_bits().swap_bytes(),
        [true, true] => bits.reverse_bits(),
    }
}
