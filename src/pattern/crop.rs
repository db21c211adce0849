//! The part of a pattern that lies in a rectangle.

use hashbrown::HashMap;

use super::{Bitmap, Block, Node, NodeId, Pattern, Tree, TreeBuilder};
use crate::Result;
use crate::geometry::Rect;
use crate::sys::Memory;

impl Pattern {
    /// The cells that lie in `rect`. A soup becomes a bitmap, and the other forms stay as they are.
    pub fn cropped(&self, rect: Rect, memory: &Memory) -> Result<Self> {
        Ok(match self {
            Self::Blocks(blocks) => Self::Blocks(blocks.cropped(rect)),
            Self::Tree(tree) => Self::Tree(tree.cropped(rect, memory)?),
            Self::Bitmap(_) | Self::Soup(_) => {
                let common =
                    self.extent().map(|own| own.intersection(rect)).filter(|common| !common.is_empty());
                let Some(common) = common else { return Ok(Self::default()) };
                let mut bitmap = Bitmap::empty(common, memory)?;
                self.read_window(common, bitmap.words_mut());
                Self::Bitmap(bitmap)
            }
        })
    }
}

impl Tree {
    /// The cells that lie in `rect`, under a root that stands where this one does.
    pub fn cropped(&self, rect: Rect, memory: &Memory) -> Result<Self> {
        let mut crop = Crop { tree: self, builder: TreeBuilder::new(memory)?, done: HashMap::new() };
        let root = crop.node(self.root, self.level, rect.moved(-self.top, -self.left))?;
        Ok(crop.builder.finish(root, self.level, self.top, self.left))
    }
}

struct Crop<'a> {
    tree: &'a Tree,
    builder: TreeBuilder<'a>,
    done: HashMap<(NodeId, Rect), NodeId>,
}

impl Crop<'_> {
    /// `rect` counts from the node's corner.
    fn node(&mut self, id: NodeId, level: u32, rect: Rect) -> Result<NodeId> {
        let part = rect.within_square(0, 0, 1 << level);
        if id == Tree::EMPTY || part.is_empty() {
            return Ok(Tree::EMPTY);
        }
        if level == Tree::LEAF_LEVEL {
            return self.builder.add(Node::Leaf(self.tree.bits(id) & Block::mask(0, 0, part)));
        }
        if let Some(&done) = self.done.get(&(id, part)) {
            return Ok(done);
        }
        let mut children = self.tree.children(id);
        for (index, child) in (0..).zip(&mut children) {
            let (down, right) = ((index / 2) << (level - 1), (index % 2) << (level - 1));
            *child = self.node(*child, level - 1, part.moved(-down, -right))?;
        }
        let node = self.builder.add(Node::Branch(children))?;
        self.done.insert((id, part), node);
        Ok(node)
    }
}
