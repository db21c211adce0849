//! `--window`, and `--start`.

use std::fs;

use tempfile::tempdir;

use super::{EXAMPLE, GLIDER, run, run_in};

#[test]
fn a_window_limits_the_result_and_not_the_run() {
    let at = |steps: u64, rest: &str| {
        run(&format!("--pattern gosper-gun -n {steps} --window 0,0,19,39 {rest}"), "").result()
    };
    for format in ["pairs", "population", "board", "csv"] {
        assert_eq!(at(3_000_000_000_000, &format!("--to {format}")), at(120, &format!("--to {format}")));
    }
    assert_eq!(run("--window 1,2,3,3", EXAMPLE).result(), "1 2\n");
    assert_eq!(
        run("--window 1,2,3,3 --to job", EXAMPLE).result(),
        run("--to job", "4 4\n1\n1 2\n0\n").result()
    );
    assert_eq!(run("--window -1,1,1,4 --to board", EXAMPLE).result(), "....\n....\n##..\n");
    assert_eq!(run("--window grid --to board", EXAMPLE).result(), run("--to board", EXAMPLE).result());
    assert_eq!(run("--grid 1e9 --at 7,7 --window 7,7,8,9 --to csv", GLIDER).result(), "0,1,0\n0,0,1\n");
    run("--window 0,0,1e9,1e9 --to board -n 1e30", GLIDER).assert_failed(1, "cannot hold");
}

#[test]
fn info_and_trace_count_within_it() {
    let facts = run("info --json --window 2,1,9,9", GLIDER).result();
    assert!(facts.ends_with("\"population\":2,\"bounding_box\":[2,1,2,2]}\n"), "{facts}");
    let rows = run("trace -n 12 --every 4 --window 0,0,2,2", GLIDER).result();
    assert!(rows.ends_with("\n0,5,0,0,2,2\n4,1,1,2,1,2\n8,0,,,,\n12,0,,,,\n"), "{rows}");
}

#[test]
fn a_trace_starts_late() {
    let rows =
        |args: &str, stdin| Vec::from_iter(run(args, stdin).result().lines().skip(1).map(String::from));
    assert_eq!(rows("trace --start 40 -n 4 --every 4", GLIDER), ["40,5,10,10,12,12", "44,5,11,11,13,13"]);
    assert_eq!(rows("trace --start 40 --until 44", GLIDER), rows("trace -n 44", GLIDER)[40..]);
    assert_eq!(rows("trace --start 1", EXAMPLE), ["1,2,1,1,1,2"]);
    run("trace --start 2", EXAMPLE).assert_failed(1, "after the last generation, 1");
    run("trace --start 2", &format!("#CXRLE Gen=5\n{GLIDER}"))
        .assert_failed(1, "before the input's generation, 5");
    run("trace --start 2^128-1 -n 1", GLIDER).assert_failed(1, "exceed");
}

#[test]
fn a_picture_starts_late() {
    let folder = tempdir().unwrap();
    let picture = |args: &str, name: &str| {
        run_in(&folder, &format!("{args} --pattern gosper-gun --window 0,0,19,39 -o {name}"), "").result();
        fs::read(folder.path().join(name)).unwrap()
    };
    assert!(
        picture("render --start 3e12 -n 9", "a.gif") == picture("render --start 120 --until 129", "a.gif")
    );
    assert!(picture("render --start 120 -n 9", "a.gif") != picture("render -n 9", "a.gif"));
    assert!(picture("render --start 120 -n 9", "a.png") == picture("-n 129", "a.png"));
}
