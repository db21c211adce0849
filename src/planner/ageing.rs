//! Moves a whole grid between `dense` and a lattice of tiles, as its share of quiet cells rises and falls.
//!
//! Both keep the grid in rows, so a move costs only a few dozen generations, and their costs can be counted.
//! It therefore needs no race.

use std::sync::atomic::AtomicU64;

use crate::Result;
use crate::engine::dense::Dense;
use crate::engine::tiles::{GENERATIONS_PER_ROUND, LATTICE_VISIT_WORK, Tiles};
use crate::engine::{Activity, Budget, Context, Stepper, Work};
use crate::pattern::Pattern;

/// A move, with the first round of all tiles, costs about as much as `dense` takes for so many steps.
const MOVE_STEPS: f64 = 96.0;
/// Tiles are tried once they should cost less than this share of what `dense` does.
const GAIN: f64 = 0.9;
/// A call that ends within a round wakes all tiles, so they are tried only in calls of this many steps.
const MIN_CALL: u128 = 128;
/// The most steps between two looks at the cost.
const MAX_STRETCH: u128 = 240;
/// `dense` steps so few cells sooner than they are moved.
const MIN_CELLS: f64 = 65_536.0;

pub(super) struct Ageing<'a> {
    context: Context<'a>,
    inner: Box<dyn Stepper + 'a>,
    /// The work of one step on `dense`.
    dense_work: f64,
    /// While it is on tiles, what they have lately cost beyond what `dense` would have.
    loss: Option<f64>,
    /// The steps until tiles may be tried, and how many that will be after their next failure.
    delay: u128,
    next_delay: u128,
}

/// What a grid's cells are replaced by during a move.
struct Vacant;

impl Stepper for Vacant {
    fn advance(&mut self, steps: u128, _: Budget<'_>) -> Result<u128> {
        Ok(steps)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        Ok(Pattern::default())
    }
}

impl<'a> Ageing<'a> {
    /// `dense` has the whole grid.
    pub fn new(dense: Dense<'a>, context: Context<'a>) -> Self {
        let cells = dense.area().area() as f64;
        let delay =
            if cells < MIN_CELLS || !Tiles::holds(context.grid, context.rule()) { u128::MAX } else { 0 };
        let (dense_work, inner) = (dense.step_work(), Box::new(dense));
        Self { context, inner, dense_work, loss: None, delay, next_delay: MAX_STRETCH }
    }

    fn should_try_tiles(&self, left: u128) -> bool {
        let Context { grid, memory, .. } = self.context;
        let tile_work = 2.0 * self.context.weighted(LATTICE_VISIT_WORK) as f64 / GENERATIONS_PER_ROUND as f64;
        let share = self.inner.activity().awake_tiles * tile_work / self.dense_work;
        // There is room for both at once, so that neither this move nor the one back can fail.
        let fits = |(_, bytes): (u128, u128)| memory.check("the tiles engine", 2 * bytes).is_ok();
        share < GAIN
            && (1.0 - share) * left as f64 > MOVE_STEPS
            && Tiles::lattice_size(grid).is_some_and(fits)
    }

    fn change(&mut self, budget: Budget<'_>) -> Result<()> {
        let context = self.context;
        let pattern = std::mem::replace(&mut self.inner, Box::new(Vacant)).last_pattern()?;
        let _claim = context.memory.claim("the pattern", pattern.bytes())?;
        let tiles = self.loss.is_none().then(|| Tiles::covering(&pattern, context)).flatten();
        self.loss = tiles.as_ref().map(|_| -MOVE_STEPS * self.dense_work);
        self.inner = match tiles {
            Some(tiles) => Box::new(tiles),
            None => Box::new(Dense::new(&pattern, context)?),
        };
        log::debug!("the grid moves to {}", if self.loss.is_some() { "tiles" } else { "dense" });
        (self.delay, self.next_delay) = (self.next_delay, self.next_delay.saturating_mul(2));
        budget.charge((MOVE_STEPS / 2.0 * self.dense_work) as Work);
        Ok(())
    }
}

impl Stepper for Ageing<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let mut taken = 0;
        while taken < steps && (taken == 0 || !budget.is_spent()) && !budget.is_cancelled() {
            let (left, meter) = (steps - taken, AtomicU64::new(0));
            let is_due = match self.loss {
                Some(loss) => loss > MOVE_STEPS * self.dense_work,
                None => {
                    self.delay == 0
                        && left >= MIN_CALL
                        && self.should_try_tiles(left.saturating_add(budget.further_steps))
                }
            };
            // Tiles start with whole rounds to go.
            let odd_steps = if is_due && self.loss.is_none() { left % GENERATIONS_PER_ROUND } else { 0 };
            if is_due && odd_steps == 0 {
                self.change(budget)?;
            }
            let stretch = if odd_steps > 0 { odd_steps } else { left.min(MAX_STRETCH) };
            let more = self.inner.advance(stretch, budget.allowing(Work::MAX, &meter))?;
            let work = meter.into_inner();
            budget.charge(work);
            // Gains long ago do not excuse a loss now.
            let gain = more as f64 * self.dense_work - work as f64;
            self.loss = self.loss.map(|loss| (loss - gain).max(-MOVE_STEPS * self.dense_work));
            (taken, self.delay) = (taken + more, self.delay.saturating_sub(more));
        }
        Ok(taken)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.inner.pattern()
    }

    fn last_pattern(&mut self) -> Result<Pattern> {
        self.inner.last_pattern()
    }

    fn population(&mut self) -> Result<u128> {
        self.inner.population()
    }

    fn digest(&mut self) -> Result<u128> {
        self.inner.digest()
    }

    fn activity(&self) -> Activity {
        Activity { skips_quiet_tiles: self.loss.is_some(), ..self.inner.activity() }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::Rule;
    use crate::engine::testing::{Bench, after, finite_grid, pattern_of, soup};
    use crate::simd::Platform;

    #[test]
    fn a_grid_moves_to_tiles_while_it_is_quiet_and_back_once_it_is_busy() {
        // Under the second rule a small soup grows until the whole grid boils.
        let cases = [(Rule::LIFE, [false, true]), ("B34/S34".parse().unwrap(), [true, false])];
        for (seed, platform) in (0..8).zip(Platform::all().into_iter().cycle()) {
            let (rng, (rule, on_tiles)) = (&mut Rng::with_seed(seed), cases[seed as usize / 4]);
            let size = (rng.u64(800..900), rng.u64(800..900));
            let grid = finite_grid(rng, size);
            let bench = Bench::new(grid, rule, platform, rng.usize(1..=3));
            let start = pattern_of(&soup(rng, (0, 0), if on_tiles[0] { (50, 50) } else { size }));
            let dense = || Dense::new(&start, bench.context()).unwrap();
            let (mut ageing, mut reference) = (Ageing::new(dense(), bench.context()), dense());
            for (steps, expected) in [720, 7001].into_iter().zip(on_tiles) {
                assert!(after(&mut ageing, steps - steps % 8) == after(&mut reference, steps - steps % 8));
                assert_eq!(ageing.activity().skips_quiet_tiles, expected, "seed {seed}, {steps} steps");
                assert!(after(&mut ageing, steps % 8) == after(&mut reference, steps % 8), "seed {seed}");
            }
        }
    }
}
