//! Rectangles of two symbols, and matrices of 0 and 1.

use std::io::{self, Read};

use fastrand::Rng;
use lifewarp::{ErrorKind, Format, Grid, Options, Reader, Topology, Universe};

use crate::{
    Cell, GLIDER, assert_has, assert_refused, cells, glider_at, read, read_warned, read_with, written,
};

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// A board in a random spelling, and whether that is Golly's plaintext too.
fn spelled(rng: &mut Rng, (rows, cols): (i64, i64), live: &[Cell]) -> (String, bool) {
    let numbers =
        [("0", "1"), ("0.0", "1.0"), ("0.000000000000000000e+00", "1.000000000000000000e+00"), ("0.", "1.")];
    let is_numeric = rng.bool();
    let (dead, alive) = match is_numeric {
        // Alone on its line, `1.` is two cells.
        true => pick(rng, &numbers[..if cols > 1 { 4 } else { 3 }]),
        false => (pick(rng, &[".", "-", "_", "0"]), pick(rng, &["#", "X", "x", "O", "o", "*", "1"])),
    };
    let is_list = is_numeric && rng.u8(..3) == 0;
    let gaps = ["", " ", "  ", "\t", ",", ", ", ";"];
    let gap = pick(rng, if is_list { &gaps[4..6] } else { &gaps[usize::from(dead.len() > 1)..] });
    let ending = pick(rng, &["\n", "\r\n"]);
    let row = |row| {
        let symbols: Vec<_> =
            (0..cols).map(|col| if live.contains(&(row, col)) { alive } else { dead }).collect();
        symbols.join(gap)
    };
    let lines: Vec<_> = (0..rows).map(row).collect();
    if is_list {
        return (format!("[[{}]]", lines.join(pick(rng, &["],[", "],\n [", "], ["]))), false);
    }
    let size = format!("{rows} {cols}{ending}");
    let (title, size) =
        pick(rng, &[("", ""), ("", ""), ("", &size), ("Generation 1:\n", &size), ("My board\n", "")]);
    let is_full = live.len() as i64 == rows * cols;
    let is_plaintext = size.is_empty() && (gap.is_empty() && dead == "." || is_full) && !live.is_empty();
    (format!("{title}{size}{}{}", lines.join(ending), pick(rng, &["", ending, "\n\n"])), is_plaintext)
}

#[test]
fn random_boards_read_back_in_every_spelling() {
    let mut failures = Vec::new();
    for seed in 0..20_000 {
        let rng = &mut Rng::with_seed(seed);
        let side = |rng: &mut Rng| {
            if rng.u8(..40) == 0 { pick(rng, &[63, 64, 65, 129, 210]) } else { rng.i64(1..9) }
        };
        let (rows, cols) = (side(rng), side(rng));
        let count = pick(rng, &[0, 1, 3, 20, 60]);
        let mut live: Vec<Cell> = (0..count).map(|_| (rng.i64(0..rows), rng.i64(0..cols))).collect();
        live.sort_unstable();
        live.dedup();
        let (text, is_plaintext) = spelled(rng, (rows, cols), &live);
        let expected = (Grid::walled(rows as u64, cols as u64).unwrap(), live);
        let mut readers = vec![("named", Reader::new().format(Format::Board))];
        // One or two columns of numbers are also a job or a list of cells, and a lone `#` is a comment.
        if cols > 2 {
            let reader = if is_plaintext { Reader::new().topology(Topology::Walled) } else { Reader::new() };
            readers.push(("detected", reader));
        }
        for (how, reader) in readers {
            let outcome = reader.read(text.as_bytes());
            let found = outcome.map(|input| (input.universe.grid(), cells(&input.universe), input.warnings));
            // A few are also an empty job, or plaintext with spaces for its dead cells.
            let is_right = found.as_ref().is_ok_and(|(grid, cells, warnings)| match &warnings[..] {
                [] => (grid, cells) == (&expected.0, &expected.1),
                [.., last] => last.ends_with("the format board"),
            });
            if !is_right {
                failures.push(format!(
                    "{how} {rows}x{cols} {:.150}: {:.150}",
                    format!("{text:?}"),
                    format!("{found:?}")
                ));
            }
        }
    }
    failures.sort_by_key(String::len);
    assert!(failures.is_empty(), "{}:\n{}", failures.len(), failures[..failures.len().min(60)].join("\n"));
}

