//! A fast, exact Game of Life engine for finite grids of any size.
//!
//! A [`Universe`] is a [`Grid`], a [`Rule`] and the cells alive at one generation.
//!
//! ```
//! use lifewarp::{Grid, Universe};
//!
//! let mut universe = Universe::new(Grid::walled(4, 4)?, [(0, 2), (1, 1), (2, 2)])?;
//! universe.advance(1)?;
//! assert_eq!(universe.cells().collect::<Vec<_>>(), [(1, 1), (1, 2)]);
//! # Ok::<(), lifewarp::Error>(())
//! ```
//!
//! Which engine ran when, and why, is reported through the [`log`] crate at the `info` level.
//!
//! # What later releases keep
//!
//! A program written against these items keeps working, and what it has stored stays readable. The wording
//! of messages, the figures in [`Progress`], the choice of engine, and a picture's colours and exact pixels
//! may change. [`Universe::settle`], [`Universe::identify`] and a [`Search`] may come to prove what they could not
//! before, and [`Universe::events`] to recognise parts sooner. More objects may get names, and more
//! patterns may be [built in](Universe::named).

mod analysis;
#[cfg(feature = "mpi")]
#[doc(hidden)]
pub mod cluster;
mod engine;
mod error;
mod format;
#[doc(hidden)]
pub mod frontend;
mod geometry;
mod motion;
mod options;
mod pattern;
mod planner;
#[cfg(feature = "render")]
mod render;
mod rule;
mod simd;
mod sys;
mod text;
mod universe;
mod writer;

pub use analysis::{Event, Haul, Identity, Kind, LongLived, Search, Settled, Unsettled};
pub use error::{Error, ErrorKind, Result};
pub use format::Format;
pub use geometry::{Axis, BoundingBox, Grid, Topology};
pub use options::{Engine, Options};
pub use pattern::{Cells, SoupSymmetry};
#[cfg(feature = "render")]
pub use render::{Animation, Picture};
pub use rule::Rule;
pub use simd::Simd;
pub use text::parse_count;
pub use universe::{Checkpoint, CheckpointLock, Input, Progress, Reader, Run, Summary, Universe};

/// These bounds are part of the API.
const _: () = {
    const fn is_shared<T: Send + Sync>() {}
    const fn is_sent<T: Send>() {}
    is_shared::<(Universe, Options, Reader, Input, Checkpoint, Settled, Event, Progress, Summary, Error)>();
    is_shared::<(Identity, Search, Haul)>();
    is_sent::<(Run, Cells<'_>)>();
};

/// Runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

#[cfg(all(doctest, feature = "render"))]
#[doc = include_str!("../docs/pictures.md")]
struct PictureManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/analysis.md")]
struct AnalysisManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/events.md")]
struct EventsManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/identify.md")]
struct IdentifyManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/search.md")]
struct SearchManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/building.md")]
struct BuildingManual;
