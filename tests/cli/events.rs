//! `lifewarp events`.

use super::{GLIDER, run};

const HEADER: &str = "generation,row,col,parts\n";
/// Two gliders that reach the bottom wall 400 steps apart.
const JOB: &str =
    "1000 3000\n10\n0 1\n1 2\n2 0\n2 1\n2 2\n100 1001\n101 1002\n102 1000\n102 1001\n102 1002\n1e9\n";

#[test]
fn meetings_are_listed_up_to_the_steps_the_limit_and_within_the_window() {
    let (first, second) = ("3589,999,1898,xq4_153 wall\n", "3989,999,998,xq4_153 wall\n");
    assert_eq!(run("events", JOB).result(), [HEADER, first, second].concat());
    assert_eq!(run("events --window grid", JOB).result(), [HEADER, first, second].concat());
    assert_eq!(run("events --limit 1", JOB).result(), [HEADER, first].concat());
    assert_eq!(run("events -n 3988", JOB).result(), [HEADER, first].concat());
    assert_eq!(run("events --limit 1 --window 0,0,999,999", JOB).result(), [HEADER, second].concat());
    assert_eq!(run("events --limit 0", JOB).result(), HEADER);
    let line = "{\"generation\":3589,\"row\":999,\"col\":1898,\"parts\":[\"xq4_153\",\"wall\"]}\n";
    assert_eq!(run("events --json --limit 1", JOB).result(), line);
}

#[test]
fn the_default_bound_is_named_if_nothing_meets_within_it() {
    let ran = run("events --grid 1e9", GLIDER);
    assert!(
        ran.status == Some(0) && ran.stdout == HEADER && ran.stderr.contains("within 1000000 steps"),
        "{ran:?}"
    );
    assert_eq!(run("events --grid 1e9 -n 1e30", GLIDER).result().lines().count(), 2);
}
