//! Seeded soups against methods that know nothing of parts.

use std::collections::HashMap;

use lifewarp::{Engine, Grid, Options, Rule, Run, Settled, Universe};

use super::{Cells, at, on, settle, settle_within};

/// Every generation from the universe's own.
pub fn generations(universe: Universe, engine: Engine) -> impl Iterator<Item = Cells> {
    let first = universe.generation();
    let mut run = Run::new(universe, &Options::new().engine(engine).threads(1)).unwrap();
    (first..).map(move |generation| {
        run.advance_to(generation).unwrap();
        run.universe().unwrap().cells().collect()
    })
}

/// A finite grid is settled just when it is in its cycle: the generation, the length and the population.
fn first_repeat(universe: &Universe, most_steps: usize) -> Option<(u128, u128, u128)> {
    let mut seen = HashMap::new();
    generations(universe.clone(), Engine::Naive).take(most_steps).zip(0..).find_map(|(cells, now)| {
        let population = cells.len() as u128;
        seen.insert(cells, now).map(|first| (first, now - first, population))
    })
}

/// Each apgcode is of something that lasts alone, and still lifes add up to the population.
fn check_census(settled: &Settled, rule: Rule) {
    for code in settled.census.keys() {
        let object = on(Grid::INFINITE, &[at(0, 0, code)]).with_rule(rule);
        let mut later = object.clone();
        later.advance(settled.period).unwrap();
        let shape = |universe: &Universe| -> Cells {
            let first = universe.cells().next().unwrap();
            universe.cells().map(|cell| (cell.0 - first.0, cell.1 - first.1)).collect()
        };
        assert_eq!(shape(&object), shape(&later), "{code}");
    }
    if settled.period == 1 && settled.displacement == Some((0, 0)) {
        let objects = settled.census.iter().chain(&settled.wall_census);
        let cells: u64 = objects.map(|(name, count)| at(0, 0, name).len() as u64 * count).sum();
        assert_eq!(u128::from(cells), settled.population, "{settled:?}");
    }
}

/// The seeds to try: more with `LIFEWARP_SOAK=FACTOR`.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("LIFEWARP_SOAK").map_or(1, |factor| factor.parse().unwrap())
}

fn check_finite(grid: fn(u64, u64) -> lifewarp::Result<Grid>) {
    let rules = ["B3/S23", "B3/S23", "B3/S23", "B36/S23", "B3678/S34678", "B36/S125", "B3/S12345", "B2/S"];
    let (mut compared, mut with_ships) = (0, 0);
    for seed in seeds(400) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let rule: Rule = rng.choice(rules).unwrap().parse().unwrap();
        let most_side = if rule.to_string() == "B2/S" { 6 } else { 24 };
        let size = (rng.u64(1..=most_side), rng.u64(1..=most_side));
        let soup = Universe::soup(grid(size.0, size.1).unwrap(), size, 0.4, seed).unwrap().with_rule(rule);
        let Some((lifespan, cycle, population)) = first_repeat(&soup, 5000) else { continue };
        let settled = settle_within(&soup, 5000).unwrap_or_else(|| panic!("seed {seed}"));
        assert_eq!((settled.lifespan, settled.population), (lifespan, population), "seed {seed}");
        if settled.census.keys().any(|code| code.starts_with("xq")) {
            with_ships += 1;
            assert!(settled.displacement != Some((0, 0)), "seed {seed}");
        } else {
            assert_eq!((settled.period, settled.displacement), (cycle, Some((0, 0))), "seed {seed}");
        }
        check_census(&settled, rule);
        compared += 1;
    }
    assert!(compared > 350, "{compared}");
    assert_eq!(with_ships > 0, grid(1, 1).unwrap() == Grid::torus(1, 1).unwrap());
}

#[test]
fn walled_soups_settle_when_their_cycle_starts() {
    check_finite(Grid::walled);
}

#[test]
fn soups_on_a_torus_settle_when_their_cycle_starts() {
    check_finite(Grid::torus);
}

#[test]
fn ships_on_a_torus_settle_when_their_cycle_starts() {
    let (mut at_once, mut later) = (0, 0);
    for seed in seeds(150) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let rows = rng.i64(12..32);
        let cols = if rng.bool() { rows } else { rng.i64(12..32) };
        let mut piece = || {
            let code = rng.choice(["xq4_153", "xq4_153", "xq4_6frc", "xs4_33", "xp2_7"]).unwrap();
            let (down, right) = (rng.choice([1, -1]).unwrap(), rng.choice([1, -1]).unwrap());
            let place =
                |(row, col): (i64, i64)| ((row * down).rem_euclid(rows), (col * right).rem_euclid(cols));
            at(rng.i64(0..rows), rng.i64(0..cols), code).into_iter().map(place).collect()
        };
        let pieces: Vec<Cells> = (0..2 + seed % 2).map(|_| piece()).collect();
        let universe = on(Grid::torus(rows as u64, cols as u64).unwrap(), &pieces);
        let (lifespan, _, population) = first_repeat(&universe, 50_000).unwrap();
        let settled = settle(&universe);
        assert_eq!((settled.lifespan, settled.population), (lifespan, population), "seed {seed}");
        assert!(settled.wall_census.is_empty() && 60 % settled.period == 0, "seed {seed}: {settled:?}");
        *if lifespan == 0 { &mut at_once } else { &mut later } += 1;
    }
    assert!(at_once > 10 && later > 10);
}

/// Long afterwards, a cell's place tells its velocity. Taking that flight back gives the settled pattern.
#[test]
fn open_soups_settle_when_they_last_differ_from_their_future() {
    const FLIGHT: i64 = 120_000;
    let back = |place: i64| (place + FLIGHT / 8).rem_euclid(FLIGHT / 4) - FLIGHT / 8;
    for seed in seeds(60) {
        let soup = Universe::soup(Grid::INFINITE, (7, 7), 0.5, seed).unwrap();
        let settled = settle(&soup);
        let mut future = soup.clone();
        future.advance(FLIGHT as u128).unwrap();
        let (mut lifespan, mut population) = (0, None);
        let pairs = generations(soup, Engine::Tiles).zip(generations(future, Engine::Tiles));
        for (generation, (cells, future)) in (0..settled.lifespan + 300).zip(pairs) {
            let is_settled = cells.len() == future.len() && {
                let mut expected: Cells = future.iter().map(|cell| (back(cell.0), back(cell.1))).collect();
                expected.sort_unstable();
                cells == expected
            };
            (lifespan, population) = if is_settled {
                (lifespan, population.or(Some(cells.len() as u128)))
            } else {
                (generation + 1, None)
            };
        }
        assert_eq!((settled.lifespan, Some(settled.population)), (lifespan, population), "seed {seed}");
        check_census(&settled, Rule::LIFE);
    }
}
