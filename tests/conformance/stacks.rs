//! Boards that share the lanes of a vector, and small patterns in a frame of their own.

use std::convert::Infallible;
use std::ops::ControlFlow;

use fastrand::Rng;
use lifewarp::frontend::Stack;
use lifewarp::{Engine, Grid, Options, Rule, Universe};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::draws::{self, FAMILIES};
use crate::support::{Job, LEVELS, finite_grids, soup};

fn rule(rng: &mut Rng, case: u64, may_have_b0: bool) -> Rule {
    let named = ["B3/S23", "B36/S23", "B3678/S34678"];
    let text = match case % (FAMILIES + 4) {
        family if family < FAMILIES => draws::rule(rng, family),
        other if other == FAMILIES && may_have_b0 => draws::rule_with_b0(rng, case / 7),
        other => named[other as usize % 3].into(),
    };
    text.parse().unwrap()
}

/// Every `stride`th board is compared with what `oracle` makes of it.
fn check_stack(
    rng: &mut Rng,
    (grid, rule): (Grid, Rule),
    stages: &[u128],
    (oracle, stride): (Engine, usize),
) {
    let (rows, cols) = grid.size().unwrap();
    let words = (rows * cols).div_ceil(64) as usize;
    let universe = |board: &[u64]| {
        let live = (0..rows * cols).filter(|bit| board[*bit as usize / 64] >> (bit % 64) & 1 == 1);
        Universe::new(grid, live.map(|bit| ((bit / cols) as i64, (bit % cols) as i64)))
            .unwrap()
            .with_rule(rule)
    };
    for &level in LEVELS.iter() {
        let options = Options::new().simd(level);
        let capacity = Stack::capacity(grid, rule, (1 << 20, 1), &options).unwrap();
        let count = rng.choice([1, 63, 65, capacity - 1, capacity]).unwrap();
        let mut boards = Vec::from_iter((0..count * words).map(|_| rng.u64(..)));
        let mut expected = Vec::from_iter(boards.chunks(words).rev().step_by(stride).map(universe));
        let mut stack = Stack::new(grid, rule, &options).unwrap();
        stack.load(&boards);
        for &steps in stages {
            let ControlFlow::Continue(()) =
                stack.advance(steps, || ControlFlow::<Infallible>::Continue(())).unwrap();
            stack.store(&mut boards);
            for (board, expected) in boards.chunks(words).rev().step_by(stride).zip(&mut expected) {
                expected.advance_with(steps, &Options::new().engine(oracle)).unwrap();
                assert!(
                    universe(board).cells().eq(expected.cells()),
                    "{level}, {count} boards of {expected:?}"
                );
            }
        }
    }
}

#[test]
fn brief_runs_of_stacks_agree_with_naive_on_every_finite_grid() {
    let (rng, mut case) = (&mut Rng::with_seed(1), 0);
    for size in [(1, 1), (1, 2), (2, 1), (3, 21), (8, 8), (5, 13), (16, 17), (9, 57), (32, 32)] {
        let surface = |kind| {
            Rule::parse_with_grid(&format!("B3/S23{}", draws::surface(rng, kind, size))).unwrap().1.unwrap()
        };
        for grid in Vec::from_iter((0..8).map(surface).chain(finite_grids(size.0, size.1))) {
            case += 1;
            let rule = rule(rng, case, true);
            check_stack(rng, (grid, rule), &[1, 0, 2], (Engine::Naive, 23));
        }
    }
}

#[test]
fn long_runs_of_stacks_skip_only_what_repeats() {
    let rng = &mut Rng::with_seed(2);
    for grid in finite_grids(9, 11) {
        check_stack(rng, (grid, Rule::LIFE), &[119, 120, 121, 500], (Engine::Naive, 5));
        check_stack(rng, (grid, Rule::LIFE), &[(1 << 100) + 7], (Engine::Auto, 1));
    }
    // Every board stays busy: the rule moves each cell on, and so has a period of 77.
    let moving = "MAPAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAD//////////////////////////////////////////w"
        .parse()
        .unwrap();
    check_stack(rng, (Grid::torus(7, 11).unwrap(), moving), &[1000, 10u128.pow(18)], (Engine::Auto, 7));
}

#[test]
fn brief_jobs_on_small_patterns_agree_with_count() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (rows, cols) = (
            rng.choice([1, 8, 9, 24, 25, 56, 57, 120, 121]).unwrap(),
            rng.choice([1, 3, 8, 20, 55, 56, 57]).unwrap(),
        );
        let side = rng.choice([131, 200, 1 << 40]).unwrap();
        let kind = rng.u64(..);
        let surface =
            Rule::parse_with_grid(&format!("B3/S23{}", draws::surface(rng, kind, (side, side)))).unwrap().1;
        let [walled, torus] = finite_grids(side, side);
        let grid = [Grid::INFINITE, walled, walled, torus, surface.unwrap()][rng.usize(..5)];
        let mut cells = Vec::new();
        for _ in 0..rng.choice([1, 1, 3]).unwrap() {
            let mut place = |length: u64| {
                let (room, gap) = ((side - length) as i64, rng.i64(0..10));
                [gap, room - gap, room / 2][rng.usize(..3)]
            };
            let corner = (place(rows), place(cols));
            cells.extend(soup(rng, corner, (rows, cols), 35));
        }
        let rule = if seed % 2 == 0 { Rule::LIFE } else { rule(rng, seed / 2, false) };
        let steps = rng.choice([1, 4, 11, 12, 13, 25, if rule == Rule::LIFE { 60 } else { 5 }]).unwrap();
        let job = Job::new(grid, cells, steps).under(rule).seeded(seed);
        job.expect(&[Engine::Auto], &job.cells_by(Engine::Count));
    }
}
