//! A row of copies of one shape, as a tree whose size follows the logarithm of their number.

use std::ops::Range;

use hashbrown::HashMap;
use num_integer::Integer;

use super::{Block, Blocks, Node, NodeId, Tree, TreeBuilder};
use crate::Result;
use crate::geometry::point::{ORIGIN, by_axis, minus};
use crate::geometry::{Point, Rect};
use crate::sys::{Claim, Memory};

const WHAT: &str = "a stream of ships as a tree";

impl Tree {
    /// `count` copies of `shape`, the first moved by `start` and each `step` on from the last. Its squares lie on the same lattice for any row,
    /// so that rows are cheap to join.
    pub fn repeated(shape: &Blocks, start: Point, step: Point, count: i128, memory: &Memory) -> Result<Self> {
        let bounds = shape.bounds().unwrap_or(Rect::of_cell(ORIGIN));
        let all = bounds.union(bounds.shifted(step.map(|step| step * (count - 1)))).shifted(start);
        let half = (all.rows().max(all.cols()).max(8) as u128).next_power_of_two().ilog2();
        let [top, left] = all.corner().map(|edge| edge >> half << half);
        let (builder, claim) = (TreeBuilder::new(memory)?, memory.claim(WHAT, 0)?);
        let mut row = Row { shape, bounds, step, builder, done: HashMap::new(), claim };
        let root = row.square(minus([top, left], start), half + 1, 0..count)?;
        Ok(row.builder.finish(root, half + 1, top, left))
    }
}

struct Row<'a> {
    shape: &'a Blocks,
    bounds: Rect,
    step: Point,
    builder: TreeBuilder<'a>,
    /// By the level, the corner as seen from the first copy in the square, and the number of copies there.
    done: HashMap<(u32, Point, i128), NodeId>,
    claim: Claim<'a>,
}

impl Row<'_> {
    /// The square at `corner`, with these copies.
    fn square(&mut self, corner: Point, level: u32, mut copies: Range<i128>) -> Result<NodeId> {
        let square = Rect::at(corner[0], corner[1], 1 << level, 1 << level);
        let (least, most) = (minus(corner, self.bounds.last()), minus(square.last(), self.bounds.corner()));
        for (axis, step) in self.step.into_iter().enumerate() {
            let (low, high) = if step < 0 { (-most[axis], -least[axis]) } else { (least[axis], most[axis]) };
            if step != 0 {
                let first = Integer::div_ceil(&low, &step.abs());
                copies = copies.start.max(first)..copies.end.min(high.div_euclid(step.abs()) + 1);
            } else if low > 0 || high < 0 {
                return Ok(Tree::EMPTY);
            }
        }
        if copies.is_empty() {
            return Ok(Tree::EMPTY);
        }
        let corner = by_axis(|axis| corner[axis] - copies.start * self.step[axis]);
        let count = copies.end - copies.start;
        if let Some(&id) = self.done.get(&(level, corner, count)) {
            return Ok(id);
        }
        let node = if level == Tree::LEAF_LEVEL {
            let mut blocks = Vec::new();
            for copy in 0..count {
                let [down, right] = by_axis(|axis| copy * self.step[axis] - corner[axis]);
                self.shape.push_moved(&mut blocks, down, right)?;
            }
            let at_origin = blocks.iter().filter(|block| Block::place(block) == (0, 0));
            Node::Leaf(at_origin.fold(0, |all, block| all | block.bits))
        } else {
            let (square, mut children) =
                (Rect::at(corner[0], corner[1], 1 << level, 1 << level), [Tree::EMPTY; 4]);
            for (index, child) in children.iter_mut().enumerate() {
                *child = self.square(square.quarter(index).corner(), level - 1, 0..count)?;
            }
            Node::Branch(children)
        };
        let id = self.builder.add(node)?;
        self.claim.reserve_in(&mut self.done, 0)?;
        self.done.insert((level, corner, count), id);
        Ok(id)
    }
}
