use lifewarp::{Format, Grid, Reader};

use crate::{assert_has, cells, read_with};

fn reader() -> Reader {
    Reader::new().format(Format::Pairs)
}

#[test]
fn pairs_are_read_when_named() {
    let universe = read_with(&reader(), format!("3,-4\n{} {}\n# note\n(3, -4)", i64::MIN, i64::MAX)).universe;
    assert_eq!((universe.grid(), cells(&universe)), (Grid::INFINITE, vec![(i64::MIN, i64::MAX), (3, -4)]));
    for empty in ["", "row,col\n", "cells = []"] {
        assert_eq!(read_with(&reader(), empty).universe.population(), 0);
    }
}

#[test]
fn lists_are_read_as_programs_print_them() {
    for text in [
        "[(1, 3), (2, -1)]",
        "[[1,3],[2,-1]]\n",
        "{(1, 3), (2, -1)}",
        "((1, 3), (2, -1),)",
        "[\n  [\n    1,\n    3\n  ],\n  [\n    2,\n    -1\n  ]\n]\n",
        "[[ 1  3]\n [ 2 -1]]",
        "array([[ 1,  3],\n       [ 2, -1]], dtype=int32)",
        "cells = [(1, 3),  # first\n         (2, -1)]",
        "[(np.int64(1), np.int64(3)), (np.int64(2), np.int64(-1))]",
        "(1,3) (2,-1)",
        "row,col\n1,3\n2,-1\n",
        "Column;Row\n3;1\n# the other\n-1;2\n",
        "Generation 7\n```\n1 3\n2 -1\n```\n",
        "Live cells:\n1 3\n2 -1\n",
    ] {
        assert_eq!(cells(&read_with(&reader(), text).universe), [(1, 3), (2, -1)], "{text:?}");
    }
}

#[test]
fn faults_are_refused() {
    for (text, message) in [
        ("1 2\n3\n", "line 2: expected a row and a column"),
        ("1,2\n#N/A,4\n", "line 2: expected a whole number for the row"),
        ("[(1, 2), (3, 4, 5)]", "line 1: expected a row and a column"),
        ("x,y\n1,2\n", "x may be either"),
        ("row,col\nNaN,2\n3,4", "line 2: expected a whole number for the row"),
        ("[{\"row\":1,\"col\":2},{\"row\":3,\"col\":4}]", "line 1: expected"),
        ("row=1 col=2", "line 1: expected a row and a column"),
        ("<html>\nNot found\n</html>", "line 1: expected a row and a column"),
        ("nan 2\n3 4", "line 1: expected a whole number for the row"),
        ("about 1,2\n3,4", "line 1: expected a row and a column"),
        ("[(None, 2), (3, 4)]", "line 1: expected a whole number for the row"),
        ("1 2\nand more\n", "line 2"),
    ] {
        assert_has(reader().read(text.as_bytes()).expect_err(text), message);
    }
}

#[test]
fn doubts_earn_a_warning() {
    for (text, message) in [("5 6\n0 1\n2 3\n", "if it is the size"), ("[(1, 2), (3, 4)", "may be cut short")]
    {
        assert_has(reader().read(text.as_bytes()).unwrap().warnings.concat(), message);
    }
}
