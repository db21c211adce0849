//! The files in `tests/cases`.

use crate::{Ran, run_in};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");

fn case(args: &str) -> Ran {
    run_in(FOLDER, args, "")
}

/// Printed pairs as `expected.tsv` gives them.
fn shape(pairs: &str) -> String {
    let numbers: Vec<i64> = pairs.split_whitespace().map(|number| number.parse().unwrap()).collect();
    let [top, left] = [0, 1].map(|axis| numbers.iter().skip(axis).step_by(2).copied().min().unwrap_or(0));
    numbers
        .chunks(2)
        .map(|cell| format!("{},{}", cell[0] - top, cell[1] - left))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn every_file_gives_its_expected_result() {
    let table = include_str!("../cases/expected.tsv").lines().skip(1);
    assert_eq!(table.clone().count() + 2, std::fs::read_dir(FOLDER).unwrap().count());
    for row in table {
        let [file, outcome, expected, message_has, _, steps] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let ran = case(&format!("{file} -n {steps}"));
        match outcome {
            "cells" => assert_eq!(shape(&ran.result()), expected, "{file}"),
            "warning" => {
                assert!(
                    ran.status == Some(0) && ran.stderr.contains(&format!("warning: {file}: line ")),
                    "{ran:?}"
                );
                assert_eq!(shape(&ran.stdout), expected, "{file}");
            }
            _ => {
                let line = expected.split(';').next().filter(|first| first.starts_with("line "));
                assert!(ran.stderr.contains(&format!("error: {file}: {}", line.unwrap_or(""))), "{ran:?}");
                ran.assert_failed(1, message_has);
            }
        }
    }
}

#[test]
fn the_notes_hold() {
    for (args, start) in [
        ("job_blinker_on_edge.txt --to population", "0\n"),
        ("job_duplicates_blank_line.txt", "1 2\n2 2\n3 2\n"),
        ("rle_bounded_plane.rle", "1 3\n"),
        ("rle_rule_survival_first.rle --to mc", "[M2] (lifewarp)\n#R B36/S23\n"),
        ("rle_cxrle_after_comment.rle", "-20 -6\n"),
        ("rle_cxrle_after_comment.rle --to rle", "#CXRLE Pos=-7,-20 Gen=5000000000\n"),
        ("life106_negative_duplicate.lif", "-1 0\n"),
        ("pic_o_alive_x_dead.txt --alive O --to population", "5\n"),
        ("board_blinker_on_edge.txt --to job", "3 3\n"),
        ("mc_no_rule_crlf.mc", "1 1\n"),
    ] {
        let result = case(args).result();
        assert!(result.starts_with(start), "{args}: {result}");
    }
}
