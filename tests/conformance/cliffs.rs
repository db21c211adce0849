//! Jobs that end only if the planner finds the right method: on any torus, and in little memory.

use fastrand::Rng;
use lifewarp::{Engine, ErrorKind, Grid, Options};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::shapes::{GLIDER, GOSPER_GUN, LIGHTWEIGHT_SHIP, at};
use crate::support::{Cells, Job, sorted, soup};

#[test]
fn a_lone_ship_laps_a_torus_of_any_size() {
    for (rows, cols) in [(127, 130), (128, 129), (129, 128), (255, 257), (1000, 1001)] {
        for (ship, corner) in [(GLIDER, 5), (LIGHTWEIGHT_SHIP, 5), (GLIDER, -1)] {
            let wrap = |(row, col): (i64, i64)| (row.rem_euclid(rows), col.rem_euclid(cols));
            let cells: Cells = at(ship, corner, corner).into_iter().map(wrap).collect();
            let (grid, lap) = (Grid::torus(rows as u64, cols as u64).unwrap(), 4 * (rows * cols) as u128);
            let expected = Job::new(grid, cells.clone(), 2007).cells_by(Engine::Count);
            Job::new(grid, cells, 10u128.pow(30) / lap * lap + 2007).expect(&[Engine::Auto], &expected);
        }
    }
}

#[test]
fn a_gun_on_a_vast_torus_is_on_the_plane_until_its_stream_comes_round() {
    let side = 1_000_000_007;
    let wrap = |(row, col): (i64, i64)| (row.rem_euclid(side), col.rem_euclid(side));
    let torus = Grid::torus(side as u64, side as u64).unwrap();
    for corner in [side / 2 - 5, side - 1000, -5] {
        let start = Job::new(torus, at(GOSPER_GUN, corner, corner).into_iter().map(wrap).collect(), 30 << 26);
        assert_eq!(start.run(&Options::new()).population(), 36 + (5 << 26));
        let on_plane =
            Job::new(Grid::INFINITE, at(GOSPER_GUN, corner, corner), 300_001).cells_by(Engine::HashLife);
        Job { steps: 300_001, ..start }
            .expect(&[Engine::Auto], &sorted(on_plane.into_iter().map(wrap).collect()));
    }
    let round_and_round = Job::new(Grid::torus(1500, 1511).unwrap(), at(GOSPER_GUN, 3, 3), 40_000);
    round_and_round.expect(&[Engine::Auto], &round_and_round.cells_by(Engine::Tiles));
}

#[test]
fn little_memory_gives_the_cells_or_an_error() {
    let guns = [at(GOSPER_GUN, 3, 3), at(GOSPER_GUN, 500, 40)].concat();
    let crowd = soup(&mut Rng::with_seed(0), (0, 0), (100, 100), 40);
    for job in
        [Job::new(Grid::walled(3000, 3100).unwrap(), guns, 1 << 30), Job::new(Grid::INFINITE, crowd, 20_000)]
    {
        let expected = job.run(&Options::new());
        for (engine, kibibytes) in [Engine::HashLife, Engine::Auto]
            .into_iter()
            .flat_map(|engine| [8, 200, 1000].map(|size| (engine, size)))
        {
            let mut end = job.start.clone();
            match end.advance_with(job.steps, &Options::new().engine(engine).memory(kibibytes << 10)) {
                Ok(()) => assert!(end == expected && kibibytes > 8, "{engine} in {kibibytes}K"),
                Err(error) => assert!(error.kind() == ErrorKind::Memory && kibibytes < 1000, "{error}"),
            }
        }
    }
}
