//! `Universe::events`, against stepping the parts together and each on its own.

use std::collections::BTreeSet;

use fastrand::Rng;
use lifewarp::{Engine, Event, Grid, Universe};

use super::oracle::generations;
use super::{Cells, GLIDER, GUN, at, on};

const SHIPS: [&str; 3] = ["xq4_153", "xq4_6frc", "xq4_27dee6"];
const OTHERS: [&str; 4] = ["xs4_33", "xp2_7", "xs7_2596", "xp15_4r4z4r4"];

/// An object in a random orientation that will be at about `target` after `time` steps.
fn aimed(rng: &mut Rng, code: &str, target: (i64, i64), time: i64) -> Cells {
    let (down, right, swaps) = (rng.choice([-1, 1]).unwrap(), rng.choice([-1, 1]).unwrap(), rng.bool());
    let turn =
        |(row, col): (i64, i64)| if swaps { (col * down, row * right) } else { (row * down, col * right) };
    let mut object = on(Grid::INFINITE, &[at(0, 0, code).into_iter().map(turn).collect()]);
    object.advance(rng.u128(0..15)).unwrap();
    let mut later = object.clone();
    later.advance(time as u128).unwrap();
    let (row, col) = later.cells().next().unwrap();
    object.cells().map(|cell| (cell.0 - row + target.0, cell.1 - col + target.1)).collect()
}

/// The first generation at which the whole differs from its parts in open space, and the cells that differ.
fn first_difference(grid: Grid, parts: &[Cells], steps: usize) -> Option<(u128, BTreeSet<(i64, i64)>)> {
    let open = if grid.topology() == lifewarp::Topology::Torus { grid } else { Grid::INFINITE };
    let mut alone: Vec<_> =
        parts.iter().map(|part| generations(on(open, std::slice::from_ref(part)), Engine::Count)).collect();
    (0..).zip(generations(on(grid, parts), Engine::Count).take(steps + 1)).find_map(|(generation, whole)| {
        let apart: BTreeSet<_> = alone.iter_mut().flat_map(|part| part.next().unwrap()).collect();
        let differing = &apart ^ &BTreeSet::from_iter(whole);
        (!differing.is_empty()).then_some((generation, differing))
    })
}

#[test]
fn the_first_event_is_where_plain_stepping_first_differs() {
    let (mut hits, mut misses, mut at_walls) = (0, 0, 0);
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let grid = [Grid::INFINITE, Grid::walled(400, 420).unwrap(), Grid::torus(400, 420).unwrap()]
            [seed as usize % 3];
        let (time, middle) = (rng.i64(200..300), (if seed % 6 == 2 { 0 } else { 200 }, 200));
        let codes = [rng.choice(SHIPS), rng.choice([&SHIPS[..], &OTHERS].concat()), rng.choice(SHIPS)]
            .map(Option::unwrap);
        let part = |code: &&str| {
            let target = (middle.0 + rng.i64(-9..=9), middle.1 + rng.i64(-9..=9));
            let cells = aimed(rng, code, target, time);
            cells.into_iter().map(|(row, col)| (row.rem_euclid(400), col)).collect()
        };
        let parts: Vec<Cells> = codes[..2 + seed as usize / 6 % 2].iter().map(part).collect();
        let is_near = |a: &Cells, b: &Cells| (a[0].0 - b[0].0).abs().max((a[0].1 - b[0].1).abs()) < 24;
        if (1..parts.len()).any(|index| parts[..index].iter().any(|other| is_near(&parts[index], other))) {
            continue;
        }
        let (events, expected) =
            (on(grid, &parts).events(1200, 1).unwrap(), first_difference(grid, &parts, 1200));
        assert_eq!(
            events.first().map(|event| event.generation),
            expected.as_ref().map(|first| first.0),
            "seed {seed}"
        );
        let Some((Event { row, col, parts: names, .. }, (_, cells))) = events.first().zip(expected) else {
            misses += 1;
            continue;
        };
        let is_at_wall = names.last().unwrap() == "wall";
        let is_there = |cell: &(i64, i64)| {
            (*row, *col) == if is_at_wall { (cell.0.clamp(0, 399), cell.1.clamp(0, 419)) } else { *cell }
        };
        assert!(cells.iter().any(is_there), "seed {seed}: {events:?}");
        assert!(
            names.len() >= 2 && names.iter().all(|name| name == "wall" || codes.contains(&&**name)),
            "seed {seed}: {names:?}"
        );
        (hits, at_walls) = (hits + 1, at_walls + usize::from(is_at_wall));
    }
    assert!(hits > 200 && misses > 50 && at_walls > 20, "{hits} hits, {misses} misses, {at_walls} at walls");
}

