//! The dead cells of a rectangle. They are a tree, so the rectangle may be of any size.

use hashbrown::HashMap;

use super::{Node, NodeId, Pattern, Tree, TreeBuilder};
use crate::Result;
use crate::geometry::Rect;
use crate::sys::{Memory, Workers};

impl Pattern {
    /// The cells of `rect` that it does not have.
    pub fn complement(&self, rect: Rect, memory: &Memory, workers: &Workers) -> Result<Self> {
        let level =
            (rect.rows().max(rect.cols()) as u128).next_power_of_two().ilog2().max(Tree::LEAF_LEVEL + 1);
        let tree = self.to_claimed_tree(memory, workers)?.0.window(rect.top, rect.left, level, memory)?;
        let mut builder = TreeBuilder::new(memory)?;
        let root = inverted(&tree, (tree.root(), level), &mut builder, &mut HashMap::new())?;
        builder.finish(root, level, rect.top, rect.left).cropped(rect, memory).map(Self::Tree)
    }
}

fn inverted(
    tree: &Tree,
    (id, level): (NodeId, u32),
    builder: &mut TreeBuilder<'_>,
    done: &mut HashMap<(NodeId, u32), NodeId>,
) -> Result<NodeId> {
    if level == Tree::LEAF_LEVEL {
        return builder.add(Node::Leaf(!tree.bits(id)));
    } else if let Some(&known) = done.get(&(id, level)) {
        return Ok(known);
    }
    let mut children = tree.children(id);
    for child in &mut children {
        *child = inverted(tree, (*child, level - 1), builder, done)?;
    }
    let node = builder.add(Node::Branch(children))?;
    done.insert((id, level), node);
    Ok(node)
}
