//! The eight ways to lay a shape down.

use super::point::by_axis;
use super::{Point, Rect};

/// A turn or a reflection about the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    /// This comes first.
    pub transposes: bool,
    /// Whether the rows are then in reverse order, and whether the columns are.
    pub flips: [bool; 2],
}

impl Symmetry {
    pub const IDENTITY: Self = Self { transposes: false, flips: [false; 2] };
    pub const TRANSPOSITION: Self = Self { transposes: true, flips: [false; 2] };
    /// Anticlockwise.
    pub const QUARTER_TURN: Self = Self { transposes: true, flips: [true, false] };

    /// The identity comes first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { transposes: bits & 4 != 0, flips: [bits & 2 != 0, bits & 1 != 0] })
    }

    pub fn inverse(self) -> Self {
        Self { flips: by_axis(|axis| self.flips[axis ^ usize::from(self.transposes)]), ..self }
    }

    pub fn then(self, next: Self) -> Self {
        let flips = by_axis(|axis| next.flips[axis] ^ self.flips[axis ^ usize::from(next.transposes)]);
        Self { transposes: self.transposes ^ next.transposes, flips }
    }

    pub fn of_point(self, point: Point) -> Point {
        by_axis(|axis| point[axis ^ usize::from(self.transposes)] * if self.flips[axis] { -1 } else { 1 })
    }

    pub fn of_rect(self, rect: Rect) -> Rect {
        Rect::of_cell(self.of_point(rect.corner())).union(Rect::of_cell(self.of_point(rect.last())))
    }
}
