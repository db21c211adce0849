//! Chooses the length of each jump, and keeps what the last ones cost.
//!
//! The state advances only between jumps, so they start short. Each doubles the pattern's age, which costs
//! no more than one long jump: all but the top of the tree is remembered from one to the next.

use super::solve::NODE_WORK;
use crate::engine::{Jump, Jumps, Work};

/// Eight full steps of a leaf. Shorter jumps would say nothing about reuse.
const FIRST_LENGTH: u128 = 64;
/// Every jump passes over the top of the tree, so after one that did little else the age grows eightfold.
const CHEAP_JUMP: Work = 1024 * NODE_WORK;
/// A pattern that fills the plane takes eight times the work for twice the steps. A jump that needs twice
/// that many times the collections of the last is losing results as fast as it finds them.
const MAX_COLLECTION_GROWTH: u64 = 16;
/// A store that is nearly full of the state frees an eighth at a time, and one step replaces the state.
const MIN_PATIENCE: u64 = 64;

pub(super) struct Ramp {
    pub jumps: Jumps,
    age: u128,
    /// Of the jump under way.
    collections: u64,
    /// The jump is given up after this many.
    patience: u64,
    /// Doubles with each jump that is given up, so that one which is merely long is taken in the end.
    min_patience: u64,
    /// After a jump was given up: a shorter length, and the collections for which it holds.
    ceiling: Option<(u128, u64)>,
}

impl Ramp {
    pub fn new(longest: u128) -> Self {
        Self {
            jumps: Jumps { longest, ..Jumps::default() },
            age: 0,
            collections: 0,
            patience: MIN_PATIENCE,
            min_patience: MIN_PATIENCE,
            ceiling: None,
        }
    }

    /// The length of the next jump, or of the one under way.
    pub fn begin(&mut self, left: u128) -> u128 {
        let growth = if self.jumps.last.work < CHEAP_JUMP { 7 } else { 1 };
        let longest = self.ceiling.map_or(self.jumps.longest, |(length, _)| length);
        self.jumps.current.steps = self.age.saturating_mul(growth).max(FIRST_LENGTH).min(longest).min(left);
        self.jumps.current.steps
    }

    pub fn finish(&mut self) {
        let jump = std::mem::take(&mut self.jumps.current);
        self.age = self.age.saturating_add(jump.steps);
        if jump.steps / 2 >= self.jumps.last.steps {
            self.jumps.shorter = self.jumps.last;
        } else if jump.steps / 2 < self.jumps.shorter.steps {
            self.jumps.shorter = Jump::default();
        }
        self.jumps.last = jump;
        self.patience = self.min_patience.max(std::mem::take(&mut self.collections) * MAX_COLLECTION_GROWTH);
    }

    /// Notes a collection, and returns whether the jump is to be given up for shorter ones. Those then get
    /// as many collections as were wasted, so at most half of all are.
    pub fn is_thrashing(&mut self) -> bool {
        self.collections += 1;
        if let Some((_, 0)) = self.ceiling {
            // The ramp starts again from the length that works.
            (self.age, self.ceiling) = (self.jumps.current.steps, None);
        }
        self.ceiling.iter_mut().for_each(|(_, collections)| *collections -= 1);
        if self.collections <= self.patience {
            return false;
        }
        let length = std::mem::take(&mut self.jumps.current).steps.next_power_of_two() / 2;
        if self.ceiling.is_none() {
            self.min_patience = self.patience.saturating_mul(2);
        }
        self.ceiling = Some((length.max(1), std::mem::take(&mut self.collections)));
        true
    }
}
