//! A plan together with all that it borrows, so that it can be kept from call to call.

use std::sync::Arc;

use self_cell::self_cell;

use crate::engine::Context;
use crate::pattern::{Pattern, State};
use crate::planner::{Knowledge, Plan};
use crate::simd::{Logic, Platform};
use crate::sys::Memory;
use crate::{Grid, Options, Result};

pub(super) struct Resources {
    grid: Grid,
    /// Of the plan's generation 0.
    pub first_generation: u128,
    logic: Logic,
    options: Options,
    pub memory: Memory,
    knowledge: Knowledge,
}

self_cell!(
    pub(super) struct Engines {
        owner: Resources,
        #[not_covariant]
        dependent: Plan,
    }
);

impl Engines {
    pub fn start(state: State, options: &Options) -> Result<Self> {
        let resources = Resources {
            grid: state.grid,
            first_generation: state.generation,
            logic: Platform::new(options.simd)?.with_rule(state.rule),
            options: options.clone(),
            memory: options.ledger(),
            knowledge: Knowledge::default(),
        };
        Ok(Self::new(resources, |Resources { grid, logic, options, memory, knowledge, .. }| {
            let context = Context { grid: *grid, logic, workers: &options.workers, memory };
            Plan::new(state.pattern, options.engine, context, knowledge)
        }))
    }

    pub fn plan<T>(&mut self, work: impl FnOnce(&mut Plan<'_>) -> T) -> T {
        self.with_dependent_mut(|_, plan| work(plan))
    }

    pub fn generation(&self) -> u128 {
        self.with_dependent(|resources, plan| resources.first_generation + plan.generation())
    }

    /// The state at the present generation, if it has these cells.
    pub fn state(&self, pattern: Arc<Pattern>) -> State {
        let Resources { grid, logic, .. } = self.borrow_owner();
        State { grid: *grid, rule: *logic.rule(), generation: self.generation(), pattern }
    }

    /// Whether they can go on from `state`, whatever its cells.
    pub fn can_resume(&self, state: &State, options: &Options) -> bool {
        let own = self.borrow_owner();
        (own.grid, own.logic.rule(), self.generation()) == (state.grid, &state.rule, state.generation)
            && own.options.is_like(options)
    }
}
