//! The conformance suite on the GPU engine, and what only that engine can get wrong. Every test needs an
//! adapter, and fails without one. `.ci/gpu` runs them with and without subgroups, and in small buffers.

#[path = "conformance/draws.rs"]
mod draws;
#[path = "conformance/facts.rs"]
mod facts;
#[path = "conformance/limits.rs"]
mod limits;
#[path = "conformance/random.rs"]
mod random;
#[expect(dead_code, reason = "some are for runs that only skipping time can finish")]
#[path = "conformance/shapes.rs"]
mod shapes;
#[path = "conformance/support.rs"]
mod support;
#[path = "conformance/surfaces.rs"]
mod surfaces;

use std::process::{Command, Output};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use fastrand::Rng;
use lifewarp::{Engine, ErrorKind, Grid, Options, Run, Universe};
use support::{Job, finite_grids, in_process as candidate, soup};

const FAST_ENGINES: [Engine; 1] = [Engine::Gpu];
/// Each takes a software adapter half a second to compile. A unit test checks far more of their circuits.
const RANDOM_RULES: u64 = 10;
/// The engine has a bit for every cell. That it refuses other grids is tested below.
const VAST_GRIDS: bool = false;

fn on_gpu() -> Options {
    Options::new().engine(Engine::Gpu)
}

#[test]
fn soups_run_until_they_settle() {
    let rng = &mut Rng::with_seed(0);
    for grid in finite_grids(77, 150) {
        let job = Job::new(grid, soup(rng, (0, 0), (77, 150), 35), 3001);
        job.expect(&FAST_ENGINES, &job.cells_by(Engine::Dense));
    }
}

#[test]
fn a_run_pauses_is_counted_and_goes_on() {
    let start = Universe::soup(Grid::torus(200, 333).unwrap(), (150, 300), 0.4, 1).unwrap();
    let by_dense = |steps| Job { start: start.clone(), steps, seed: 0 }.cells_by(Engine::Dense);
    let mut run = Run::new(start.clone(), &on_gpu()).unwrap();
    while run.generation() == 0 {
        assert!(!run.advance_towards(1 << 100, Duration::from_millis(20)).unwrap());
    }
    let (paused, progress) = (run.generation(), run.progress());
    assert_eq!((progress.engine, progress.population), (Engine::Gpu, Some(by_dense(paused).len() as u128)));
    assert!(run.universe().unwrap().cells().eq(by_dense(paused)));
    run.advance_to(paused + 50).unwrap();
    let mut run = run.stop_on(Arc::new(AtomicBool::new(true)));
    assert_eq!(run.advance_to(1 << 100).unwrap_err().kind(), ErrorKind::Stopped);
    assert!(run.into_universe().unwrap().cells().eq(by_dense(paused + 50)));
}

#[test]
fn every_form_of_pattern_is_loaded() {
    let grid = Grid::walled(100, 300).unwrap();
    let soup = Universe::soup(grid, (41, 70), 0.4, 2).unwrap();
    for engine in [Engine::Tiles, Engine::Dense, Engine::HashLife, Engine::Auto] {
        let start = Job { start: soup.clone(), steps: 9, seed: 0 }.run(&Options::new().engine(engine));
        Job { start, steps: 20, seed: 0 }.check();
    }
}

#[test]
fn a_grid_that_cannot_be_held_is_refused_with_its_size_and_a_way_out() {
    let (side, most) = (1 << 20, i64::MAX as u64);
    for (grid, kind, text) in [
        (Grid::walled(side, side), ErrorKind::Memory, "needs at least 128G"),
        (Grid::torus(most, most), ErrorKind::Memory, "needs at least"),
        (Ok(Grid::INFINITE), ErrorKind::Unsupported, "needs a finite grid"),
    ] {
        let mut universe = Universe::new(grid.unwrap(), [(0, 0)]).unwrap();
        let error = universe.advance_with(1, &on_gpu().memory(1 << 30)).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(text), "{error}");
        assert!(error.to_string().contains("tiles"), "{error}");
    }
}

/// The status and both outputs of the command on a soup.
fn lifewarp(args: &str, environment: &[(&str, &str)]) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lifewarp"));
    command.args("--soup 0.5 --to population".split(' ')).args(args.split(' '));
    let Output { status, stdout, stderr } = command.envs(environment.iter().copied()).output().unwrap();
    (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn a_missing_adapter_or_a_bad_setting_is_a_clear_error() {
    for (name, value, text) in [
        ("WGPU_BACKEND", "noop", "found no GPU"),
        ("LIFEWARP_GPU_ADAPTER", "none", "no adapter's name contains \"none\"; found "),
        ("LIFEWARP_GPU_SUBGROUPS", "maybe", "LIFEWARP_GPU_SUBGROUPS: expected 0 or 1"),
        ("LIFEWARP_GPU_BINDING", "3", "LIFEWARP_GPU_BINDING: expected at least 64 bytes"),
        ("LIFEWARP_GPU_BINDING", "64", "rows of 1000 cells need a buffer of 384 bytes"),
    ] {
        let (status, output, errors) = lifewarp("--grid 1000 -n 1 --engine gpu", &[(name, value)]);
        assert!(status == Some(1) && output.is_empty() && errors.contains(text), "{name}: {errors}");
    }
}

#[test]
fn the_settings_take_effect() {
    let settings = [("LIFEWARP_GPU_SUBGROUPS", "0"), ("LIFEWARP_GPU_BINDING", "2^12")];
    let (_, population, log) = lifewarp("--grid 256 -n 24 --engine gpu -vv", &settings);
    assert!(log.contains("in 6 buffers") && log.contains("in workgroup memory"), "{log}");
    assert_eq!(population, lifewarp("--grid 256 -n 24 --engine dense", &[]).1);
}

#[test]
#[ignore = "needs Mesa's software adapter, whose allocations a limit on address space can fail"]
fn a_failed_allocation_is_an_error_that_names_the_size() {
    let script = "ulimit -v 4000000; exec \"$0\" --soup 0.5 --grid 2^18 -n 1 --engine gpu --memory 1T";
    let mut command = Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_lifewarp")]).env("LIFEWARP_GPU_ADAPTER", "llvmpipe");
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{errors}");
    assert!(
        errors.contains("the grid needs 16.1G on the card") && errors.contains("out of memory"),
        "{errors}"
    );
}
