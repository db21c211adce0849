//! A part that is stepped on tiles.

use crate::Result;
use crate::engine::tiles::Field;
use crate::geometry::point::{ORIGIN, plus};
use crate::geometry::{Point, Rect};
use crate::pattern::Block;

pub(super) struct Active<'a> {
    pub field: Field<'a>,
    /// From the field's coordinates to the grid's. Not zero only on a torus.
    pub offset: Point,
    /// The field's count of visits at which to look for ships.
    pub look_at: u64,
    /// Of this part and those that it took in, since their last reviews.
    pub visits_since_review: u64,
    pub reviews: u32,
}

impl Active<'_> {
    pub fn extent(&self) -> Option<Rect> {
        self.field.extent().map(|extent| extent.shifted(self.offset))
    }

    pub fn push_cells(&self, offset: Point, list: &mut Vec<Block>) -> Result<()> {
        let [down, right] = plus(self.offset, offset);
        if [down, right] == ORIGIN {
            self.field.push_blocks(list);
            return Ok(());
        }
        self.field.to_blocks()?.push_moved(list, down, right)
    }

    /// Visits between looks for ships. A look takes time for every tile, awake or not.
    pub fn interval(&self, patience: u64) -> u64 {
        patience + self.field.tile_count() as u64 * patience / 128
    }

    /// A first review costs about 60 visits of each tile, with the merges that may undo its split, and waits
    /// for six times that. The part's present size counts, so that no merge brings a dear review forward.
    pub fn is_due_for_review(&self, patience: u64) -> bool {
        self.visits_since_review >> self.reviews.min(20)
            >= patience * (8 + self.field.tile_count() as u64 / 2)
    }
}
