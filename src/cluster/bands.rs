//! Which rows each rank owns, and which it needs.
//!
//! Life spreads by at most a row a step. So a rank that has `depth` more rows on either side of its band
//! can take `depth` steps alone, whatever lies beyond them, and its own rows are then exact.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::geometry::Rect;
use crate::{Grid, Topology};

/// Deeper than any grid.
const WHOLE_DEPTH: u128 = 1 << 66;
/// An edge looks this many samples to either side for a gap to lie in.
const GAP_SEARCH: usize = 2;

/// A row that stands for the cells around it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Sample {
    pub row: i128,
    pub work: f64,
    pub bytes: f64,
}

/// Where the work is.
pub(super) struct Profile {
    rows: Vec<i128>,
    /// The work and the bytes before each sample, and after the last.
    sums: Vec<[f64; 2]>,
}

#[derive(Clone, Copy)]
pub(super) enum Measure {
    Work,
    Bytes,
}

impl Profile {
    pub fn new(mut samples: Vec<Sample>) -> Self {
        samples.sort_by_key(|sample| sample.row);
        let mut sums = vec![[0.0; 2]];
        samples
            .iter()
            .for_each(|s| sums.push([sums[sums.len() - 1][0] + s.work, sums[sums.len() - 1][1] + s.bytes]));
        Self { rows: samples.iter().map(|sample| sample.row).collect(), sums }
    }

    pub fn total(&self, measure: Measure) -> f64 {
        self.sums[self.rows.len()][measure as usize]
    }

    fn within(&self, rows: &Range<i128>, measure: Measure) -> f64 {
        let before = |end: i128| self.sums[self.rows.partition_point(|&row| row < end)][measure as usize];
        before(rows.end.max(rows.start)) - before(rows.start)
    }

    /// The sample in which the work reaches `share` of the whole. There must be a sample.
    fn sample_at(&self, share: f64) -> usize {
        let work = share * self.total(Measure::Work);
        self.sums[1..].partition_point(|sum| sum[0] <= work).min(self.rows.len() - 1)
    }

    /// The same in at most `count` samples.
    pub fn thinned(&self, count: usize) -> Vec<Sample> {
        let count = count.min(self.rows.len());
        let [work, bytes] = self.sums[self.rows.len()].map(|total| total / count as f64);
        let sample = |index| Sample {
            row: self.rows[self.sample_at((index as f64 + 0.5) / count as f64)],
            work,
            bytes,
        };
        (0..count).map(sample).collect()
    }

    /// A row with `share` of the work above it, moved into a wide gap if one is near.
    fn cut_at(&self, share: f64) -> i128 {
        let gap = |index: usize| self.rows[index] - self.rows[index.saturating_sub(1)];
        let exact = self.sample_at(share);
        let near = exact.saturating_sub(GAP_SEARCH)..self.rows.len().min(exact + GAP_SEARCH + 1);
        let widest = near.max_by_key(|&index| gap(index)).filter(|&index| gap(index) > 4 * gap(exact));
        let index = widest.unwrap_or(exact);
        self.rows[index] - gap(index) / 2
    }
}

#[derive(Clone, Debug)]
pub(super) struct Bands {
    grid: Grid,
    /// Rank `r` owns the rows from edge `r` to edge `r + 1`, which may be none.
    edges: Vec<i128>,
}

/// The rows that a rank steps. On a torus they may run past either end of the grid.
pub(super) struct Reach {
    pub rows: Range<i128>,
    /// The row that is 0 to the rank.
    pub origin: i128,
    /// The rows once round the grid, if they wrap.
    lap: Option<i128>,
}

impl Reach {
    /// The grid's rows that it holds, the unwrapped ones first, each range with the distance to its place in the rank's own rows.
    pub fn sources(&self) -> impl Iterator<Item = (Range<i128>, i128)> {
        let shifts = [Some(0), self.lap, self.lap.map(|lap| -lap)].into_iter().flatten();
        shifts.map(|shift| (self.rows.start - shift..self.rows.end - shift, shift - self.origin))
    }
}

impl Bands {
    /// Equal shares of `rows`. The first and the last band take in the rest of the grid.
    pub fn even(grid: Grid, ranks: usize, rows: &Range<i128>) -> Self {
        Self::cut(grid, ranks, |rank| rows.start + (rows.end - rows.start) * rank as i128 / ranks as i128)
    }

    /// Equal shares of the work.
    pub fn balanced(&self, profile: &Profile) -> Self {
        if profile.rows.is_empty() {
            return self.clone();
        }
        let ranks = self.ranks().len();
        Self::cut(self.grid, ranks, |rank| profile.cut_at(rank as f64 / ranks as f64))
    }

