//! Turns and reflects patterns, and unfolds them across a grid's seams.

use super::{Block, Blocks, Node, Pattern, Tree};
use crate::geometry::point::minus;
use crate::geometry::{Rect, Symmetry};
use crate::sys::{Memory, Workers};
use crate::{Grid, Result};

const WHAT: &str = "unfolding the pattern";

impl Pattern {
    /// What is seen in `area` once `grid` is unfolded, counted from the area's corner.
    pub fn unfolded(&self, grid: Grid, area: Rect, memory: &Memory, workers: &Workers) -> Result<Self> {
        let (mut pieces, mut bytes, mut claim) = (Vec::new(), 0, memory.claim(WHAT, 0)?);
        for image in grid.images(area) {
            let [down, right] = minus(image.offset, area.corner());
            let piece =
                self.cropped(image.source_of_rect(area), memory)?.turned(image.turn, memory, workers)?;
            pieces.push(piece.moved(down, right, memory, workers)?);
            bytes += pieces.last().map_or(0, Self::bytes);
            claim.resize(bytes)?;
        }
        drop(claim);
        Self::union(pieces, memory, workers)
    }

    /// About the origin.
    pub fn turned(self, turn: Symmetry, memory: &Memory, workers: &Workers) -> Result<Self> {
        match self {
            _ if turn == Symmetry::IDENTITY => Ok(self),
            Self::Tree(tree) => Ok(Self::Tree(turned_tree(&tree, turn))),
            _ => {
                let blocks = self.to_blocks(memory, workers)?;
                memory.check(WHAT, 4 * blocks.len() as u128 * Blocks::BYTES_TO_SORT)?;
                let mut list = Vec::new();
                for block in blocks.iter() {
                    let Rect { top, left, .. } = turn.of_rect(block.rect());
                    Block::push_unaligned(&mut list, top, left, turned_square(block.bits, turn))?;
                }
                Ok(Self::Blocks(Blocks::new(list, workers)))
            }
        }
    }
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
