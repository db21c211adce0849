//! Finds that the whole grid repeats, though no rank sees all of it.
//!
//! Fingerprints suggest a period. The bands are then fixed for one more period, after
//! which each rank compares its own cell for cell.

use std::sync::Arc;

use crate::motion::CycleFinder;
use crate::pattern::{Fingerprint, Pattern};

pub(super) enum Period {
    /// With the generation of the last look.
    Unknown((CycleFinder<Fingerprint>, u128)),
    /// The state should be `band` again at generation `due`.
    Suspected {
        period: u128,
        due: u128,
        band: Arc<Pattern>,
    },
    Proved(u128),
}

impl Default for Period {
    fn default() -> Self {
        Self::Unknown(Default::default())
    }
}

impl Period {
    /// Takes note of the whole state. `band` is this rank's, if all have room to keep theirs.
    pub fn observe(&mut self, state: Fingerprint, generation: u128, band: Option<&Arc<Pattern>>) {
        let Self::Unknown((cycles, last)) = self else { return };
        let period = cycles.observe(generation - std::mem::replace(last, generation), state);
        if let (Some(period), Some(band)) = (period, band) {
            *self = Self::Suspected { period, due: generation.saturating_add(period), band: band.clone() };
        }
    }

    /// The generation at which an epoch must end, for the comparison.
    pub fn due(&self) -> Option<u128> {
        if let Self::Suspected { due, .. } = self { Some(*due) } else { None }
    }

    pub fn bytes(&self) -> u128 {
        if let Self::Suspected { band, .. } = self { band.bytes() } else { 0 }
    }
}