    /// All rows to the first rank.
    pub fn unshared(&self) -> Self {
        Self::cut(self.grid, self.ranks().len(), |_| i128::MAX)
    }

    fn cut(grid: Grid, ranks: usize, top_of: impl Fn(usize) -> i128) -> Self {
        let Rect { top, bottom, .. } = grid.addressable();
        let mut edges = vec![top];
        // Beyond a seam that turns or shifts there is no band of rows, so the first rank has all of such a grid.
        let top_of = |rank| if grid.is_basic() { top_of(rank) } else { bottom };
        (1..ranks).for_each(|rank| edges.push(top_of(rank).clamp(edges[rank - 1], bottom)));
        edges.push(bottom);
        Self { grid, edges }
    }

    pub fn ranks(&self) -> Range<usize> {
        0..self.edges.len() - 1
    }

    /// The first rows of all bands but the first.
    pub fn inner_edges(&self) -> &[i128] {
        &self.edges[1..self.edges.len() - 1]
    }

    pub fn of(&self, rank: usize) -> Range<i128> {
        self.edges[rank]..self.edges[rank + 1]
    }

    /// What a rank needs for `depth` steps.
    pub fn reach(&self, rank: usize, depth: u128) -> Reach {
        let (own, depth) = (self.of(rank), depth.min(WHOLE_DEPTH) as i128);
        let (top, bottom) = (self.edges[0], self.edges[self.edges.len() - 1]);
        // Blocks move cheaply by whole blocks.
        let grown = (own.start - depth) & !7..own.end + depth;
        let (rows, lap) = match self.grid.topology() {
            _ if own.is_empty() || depth == 0 => (own, None),
            Topology::Torus if grown.end - grown.start < bottom => (grown, Some(bottom)),
            Topology::Walled | Topology::Infinite => (grown.start.max(top)..grown.end.min(bottom), None),
            _ => (top..bottom, None),
        };
        Reach { origin: if depth == 0 || self.grid.rows().is_none() { 0 } else { rows.start }, rows, lap }
    }

    /// The most work that a rank has, over the mean.
    pub fn imbalance(&self, profile: &Profile) -> f64 {
        let most = self.ranks().map(|rank| profile.within(&self.of(rank), Measure::Work)).fold(0.0, f64::max);
        most * self.ranks().len() as f64 / profile.total(Measure::Work)
    }

    /// The greatest depth at which no rank needs more than `allowed` from beyond its band.
    pub fn deepest(&self, profile: &Profile, measure: Measure, allowed: f64) -> u128 {
        let halo = |rank: usize, depth: u128| {
            let reach = self.reach(rank, depth);
            let needed: f64 = reach.sources().map(|(rows, _)| profile.within(&rows, measure)).sum();
            needed - profile.within(&self.of(rank), measure)
        };
        let fits = |depth: u128| self.ranks().all(|rank| halo(rank, depth) <= allowed);
        if fits(WHOLE_DEPTH) {
            return u128::MAX;
        }
        (0..WHOLE_DEPTH.ilog2())
            .rev()
            .fold(0, |depth, bit| if fits(depth | 1 << bit) { depth | 1 << bit } else { depth })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(rows: impl IntoIterator<Item = i128>) -> Profile {
        Profile::new(rows.into_iter().map(|row| Sample { row, work: 1.0, bytes: 8.0 }).collect())
    }

    #[test]
    fn bands_follow_the_work_and_not_the_area() {
        let (grid, crowd) = (Grid::walled(1 << 40, 9).unwrap(), profile((0..400).map(|i| 5000 + 10 * i)));
        let bands = Bands::even(grid, 4, &(0..0)).balanced(&Profile::new(crowd.thinned(200)));
        assert!(
            bands.imbalance(&crowd) < 1.03 && Bands::even(grid, 4, &(0..1 << 40)).imbalance(&crowd) == 4.0
        );
        assert!((45..=60).contains(&bands.deepest(&crowd, Measure::Work, 10.0)));
        assert_eq!(bands.deepest(&crowd, Measure::Bytes, 3200.0), u128::MAX);
    }

    #[test]
    fn an_edge_in_a_gap_allows_a_long_jump_unless_the_seam_is_near() {
        let two_crowds = profile((0..101).chain((1 << 30) - 99..1 << 30));
        let deepest = |grid| {
            Bands::even(grid, 2, &(0..0)).balanced(&two_crowds).deepest(&two_crowds, Measure::Work, 0.0)
        };
        assert!(deepest(Grid::walled(1 << 30, 9).unwrap()) > (1 << 29) - 120);
        assert_eq!(deepest(Grid::torus(1 << 30, 9).unwrap()), 0);
    }
}
