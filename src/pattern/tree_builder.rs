//! Makes trees: node by node, or from blocks.

use std::borrow::Cow;
use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Block, Blocks, Node, NodeId, Tree};
use crate::Result;
use crate::sys::{Claim, Memory, Workers};

pub(super) const WHAT: &str = "the pattern as a tree";
/// A node in the list, and its id in a table that is at most seven eighths full.
const BYTES_PER_NODE: u128 = size_of::<Node>() as u128 + 6;
const FIRST_CAPACITY: usize = 7 << 3;
/// A smaller tree is not worth counting.
const MIN_CLAIMED_NODES: usize = 1024;

/// Gives equal squares the same [`NodeId`].
pub(crate) struct TreeBuilder<'a> {
    nodes: Vec<Node>,
    ids: HashTable<NodeId>,
    hasher: DefaultHashBuilder,
    memory: &'a Memory,
    claim: Claim<'a>,
}

impl<'a> TreeBuilder<'a> {
    pub fn new(memory: &'a Memory) -> Result<Self> {
        let (ids, hasher) = Default::default();
        Ok(Self { nodes: vec![Node::Leaf(0)], ids, hasher, memory, claim: memory.claim(WHAT, 0)? })
    }

    /// A branch's children must come from this builder and be of one level.
    pub fn add(&mut self, node: Node) -> Result<NodeId> {
        if node.is_empty() {
            return Ok(Tree::EMPTY);
        }
        let hash = self.hasher.hash_one(node);
        if let Some(&id) = self.ids.find(hash, |&id| self.nodes[id as usize] == node) {
            return Ok(id);
        }
        let id = NodeId::try_from(self.nodes.len())
            .map_err(|_| self.memory.exceeded(WHAT, BYTES_PER_NODE << 32))?;
        if self.ids.len() == self.ids.capacity() {
            self.grow()?;
        }
        self.nodes.push(node);
        self.enter(hash, id);
        Ok(id)
    }

    fn enter(&mut self, hash: u64, id: NodeId) {
        self.ids.insert_unique(hash, id, |&id| self.hasher.hash_one(self.nodes[id as usize]));
    }

    /// The table is filled anew from the list, so that two never exist at once.
    #[cold]
    fn grow(&mut self) -> Result<()> {
        let capacity = FIRST_CAPACITY.max(2 * self.ids.capacity());
        self.claim.resize(if capacity < MIN_CLAIMED_NODES {
            0
        } else {
            capacity as u128 * BYTES_PER_NODE
        })?;
        self.ids = HashTable::new();
        self.nodes.reserve_exact(1 + capacity - self.nodes.len());
        self.ids = HashTable::with_capacity(capacity);
        (1..self.nodes.len()).for_each(|id| self.enter(self.hasher.hash_one(self.nodes[id]), id as NodeId));
        Ok(())
    }

    /// Adds all nodes of another tree, and returns its root's new id.
    pub fn add_tree(&mut self, tree: &Tree) -> Result<NodeId> {
        let mut ids = Vec::with_capacity(tree.nodes.len());
        for &node in &tree.nodes {
            ids.push(self.add(match node {
                Node::Branch(children) => Node::Branch(children.map(|child| ids[child as usize])),
                leaf => leaf,
            })?);
        }
        Ok(ids[tree.root as usize])
    }

    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id as usize]
    }

    /// `level` is from [`Tree::LEAF_LEVEL`] to 120, which keeps all coordinates within `i128`.
    pub fn finish(mut self, root: NodeId, level: u32, top: i128, left: i128) -> Tree {
        self.nodes.shrink_to_fit();
        Tree::from_nodes(self.nodes, root, level, top, left)
    }
}

impl Tree {
    /// For a maker that shares squares by its own means. `nodes` starts with the empty leaf, has no
    /// other empty node, and has children before parents.
    pub fn from_nodes(nodes: Vec<Node>, root: NodeId, level: u32, top: i128, left: i128) -> Self {
        Self { nodes, root, level, top, left, occupied_squares: Default::default() }
    }

    pub(super) fn from_blocks(blocks: Cow<'_, Blocks>, memory: &Memory, workers: &Workers) -> Result<Self> {
        let _squares = memory.claim(WHAT, size_of_val(&blocks[..]) as u128)?;
        let mut builder = TreeBuilder::new(memory)?;
        let top = blocks.first().map_or(0, |block| block.row);
        let left = blocks.iter().map(|block| block.col).min().unwrap_or(0);
        let square =
            |block: Block| Ok((block.row - top, block.col - left, builder.add(Node::Leaf(block.bits))?));
        // A square is as large as a block, so the list is used again.
        let mut squares =
            blocks.into_owned().into_vec().into_iter().map(square).collect::<Result<Vec<_>>>()?;
        let mut level = Self::LEAF_LEVEL;
        while squares.iter().any(|square| (square.0, square.1) != (0, 0)) {
            let parent = |square: &(i64, i64, NodeId)| (square.0 >> 1, square.1 >> 1);
            workers.sort_by_key(&mut squares, parent);
            let (mut read, mut written) = (0, 0);
            while let Some((row, col)) = squares.get(read).map(parent) {
                let mut children = [Self::EMPTY; 4];
                while let Some(square) = squares.get(read).filter(|square| parent(square) == (row, col)) {
                    children[((square.0 & 1) * 2 + (square.1 & 1)) as usize] = square.2;
                    read += 1;
                }
                squares[written] = (row, col, builder.add(Node::Branch(children))?);
                written += 1;
            }
            squares.truncate(written);
            level += 1;
        }
        let root = squares.first().map_or(Self::EMPTY, |square| square.2);
        Ok(builder.finish(root, level, i128::from(top) * 8, i128::from(left) * 8))
    }
}
