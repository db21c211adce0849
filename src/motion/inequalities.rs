//! Bounds on whole numbers that satisfy a few linear inequalities, by Fourier–Motzkin elimination.

use std::ops::RangeInclusive;

use super::approach::{ceiling, floor};

pub(super) const UNKNOWNS: usize = 3;
type Factors = [i128; UNKNOWNS];

/// Each row says that the unknowns, times its factors, sum to at most its bound.
#[derive(Default)]
pub(super) struct Inequalities(Vec<(Factors, i128)>);

impl Inequalities {
    /// An end at the limit of the type is no bound.
    pub fn require(&mut self, factors: Factors, low: i128, high: i128) {
        self.0.extend((high < i128::MAX - 1).then_some((factors, high)));
        self.0.extend((low > i128::MIN).then(|| (factors.map(|factor| -factor), -low)));
    }

    /// Holds every value that one unknown has in a solution. `None` if there is surely none.
    pub fn range(&self, unknown: usize) -> Option<RangeInclusive<i128>> {
        let others = (0..UNKNOWNS).filter(|&other| other != unknown);
        let rows = others.fold(self.0.clone(), without);
        let (mut low, mut high) = (i128::MIN, i128::MAX);
        for (factors, bound) in rows {
            match factors[unknown] {
                0 if bound < 0 => return None,
                0 => {}
                factor @ 1.. => high = high.min(floor(bound, factor)),
                factor => low = low.max(ceiling(-bound, -factor)),
            }
        }
        (low <= high).then_some(low..=high)
    }
}

/// What the rows imply for the other unknowns. A row that would overflow is left out, which loses no solution.
fn without(mut rows: Vec<(Factors, i128)>, unknown: usize) -> Vec<(Factors, i128)> {
    let count = rows.len();
    for upper in 0..count {
        for lower in 0..count {
            let ((a, a_bound), (b, b_bound)) = (rows[upper], rows[lower]);
            if a[unknown] <= 0 {
                break;
            }
            let sum = |x: i128, y: i128| x.checked_mul(-b[unknown])?.checked_add(y.checked_mul(a[unknown])?);
            let row =
                || Some(([sum(a[0], b[0])?, sum(a[1], b[1])?, sum(a[2], b[2])?], sum(a_bound, b_bound)?));
            rows.extend((b[unknown] < 0).then(row).flatten());
        }
    }
    rows.retain(|row| row.0[unknown] == 0);
    rows
}
