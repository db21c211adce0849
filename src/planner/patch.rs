//! The dense engine on a crowded patch of a larger grid.
//!
//! Life spreads by at most a cell a step, so walls `n` cells beyond it change nothing for `n` steps. It
//! seldom spreads that fast, so the patch is kept for as long as some of its margin is left.

use crate::engine::dense::Dense;
use crate::engine::{Activity, Budget, Context, Stepper};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::{Grid, Result, Rule};

/// Makes each stay long enough to repay moving the cells in and out.
const MIN_MARGIN: i128 = 64;
const MAX_MARGIN: i128 = 1024;
/// A multiple of every length of a pass, and many times what a look at the margin costs.
const MIN_STAY: i128 = 24;

pub(super) struct Patch<'a> {
    context: Context<'a>,
    /// `None` only while it is being replaced.
    dense: Option<Dense<'a>>,
    /// Steps until life could reach a wall that is not the grid's.
    safe_steps: u128,
}

/// The area to step for life within `bounds`, and for how many steps that is exact.
pub(super) fn area_for(bounds: Rect, context: Context<'_>, steps: u128) -> (Rect, u128) {
    // The dearer a step is, the sooner a stay repays the move, and the more a margin costs.
    let (grid, circuit) = (context.grid, context.logic.cost() as i128);
    let margin = ((bounds.rows().min(bounds.cols()) / 8).clamp(MIN_MARGIN, MAX_MARGIN) / circuit)
        .max(2 * MIN_STAY)
        .min(steps.min(MAX_MARGIN as u128) as i128);
    let area = grid.clip(bounds.grown(margin));
    match grid.rect() {
        Some(whole) if !whole.contains(area) || whole.area() / 3 <= area.area() / 2 => (whole, u128::MAX),
        _ => (area, margin as u128),
    }
}

/// The steps for which `dense` is still exact, or 0 if they are too few to be worth taking.
fn steps_left(dense: &Dense<'_>, grid: Grid) -> u128 {
    let Some(bounds) = dense.bounds() else { return u128::MAX };
    let is_safe = |&steps: &i128| dense.area().contains(grid.clip(bounds.grown(steps)));
    (0..=MAX_MARGIN).step_by(MIN_STAY as usize).take_while(is_safe).last().unwrap_or(0) as u128
}

impl<'a> Patch<'a> {
    pub fn holds(grid: Grid, rule: &Rule) -> bool {
        // A patch of the plane has walls.
        if grid.is_plane() { Grid::walled(1, 1) } else { Ok(grid) }.is_ok_and(|grid| Dense::holds(grid, rule))
    }

    pub fn new(pattern: &Pattern, context: Context<'a>, steps: u128) -> Result<Self> {
        let mut patch = Self { context, dense: None, safe_steps: 0 };
        patch.load(pattern, steps)?;
        Ok(patch)
    }

    /// Its engine, if that has the whole grid.
    pub fn take_whole(&mut self) -> Option<Dense<'a>> {
        self.dense.take_if(|dense| Some(dense.area()) == self.context.grid.rect())
    }

    fn load(&mut self, pattern: &Pattern, steps: u128) -> Result<()> {
        let grid = self.context.grid;
        // A soup's bounds would take a pass over all of it.
        let bounds = if let Pattern::Soup(_) = pattern { pattern.extent() } else { pattern.bounds() };
        let (area, safe_steps) = match self.context.relevant(bounds) {
            Some(bounds) => area_for(bounds, self.context, steps),
            None => (Rect::at(0, 0, 1, 1), u128::MAX),
        };
        let grid = if grid.rect() == Some(area) { grid } else { Grid::INFINITE };
        self.dense = Some(Dense::within(area, pattern, self.context.on(grid))?);
        self.safe_steps = safe_steps;
        Ok(())
    }
}

impl Stepper for Patch<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let mut taken = 0;
        while let Some(dense) = &mut self.dense {
            let more = dense.advance(self.safe_steps.min(steps - taken), budget)?;
            (taken, self.safe_steps) = (taken + more, self.safe_steps - more);
            if taken == steps || (taken > 0 && budget.is_spent()) || budget.is_cancelled() {
                break;
            }
            if self.safe_steps == 0 {
                self.safe_steps = steps_left(dense, self.context.grid);
            }
            if self.safe_steps == 0 {
                let pattern = dense.last_pattern()?;
                self.dense = None;
                let _claim = self.context.memory.claim("the pattern", pattern.bytes())?;
                self.load(&pattern, (steps - taken).saturating_add(budget.further_steps))?;
            }
        }
        Ok(taken)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.dense.as_mut().map_or_else(|| Ok(Pattern::default()), Stepper::pattern)
    }

    fn last_pattern(&mut self) -> Result<Pattern> {
        self.dense.as_mut().map_or_else(|| Ok(Pattern::default()), Stepper::last_pattern)
    }

    fn population(&mut self) -> Result<u128> {
        self.dense.as_mut().map_or(Ok(0), Stepper::population)
    }

    fn activity(&self) -> Activity {
        self.dense.as_ref().map(Stepper::activity).unwrap_or_default()
    }
}
