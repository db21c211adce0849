//! Guns and their streams, against HashLife.

use super::*;

const GOSPER_GUN: &str = "........................O/......................O.O/............OO......OO............OO/\
    ...........O...O....OO............OO/OO........O.....O...OO/OO........O...O.OO....O.O/\
    ..........O.....O.......O/...........O...O/............OO";
/// Period 120, with two streams.
const SIMKIN_GUN: &str = "OO.....OO/OO.....OO//....OO/....OO/////......................OO.OO/.....................O.....O/\
    .....................O......O..OO/.....................OOO...O...OO/..........................O";
const EATER: &str = "OO/O.O/..O/..OO";

/// Compares after each stage, and returns the most machines that there were.
fn check_stages(bench: &Bench, cells: &[(i64, i64)], stages: &[u128], case: &str) -> usize {
    let (knowledge, start) = (Knowledge::default(), pattern_of(cells));
    let mut parts = Parts::new(&start, Setting::new(bench.context(), &knowledge)).unwrap();
    let mut reference: Box<dyn Stepper> = match HashLife::new(&start, bench.context()) {
        Ok(hashlife) => Box::new(hashlife),
        Err(_) => Box::new(Tiles::new(&start, bench.context()).unwrap()),
    };
    let mut machines = 0;
    for (stage, &steps) in stages.iter().enumerate() {
        let [ours, theirs] = [&mut parts as &mut dyn Stepper, &mut *reference].map(|stepper| {
            assert_eq!(stepper.advance(steps, Budget::UNLIMITED).unwrap(), steps, "{case}");
            stepper.pattern().unwrap()
        });
        assert!(ours.has_same_cells(&theirs), "{case}, stage {stage} of {stages:?}");
        machines = machines
            .max(parts.store.things.iter().filter(|(_, body)| matches!(body, Body::Machine(_))).count());
    }
    machines
}

#[test]
fn a_gun_is_a_formula_however_long_its_stream() {
    for gun in [GOSPER_GUN, SIMKIN_GUN] {
        let stages = [100_001, 10u128.pow(16) + 17, 1, 2];
        assert_eq!(check_stages(&life(Grid::INFINITE), &place(gun, 0, (-5, 3), (-1, 1)), &stages, gun), 1);
    }
}

#[test]
fn a_stream_into_an_eater_repeats_for_ever() {
    let (bench, far) = (life(Grid::INFINITE), 1 << 40);
    let cells = [place(GOSPER_GUN, 0, (0, 0), (1, 1)), place(EATER, 0, (far, far + 14), (1, 1))].concat();
    assert_eq!(check_stages(&bench, &cells, &[1 << 43, 1 << 100, u128::MAX >> 1, 7], "an eater"), 2);
}

#[test]
fn a_ship_crosses_a_stream_at_every_phase() {
    let (bench, mut passes) = (life(Grid::INFINITE), 0);
    for (gun, period) in [(GOSPER_GUN, 30), (SIMKIN_GUN, 120)] {
        let gun = place(gun, 0, (0, 0), (1, 1));
        let alone = after(&mut HashLife::new(&pattern_of(&gun), bench.context()).unwrap(), 30_000);
        let (row, col) = alone[alone.len() - 1];
        for (delay, side) in (0..period).flat_map(|delay| [(delay, 0), (delay, 1)]) {
            let (distance, heading) = (6000 + delay / 4, (-row.signum(), col.signum()));
            let corner = (row / 10 - heading.0 * distance + side, col / 10 - heading.1 * distance);
            let cells = [gun.clone(), place(GLIDER, 3 - delay as u128 % 4, corner, heading)].concat();
            assert!(
                check_stages(&bench, &cells, &[20_000, 10_000], &format!("period {period}, delay {delay}"))
                    > 0
            );
            passes += usize::from(run(&bench, &cells, &[30_000], USUAL_PATIENCE).0.len() == alone.len() + 5);
        }
    }
    assert!((50..280).contains(&passes), "{passes} ships passed");
}

#[test]
fn a_stream_grazes_still_lifes_and_oncoming_ships_on_every_near_lane() {
    let (bench, gun) = (life(Grid::INFINITE), place(GOSPER_GUN, 0, (0, 0), (1, 1)));
    for (lane, phase) in (-14..=14).flat_map(|lane| (0..4).map(move |phase| (lane, phase))) {
        let beside = |shape, distance, lane| place(shape, phase, (distance, distance + 14 + lane), (-1, -1));
        let others = [
            beside(["OO/OO", BLINKER][phase as usize % 2], 600, lane),
            beside(GLIDER, 1500, lane),
            // All three lanes are near at one place and time.
            [beside(GLIDER, 1500, lane), beside("OO/OO", 500, lane / 2 + 6 * (phase as i64 - 1))].concat(),
        ];
        for (index, other) in others.into_iter().enumerate() {
            check_stages(
                &bench,
                &[gun.clone(), other].concat(),
                &[4001, 1500],
                &format!("lane {lane}, phase {phase}, case {index}"),
            );
        }
    }
}

