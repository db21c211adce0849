//! `Universe::settle` on huge grids, against the same patterns on grids that are small enough to step.

use lifewarp::Grid;

use super::{GLIDER, GUN, R_PENTOMINO, at, listed, on, settle_within};

#[test]
fn a_thousand_gliders_reach_the_wall() {
    let gliders: Vec<_> =
        (0..1000).map(|index| at(index * 7919 % 1000 * 100_000, index * 300_050, GLIDER)).collect();
    let lifespan = |rows| {
        settle_within(&on(Grid::walled(rows, 1 << 31).unwrap(), &gliders[..1]), 1 << 40).unwrap().lifespan
    };
    let settled = settle_within(&on(Grid::walled(1 << 30, 1 << 31).unwrap(), &gliders), 1 << 40).unwrap();
    assert_eq!(
        (settled.lifespan, listed(&settled.census)),
        (lifespan(100) + 4 * ((1 << 30) - 100), "1000 xs4_33".into())
    );
}

#[test]
fn a_ship_that_leans_on_a_wall_reaches_the_corner() {
    let on_grid = |cols| {
        settle_within(
            &on(Grid::walled(1 << 30, cols).unwrap(), &[at(1, 10, "b5o$o4bo$5bo$o3bo$2bo!")]),
            1 << 40,
        )
        .unwrap()
    };
    let (near, far) = (on_grid(200), on_grid(1 << 30));
    assert_eq!(
        (far.lifespan - near.lifespan, far.census, far.wall_census),
        (2 * ((1 << 30) - 200), near.census, near.wall_census)
    );
}

#[test]
fn a_gun_and_a_stream_too_long_to_list_are_one_oscillator() {
    // Fifteen more cells of flight are two more gliders, and leave the phases at the wall as they were.
    let (small, more) = (1000, 66_000_000);
    let on_grid = |rows| {
        settle_within(
            &on(Grid::walled(rows, 2 * rows).unwrap(), &[at(10, 10, GUN), at(500, 5, "3o!")]),
            1 << 40,
        )
        .unwrap()
    };
    let (near, far) = (on_grid(small), on_grid(small + 15 * more));
    assert_eq!(far.lifespan - near.lifespan, u128::from(60 * more));
    assert_eq!((far.population - near.population, far.period), (u128::from(10 * more), near.period));
    assert_eq!(
        (listed(&far.census), listed(&far.wall_census)),
        ("1 xp2_7".into(), format!("1 ov_p{}", near.period))
    );
}

#[test]
fn the_gliders_of_a_methuselah_circle_an_oblong_torus() {
    let mut universe = on(Grid::torus(1024, 1_000_000_000).unwrap(), &[at(500, 500, R_PENTOMINO)]);
    let settled = settle_within(&universe, 1 << 50).unwrap();
    universe.advance(settled.lifespan).unwrap();
    assert_eq!(universe.population(), settled.population);
    universe.advance(settled.period << 60).unwrap();
    assert_eq!(universe.population(), settled.population);
}
