//! Messages say what to do next.

use crate::{EXAMPLE, GLIDER, finish, lifewarp, run};

#[test]
fn slips_on_the_command_line_get_a_plain_answer() {
    for (args, status, message) in [
        ("setle", 1, "did you mean lifewarp settle?"),
        ("setle a.rle", 2, "did you mean lifewarp settle?"),
        ("Render a.rle --size 5", 2, "did you mean lifewarp render?"),
        ("inof --json", 2, "did you mean lifewarp info?"),
        ("-n 5 trace a.rle", 2, "a command comes before its options"),
        ("a.rle b.rle", 2, "found a second, \"b.rle\"; name an output with -o"),
        ("info a.rle b.rle", 2, "found a second, \"b.rle\""),
        ("run Cargo.toml", 2, "\"run\" is neither a command nor a file"),
        ("a.rle 100", 2, "give the steps with -n"),
        ("a.rle --stepz 5", 2, "--steps"),
    ] {
        run(args, "").assert_failed(status, message);
    }
}

#[test]
fn a_search_that_ends_unsettled_names_its_bound() {
    assert!(run("settle -n 500", "b2o$2o$bo!").result().starts_with("settled: false\nbound: 500 steps"));
}

#[test]
fn advice_names_only_formats_that_keep_the_generation() {
    run("--grid 3e9 --to rle", GLIDER).assert_failed(1, "; use --to checkpoint\n");
}

#[test]
fn a_job_needs_no_step_count_if_the_command_line_has_one() {
    let short = EXAMPLE.strip_suffix("1\n").unwrap();
    assert_eq!(run("-n 1", short).result(), run("", EXAMPLE).result());
    run("", short).assert_failed(1, "or use -n STEPS");
}

#[test]
fn a_pattern_without_size_or_position_is_said_to_be_in_the_corner() {
    let ran = run("--grid 9 -v", "o!");
    assert!(ran.stdout == "0 0\n" && ran.stderr.contains("top left corner"), "{ran:?}");
}

#[test]
fn the_first_of_several_copies_says_that_they_share_nothing() {
    for (rank, size, is_said) in [("0", "4", true), ("1", "4", false), ("0", "1", false)] {
        let mut command = lifewarp("--strict");
        command.env("PMI_RANK", rank).env("PMI_SIZE", size);
        let ran = finish(command, EXAMPLE);
        assert_eq!((ran.status, ran.stderr.contains("runs its own copy")), (Some(0), is_said), "{ran:?}");
    }
}
