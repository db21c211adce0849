//! `Universe::identify`, against published figures and plain stepping.

use lifewarp::{Grid, Identity, Kind, Universe};

use super::{BLOCK, Cells, GLIDER, GUN, R_PENTOMINO, at, listed, on, open};

/// Eats the gun's gliders if it is at (13 + n, 27 + n).
const EATER: &str = "2o$obo$2bo$2b2o!";
/// A B-heptomino between two ships. It flies to the right.
const PUFFER: &str = "3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!";
/// Becomes a switch engine that lays blocks.
const TEN_CELLS: &str = "6bo$4bob2o$4bobo$4bo$2bo$obo!";

fn identify(universe: &Universe) -> Identity {
    universe.identify(1_000_000).unwrap()
}

fn emits(identity: &Identity) -> String {
    listed(identity.emits.as_ref().unwrap())
}

#[test]
fn periodic_objects_have_their_published_figures() {
    for (code, kind, name, period, population, heat, volatility, speed) in [
        ("xs7_2596", Kind::StillLife, "loaf", 1, (7, 7), 0.0, 0.0, None),
        ("xp2_7", Kind::Oscillator, "blinker", 2, (3, 3), 4.0, 0.8, None),
        ("xp2_318c", Kind::Oscillator, "beacon", 2, (6, 8), 2.0, 0.25, None),
        ("xp15_4r4z4r4", Kind::Oscillator, "pentadecathlon", 15, (12, 40), 22.4, 1.0, None),
        ("xq4_153", Kind::Spaceship, "glider", 4, (5, 5), 4.0, 1.0, Some("c/4 diagonal")),
        ("xq4_6frc", Kind::Spaceship, "lightweight spaceship", 4, (9, 12), 11.0, 1.0, Some("c/2 orthogonal")),
    ] {
        let found = identify(&open(code));
        assert_eq!((found.kind, found.from, found.period), (kind, Some(0), Some(period)), "{code}");
        assert_eq!(
            (found.apgcode.as_deref(), found.name.as_deref(), found.speed.as_deref()),
            (Some(code), Some(name), speed)
        );
        assert_eq!(
            (found.population, found.heat, found.volatility),
            (Some(population), Some(heat), Some(volatility)),
            "{code}"
        );
        assert_eq!((found.emits, found.bound), (None, None));
    }
}

#[test]
fn a_pattern_is_what_it_becomes_within_the_bound() {
    let r_pentomino = open(R_PENTOMINO);
    let found = r_pentomino.identify(1103).unwrap();
    assert_eq!(
        (found.kind, found.from, found.apgcode, found.displacement),
        (Kind::Constellation, Some(1103), None, None)
    );
    assert_eq!(found.census.unwrap()["xq4_153"], 6);
    let found = r_pentomino.identify(1102).unwrap();
    assert_eq!((found.kind, found.from, found.bound), (Kind::Unknown, None, Some(1102)));
    let found = identify(&open("2o!"));
    assert_eq!((found.kind, found.from, found.population), (Kind::Empty, Some(1), Some((0, 0))));
    let traffic_light = identify(&open("3o$bo!"));
    assert_eq!(
        (traffic_light.kind, traffic_light.from, traffic_light.name),
        (Kind::Oscillator, Some(9), None)
    );
    assert_eq!(identify(&open(&traffic_light.apgcode.unwrap())).census, traffic_light.census);
}

#[test]
fn grids_and_rules_count() {
    let on_grid = |grid: lifewarp::Result<Grid>, text| identify(&on(grid.unwrap(), &[at(2, 2, text)]));
    assert_eq!(on_grid(Grid::walled(20, 20), GLIDER).name.as_deref(), Some("block"));
    assert_eq!(on_grid(Grid::torus(20, 30), GLIDER).speed.as_deref(), Some("c/4 diagonal"));
    assert_eq!(on_grid(Grid::klein_bottle(40, 30), GLIDER).kind, Kind::Spaceship);
    let under = |rule: &str, text| identify(&open(text).with_rule(rule.parse().unwrap()));
    assert_eq!(under("B2/S", "b2o$o2bo!").speed.as_deref(), Some("c orthogonal"));
    let found = under("B2/S", "5o$o3bo$2obo!");
    assert!(found.kind == Kind::Unknown && found.bound < Some(10_000), "{found:?}");
    let blinking = identify(&on(Grid::walled(1, 1).unwrap(), &[]).with_rule("B0/S".parse().unwrap()));
    assert_eq!(
        (blinking.kind, blinking.period, blinking.population),
        (Kind::Oscillator, Some(2), Some((0, 1)))
    );
}

