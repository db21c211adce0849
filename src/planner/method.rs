//! The methods that a race chooses among.

use std::fmt;

use super::parts::holds as parts_hold;
use super::patch::Patch;
use super::plane::OnPlane;
use crate::engine::hashlife::HashLife;
use crate::engine::tiles::Tiles;
use crate::{Engine, Grid, Rule};

/// Up to here, looking for ships, periods and separate clusters cannot repay itself.
pub(super) const SHORT_RUN: u128 = 256;
/// A split that ends before the run does must last this long to be worth making.
pub(super) const MIN_HORIZON: u128 = 4096;

/// Of two that are estimated to cost the same, the earlier is preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Method {
    /// A race for each far-apart cluster.
    Split,
    /// Tiles, with ships and other periodic parts by formula.
    Parts,
    Tiles,
    Dense,
    /// `dense` on a graphics card. It joins a race once a card is open.
    Gpu,
    HashLife,
}

impl Method {
    /// Those that may hold a state of this grid and rule. A cluster of a split is not split again.
    pub fn candidates(grid: Grid, rule: &Rule, is_whole: bool) -> impl Iterator<Item = Self> {
        let applies = move |method: &Self| match method {
            Self::Split => is_whole && !rule.has_b0(),
            Self::Parts => parts_hold(grid, rule),
            Self::Tiles => Tiles::holds(grid, rule),
            Self::Dense => Patch::holds(grid, rule),
            Self::Gpu => false,
            Self::HashLife => HashLife::holds(grid, rule) || OnPlane::holds(grid, rule),
        };
        [Self::Split, Self::Parts, Self::Tiles, Self::Dense, Self::Gpu, Self::HashLife]
            .into_iter()
            .filter(applies)
    }

    /// Whether its cost follows the steps that it takes, and so can be projected from its pace.
    pub fn is_steady(self) -> bool {
        self != Self::HashLife
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Split => "a job for each cluster",
            Self::Parts => "tiles with ships and cycles by formula",
            Self::Tiles => "tiles",
            Self::Dense => "dense",
            Self::Gpu => "gpu",
            Self::HashLife => "hashlife",
        })
    }
}

impl From<Method> for Engine {
    fn from(method: Method) -> Self {
        match method {
            Method::Split | Method::Parts | Method::Tiles => Self::Tiles,
            Method::Dense => Self::Dense,
            Method::Gpu => Self::Gpu,
            Method::HashLife => Self::HashLife,
        }
    }
}
