use lifewarp::{Format, Grid, Rule, Universe};

use crate::{GLIDER, assert_refused, cells, glider_at, read, read_warned, written};

#[test]
fn pasted_and_old_files_are_read() {
    for text in [
        "  x = 3, y = 3, rule = B36/S23\n  bo$2bo$\n  3o!",
        "x = 3, y = 3, rule = B36/S23 bo$2bo$3o!",
        "x = 3, y = 3,\nrule = B36/S23\nb o $ 2 b o\n#C between\n$3o!",
        "x\u{a0}=\u{a0}3, y\u{a0}=\u{a0}3, rule\u{a0}=\u{a0}B36/S23\nbo$2bo$3o!",
        "X=3 Y=3 RULE=B36/S23 # HighLife\n.A$2.A$3A!",
        "#r 23/36\n#R -1 -1\nx = -1, y = 1e99\nbo$2bo$3o!",
        "#r 23/36\nbo$2bo$3o!",
        "#r b36s23\nx = 3, y = 3\nbo$2bo$3o!",
        "#r B36/S23 HighLife\nx = 3, y = 3\nbo$2bo$3o!",
        "Here is my glider:\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\nEnjoy.",
        "[code]x = 3, y = 3, rule = B36/S23\nbo$2bo$3o![/code]",
        "```rle\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n```",
        "> x = 3, y = 3, rule = B36/S23\n> bo$2bo$\n> 3o!",
        "Code: Select allx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B36/S23, color = red\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B36/S23Super\n.A$2.G$M2pA!",
    ] {
        let universe = read(text);
        assert_eq!(
            (cells(&universe), universe.rule().to_string()),
            (GLIDER.into(), "B36/S23".into()),
            "{text}"
        );
    }
}

#[test]
fn position_and_generation_are_kept() {
    for line in ["#CXRLE Pos=-7,20 Gen=2^100", "#C\n#CXRLE Gen = 2^100  Other=1 Pos = -7, 20"] {
        let universe = read(format!("{line}\nx = 3, y = 3\nbo$2bo$3o!"));
        assert_eq!((cells(&universe), universe.generation()), (glider_at(20, -7).into(), 1 << 100));
    }
}

#[test]
fn lifehistory_keeps_its_odd_states() {
    let universe = read("x = 5, y = 1, rule = LifeHistory\nABCDE!");
    assert_eq!((cells(&universe), universe.rule()), (vec![(0, 0), (0, 2), (0, 4)], Rule::LIFE));
    assert_eq!(
        cells(&read_warned("x = 0, y = 0, rule = LifeHistory\nA$\nF$\nF!", "line 3: LifeHistory")),
        [(0, 0)]
    );
}

#[test]
fn a_second_pattern_earns_a_warning() {
    for (text, line) in [
        ("x = 3, y = 3\nbo$2bo$3o!\n\nx = 2, y = 2\n2o$2o!", 4),
        ("bo$2bo$3o! 2o$2o!", 1),
        ("bo$2bo$3o!\n#Life 1.06\n0 0", 2),
    ] {
        assert_eq!(cells(&read_warned(text, &format!("line {line}: a second pattern"))), GLIDER);
    }
}

#[test]
fn a_file_without_cells_may_be_cut_short() {
    assert_eq!(read_warned("x = 3, y = 3\n", "may be cut short").population(), 0);
}

#[test]
fn faults_are_refused() {
    assert_refused(&[
        ("x = 1, y = 1\no$\n2B!", "line 3: expected a cell state from 0 to 1 under this rule, found state 2"),
        ("x = 1, y = 1, rule = LifeHistory\npA!", "found state 25"),
        ("x = 1, y = 1\n3o\nA blinker", "line 3: expected b, o, $ or !, found \"linker\""),
        ("x = 1, y = 1\n3o\nx = 1, y = 1\no!", "line 3: expected b, o, $ or !"),
        ("x = 1, y = 1\no3!", "line 2: expected b, o or $ after a run count"),
        ("x = 1, y = 1\n0bo!", "line 2: expected a run count of 1 or more"),
        ("#r WireWorld\nx = 1, y = 1\no!", "line 1: the rule \"WireWorld\""),
        ("#I glider.rle 5 5\nx = 1, y = 1\no!", "line 1: XLife's #I includes are not read"),
        ("x = wide, y = 1\no!", "line 1: expected a size, found \"wide\""),
        ("x = 1, y = 1, rules = B3/S23\no!", "line 1: expected x, y or rule, found \"rules\""),
        ("#CXRLE Pos=1\nx = 1, y = 1\no!", "line 1: expected a whole number for the y of Pos"),
        ("#CXRLE Gen=-5\nx = 1, y = 1\no!", "line 1: expected 0 or more, found the negative generation"),
        ("#CXRLE Gen=1,000\nx = 1, y = 1\no!", "line 1: expected Pos=X,Y or Gen=N"),
        ("#CXRLE Pos=9223372036854775807,0\nx = 2, y = 1\n2o!", "line 3: a live cell would lie beyond"),
        ("x = 1, y = 1\n9223372036854775808$o!", "line 2: a live cell would lie beyond"),
    ]);
}

#[test]
fn lines_are_at_most_70_characters_and_never_split_a_run() {
    let soup = Universe::soup(Grid::INFINITE, (40, 3000), 0.02, 0).unwrap();
    let text = String::from_utf8(written(&soup, Format::Rle)).unwrap();
    assert!(text.lines().count() > 50);
    assert!(text.lines().skip(2).all(|line| line.len() <= 70 && line.ends_with(['b', 'o', '$', '!'])));
}
