//! Finds that a sequence of states repeats, by Brent's method.

/// Compares each state with one earlier state, the *landmark*. That moves up at doubling intervals, so any
/// period is found, within a few times the longer of the period and the way to it.
pub(crate) struct CycleFinder<T> {
    landmark: Option<T>,
    /// The steps since the landmark. It moves up once they exceed `lifetime`.
    age: u128,
    lifetime: u128,
}

impl<T> Default for CycleFinder<T> {
    fn default() -> Self {
        Self { landmark: None, age: 0, lifetime: 0 }
    }
}

impl<T: PartialEq> CycleFinder<T> {
    pub fn starting_at(state: T) -> Self {
        Self { landmark: Some(state), ..Self::default() }
    }

    pub fn landmark_mut(&mut self) -> Option<&mut T> {
        self.landmark.as_mut()
    }

    /// Takes the state `steps` after the last one. If it is a repeat, returns a multiple of the period.
    pub fn observe(&mut self, steps: u128, state: T) -> Option<u128> {
        self.age = if self.landmark.is_some() { self.age.saturating_add(steps) } else { 0 };
        if self.age > 0 && self.landmark.as_ref() == Some(&state) {
            return Some(self.age);
        }
        if self.landmark.is_none() || self.age > self.lifetime {
            *self = Self { landmark: Some(state), age: 0, lifetime: self.age.saturating_mul(2) };
        }
        None
    }
}