#[test]
fn two_streams_cross_at_every_timing() {
    let (bench, mut counts) = (life(Grid::INFINITE), std::collections::BTreeSet::new());
    for (gun, delay) in
        [GOSPER_GUN, SIMKIN_GUN].into_iter().flat_map(|gun| (0..60).map(move |delay| (gun, delay)))
    {
        let cells =
            [place(gun, 0, (0, 0), (1, 1)), place(gun, delay % 30, (delay as i64 / 30, 1500), (1, -1))]
                .concat();
        counts.insert(check_stages(&bench, &cells, &[5001, 3000], &format!("delay {delay}")));
    }
    // Some pass through each other's gaps, and some make a machine where they cross.
    assert!(counts.contains(&2) && counts.contains(&3), "{counts:?}");
}

#[test]
fn a_gun_is_found_under_another_rule() {
    let bench = Bench::new(Grid::INFINITE, "B38/S238".parse().unwrap(), Platform::best(), 1);
    assert_eq!(
        check_stages(&bench, &place(GOSPER_GUN, 0, (0, 0), (1, 1)), &[50_001, 1 << 50], "B38/S238"),
        1
    );
}

#[test]
fn a_gun_is_hit_or_just_missed() {
    for (seed, offset) in (0..).zip(-75..75) {
        let rng = &mut Rng::with_seed(seed);
        let (heading, distance) =
            (rng.choice([(1, 1), (1, -1), (-1, 1), (-1, -1)]).unwrap(), rng.i64(3000..3030));
        let ship = place(
            GLIDER,
            rng.u128(0..4),
            (-heading.0 * distance, 18 + offset - heading.1 * distance),
            heading,
        );
        let cells =
            [place(GOSPER_GUN, 0, (0, 0), (1, 1)), place(EATER, 0, (1000, 1014), (1, 1)), ship].concat();
        check_stages(
            &life(Grid::INFINITE),
            &cells,
            &[11_001, rng.u128(900..1200), 20_000],
            &format!("seed {seed}"),
        );
    }
}

#[test]
fn a_stream_comes_back_round_a_torus() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let rows = rng.u64(2500..3000);
        let bench = life(Grid::torus(rows, rows + rng.u64(0..150)).unwrap());
        let wrap = |(row, col): (i64, i64)| (row.rem_euclid(rows as i64), col);
        let gun = place(
            [GOSPER_GUN, SIMKIN_GUN][seed as usize % 2],
            0,
            (rng.i64(-30..30), 50),
            random_heading(rng),
        );
        let cells: CellList = gun.into_iter().map(wrap).collect();
        check_stages(&bench, &cells, &[9001, 3000, rng.u128(10_000..30_000)], &format!("seed {seed}"));
    }
}

#[test]
fn guns_ships_and_ash_in_any_mixture() {
    let seeds = 48 * std::env::var("LIFEWARP_SOAK").map_or(1, |factor| factor.parse().unwrap());
    let mut machines = 0;
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let side = rng.choice([512, 1024, 2048]).unwrap();
        let grid = match seed % 4 {
            0 => Grid::INFINITE,
            1 => Grid::torus(4096, 8192).unwrap(),
            _ => Grid::walled(side, side + rng.u64(0..50)).unwrap(),
        };
        let shapes =
            [GOSPER_GUN, GOSPER_GUN, SIMKIN_GUN, GLIDER, LIGHTWEIGHT_SHIP, EATER, BLINKER, PENTADECATHLON];
        let (count, mut cells) = (rng.usize(2..16), Vec::new());
        for _ in 0..count {
            let corner = (rng.i64(50..side as i64 - 50), rng.i64(50..side as i64 - 50));
            cells.extend(place(rng.choice(shapes).unwrap(), rng.u128(0..30), corner, random_heading(rng)));
        }
        let stages = [(); 5].map(|()| rng.u128(1..9000));
        machines += check_stages(&life(grid), &cells, &stages, &format!("seed {seed}"));
    }
    assert!(machines as u64 > seeds, "{machines} machines");
}
