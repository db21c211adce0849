use lifewarp::{ErrorKind, Grid, Reader, Rule, Topology};

use crate::{assert_has, read_with};

#[test]
fn every_spelling_gives_its_rule() {
    for (canonical, spellings) in [
        (
            "B3/S23",
            "b3s23 23/3 S23/B3 B3/23 23/B3 Life LIFE s23b3 B3_S23 3/S23 S23/3 B33/S32 LifeHistory Conway'sLife",
        ),
        ("B36/S23", "23/36 HighLife B36/S23History"),
        ("B2/S", "B2 b2s /2 S/B2 Seeds"),
        ("B/S012345678", "012345678/ S012345678"),
        ("B/S", "/ bs"),
    ] {
        for text in spellings.split(' ').chain([canonical]) {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), canonical, "{text}");
        }
    }
    assert_eq!(" B3 / S23 ".parse::<Rule>().unwrap(), Rule::LIFE);
}

#[test]
fn every_rule_reads_back_from_its_name() {
    for bits in (0..1 << 18).step_by(2) {
        let counts = |shift: u8| (0..=8).filter(move |count| bits >> (shift + count) & 1 == 1);
        let rule = Rule::new(counts(0), counts(9)).unwrap();
        assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    }
}

#[test]
fn a_suffix_gives_columns_then_rows() {
    for (text, grid) in [
        ("B3/S23:P7,4", Grid::walled(4, 7).unwrap()),
        ("Life:t30, 20", Grid::torus(20, 30).unwrap()),
        ("23/3:T9", Grid::torus(9, 9).unwrap()),
        ("b3s23:T0,0", Grid::INFINITE),
    ] {
        assert_eq!(Rule::parse_with_grid(text).unwrap(), (Rule::LIFE, Some(grid)));
        assert_has(text.parse::<Rule>().unwrap_err(), "without a grid suffix");
    }
}

#[test]
fn other_families_are_refused_by_name() {
    for (texts, name) in [
        ("B0/S 23/03 B013568/S01", "B0 rules"),
        ("B2-a/S12 B3_S23-a4ei6 b2ceks1e", "Hensel"),
        ("/2/3 345/2/4 B2/S/C3 g3b2s", "Generations"),
        ("R5,C0,M1,S34..58,B34..45,NM 5,34,45,34,58", "Larger than Life"),
        ("B2/S34H b2s34h", "hexagonal"),
        ("B2/S013V", "von Neumann"),
        ("MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAA", "MAP"),
        ("W110", "Wolfram"),
        ("WireWorld Banks-I Sand-Margolus-emulated BriansBrain", "rule tables"),
        ("B3/S23:K40*,20", "Klein bottle"),
        ("B3/S23:C40,20", "cross-surface"),
        ("B3/S23:S30", "sphere"),
        ("B3/S23:T30+7,20 Life:T30,20-1", "shifted torus"),
        ("B3/S23:T0,68 B3/S23:T68,0", "tube"),
        ("B3/S23:P30,0", "one infinite side"),
    ] {
        for text in texts.split(' ') {
            let error = Rule::parse_with_grid(text).expect_err(text);
            assert_eq!(error.kind(), ErrorKind::Unsupported, "{text}");
            assert_has(&error, name);
            assert_has(&error, text);
        }
    }
}

#[test]
fn malformed_rules_are_errors() {
    for text in
        ["", "23", "B39/S23", "B3/B3", "B3/S2?", "B3/S23:X4", "B3/S23:T", "B3/S23:P4,x", "B3/S23:T1,2,3"]
    {
        assert_eq!(Rule::parse_with_grid(text).expect_err(text).kind(), ErrorKind::Input, "{text}");
    }
}

#[test]
fn an_override_replaces_an_unsupported_rule_or_grid() {
    let universe =
        read_with(&Reader::new().rule(Rule::LIFE), "x = 1, y = 1, rule = B2-a/S12:T5,4\no!").universe;
    assert_eq!((universe.rule(), universe.grid()), (Rule::LIFE, Grid::torus(4, 5).unwrap()));
    let klein = "x = 1, y = 1, rule = B3/S23:K4*,4\no!";
    assert_has(Reader::new().size(4, 4).read(klein.as_bytes()).unwrap_err(), "Klein bottle");
    let torus = read_with(&Reader::new().size(4, 4).topology(Topology::Torus), klein).universe;
    assert_eq!(torus.grid(), Grid::torus(4, 4).unwrap());
}
