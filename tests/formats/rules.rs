use lifewarp::{ErrorKind, Format, Grid, Reader, Rule, Topology, Universe};

use crate::{GLIDER, assert_has, read, read_with, written};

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
        ("B013568/S01", "01/013568"),
        ("B2-a/S12", "B2cekin_S12 b2-As21 12/2-a B2ce2ikn/S1ce2History B2-a/S12Super"),
        ("B23/S", "B2-3/S B2aceikn3/S"),
        ("B3/S", "B2-aceikn3/S"),
        ("B4aceikny/S7e", "B4-qjrtwz/S7-c"),
        ("B2/S34H", "b2s34h 34/2H B2/S34HHistory"),
        ("B13/S012V", "b13_s012v"),
        ("MAPAAD//w", "mapAAD//w== MAPAAD//x MAPAAD//wHistory MAPAAD//w==Super"),
        ("MAPFgFoF2gXgH5oF4B+gH4A6A", "MAPFgFoF2gXgH5oF4B+gH4A6A=="),
        ("MAPASupeg", "MAPASuper"),
        ("W22", "w22"),
    ] {
        for text in spellings.split(' ').chain([canonical]) {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), canonical, "{text}");
        }
    }
    assert_eq!(" B3 / S23 ".parse::<Rule>().unwrap(), Rule::LIFE);
}

