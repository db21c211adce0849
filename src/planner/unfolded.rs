//! Steps a grid that no engine knows, an epoch at a time, on the [stand-ins](super::stand_in) for it.
//!
//! The states between epochs are watched for a repeat, which along an infinite side may be displaced.

use std::sync::Arc;

use super::sections::{MAX_DRIFT, Sections};
use super::stand_in::{Stage, StandIn, Way, common_period};
use crate::engine::plain::Plain;
use crate::engine::{Budget, Context, Stepper};
use crate::geometry::point::{ORIGIN, by_axis, minus};
use crate::geometry::{Point, Rect};
use crate::motion::{Cycle, CycleFinder};
use crate::pattern::Pattern;
use crate::sys::Claim;
use crate::{Engine, Grid, Result};

/// A look at a tube's sections takes at most this share of the steps so far, and of those to come. Ships that have been
/// leaving all that time are then sections of their own.
const STEPS_PER_PROBE: u128 = 16;
const MAX_PROBE: u128 = 1 << 24;
/// A glider takes so many steps for each cell of its way round.
const STEPS_PER_CELL: u128 = 4;

/// Starts a run on a grid that the engines know, after so many steps.
pub(super) type Start<'a> =
    Box<dyn Fn(Arc<Pattern>, Grid, Engine, u128) -> Box<dyn Stepper + 'a> + Send + 'a>;

struct Epoch<'a> {
    stand_in: StandIn,
    stepper: Box<dyn Stepper + 'a>,
    taken: u128,
}

pub(super) struct Unfolded<'a> {
    context: Context<'a>,
    start: Start<'a>,
    stage: Stage,
    epoch: Epoch<'a>,
    cycles: CycleFinder<Snapshot<'a>>,
    cycle: Option<Cycle>,
    /// How far the cells have moved in the cycles that were skipped.
    drift: Point,
    claim: Claim<'a>,
}

#[derive(Clone)]
struct Snapshot<'a> {
    pattern: Arc<Pattern>,
    bounds: Option<Rect>,
    context: Context<'a>,
}

impl<'a> Snapshot<'a> {
    fn new(pattern: Arc<Pattern>, context: Context<'a>) -> Self {
        // A soup's bounds would take a pass over all of it.
        let bounds = if let Pattern::Soup(_) = *pattern { pattern.extent() } else { pattern.bounds() };
        Self { pattern, bounds, context }
    }

    fn shift_to(&self, later: &Self) -> Point {
        self.bounds.zip(later.bounds).map_or(ORIGIN, |(from, to)| minus(to.corner(), from.corner()))
    }
}

/// Whether they have the same future, apart from their place.
impl PartialEq for Snapshot<'_> {
    fn eq(&self, other: &Self) -> bool {
        let (Context { grid, memory, workers, .. }, shift) = (self.context, self.shift_to(other));
        let moved = || self.pattern.duplicate(memory, workers)?.moved(shift[0], shift[1], memory, workers);
        self.bounds.map(Rect::size) == other.bounds.map(Rect::size)
            && grid.allows_move(shift)
            && match shift {
                ORIGIN => self.pattern.has_same_cells(&other.pattern),
                _ => moved().is_ok_and(|moved| moved.has_same_cells(&other.pattern)),
            }
    }
}

impl<'a> Epoch<'a> {
    fn new(state: Snapshot<'a>, stand_in: StandIn, stage: Stage, start: &Start<'a>) -> Result<Self> {
        let (Snapshot { pattern, context, .. }, now) = (state, stage.steps_taken);
        let Context { grid, memory, workers, .. } = context;
        let level = if stage.epochs == 0 { log::Level::Info } else { log::Level::Debug };
        let stepper = match stand_in.way {
            Way::Plane => {
                log::log!(level, "step {now}: the cells are clear of the edges, and run on the plane");
                start(pattern, Grid::INFINITE, stand_in.engine, now)
            }
            Way::Rows => {
                log::log!(level, "step {now}: the grid runs on plain rows");
                Box::new(Plain { pattern: pattern.cropped(grid.span(), memory)?, context })
            }
            Way::Unfolded(area, other) => {
                log::log!(
                    level,
                    "step {now}: the grid is unfolded, to {} {}",
                    other.size_text(),
                    other.topology()
                );
                let _claim = memory.claim("the pattern", pattern.bytes())?;
                start(Arc::new(pattern.unfolded(grid, area, memory, workers)?), other, stand_in.engine, now)
            }
        };
        Ok(Self { stand_in, stepper, taken: 0 })
    }

