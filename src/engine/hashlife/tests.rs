use std::time::Duration;

use fastrand::Rng;

use super::*;
use crate::Rule;
use crate::engine::testing::{Bench, after, finite_grid, pattern_of, soup};
use crate::simd::Platform;
use crate::sys::Memory;

#[test]
fn constant_collection_changes_nothing() {
    let mut dropped = 0;
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let grid = match seed % 3 {
            0 => Grid::INFINITE,
            1 => finite_grid(rng, (64, 128)),
            _ => Grid::walled(rng.u64(50..90), rng.u64(50..90)).unwrap(),
        };
        let mut bench = Bench::new(grid, Rule::LIFE, rng.choice(Platform::all()).unwrap(), rng.usize(1..=5));
        bench.memory = Memory::new(Some(if seed % 2 == 0 { 40 << 10 } else { 400 << 10 }));
        let (cells, steps) = (soup(rng, (0, 0), (50, 50)), rng.u128(700..1500));
        let mut engine = HashLife::new(&pattern_of(&cells), bench.context()).unwrap();
        engine.nodes_before_help = 1 << 10;
        assert_eq!(after(&mut engine, steps), bench.expected(&cells, steps), "seed {seed}");
        dropped += engine.store.dropped / engine.store.capacity;
    }
    assert!(dropped > 50, "only {dropped} stores' worth were collected");
}

#[test]
fn threads_share_a_store_that_is_collected() {
    let rng = &mut Rng::with_seed(1);
    let cells = soup(rng, (0, 0), (100, 990));
    let mut bench = Bench::new(Grid::walled(100, 990).unwrap(), Rule::LIFE, Platform::best(), 4);
    bench.memory = Memory::new(Some(1 << 20));
    let mut engine = HashLife::new(&pattern_of(&cells), bench.context()).unwrap();
    engine.nodes_before_help = 1 << 10;
    assert_eq!(after(&mut engine, 1001), bench.expected(&cells, 1001));
    assert!(engine.scratches.len() > 1 && engine.store.dropped > engine.store.capacity);
}

#[test]
fn a_jump_given_up_leaves_a_valid_state_and_is_resumed() {
    let rng = &mut Rng::with_seed(2);
    let cells = soup(rng, (0, 0), (100, 100));
    let bench = Bench::new(Grid::walled(100, 100).unwrap(), Rule::LIFE, Platform::best(), 2);
    let mut engine = HashLife::new(&pattern_of(&cells), bench.context()).unwrap();
    let spent = Budget::UNLIMITED.lasting(Duration::ZERO);
    assert_eq!(engine.advance(300, spent).unwrap(), 0);
    assert_eq!(after(&mut engine, 0), cells);
    let taken = (0..10_000).fold(0, |taken, _| taken + engine.advance(300 - taken, spent).unwrap());
    assert_eq!(taken, 300);
    assert_eq!(after(&mut engine, 0), bench.expected(&cells, 300));
}

#[test]
fn one_step_size_keeps_the_work_of_another() {
    let cells = soup(&mut Rng::with_seed(3), (0, 0), (40, 40));
    let bench = Bench::new(Grid::INFINITE, Rule::LIFE, Platform::best(), 1);
    let mut engine = HashLife::new(&pattern_of(&cells), bench.context()).unwrap();
    let start = engine.root;
    engine.advance(1024, Budget::UNLIMITED).unwrap();
    let first = engine.scratches[0].solved;
    (engine.root, engine.period, engine.anchor) = (start, None, None);
    assert_eq!(after(&mut engine, 1001), bench.expected(&cells, 1001));
    assert!(engine.scratches[0].solved - first < first / 4);
}

#[test]
fn calls_from_an_anchor_agree_with_naive() {
    let mut anchored = 0;
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let grid = if seed % 3 == 0 { Grid::INFINITE } else { finite_grid(rng, (256, 512)) };
        let mut bench = Bench::new(grid, Rule::LIFE, Platform::best(), rng.usize(1..=2));
        // With the limit, collections drop the anchor in the middle of jumps.
        bench.memory = Memory::new((seed % 2 == 0).then_some(200 << 10));
        let mut cells = soup(rng, (0, 0), (40, 40));
        let mut engine = HashLife::new(&pattern_of(&cells), bench.context()).unwrap();
        engine.nodes_before_anchor = 0;
        for call in 0..12 {
            let steps = if call == 8 { 64 } else { rng.u128(32..60) * 2 + 1 };
            cells = bench.expected(&cells, steps);
            assert_eq!(after(&mut engine, steps), cells, "seed {seed}, call {call}");
            anchored += usize::from(engine.anchor.is_some_and(|anchor| anchor.lag > steps));
        }
    }
    assert!(anchored > 20, "only {anchored} calls jumped from an anchor");
}

#[test]
fn short_steps_are_forgotten_before_their_numbers_are_used_again() {
    let bench = Bench::new(Grid::INFINITE, Rule::LIFE, Platform::best(), 1);
    let glider = [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)];
    let mut engine = HashLife::new(&pattern_of(&glider), bench.context()).unwrap();
    let (rng, mut generation) = (&mut Rng::with_seed(4), 0);
    for _ in 0..500 {
        let steps = rng.i64(1..1 << 20);
        generation += steps;
        let phase = bench.expected(&glider, generation as u128 % 4).into_iter();
        let expected: Vec<_> = phase.map(|(row, col)| (row + generation / 4, col + generation / 4)).collect();
        assert_eq!(after(&mut engine, steps as u128), expected);
        assert!(
            engine.short_steps.len() <= engine.store.capacity / NODES_PER_SHORT_STEP + 2 * MIN_SHORT_STEPS
        );
    }
}

#[test]
fn a_period_is_found_across_many_short_budgets() {
    let rule = "B1357/S1357".parse().unwrap();
    let bench = Bench::new(Grid::walled(1, 22).unwrap(), rule, Platform::best(), 1);
    let mut engine = HashLife::new(&pattern_of(&[(0, 2), (0, 3)]), bench.context()).unwrap();
    let (steps, spent) = (10u128.pow(18), Budget::UNLIMITED.lasting(Duration::ZERO));
    assert_eq!((0..100_000).fold(0, |taken, _| taken + engine.advance(steps - taken, spent).unwrap()), steps);
    let period = engine.period.unwrap();
    assert_eq!(after(&mut engine, 0), bench.expected(&[(0, 2), (0, 3)], steps % period + period));
}
