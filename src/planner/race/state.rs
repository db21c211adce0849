//! Takes the state out of a race's lanes and starts lanes from it, within the memory limit.

use std::sync::Arc;

use super::Race;
use super::saved::{Saved, lost};
use crate::engine::{Budget, Context, SECONDS_PER_WORK, Stepper, Work};
use crate::geometry::Rect;
use crate::pattern::{Bitmap, Pattern};
use crate::planner::claimed::Claimed;
use crate::planner::lane::Lane;
use crate::planner::method::Method;
use crate::planner::patch::area_for;
use crate::{ErrorKind, Result};

/// Live cells in a block. Machines and ash have from four to ten.
const CROWDED: f64 = 16.0;
/// The same for small soups, whose edges cut most of their blocks. So many blocks are hundreds of them.
const YOUNG: f64 = 9.0;
const MIN_YOUNG_BLOCKS: f64 = 2048.0;

impl<'a> Race<'a> {
    /// The cells at [`Self::generation`]. Before the `last` call the other lanes are stopped, and after it
    /// the race must be dropped.
    pub fn pattern(&mut self, last: bool) -> Result<Arc<Pattern>> {
        let generation = self.generation();
        if let Some(method) = self.leader().map(|lane| lane.method).filter(|_| last) {
            self.stop_all_but(method);
            self.report(format_args!("{method} finished"));
        }
        while let Some(method) = self.leader().map(|lane| lane.method) {
            let start = (self.setting.clock)();
            let outcome = self.save_with(if last { Stepper::last_pattern } else { Stepper::pattern });
            let seconds = (self.setting.clock)() - start;
            self.charge(method, seconds);
            self.turn.iter_mut().for_each(|turn| turn.seconds -= seconds);
            // The other lanes' memory may be what is lacking.
            if let Err(error) = outcome
                && (error.kind() != ErrorKind::Memory || !self.stop_all_but(method))
            {
                self.give_up(method, error)?;
            }
            if self.generation() < generation {
                self.advance(generation, Budget::UNLIMITED)?;
            }
        }
        self.now.is_looked_at = true;
        let pattern = self.saved.as_ref().map(|saved| saved.pattern.share()).ok_or_else(lost);
        self.keep_saved_if_it_fits();
        pattern
    }

    /// As [`Stepper::outline`](crate::engine::Stepper::outline).
    pub fn outline(&mut self) -> Option<(u128, Option<Rect>)> {
        self.leader()?.stepper()?.outline()
    }

    /// As [`Stepper::population`](crate::engine::Stepper::population).
    pub fn population(&mut self) -> Result<u128> {
        let furthest = self.lanes.iter_mut().max_by_key(|lane| lane.generation());
        match furthest.and_then(Lane::stepper) {
            Some(stepper) => stepper.population(),
            None => self.saved.as_ref().map(|saved| saved.pattern.population()).ok_or_else(lost),
        }
    }

    /// Frees what a race that may never go on should not hold, after [`Self::pattern`]. Returns whether
    /// the cells and the engines fit the memory limit together.
    pub fn suspend(&mut self) -> bool {
        self.lanes.iter_mut().filter(|lane| lane.method == Method::Gpu).for_each(Lane::stop);
        self.input = None;
        self.saved.as_ref().is_some_and(|saved| saved.generation == self.generation())
    }

    /// Goes on with other cells at the present generation. All that does not depend on the cells is kept.
    pub fn replace(&mut self, pattern: Claimed<'a>) {
        self.saved = Some(Saved { generation: self.generation(), ..Saved::input(pattern) });
        for lane in &mut self.lanes {
            lane.park();
            lane.failed_at = None;
        }
        self.turn = None;
    }

