//! Long runs in which time is skipped, under rules that lack Life's symmetry or speed limit, and on unfolded grids.

use fastrand::Rng;
use lifewarp::{Engine, ErrorKind, Grid, Options, Rule, Universe};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::draws::{self, SURFACES};
use crate::support::{Cells, Job, sorted, soup};

const GLIDER: [(i64, i64); 5] = [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)];

fn on(rule_with_grid: &str, cells: impl IntoIterator<Item = (i64, i64)>) -> Universe {
    let (rule, grid) = Rule::parse_with_grid(rule_with_grid).unwrap();
    Universe::new(grid.unwrap_or(Grid::INFINITE), cells).unwrap().with_rule(rule)
}

fn later(universe: &Universe, steps: u128) -> Cells {
    Job { start: universe.clone(), steps, seed: 0 }.cells_by(Engine::Auto)
}

/// Life, except that a lone cell flies at the speed of light in this direction. Neighbours count from the north-west.
fn with_photons(from: usize) -> String {
    let next = |cells: usize| match (cells & !16).count_ones() {
        _ if cells == 256 >> from => true,
        count => count == 3 || count == 2 && cells & 16 != 0,
    };
    let digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digit = |place: usize| {
        (6 * place..6 * place + 6).fold(0, |all, bit| 2 * all + usize::from(bit < 512 && next(bit)))
    };
    "MAP".chars().chain((0..86).map(|place| char::from(digits[digit(place)]))).collect()
}

#[test]
fn scattered_parts_under_rules_without_symmetry() {
    for seed in 0..72 {
        let rng = &mut Rng::with_seed(seed);
        let others = ["B2/S34H", "B2-a/S12", "B3/S2-i34q", "B2e3ai4ar/S23-a4a", "MAPAAD//w"];
        let rule = match seed % 2 {
            0 => with_photons(rng.choice([0, 1, 2, 3, 5, 6, 7, 8]).unwrap()),
            _ => rng.choice(others).unwrap().into(),
        };
        let (side, kind) = (rng.u64(200..900), rng.u64(..8));
        let suffix = match seed / 2 % 4 {
            0 => String::new(),
            1 => format!(":P{side},{}", side + 7),
            2 => format!(":T{side},{}", side + 7),
            _ => draws::surface(rng, kind, (side + 2, side + 2)),
        };
        let mut cells = Vec::new();
        for _ in 0..12 {
            let (corner, width) = ((rng.i64(0..side as i64 - 5), rng.i64(0..side as i64 - 5)), rng.u64(1..5));
            cells.extend(soup(rng, corner, (width, width), 70));
        }
        // Some of these rules fill the plane, so a first few steps say how far it is cheap to go.
        let start = on(&(rule + &suffix), cells);
        let steps = if later(&start, 200).len() < 400 { rng.u128(1000..2500) } else { 200 };
        let job = Job { start, steps, seed };
        job.expect(&[Engine::Auto], &job.cells_by(Engine::Tiles));
    }
}

#[test]
fn a_ship_at_the_speed_of_light_goes_only_its_own_way() {
    let far = 1 << 60;
    for from in [0, 1, 2, 3, 5, 6, 7, 8] {
        let way = (1 - from as i64 / 3, 1 - from as i64 % 3);
        assert_eq!(later(&on(&with_photons(from), [(0, 0)]), far as u128), [(way.0 * far, way.1 * far)]);
    }
}

#[test]
fn a_whole_state_that_repeats_jumps_to_the_end() {
    for seed in 0..48 {
        let rng = &mut Rng::with_seed(seed);
        let size = (rng.u64(5..24), rng.u64(5..24));
        let rule = ["B3/S23", "B2/S34H", "B0123478/S01234678"][seed as usize / 8 % 3];
        let empty = on(&(rule.to_owned() + &draws::surface(rng, seed % 8, size)), []);
        let cells = soup(rng, (0, 0), empty.grid().size().unwrap(), 40);
        let mut universe = Universe::new(empty.grid(), cells).unwrap().with_rule(empty.rule());
        let (steps, naive) = (rng.u128(1 << 100..), Options::new().engine(Engine::Naive));
        let (found, mut states) = (later(&universe, steps), Vec::<Cells>::new());
        let first = loop {
            let cells = universe.cells().collect();
            if let Some(first) = states.iter().position(|old| *old == cells) {
                break first;
            }
            states.push(cells);
            universe.advance_with(1, &naive).unwrap();
        };
        let phase = (steps - first as u128) % (states.len() - first) as u128;
        assert!(found == states[first + phase as usize], "seed {seed}: {universe:?}");
    }
}

