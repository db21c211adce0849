//! Trees with a row that is too long to unfold, such as a stream of 10¹¹ ships. Their first cells can still be read.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Node, NodeId, Strip, Tree};
use crate::geometry::Point;
use crate::geometry::point::plus;

impl Tree {
    /// At least the most leaves with life that lie in one row.
    pub fn widest_row(&self) -> u64 {
        let mut widths: Vec<u64> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            widths.push(match *node {
                Node::Leaf(bits) => (bits != 0).into(),
                Node::Branch(ids) => {
                    let [nw, ne, sw, se] = ids.map(|id| widths[id as usize]);
                    nw.saturating_add(ne).max(sw.saturating_add(se))
                }
            });
        }
        widths[self.root as usize]
    }

    /// As [`Self::strips`], more slowly. A node is opened only when its first cell is the next.
    pub(super) fn strips_on_demand(&self) -> impl Iterator<Item = Strip> + Send {
        let first_bit = |bits: u64| [bits.trailing_zeros() / 8, bits.trailing_zeros() % 8].map(i128::from);
        // For each node, its first cell from its corner, and its level.
        let mut firsts: Vec<(Point, u32)> = Vec::with_capacity(self.nodes.len());
        for (id, node) in (0..).zip(&self.nodes) {
            let first = self
                .live_children(id, &firsts)
                .map(|(corner, id)| {
                    let (cell, level) = firsts[id as usize];
                    (plus(corner, cell), level + 1)
                })
                .min();
            firsts.push(match *node {
                Node::Leaf(bits) => (first_bit(bits), Self::LEAF_LEVEL),
                Node::Branch(_) => first.unwrap_or_default(),
            });
        }
        // The first cell, the corner, the node, and what is left of a leaf.
        let entry = move |corner: Point, id: NodeId, firsts: &[(Point, u32)]| {
            Reverse((plus(corner, firsts[id as usize].0), corner, id, self.bits(id)))
        };
        let root = (self.root != Self::EMPTY).then(|| entry([self.top, self.left], self.root, &firsts));
        let mut pending = BinaryHeap::from_iter(root);
        std::iter::from_fn(move || {
            loop {
                let Reverse(([row, _], corner, id, bits)) = pending.pop()?;
                if bits != 0 {
                    let line = 8 * (row - corner[0]);
                    let rest = bits & !(0xff << line);
                    pending.extend(
                        (rest != 0).then(|| Reverse((plus(corner, first_bit(rest)), corner, id, rest))),
                    );
                    return Strip::of_live(row, corner[1], bits >> line & 0xff);
                }
                let children = self.live_children(id, &firsts);
                pending.extend(children.map(|(offset, id)| entry(plus(corner, offset), id, &firsts)));
            }
        })
    }

    /// Each with its corner, as seen from the node's.
    fn live_children(&self, id: NodeId, firsts: &[(Point, u32)]) -> impl Iterator<Item = (Point, NodeId)> {
        let live = (0..).zip(self.children(id)).filter(|child| child.1 != Self::EMPTY);
        live.map(|(index, id): (i128, _)| {
            ([index / 2, index % 2].map(|half| half << firsts[id as usize].1), id)
        })
    }
}
