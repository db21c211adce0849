//! Inputs long enough for the fast paths and for threads, checked against the standard library.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use lifewarp::{Format, Grid, Options, Reader, Universe};

use crate::{Cell, assert_has, cells, read_with};

fn readers() -> [Reader; 2] {
    [1, 3].map(|threads| Reader::new().options(&Options::new().threads(threads)))
}

/// Sorted cells, three in eight alive, in a box whose corner is given.
fn crowd(rng: &mut Rng, (top, left): Cell, rows: i64, cols: i64) -> Vec<Cell> {
    let all = (top..top + rows).flat_map(|row| (left..left + cols).map(move |col| (row, col)));
    all.filter(|_| rng.u8(..8) < 3).collect()
}

fn lines(cells: &[Cell], between: &str, ending: &str) -> String {
    cells.iter().fold(String::new(), |mut text, (row, col)| {
        write!(text, "{row}{between}{col}{ending}").unwrap();
        text
    })
}

/// Reads `list` as pairs, and prints it again.
fn check_pairs(list: &[Cell], between: &str, ending: &str) {
    let sorted: Vec<_> = BTreeSet::from_iter(list.iter().copied()).into_iter().collect();
    let (text, expected) = (lines(list, between, ending), lines(&sorted, " ", "\n"));
    for threads in [1, 3] {
        let options = Options::new().threads(threads);
        let universe = read_with(&Reader::new().format(Format::Pairs).options(&options), &text).universe;
        assert!(cells(&universe) == sorted, "from {:?} with {between:?} and {ending:?}", list[0]);
        let mut printed = Vec::new();
        universe.write_with(Format::Pairs, &mut printed, &options).unwrap();
        assert!(printed == expected.as_bytes(), "from {:?}", list[0]);
    }
}

#[test]
fn sorted_rows_are_right_across_every_change_in_the_number_of_digits() {
    let mut rng = Rng::with_seed(1);
    for digits in 0..=18 {
        for top in [0, 998, -100_001, 10i64.pow(digits) - 2] {
            for left in [10i64.pow(digits) - 150, -(10i64.pow(digits)) - 150] {
                let (between, ending) =
                    ([" ", "\t", ",", ", "][rng.usize(..4)], ["\n", "\r\n"][rng.usize(..2)]);
                check_pairs(&crowd(&mut rng, (top, left), 4, 300), between, ending);
            }
        }
    }
}

#[test]
fn long_inputs_are_right_with_every_line_ending() {
    let list = crowd(&mut Rng::with_seed(2), (990, 0), 40, 21_000);
    for ending in ["\n", "\r\n", "\r", " # note\n\n"] {
        check_pairs(&list, " ", ending);
    }
}

#[test]
fn shuffled_cells_are_sorted_however_they_are_spread() {
    let mut rng = Rng::with_seed(3);
    for (rows, cols) in [(i64::MAX, i64::MAX), (1 << 30, 1 << 30), (3, 1 << 40), (1 << 40, 3), (4000, 4000)] {
        let mut list: Vec<_> = (0..100_000).map(|_| (rng.i64(-rows..rows), rng.i64(-cols..cols))).collect();
        list.extend_from_within(..1000);
        check_pairs(&list, " ", "\n");
    }
    // One far cell leaves all the others in one bucket.
    let mut list: Vec<_> = (0..300_000).map(|_| (rng.i64(0..1 << 20), rng.i64(0..1 << 20))).collect();
    list.extend([(i64::MIN, i64::MIN), (i64::MAX, i64::MAX)]);
    check_pairs(&list, " ", "\n");
}

#[test]
fn a_crowded_job_keeps_its_cells_and_counts_those_outside() {
    let list = crowd(&mut Rng::with_seed(4), (0, 0), 700, 1100);
    let (inside, outside): (Vec<Cell>, Vec<Cell>) =
        list.iter().partition(|cell| cell.0 < 690 && cell.1 < 1090);
    let first = 3 + list.iter().position(|cell| *cell == outside[0]).unwrap();
    for reader in readers() {
        let input = reader
            .read(format!("690 1090\n{}\n{}9", list.len(), lines(&list, " ", "\n")).as_bytes())
            .unwrap();
        assert!(cells(&input.universe) == inside && input.steps == Some(9));
        assert_has(&input.warnings[0], &format!("line {first}: ignored {} cells", outside.len()));
    }
}

#[test]
fn faults_deep_in_a_job_are_given_their_line() {
    let list = crowd(&mut Rng::with_seed(5), (1000, 1000), 800, 1000);
    let job = |count: usize, at: usize, extra: &str| {
        let [before, after] = [&list[..at], &list[at..]].map(|part| lines(part, " ", "\r\n"));
        format!("2000 2000\n{count}\n{before}{extra}{after}1\n")
    };
    let long_comment = format!("#{}\n", "x".repeat(600_000));
    for reader in readers() {
        for at in [50_000, 123_457, list.len() - 1] {
            let error = |text: String| reader.read(text.as_bytes()).unwrap_err();
            let line = format!("line {}: ", at + 3);
            assert_has(error(job(at, 0, "")), &(line.clone() + "expected the step count, found a pair"));
            assert_has(
                error(job(list.len(), at, "1500 15o0\r\n")),
                &(line.clone() + "expected a whole number"),
            );
            assert_has(error(job(at, at, "7\n")), &format!("line {}: expected no more numbers", at + 4));
            let outside = reader.read(job(list.len() + 1, at, "2000 0\n").as_bytes()).unwrap();
            assert_has(&outside.warnings[0], &(line + "ignored 1 cell"));
            assert!(cells(&read_with(&reader, job(list.len(), at, &long_comment)).universe) == list);
        }
    }
}

#[test]
fn a_crowded_job_needs_little_more_memory_than_its_bitmap() {
    let soup = Universe::soup(Grid::walled(2048, 2048).unwrap(), (2048, 2048), 0.1, 0).unwrap();
    let reader = Reader::new().options(&Options::new().memory(1 << 20));
    assert!(read_with(&reader, crate::written(&soup, Format::Job)).universe.cells().eq(soup.cells()));
}