#[test]
fn far_apart_meetings_come_in_order_of_time() {
    let rng = &mut Rng::with_seed(1);
    let (mut pieces, mut expected) = (Vec::new(), Vec::new());
    for index in 0..40 {
        // A glider and a block on this lane destroy each other. Some pairs do so in the same generation.
        let (left, flight) = (index << 50, rng.i64(1..20) << 40);
        let pair = |left, flight| [at(0, left, GLIDER), at(flight + 9, left + flight + 9, "2o$2o!")];
        let (generation, _) = first_difference(Grid::INFINITE, &pair(0, 0), 100).unwrap();
        pieces.extend(pair(left, flight));
        expected.push(generation + 4 * flight as u128);
    }
    expected.sort_unstable();
    let universe = on(Grid::INFINITE, &pieces);
    let events = universe.events(u128::MAX, 100).unwrap();
    assert_eq!(events.iter().map(|event| event.generation).collect::<Vec<_>>(), expected);
    assert!(events.iter().all(|event| event.parts == ["xq4_153", "xs4_33"]));
    assert_eq!(universe.events(u128::MAX, 7).unwrap(), events[..7]);
    assert_eq!(universe.events(expected[0], 1).unwrap(), events[..1]);
    assert_eq!(universe.events(expected[0] - 1, 1).unwrap(), []);
}

#[test]
fn what_a_gun_or_a_methuselah_sends_out_meets_the_walls() {
    let grid = Grid::walled(1 << 30, 1 << 31).unwrap();
    let events = on(grid, &[at(1 << 29, 1 << 30, super::R_PENTOMINO)]).events(1 << 40, 100).unwrap();
    assert_eq!(events.iter().filter(|event| event.parts == ["xq4_153", "wall"]).count(), 6, "{events:?}");

    let first_hit = |rows: u64| {
        on(Grid::walled(rows, 2 * rows).unwrap(), &[at(10, 10, GUN)]).events(1 << 40, 1).unwrap().remove(0)
    };
    let (near, far) = (first_hit(300), first_hit(1 << 30));
    assert_eq!(
        Some(near.generation),
        first_difference(Grid::walled(300, 600).unwrap(), &[at(10, 10, GUN)], 2000).map(|first| first.0)
    );
    assert_eq!((far.generation - near.generation, far.parts), (4 * ((1 << 30) - 300), near.parts));
}

#[test]
fn only_the_object_that_is_hit_is_named() {
    let traffic_light = at(100, 100, "2b3o2$o5bo$o5bo$o5bo2$2b3o!");
    let events = on(Grid::INFINITE, &[at(0, 3, GLIDER), traffic_light]).events(1000, 1).unwrap();
    assert_eq!(events[0].parts, ["xp2_7", "xq4_153"]);
}

#[test]
fn a_torus_without_room_for_parts_has_no_events() {
    for side in [8, 40] {
        let soup = Universe::soup(Grid::torus(side, side).unwrap(), (side, side), 0.5, 3).unwrap();
        assert_eq!(soup.events(100, 10).unwrap(), []);
    }
}
