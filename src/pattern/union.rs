//! Joins pieces of any forms into one pattern, without unfolding a vast tree.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::{Bitmap, Blocks, Node, NodeId, Pattern, Tree, TreeBuilder};
use crate::Result;
use crate::geometry::Rect;
use crate::sys::{Memory, Workers};

const WHAT: &str = "the pattern";

impl Pattern {
    /// The cells that are alive in any piece. They must lie within `i64`.
    pub fn union(mut pieces: Vec<Self>, memory: &Memory, workers: &Workers) -> Result<Self> {
        pieces.retain(|piece| piece.extent().is_some());
        let Some(extent) = pieces.iter().filter_map(Self::extent).reduce(Rect::union) else {
            return Ok(Self::default());
        };
        if let [_] = pieces[..] {
            return Ok(pieces.swap_remove(0));
        }
        let bytes: u128 = pieces.iter().map(Self::bytes).sum();
        if pieces.iter().any(Self::is_vast) {
            let _pieces = memory.claim(WHAT, bytes)?;
            return as_tree(&pieces, extent, memory, workers).map(Self::Tree);
        }
        if Bitmap::bytes_for(extent) <= 2 * bytes {
            // Its pages are touched as fast as the pieces are dropped.
            let mut bitmap = Bitmap::empty(extent, memory)?;
            pieces.into_iter().for_each(|piece| piece.add_to_window(extent, bitmap.words_mut()));
            return Ok(Self::Bitmap(bitmap));
        }
        let (mut blocks, mut claim) = (Vec::new(), memory.claim(WHAT, 0)?);
        for piece in pieces {
            blocks.extend_from_slice(&piece.to_blocks(memory, workers)?);
            claim.resize(blocks.len() as u128 * Blocks::BYTES_TO_SORT)?;
        }
        Ok(Self::Blocks(Blocks::new(blocks, workers)))
    }
}

fn as_tree(pieces: &[Pattern], extent: Rect, memory: &Memory, workers: &Workers) -> Result<Tree> {
    let trees = pieces.iter().map(|piece| piece.to_tree(memory, workers)).collect::<Result<Vec<Cow<_>>>>()?;
    // On the lattice of the largest tree, its nodes stay as they are.
    let anchor = trees.iter().max_by_key(|tree| tree.nodes().len()).map_or(extent, |tree| tree.rect());
    let level = (extent.rows().max(extent.cols()).max(8) as u128).next_power_of_two().ilog2() + 1;
    let aligned = |edge: i128, anchor: i128| anchor + ((edge - anchor) >> (level - 1) << (level - 1));
    let (top, left) = (aligned(extent.top, anchor.top), aligned(extent.left, anchor.left));

    let (mut builder, mut root) = (TreeBuilder::new(memory)?, Tree::EMPTY);
    let mut done = HashMap::new();
    for tree in trees {
        let piece = builder.add_tree(&tree.window(top, left, level, memory)?)?;
        root = overlay(&mut builder, &mut done, root, piece)?;
    }
    Ok(builder.finish(root, level, top, left))
}

fn overlay(
    builder: &mut TreeBuilder<'_>,
    done: &mut HashMap<(NodeId, NodeId), NodeId>,
    a: NodeId,
    b: NodeId,
) -> Result<NodeId> {
    if let Some(&id) = done.get(&(a, b)) {
        return Ok(id);
    }
    let node = match (builder.node(a), builder.node(b)) {
        (Node::Leaf(a), Node::Leaf(b)) => Node::Leaf(a | b),
        (Node::Branch(mut children), Node::Branch(others)) => {
            for (child, other) in children.iter_mut().zip(others) {
                *child = overlay(builder, done, *child, other)?;
            }
            Node::Branch(children)
        }
        // Only the empty square is a leaf at every level.
        _ => return Ok(a.max(b)),
    };
    let id = builder.add(node)?;
    done.insert((a, b), id);
    Ok(id)
}
