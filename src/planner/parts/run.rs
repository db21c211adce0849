//! Takes the events in order of time.

use super::queue::{Event, Id, Kind, MAX_TIME};
use super::region::Region;
use super::resting::is_swallowed;
use super::store::{Body, Load};
use super::{Encounter, Parts};
use crate::Result;
use crate::engine::tiles::{Field, MIN_SHARED_VISITS, VISIT_WORK};
use crate::engine::{Activity, Budget, Stepper, Work};
use crate::geometry::Rect;
use crate::pattern::Pattern;

/// Taking an event from the queue, and moving a part in the index.
const EVENT_WORK: Work = 600;
/// A longer stride would save next to nothing.
const MAX_STRIDE: i128 = 2048;
/// A run stops only after all strides that end at one time, which may take one part in this many of a budget.
const BUDGET_PER_STOP: Work = 4;
/// It may take this much under any budget. Shorter strides would make a short turn look slow.
const MIN_STOP_WORK: Work = 500_000;
/// Regions whose strides end together are stepped across threads in batches of so much work, which stay in cache.
const WORK_PER_BATCH: Work = 2_000_000;
const MIN_SHARED_WORK: Work = 400_000;
/// So many things show about where all are.
const EXTENT_SAMPLES: usize = 256;

impl Parts<'_> {
    fn next_event(&mut self) -> Option<Event> {
        self.queue.first(|id| self.store.things.has(id))
    }

    /// Has each meeting of resting parts noted from now on. A run then stops just before the cells differ.
    pub fn watch_encounters(&mut self) {
        self.encounters.get_or_insert_default();
    }

    pub fn take_encounters(&mut self) -> Vec<Encounter> {
        self.encounters.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Handles the events before `end`, unless the budget is spent first.
    fn run(&mut self, end: i128, budget: Budget<'_>) -> Result<()> {
        let start = self.now;
        while !self.is_exhausted {
            let event = self.next_event().filter(|event| event.time < end);
            let time = event.map_or(end, |event| event.time);
            let has_news = self.encounters.as_ref().is_some_and(|list| !list.is_empty());
            if budget.is_cancelled() || time > self.now && (has_news || self.now > start && budget.is_spent())
            {
                // With no region to step, the time up to the next event is free.
                if !has_news && self.store.active().next().is_none() {
                    self.now = time;
                }
                return Ok(());
            }
            let Some(event) = event else { return self.finish(end, budget) };
            if event.kind == Kind::Due && !self.step_large(event.owner, time, budget)? {
                return Ok(());
            }
            self.now = time;
            self.handle(event, budget)?;
            self.account()?;
            let work = std::mem::take(&mut self.work) + self.simulator.take_work() + EVENT_WORK;
            budget.charge(work);
            self.skip_laps(work)?;
        }
        Ok(())
    }

    /// If this is a large region, steps it to `time` and returns whether it got there. Nothing happens before then.
    fn step_large(&mut self, id: Id, time: i128, budget: Budget<'_>) -> Result<bool> {
        let Some(Body::Large(large)) = self.store.things.get_mut(id) else { return Ok(true) };
        let has_arrived = large.step_to(time, budget)?;
        self.now = self.now.max(large.time());
        Ok(has_arrived)
    }

    /// Goes to `end`, before which there is no event, and does the stepping that was put off.
    fn finish(&mut self, end: i128, budget: Budget<'_>) -> Result<()> {
        let ids: Vec<Id> = self.store.active().collect();
        for &id in &ids {
            if !self.step_large(id, end, if self.now < end { budget } else { budget.unhurried() })? {
                return Ok(());
            }
        }
        self.now = end;
        self.step_regions(&ids, budget).map(drop)
    }

    /// Steps the regions among these to the present, and returns whether it could.
    fn step_regions(&mut self, ids: &[Id], budget: Budget<'_>) -> Result<bool> {
        let (now, workers, regions) = (self.now, self.context.workers, self.store.things.regions(ids));
        let work: Work = regions.iter().map(|region| region.work_until(now)).sum();
        let is_large = work >= MIN_SHARED_WORK && self.context.workers.count() > 1 + budget.busy_threads;
        let step =
            |region: &mut Region<'_>| region.step_to(now, budget).inspect(|_| region.prepare_check(workers));
        self.context
            .workers
            .map(is_large, regions, step)
            .into_iter()
            .try_fold(true, |all, own| Ok(all & own?))
    }

    fn handle(&mut self, Event { kind, owner, .. }: Event, budget: Budget<'_>) -> Result<()> {
        let body = self.store.things.get(owner);
        if let (Some(Body::Region(_)), Kind::Due) = (body, kind) {
            return self.end_strides(budget);
        }
        self.queue.pop();
        match (body, kind) {
            (Some(Body::Stream(_)), Kind::Meet(other)) => self.cross(owner, other),
            (Some(Body::Stream(_)), _) => self.reach_edge(owner),
            (_, Kind::Meet(other)) => self.meet(owner, Some(other)),
            (_, Kind::Edge) => self.meet(owner, None),
            (_, Kind::Lookout(_)) if is_swallowed(&self.store.things, owner, self.now) => Ok(()),
            (_, Kind::Lookout(laps)) => self.forecast(owner, laps),
            (Some(Body::Reaction(_)), Kind::Due) => self.end_reaction(owner),
            (Some(Body::Large(large)), Kind::Due) if large.due == self.now => {
                self.end_large_stride(owner, budget)
            }
            (Some(Body::Machine(_)), Kind::Due) => self.check_supply(owner),
            (_, Kind::Due) => Ok(()),
        }
    }

    /// Handles a batch of the regions that are first in the queue.
    fn end_strides(&mut self, budget: Budget<'_>) -> Result<()> {
        let (now, mut batch, mut work) = (self.now, Vec::new(), 0);
        while let Some(event) = self.next_event().filter(|event| (event.time, event.kind) == (now, Kind::Due))
        {
            let Some(region) = self.store.things.region(event.owner).filter(|_| work < WORK_PER_BATCH) else {
                break;
            };
            if region.due == now && batch.last() != Some(&event.owner) {
                work += region.work_until(now);
                batch.push(event.owner);
            }
            self.queue.pop();
        }
        if !self.step_regions(&batch, budget)? {
            batch.into_iter().for_each(|id| self.queue.push(now, id, Kind::Due));
            return Ok(());
        }
        batch.into_iter().try_for_each(|id| self.end_stride(id, budget))
    }

    fn fields(&self) -> impl Iterator<Item = &Field<'_>> {
        let field = |id| {
            if let Body::Region(region) = self.store.things.get(id)? { Some(&region.field) } else { None }
        };
        self.store.active().filter_map(field)
    }

    fn busy_tiles(&self) -> usize {
        self.fields().map(Field::busy).sum()
    }

    /// Whether one field shares its visits, or a batch of regions is large enough to be shared.
    fn uses_threads(&self, busy: usize) -> bool {
        let batch = busy as Work * Field::STEP_WORK * self.min_stride as Work;
        batch >= WORK_PER_BATCH || self.fields().any(|field| field.busy() >= MIN_SHARED_VISITS)
    }

    /// The things whose size changes.
    fn changing(&self) -> impl Iterator<Item = &Body<'_>> {
        self.store
            .active()
            .chain(self.store.streams.iter().copied())
            .filter_map(|id| self.store.things.get(id))
    }

    /// About how many cells are alive, and how many more tiles would be awake if all were stepped.
    fn load(&self) -> Load {
        let load = |body: &Body<'_>| match body {
            Body::Region(region) => Load { population: region.population(), tiles: 0 },
            Body::Large(large) => Load { population: large.population, tiles: large.population / 16 },
            Body::Stream(flow) => {
                let tiles = flow.count(self.now);
                Load { population: tiles * flow.stream.first.orbit.population, tiles }
            }
            _ => Load::default(),
        };
        self.changing().map(load).fold(self.store.load, |all, own| Load {
            population: all.population.saturating_add(own.population),
            tiles: all.tiles.saturating_add(own.tiles),
        })
    }
}

