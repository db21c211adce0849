//! Settles a Klein bottle, a cross-surface or a sphere on the torus that covers it, where ships' laps are formulas.
//!
//! The torus has each object two or four times and the same lifespan, unless an object is its own image.

use std::sync::Arc;

use super::census::Settled;
use crate::motion::Part;
use crate::pattern::State;
use crate::{Options, Universe};

/// On a smaller grid, laps are short enough to step.
const MIN_SIDE: u64 = 32;

/// The same universe on its cover, if it has one that serves and fits the memory limit.
pub(super) fn covering(universe: &Universe, options: &Options) -> Option<Universe> {
    let State { grid, rule, ref pattern, .. } = universe.state;
    let is_large = grid.size().is_some_and(|(rows, cols)| rows.min(cols) >= MIN_SIDE);
    let cover = grid.cover().filter(|_| is_large && !rule.has_b0() && rule.suits_seams_of(grid))?;
    let pattern = pattern.unfolded(grid, cover.span(), &options.ledger(), &options.workers).ok()?;
    Some(Universe::of(State { grid: cover, pattern: Arc::new(pattern), ..universe.state }))
}

/// What `universe` settles into, given what its `cover` does. `None` if a part may be its own image.
pub(super) fn divided(
    mut settled: Settled,
    parts: &[Part],
    universe: &Universe,
    cover: &Universe,
) -> Option<Settled> {
    let is_apart = |part: &Part| {
        part.orbit.grid.is_plane()
            && (part.orbit.is_ship() || !universe.grid().has_pole_in(part.hull().grown(1)))
    };
    let copies = (cover.grid().span().area() / universe.grid().span().area()) as u64;
    if !parts.iter().all(is_apart) || settled.census.values().any(|count| count % copies != 0) {
        return None;
    }
    settled.census.values_mut().for_each(|count| *count /= copies);
    let displacement = settled.displacement.filter(|&moved| moved == (0, 0));
    Some(Settled { population: settled.population / u128::from(copies), displacement, ..settled })
}
