//! The built-in patterns are what their names say.

use lifewarp::{Kind, Universe};

#[test]
fn each_is_known_by_its_name_or_by_what_it_does() {
    let others = [
        ("queen bee shuttle", Kind::Oscillator, 30),
        ("twin bees shuttle", Kind::Oscillator, 46),
        ("Gosper glider gun", Kind::Gun, 30),
        ("Simkin glider gun", Kind::Gun, 120),
        ("puffer train", Kind::Puffer, 140),
    ];
    let lifespans = [
        ("R-pentomino", 1103),
        ("B-heptomino", 148),
        ("pi-heptomino", 173),
        ("Herschel", 128),
        ("acorn", 5206),
        ("century", 103),
        ("diehard", 130),
        ("rabbits", 17331),
        ("thunderbird", 243),
        ("switch engine", 3911),
    ];
    for name in Universe::names() {
        let pattern = Universe::named(name).unwrap();
        let (bounds, identity) = (pattern.bounding_box().unwrap(), pattern.identify(20_000).unwrap());
        assert_eq!((bounds.min_row, bounds.min_col), (0, 0), "{name}");
        if let Some(&(_, kind, period)) = others.iter().find(|own| own.0 == name) {
            assert_eq!((identity.kind, identity.period), (kind, Some(period)), "{name}");
        } else if let Some(&(_, lifespan)) = lifespans.iter().find(|own| own.0 == name) {
            assert_eq!(identity.from, Some(lifespan), "{name}");
        } else {
            assert_eq!((identity.name.as_deref(), identity.from), (Some(name), Some(0)));
        }
    }
}

#[test]
fn names_are_loosely_spelt_and_wrong_ones_get_a_suggestion() {
    let named = |name| Universe::named(name).unwrap();
    assert_eq!(named(" r_PENTOMINO "), named("R-pentomino"));
    assert_eq!(named("lwss"), named("lightweight spaceship"));
    assert_eq!(named("koks galaxy"), named("galaxy"));
    for (wrong, right) in
        [("gilder", "glider"), ("gosper", "Gosper glider gun"), ("pentomino", "R-pentomino")]
    {
        let message = Universe::named(wrong).unwrap_err().to_string();
        assert!(message.contains(&format!("did you mean \"{right}\"")), "{message}");
    }
}
