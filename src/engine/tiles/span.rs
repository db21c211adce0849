//! Rectangles of tiles.

use super::tile::SIDE;
use crate::geometry::Rect;

/// A tile's row and column in the lattice.
pub(super) type Place = (i64, i64);

/// The tiles from `least` to `most`, inclusive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Span {
    least: Place,
    most: Place,
}

impl Span {
    pub const EMPTY: Self = Self { least: (i64::MAX, i64::MAX), most: (i64::MIN, i64::MIN) };

    pub fn of(place: Place) -> Self {
        Self { least: place, most: place }
    }

    /// The tiles whose windows, which reach 4 cells back and 8 cells on, lie within a walled grid.
    pub fn inland(walls: Rect) -> Self {
        let last = |end: i128| ((end - 8).div_euclid(SIDE) - 1) as i64;
        Self { least: (1, 1), most: (last(walls.bottom), last(walls.right)) }
    }

    /// The squares of this side, a multiple of 8, that lie wholly in `rect`.
    #[inline]
    pub fn within(rect: Rect, side: i128) -> Self {
        let [least, most] =
            [rect.corner().map(|edge| edge + side - 1), rect.last().map(|edge| edge + 1 - side)]
                .map(|corner| corner.map(|edge| ((edge >> 3) as i64).div_euclid((side >> 3) as i64)).into());
        Self { least, most }
    }

    #[inline]
    pub fn with(self, (row, col): Place) -> Self {
        Self {
            least: (self.least.0.min(row), self.least.1.min(col)),
            most: (self.most.0.max(row), self.most.1.max(col)),
        }
    }

    #[inline]
    pub fn contains(self, place: Place) -> bool {
        (self.least.0..=self.most.0).contains(&place.0) && (self.least.1..=self.most.1).contains(&place.1)
    }

    /// The tiles' cells.
    pub fn rect(self) -> Rect {
        let square =
            |place: Place| Rect::at(i128::from(place.0) * SIDE, i128::from(place.1) * SIDE, SIDE, SIDE);
        square(self.least).union(square(self.most))
    }
}
