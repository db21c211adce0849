//! Finds that a whole grid repeats, for the methods that would not notice.

use crate::engine::hashlife::HashLife;
use crate::engine::{Activity, Budget, Context, Stepper};
use crate::motion::CycleFinder;
use crate::pattern::Pattern;
use crate::sys::Claim;
use crate::{ErrorKind, Grid, Result};

/// A multiple of the common periods, and long enough that a snapshot costs little beside it.
const STRIDE_UNIT: u128 = 480;

/// For `tiles`, in those units. It is about as long as its own epochs on a torus.
pub(super) fn tiles_stride(grid: Grid) -> u128 {
    grid.size().map_or(0, |(rows, cols)| u128::from(rows.min(cols) >> 13).min(128))
}

/// Watches a stepper only where HashLife cannot. `units` is as for [`Watched::boxed`].
pub(super) fn watched<'a>(
    stepper: Box<dyn Stepper + 'a>,
    units: u128,
    context: Context<'a>,
) -> Result<Box<dyn Stepper + 'a>> {
    if HashLife::holds(context.grid, context.rule()) {
        Ok(stepper)
    } else {
        Watched::boxed(stepper, units, context)
    }
}

struct Snapshot(Pattern);

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        self.0.strips().eq(other.0.strips())
    }
}

/// Snapshots take time and memory, so they are compared only at times that have the same [digest](Stepper::digest).
enum Search {
    Digests(CycleFinder<u128>),
    /// It is given up at the step `until`, in case the digest came up twice by chance.
    Snapshots {
        digest: u128,
        cycles: CycleFinder<Snapshot>,
        last: u128,
        until: u128,
    },
    Found {
        period: u128,
    },
}

/// Looks at a fixed stride, so any period is found within a few times that many strides.
pub(super) struct Watched<'a> {
    inner: Box<dyn Stepper + 'a>,
    stride: u128,
    /// The steps taken, and those at the last look.
    taken: u128,
    looked: u128,
    search: Search,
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
        let search = Search::Digests(CycleFinder::default());
        Ok(Box::new(Self { inner, stride, taken: 0, looked: 0, search, claim }))
    }

    /// `left` steps are still to come.
    fn look(&mut self, left: u128) -> Result<()> {
        let (now, present) = (self.taken, self.inner.digest()?);
        let steps = now - std::mem::replace(&mut self.looked, now);
        if let Search::Digests(digests) = &mut self.search
            && digests.observe(steps, present).is_some_and(|period| left / 2 > period)
        {
            let until = now.saturating_mul(4);
            self.search =
                Search::Snapshots { digest: present, cycles: CycleFinder::default(), last: now, until };
        }
        let Search::Snapshots { digest, cycles, last, until } = &mut self.search else { return Ok(()) };
        if present != *digest {
            return if now > *until { self.start_again() } else { Ok(()) };
        }
        let outcome = self.inner.pattern().and_then(|pattern| {
            let period = cycles.observe(now - std::mem::replace(last, now), Snapshot(pattern));
            let bytes =
                cycles.landmark_mut().filter(|_| period.is_none()).map_or(0, |landmark| landmark.0.bytes());
            self.claim.resize(bytes).map(|()| period)
        });
        match outcome {
            Err(error) if error.kind() == ErrorKind::Memory => {
                // Without room for a landmark the run goes on, and tries again less often.
                self.stride = self.stride.saturating_mul(2);
                self.start_again()
            }
            outcome => outcome
                .map(|period| period.into_iter().for_each(|period| self.search = Search::Found { period })),
        }
    }

    fn start_again(&mut self) -> Result<()> {
        self.search = Search::Digests(CycleFinder::default());
        self.claim.resize(0)
    }
}

impl Stepper for Watched<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let mut left = steps;
        while left > 0 {
            if let Search::Found { period } = self.search {
                left %= period;
                return Ok(steps - left + self.inner.advance(left, budget)?);
            }
            let stretch = left.min(self.stride - (self.taken - self.looked));
            let mut ahead = budget;
            ahead.further_steps = budget.further_steps.saturating_add(left - stretch);
            let taken = self.inner.advance(stretch, ahead)?;
            (left, self.taken) = (left - taken, self.taken + taken);
            if self.taken - self.looked == self.stride {
                self.look(left.saturating_add(budget.further_steps))?;
            }
            if budget.is_spent() || self.inner.is_exhausted() {
                break;
            }
        }
        Ok(steps - left)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        match self.inner.pattern() {
            Err(error)
                if error.kind() == ErrorKind::Memory && matches!(self.search, Search::Snapshots { .. }) =>
            {
                self.start_again()?;
                self.inner.pattern()
            }
            pattern => pattern,
        }
    }

    fn last_pattern(&mut self) -> Result<Pattern> {
        self.start_again()?;
        self.inner.last_pattern()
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
