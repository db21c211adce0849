//! Cells as records, in the form that they have: blocks, rows or a tree.

use std::io::Write;

use super::record::{Fields, MAX_PAYLOAD, Record, damaged, out_of_range};
use crate::Result;
use crate::geometry::Rect;
use crate::pattern::{Bitmap, Block, Blocks, Node, NodeId, Pattern, Rows, Tree, TreeBuilder};
use crate::sys::{Memory, Workers};

const BLOCKS: u8 = b'B';
const ROWS: u8 = b'R';
const NODES: u8 = b'N';
const TREE: u8 = b'T';
/// A block takes at most 29 bytes, and a node 21.
const ITEMS_PER_RECORD: usize = MAX_PAYLOAD / 32;
const WORDS_PER_RECORD: usize = MAX_PAYLOAD / 16;
const MAX_LEVEL: u32 = 120;

/// Writes records that are independent of all before and after them.
pub(crate) fn pack(pattern: &Pattern, out: &mut dyn Write) -> Result<()> {
    match pattern {
        Pattern::Blocks(blocks) => pack_blocks(blocks, out),
        Pattern::Bitmap(bitmap) => pack_rows(bitmap, out),
        Pattern::Tree(tree) => pack_tree(tree, out),
        Pattern::Soup(soup) => pack_rows(soup, out),
    }
}

fn pack_blocks(blocks: &[Block], out: &mut dyn Write) -> Result<()> {
    let mut record = Record::new(BLOCKS);
    blocks.chunks(ITEMS_PER_RECORD).try_for_each(|chunk| {
        let mut last = (0, 0);
        for block in chunk {
            record.put_signed(i128::from(block.row) - i128::from(last.0));
            record.put_signed(i128::from(block.col) - i128::from(last.1));
            record.put_square(block.bits);
            last = block.place();
        }
        record.send(out)
    })
}

fn pack_rows(source: &impl Rows, out: &mut dyn Write) -> Result<()> {
    let (corner, stride) = (source.rect(), source.words_per_row());
    let band_height = (WORDS_PER_RECORD / stride.max(1)).max(1);
    let (mut part, mut record) = (Vec::new(), Record::new(ROWS));
    for top in (0..source.height()).step_by(band_height) {
        let height = band_height.min(source.height() - top);
        // Only a band of one row has more than one part.
        for first in (0..stride).step_by(WORDS_PER_RECORD) {
            let (left, width) = (64 * first as i128, WORDS_PER_RECORD.min(stride - first));
            part.resize(height * width, 0);
            (top..)
                .zip(part.chunks_mut(width))
                .for_each(|(index, words)| source.read_part(index, first, words));
            if part.iter().any(|&word| word != 0) {
                record.put_signed(corner.top + top as i128);
                record.put_signed(corner.left + left);
                record.put(height as u128);
                record.put((corner.cols() - left).min(64 * WORDS_PER_RECORD as i128) as u128);
                record.payload.extend(part.iter().flat_map(|word| word.to_le_bytes()));
                record.send(out)?;
            }
        }
    }
    Ok(())
}

fn pack_tree(tree: &Tree, out: &mut dyn Write) -> Result<()> {
    if tree.root() == Tree::EMPTY {
        return Ok(());
    }
    let mut record = Record::new(NODES);
    for chunk in tree.nodes()[1..=tree.root() as usize].chunks(ITEMS_PER_RECORD) {
        for node in chunk {
            record.put(matches!(node, Node::Branch(_)).into());
            match *node {
                Node::Leaf(bits) => record.put_square(bits),
                Node::Branch(ids) => ids.into_iter().for_each(|id| record.put(id.into())),
            }
        }
        record.send(out)?;
    }
    let mut record = Record::new(TREE);
    record.put_signed(tree.rect().top);
    record.put_signed(tree.rect().left);
    record.send(out)
}

/// Adds the pieces of a message that [`pack`] wrote.
#[cfg(feature = "mpi")]
pub(crate) fn unpack(
    mut bytes: &[u8],
    memory: &Memory,
    workers: &Workers,
    pieces: &mut Vec<Pattern>,
) -> Result<()> {
    let mut unpacker = Unpacker::new(memory, workers);
    while !bytes.is_empty() {
        pieces.extend(unpacker.unpack(Fields::new(bytes)?)?);
        bytes = &bytes[super::record::length(bytes)?..];
    }
    Ok(())
}

