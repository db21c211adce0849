//! What becomes of a pattern: when it settles, and into what.
//!
//! The planner steps the pattern, and [`search`] looks at it now and then. A look ([`probe`]) cuts it into parts
//! ([`sweep`], [`lineage`]), and asks [`motion`] for their orbits and whether they ever meet. If they never do,
//! they are run backwards to the [`lifespan`], and counted ([`census`]). `docs/analysis.md` has the argument
//! that this is exact. A pattern too [`vast`] for that, and a list of [`events`], come from the planner's own formulas.
//!
//! A pattern's [`fate`] may instead be even [`growth`], and either gives its [`identity`]. Many small [`soups`] are settled side by side.

mod analyser;
mod apgcode;
mod census;
mod cover;
mod events;
mod fate;
mod growth;
mod identity;
mod kind;
mod lifespan;
mod lineage;
mod names;
mod probe;
mod search;
mod soups;
mod sweep;
mod vast;

use std::convert::Infallible;
use std::ops::ControlFlow;

use analyser::analyse;
pub(crate) use apgcode::apgcode;
pub use census::Settled;
pub use events::Event;
pub use identity::Identity;
pub use kind::Kind;
use search::Ceiling;
pub use soups::{Haul, LongLived, Search, Seeds, Unsettled};
#[cfg(feature = "mpi")]
pub(crate) use soups::{decode as decode_haul, encode as encode_haul};

use crate::{ErrorKind, Options, Progress, Result, Universe};

impl Universe {
    /// Finds what the pattern settles into, or `None` if it has not within `max_steps` steps.
    ///
    /// A result is proved cell for cell, which may take a look beyond `max_steps`. Periods are looked
    /// for up to `max_steps` or 1024, whichever is more.
    ///
    /// ```
    /// use lifewarp::{Grid, Universe};
    ///
    /// let r_pentomino = Universe::new(Grid::INFINITE, [(0, 1), (0, 2), (1, 0), (1, 1), (2, 1)])?;
    /// let settled = r_pentomino.settle(10_000)?.expect("it settles");
    /// assert_eq!((settled.lifespan, settled.population), (1103, 116));
    /// assert_eq!(settled.census["xq4_153"], 6);
    /// assert_eq!(r_pentomino.settle(1000)?, None);
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Universe::advance_with`]; if a list of the cells would pass the memory limit; or if the
    /// period or the displacement does not fit its type.
    pub fn settle(&self, max_steps: u128) -> Result<Option<Settled>> {
        self.settle_with(max_steps, &Options::new())
    }

    /// As [`Universe::settle`], with these options.
    ///
    /// # Errors
    /// As [`Universe::settle`].
    pub fn settle_with(&self, max_steps: u128, options: &Options) -> Result<Option<Settled>> {
        let unwatched = |_| ControlFlow::<Infallible>::Continue(());
        let ControlFlow::Continue(settled) = self.settle_watched(max_steps, options, unwatched)?;
        Ok(settled)
    }

    /// As [`Universe::settle_with`], but calls `watch` on this thread about every 50 ms. If that breaks,
    /// the search ends and its value is returned.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use std::time::{Duration, Instant};
    /// use lifewarp::{Grid, Options, Universe};
    ///
    /// let soup = Universe::soup(Grid::torus(64, 64)?, (64, 64), 0.5, 7)?;
    /// let deadline = Instant::now() + Duration::from_secs(10);
    /// let outcome = soup.settle_watched(1 << 40, &Options::new(), |progress| {
    ///     if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(progress) }
    /// })?;
    /// match outcome {
    ///     ControlFlow::Continue(settled) => println!("{settled:?}"),
    ///     ControlFlow::Break(progress) => println!("gave up at generation {}", progress.generation),
    /// }
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Universe::settle`].
    pub fn settle_watched<B>(
        &self,
        max_steps: u128,
        options: &Options,
        mut watch: impl FnMut(Progress) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B, Option<Settled>>> {
        if let Some(cover) = cover::covering(self, options) {
            match analyse(&cover, options, &mut watch, |analyser| {
                search::settle_below(analyser, &cover, (max_steps, Ceiling::NONE), options).map(Result::ok)
            }) {
                Ok(ControlFlow::Break(reason)) => return Ok(ControlFlow::Break(reason)),
                Ok(ControlFlow::Continue(None)) => return Ok(ControlFlow::Continue(None)),
                Ok(ControlFlow::Continue(Some((settled, parts)))) => {
                    if let Some(settled) =
                        parts.and_then(|parts| cover::divided(settled, &parts, self, &cover))
                    {
                        return Ok(ControlFlow::Continue(Some(settled)));
                    }
                }
                // The grid itself needs less memory.
                Err(error) if error.kind() == ErrorKind::Memory => {}
                Err(error) => return Err(error),
            }
        }
        analyse(self, options, watch, |analyser| search::settle(analyser, self, max_steps, options))
    }
}
