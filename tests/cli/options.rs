use crate::{EXAMPLE, EXAMPLE_RESULT, GLIDER, finish, lifewarp, run};

#[test]
fn the_example_gives_its_result_however_it_is_run() {
    let resources = ["-", "--threads 3 --memory 1.5G --simd scalar", "--memory 64MiB -q --strict --from job"];
    let engines =
        ["auto", "naive", "count", "tiles", "dense", "hashlife"].map(|name| format!("--engine {name}"));
    for args in engines.iter().map(String::as_str).chain(resources).chain([""]) {
        assert_eq!(run(args, EXAMPLE).result(), EXAMPLE_RESULT, "{args}");
    }
}

#[test]
fn steps_count_from_the_input_and_until_from_zero() {
    assert_eq!(run("-n 0", EXAMPLE).result(), "0 2\n1 1\n2 2\n");
    assert_eq!(run("--until 2", EXAMPLE).result(), "");
    let later = format!("#CXRLE Pos=0,0 Gen=100\n{GLIDER}");
    let expected = format!("#CXRLE Pos=2,2 Gen=108\n{GLIDER}");
    assert_eq!(run("-n 2^3 --to rle", &later).result(), expected);
    assert_eq!(run("--until 108 --to rle", &later).result(), expected);
    run("--until 99", &later).assert_failed(1, "before the input's generation, 100");
}

#[test]
fn a_rule_keeps_the_grid_unless_it_has_a_suffix() {
    let torus = "x = 1, y = 1, rule = B3/S23:T6,5\no!";
    for (args, rule) in [
        ("--rule B2/S", "B2/S:T6,5"),
        ("--rule B2/S:P9,8", "B2/S:P9,8"),
        ("--rule B2/S:P9,8 --grid 8x9 --topology walled", "B2/S:P9,8"),
        ("--rule B2/S:T0,0", "B2/S"),
        ("--grid 1e3x2^4", "B3/S23:T16,1000"),
        ("--topology walled", "B3/S23:P6,5"),
    ] {
        let result = run(&format!("{args} --to rle"), torus).result();
        assert!(result.contains(&format!("rule = {rule}\n")), "{args}: {result}");
    }
}

#[test]
fn a_soup_is_the_librarys() {
    let soup = |seed| lifewarp::Universe::soup(lifewarp::Grid::INFINITE, (5, 70), 0.07, seed).unwrap();
    let pairs = |seed| soup(seed).cells().map(|(row, col)| format!("{row} {col}\n")).collect::<String>();
    assert_eq!(run("--soup 0.07 --grid 5x70", "").result(), pairs(0));
    assert_eq!(run("--soup 7% --seed 9 --grid 5x70 --topology infinite", "").result(), pairs(9));
}

#[test]
fn bad_usage_has_status_2() {
    for (args, message) in [
        ("--frobnicate", "--frobnicate"),
        ("-n -1", "negative"),
        ("-n 1.5", "fraction"),
        ("-n 1 --until 2", "cannot be used with"),
        ("--grid 4by4", "ROWSxCOLS"),
        ("--grid 2^63x1", "at most 2^63-1"),
        ("--topology klein", "walled, torus, infinite"),
        ("--rule B0/S8 --topology infinite", "B0 rules"),
        ("--rule B1a/S", "has 'a' after B1"),
        ("--rule Life:T4,5 --grid 4x5", "--grid conflicts"),
        ("--rule Life:T4,5 --topology walled", "--topology conflicts"),
        ("--soup 50 --grid 4x4", "such as 50%"),
        ("--soup nan --grid 4x4", "such as 50%"),
        ("--soup 0.5", "--soup needs --grid"),
        ("--soup 0.5 --grid 4x4 job.txt", "cannot be used with"),
        ("--seed 1", "--seed needs --soup"),
        ("--to png", "expected a format"),
        ("--to life105", "read but not written"),
        ("--from population", "written but not read"),
        ("--engine warp", "expected an engine"),
        ("--threads many", "threads"),
        ("--memory lots", "512M"),
        ("--memory 0", "512M"),
    ] {
        run(args, EXAMPLE).assert_failed(2, message);
    }
}

#[test]
fn failures_have_status_1() {
    run("no-such-file", "").assert_failed(1, "cannot read \"no-such-file\"");
    run("", "4 4\n1\n").assert_failed(1, "standard input: line 3: expected");
    #[cfg(not(feature = "gpu"))]
    run("--engine gpu", EXAMPLE).assert_failed(1, "or build lifewarp with the cargo feature `gpu`");
    run("--topology torus -n 1e30 --engine naive --to job", EXAMPLE).assert_failed(1, "use --to rle");
    run("--memory 1M", "99999999o!").assert_failed(1, "the memory limit is 1M");
}

#[test]
fn the_environment_gives_defaults() {
    let with = |args: &str, name: &str, value: &str, stdin: &str| {
        let mut command = lifewarp(args);
        command.env(name, value);
        finish(command, stdin)
    };
    let long_row = "9999999o!";
    with("--to population", "LIFEWARP_MEMORY", "1m", long_row).assert_failed(1, "the memory limit is 1M");
    assert_eq!(with("--to population --memory 1G", "LIFEWARP_MEMORY", "1m", long_row).result(), "9999999\n");
    with("", "LIFEWARP_THREADS", "many", EXAMPLE).assert_failed(2, "threads");
    for name in ["LIFEWARP_THREADS", "LIFEWARP_MEMORY"] {
        assert_eq!(with("", name, "", EXAMPLE).result(), EXAMPLE_RESULT);
    }
}

#[test]
fn warnings_can_be_silenced_or_made_errors() {
    let job = "4 4\n2\n1 1\n9 9\n0\n";
    let plain = run("", job);
    assert!(
        plain.status == Some(0) && plain.stdout == "1 1\n" && plain.stderr.contains("warning"),
        "{plain:?}"
    );
    assert_eq!(run("-q", job).result(), "1 1\n");
    run("--strict", job).assert_failed(1, "line 4: ignored 1 cell");
    run("--strict -q", job).assert_failed(1, "line 4: ignored 1 cell");
}

#[test]
fn verbose_names_the_engine_on_standard_error() {
    let ran = run("-v --engine tiles", EXAMPLE);
    assert!(ran.stdout == EXAMPLE_RESULT && ran.stderr.contains("tiles"), "{ran:?}");
}

#[test]
fn help_has_examples_and_version_has_the_version() {
    assert!(run("--help", "").result().contains("Examples:"));
    assert!(run("info --help", "").result().contains("--json"));
    assert_eq!(run("--version", "").result(), concat!("lifewarp ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn a_soup_that_no_engine_can_hold_is_refused_before_it_is_made() {
    run("--soup 0.5 --grid 2^24 -n 1 --memory 1000G", "").assert_failed(1, "the memory limit is 1000G");
}

#[test]
fn a_way_out_is_given_in_the_commands_own_options() {
    let tall = "x = 1, y = 9\no8$o!";
    for (args, input, hint) in [
        ("--topology torus", tall, "; use --grid ROWSxCOLS"),
        ("--grid 4", tall, "; use a larger --grid"),
        ("", "1 1\n1 2\n", "; for a plain list of cells, rows first, use --from pairs"),
        ("--to job", tall, "; use --to rle"),
        ("--soup 0.5 --grid 2^24", "", "; use --to mc or --to population"),
    ] {
        run(args, input).assert_failed(1, hint);
    }
}
