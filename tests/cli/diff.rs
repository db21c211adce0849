//! `lifewarp diff`.

use std::fs;

use tempfile::tempdir;

use super::{EXAMPLE, GLIDER, Ran, run, run_in};

const PAIRS: &str = "0 1\n1 2\n2 0\n2 1\n2 2\n";

fn diff(options: &str, a: &str, b: &str) -> Ran {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a"), a).unwrap();
    run_in(&folder, &format!("diff a - {options}"), b)
}

#[test]
fn any_formats_with_the_same_cells_are_equal() {
    let others = [
        GLIDER,
        ".#.\n..#\n###\n",
        "0,1,0\n0,0,1\n1,1,1\n",
        "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "9 9\n5\n0 1\n1 2\n2 0\n2 1\n2 2\n100\n",
        "9 9\n5\n0 1\n1 2\n2 0\n2 1\n2 2\n",
        "\u{feff}Live cells\r\n\r\nrow;col\r\n2;2\r\n2;1\r\n2;0\r\n1;2\r\n0;1\r\n",
        "[(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)]",
        "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
    ];
    for other in others {
        let expected = "in both: 5\nonly in a: 0 of 5\nonly in standard input: 0 of 5\n";
        assert_eq!(diff("", PAIRS, other).result(), expected, "{other}");
    }
}

#[test]
fn bare_pairs_are_not_taken_for_a_job_or_a_board() {
    // The first adds up as a job, and the next three could be boards.
    for pairs in [
        "1 1\n1 2\n5 5\n",
        "0 0\n0 1\n1 0\n1 1\n",
        "1 1\n",
        "0 1\n1 1\n",
        "7 -7",
        "",
        "\n",
        "[]",
        "row,col\n",
    ] {
        let count = run("--from pairs --to population", pairs).result();
        let same = run("--from pairs --to rle", pairs).result();
        assert!(diff("", pairs, &same).result().starts_with(&format!("in both: {count}")), "{pairs}");
    }
    diff("", "0 1\n0 1\n", "0 1\n1 1\n").result();
    diff("--strict", "0,1\n1,0\n1,1\n", PAIRS).assert_failed(2, "could be a board");
    diff("--strict", "1 2\n1 1\n", "1,1\n1,2\n").result();
    diff("--from board,pairs", "1 0\n0 1\n", "0 0\n1 1\n").result();
}

#[test]
fn a_difference_is_counted_and_listed() {
    let ran = diff("--limit 2", PAIRS, EXAMPLE);
    let text = "in both: 1\nonly in a: 4 of 5\n  0 1\n  1 2\n  and 2 more\nonly in standard input: 2 of 3\n  0 2\n  1 1\n";
    assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (Some(1), text, ""));
    let json = r#"{"equal":false,"both":0,"a":{"population":1,"only":1,"first":[[3,4]]},"b":{"population":1,"only":1,"first":[[4,3]]},"shift":[1,-1],"transposed":true}"#;
    assert_eq!(diff("--json", "3 4", "4 3").stdout.trim_end(), json);
    assert!(
        diff("", PAIRS, &run("--shift 1,-9", GLIDER).result()).stdout.ends_with("is a with --shift 1,-9\n")
    );
    assert!(
        diff("", PAIRS, &run("--transpose", GLIDER).result()).stdout.ends_with("rows and columns swapped\n")
    );
    diff("--window 2,2,9,9", PAIRS, EXAMPLE).result();
}

#[test]
fn vast_states_are_compared() {
    let field = |levels: u32| {
        format!(
            "[M2]\n$.**$.**$\n{}",
            String::from_iter((1..=levels).map(|id| format!("{} {id} {id} {id} {id}\n", id + 3)))
        )
    };
    let report = diff("--limit 3", &field(40), &field(39)).stdout;
    let (both, edge) = (1u128 << 80, 1i64 << 42);
    assert!(
        report.starts_with(&format!(
            "in both: {both}\nonly in a: {} of {}\n  {} {}\n",
            3 * both,
            4 * both,
            2 - edge,
            1 - edge
        )),
        "{report}"
    );
}

#[test]
fn any_trouble_has_status_2() {
    diff("", PAIRS, "1 2\n3 4\n5 x\n").assert_failed(2, "standard input: line 3");
    diff("", "row,col\n#DIV/0!,1\n1,2\n", PAIRS).assert_failed(2, "a: line 2");
    diff("", ",row,col\n0,5,6\n1,7,8\n", PAIRS).assert_failed(2, "just a row and a column");
    diff("", "What is this?", PAIRS).assert_failed(2, "a: line 1");
    diff("--strict", "2 2\n1\n5 5\n0\n", PAIRS).assert_failed(2, "--strict");
    run("diff missing -", PAIRS).assert_failed(2, "cannot read");
    run("diff - -", PAIRS).assert_failed(2, "only one");
    run("diff -", PAIRS).assert_failed(2, "<B>");
}
