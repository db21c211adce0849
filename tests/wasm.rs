//! The library as WebAssembly, where there is no thread, file or virtual memory. `.ci/wasm` runs these in Node.

use std::time::Duration;

use lifewarp::{Engine, ErrorKind, Format, Grid, Options, Reader, Run, Universe};
use wasm_bindgen_test::wasm_bindgen_test;

fn gun() -> Universe {
    Reader::new().read(&include_bytes!("../examples/gun.rle")[..]).unwrap().universe
}

#[wasm_bindgen_test]
fn the_main_job_is_read_stepped_and_written() {
    let mut input = Reader::new().read(&include_bytes!("../examples/job.txt")[..]).unwrap();
    input.universe.advance(input.steps.unwrap()).unwrap();
    let mut printed = Vec::new();
    input.universe.write(Format::Pairs, &mut printed).unwrap();
    assert_eq!(printed, b"1 1\n1 2\n");
}

/// Large enough that dense's arrays would be mapped, and that HashLife's store must grow several times.
#[wasm_bindgen_test]
fn every_engine_agrees_with_naive() {
    for grid in [Grid::walled(700, 901), Grid::torus(512, 1024)].map(Result::unwrap) {
        let after = |engine| {
            let mut soup = Universe::soup(grid, grid.size().unwrap(), 0.4, 1).unwrap();
            soup.advance_with(37, &Options::new().engine(engine).threads(2)).unwrap();
            soup
        };
        let expected = after(Engine::Naive);
        for engine in [Engine::Auto, Engine::Tiles, Engine::Dense, Engine::HashLife] {
            assert!(after(engine) == expected, "{engine} on {grid:?}");
        }
    }
}

#[wasm_bindgen_test]
fn time_is_skipped_on_a_vast_grid() {
    let mut on_plane = gun();
    on_plane.advance(30 << 40).unwrap();
    assert_eq!(on_plane.population(), 36 + (5 << 40));

    let glider = [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)];
    let mut walled = Universe::new(Grid::walled(1 << 40, 1 << 40).unwrap(), glider).unwrap();
    walled.advance(1 << 50).unwrap();
    let last = (1 << 40) - 1;
    assert!(walled.cells().eq([(last - 1, last - 1), (last - 1, last), (last, last - 1), (last, last)]));
}

#[wasm_bindgen_test]
fn a_run_pauses_by_the_hosts_clock() {
    let mut run = Run::new(gun(), &Options::new().engine(Engine::Tiles)).unwrap();
    while run.generation() == 0 {
        assert!(!run.advance_towards(1 << 60, Duration::from_millis(20)).unwrap());
    }
    assert!(run.progress().population >= Some(36));
}

#[wasm_bindgen_test]
fn a_pattern_settles_and_a_checkpoint_reads_back() {
    let r_pentomino = Universe::new(Grid::INFINITE, [(0, 1), (0, 2), (1, 0), (1, 1), (2, 1)]).unwrap();
    assert_eq!(r_pentomino.settle(10_000).unwrap().unwrap().lifespan, 1103);
    let mut bytes = Vec::new();
    gun().write(Format::Checkpoint, &mut bytes).unwrap();
    assert!(Reader::new().read(&bytes[..]).unwrap().universe == gun());
}

#[wasm_bindgen_test]
fn a_bitmap_too_wide_for_32_bits_is_refused() {
    let grid = Grid::walled(2, 3_000_000_000).unwrap();
    assert_eq!(Universe::soup(grid, (1, 3_000_000_000), 0.5, 1).unwrap_err().kind(), ErrorKind::Limit);
    let outcome = Universe::new(grid, [(1, 2_999_999_999)]).unwrap().write(Format::Pbm, std::io::sink());
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Limit);
}

#[wasm_bindgen_test]
fn dense_takes_more_cells_than_32_bits_can_count() {
    let (rows, cols) = (65_600, 66_000);
    let blinker = |row, col, [down, right]: [i64; 2]| [-1, 0, 1].map(|i| (row + i * down, col + i * right));
    let both = |way| [blinker(1, 1, way), blinker(rows - 2, cols - 2, way)].concat();
    let mut universe = Universe::new(Grid::walled(rows as u64, cols as u64).unwrap(), both([0, 1])).unwrap();
    universe.advance_with(1, &Options::new().engine(Engine::Dense)).unwrap();
    assert!(universe.cells().eq(both([1, 0])));
}