/// Turns records back into patterns.
pub(super) struct Unpacker<'a> {
    memory: &'a Memory,
    workers: &'a Workers,
    /// The tree that is being read, and the id and level of each node so far.
    tree: Option<(TreeBuilder<'a>, Vec<(NodeId, u32)>)>,
}

impl<'a> Unpacker<'a> {
    pub fn new(memory: &'a Memory, workers: &'a Workers) -> Self {
        Self { memory, workers, tree: None }
    }

    /// The piece that this record completes, if any.
    pub fn unpack(&mut self, mut fields: Fields<'_>) -> Result<Option<Pattern>> {
        Ok(Some(match fields.tag {
            BLOCKS => Pattern::Blocks(Blocks::new(blocks(fields)?, self.workers)),
            ROWS => Pattern::Bitmap(rows(fields, self.memory)?),
            NODES => return self.add_nodes(fields).map(|()| None),
            TREE => {
                let (builder, nodes) = self.tree.take().ok_or_else(|| damaged("a tree has no nodes"))?;
                let (root, level) = nodes[nodes.len() - 1];
                Pattern::Tree(builder.finish(root, level, fields.take_signed()?, fields.take_signed()?))
            }
            _ => return Err(damaged("a record is of an unknown kind")),
        }))
    }

    fn add_nodes(&mut self, mut fields: Fields<'_>) -> Result<()> {
        let (builder, nodes) = match &mut self.tree {
            Some(tree) => tree,
            none => none.insert((TreeBuilder::new(self.memory)?, vec![(Tree::EMPTY, Tree::LEAF_LEVEL)])),
        };
        while !fields.rest.is_empty() {
            let (node, level) = if fields.take::<u8>()? == 0 {
                (Node::Leaf(fields.take_square()?), Tree::LEAF_LEVEL)
            } else {
                let mut child = || nodes.get(fields.take::<usize>()?).copied().ok_or_else(out_of_range);
                let children = [child()?, child()?, child()?, child()?];
                let mut levels = children.iter().filter(|child| child.0 != Tree::EMPTY).map(|child| child.1);
                let level = levels.next().filter(|&level| level < MAX_LEVEL && levels.all(|l| l == level));
                let level = level.ok_or_else(|| damaged("a node's children do not match"))?;
                (Node::Branch(children.map(|child| child.0)), level + 1)
            };
            nodes.push((builder.add(node)?, level));
        }
        self.memory.check("the pattern as a tree", size_of_val(&nodes[..]) as u128)
    }
}

fn blocks(mut fields: Fields<'_>) -> Result<Vec<Block>> {
    let (mut blocks, mut row, mut col) = (Vec::new(), 0, 0);
    while !fields.rest.is_empty() {
        (row, col) = (row + fields.take_signed()?, col + fields.take_signed()?);
        if !Block::REACH.contains(Rect::at(8 * row, 8 * col, 8, 8)) {
            return Err(out_of_range());
        }
        blocks.push(Block { row: row as i64, col: col as i64, bits: fields.take_square()? });
    }
    Ok(blocks)
}

fn rows(mut fields: Fields<'_>, memory: &Memory) -> Result<Bitmap> {
    let (top, left) = (fields.take_signed()?, fields.take_signed()?);
    let (rows, cols): (u32, u32) = (fields.take()?, fields.take()?);
    let rect = Rect::at(top, left, rows.into(), cols.into());
    if rect.is_empty() || Bitmap::bytes_for(rect) != fields.rest.len() as u128 {
        return Err(damaged("some rows have the wrong length"));
    }
    let mut bitmap = Bitmap::empty(rect, memory)?;
    let (stride, words) = (bitmap.words_per_row(), bitmap.words_mut());
    words
        .iter_mut()
        .zip(fields.rest.as_chunks().0)
        .for_each(|(word, bytes)| *word = u64::from_le_bytes(*bytes));
    if words.chunks(stride).any(|row| row[stride - 1].leading_zeros() < cols.wrapping_neg() % 64) {
        return Err(damaged("a row has cells beyond its end"));
    }
    Ok(bitmap)
}