    /// The grid's cells among those of the stand-in.
    fn folded(&self, cells: Pattern, context: Context<'_>) -> Result<Pattern> {
        let (Way::Unfolded(area, _), Context { grid, memory, workers, .. }) = (self.stand_in.way, context)
        else {
            return Ok(cells);
        };
        let own = grid.span().intersection(area).moved(-area.top, -area.left);
        let _claim = memory.claim("the pattern", cells.bytes())?;
        let cells = if own.size() == area.size() { cells } else { cells.cropped(own, memory)? };
        cells.moved(area.top, area.left, memory, workers)
    }
}

impl<'a> Unfolded<'a> {
    /// For a run of about so many steps.
    pub fn new(
        pattern: Arc<Pattern>,
        engine: Engine,
        steps: u128,
        context: Context<'a>,
        start: Start<'a>,
    ) -> Result<Self> {
        let stage = Stage { engine, epochs: 0, steps_taken: 0, steps_left: steps };
        let state = Snapshot::new(pattern, context);
        let stand_in = StandIn::choose(&state.pattern, state.bounds, context, stage)?;
        let (epoch, claim) =
            (Epoch::new(state, stand_in, stage, &start)?, context.memory.claim("a snapshot", 0)?);
        Ok(Self {
            context,
            start,
            stage,
            epoch,
            cycles: CycleFinder::default(),
            cycle: None,
            drift: ORIGIN,
            claim,
        })
    }

    /// Starts the next epoch, of a call that has so many steps to go. Returns how many of them it has skipped.
    fn renew(&mut self, left: u128, budget: Budget<'_>) -> Result<u128> {
        let (context, was_plane) = (self.context, self.epoch.stand_in.way == Way::Plane);
        let cells = if was_plane { self.epoch.stepper.pattern() } else { self.epoch.stepper.last_pattern() }?;
        let mut state = Snapshot::new(Arc::new(self.epoch.folded(cells, context)?), context);
        let Stage { engine, epochs, steps_taken, .. } = self.stage;
        let steps_taken = steps_taken.saturating_add(self.epoch.taken);
        let steps_left = left.saturating_add(budget.further_steps);
        self.stage = Stage { engine, epochs: epochs.saturating_add(1), steps_taken, steps_left };
        self.watch(&state);
        let mut skipped = 0;
        if let Some((steps, later)) = self.skip_sections(&state, left, budget)? {
            (skipped, state, self.cycles) =
                (steps, Snapshot::new(Arc::new(later), context), CycleFinder::default());
            self.stage.steps_left -= steps;
        }
        let stand_in = StandIn::choose(&state.pattern, state.bounds, context, self.stage)?;
        if was_plane && stand_in.way == Way::Plane && skipped == 0 {
            (self.epoch.stand_in, self.epoch.taken) = (stand_in, 0);
        } else {
            // The old engines' memory is freed first.
            self.epoch.stepper = Box::new(Plain { pattern: Pattern::default(), context });
            self.epoch = Epoch::new(state, stand_in, self.stage, &self.start)?;
        }
        Ok(skipped)
    }

