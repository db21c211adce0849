//! Combines the cells of patterns in any forms, without unfolding a vast tree.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::{Bitmap, Blocks, Node, NodeId, Pattern, Tree, TreeBuilder};
use crate::Result;
use crate::geometry::Rect;
use crate::sys::{Claim, Memory, Workers};

const WHAT: &str = "the pattern";
/// Fewer are copied more quickly than a tree is made.
const MIN_DOUBLED_BLOCKS: f64 = 4096.0;

/// Which cells of two patterns are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    /// Those in either.
    Or,
    /// Those in both.
    And,
    /// Those in just one.
    Xor,
    /// Those in the first alone.
    AndNot,
}

impl Gate {
    #[inline]
    fn apply(self, first: u64, second: u64) -> u64 {
        match self {
            Self::Or => first | second,
            Self::And => first & second,
            Self::Xor => first ^ second,
            Self::AndNot => first & !second,
        }
    }
}

impl Pattern {
    /// The cells of both must lie within `i64`.
    pub fn combined(&self, other: &Self, gate: Gate, memory: &Memory, workers: &Workers) -> Result<Self> {
        let area = match (gate, self.extent(), other.extent()) {
            (Gate::And, own, theirs) => own.zip(theirs).map(|(own, theirs)| own.intersection(theirs)),
            (Gate::AndNot, own, _) => own,
            (_, own, theirs) => own.into_iter().chain(theirs).reduce(Rect::union),
        };
        let Some(area) = area.filter(|area| !area.is_empty()) else { return Ok(Self::default()) };
        // What lies outside cannot matter, and may be vast.
        let crop = |pattern: &Self| {
            let sticks_out = pattern.extent().is_some_and(|extent| !area.contains(extent));
            sticks_out.then(|| pattern.cropped(area, memory)).transpose()
        };
        let crops = [crop(self)?, crop(other)?];
        let _crops = memory.claim(WHAT, crops.iter().flatten().map(Self::bytes).sum())?;
        let both = [crops[0].as_ref().unwrap_or(self), crops[1].as_ref().unwrap_or(other)];
        if both.iter().any(|pattern| pattern.is_vast()) || gate == Gate::Or && self.is_doubled_by(other) {
            return as_tree(&both, gate, area, memory, workers).map(Self::Tree);
        }
        let bytes = Bitmap::bytes_for(area);
        if both
            .iter()
            .filter_map(|pattern| pattern.as_rows())
            .any(|rows| bytes / 4 <= Bitmap::bytes_for(rows.rect()))
        {
            let _theirs = memory.claim(WHAT, bytes)?;
            let [mut own, mut theirs] = [Bitmap::empty(area, memory)?, Bitmap::empty(area, memory)?];
            both[0].read_window(area, own.words_mut());
            both[1].read_window(area, theirs.words_mut());
            own.words_mut()
                .iter_mut()
                .zip(theirs.words())
                .for_each(|(own, &theirs)| *own = gate.apply(*own, theirs));
            return Ok(Self::Bitmap(own));
        }
        let [own, theirs] = [both[0].to_blocks(memory, workers)?, both[1].to_blocks(memory, workers)?];
        memory.check(WHAT, (own.len() + theirs.len()) as u128 * Blocks::BYTES_TO_SORT)?;
        Ok(Self::Blocks(own.combined(&theirs, |own, theirs| gate.apply(own, theirs))))
    }

    /// Whether `other` seems to be a copy beside it. Patterns are tiled by doubling, which only a tree can go on with.
    fn is_doubled_by(&self, other: &Self) -> bool {
        let is_beside = |(own, theirs): (Rect, Rect)| own.size() == theirs.size() && !own.overlaps(theirs);
        self.bytes() > 0
            && self.rough_block_count() >= MIN_DOUBLED_BLOCKS
            && self.bounds().zip(other.bounds()).is_some_and(is_beside)
            && self.population() == other.population()
    }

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
            return as_tree(&Vec::from_iter(&pieces), Gate::Or, extent, memory, workers).map(Self::Tree);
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

/// Applies `gate` from the first piece to the last. They all lie in `extent`.
fn as_tree(
    pieces: &[&Pattern],
    gate: Gate,
    extent: Rect,
    memory: &Memory,
    workers: &Workers,
) -> Result<Tree> {
    let trees = pieces.iter().map(|piece| piece.to_tree(memory, workers)).collect::<Result<Vec<Cow<_>>>>()?;
    // On the lattice of the largest tree, its nodes stay as they are.
    let anchor = trees.iter().max_by_key(|tree| tree.nodes().len()).map_or(extent, |tree| tree.rect());
    let level = (extent.rows().max(extent.cols()).max(8) as u128).next_power_of_two().ilog2() + 1;
    let aligned = |edge: i128, anchor: i128| anchor + ((edge - anchor) >> (level - 1) << (level - 1));
    let (top, left) = (aligned(extent.top, anchor.top), aligned(extent.left, anchor.left));

    let (builder, claim) = (TreeBuilder::new(memory)?, memory.claim(WHAT, 0)?);
    let (mut overlay, mut root) = (Overlay { gate, builder, done: HashMap::new(), claim }, None);
    for tree in trees {
        let piece = overlay.builder.add_tree(&tree.window(top, left, level, memory)?)?;
        root = Some(root.map_or(Ok(piece), |root| overlay.node(root, piece))?);
    }
    Ok(overlay.builder.finish(root.unwrap_or(Tree::EMPTY), level, top, left))
}

struct Overlay<'a> {
    gate: Gate,
    builder: TreeBuilder<'a>,
    done: HashMap<(NodeId, NodeId), NodeId>,
    claim: Claim<'a>,
}

impl Overlay<'_> {
    fn node(&mut self, a: NodeId, b: NodeId) -> Result<NodeId> {
        if a == b || a == Tree::EMPTY || b == Tree::EMPTY {
            let is_kept = self.gate.apply((a != Tree::EMPTY).into(), (b != Tree::EMPTY).into()) == 1;
            return Ok(if is_kept { a.max(b) } else { Tree::EMPTY });
        }
        let (mut children, others) = match (self.builder.node(a), self.builder.node(b)) {
            (Node::Leaf(a), Node::Leaf(b)) => return self.builder.add(Node::Leaf(self.gate.apply(a, b))),
            (Node::Branch(children), Node::Branch(others)) => (children, others),
            _ => unreachable!("the nodes are of one level"),
        };
        if let Some(&id) = self.done.get(&(a, b)) {
            return Ok(id);
        }
        for (child, other) in children.iter_mut().zip(others) {
            *child = self.node(*child, other)?;
        }
        let id = self.builder.add(Node::Branch(children))?;
        self.claim.reserve_in(&mut self.done, 0)?;
        self.done.insert((a, b), id);
        Ok(id)
    }
}
