//! A set of live cells, as engines and formats exchange it.
//!
//! There are four forms, so that none of a sparse scatter, a crowded grid, a vast repetitive pattern
//! and a random start has to be expanded. Any form converts to blocks, a bitmap or a tree by moving
//! whole words. A list of cells exists only as a stream of [`Strip`]s.

#[cfg(feature = "mpi")]
mod band;
mod bitmap;
mod block;
mod blocks;
mod catagolue;
mod cells;
mod clusters;
mod collector;
mod combine;
mod complement;
mod components;
mod crop;
mod density;
mod edit;
mod equality;
mod find;
mod fingerprint;
mod pieces;
mod repeat;
mod rows;
mod shift;
mod sort;
mod soup;
mod state;
mod tree;
mod tree_builder;
mod turn;
mod wide;
mod window;

use std::borrow::Cow;

pub(crate) use bitmap::Bitmap;
pub(crate) use block::Block;
pub(crate) use blocks::Blocks;
pub use catagolue::SoupSymmetry;
pub use cells::Cells;
pub(crate) use clusters::{Clusters, gather};
pub(crate) use collector::{Collector, Deal};
pub use combine::Gate;
pub(crate) use edit::Edit;
pub(crate) use fingerprint::Fingerprint;
pub(crate) use rows::{Rows, Strip, check_sides};
pub(crate) use soup::Soup;
pub(crate) use state::State;
pub(crate) use tree::{Node, NodeId, Tree};
pub(crate) use tree_builder::TreeBuilder;
pub(crate) use window::clear_padding;

use crate::Result;
use crate::geometry::Rect;
use crate::sys::{Claim, Memory, Workers};

pub(crate) enum Pattern {
    Blocks(Blocks),
    Bitmap(Bitmap),
    Tree(Tree),
    Soup(Soup),
}

impl Default for Pattern {
    fn default() -> Self {
        Self::Blocks(Blocks::default())
    }
}

impl Pattern {
    /// Saturates, which only a tree that fills the whole plane can make it do.
    pub fn population(&self) -> u128 {
        match self {
            Self::Blocks(blocks) => blocks.population(),
            Self::Bitmap(bitmap) => bitmap.population(),
            Self::Tree(tree) => tree.population(),
            Self::Soup(soup) => soup.population(),
        }
    }

