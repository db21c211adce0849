//! Built-in patterns, and the options that place, turn and combine inputs.

use std::fs;

use tempfile::tempdir;

use super::{EXAMPLE, GLIDER, run, run_in};

#[test]
fn a_built_in_pattern_is_placed_as_its_file_would_be() {
    for grid in ["", "--grid 9x12", "--rule B36/S23:T8,7"] {
        assert_eq!(
            run(&format!("--pattern Glider {grid} --to rle"), "").result(),
            run(&format!("{grid} --to rle"), GLIDER).result()
        );
    }
    assert!(run("info --pattern acorn", "").result().starts_with("format: pattern\n"));
    assert!(run("patterns", "").result().contains("\nGosper glider gun\n"));
    run("--pattern gilder", "").assert_failed(1, "did you mean \"glider\"?");
    run("glider", "").assert_failed(1, "use --pattern glider");
    run("--pattern glider --from rle", "").assert_failed(2, "for a file");
    run("settle --soup 0.5 --grid 9 --seeds 0..3 --transpose", "").assert_failed(2, "--seeds");
}

#[test]
fn moves_apply_to_the_last_input_in_order() {
    let cells = |args: &str| run(args, "").result().replace('\n', ";");
    assert_eq!(cells("--pattern blinker --shift 0,5 --rotate 1"), "-7 0;-6 0;-5 0;");
    assert_eq!(cells("--pattern blinker --rotate 1 --shift 0,5"), "-2 5;-1 5;0 5;");
    assert_eq!(
        cells("--transpose --pattern blinker --at -1e3,4 --transpose --transpose --flip cols"),
        "-1000 -4;-999 -4;-998 -4;"
    );
    assert_eq!(cells("--pattern blinker --pattern blinker --shift 0,2"), "0 0;0 1;0 2;0 3;0 4;");
    assert_eq!(
        cells("--pattern blinker --xor blinker --shift 0,2 --remove block --intersect blinker --at 0,4"),
        "0 4;"
    );
}

#[test]
fn a_grid_turns_with_its_cells_unless_it_is_set() {
    let board = "#....\n##...\n";
    assert_eq!(run("--rotate 1 --to board", board).result(), "..\n..\n..\n.#\n##\n");
    assert_eq!(
        run("--pattern blinker --grid 3x7 --rotate -1 --to board", "").result(),
        "...#...\n".repeat(3)
    );
    assert_eq!(run("--topology torus --shift 1,-1 --to board", board).result(), "#...#\n....#\n");
    run("--shift 0,-1", board).assert_failed(1, "columns -1 to 0, beyond the 2x5 grid");
    run("--pattern blinker --grid 1x1e9 --topology torus --transpose", "").assert_failed(1, "does not fit");
    run("--rotate 90", board).assert_failed(2, "quarter turns");
    run("--shift 3", board).assert_failed(2, "a row and a column");
}

#[test]
fn files_are_added_to_a_job() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("cells.txt"), "0 0\n3 3\n").unwrap();
    fs::write(folder.path().join("high.rle"), "x = 1, y = 1, rule = B36/S23\no!").unwrap();
    assert_eq!(run_in(&folder, "-n 0 --add cells.txt", EXAMPLE).result(), "0 0\n0 2\n1 1\n2 2\n3 3\n");
    assert_eq!(run_in(&folder, "- --pattern block --at 2,0 -n 0 --to population", EXAMPLE).result(), "7\n");
    run_in(&folder, "--add high.rle --strict", EXAMPLE)
        .assert_failed(1, "high.rle: its rule B36/S23 is ignored");
    run_in(&folder, "--add block --at 3,3", EXAMPLE)
        .assert_failed(1, "block: the cells would span rows 3 to 4");
    run_in(&folder, "--add block.rle", EXAMPLE).assert_failed(1, "cannot read");
}

#[test]
fn an_input_need_fit_a_set_grid_only_once_it_is_moved() {
    let count = |args: &str, stdin: &str| run(&format!("{args} --to population"), stdin).result();
    assert_eq!(count("--pattern gosper-gun --grid 40x10 --rotate 1", ""), "36\n");
    assert_eq!(count("--grid 9 --at 0,0", &format!("#CXRLE Pos=99,99\n{GLIDER}")), "5\n");
    assert_eq!(
        count("--pattern xs4_33 --grid 11 --topology torus --add - --at 0,0", "10 10\n10 11\n11 10\n"),
        "7\n"
    );
    assert_eq!(
        run("--grid 2x3 --shift -1,-1", EXAMPLE.replace("0 2", "1 2").as_str()).result(),
        "0 0\n0 1\n1 0\n1 1\n"
    );
    run("--grid 2 --shift 0,0", EXAMPLE).assert_failed(1, "beyond the 2x2 grid");
}
