use lifewarp::{Format, Grid, Reader, Topology};

use crate::{assert_has, assert_refused, cells, read, read_warned, read_with};

#[test]
fn a_job_reads_the_same_however_it_is_typed() {
    for text in [
        "4 5\n3\n0 2\n1 1\n2 2\n1\n",
        "4 5\r3\r0 2\r1 1\r2 2\r1",
        "4 5\r\n3\r\n0 2\r\n1 1\r\n2 2\r\n1\r\n\x1a",
        "# a job\n\n 4\t5  # size\n3#count\n\n0   2 \n# middle\n1\t1\n2 2\n1\x1a",
        "4,5\n3\n0,2\n1, 1\n(2, 2)\n1",
        "4;5\n3;\n\"0\";\"2\"\n[1, 1],\n;\n2\u{a0}2\n1;",
        "4 5\n5\n2 2\n0 2\n2 2\n1 1\n0 2\n1",
        "#I have 3 cells\n4 5\n3\n0 2\n1 1\n2 2\n1\n",
        "4 5 3 0 2 1 1 2 2 1",
        "4\n5\n3\n0\n2\n1\n1\n2\n2\n1\n",
        "4 5 3\n0 2 1 1 2 2\n1\n",
        "Test case 1\n4 5\n3\n0 2\n1 1\n2 2\n1\n",
        "2^2 5e0\n3\n-0 +2\n001 1.0\n2.000000e+00 2\n10^0",
    ] {
        let input = read_with(&Reader::new(), text);
        assert_eq!((input.format, input.steps), (Format::Job, Some(1)), "{text:?}");
        assert_eq!(input.universe.grid(), Grid::walled(4, 5).unwrap(), "{text:?}");
        assert_eq!(cells(&input.universe), [(0, 2), (1, 1), (2, 2)], "{text:?}");
    }
}

#[test]
fn sides_cells_and_steps_reach_their_limits() {
    let last = i64::MAX - 1;
    let input =
        read_with(&Reader::new(), format!("2^63-1 {}\n2\n{last} {last}\n0 0\n{}", i64::MAX, u128::MAX));
    assert_eq!(cells(&input.universe), [(0, 0), (last, last)]);
    assert_eq!(input.steps, Some(u128::MAX));
}

#[test]
fn cells_outside_the_grid_earn_one_warning() {
    let universe =
        read_warned("4 4\n4\n1 1\n\n-1 0\n0 4\n4 0\n0", "line 5: ignored 3 cells outside the 4x4 grid");
    assert_eq!(cells(&universe), [(1, 1)]);
    assert_eq!(read_warned("0 9\n1\n0 0\n5", "line 3: ignored 1 cell").population(), 0);
    assert_eq!(read("0 0\n0\n5").population(), 0);
}

#[test]
fn words_after_the_step_count_earn_one_warning() {
    assert_eq!(read_warned("4 4\n1\n1 1\n7 steps\nthe end", "line 4: ignored the words").population(), 1);
    assert_eq!(read_warned("4 4\n0\n7\n\nEND", "line 5: ignored the words").population(), 0);
}

