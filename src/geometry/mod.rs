//! Points, rectangles, their symmetries, and grids with their edges.
//!
//! Other code asks a [`Grid`] what it needs to know. What lies beyond a seam is one of the grid's [`Image`]s.

mod grid;
mod images;
mod moves;
pub(crate) mod point;
mod rect;
mod symmetry;
mod topology;
mod torus;

pub use grid::Grid;
pub(crate) use images::Image;
pub use moves::{Axis, Move};
pub(crate) use point::Point;
pub use rect::BoundingBox;
pub(crate) use rect::Rect;
pub(crate) use symmetry::Symmetry;
pub use topology::Topology;
pub(crate) use topology::Twist;
pub(crate) use torus::Torus;