    /// The furthest lane, unless the saved state is as far.
    fn leader(&mut self) -> Option<&mut Lane<'a>> {
        let saved = self.saved.as_ref().map(|saved| saved.generation);
        self.lanes.iter_mut().filter(|lane| lane.generation() > saved).max_by_key(|lane| lane.generation())
    }

    /// Takes the state out of the furthest lane, if that is ahead of the saved one. It is not yet claimed.
    pub(super) fn save(&mut self) -> Result<()> {
        self.save_with(Stepper::pattern)
    }

    fn save_with(&mut self, take: fn(&mut (dyn Stepper + 'a)) -> Result<Pattern>) -> Result<()> {
        let clock = self.setting.clock;
        let Some(method) = self.leader().map(|lane| lane.method) else { return Ok(()) };
        self.drop_saved_beside(method);
        let lane = self.lane(method);
        let (start, generation) = (clock(), lane.generation().unwrap_or(0));
        let pattern = match take(lane.stepper().ok_or_else(lost)?) {
            Err(error) if lane.method == Method::Gpu && error.kind() != ErrorKind::Memory => {
                self.lose_card(&error);
                return self.save();
            }
            pattern => Claimed::unclaimed(Arc::new(pattern?)),
        };
        let seconds = clock() - start;
        lane.export_seconds = Some(lane.export_seconds.map_or(seconds, |before| before.midpoint(seconds)));
        let old = self.saved.replace(Saved { pattern, generation, is_input: false, is_measured: false });
        if let Some(old) = old.filter(Saved::is_pinned) {
            self.input = Some(old.pattern);
        }
        Ok(())
    }

    pub(super) fn claim_saved(&mut self) -> Result<()> {
        let memory = self.setting.context.memory;
        self.saved.as_mut().map_or(Ok(()), |saved| saved.pattern.claim(memory))
    }

    /// Short of memory, a lane that runs is worth more than a state to fall back on. A card is not.
    fn keep_saved_if_it_fits(&mut self) {
        let saved = self.saved.as_ref().map(|saved| saved.generation);
        let covers = |lane: &Lane<'_>| lane.method != Method::Gpu && lane.generation() >= saved;
        if self.claim_saved().is_err() && self.lanes.iter().any(covers) {
            self.saved = None;
        }
    }

    pub(super) fn measure_saved(&mut self) {
        let Some(saved) = self.saved.as_mut().filter(|saved| !saved.is_measured) else { return };
        saved.is_measured = true;
        let size = &mut self.now.size;
        size.blocks = saved.pattern.rough_block_count();
        size.nodes =
            if let Pattern::Tree(tree) = &**saved.pattern { Some(tree.nodes().len() as f64) } else { None };
        let fullness = match &**saved.pattern {
            Pattern::Soup(soup) => 64.0 * soup.density(),
            Pattern::Tree(_) => 0.0,
            pattern => pattern.population() as f64 / size.blocks,
        };
        size.is_crowded = fullness > CROWDED;
        let extent = saved.pattern.extent();
        self.measure_extent(extent);
        let size = &mut self.now.size;
        size.has_soups |= fullness > YOUNG && size.blocks > MIN_YOUNG_BLOCKS && size.is_scattered();
    }

    pub(super) fn measure_extent(&mut self, extent: Option<Rect>) {
        let (context, size) = (self.setting.context, &mut self.now.size);
        let (grid, extent) = (context.grid, context.relevant(extent));
        (size.dearer, size.dearer_tile) = (context.logic.cost() - 1.0, context.logic.tile_cost() - 1.0);
        size.grid_cells = grid.rect().map_or(f64::INFINITY, |grid| grid.area() as f64);
        size.side = extent.map_or(size.side, |extent| extent.rows().max(extent.cols()) as f64);
        let patch = extent.map(|extent| area_for(extent, context, self.now.end));
        (size.dense_cells, size.dense_stay) =
            patch.map_or((f64::INFINITY, 1.0), |(area, stay)| (area.area() as f64, stay.max(1) as f64));
    }

    /// As [`Action::Start`](crate::planner::policy::Action::Start).
    pub(super) fn start(
        &mut self,
        method: Method,
        from_front: bool,
        limit: f64,
        why: &str,
        budget: Budget<'_>,
    ) -> Result<()> {
        if from_front || self.saved.is_none() {
            self.save()?;
        }
        // A steady lane gives the size of its own state, which may be far smaller if it is behind.
        let steady =
            self.lanes.iter().filter(|lane| lane.method.is_steady()).filter_map(Lane::generation).max();
        if let Some((saved, steady)) = self.saved.as_mut().zip(steady) {
            saved.is_measured &= steady >= saved.generation;
        }
        self.measure_saved();
        let estimate = self.now.size.start(method, self.now.end - self.generation());
        // The card may have failed just now, when its cells were fetched.
        let can_start = estimate <= limit && self.lanes.iter().any(|lane| lane.method == method);
        let outcome = if can_start { self.load(method, why) } else { Ok(()) };
        if can_start && outcome.is_ok() {
            budget.charge((estimate / 2.0 / SECONDS_PER_WORK) as Work);
        }
        self.keep_saved_if_it_fits();
        outcome
    }

    fn load(&mut self, method: Method, why: &str) -> Result<()> {
        self.report(format_args!("{method}: {why}"));
        self.lane(method).park();
        let excludes =
            |lane: &Lane<'_>| lane.needs_all_memory && (lane.method == method || lane.holds_memory());
        // The others' memory would not help a method that the pattern has outgrown.
        if self.lanes.iter().any(excludes) && self.may_fit(method) {
            self.save()?;
            self.stop_all_but(method);
        }
        if matches!(method, Method::Split | Method::Parts | Method::Tiles) {
            self.saved.iter_mut().try_for_each(|saved| saved.draw_soup(self.setting.context))?;
        }
        self.claim_saved()?;
        let (setting, saved) = (self.setting, self.saved.as_ref().ok_or_else(lost)?);
        let (pattern, steps) = (&**saved.pattern, self.now.end - saved.generation);
        let lane = self.lanes.iter_mut().find(|lane| lane.method == method).ok_or_else(lost)?;
        lane.start(pattern, saved.generation, || match method {
            Method::Gpu => self.card.load(pattern, setting.context),
            _ => (setting.load)(method, pattern, setting, steps),
        })?;
        self.drop_saved_beside(method);
        Ok(())
    }

    /// `dense` cannot fail once it has the whole grid and room to give it out, so it needs nothing to fall back on.
    fn drop_saved_beside(&mut self, method: Method) {
        let Context { grid, memory, .. } = self.setting.context;
        if method == Method::Dense && self.now.size.dense_cells == self.now.size.grid_cells {
            let bitmap = grid.rect().map_or(0, Bitmap::bytes_for);
            let has_room = |freed: u128| memory.check("the pattern", bitmap.saturating_sub(freed)).is_ok();
            self.saved.take_if(|saved| !saved.is_pinned() && has_room(saved.pattern.bytes()));
        }
    }

    /// Frees a lane. The others may yet fail, so if there is no state to fall back on, it leaves its own.
    pub(super) fn stop(&mut self, method: Method) {
        let needs_state = self.saved.is_none();
        let lane = self.lane(method);
        let state = lane.generation().filter(|_| needs_state).and_then(|generation| {
            let pattern = Claimed::unclaimed(Arc::new(lane.stepper()?.pattern().ok()?));
            Some(Saved { pattern, generation, is_input: false, is_measured: false })
        });
        lane.stop();
        if needs_state {
            self.saved = state;
            self.keep_saved_if_it_fits();
        }
    }

    /// Returns whether that freed anything.
    fn stop_all_but(&mut self, method: Method) -> bool {
        let others = self.lanes.iter_mut().filter(|lane| lane.method != method && lane.holds_memory());
        others.map(Lane::stop).count() > 0
    }

    /// Takes the cells of a lane whose method no longer applies, and stops it.
    pub(super) fn retire_if_exhausted(&mut self, method: Method) -> Result<()> {
        if !self.lane(method).stepper().is_some_and(|stepper| stepper.is_exhausted()) {
            return Ok(());
        }
        self.report(format_args!("{method} stops: it no longer applies"));
        if self.leader().is_some_and(|leader| leader.method == method) {
            self.save()?;
        }
        let lane = self.lane(method);
        lane.failed_at = lane.generation();
        lane.stop();
        self.turn = None;
        self.measure_saved();
        self.keep_saved_if_it_fits();
        Ok(())
    }
}
