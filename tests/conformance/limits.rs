//! What is refused, and that a refusal leaves the universe whole.

use lifewarp::{Engine, ErrorKind, Grid, Options, Simd, Universe};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::shapes::{BLINKER, GLIDER, at};
use crate::support::{FAST_ENGINES, Job, holds, sorted};

/// The message of a run that must fail with `kind`.
fn refusal(start: &Universe, steps: u128, options: &Options, kind: ErrorKind) -> String {
    let mut universe = start.clone();
    let error = universe.advance_with(steps, options).unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert_eq!(universe.generation(), start.generation());
    assert!(universe.cells().take(1000).eq(start.cells().take(1000)));
    error.to_string()
}

#[test]
fn an_engine_that_cannot_hold_a_grid_names_one_that_can() {
    let huge = Grid::walled(1_000_000_000, 1_000_000_000).unwrap();
    for (engine, grid, kind) in [
        (Engine::Naive, huge, ErrorKind::Memory),
        (Engine::Dense, huge, ErrorKind::Memory),
        (Engine::Dense, Grid::walled(i64::MAX as u64, i64::MAX as u64).unwrap(), ErrorKind::Memory),
        (Engine::Naive, Grid::INFINITE, ErrorKind::Unsupported),
        (Engine::Dense, Grid::INFINITE, ErrorKind::Unsupported),
        (Engine::HashLife, Grid::torus(64, 48).unwrap(), ErrorKind::Unsupported),
    ] {
        assert!(!holds(engine, &Universe::new(grid, []).unwrap()));
        let start = Universe::new(grid, at(GLIDER, 0, 0)).unwrap();
        let message = refusal(&start, 1, &Options::new().engine(engine), kind);
        assert!(message.contains("tiles"), "{message}");
    }
}

#[test]
fn a_dense_grid_too_large_is_refused_with_its_size() {
    let side = 1 << 20;
    let start = Universe::soup(Grid::walled(side, side).unwrap(), (side, side), 0.5, 0).unwrap();
    let message =
        refusal(&start, 1, &Options::new().engine(Engine::Dense).memory(1 << 30), ErrorKind::Memory);
    assert!(message.contains("needs at least 128G, and the memory limit is 1G"), "{message}");
}

#[test]
fn passing_the_memory_limit_is_an_error_on_every_engine() {
    let start = Universe::soup(Grid::walled(3000, 3000).unwrap(), (3000, 3000), 0.5, 0).unwrap();
    for engine in FAST_ENGINES.into_iter().chain([Engine::Naive, Engine::Count]) {
        refusal(&start, 9, &Options::new().engine(engine).memory(1 << 20), ErrorKind::Memory);
    }
}

#[test]
fn a_cell_may_reach_the_last_coordinate_but_not_pass_it() {
    let engines = [Engine::Count, Engine::Tiles, Engine::HashLife, Engine::Auto];
    let last = i64::MAX - 2;
    let job = Job::new(Grid::INFINITE, at(GLIDER, last - 10, 0), 40);
    job.expect(&engines, &sorted(at(GLIDER, last, 10)));
    let blinker = Job::new(Grid::INFINITE, at(BLINKER, i64::MIN, i64::MIN), 2);
    blinker.expect(&engines, &at(BLINKER, i64::MIN, i64::MIN));
    for engine in engines {
        refusal(&job.start, 44, &Options::new().engine(engine), ErrorKind::Limit);
        refusal(&blinker.start, 1, &Options::new().engine(engine), ErrorKind::Limit);
    }
    for engine in [Engine::HashLife, Engine::Auto] {
        refusal(&job.start, u128::MAX, &Options::new().engine(engine), ErrorKind::Limit);
    }
}

#[test]
fn the_generation_cannot_overflow() {
    let end = Job::new(Grid::INFINITE, at(BLINKER, 0, 0), u128::MAX).run(&Options::new());
    assert_eq!(end.generation(), u128::MAX);
    refusal(&end, 1, &Options::new(), ErrorKind::Limit);
}

#[test]
fn a_missing_instruction_set_is_refused() {
    let missing = [Simd::Neon, Simd::Avx2].into_iter().find(|level| !level.is_available()).unwrap();
    let start = Universe::new(Grid::INFINITE, at(BLINKER, 0, 0)).unwrap();
    assert!(refusal(&start, 1, &Options::new().simd(missing), ErrorKind::Unsupported).contains("scalar"));
}

#[test]
fn empty_grids_and_patterns_stay_empty() {
    let finite = [Grid::walled(0, 5), Grid::torus(5, 0), Grid::walled(9, 9), Grid::torus(8, 8)];
    for grid in finite.map(Result::unwrap).into_iter().chain(crate::VAST_GRIDS.then_some(Grid::INFINITE)) {
        Job::new(grid, Vec::new(), 1001).expect(&FAST_ENGINES, &[]);
    }
}

#[test]
#[should_panic = "nothing would be tested"]
fn a_job_that_no_engine_runs_fails_its_test() {
    Job::new(Grid::INFINITE, Vec::new(), 1).expect(&[Engine::Dense, Engine::Gpu], &[]);
}
