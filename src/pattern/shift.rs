//! A tree as seen from a lattice other than its own. Each square of that lies within a 2×2 *group* of the tree's nodes.

use std::array::from_fn;

use hashbrown::HashMap;

use super::tree_builder::WHAT;
use super::{Block, Node, NodeId, Tree, TreeBuilder};
use crate::Result;
use crate::sys::{Claim, Memory};

/// North-west, north-east, south-west, south-east. A square starts within the first.
pub(super) type Group = [NodeId; 4];

#[derive(Clone, Copy)]
pub(super) struct Shifted<'a> {
    pub tree: &'a Tree,
    /// From the tree's corner to the lattice's.
    pub down: i128,
    pub right: i128,
}

impl Shifted<'_> {
    /// Around the square of `level` at the lattice's corner.
    pub fn first_group(self, level: u32) -> Group {
        let corner = (self.down >> level << level, self.right >> level << level);
        from_fn(|i| {
            self.node_at(corner.0 + ((i as i128 / 2) << level), corner.1 + ((i as i128 % 2) << level), level)
        })
    }

    /// The aligned square at an offset from the root's corner. Above the root's level, the root's id
    /// stands for the square that has the root in its north-west corner.
    fn node_at(self, down: i128, right: i128, level: u32) -> NodeId {
        let tree = self.tree;
        if down >> tree.level != 0 || right >> tree.level != 0 {
            return Tree::EMPTY;
        }
        let child = |id, bit: u32| tree.children(id)[((down >> bit & 1) * 2 + (right >> bit & 1)) as usize];
        (level..tree.level).rev().fold(tree.root, child)
    }

    /// The groups around the quarters of a square.
    pub fn quarters(self, group: Group, level: u32) -> [Group; 4] {
        let nodes =
            group.map(|id| if level > self.tree.level { [id, 0, 0, 0] } else { self.tree.children(id) });
        let [first_row, first_col] =
            [self.down, self.right].map(|offset| (offset >> (level - 1) & 1) as usize);
        from_fn(|i| {
            from_fn(|j| {
                let (row, col) = (first_row + i / 2 + j / 2, first_col + i % 2 + j % 2);
                nodes[row / 2 * 2 + col / 2][row % 2 * 2 + col % 2]
            })
        })
    }
}

impl Tree {
    /// The cells in the square of side 2^`level` at (`top`, `left`), as a tree with that root.
    /// It has no unreachable nodes. Cost follows the number of distinct groups.
    pub fn window(&self, top: i128, left: i128, level: u32, memory: &Memory) -> Result<Self> {
        let source = Shifted { tree: self, down: top - self.top, right: left - self.left };
        let (builder, claim) = (TreeBuilder::new(memory)?, memory.claim(WHAT, 0)?);
        let mut shift = Shift { source, builder, done: HashMap::new(), claim };
        let root = shift.square(source.first_group(level), level)?;
        Ok(shift.builder.finish(root, level, top, left))
    }
}

struct Shift<'a> {
    source: Shifted<'a>,
    builder: TreeBuilder<'a>,
    done: HashMap<(Group, u32), NodeId>,
    claim: Claim<'a>,
}

impl Shift<'_> {
    fn square(&mut self, mut group: Group, level: u32) -> Result<NodeId> {
        let [down, right] = [self.source.down, self.source.right].map(|offset| offset & ((1 << level) - 1));
        if down == 0 {
            group[2..].fill(Tree::EMPTY);
        }
        if right == 0 {
            (group[1], group[3]) = (Tree::EMPTY, Tree::EMPTY);
        }
        if group == [Tree::EMPTY; 4] {
            return Ok(Tree::EMPTY);
        }
        if level == Tree::LEAF_LEVEL {
            let leaves = group.map(|id| self.source.tree.bits(id));
            return self.builder.add(Node::Leaf(Block::straddling(leaves, down as u32, right as u32)));
        }
        if let Some(&id) = self.done.get(&(group, level)) {
            return Ok(id);
        }
        let mut children = [Tree::EMPTY; 4];
        for (child, group) in children.iter_mut().zip(self.source.quarters(group, level)) {
            *child = self.square(group, level - 1)?;
        }
        let id = self.builder.add(Node::Branch(children))?;
        self.claim.reserve_in(&mut self.done, 0)?;
        self.done.insert((group, level), id);
        Ok(id)
    }
}