#[test]
fn a_glider_laps_vast_surfaces() {
    let side = 1_000_000_000;
    let start = GLIDER.map(|(row, col)| (row + 5000, col + 123_456));
    // It goes a cell in four steps, and no way round any of these is longer than four sides.
    for suffix in [":K#*,#", ":K#,#*+1", ":C#,#", ":S#"] {
        let universe = on(&format!("Life{}", suffix.replace('#', &side.to_string())), start);
        assert_eq!(later(&universe, 16 * side * 1_000_000_007), start, "{suffix}");
    }
    let mirrored = start.map(|(row, col)| (row, side as i64 - 1 - col));
    assert_eq!(later(&on(&format!("Life:K{side}*,{side}"), start), 4 * side), sorted(mirrored.into()));
    // Leaving by the bottom edge, it comes in seven columns further right.
    assert_eq!(
        later(&on(&format!("Life:T{side}+7,{side}"), start), 12 * side),
        start.map(|(row, col)| (row, col + 21))
    );
}

#[test]
fn a_ship_flies_along_an_infinite_side() {
    let laps = 1 << 55;
    for rows in [5, 20, 64, 1001] {
        let moved = GLIDER.map(|(row, col)| (row, col + rows * (laps >> 10)));
        assert_eq!(later(&on(&format!("Life:T0,{rows}"), GLIDER), 4 * (rows * (laps >> 10)) as u128), moved);
    }
    let ship = [(3, 0), (3, 3), (4, 4), (5, 0), (5, 4), (6, 1), (6, 2), (6, 3), (6, 4)];
    let block = [(0, -9), (0, -8), (1, -9), (1, -8)];
    for suffix in [":P0,12", ":T0,12", ":T0,16", ":T0,300"] {
        let mut universe = on(&format!("Life{suffix}"), ship);
        assert_eq!(later(&universe, 2 * laps as u128), ship.map(|(row, col)| (row, col + laps)), "{suffix}");
        assert_eq!(universe.advance(1 << 70).unwrap_err().kind(), ErrorKind::Limit, "{suffix}");
        let both = sorted(ship.iter().map(|&(row, col)| (row, col + laps)).chain(block).collect());
        assert_eq!(
            later(&on(&format!("Life{suffix}"), ship.into_iter().chain(block)), 2 * laps as u128),
            both,
            "{suffix}"
        );
    }
}

#[test]
fn ash_round_a_tube_is_skipped_while_ships_leave_or_come() {
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let (width, distance) = (rng.u64(9..60), rng.i64(3000..9000));
        let mut cells = soup(rng, (0, 0), (width, 150), 40);
        cells.extend(
            [-distance, distance].into_iter().flat_map(|left| GLIDER.map(|(row, col)| (row, col + left))),
        );
        let start = match seed % 2 {
            0 => on(&format!("Life:T0,{width}"), cells),
            _ => on(&format!("Life:T{width},0"), cells.into_iter().map(|(row, col)| (col, row))),
        };
        // Calls this short skip nothing.
        let mut stepped = start.clone();
        (0..600).for_each(|_| stepped.advance(101).unwrap());
        assert!(stepped.cells().eq(later(&start, 60_600)), "seed {seed}");
        let periods = 120 * u128::from(width) * 1_000_000_000;
        assert_eq!(later(&start, 60_600 + periods).len() as u128, stepped.population(), "seed {seed}");
    }
}

#[test]
fn many_calls_give_what_one_does() {
    for seed in 0..2 * SURFACES {
        let rng = &mut Rng::with_seed(seed);
        let rule = if seed < SURFACES { "B3/S23" } else { "B2/S34H" }.to_owned()
            + &draws::surface(rng, seed, (300, 280));
        let mut universe = on(
            &rule,
            soup(rng, (100, 100), (20, 20), 40).into_iter().chain(GLIDER.map(|c| (c.0 + 200, c.1 + 150))),
        );
        let expected = Job { start: universe.clone(), steps: 1500, seed }.cells_by(Engine::Count);
        while universe.generation() < 1500 {
            universe.advance(rng.u128(0..200).min(1500 - universe.generation())).unwrap();
        }
        assert!(universe.cells().eq(expected), "seed {seed}");
    }
}

#[test]
fn b0_runs_on_vast_grids() {
    // Under this rule a full grid stays full.
    let side = 1_u64 << 40;
    let mut universe = on(&format!("B0123478/S01234678:T{side},{side}"), []);
    universe.advance(1 << 90).unwrap();
    assert_eq!(universe.population(), 1 << 80);
    let mut universe = on("B0/S:P1000000007,1000000000", [(5, 5)]);
    universe.advance(1_000_001).unwrap();
    assert_eq!(universe.population(), 1_000_000_007 * 1_000_000_000 - 9);
    assert_eq!(on("B0/S", []).advance(1).unwrap_err().kind(), ErrorKind::Unsupported);
}