#[test]
fn life_like_rules_read_back_from_their_names() {
    for bits in (0..1 << 18).step_by(7) {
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
        ("/2/3 345/2/4 B2/S/C3 g3b2s 12/2-a/3 MAPAAD//w/3", "Generations"),
        ("R5,C0,M1,S34..58,B34..45,NM 5,34,45,34,58", "Larger than Life"),
        ("B2o/S2m34H", "non-totalistic hexagonal"),
        ("WireWorld Banks-I Sand-Margolus-emulated BriansBrain", "rule tables"),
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
fn a_wrong_rule_or_grid_is_pointed_at() {
    for (text, fault) in [
        ("B1a/S", "has 'a' after B1, where the letters allowed are c and e"),
        ("B3/S2-ay", "has 'y' after S2-a, where the letters allowed are a, c, e, i, k and n"),
        ("B8c/S", "has 'c' after B8, where no letter is allowed"),
        ("B2a/S3V", "has 'a' after B2, where no letter is allowed"),
        ("B22a/S", "has both B2 and B2a"),
        ("B7/SH", "has the count 7, but a cell has at most 6 neighbours"),
        ("MAPAAD//ww", "has 7 characters after MAP, and needs 86, or 22 if hexagonal, or 6 if von Neumann"),
        ("MAPAAD-/w", "has '-' at place 4 after MAP"),
        ("B3/S23 nice", "a space before letters"),
        ("Life:T30 20", "expected a grid suffix"),
        ("W23", "an even number from 0 to 254"),
        ("Life:K30*,20*", "one twist"),
        ("Life:K30*,20+1", "only on the side that has the *"),
        ("Life:K0*,20", "infinite side"),
        ("Life:T30*,20", "only a Klein bottle"),
        ("Life:T30+1,20+2", "only on one side"),
        ("Life:T0,20+1", "both are finite"),
        ("Life:C30+1,20", "can have a shift"),
        ("Life:S30,20", "as many rows as columns"),
    ] {
        let error = Rule::parse_with_grid(text).expect_err(text);
        assert_eq!(error.kind(), ErrorKind::Input, "{text}");
        assert_has(&error, fault);
    }
}

#[test]
fn a_rule_on_a_comment_line_may_have_spaces() {
    for (line, expected) in [
        ("B2/S34 H", "B2/S34H"),
        ("B3/S2 -i34q by me", "B3/S2-i34q"),
        ("B3/S23 nice one", "B3/S23"),
        ("B3/S23 - Life", "B3/S23"),
        ("B3/S23: T30,20", "B3/S23:T30,20"),
        ("B3/S23 :K30 *,20 # 2018", "B3/S23:K30*,20"),
        ("B3/S23:T30 +5, 20 and so on", "B3/S23:T30+5,20"),
        ("B3/S23:T30,20 2018", "B3/S23:T30,20"),
    ] {
        let universe = read(format!("#r {line}\nbo$2bo$3o!"));
        assert_eq!(universe.rule().to_string_with_grid(universe.grid()), expected);
    }
}

#[test]
fn each_suffix_is_written_back_as_golly_does() {
    for (given, written, topology, sides) in [
        (":k30,20", ":K30,20*", "klein-bottle", (Some(20), Some(30))),
        (":K30*-3,20", ":K30*+1,20", "klein-bottle", (Some(20), Some(30))),
        (":K31*+1", ":K31*,31", "klein-bottle", (Some(31), Some(31))),
        (":C30", ":C30,30", "cross-surface", (Some(30), Some(30))),
        (":S30", ":S30", "sphere", (Some(30), Some(30))),
        (":T30-35,20", ":T30-5,20", "shifted-torus", (Some(20), Some(30))),
        (":T30+0,20+2", ":T30,20+2", "shifted-torus", (Some(20), Some(30))),
        (":T30+30,20", ":T30,20", "torus", (Some(20), Some(30))),
        (":T0,20", ":T0,20", "tube", (Some(20), None)),
        (":P30,0", ":P30,0", "strip", (None, Some(30))),
    ] {
        let grid = Rule::parse_with_grid(&format!("Life{given}")).unwrap().1.unwrap();
        assert_eq!(Rule::LIFE.to_string_with_grid(grid), format!("B3/S23{written}"));
        assert_eq!((grid.topology(), (grid.rows(), grid.cols())), (topology.parse().unwrap(), sides));
        let universe = Universe::new(grid, GLIDER).unwrap().with_rule("B2-a/S12".parse().unwrap());
        for format in [Format::Rle, Format::Macrocell, Format::Checkpoint] {
            assert_eq!(read(crate::written(&universe, format)), universe, "{given} as {format}");
        }
    }
}

#[test]
fn an_override_replaces_a_rule_or_a_part_of_a_grid() {
    let universe =
        read_with(&Reader::new().rule(Rule::LIFE), "x = 1, y = 1, rule = WireWorld:T5,4\no!").universe;
    assert_eq!((universe.rule(), universe.grid()), (Rule::LIFE, Grid::torus(4, 5).unwrap()));
    let tube = Rule::parse_with_grid("Life:T0,7").unwrap().1.unwrap();
    for (own, reader, expected) in [
        (":K4,4*+1", Reader::new().size(6, 8), ":K8,6*+1"),
        (":K4,4*", Reader::new().topology(Topology::KleinBottle), ":K4,4*"),
        (":K4*,4", Reader::new().size(5, 4).topology(Topology::Torus), ":T4,5"),
        (":K4*,4*", Reader::new().size(5, 4).topology(Topology::Torus), ":T4,5"),
        (":T4,4", Reader::new().topology(Topology::Sphere), ":S4"),
        ("", Reader::new().size(5, 4).topology(Topology::KleinBottle), ":K4*,5"),
        (":T0,4", Reader::new().size(5, 9), ":T9,5"),
        (":P4,0", Reader::new().topology(Topology::Infinite), ""),
        (":C4,4", Reader::new().grid(tube), ":T0,7"),
    ] {
        let universe = read_with(&reader, format!("x = 1, y = 1, rule = B3/S23{own}\no!")).universe;
        assert_eq!(universe.rule().to_string_with_grid(universe.grid()), format!("B3/S23{expected}"));
    }
    let refusal = |reader: Reader| reader.read("o!".as_bytes()).unwrap_err();
    assert_has(refusal(Reader::new().size(4, 4).topology(Topology::Tube)), "needs a suffix");
    assert_has(refusal(Reader::new().size(4, 5).topology(Topology::Sphere)), "as many rows as columns");
}

#[test]
fn gollys_files_list_the_dead_cells_where_the_background_is_alive() {
    let file = |generation, rule| format!("#CXRLE Pos=0,0 Gen={generation}\nx = 1, y = 1, rule = {rule}\no!");
    for (generation, rule, population) in
        [(0, "B0/S", 1), (1, "B0/S", 11), (2, "B0/S", 1), (0, "B0/S8", 11), (2, "B0/S4V", 11)]
    {
        let universe = read(file(generation, format!("{rule}:T4,3")));
        assert_eq!((universe.population(), universe.is_alive(1, 2)), (population, population == 1), "{rule}");
        assert!(written(&universe, Format::Rle).ends_with(b"\no!\n"));
        assert_eq!(read(written(&universe, Format::Macrocell)), universe);
    }
    assert_eq!(
        read(file(0, "B0/S8:T2000000000,1000000000".into())).population(),
        2_000_000_000_000_000_000 - 1
    );
    // A rule from elsewhere says nothing about what the file lists.
    for (stated, given) in [("B0/S8", "B3/S23"), ("B3/S23", "B0/S8")] {
        let reader = Reader::new().rule(given.parse().unwrap());
        assert_eq!(read_with(&reader, file(0, format!("{stated}:T4,3"))).universe.population(), 1);
    }
    let walled = Reader::new().read(file(0, "B0/S:P4,3".into()).as_bytes()).unwrap();
    assert_has(&walled.warnings[0], "Golly's :P differs");
    for suffix in ["", ":T0,9"] {
        let error = Reader::new().read(file(0, format!("B0/S{suffix}")).as_bytes()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert_has(&error, "B0 rules are not supported on an infinite grid");
    }
}
