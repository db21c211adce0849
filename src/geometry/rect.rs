//! Rectangles of cells.

use super::Point;

/// A rectangle of cells: the smallest around the live ones, or a window. All four edges are inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BoundingBox {
    /// The topmost row.
    pub min_row: i64,
    /// The leftmost column.
    pub min_col: i64,
    /// The bottommost row.
    pub max_row: i64,
    /// The rightmost column.
    pub max_col: i64,
}

impl BoundingBox {
    /// The rectangle with these two cells, each `(row, column)`, at opposite corners.
    ///
    /// ```
    /// let window = lifewarp::BoundingBox::new((0, 9), (4, -9));
    /// assert_eq!((window.min_row, window.min_col, window.max_row, window.max_col), (0, -9, 4, 9));
    /// ```
    pub fn new(corner: (i64, i64), opposite: (i64, i64)) -> Self {
        Self {
            min_row: corner.0.min(opposite.0),
            min_col: corner.1.min(opposite.1),
            max_row: corner.0.max(opposite.0),
            max_col: corner.1.max(opposite.1),
        }
    }
}

impl From<BoundingBox> for Rect {
    fn from(BoundingBox { min_row, min_col, max_row, max_col }: BoundingBox) -> Self {
        let [top, left, last_row, last_col] = [min_row, min_col, max_row, max_col].map(i128::from);
        Self { top, left, bottom: last_row + 1, right: last_col + 1 }
    }
}

/// Rows `top..bottom` and columns `left..right`. The type is wide enough that sums of coordinates,
/// sides and margins need no overflow checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Rect {
    pub top: i128,
    pub left: i128,
    pub bottom: i128,
    pub right: i128,
}

impl Rect {
    /// Every cell that has `i64` coordinates.
    pub const ADDRESSABLE: Self = Self::at(i64::MIN as i128, i64::MIN as i128, 1 << 64, 1 << 64);

    pub const fn at(top: i128, left: i128, rows: i128, cols: i128) -> Self {
        Self { top, left, bottom: top + rows, right: left + cols }
    }

    pub fn of_cell([row, col]: Point) -> Self {
        Self::at(row, col, 1, 1)
    }

    /// The least that holds the cells.
    pub fn around(cells: &[Point]) -> Option<Self> {
        cells.iter().copied().map(Self::of_cell).reduce(Self::union)
    }

    /// The top-left cell.
    pub fn corner(self) -> Point {
        [self.top, self.left]
    }

    /// The bottom-right cell.
    pub fn last(self) -> Point {
        [self.bottom - 1, self.right - 1]
    }

    pub fn size(self) -> Point {
        [self.rows(), self.cols()]
    }

    pub fn rows(self) -> i128 {
        self.bottom - self.top
    }

    pub fn cols(self) -> i128 {
        self.right - self.left
    }

    /// Saturates.
    pub fn area(self) -> u128 {
        (self.rows().max(0) as u128).saturating_mul(self.cols().max(0) as u128)
    }

    pub fn is_empty(self) -> bool {
        self.rows() <= 0 || self.cols() <= 0
    }

    pub fn contains(self, inner: Self) -> bool {
        self.union(inner) == self
    }

    pub fn is_as_large_as(self, other: Self) -> bool {
        self.rows() >= other.rows() && self.cols() >= other.cols()
    }

    /// Whether it has all the rows of `inner`, or on axis 1 all its columns.
    pub fn spans(self, inner: Self, axis: usize) -> bool {
        self.corner()[axis] <= inner.corner()[axis] && inner.last()[axis] <= self.last()[axis]
    }

    pub fn has_cell(self, [row, col]: Point) -> bool {
        (self.top..self.bottom).contains(&row) && (self.left..self.right).contains(&col)
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The empty rows or columns between two rectangles, whichever are more; negative if they overlap.
    pub fn gap(self, other: Self) -> i128 {
        let common = self.intersection(other);
        -common.rows().min(common.cols())
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            top: self.top.min(other.top),
            left: self.left.min(other.left),
            bottom: self.bottom.max(other.bottom),
            right: self.right.max(other.right),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            top: self.top.max(other.top),
            left: self.left.max(other.left),
            bottom: self.bottom.min(other.bottom),
            right: self.right.min(other.right),
        }
    }

    pub fn grown(self, margin: i128) -> Self {
        Self::at(self.top - margin, self.left - margin, self.rows() + 2 * margin, self.cols() + 2 * margin)
    }

    /// The places outside it that touch it.
    pub fn border(self) -> impl Iterator<Item = Point> {
        let Self { top, left, bottom, right } = self;
        let across =
            [top - 1, bottom].into_iter().flat_map(move |row| (left - 1..=right).map(move |col| [row, col]));
        across.chain((top..bottom).flat_map(move |row| [[row, left - 1], [row, right]]))
    }

    pub fn moved(self, rows: i128, cols: i128) -> Self {
        Self::at(self.top + rows, self.left + cols, self.rows(), self.cols())
    }

    pub fn shifted(self, [rows, cols]: Point) -> Self {
        self.moved(rows, cols)
    }

    /// Quarter `index` of a square: north-west, north-east, south-west or south-east.
    pub fn quarter(self, index: usize) -> Self {
        let (half, index) = (self.rows() / 2, index as i128);
        Self::at(self.top + index / 2 * half, self.left + index % 2 * half, half, half)
    }

    /// The part of this rectangle within a square, counted from the square's corner. Squares that
    /// are cut alike get equal results, wherever they lie.
    pub fn within_square(self, top: i128, left: i128, side: i128) -> Self {
        self.moved(-top, -left).intersection(Self::at(0, 0, side, side))
    }

    /// The rectangle must be within [`Self::ADDRESSABLE`].
    pub fn to_bounding_box(self) -> BoundingBox {
        BoundingBox {
            min_row: self.top as i64,
            min_col: self.left as i64,
            max_row: (self.bottom - 1) as i64,
            max_col: (self.right - 1) as i64,
        }
    }
}