#[test]
fn what_is_written_reads_back() {
    for (seed, (rows, cols)) in
        (0..).zip([1, 2, 3, 4, 64, 65].iter().flat_map(|&rows| [1, 2, 3, 64, 65].map(|cols| (rows, cols))))
    {
        for (density, format) in [0.0, 0.1, 0.5, 1.0]
            .iter()
            .flat_map(|&density| [(density, Format::Board), (density, Format::Csv)])
        {
            let universe =
                Universe::soup(Grid::walled(rows, cols).unwrap(), (rows, cols), density, seed).unwrap();
            let text = written(&universe, format);
            assert_eq!(read_with(&Reader::new().format(format), &text).universe, universe);
            // A lone dot is the plaintext of an empty pattern.
            if text != b".\n" {
                assert_eq!(read(&text), universe, "{}", text.escape_ascii());
            }
        }
    }
    let glider = Universe::new(Grid::INFINITE, glider_at(-9, 70)).unwrap();
    assert_eq!(written(&glider, Format::Board), b".#.\n..#\n###\n");
    assert_eq!(written(&glider, Format::Csv), b"0,1,0\n0,0,1\n1,1,1\n");
}

#[test]
fn boards_are_read_as_people_save_them() {
    for text in [
        "\u{feff}0;1;0\r\n0;0;1\r\n1;1;1\r\n",
        "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"",
        "0,1,0,\n0,0,1,\n1,1,1,\n",
        "0,1,0\n\n0,0,1\n\n1,1,1\n",
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "array([[0, 1, 0],\n       [0, 0, 1],\n       [1, 1, 1]], dtype=uint8)",
        "board = [[0,1,0],[0,0,1],[1,1,1]]",
        "{{0,1,0},{0,0,1},{1,1,1}}",
        "[0 1 0; 0 0 1; 1 1 1]",
        "[\".#.\", \"..#\", \"###\"]",
        "3\n010\n001\n111",
        "3x3\n.#.\n..#\n###",
        "Generation 1:\n3 3\n.*.\n..*\n***",
        "# a glider\n.#.\n..#\n###",
        "    .#.\n    ..#\n    ###\n",
        "```\n.#.\n..#\n###\n```",
        ",1,\n,,1\n1,1,1\n",
        "!Name: glider\n.#.\n..#\n###",
        "!Name: glider\n. O .\n. . O\nO O O",
        "+---+\n| * |\n|  *|\n|***|\n+---+\n",
        "--- glider ---\n-X-\n--X\nXXX",
        "-x-\n--X\nxXx",
        " # \n  #\n###",
    ] {
        let input = read_with(&Reader::new(), text);
        assert_eq!(
            (input.format, input.universe.grid()),
            (Format::Board, Grid::walled(3, 3).unwrap()),
            "{text:?}"
        );
        assert_eq!(cells(&input.universe), GLIDER, "{text:?}");
    }
}

#[test]
fn a_spreadsheet_keeps_its_empty_rows_and_columns() {
    let column = vec![(0, 1), (1, 1), (2, 1)];
    for (text, side, live) in [
        (",,,,\n,,x,,\n,,x,,\n,,x,,\n,,,,\n", 5, vec![(1, 2), (2, 2), (3, 2)]),
        (",1,\n,1,\n,1,\n", 3, column.clone()),
        ("\tx\t\n\tx\t\n\tx\t\n", 3, column),
        ("x\t\tx\n\t\t\nx\t\tx\n", 3, vec![(0, 0), (0, 2), (2, 0), (2, 2)]),
    ] {
        let universe = read(text);
        assert_eq!(
            (universe.grid(), cells(&universe)),
            (Grid::walled(side, side).unwrap(), live),
            "{text:?}"
        );
    }
}

#[test]
fn a_rule_in_a_title_is_not_dropped_in_silence() {
    for text in
        ["#R 23/36\n.#.\n..#\n###", "B36/S23\n.#.\n..#\n###", "Rule: B36/S23\nx = 3, y = 3\nbo$2bo$3o!"]
    {
        assert_eq!(
            cells(&read_warned(text, "line 1: the rule is B3/S23; B36/S23 is read only as part")),
            GLIDER
        );
    }
}

