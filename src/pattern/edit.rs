//! Sets and clears chosen cells. A pattern keeps its form where it can, so a vast tree stays small.

use super::{Bitmap, Block, Blocks, Node, NodeId, Pattern, Rows, Tree, TreeBuilder};
use crate::Result;
use crate::geometry::Rect;
use crate::sys::{Memory, Workers};

const WHAT: &str = "editing the pattern";

/// Makes some cells all alive or all dead.
pub(crate) struct Edit<'a> {
    pub cells: &'a Blocks,
    /// The smallest rectangle around `cells`.
    pub bounds: Rect,
    pub alive: bool,
    pub memory: &'a Memory,
    pub workers: &'a Workers,
}

impl Edit<'_> {
    pub fn apply(&self, pattern: &Pattern) -> Result<Pattern> {
        if let Pattern::Tree(tree) = pattern {
            return self.on_tree(tree).map(Pattern::Tree);
        }
        if let Some(rows) = pattern.as_rows() {
            // A bitmap grows by whole words on the left, so that its rows need no shifting.
            let (old, mut frame) = (rows.rect(), rows.rect().union(self.bounds));
            frame.left = old.left + ((frame.left - old.left) & !63);
            if Bitmap::bytes_for(frame) / 2 < Bitmap::bytes_for(old) {
                return self.on_rows(rows, frame).map(Pattern::Bitmap);
            }
        }
        self.on_blocks(&*pattern.to_blocks(self.memory, self.workers)?).map(Pattern::Blocks)
    }

    fn on_bits(&self, bits: u64, chosen: u64) -> u64 {
        if self.alive { bits | chosen } else { bits & !chosen }
    }

    fn on_blocks(&self, blocks: &Blocks) -> Result<Blocks> {
        let most = blocks.len() + self.cells.len();
        self.memory.check(WHAT, (most * size_of::<Block>()) as u128)?;
        let (mut edited, mut rest) = (Vec::with_capacity(most), &blocks[..]);
        for chosen in self.cells.iter() {
            let (before, from) = rest.split_at(rest.partition_point(|block| block.place() < chosen.place()));
            let old = from.first().filter(|block| block.place() == chosen.place());
            let bits = self.on_bits(old.map_or(0, |block| block.bits), chosen.bits);
            edited.extend_from_slice(before);
            edited.extend((bits != 0).then_some(Block { bits, ..*chosen }));
            rest = &from[usize::from(old.is_some())..];
        }
        edited.extend_from_slice(rest);
        Ok(Blocks::from_sorted(edited))
    }

    fn on_rows(&self, rows: &dyn Rows, frame: Rect) -> Result<Bitmap> {
        let mut bitmap = Bitmap::empty(frame, self.memory)?;
        let stride = bitmap.words_per_row();
        let words = bitmap.words_mut();
        let place = |row: i128, col: i128| {
            let (row, col) = ((row - frame.top) as usize, (col - frame.left) as usize);
            (row * stride + col / 64, 1 << (col % 64))
        };
        let start = place(rows.rect().top, rows.rect().left).0;
        for index in 0..rows.height() {
            rows.read_row(index, &mut words[start + index * stride..][..rows.words_per_row()]);
        }
        for block in self.cells.iter() {
            for bit in (0..64).filter(|bit| block.bits >> bit & 1 == 1) {
                let (index, chosen) = place(block.rect().top + bit / 8, block.rect().left + bit % 8);
                words[index] = self.on_bits(words[index], chosen);
            }
        }
        Ok(bitmap)
    }

    fn on_tree(&self, tree: &Tree) -> Result<Tree> {
        let mut builder = TreeBuilder::new(self.memory)?;
        let (mut root, mut square) = (builder.add_tree(tree)?, tree.rect());
        while !square.contains(self.bounds) {
            let side = square.rows();
            let [south, east] =
                [self.bounds.top < square.top, self.bounds.left < square.left].map(i128::from);
            let mut children = [Tree::EMPTY; 4];
            children[(2 * south + east) as usize] = root;
            root = builder.add(Node::Branch(children))?;
            square = Rect::at(square.top - south * side, square.left - east * side, 2 * side, 2 * side);
        }
        // Moved by less than a leaf, the blocks line up with the tree's leaves.
        let (down, right) = (-square.top & 7, -square.left & 7);
        self.memory.check(WHAT, 4 * self.cells.len() as u128 * Blocks::BYTES_TO_SORT)?;
        let mut cells = self.cells.moved(down, right, self.workers)?.into_vec();
        let root = self.on_node(&mut builder, root, square.moved(down, right), &mut cells)?;
        Ok(builder.finish(root, square.rows().ilog2(), square.top, square.left))
    }

    /// `cells` are those within the node's `square`.
    fn on_node(
        &self,
        builder: &mut TreeBuilder,
        id: NodeId,
        square: Rect,
        cells: &mut [Block],
    ) -> Result<NodeId> {
        let mut children = match builder.node(id) {
            Node::Leaf(bits) if square.rows() == 8 => {
                return builder.add(Node::Leaf(self.on_bits(bits, cells[0].bits)));
            }
            Node::Leaf(_) => [Tree::EMPTY; 4],
            Node::Branch(children) => children,
        };
        let middle = square.quarter(3);
        let quarter_of = |block: &Block| {
            2 * usize::from(block.rect().top >= middle.top) + usize::from(block.rect().left >= middle.left)
        };
        cells.sort_unstable_by_key(quarter_of);
        for cells in cells.chunk_by_mut(|a, b| quarter_of(a) == quarter_of(b)) {
            let i = quarter_of(&cells[0]);
            children[i] = self.on_node(builder, children[i], square.quarter(i), cells)?;
        }
        builder.add(Node::Branch(children))
    }
}
