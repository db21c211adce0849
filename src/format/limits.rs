//! The limits that `docs/formats.md` states. Each is far above what real files need.

use crate::error::Remedy;
use crate::pattern::{Pattern, Rows};
use crate::sys::Memory;
use crate::{Error, ErrorKind, Result};

pub(super) const MAX_GZIP_LAYERS: usize = 4;
pub(super) const MAX_UNPACKED_BYTES: u64 = 4 << 30;
/// Also bounds the comments that come before a format can be told.
pub(super) const MAX_LINE_BYTES: usize = 64 << 20;
/// A format, and how a board is drawn, are told from so many lines, or from as many as make up so many bytes.
pub(super) const SAMPLE_LINES: usize = 200;
pub(super) const SAMPLE_BYTES: usize = 256 << 10;
/// So many lines of a board are searched for a rule that it is not read with.
pub(super) const MAX_TITLE_LINES: u64 = 8;
/// For the formats whose size follows the population. A few lines of macrocell can hold far more.
const MAX_LISTED_CELLS: u128 = 10_000_000_000;
/// For the formats whose size follows the area.
pub(super) const MAX_PICTURE_BYTES: u128 = 16 << 30;
/// A few bytes of RLE must not claim gigabytes. Longer runs are written in parts.
pub(super) const MAX_LIVE_RUN: u64 = 100_000_000;
pub(super) const MAX_TREE_LEVELS: u32 = 1000;
/// Golly clamps a longer side.
pub(super) const GOLLY_SIDE: u64 = 2_000_000_000;
/// Golly starts a new row of plaintext after so many characters.
pub(super) const GOLLY_LINE: i128 = 20_000;
/// What serves for any universe, however large.
const FOR_ANY_SIZE: Remedy = Remedy::WriteAs(&["checkpoint", "population"]);

/// The error for output that would pass a limit.
pub(super) fn too_large(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Limit, message).with_remedy(FOR_ANY_SIZE)
}

/// Fails if the pattern has too many cells to list.
pub(super) fn check_population(pattern: &Pattern) -> Result<()> {
    match pattern {
        _ if pattern.as_rows().is_some_and(|rows| rows.rect().area() <= MAX_LISTED_CELLS) => Ok(()),
        // Counting a vast soup would take hours.
        Pattern::Soup(soup)
            if soup.density() * soup.rect().area() as f64 > 1.01 * MAX_LISTED_CELLS as f64 =>
        {
            check_listed(u128::MAX)
        }
        _ => check_listed(pattern.population()),
    }
}

pub(crate) fn check_listed(population: u128) -> Result<()> {
    if population > MAX_LISTED_CELLS {
        return Err(too_large("the live cells are too many to list: the most is 10^10"));
    }
    Ok(())
}

/// Fails if reading the pattern in order would pass the memory limit. A tree is unfolded a row of leaves
/// at a time, and a tiny one can have a vast row.
pub(crate) fn check_widest_row(pattern: &Pattern, memory: &Memory) -> Result<()> {
    /// A leaf's place in its row, and as much again for the rows of nodes above it.
    const BYTES_PER_LEAF: u128 = 64;
    let Pattern::Tree(tree) = pattern else { return Ok(()) };
    let fits = memory.check("a row of the pattern", u128::from(tree.widest_row()) * BYTES_PER_LEAF);
    fits.map_err(|error| error.with_remedy(FOR_ANY_SIZE))
}
