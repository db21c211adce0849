//! Chooses the block shape by timing candidates. Each takes real steps, so little time is lost.

use super::layout::Layout;
use super::shader::Shape;

/// About the lanes that a large card runs at once.
const USUAL_LANES: u64 = 1 << 16;
/// Beyond this the wasted rows no longer matter.
const MAX_HEIGHT: f64 = 2048.0;
/// A shape this many times slower than the best has run out of registers, and no height will save it.
const HOPELESS: f64 = 3.0;

const COARSE: &[f64] = &[1.0, 0.5, 2.0, 0.25, 4.0];
/// A pass is quickest when its last workgroups just fill the card, which only a fine search finds.
const FINE: &[f64] = &[1.0, 0.63, 0.71, 0.79, 0.89, 1.12, 1.26, 1.41, 1.59];

#[derive(Clone, Copy)]
enum Round {
    /// So many words and generations, with the best gates so far.
    Shape(u32, u32),
    /// The best so far with the other kind of gate.
    Gates,
    /// The best so far at nearby heights.
    Heights,
}

/// After the first shape, and the likeliest first. Wide units spend least on exchanges, and deep passes on memory.
const ROUNDS: [Round; 9] = [
    Round::Shape(4, 8),
    Round::Shape(2, 16),
    Round::Gates,
    Round::Shape(4, 6),
    Round::Shape(2, 12),
    Round::Shape(2, 8),
    Round::Shape(4, 4),
    Round::Shape(2, 4),
    Round::Heights,
];

/// How a pass is taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plan {
    pub shape: Shape,
    /// The rows that a lane keeps. It reads twice the depth more.
    pub height: u32,
}

pub(super) struct Trial {
    layout: Layout,
    best: Plan,
    best_seconds: f64,
    /// The rest of this round, last first.
    plans: Vec<Plan>,
    rounds: &'static [Round],
    tried: Vec<Shape>,
}

impl Trial {
    pub fn new(layout: Layout, first: Shape) -> Self {
        let best = Plan { shape: first, height: 0 };
        let mut trial = Self {
            layout,
            best,
            best_seconds: f64::INFINITY,
            plans: Vec::new(),
            rounds: &ROUNDS,
            tried: Vec::new(),
        };
        trial.try_shape(first);
        trial.best = trial.next().unwrap_or(best);
        trial
    }

    pub fn best(&self) -> Plan {
        self.best
    }

    /// What to time next, unless the trial is over.
    pub fn next(&self) -> Option<Plan> {
        self.plans.last().copied()
    }

    /// The time that [`Trial::next`] took for a generation; infinite if it cannot run.
    pub fn record(&mut self, seconds: f64) {
        let Some(plan) = self.plans.pop() else { return };
        if seconds < self.best_seconds {
            (self.best, self.best_seconds) = (plan, seconds);
        } else if seconds >= HOPELESS * self.best_seconds && plan.shape != self.best.shape {
            self.plans.clear();
        }
        while let ([], [round, later @ ..]) = (&self.plans[..], self.rounds) {
            let Plan { shape, height } = self.best;
            self.rounds = later;
            match *round {
                Round::Shape(words, depth) => self.try_shape(Shape { words, depth, ..shape }),
                Round::Gates => self.try_heights(Shape { ternary: !shape.ternary, ..shape }, height, &[1.0]),
                Round::Heights => self.try_heights(shape, height, FINE),
            }
        }
    }

    fn try_shape(&mut self, shape: Shape) {
        let shape = Shape { depth: shape.depth.min(self.layout.most_depth()), ..shape };
        if !self.tried.contains(&shape) {
            self.tried.push(shape);
            let work = u64::from(self.layout.band_rows()) * self.layout.positions(shape.words);
            let height = (work / USUAL_LANES).clamp((2 * shape.depth).into(), 512);
            self.try_heights(shape, height as u32, COARSE);
        }
    }

    fn try_heights(&mut self, shape: Shape, middle: u32, factors: &[f64]) {
        let rows = self.layout.band_rows();
        for factor in factors {
            // Strips are made equal, so that the last is not mostly beyond the band. A loop takes four rows.
            let strips = rows.div_ceil((f64::from(middle) * factor).clamp(2.0, MAX_HEIGHT) as u32);
            let plan = Plan { shape, height: rows.div_ceil(strips).next_multiple_of(4) };
            if !self.plans.contains(&plan) {
                self.plans.insert(0, plan);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The plans tried on a made-up card, and the one chosen.
    fn play(layout: Layout, seconds: impl Fn(Plan) -> f64) -> (Vec<Plan>, Plan) {
        let (mut trial, mut tried) =
            (Trial::new(layout, Shape { words: 2, depth: 8, ternary: true }), Vec::new());
        while let Some(plan) = trial.next() {
            tried.push(plan);
            trial.record(seconds(plan));
        }
        (tried, trial.best())
    }

    #[test]
    fn the_quickest_plan_is_found_in_a_few_dozen_tries() {
        let layout = Layout::new((1 << 15, 1 << 15), false, u64::MAX).unwrap();
        for (words, depth, ternary, height) in
            [(4, 8, true, 300.0), (2, 16, false, 90.0), (2, 4, false, 700.0)]
        {
            let shape = Shape { words, depth, ternary };
            let (tried, best) = play(layout, |Plan { shape: other, height: rows }| {
                let misses = [other.words != words, other.depth != depth, other.ternary != ternary];
                1.0 + 0.3 * misses.map(f64::from).iter().sum::<f64>()
                    + 0.1 * (f64::from(rows) / height).ln().abs()
            });
            assert_eq!(best.shape, shape);
            assert!((f64::from(best.height) / height - 1.0).abs() < 0.1 && tried.len() <= 50, "{best:?}");
        }
    }

    #[test]
    fn a_shape_that_cannot_run_is_tried_once_and_none_is_deeper_than_the_ghost_rows() {
        let layout = Layout::new((1000, 128), true, 20 * 16).unwrap();
        let (tried, best) = play(layout, |plan| if plan.shape.words == 4 { f64::INFINITY } else { 1.0 });
        assert_eq!((layout.ghost, best.shape.words), (5, 2));
        assert!(tried.iter().all(|plan| plan.shape.depth <= 5));
        assert_eq!(tried.iter().filter(|plan| plan.shape.words == 4).count(), 2);
    }
}
