//! Sets up each method.

use num_integer::Integer;

use super::ageing::Ageing;
use super::method::Method;
use super::parts::{Parts, USUAL_PATIENCE};
use super::patch::Patch;
use super::plane::OnPlane;
use super::setting::{Knowledge, Setting};
use super::split::Split;
use super::watched::{Watched, tiles_stride, watched};
use crate::engine::hashlife::HashLife;
use crate::engine::tiles::Tiles;
use crate::engine::{Context, Stepper};
use crate::pattern::Pattern;
use crate::{Error, Result, sys};

impl<'a> Setting<'a> {
    /// For a whole run, with the real engines and the real clock.
    pub fn new(context: Context<'a>, knowledge: &'a Knowledge) -> Self {
        let (clock, load) = (&sys::seconds, &Method::load);
        Self { context, knowledge, clock, load, patience: USUAL_PATIENCE, is_whole: true, tracks_parts: true }
    }
}

impl Method {
    /// A stepper on the processor, for a run of about `steps` steps.
    pub fn load<'a>(
        self,
        pattern: &Pattern,
        setting: Setting<'a>,
        steps: u128,
    ) -> Result<Box<dyn Stepper + 'a>> {
        let context = setting.context;
        let (rows, cols) =
            context.grid.size().map_or((0, 0), |size| (u128::from(size.0), u128::from(size.1)));
        Ok(match self {
            Self::Split => Box::new(Split::new(pattern, setting, steps)?),
            Self::Parts => {
                let parts = Box::new(Parts::new(pattern, setting)?);
                // After a multiple of both sides, common ships are back where they were.
                if context.grid.has_seams() {
                    Watched::boxed(parts, rows.lcm(&cols), context)?
                } else {
                    parts
                }
            }
            Self::Tiles => {
                watched(Box::new(Tiles::new(pattern, context)?), tiles_stride(context.grid), context)?
            }
            Self::Dense => {
                let mut patch = Box::new(Patch::new(pattern, context, steps)?);
                match patch.take_whole() {
                    Some(dense) => Watched::boxed(Box::new(Ageing::new(dense, context)), 1, context)?,
                    None => watched(patch, 1, context)?,
                }
            }
            Self::Gpu => return Err(Error::unsupported("only a card that is open can take a pattern")),
            Self::HashLife if HashLife::holds(context.grid, context.rule()) => {
                Box::new(HashLife::new(pattern, context)?)
            }
            Self::HashLife => Box::new(OnPlane::new(pattern, context)?),
        })
    }
}
