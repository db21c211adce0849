//! Opens a graphics card in the background, once a race has enough dense work to repay that.
//!
//! From then on the card is a lane like any other. Times are in seconds.

use super::lane::Lane;
use super::method::Method;
use super::setting::Setting;
use super::situation::Situation;
use super::watched::watched;
use crate::engine::{Context, Loader, Stepper, gpu};
use crate::pattern::Pattern;
use crate::sys::Background;
use crate::{Error, Result};

/// Loading a driver and compiling for it.
const OPENING: f64 = 1.0;
/// A dispatch takes some microseconds however little it does, so no card beats a quicker step than this.
const MIN_STEP: f64 = 1e-6;
/// The card steps the whole grid. This much of it must be crowded.
const MIN_CROWDED_SHARE: f64 = 1.0 / 8.0;
/// The most work that a failure should lose, unless saving would then take over 2% of the time.
const SAVE_EVERY: f64 = 10.0;
const TIME_PER_SAVE: f64 = 50.0;

pub(super) enum Card {
    Unopened(fn() -> Result<Loader>),
    /// Opens without a thread, which a made-up clock would not wait for.
    #[cfg(test)]
    AtOnce(fn() -> Result<Loader>),
    Opening(Background<Loader>),
    Open {
        loader: Loader,
        /// The time of the card's lane when its cells were last saved.
        saved_at: f64,
    },
    Unusable,
}

impl Card {
    /// A card is for a race that has a whole finite grid.
    pub fn for_race(setting: Setting<'_>) -> Self {
        let applies = setting.is_whole && setting.context.grid.rect().is_some();
        gpu::HARDWARE.filter(|_| applies).map_or(Self::Unusable, Self::Unopened)
    }

    /// Returns, once, whether a card could be opened.
    pub fn poll(&mut self, lanes: &[Lane<'_>], now: &Situation) -> Option<Result<()>> {
        let outcome = match self {
            Self::Unopened(open) if is_wanted(lanes, now) => {
                *self = Self::Opening(Background::start(*open));
                return None;
            }
            #[cfg(test)]
            Self::AtOnce(open) if is_wanted(lanes, now) => open(),
            Self::Opening(opening) => opening.poll()?,
            _ => return None,
        };
        *self = Self::Unusable;
        Some(outcome.map(|loader| *self = Self::Open { loader, saved_at: 0.0 }))
    }

    /// If it returns true, the save is taken to be made.
    pub fn is_due_for_save(&mut self, lanes: &[Lane<'_>], now: &Situation) -> bool {
        let Self::Open { saved_at, .. } = self else { return false };
        let leads = |lane: &&Lane<'_>| lane.method == Method::Gpu && lane.generation() == Some(now.front);
        let is_due = |lane: &&Lane<'_>| {
            lane.seconds > *saved_at + SAVE_EVERY.max(TIME_PER_SAVE * lane.export_seconds.unwrap_or(0.0))
        };
        lanes.iter().find(leads).filter(is_due).inspect(|lane| *saved_at = lane.seconds).is_some()
    }

    pub fn load<'a>(&self, pattern: &Pattern, context: Context<'a>) -> Result<Box<dyn Stepper + 'a>> {
        let Self::Open { loader, .. } = self else {
            return Err(Error::unsupported("no card is open"));
        };
        // A snapshot costs thousands of a card's steps.
        watched(loader(pattern, context)?, context.grid.rect().map_or(0, |grid| grid.area() >> 18), context)
    }
}

fn is_wanted(lanes: &[Lane<'_>], now: &Situation) -> bool {
    let dense = lanes.iter().find(|lane| lane.method == Method::Dense).and_then(Lane::standing);
    let Some(pace) = dense.filter(|dense| dense.generation == now.front).map(|dense| dense.seconds_per_step)
    else {
        return false;
    };
    // Many a run that looks endless is soon skipped to its end, and would then wait for the driver.
    now.spent > OPENING / 4.0
        && pace >= MIN_STEP
        && now.size.dense_cells >= MIN_CROWDED_SHARE * now.size.grid_cells
        && pace * now.left() as f64 > 2.0 * (OPENING + now.size.start(Method::Gpu, now.left()))
}

#[cfg(test)]
mod tests;
