//! The shared form of a pattern: a quadtree in which equal squares are one node.
//!
//! A node of level `n` is a square of side 2ⁿ; leaves have level 3. Children come before their
//! parents, so one pass in order computes anything bottom-up. The root may stand at any cell, which
//! makes moving a tree free.

use std::sync::OnceLock;

use super::{Block, Blocks, Strip};
use crate::Result;
use crate::geometry::Rect;
use crate::sys::{Memory, Workers};

pub(crate) type NodeId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// Laid out as [`Block::bits`].
    Leaf(u64),
    /// North-west, north-east, south-west, south-east.
    Branch([NodeId; 4]),
}

impl Node {
    pub fn is_empty(self) -> bool {
        self == Self::Leaf(0) || self == Self::Branch([Tree::EMPTY; 4])
    }
}

#[derive(Clone)]
pub(crate) struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(super) root: NodeId,
    pub(super) level: u32,
    pub(super) top: i128,
    pub(super) left: i128,
    /// Choosing an engine asks several times.
    pub(super) occupied_squares: OnceLock<u128>,
}

impl Tree {
    /// The empty square of every level. No other node is empty.
    pub const EMPTY: NodeId = 0;
    pub const LEAF_LEVEL: u32 = 3;

    /// Indexed by [`NodeId`]. Some may be unreachable from the root.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn root(&self) -> NodeId {
        self.root
    }

    pub fn level(&self) -> u32 {
        self.level
    }

    /// The root's square.
    pub fn rect(&self) -> Rect {
        Rect::at(self.top, self.left, 1 << self.level, 1 << self.level)
    }

    /// The children of a node above the leaves.
    #[inline]
    pub fn children(&self, id: NodeId) -> [NodeId; 4] {
        match self.nodes[id as usize] {
            Node::Branch(children) => children,
            Node::Leaf(_) => [Self::EMPTY; 4],
        }
    }

    /// The cells of a leaf.
    #[inline]
    pub fn bits(&self, id: NodeId) -> u64 {
        match self.nodes[id as usize] {
            Node::Leaf(bits) => bits,
            Node::Branch(_) => 0,
        }
    }

    pub fn moved(self, rows: i128, cols: i128) -> Self {
        Self { top: self.top + rows, left: self.left + cols, ..self }
    }

    /// The saturating sum of `weight` over every place where a leaf stands.
    fn total(&self, weight: impl Fn(u64) -> u32) -> u128 {
        let mut totals: Vec<u128> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes[..=self.root as usize] {
            totals.push(match *node {
                Node::Leaf(bits) => weight(bits).into(),
                Node::Branch(ids) => ids.iter().fold(0, |sum, &id| totals[id as usize].saturating_add(sum)),
            });
        }
        totals[self.root as usize]
    }

    pub fn population(&self) -> u128 {
        self.total(u64::count_ones)
    }

    /// The number of 8×8 squares that hold life.
    pub fn occupied_squares(&self) -> u128 {
        *self.occupied_squares.get_or_init(|| self.total(|bits| (bits != 0).into()))
    }

    /// Whether listing the blocks of so many copies would cost far more than their nodes do.
    pub fn is_vast(&self, copies: usize) -> bool {
        let unshared = self.occupied_squares().saturating_sub(16 * self.nodes.len() as u128);
        unshared.saturating_mul(copies as u128) > 1 << 15
    }

    pub fn bounds(&self) -> Option<Rect> {
        let square = self.rect();
        (self.root != Self::EMPTY).then(|| Rect {
            top: square.top + self.margin([0, 1], [2, 3], |leaf| leaf.top),
            left: square.left + self.margin([0, 2], [1, 3], |leaf| leaf.left),
            bottom: square.bottom - self.margin([2, 3], [0, 1], |leaf| 8 - leaf.bottom),
            right: square.right - self.margin([1, 3], [0, 2], |leaf| 8 - leaf.right),
        })
    }

    /// The empty width between the cells and the root's edge that the `near` children touch.
    fn margin(&self, near: [usize; 2], far: [usize; 2], leaf_margin: impl Fn(Rect) -> i128) -> i128 {
        let (mut front, mut margin) = (vec![self.root], 0);
        for level in (Self::LEAF_LEVEL..self.level).rev() {
            let side = |side: [usize; 2]| -> Vec<NodeId> {
                let children = front.iter().flat_map(|&id| side.map(|i| self.children(id)[i]));
                children.filter(|&id| id != Self::EMPTY).collect()
            };
            let mut next = side(near);
            if next.is_empty() {
                next = side(far);
                margin += 1 << level;
            }
            next.sort_unstable();
            next.dedup();
            front = next;
        }
        margin + front.iter().map(|&id| leaf_margin(Block::bounds_of(self.bits(id)))).min().unwrap_or(0)
    }

    /// Each row of leaves that holds life, from the top: its first row, and its leaves with their columns.
    fn leaf_rows(&self) -> impl Iterator<Item = (i128, Vec<(i128, NodeId)>)> + Send {
        let mut pending = vec![(self.level, self.top, vec![(self.left, self.root)])];
        std::iter::from_fn(move || {
            loop {
                let (level, top, band) = pending.pop()?;
                if level == Self::LEAF_LEVEL {
                    return Some((top, band));
                }
                let half = 1 << (level - 1);
                for (first, top) in [(2, top + half), (0, top)] {
                    let pairs = band.iter().flat_map(|&(left, id)| {
                        let children = self.children(id);
                        [(left, children[first]), (left + half, children[first + 1])]
                    });
                    let band: Vec<_> = pairs.filter(|child| child.1 != Self::EMPTY).collect();
                    if !band.is_empty() {
                        pending.push((level - 1, top, band));
                    }
                }
            }
        })
    }

    pub(super) fn strips(&self) -> impl Iterator<Item = Strip> + Send {
        self.leaf_rows().flat_map(move |(top, band)| {
            let (mut line, mut next) = (0, 0);
            std::iter::from_fn(move || {
                while line < 8 {
                    let (left, id) = band[next];
                    let strip = Strip::of_live(top + line, left, self.bits(id) >> (8 * line) & 0xff);
                    (line, next) = if next + 1 == band.len() { (line + 1, 0) } else { (line, next + 1) };
                    if strip.is_some() {
                        return strip;
                    }
                }
                None
            })
        })
    }

    pub(super) fn to_blocks(&self, memory: &Memory, workers: &Workers) -> Result<Blocks> {
        let pieces = [self.top, self.left].map(|edge| if edge & 7 == 0 { 1 } else { 2 });
        let bytes = self.occupied_squares().saturating_mul(pieces[0] * pieces[1] * Blocks::BYTES_TO_SORT);
        let _claim = memory.claim("the pattern as blocks", bytes)?;
        let mut blocks = Vec::new();
        if self.root != Self::EMPTY {
            self.push_blocks(self.root, self.level, (self.top, self.left), &mut blocks)?;
        }
        Ok(Blocks::new(blocks, workers))
    }

    fn push_blocks(
        &self,
        id: NodeId,
        level: u32,
        (top, left): (i128, i128),
        list: &mut Vec<Block>,
    ) -> Result<()> {
        if level == Self::LEAF_LEVEL {
            return Block::push_unaligned(list, top, left, self.bits(id));
        }
        for (index, child) in self.children(id).into_iter().enumerate().filter(|child| child.1 != Self::EMPTY)
        {
            let [down, right] = [index / 2, index % 2].map(|half| (half as i128) << (level - 1));
            self.push_blocks(child, level - 1, (top + down, left + right), list)?;
        }
        Ok(())
    }
}
