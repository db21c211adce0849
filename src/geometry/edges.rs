//! What a kind of finite grid must say about itself.

use super::{Point, Rect};

/// The edges of a grid whose cells are `area`, which starts at the origin.
pub(super) trait Edges {
    /// The cell that is seen at a place outside the area, or `None` if that place is always dead.
    fn beyond(&self, area: Rect, place: Point) -> Option<Point>;

    /// The rectangle outside which every place is dead, if there is one.
    fn walls(&self, area: Rect) -> Option<Rect>;

    /// The steps for which cells within `bounds` cannot meet each other across a seam, or `None` if no edge
    /// is joined to another.
    fn seam_room(&self, area: Rect, bounds: Rect) -> Option<i128>;
}