    /// Up to `left` steps that the [`Sections`] of a tube let it skip, and the cells after them.
    fn skip_sections(
        &self,
        state: &Snapshot<'a>,
        left: u128,
        budget: Budget<'_>,
    ) -> Result<Option<(u128, Pattern)>> {
        let Context { grid, memory, workers, .. } = self.context;
        let (along, most) =
            (usize::from(grid.twist().axis), self.stage.steps_taken.min(left) / STEPS_PER_PROBE);
        let lap = STEPS_PER_CELL * grid.span().size()[1 - along] as u128;
        let has_room =
            memory.check("a snapshot", 16 * state.pattern.bytes()).is_ok() && !state.pattern.is_vast();
        let is_due = grid.has_seams() && grid.size().is_none() && self.cycle.is_none() && has_room;
        let Some(period) = is_due.then(|| common_period(lap, most.min(MAX_PROBE))).flatten() else {
            return Ok(None);
        };
        let Some(sections) =
            Sections::new(&*state.pattern.to_blocks(memory, workers)?, along, period, workers)
        else {
            return Ok(None);
        };
        let stand_in = StandIn::choose(&state.pattern, state.bounds, self.context, self.stage)?;
        let mut probe = Epoch::new(state.clone(), stand_in, self.stage, &self.start)?;
        let mut unhurried = budget.unhurried();
        (unhurried.further_steps, unhurried.lag) = (0, None);
        if stand_in.steps < period || probe.stepper.advance(period, unhurried)? < period {
            return Ok(None);
        }
        let later = probe.stepper.last_pattern()?;
        let later = probe.folded(later, self.context)?;
        let skip = sections.skip(&*later.to_blocks(memory, workers)?, left / period, workers)?;
        Ok(skip.map(|(periods, cells)| (periods * period, Pattern::Blocks(cells))))
    }

    fn watch(&mut self, state: &Snapshot<'a>) {
        if self.cycle.is_some() {
            return;
        }
        let period = self.cycles.observe(self.epoch.taken, state.clone());
        let landmark =
            self.cycles.landmark_mut().map(|landmark| (landmark.shift_to(state), landmark.pattern.bytes()));
        self.cycle = period.zip(landmark).map(|(period, (shift, _))| Cycle { period, shift });
        let bytes = landmark.filter(|_| period.is_none()).map_or(0, |landmark| landmark.1);
        // Without room for a landmark the run goes on.
        if self.context.memory.is_large_share(bytes, 4)
            || self.claim.resize(bytes).is_err()
            || period.is_some()
        {
            self.cycles = CycleFinder::default();
        }
    }

    fn drifted(&self, cells: Pattern) -> Result<Pattern> {
        let Context { memory, workers, .. } = self.context;
        self.epoch.folded(cells, self.context)?.moved(self.drift[0], self.drift[1], memory, workers)
    }
}

impl Stepper for Unfolded<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let mut left = steps;
        while left > 0 {
            if self.epoch.taken == self.epoch.stand_in.steps {
                left -= self.renew(left, budget)?;
            }
            if let Some(Cycle { period, shift }) = self.cycle {
                let laps = i128::try_from(left / period).unwrap_or(i128::MAX);
                let drift = |axis: usize| self.drift[axis].saturating_add(shift[axis].saturating_mul(laps));
                (self.drift, left) =
                    (by_axis(|axis| drift(axis).clamp(-MAX_DRIFT, MAX_DRIFT)), left % period);
            }
            let room = self.epoch.stand_in.steps - self.epoch.taken;
            let (stretch, mut ahead) = (left.min(room), budget);
            ahead.further_steps = budget.further_steps.min(room - stretch);
            let taken = self.epoch.stepper.advance(stretch, ahead)?;
            (left, self.epoch.taken) = (left - taken, self.epoch.taken + taken);
            if budget.is_spent() {
                break;
            }
        }
        Ok(steps - left)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let cells = self.epoch.stepper.pattern()?;
        self.drifted(cells)
    }

    fn last_pattern(&mut self) -> Result<Pattern> {
        self.cycles = CycleFinder::default();
        self.claim.resize(0)?;
        let cells = self.epoch.stepper.last_pattern()?;
        self.drifted(cells)
    }

    /// An estimate: the stand-in's, less the share of its copies.
    fn population(&mut self) -> Result<u128> {
        let all = self.epoch.stepper.population()?;
        Ok(match self.epoch.stand_in.way {
            Way::Unfolded(area, _) if self.epoch.stand_in.steps == u128::MAX => {
                all / (area.area() / self.context.grid.span().area())
            }
            _ => all,
        })
    }

    fn engine(&mut self) -> Option<Engine> {
        self.epoch.stepper.engine()
    }
}
