//! Places and offsets.

/// A row and a column, or rows down and columns right. No sum of coordinates overflows it.
pub(crate) type Point = [i128; 2];

pub(crate) const ORIGIN: Point = [0, 0];

/// A value for rows and one for columns.
#[inline(always)]
pub(crate) fn by_axis<T>(mut value: impl FnMut(usize) -> T) -> [T; 2] {
    [value(0), value(1)]
}

pub(crate) fn plus(a: Point, b: Point) -> Point {
    by_axis(|axis| a[axis] + b[axis])
}

pub(crate) fn minus(a: Point, b: Point) -> Point {
    by_axis(|axis| a[axis] - b[axis])
}

pub(crate) fn negated(point: Point) -> Point {
    minus(ORIGIN, point)
}
