//! What counts as one object, and its name.

use lifewarp::{Grid, Universe};

use super::{at, listed, on, open, settle};

const OBJECTS: [(&str, &str, u128); 17] = [
    ("B3/S23", "xs6_39c", 1),
    ("B3/S23", "xs12_g8o653z11", 1),
    ("B3/S23", "xs14_g88m952z121", 1),
    ("B3/S23", "xs31_0ca178b96z69d1d96", 1),
    ("B3/S23", "xp2_7e", 2),
    ("B3/S23", "xp2_318c", 2),
    ("B3/S23", "xp2_31a08zy0123cko", 2),
    ("B3/S23", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", 3),
    ("B3/S23", "xp8_gk2gb3z11", 8),
    ("B3/S23", "xp15_4r4z4r4", 15),
    ("B3/S23", "xp30_w33z8kqrqk8zzzx33", 30),
    ("B3/S23", "xq4_153", 4),
    ("B3/S23", "xq4_6frc", 4),
    ("B3/S23", "xq4_27dee6", 4),
    ("B3/S23", "xq4_27deee6", 4),
    ("B3/S23", "xq7_3nw17862z6952", 7),
    ("B36/S23", "xq4_153", 4),
];

#[test]
fn an_object_has_one_name_in_every_phase_and_orientation() {
    for (rule, code, period) in OBJECTS {
        let mut object = open(code).with_rule(rule.parse().unwrap());
        for phase in 0..period.max(8) {
            let turn = |(row, col): (i64, i64)| {
                let (row, col) = if phase & 4 == 0 { (row, col) } else { (col, row) };
                (if phase & 2 == 0 { row } else { -row }, if phase & 1 == 0 { col } else { -col })
            };
            let turned = Universe::new(Grid::INFINITE, object.cells().map(turn)).unwrap();
            let settled = settle(&turned.with_rule(object.rule()));
            assert_eq!((settled.lifespan, settled.period), (0, period), "{code}, phase {phase}");
            assert_eq!(listed(&settled.census), format!("1 {code}"), "phase {phase}");
            object.advance(1).unwrap();
        }
    }
}

/// The Canada goose, which a glider pulls.
#[test]
fn a_ship_is_not_cut_from_its_tagalong() {
    let mut goose =
        open("3o$o9b2o$bo6b3obo$3b2o2b2o$4bo$8bo$4b2o3bo$3bobob2o$3bobo2bob2o$2bo4b2o$2b2o$2b2o!");
    let census = settle(&goose).census;
    for _ in 0..4 {
        goose.advance(1).unwrap();
        assert_eq!(super::settle_within(&goose, 0).unwrap().census, census);
    }
    assert_eq!(census.into_values().collect::<Vec<_>>(), [1]);
}

#[test]
fn constellations_are_split() {
    for (name, rle, census) in [
        ("bi-block", "2ob2o$2ob2o!", "2 xs4_33"),
        ("four blocks", "2ob2o$2ob2o2$2ob2o$2ob2o!", "4 xs4_33"),
        ("traffic light", "3o$bo!", "4 xp2_7"),
        ("honey farm", "7o!", "4 xs6_696"),
        ("fleet", "4b2o$3bobo$3b2o$b2o$obo3b2o$2o3bobo$5b2o$3b2o$2bobo$2b2o!", "2 xs12_g8o653z11"),
        ("block on table", "2o$2o2$4o$o2bo!", "1 xs10_32qr"),
    ] {
        assert_eq!(listed(&settle(&open(rle)).census), census, "{name}");
    }
}

#[test]
fn oscillators_side_by_side_keep_their_own_periods() {
    let twin_bees = "17b2o$2o15bobo7b2o$2o17bo7b2o$17b3o4$17b3o$2o17bo$2o15bobo$17b2o!";
    let pieces = [at(0, 0, twin_bees), at(20, 0, "xp30_w33z8kqrqk8zzzx33"), at(25, 20, "xp8_gk2gb3z11")];
    let settled = settle(&on(Grid::INFINITE, &pieces));
    assert_eq!((settled.lifespan, settled.period, settled.census.len()), (0, 2760, 3));
}

#[test]
fn a_long_gap_is_spelt_in_pieces() {
    let row = |length: i64| (0..length).map(|col| (0, col));
    let hook = row(50).chain((1..6).map(|row| (row, 49))).chain((1..50).map(|row| (-row, 49)));
    let hook = Universe::new(Grid::INFINITE, hook).unwrap().with_rule("B/S012345678".parse().unwrap());
    let census = settle(&hook).census;
    let code = census.keys().next().unwrap();
    assert_eq!(settle(&open(code).with_rule(hook.rule())).census, census);
    assert!(code.starts_with("xs104_"));
}

#[test]
fn objects_that_touch_in_only_some_phases_are_one_in_all() {
    let mut pair = open("xp6_5wl0l").with_rule("B2ce3cknq4at5in/S2ei3kiyr4kiyz".parse().unwrap());
    for phase in 0..6 {
        assert_eq!(listed(&settle(&pair).census), "1 xp6_5wl0l", "phase {phase}");
        pair.advance(1).unwrap();
    }
}
