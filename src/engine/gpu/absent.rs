//! Stands in for the GPU engine in a build without the feature `gpu`.

use super::{Context, Loader, Stepper};
use crate::pattern::Pattern;
use crate::{Error, Result};

pub(crate) const HARDWARE: Option<fn() -> Result<Loader>> = None;

pub(crate) fn load<'a>(_: &Pattern, _: Context<'a>) -> Result<Box<dyn Stepper + 'a>> {
    let message = "this build has no GPU engine; auto, tiles and hashlife can do this job, \
        or build lifewarp with the cargo feature `gpu`";
    Err(Error::unsupported(message))
}
