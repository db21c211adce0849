//! Finds that a whole torus repeats. On other grids HashLife and resting parts see to that.

use crate::Result;
use crate::engine::hashlife::HashLife;
use crate::engine::{Activity, Budget, Context, Stepper};
use crate::motion::CycleFinder;
use crate::pattern::Pattern;
use crate::sys::Claim;

/// A multiple of the common periods, and long enough that a snapshot costs little beside it.
const STRIDE_UNIT: u128 = 480;

/// Watches a stepper only where HashLife cannot. `units` is as for [`Watched::boxed`].
pub(super) fn watched<'a>(
    stepper: Box<dyn Stepper + 'a>,
    units: u128,
    context: Context<'a>,
) -> Result<Box<dyn Stepper + 'a>> {
    if HashLife::holds(context.grid, context.rule()) {
        Ok(stepper)
    } else {
        Watched::boxed(stepper, units.min(128), context)
    }
}

struct Snapshot(Pattern);

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        self.0.strips().eq(other.0.strips())
    }
}

/// Compares snapshots at a fixed stride, so any period is found within a few times that many strides.
pub(super) struct Watched<'a> {
    inner: Box<dyn Stepper + 'a>,
    stride: u128,
    since_snapshot: u128,
    cycles: CycleFinder<Snapshot>,
    period: Option<u128>,
    claim: Claim<'a>,
}

impl<'a> Watched<'a> {
    /// Looks once in `units` times [`STRIDE_UNIT`] steps.
    pub fn boxed(
        inner: Box<dyn Stepper + 'a>,
        units: u128,
        context: Context<'a>,
    ) -> Result<Box<dyn Stepper + 'a>> {
        let (stride, claim) =
            (units.max(1).saturating_mul(STRIDE_UNIT), context.memory.claim("a snapshot", 0)?);
        Ok(Box::new(Self {
            inner,
            stride,
            since_snapshot: 0,
            cycles: CycleFinder::default(),
            period: None,
            claim,
        }))
    }

    fn compare(&mut self) -> Result<()> {
        self.period =
            self.cycles.observe(std::mem::take(&mut self.since_snapshot), Snapshot(self.inner.pattern()?));
        let bytes = self.cycles.landmark_mut().map_or(0, |landmark| landmark.0.bytes());
        if self.claim.resize(bytes).is_err() {
            // Without room for a landmark the run goes on unwatched, and tries again later.
            (self.cycles, self.stride) = (CycleFinder::default(), self.stride.saturating_mul(2));
        }
        Ok(())
    }
}

impl Stepper for Watched<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let mut left = steps;
        while left > 0 {
            if let Some(period) = self.period {
                left %= period;
                return Ok(steps - left + self.inner.advance(left, budget)?);
            }
            let taken = self.inner.advance(left.min(self.stride - self.since_snapshot), budget)?;
            (left, self.since_snapshot) = (left - taken, self.since_snapshot + taken);
            if self.since_snapshot == self.stride {
                self.compare()?;
            }
            if budget.is_spent() || self.inner.is_exhausted() {
                break;
            }
        }
        Ok(steps - left)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.inner.pattern()
    }

    fn population(&mut self) -> Result<u128> {
        self.inner.population()
    }

    fn activity(&self) -> Activity {
        self.inner.activity()
    }

    fn is_exhausted(&self) -> bool {
        self.inner.is_exhausted()
    }
}
