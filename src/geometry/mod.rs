//! Points, rectangles, their symmetries, and grids with their edges.
//!
//! Other code asks a [`Grid`] what it needs to know, and the grid asks its [`edges::Edges`]. Each kind of
//! edge is one file.

mod edges;
mod grid;
pub(crate) mod point;
mod rect;
mod symmetry;
mod torus;
mod walls;

pub use grid::{Grid, Topology};
pub(crate) use point::Point;
pub use rect::BoundingBox;
pub(crate) use rect::Rect;
pub(crate) use symmetry::Symmetry;
pub(crate) use torus::Torus;
