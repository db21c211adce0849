//! The first steps of a large bitmap or soup that nearly dies out in them, as a thinly sown grid does.
//!
//! Any engine would cost more to load than these steps do, and would be chosen for cells that are about to go.
//! They are taken on plain rows, a band at a time, and only the survivors are kept.

use std::ops::RangeInclusive;

use super::patch::area_for;
use crate::engine::{Budget, Context, plain};
use crate::geometry::Rect;
use crate::pattern::{Bitmap, Block, Blocks, Pattern, Rows};
use crate::{Grid, Result};

pub(super) const STEPS: u128 = 2;
/// A smaller pattern is loaded within a millisecond. A larger one would take minutes, with no whole state on the way.
const CELLS: RangeInclusive<u128> = 1 << 22..=1 << 36;
/// It is tried on some windows of at most this height and area.
const SAMPLES: i128 = 4;
const SAMPLE_ROWS: i128 = 32;
const SAMPLE_CELLS: i128 = 1 << 14;
/// At most one in so many of their live cells may be left, and one in so many of all their cells.
const LIVE_PER_SURVIVOR: u128 = 4;
const CELLS_PER_SURVIVOR: u128 = 128;
/// A band and its copies stay in one core's cache, unless its rows are very long.
const BAND_CELLS: i128 = 1 << 20;
const MIN_BAND_ROWS: i128 = 32;

/// The area to step, if the pattern is worth thinning.
pub(super) fn area(pattern: &Pattern, context: Context<'_>) -> Option<Rect> {
    let rect = pattern.as_rows().map(Rows::rect).filter(|rect| CELLS.contains(&rect.area()))?;
    let (area, _) = area_for(rect, context, STEPS);
    if !context.grid.is_basic()
        || context.rule().has_b0()
        || area.area() > 2 * rect.area()
        || !Rect::ADDRESSABLE.contains(area)
    {
        return None;
    }
    let rows = rect.rows().min(SAMPLE_ROWS);
    let cols = rect.cols().min(SAMPLE_CELLS / rows);
    let (mut before, mut after) = (0, 0);
    for index in 0..SAMPLES {
        let [down, right] = [rect.rows() - rows, rect.cols() - cols].map(|room| room * index / (SAMPLES - 1));
        let window = Rect::at(rect.top + down, rect.left + right, rows, cols);
        before += plain::advance(pattern, window, 0, context).ok()?.population();
        after += plain::advance(pattern, window, STEPS as u64, context).ok()?.population();
    }
    let cells = (SAMPLES * rows * cols) as u128;
    (after * LIVE_PER_SURVIVOR < before && after * CELLS_PER_SURVIVOR < cells).then_some(area)
}

/// The pattern [`STEPS`] later, or `None` if that is cancelled.
pub(super) fn run(
    pattern: &Pattern,
    area: Rect,
    context: Context<'_>,
    budget: Budget<'_>,
) -> Result<Option<Pattern>> {
    let Context { grid, memory, workers, .. } = context;
    let context = if grid.rect() == Some(area) { context } else { context.on(Grid::INFINITE) };
    let height = (BAND_CELLS / area.cols()).max(MIN_BAND_ROWS);
    let _input = memory.claim("the pattern", pattern.bytes())?;
    let thin = |top: i128| {
        let own = Rect { top, bottom: area.bottom.min(top + height), ..area };
        let blocks =
            if budget.is_cancelled() { Blocks::default() } else { band(pattern, area, own, context)? };
        Ok((memory.claim("the pattern", blocks.len() as u128 * Blocks::BYTES_TO_SORT)?, blocks))
    };
    let bands = workers.map(true, (area.top..area.bottom).step_by(height as usize).collect(), thin);
    let (_claims, bands): (Vec<_>, Vec<_>) = bands.into_iter().collect::<Result<_>>()?;
    let blocks: Vec<Block> = bands.into_iter().flat_map(Blocks::into_vec).collect();
    Ok((!budget.is_cancelled()).then(|| Pattern::Blocks(Blocks::new(blocks, workers))))
}

/// The later cells in some rows of the area. They are stepped with the rows that they depend on.
fn band(pattern: &Pattern, area: Rect, own: Rect, context: Context<'_>) -> Result<Blocks> {
    let Context { grid, memory, workers, .. } = context;
    let cone = Rect { top: own.top - STEPS as i128, bottom: own.bottom + STEPS as i128, ..own };
    let rect = if grid.has_seams() { cone } else { cone.intersection(area) };
    let _claim = memory.claim("stepping the grid", 2 * Bitmap::bytes_for(rect))?;
    let mut start = Bitmap::empty(rect, memory)?;
    let stride = start.words_per_row();
    for (row, words) in (rect.top..).zip(start.words_mut().chunks_exact_mut(stride)) {
        let top = area.top + (row - area.top).rem_euclid(area.rows());
        pattern.read_window(Rect { top, bottom: top + 1, ..area }, words);
    }
    let end = plain::advance(&Pattern::Bitmap(start), rect, STEPS as u64, context)?;
    Ok(end.to_blocks(memory, workers)?.cropped(own))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;
    use crate::engine::testing::Bench;
    use crate::pattern::Soup;
    use crate::simd::Platform;

    #[test]
    fn only_soups_that_nearly_die_out_are_thinned() {
        let grid = Grid::torus(3000, 3000).unwrap();
        let is_thinned = |rule: &str, density: f64| {
            let bench = Bench::new(grid, rule.parse::<Rule>().unwrap(), Platform::best(), 1);
            area(&Pattern::Soup(Soup::new(3000, 3000, density, 0).unwrap()), bench.context()).is_some()
        };
        assert_eq!([0.01, 0.04, 0.9].map(|density| is_thinned("B3/S23", density)), [true; 3]);
        assert_eq!([0.15, 0.5].map(|density| is_thinned("B3/S23", density)), [false; 2]);
        assert!(!is_thinned("B3/S012", 0.01));
    }
}