#[test]
fn errors_say_where_what_was_expected_and_what_was_found() {
    assert_refused(&[
        ("", "found an empty input"),
        ("# nothing\n\n", "found only comments and blank lines"),
        ("4\n0\n0", "expected the step count, found the end of the input"),
        ("4x4\n0\n0", "line 1"),
        ("-4 4\n0\n0", "line 1: expected 0 or more, found the negative row count \"-4\""),
        ("4 2^63\n0\n0", "line 1: the column count \"2^63\" is too large"),
        ("4 4", "line 2: expected the number of live cells, found the end of the input"),
        ("0 1\n1 2\n", "line 2: expected the number of live cells, found \"1 2\"; for a plain list"),
        ("4 4\nthree\n", "line 2: expected a cell count, found \"three\""),
        ("4 4\n2\n0 0\n1\n", "line 4: expected the row and column of cell 2, found \"1\"; line 2 gives"),
        ("4 4\n1e30\n0 0\n", "line 4: expected the row and column of cell 2, found the end of the input"),
        ("4 4\n1\n0 0\n1 1\n1", "line 4: expected the step count, found a pair"),
        ("4 4\n1\n0 0\n", "line 4: expected the step count, found the end of the input"),
        ("4 4\n1\n0 0 1\n1", "line 3: expected the row and column of cell 1, found \"0 0 1\""),
        ("4 4\n1\n0,,1\n1", "line 3: expected the row and column of cell 1"),
        ("4 4\n1\n0 l\n1", "line 3: expected a whole number for the column, found \"l\""),
        ("4 4\n1\n0.5 1\n1", "line 3: expected a whole number for the row, found \"0.5\""),
        ("4 4\n1\n9223372036854775808 1\n1", "line 3: the row \"9223372036854775808\" is too large"),
        ("4 4\n0\n-1", "line 3: expected 0 or more, found the negative step count \"-1\""),
        ("4 4\n0\nten", "line 3: expected a step count, found \"ten\""),
        ("4 4\n0\n2^128", "line 3: the step count \"2^128\" is too large"),
        ("4 4\n0\n1,000", "line 3: expected the step count, found a pair"),
        ("4 4\n0\n1,000,000", "line 3: expected no more numbers after the step count"),
        ("4 4\n0\n1.000", "line 3: expected a step count without a fraction"),
        ("4 4\n0\n1\n4 4\n0\n1\n", "line 4: expected no more numbers after the step count, found \"4 4\""),
    ]);
}

#[test]
fn another_grid_leaves_the_cells_where_they_are() {
    let job = "4 4\n2\n1 1\n5 5\n0";
    let larger = read_with(&Reader::new().size(9, 8).topology(Topology::Torus), job).universe;
    assert_eq!((larger.grid(), cells(&larger)), (Grid::torus(9, 8).unwrap(), vec![(1, 1), (5, 5)]));
    let open = read_with(&Reader::new().topology(Topology::Infinite), job).universe;
    assert_eq!((open.grid(), cells(&open)), (Grid::INFINITE, vec![(1, 1), (5, 5)]));
    assert_has(
        &Reader::new().size(1, 1).read(job.as_bytes()).unwrap().warnings[0],
        "2 cells outside the 1x1",
    );
}

#[test]
fn the_step_count_may_be_left_to_the_caller() {
    let reader = Reader::new().steps_optional(true);
    for (text, steps) in [("4 4\n1\n1 2\n", None), ("4 4 1 1 2", None), ("4 4\n1\n1 2\n7", Some(7))] {
        let input = read_with(&reader, text);
        assert_eq!((input.steps, cells(&input.universe)), (steps, vec![(1, 2)]), "{text:?}");
    }
    // A number is missing, and the step count must not stand in for it.
    assert_has(reader.read(&b"4 4\n2\n1 2\n3\n2\n"[..]).unwrap_err(), "line 4");
}

#[test]
fn no_hint_turns_a_size_into_a_cell() {
    let message = |text: &str| Reader::new().read(text.as_bytes()).unwrap_err().to_string();
    assert_has(message("5 6\n0 1\n2 3\n"), "between the size and the cells");
    assert!(!message("5 6\n0 1\n2 3\n").contains("pairs"));
    assert!(!message("4 4\n1 2\n4 2\n-1 -1\n").contains("pairs"));
    assert_has(message("[(1, 1), (1, 2)]"), "pairs");
}

#[test]
fn numbers_that_only_happen_to_add_up_earn_a_warning() {
    read_warned("3 3\n4\n0 1 0\n0 1 0\n0 1 0\n", "could be in the format board");
    read_warned("2 4\n0000\n0010\n", "could be in the format board");
    read_warned("10 10\n3\n4\n1 2\n2 2\n3 2\n", "the step count belongs after the cells");
}
