//! The kinds of grid.

use strum::{Display, EnumString, VariantNames};

use crate::Error;
use crate::text::unknown_name;

/// What lies beyond a grid's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Topology::unknown)]
#[non_exhaustive]
pub enum Topology {
    /// Cells outside the grid are dead at every step.
    Walled,
    /// Opposite edges are joined.
    Torus,
    /// There is no edge.
    Infinite,
    /// Opposite edges are joined, and one pair is reversed.
    KleinBottle,
    /// Opposite edges are joined, and both pairs are reversed.
    CrossSurface,
    /// The top edge of a square is joined to the left one, and the bottom edge to the right one.
    Sphere,
    /// Opposite edges are joined, and one pair is out of line.
    ShiftedTorus,
    /// Two opposite edges are joined, and the other side is infinite.
    Tube,
    /// Two opposite edges are walls, and the other side is infinite.
    Strip,
}

impl Topology {
    fn unknown(name: &str) -> Error {
        unknown_name("a topology", Self::VARIANTS, name)
    }

    /// Whether a size says too little about such a grid.
    pub(crate) fn needs_suffix(self) -> bool {
        matches!(self, Self::ShiftedTorus | Self::Tube | Self::Strip)
    }
}

/// What tells apart the grids of one topology and size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Twist {
    /// The coordinate that is reversed or shifted at a seam, or that has no end: 0 for the row, 1 for the column.
    pub axis: u8,
    /// As in Golly's suffix.
    pub shift: i64,
}
