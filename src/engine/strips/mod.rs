//! Steps many small patterns in open space at once, for searches of soups.
//!
//! Each has a [`Field`] of fixed size, which is cut into upright strips and those into groups of eight rows. In a round, the
//! groups that can change are copied from all fields onto one [`Tape`], take eight steps there side by side in the vector
//! lanes, and are copied back. A group sleeps while the cells around it have period 1 or 2.

mod field;
mod figure;
mod tape;
#[cfg(test)]
mod tests;
mod tracer;

pub(crate) use field::{Field, Saved, Spot};
pub(crate) use figure::{Figure, Place};
pub(crate) use tape::Tape;
pub(crate) use tracer::Tracer;

/// The steps in a round. It is also the rows in a group, and the columns that a strip borrows from each neighbour.
pub(crate) const ROUND_STEPS: usize = 8;