impl Stepper for Parts<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let busy = self.busy_tiles();
        let affordable =
            (budget.room() / BUDGET_PER_STOP).max(MIN_STOP_WORK) / (busy.max(1) as Work * Field::STEP_WORK);
        self.max_stride = (1 << affordable.max(1).ilog2()).clamp(self.min_stride, MAX_STRIDE);
        // Parts that are all formulas still cost the call.
        budget.charge(VISIT_WORK);
        let mut taken = 0;
        while taken < steps && !self.is_exhausted {
            if self.now == MAX_TIME && self.next_event().is_none() {
                self.overtime += steps - taken;
                return Ok(steps);
            } else if self.now == MAX_TIME {
                let encounters = self.encounters.take();
                *self = Self { encounters, ..Self::new(&self.pattern()?, self.setting)? };
            }
            let (start, end) =
                (self.now, self.now + (steps - taken).min((MAX_TIME - self.now) as u128) as i128);
            self.context.workers.enter(self.uses_threads(busy), || self.run(end, budget))?;
            taken += (self.now - start) as u128;
            if self.now < end {
                break;
            }
        }
        Ok(taken)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let ids: Vec<Id> = self.store.things.iter().map(|(id, _)| id).collect();
        self.cells_of(ids.into_iter())
    }

    fn population(&mut self) -> Result<u128> {
        Ok(self.load().population)
    }

    fn activity(&self) -> Activity {
        let (busy, load) = (self.busy_tiles(), self.load());
        let place = |body: &Body<'_>| match body {
            Body::Region(region) => Some(region.core),
            Body::Stream(flow) => Some(flow.stream.sweep(&flow.stream.ages_between(self.now, self.now))),
            body => Some(body.track()?.at(self.now)),
        };
        let extent = || {
            self.store
                .things
                .sample(EXTENT_SAMPLES)
                .chain(self.changing())
                .filter_map(place)
                .reduce(Rect::union)
        };
        Activity {
            awake_tiles: busy as f64,
            parts: self.store.len(),
            resting_tiles: load.tiles as f64,
            population: Some(load.population as f64),
            extent: if busy > 0 { extent() } else { None },
            uses_threads: self.uses_threads(busy),
            ..Activity::default()
        }
    }

    fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }
}