    /// The smallest rectangle around the live cells.
    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Blocks(blocks) => blocks.bounds(),
            Self::Bitmap(bitmap) => bitmap::bounds(bitmap),
            Self::Tree(tree) => tree.bounds(),
            Self::Soup(soup) => bitmap::bounds(soup),
        }
    }

    /// A rectangle that holds the live cells, found without reading a whole bitmap or soup.
    pub fn extent(&self) -> Option<Rect> {
        self.as_rows().map_or_else(|| self.bounds(), |rows| Some(rows.rect()).filter(|rect| !rect.is_empty()))
    }

    /// Whether it is a tree that is [too vast to list](Tree::is_vast).
    pub fn is_vast(&self) -> bool {
        matches!(self, Self::Tree(tree) if tree.is_vast(1))
    }

    /// About how many 8×8 squares hold life.
    pub fn rough_block_count(&self) -> f64 {
        let scattered =
            |density: f64, rect: Rect| rect.area() as f64 / 64.0 * (1.0 - (1.0 - density).powi(64));
        match self {
            Self::Blocks(blocks) => blocks.len() as f64,
            Self::Bitmap(bitmap) => {
                scattered(bitmap.population() as f64 / bitmap.rect().area().max(1) as f64, bitmap.rect())
            }
            Self::Tree(tree) => tree.occupied_squares() as f64,
            Self::Soup(soup) => scattered(soup.density(), soup.rect()),
        }
    }

    pub fn is_within(&self, rect: Rect) -> bool {
        self.as_rows().is_some_and(|rows| rect.contains(rows.rect()))
            || self.bounds().is_none_or(|bounds| rect.contains(bounds))
    }

    /// The memory it takes.
    pub fn bytes(&self) -> u128 {
        match self {
            Self::Blocks(blocks) => size_of_val(&blocks[..]) as u128,
            Self::Bitmap(bitmap) => Bitmap::bytes_for(bitmap.rect()),
            Self::Tree(tree) => size_of_val(tree.nodes()) as u128,
            Self::Soup(_) => 0,
        }
    }

    /// As [`Self::bytes`], where a soup counts a bit for each cell that it has yet to make.
    pub fn bytes_once_made(&self) -> u128 {
        match self {
            Self::Soup(soup) => soup.rect().area() / 8,
            _ => self.bytes(),
        }
    }

    /// The live cells in reading order, in strips that are not empty and do not overlap.
    /// The cells must lie within `i64`.
    pub fn strips(&self) -> Box<dyn Iterator<Item = Strip> + Send + '_> {
        match self {
            Self::Blocks(blocks) => Box::new(blocks.strips()),
            Self::Bitmap(bitmap) => Box::new(bitmap::strips(bitmap)),
            Self::Tree(tree) => Box::new(tree.strips()),
            Self::Soup(soup) => Box::new(bitmap::strips(soup)),
        }
    }

    /// The forms that can be read by rows as they are.
    pub fn as_rows(&self) -> Option<&dyn Rows> {
        match self {
            Self::Bitmap(bitmap) => Some(bitmap),
            Self::Soup(soup) => Some(soup),
            Self::Blocks(_) | Self::Tree(_) => None,
        }
    }

    pub fn to_blocks(&self, memory: &Memory, workers: &Workers) -> Result<Cow<'_, Blocks>> {
        Ok(match self {
            Self::Blocks(blocks) => Cow::Borrowed(blocks),
            Self::Bitmap(bitmap) => Cow::Owned(bitmap::to_blocks(bitmap, memory, workers)?),
            Self::Tree(tree) => Cow::Owned(tree.to_blocks(memory, workers)?),
            Self::Soup(soup) => {
                // A vast one would be made for minutes before it met the limit.
                let surely = self.rough_block_count() as u128 / 2;
                memory.check("the pattern as blocks", surely * size_of::<Block>() as u128)?;
                Cow::Owned(bitmap::to_blocks(soup, memory, workers)?)
            }
        })
    }

    pub fn to_tree(&self, memory: &Memory, workers: &Workers) -> Result<Cow<'_, Tree>> {
        match self {
            Self::Tree(tree) => Ok(Cow::Borrowed(tree)),
            _ => Tree::from_blocks(self.to_blocks(memory, workers)?, memory, workers).map(Cow::Owned),
        }
    }

    /// With a claim to the tree's memory, if it is a new one.
    pub fn to_claimed_tree<'m>(
        &self,
        memory: &'m Memory,
        workers: &Workers,
    ) -> Result<(Cow<'_, Tree>, Claim<'m>)> {
        let tree = self.to_tree(memory, workers)?;
        let bytes = if let Cow::Owned(tree) = &tree { size_of_val(tree.nodes()) } else { 0 };
        Ok((tree, memory.claim("the pattern as a tree", bytes as u128)?))
    }

    /// A copy, as a tree if it is one and otherwise as blocks.
    pub fn duplicate(&self, memory: &Memory, workers: &Workers) -> Result<Self> {
        match self {
            Self::Tree(tree) => Ok(Self::Tree(tree.clone())),
            _ => self.to_blocks(memory, workers).map(|blocks| Self::Blocks(blocks.into_owned())),
        }
    }

    /// The same shape `rows` further down and `cols` further right.
    pub fn moved(self, rows: i128, cols: i128, memory: &Memory, workers: &Workers) -> Result<Self> {
        Ok(match self {
            _ if (rows, cols) == (0, 0) => self,
            Self::Bitmap(bitmap) => Self::Bitmap(bitmap.moved(rows, cols)),
            Self::Tree(tree) => Self::Tree(tree.moved(rows, cols)),
            _ => {
                let blocks = self.to_blocks(memory, workers)?;
                memory.check("moving the pattern", 5 * size_of_val(&blocks[..]) as u128)?;
                Self::Blocks(blocks.moved(rows, cols, workers)?)
            }
        })
    }
}

#[cfg(test)]
mod tests;
