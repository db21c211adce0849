//! The methods that a race chooses among, and how each is set up.

use std::fmt;

use num_integer::Integer;

use super::Setting;
use super::cycle::Watched;
use super::parts::Parts;
use super::patch::Patch;
use super::plane::OnPlane;
use super::split::Split;
use crate::engine::hashlife::HashLife;
use crate::engine::tiles::Tiles;
use crate::engine::{Context, Stepper};
use crate::pattern::Pattern;
use crate::{Engine, Grid, Result};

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
    /// Those that may hold a state of this grid. A cluster of a split is not split again.
    pub fn candidates(grid: Grid, is_whole: bool) -> impl Iterator<Item = Self> {
        let applies = move |method: &Self| match method {
            Self::Split => is_whole,
            Self::Parts => Parts::holds(grid),
            Self::HashLife => HashLife::holds(grid) || OnPlane::holds(grid),
            Self::Tiles | Self::Dense | Self::Gpu => true,
        };
        [Self::Split, Self::Parts, Self::Tiles, Self::Dense, Self::HashLife].into_iter().filter(applies)
    }

    /// Whether its cost follows the steps that it takes, and so can be projected from its pace.
    pub fn is_steady(self) -> bool {
        self != Self::HashLife
    }

    /// A stepper on the processor, for a run of about `steps` steps.
    pub fn load<'a>(
        self,
        pattern: &Pattern,
        setting: Setting<'a>,
        steps: u128,
    ) -> Result<Box<dyn Stepper + 'a>> {
        let Setting { context, knowledge, patience, .. } = setting;
        let (rows, cols) =
            context.grid.size().map_or((0, 0), |size| (u128::from(size.0), u128::from(size.1)));
        match self {
            Self::Split => Ok(Box::new(Split::new(pattern, setting, steps)?)),
            Self::HashLife if HashLife::holds(context.grid) => Ok(Box::new(HashLife::new(pattern, context)?)),
            Self::HashLife => Ok(Box::new(OnPlane::new(pattern, context)?)),
            Self::Parts => {
                let parts = Box::new(Parts::new(pattern, context, &knowledge.catalogue, patience)?);
                match context.grid.torus_rect() {
                    // After a multiple of both sides, common ships are back where they were.
                    Some(_) => Ok(Box::new(Watched::new(parts, rows.lcm(&cols), context.memory)?)),
                    None => Ok(parts),
                }
            }
            // About as long as its own epochs on a torus.
            Self::Tiles => watched(Box::new(Tiles::new(pattern, context)?), rows.min(cols) >> 13, context),
            Self::Dense | Self::Gpu => watched(Box::new(Patch::new(pattern, context, steps)?), 1, context),
        }
    }
}

/// Looks for a repeat of the whole state, on a torus where HashLife cannot. `units` is as for [`Watched`].
pub(super) fn watched<'a>(
    stepper: Box<dyn Stepper + 'a>,
    units: u128,
    context: Context<'a>,
) -> Result<Box<dyn Stepper + 'a>> {
    if HashLife::holds(context.grid) {
        return Ok(stepper);
    }
    Ok(Box::new(Watched::new(stepper, units.min(128), context.memory)?))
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