#[test]
fn guns_and_puffers_have_their_published_figures() {
    let gun = open(GUN).identify(0).unwrap();
    assert_eq!(
        (gun.kind, gun.from, gun.period, gun.displacement),
        (Kind::Gun, Some(0), Some(30), Some((0, 0)))
    );
    assert_eq!((emits(&gun).as_str(), gun.speed, gun.population), ("1 xq4_153", None, None));
    let puffer = identify(&open(PUFFER));
    assert_eq!(
        (puffer.kind, puffer.from, puffer.period, puffer.displacement),
        (Kind::Puffer, Some(5533), Some(140), Some((0, 70)))
    );
    assert_eq!(open(PUFFER).identify(5532).unwrap().kind, Kind::Unknown);
    let engine = identify(&open(TEN_CELLS));
    assert_eq!(
        (engine.kind, engine.period, engine.speed.as_deref()),
        (Kind::Puffer, Some(288), Some("c/12 diagonal"))
    );
    assert_eq!(emits(&engine), "8 xs4_33");
}

#[test]
fn puffers_that_move_apart_have_no_displacement() {
    let mirrored = |cells: Cells| cells.into_iter().map(|(row, col)| (-row, -col)).collect();
    let found = identify(&on(Grid::INFINITE, &[at(0, 500, PUFFER), mirrored(at(3000, 500, PUFFER))]));
    assert_eq!((found.kind, found.period, found.displacement), (Kind::Puffer, Some(140), None));
}

#[test]
fn a_gun_whose_ships_will_meet_something_is_not_one_yet() {
    for distance in [100, 3000] {
        let fed = on(Grid::INFINITE, &[at(0, 0, GUN), at(13 + distance, 27 + distance, EATER)]);
        let found = identify(&fed);
        assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(30)), "{distance}");
        assert!(found.from.unwrap().abs_diff(4 * distance as u128) < 60, "{found:?}");
    }
    // The second flies towards the gun, and the third away from it.
    for (obstacle, kind) in [(BLOCK, Kind::Unknown), ("3o$o$bo!", Kind::Unknown), (GLIDER, Kind::Gun)] {
        let far = on(Grid::INFINITE, &[at(0, 0, GUN), at(9_000_013, 9_000_027, obstacle)]);
        assert_eq!(far.identify(20_000).unwrap().kind, kind, "{obstacle}");
    }
}

/// Whatever is said of an emitter with things thrown at it must still hold much later.
#[test]
fn growth_that_is_proved_goes_on() {
    let mut proofs = 0;
    for seed in super::oracle::seeds(16) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut pieces = vec![at(0, 0, rng.choice([GUN, GUN, TEN_CELLS]).unwrap())];
        for _ in 0..rng.usize(1..6) {
            let (flips, reach) =
                ([(); 2].map(|()| rng.choice([1, -1]).unwrap()), rng.choice([100, 1000]).unwrap());
            let (top, text) =
                (rng.i64(-reach..reach), rng.choice([GLIDER, GUN, BLOCK, "xq4_6frc", R_PENTOMINO]).unwrap());
            let left = rng.choice([top, -top]).unwrap() + rng.i64(-40..40);
            pieces.push(
                at(0, 0, text)
                    .into_iter()
                    .map(|(row, col)| (top + row * flips[0], left + col * flips[1]))
                    .collect(),
            );
        }
        let start = on(Grid::INFINITE, &pieces);
        let found = start.identify(20_000).unwrap();
        let (Some(from), Some(period), Some(emits)) = (found.from, found.period, &found.emits) else {
            continue;
        };
        // So many periods leave every object in its phase.
        let population = |periods: u128| {
            let mut later = start.clone();
            later.advance(from + 120 * periods * period).unwrap();
            later.population()
        };
        let [first, second, last] = [0, 1, 50].map(population);
        assert_eq!(last - first, 50 * (second - first), "seed {seed}: {found:?}");
        if emits.keys().all(|code| code.starts_with("xs") || ["xq4_153", "xp2_7"].contains(&&**code)) {
            let added: u64 = emits.iter().map(|(code, count)| at(0, 0, code).len() as u64 * count).sum();
            assert_eq!(second - first, 120 * u128::from(added), "seed {seed}: {found:?}");
        }
        proofs += 1;
    }
    assert!(proofs > 5, "{proofs}");
}
