//! The limits that `docs/formats.md` states. Each is far above what real files need.

use crate::{Error, ErrorKind, Result, Universe};

pub(super) const MOST_GZIP_LAYERS: usize = 4;
pub(super) const MOST_UNPACKED_BYTES: u64 = 4 << 30;
/// For the formats whose size follows the population. A few lines of macrocell can hold far more.
pub(super) const MOST_LISTED_CELLS: u128 = 10_000_000_000;
/// For the formats whose size follows the area.
pub(super) const MOST_PICTURE_BYTES: u128 = 16 << 30;
/// A few bytes of RLE must not claim gigabytes. Longer runs are written in parts.
pub(super) const MOST_LIVE_RUN: u64 = 100_000_000;
pub(super) const MOST_TREE_LEVELS: u32 = 1000;
/// Golly clamps a longer side.
pub(super) const GOLLY_SIDE: u64 = 2_000_000_000;

/// The population, if a list of that many cells may be written.
pub(super) fn listed_population(universe: &Universe) -> Result<u128> {
    let population = universe.population();
    if population > MOST_LISTED_CELLS {
        let message = format!("{population} live cells are too many to list: the most is 10^10");
        return Err(Error::new(ErrorKind::Limit, message).with_hint("use --to mc or --to population"));
    }
    Ok(population)
}
