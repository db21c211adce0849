//! Unfolded grids, B0, and rules that lack some symmetries.

use std::collections::HashMap;

use fastrand::Rng;
use lifewarp::{Engine, ErrorKind, Grid, Options, Rule, Universe};

use super::{BLINKER, BLOCK, Cells, GLIDER, at, draws, listed, settle, settle_within};

/// Flies to the right.
const SHIP: &str = "o2bo$4bo$o3bo$b4o!";

fn under(rule_with_grid: &str, pieces: &[Cells]) -> Universe {
    let (rule, grid) = Rule::parse_with_grid(rule_with_grid).unwrap();
    Universe::new(grid.unwrap_or(Grid::INFINITE), pieces.concat()).unwrap().with_rule(rule)
}

#[test]
fn a_finite_grid_settles_where_its_cycle_starts() {
    let mut settled_count = 0;
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let sides = if seed % 3 == 0 { 32..40 } else { 2..22 };
        let size = (rng.u64(sides.clone()), rng.u64(sides));
        let rule = match seed / 8 % 5 {
            0 => "B2/S34H".into(),
            1 => draws::rule_with_b0(rng, 3),
            _ => "B3/S23".into(),
        };
        let empty = under(&(rule + &draws::surface(rng, seed % 8, size)), &[]);
        let start = Universe::soup(empty.grid(), empty.grid().size().unwrap(), 0.4, seed)
            .unwrap()
            .with_rule(empty.rule());
        let (mut universe, mut seen) = (start.clone(), HashMap::<Cells, u128>::new());
        let cycle = (0..1500).find_map(|now| {
            let first = seen.insert(universe.cells().collect(), now);
            universe.advance_with(1, &Options::new().engine(Engine::Naive)).unwrap();
            first.map(|first| (first, now - first))
        });
        let Some((first, period)) = cycle else { continue };
        let settled = settle_within(&start, 2000).unwrap_or_else(|| panic!("seed {seed}"));
        let population = seen.iter().find(|state| *state.1 == first + period).unwrap().0.len() as u128;
        assert_eq!((settled.lifespan, settled.population), (first, population), "seed {seed}");
        let has_ships = settled.census.keys().any(|name| name.starts_with("xq"));
        assert!(has_ships || settled.period == period, "seed {seed}: {settled:?} has period {period}");
        settled_count += 1;
    }
    assert!(settled_count > 90, "only {settled_count} settled");
}

#[test]
fn what_lies_on_a_seam_has_its_usual_name() {
    // The lower half of the block is seen in reverse, above the top edge.
    let block = vec![(19, 3), (19, 4), (0, 25), (0, 26)];
    let settled = settle(&under("Life:K30*,20", &[block, at(9, 9, BLINKER)]));
    assert_eq!((listed(&settled.census), settled.wall_census.len()), ("1 xp2_7, 1 xs4_33".into(), 0));
    // At a pole a cell is its own neighbour three times.
    let settled = settle(&under("Life:S20", &[vec![(0, 0)], at(9, 9, BLOCK)]));
    assert_eq!((listed(&settled.census), listed(&settled.wall_census)), ("1 xs4_33".into(), "1 o!".into()));
    let poles = settle(&under("Life:S200", &[vec![(0, 0), (199, 199), (0, 199), (199, 0)]]));
    assert_eq!((poles.census.len(), poles.wall_census.values().sum::<u64>()), (0, 3));
    let large = [":K1000000000*,999999999", ":T1000000000+5,999999999"];
    for suffix in [":K30*,20", ":T30+5,20", ":T0,20"].into_iter().chain(large) {
        let settled = settle(&under(&format!("Life{suffix}"), &[at(5, 5, GLIDER)]));
        assert_eq!(
            (settled.lifespan, settled.period, listed(&settled.census)),
            (0, 4, "1 xq4_153".into()),
            "{suffix}"
        );
        assert_eq!(settled.displacement, (!suffix.contains('K')).then_some((1, 1)), "{suffix}");
    }
}

#[test]
fn ships_leave_along_an_infinite_side() {
    for suffix in [":P0,20", ":T0,20"] {
        let settled = settle(&under(&format!("Life{suffix}"), &[at(8, 0, SHIP), at(0, -20, BLOCK)]));
        assert_eq!(
            (settled.lifespan, listed(&settled.census)),
            (0, "1 xq4_6frc, 1 xs4_33".into()),
            "{suffix}"
        );
    }
    let winding = settle(&under("Life:T0,90", &[at(8, 0, GLIDER), at(0, -20, BLOCK)]));
    assert_eq!((winding.lifespan, listed(&winding.census)), (0, "1 xq4_153, 1 xs4_33".into()));
    let wrecked = settle(&under("Life:P0,9000", &[at(8, 0, GLIDER)]));
    assert_eq!((wrecked.lifespan / 100, listed(&wrecked.census)), (359, "1 xs4_33".into()));
}

#[test]
fn a_name_uses_only_the_symmetries_of_its_rule() {
    // Each cell stays as it is. The hexagonal rule has the half turn and both diagonal mirrors, but no other.
    let corners = [at(0, 0, "2o$o!"), at(0, 20, "bo$2o!"), at(0, 40, "2o$bo!"), at(0, 60, "o$2o!")];
    let kinds = |rule: &str| settle(&under(rule, &corners)).census.into_values().collect::<Vec<_>>();
    assert_eq!((kinds("B/S2"), kinds("B/S12H")), (vec![4], vec![2, 2]));
}

#[test]
fn events_are_refused_where_parts_are_not_followed() {
    for rule in ["Life:K30*,20", "B0/S:T30,20"] {
        assert_eq!(
            under(rule, &[at(5, 5, GLIDER)]).events(100, 1).unwrap_err().kind(),
            ErrorKind::Unsupported
        );
    }
}
