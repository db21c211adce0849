//! Plaintext, Life 1.05 and 1.06, apgcodes and PBM.

use lifewarp::{Format, Grid, Reader, Universe};

use crate::{GLIDER, assert_has, assert_refused, cells, glider_at, read, read_warned, written};

#[test]
fn plaintext_takes_the_usual_letters() {
    for text in [
        ".O.\n..O\nOOO",
        "#.........\n.O.\n..O\nOOO",
        "!\n\n.*\n..*\n***\n\n",
        " o\n  o\nooo",
        ".X\n!note\n..X\nXXX",
    ] {
        assert_eq!(cells(&read(text)), GLIDER, "{text:?}");
    }
    assert_eq!(cells(&read("!\n…O")), [(0, 3)]);
    assert_refused(&[(".O\n.Q", "line 2: expected '.' or a live cell")]);
}

#[test]
fn life_files_give_x_before_y_and_may_have_a_rule() {
    for text in [
        "#Life 1.05\n#R 23/36\n#P 5 -2\n.*\n..*\n#P 5 0\n***\n",
        "#R 23/36\n#P 5 -2\n.*\n..*\n***\n",
        "#Life 1.06\n6 -2\n7 -1\n#R B36/S23\n5 0\n6 0\n7 0\n",
        "[code]\n#Life 1.05\n#R 23/36\n#P 5 -2\n.*\n..*\n#P 5 0\n***\n[/code]\n",
        "Here it is:\n```\n#Life 1.06\n#R B36/S23\n6 -2\n7 -1\n5 0\n6 0\n7 0\n```\n",
        "#Life 1.06\n#R B36/S23\n6 -2\n7 -1\n5 0\n6 0\n7 0\n",
    ] {
        let universe = read(text);
        assert_eq!(
            (cells(&universe), universe.rule().to_string()),
            (glider_at(-2, 5).into(), "B36/S23".into())
        );
    }
    assert_refused(&[
        ("#Life 1.05\n#P 1\n*", "line 2: expected x and y after #P"),
        ("#Life 1.05\n#P 0 9223372036854775807\n*\n*", "line 4: a live cell would lie beyond"),
        ("#Life 1.05\n#P 9223372036854775807 0\n**", "line 3: a live cell would lie beyond"),
        ("#Life 1.06\n#R /2/3\n0 0", "line 2: the rule \"/2/3\" is unsupported"),
        ("#R /2/3\n**", "line 1: the rule \"/2/3\" is unsupported"),
        ("#Life 1.06\n0 0\n1", "line 3: expected an x and a y"),
    ]);
}

#[test]
fn no_cell_passes_for_a_comment_and_no_second_pattern_for_part_of_the_first() {
    assert_refused(&[("!Name\n.O.\n#.O\n", "line 3"), ("#Life 1.05\n#I gun 0 0\n*", "line 2: XLife's #I")]);
    read_warned("#Life 1.06\n0 0\n#Life 1.06\n1 1\n", "line 3: a second pattern");
    read_warned("!Name: a\nOO\n!Name: b\n.O\n", "line 3: a second pattern");
}

#[test]
fn a_periodic_pattern_is_written_as_its_apgcode() {
    let code = |text: &str| String::from_utf8(written(&read(text), Format::Apgcode)).unwrap();
    for (text, expected) in [
        ("3o$o$bo!", "xq4_153"),
        ("o$o$o!", "xp2_7"),
        ("....\n.##.\n.##.\n", "xs4_33"),
        ("2ob2o$2ob2o!", "xs8_rr"),
        ("xp15_4r4z4r4", "xp15_4r4z4r4"),
        ("x = 0, y = 0\n!", "xs0_0"),
    ] {
        assert_eq!(code(text), format!("{expected}\n"));
    }
    let refusal = read("b2o$2o$bo!").write(Format::Apgcode, Vec::new()).unwrap_err();
    assert_has(refusal, "settles at generation 1103");
}

#[test]
fn a_format_that_is_not_read_is_named() {
    for (bytes, found, instead) in [
        (&b"\x89PNG\r\n\x1a\n"[..], "a PNG picture", "PBM"),
        (b"P2\n2 2\n255\n0 0 0 0", "a PGM picture", "PBM"),
        (b"\x93NUMPY\x01\x00v\x00", "a NumPy array", "numpy.savetxt"),
        (b"#MCell 4.20\n#RULE 23/3\n#L A", "MCell", "RLE"),
    ] {
        let error = Reader::new().read(bytes).unwrap_err();
        [found, instead].iter().for_each(|part| assert_has(&error, part));
    }
}

#[test]
fn apgcodes_name_their_objects() {
    let mut pentadecathlon = read("xp15_4r4z4r4");
    let start = cells(&pentadecathlon);
    pentadecathlon.advance(15).unwrap();
    assert_eq!((start.len(), cells(&pentadecathlon)), (12, start));
    assert_eq!(read("xq4_153/b36s23").rule().to_string(), "B36/S23");
    read_warned("xs6_69", "states 6 cells but has 4");
    assert_refused(&[
        ("xs4_33y", "found its end"),
        ("xq4_153_2", "two-state apgcode, found \"_\""),
        ("xs4_33\nxp2_7", "line 2: expected nothing after the apgcode"),
        ("xs4", "expected the apgcode of a still life"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "the apgcode of a still life"),
        ("ov_p46", "the apgcode of a still life"),
    ]);
}

#[test]
fn pbm_is_a_walled_grid_with_the_first_cell_in_the_top_bit() {
    let expected = vec![(0, 4), (0, 6), (0, 8), (1, 2), (1, 9)];
    // The first byte of cells is a line feed, and the padding is not blank.
    for bytes in [&b"P4 # size\n10 2\n\x0a\xbf\x20\x40"[..], b"P1 10\n2 0000101010 00 #\n10000001"] {
        let universe = read(bytes);
        assert_eq!((universe.grid(), cells(&universe)), (Grid::walled(2, 10).unwrap(), expected.clone()));
        assert_eq!(written(&universe, Format::Pbm), b"P4\n10 2\n\x0a\x80\x20\x40");
    }
    let open = Universe::new(Grid::INFINITE, glider_at(-70, 61)).unwrap();
    assert_eq!(written(&open, Format::Pbm), b"P4\n3 3\n\x40\x20\xe0");
}

#[test]
fn a_pbm_of_the_wrong_length_is_noticed() {
    assert_refused(&[
        ("P4\n8 3\nab", "ends early, after 2 whole rows"),
        ("P4\n4000000000 4000000000\nabcdefghij", "ends early, after 0 whole rows"),
        ("P1\n2 2\n01\n1", "line 4: the picture ends early"),
        ("P1\n2 2\n01\n12", "line 4: expected 0 or 1, found \"2\""),
        ("P1\n2 wide\n", "line 2: expected a height"),
    ]);
    read_warned("P4\n8 1\nab", "ignored what follows");
    assert_eq!(read("P4\n0 9223372036854775807\n").population(), 0);
    assert_has(Reader::new().format(Format::Pbm).read(&b"P5\n1 1\n255\n0"[..]).unwrap_err(), "a PGM picture");
}