#[test]
fn other_symbols_need_the_live_one_named() {
    for (text, alive, names) in [
        ("XOX\nXXO\nOOO", "o", "\"X\" and \"O\""),
        ("oOo\nooO\nOOO", "O", "\"o\" and \"O\""),
        ("aBa\naaB\nBBB", "B", "\"a\" and \"B\""),
        ("□■□\n□□■\n■■■", "■", "\"□\" and \"■\""),
        ("-+-\n--+\n+++", "+", "\"-\" and \"+\""),
        ("[[false,true,false],[false,false,true],[true,true,true]]", "true", "\"false\" and \"true\""),
        ("0 255 0\n0 0 255\n255 255 255", "255", "\"0\" and \"255\""),
    ] {
        assert_refused(&[(text, names), (text, "name the live symbol")]);
        assert_eq!(cells(&read_with(&Reader::new().alive(alive), text).universe), GLIDER, "{text:?}");
    }
    assert_eq!(read_with(&Reader::new().alive("."), ".#\n##").universe.population(), 1);
    assert_has(
        Reader::new().alive("q").read(&b".#\n##"[..]).unwrap_err(),
        "the live symbol is given as \"q\"",
    );
    assert_has(Reader::new().alive("o").read(&b"x = 1, y = 1\no!"[..]).unwrap_err(), "not a board");
}

#[test]
fn faults_are_refused() {
    assert_refused(&[
        (".#.\n..\n###\n", "line 2: expected a row of 3 cells, found 2"),
        ("0 1 0\n0 0 1\n1 2 1\n", "line 3: expected \"0\" or \"1\", found a third symbol, \"2\""),
        ("4 3\n.#.\n..#\n###\n", "line 1: the board's size is given as 4x3"),
        ("2 3\n.#.\n..#\n###\n", "line 1: the board's size is given as 2x3"),
        (".#. # top\n..#\n###\n", "line 1: expected a row by itself"),
        (".#.\n..#\n### # bottom\n", "line 3"),
        ("....\n##\n....\n", "line 2: expected a row of 4 cells"),
        ("Board: .#.\n..#\n###\n", "line 1: expected a row by itself"),
        ("Input: .O.\n..O\nOOO\n", "line 1: expected a row by itself"),
        ("[[0 1 ... 0 0]\n [0 0 ... 1 0]]", "line 1: a list is shortened"),
        ("[[0,1,0],[0,0,1],", "cut short"),
        (".#.\n..#\n\n###\n...\n", "line 3"),
    ]);
    let first = read_warned("3 3\n.#.\n..#\n###\n\n3 3\n...\n###\n...\n", "line 6: ignored what follows");
    assert_eq!(cells(&first), GLIDER);
}

#[test]
fn plaintext_stays_on_the_plane_unless_a_topology_is_given() {
    let text = "....\n.O..\n....\n";
    assert_eq!(read(text).grid(), Grid::INFINITE);
    assert_eq!(read(format!("Try this:\n```\n{text}```\n")), read(text));
    let torus = read_with(&Reader::new().topology(Topology::Torus), text).universe;
    assert_eq!((torus.grid(), cells(&torus)), (Grid::torus(3, 4).unwrap(), vec![(1, 1)]));
}

#[test]
fn the_first_live_cell_may_come_late() {
    let text = format!("{}.#..\n", "....\n".repeat(100_000));
    let universe = read(text);
    assert_eq!((universe.grid(), cells(&universe)), (Grid::walled(100_001, 4).unwrap(), vec![(100_000, 1)]));
}

#[test]
fn endless_inputs_meet_a_limit() {
    let reader = Reader::new().options(&Options::new().memory(1 << 20));
    for (start, byte) in [("[[0,1],[", b'1'), ("0,1,0\n", b'1'), (".#.\n", b'#'), ("", b'[')] {
        assert_eq!(
            reader.read(start.as_bytes().chain(io::repeat(byte))).unwrap_err().kind(),
            ErrorKind::Memory
        );
    }
    assert_refused(&[("1e18 1e18\n.#.\n..#\n###\n", "the board's size is given as")]);
    let vast = Universe::new(Grid::walled(1 << 20, 1 << 20).unwrap(), []).unwrap();
    assert_has(Format::Csv.check(&vast).unwrap_err(), "cannot hold 1048576x1048576 cells");
}
