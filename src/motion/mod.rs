//! Periodic parts: what they do, where they go, and when they next meet.
//!
//! Cells that come back, perhaps displaced, have a [`Cycle`]. Their phases make an [`Orbit`], and an orbit at
//! a place is a [`Part`]. A part stays within a box that moves along a [`Track`], and equal ships at equal
//! intervals are a [`Stream`]. The planner and `settle` both build on these, and each brings its own [`Simulator`].

mod approach;
mod constellation;
mod cycle;
mod finder;
mod index;
mod inequalities;
mod landmark;
mod meetings;
mod orbit;
mod ribbon;
mod shapes;
mod simulator;
mod stream;
mod track;

pub(crate) use constellation::{Constellation, cells_at, saturating_lcm};
pub(crate) use cycle::{Cycle, least_divisor};
pub(crate) use finder::{Catalogue, OrbitFinder};
pub(crate) use index::{Lookout, TrackIndex};
pub(crate) use landmark::CycleFinder;
pub(crate) use orbit::{Orbit, Part};
pub(crate) use ribbon::Ribbon;
pub(crate) use shapes::{Effort, ShapeLibrary, Shapes};
pub(crate) use simulator::{ROUND, Simulator};
pub(crate) use stream::{NEVER, Stream, overlap};
pub(crate) use track::{MIN_GAP, Track, Velocity};

use crate::{Grid, Rule};

/// Whether parts follow their orbits wherever they go. A ship must cross a seam unturned, into space that is empty.
pub(crate) fn holds(grid: Grid, rule: &Rule) -> bool {
    grid.is_basic() && !rule.has_b0()
}
