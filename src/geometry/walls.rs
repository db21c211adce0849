//! Edges beyond which all is dead.

use super::edges::Edges;
use super::{Point, Rect};

pub(super) struct Walls;

impl Edges for Walls {
    fn beyond(&self, _: Rect, _: Point) -> Option<Point> {
        None
    }

    fn walls(&self, area: Rect) -> Option<Rect> {
        Some(area)
    }

    fn seam_room(&self, _: Rect, _: Rect) -> Option<i128> {
        None
    }
}
