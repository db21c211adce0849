//! A `Run` that is paused, stopped and looked at gives the cells of one that is not.

use std::time::Duration;

use fastrand::Rng;
use lifewarp::{Engine, ErrorKind, Grid, Options, Run, Universe};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::support::{Cells, FAST_ENGINES, Job, finite_grids, holders, soup};

fn cells(universe: &Universe) -> Cells {
    universe.cells().collect()
}

/// Soups too far apart to meet.
fn islands(rng: &mut Rng, count: i64) -> Universe {
    let cells: Cells = (0..count).flat_map(|i| soup(rng, (i << 32, i << 31), (16, 16), 45)).collect();
    Universe::new(Grid::walled(1 << 50, 1 << 50).unwrap(), cells).unwrap()
}

#[test]
fn every_look_on_the_way_is_exact() {
    for seed in 0..18 {
        let rng = &mut Rng::with_seed(seed);
        let start = match seed % 3 {
            0 => islands(rng, 6),
            1 => Universe::soup(finite_grids(64, 128)[rng.usize(..2)], (64, 128), 0.4, seed).unwrap(),
            _ => Universe::soup(Grid::INFINITE, (20, 20), 0.4, seed).unwrap(),
        };
        for engine in holders(&FAST_ENGINES, &start) {
            let mut run = Run::new(start.clone(), &Options::new().engine(engine)).unwrap();
            run = run.expecting(rng.choice([0, 5000, u128::MAX]).unwrap());
            let (mut expected, mut furthest_goal) = (start.clone(), 0);
            for _ in 0..6 {
                // A goal that is not reached may be followed by a nearer one.
                let goal = run.generation() + rng.choice([0, 1, 7, 300, 2000]).unwrap();
                let time = rng.choice([Duration::ZERO, Duration::from_micros(100), Duration::MAX]).unwrap();
                let arrived = run.advance_towards(goal, time).unwrap();
                assert_eq!(arrived, run.generation() == goal);
                furthest_goal = goal.max(furthest_goal);
                assert!((run.generation()..=furthest_goal).contains(&run.progress().generation));
                let steps = run.generation() - expected.generation();
                expected.advance_with(steps, &Options::new().engine(Engine::Tiles)).unwrap();
                let summary = run.summary().unwrap();
                assert_eq!(
                    (summary.population, summary.bounding_box),
                    (expected.population(), expected.bounding_box())
                );
                assert_eq!(cells(&run.universe().unwrap()), cells(&expected), "seed {seed}, {engine}");
            }
        }
    }
}

/// It needs a second thread.
#[cfg(not(target_family = "wasm"))]
#[test]
fn a_flag_that_comes_and_goes_changes_nothing() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    let start = Universe::soup(Grid::walled(1024, 1024).unwrap(), (1024, 1024), 0.4, 1).unwrap();
    let job = Job { start, steps: 100, seed: 1 };
    let expected = job.cells_by(Engine::Dense);
    for engine in FAST_ENGINES {
        let (flag, over) = (Arc::new(AtomicBool::new(true)), AtomicBool::new(false));
        let mut run =
            Run::new(job.start.clone(), &Options::new().engine(engine)).unwrap().stop_on(flag.clone());
        assert_eq!(
            (run.advance_to(job.steps).unwrap_err().kind(), run.generation()),
            (ErrorKind::Stopped, 0)
        );
        std::thread::scope(|scope| {
            scope.spawn(|| {
                // The pauses grow, so that work which is lost on a stop gets done in the end.
                for pause in
                    (0..).map(|i| Duration::from_micros(50 << (i / 4))).take_while(|_| !over.load(Relaxed))
                {
                    flag.store(!flag.load(Relaxed), Relaxed);
                    std::thread::sleep(pause);
                }
            });
            while run.advance_to(job.steps).is_err_and(|error| error.kind() == ErrorKind::Stopped) {
                std::thread::yield_now();
            }
            over.store(true, Relaxed);
        });
        assert_eq!(cells(&run.into_universe().unwrap()), expected, "{engine}");
    }
}

#[test]
fn with_a_lag_far_clusters_have_whole_states_on_the_way() {
    let job = Job { start: islands(&mut Rng::with_seed(0), 200), steps: 100_000, seed: 0 };
    let mut run = Run::new(job.start.clone(), &Options::new()).unwrap().max_lag(Duration::from_micros(100));
    let mut midway = None;
    while !run.advance_towards(job.steps, Duration::from_micros(200)).unwrap() {
        if midway.is_none() && run.generation() > 0 {
            midway = Some(run.universe().unwrap());
        }
    }
    let midway = midway.expect("a state between the first and the last");
    assert_eq!(cells(&midway), Job { steps: midway.generation(), ..job.clone() }.cells_by(Engine::Tiles));
    assert_eq!(cells(&run.into_universe().unwrap()), job.cells_by(Engine::Auto));
}

#[test]
fn progress_counts_the_cells() {
    let grid = Grid::walled(100, 100).unwrap();
    for engine in FAST_ENGINES {
        let blocks =
            (0..20).flat_map(|i| [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(r, c)| (4 * i + r, 4 * i + c)));
        let mut run = Run::new(Universe::new(grid, blocks).unwrap(), &Options::new().engine(engine)).unwrap();
        run.advance_to(1000).unwrap();
        let progress = run.progress();
        assert_eq!((progress.generation, progress.population), (1000, Some(80)), "{engine}");
        assert!(progress.engine != Engine::Auto && (engine == Engine::Auto || progress.engine == engine));
    }
}

#[test]
fn a_past_goal_does_no_harm_and_a_failure_is_final() {
    let start = Universe::new(Grid::INFINITE, [(0, 0), (0, 1), (0, 2)]).unwrap();
    let mut run = Run::new(start.clone(), &Options::new()).unwrap();
    run.advance_to(5).unwrap();
    assert_eq!(run.advance_to(4).unwrap_err().kind(), ErrorKind::Input);
    run.advance_to(6).unwrap();

    let mut run = Run::new(start, &Options::new().engine(Engine::Dense)).unwrap();
    assert_eq!(run.advance_to(1).unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(run.universe().unwrap_err().kind(), ErrorKind::Unsupported);
}
