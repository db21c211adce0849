//! Large, crowded clusters, which are stepped and put to rest whole and not part by part.

use crate::geometry::Rect;
use crate::pattern::{Block, Clusters};
use crate::sys::Workers;

const MIN_FIELD_BLOCKS: usize = 1024;
const MAX_FIELD_CELLS_PER_BLOCK: u128 = 1024;
const FIELD_DISTANCE: u128 = 32;

/// Takes the large, crowded clusters out of a list. Their ash would rest only to come back as guests.
pub(super) fn take_fields(blocks: &mut Vec<Block>, workers: &Workers) -> Vec<Block> {
    let mut fields = Vec::new();
    if blocks.len() >= MIN_FIELD_BLOCKS {
        for cluster in Clusters::new(std::mem::take(blocks), FIELD_DISTANCE, workers).iter() {
            if is_field(cluster) { &mut fields } else { &mut *blocks }.extend_from_slice(cluster);
        }
    }
    fields
}

pub(super) fn is_field(cells: &[Block]) -> bool {
    let is_crowded = |bounds: Rect| bounds.area() <= cells.len() as u128 * MAX_FIELD_CELLS_PER_BLOCK;
    cells.len() >= MIN_FIELD_BLOCKS && Block::bounds_of_all(cells).is_some_and(is_crowded)
}
