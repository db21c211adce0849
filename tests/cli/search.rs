//! `lifewarp search`, and its soups as inputs.

use serde_json::{Value, json};

use super::{run, run_in};

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn json_sums_up_what_settle_says_of_each_soup() {
    let found = parsed(&run("search --root k_ --soups 2 --symmetry d2_x --rule b36s23 --json", "").result());
    let settled = [0, 1].map(|soup| {
        parsed(
            &run(&format!("settle --json --catagolue-soup k_{soup} --symmetry D2_x --rule B36/S23"), "")
                .result(),
        )
    });
    assert_eq!(
        [&found["root"], &found["symmetry"], &found["rule"], &found["soups"]],
        [&json!("k_"), &json!("D2_x"), &json!("B36/S23"), &json!(2)]
    );
    for (code, count) in found["census"].as_object().unwrap() {
        let counts = settled.each_ref().map(|own| own["census"][code].as_u64().unwrap_or(0));
        assert_eq!(
            (count, &found["samples"][code]),
            (&json!(counts[0] + counts[1]), &json!(Vec::from_iter((0..2).filter(|&soup| counts[soup] > 0))))
        );
    }
    for soup in [0, 1] {
        assert!(
            found["longest"]
                .as_array()
                .unwrap()
                .contains(&json!({"soup": soup, "lifespan": settled[soup]["lifespan"]}))
        );
    }
    assert_eq!((&found["unsettled"], &found["unsettled_count"]), (&json!([]), &json!(0)));
}

#[test]
fn tables_have_names_shares_and_seeds() {
    let text = run("search --root benchseed19476 --soups 10", "").result();
    for line in [
        "soups: 10\nunsettled: 1\n",
        "%  xs4_33 (block)\n",
        "\nRarest\n",
        "\nLongest-lived\n",
        "\n  puffer  benchseed194768\n",
    ] {
        assert!(text.contains(line), "{line:?} in {text}");
    }
    assert!(run("search --root a --soups 0", "").result().ends_with("objects: 0 of 0 kinds\n"));
}

#[test]
fn a_soup_is_put_in_the_middle_of_a_grid() {
    let bounds = |grid| {
        parsed(&run(&format!("info --json --catagolue-soup benchseed0 {grid}"), "").result())["bounding_box"]
            .clone()
    };
    assert_ne!(bounds(""), bounds("--grid 20x30"));
    assert_eq!(bounds(""), bounds("--grid 16"));
    assert_eq!(run("--catagolue-soup benchseed0 --grid 20x30", "").result().lines().next(), Some("2 7"));
    run("--catagolue-soup a --symmetry 8x32 --grid 30", "")
        .assert_failed(1, "soup does not fit the 30x30 grid");
}

#[test]
fn bad_usage_names_its_cause() {
    for (args, message) in [
        ("search --soups 5", "--root"),
        ("search --root a --soups -1", "--soups"),
        ("search --root a --symmetry D3", "D8_4, 8x32"),
        ("search --root a --rule B03/S23", "B0 rules"),
        ("search --root a --rule B3/S23:T30,30", "infinite plane"),
        ("--symmetry C1", "--catagolue-soup"),
        ("--symmetry C1 --soup 1 --grid 3", "cannot be used with"),
        ("--catagolue-soup a --soup 1 --grid 3", "cannot be used with"),
        ("settle --summary", "--seeds"),
    ] {
        run(args, "").assert_failed(2, message);
    }
}

#[test]
fn a_checkpoint_serves_the_same_search_with_more_soups() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |args: &str| run_in(&folder, &format!("search --checkpoint c --json {args}"), "");
    saved("--root a --soups 50").result();
    assert_eq!(
        saved("--root a --soups 120").result(),
        run("search --json --root a --soups 120", "").result()
    );
    saved("--root a --soups 50").assert_failed(1, "c: the checkpoint has 120 soups");
    saved("--root b --soups 500").assert_failed(1, "c: the checkpoint is of another search");
    run_in(&folder, "--soup 1 --grid 3 --checkpoint c", "").assert_failed(1, "c: ");
    run_in(&folder, "--soup 1 --grid 3 --checkpoint d --to population", "").result();
    run_in(&folder, "search --root a --soups 1 --checkpoint d", "")
        .assert_failed(1, "not the checkpoint of a search");
    assert_eq!(super::names(&folder), ["c", "d"]);
}

#[cfg(unix)]
#[test]
fn an_interrupt_prints_and_saves_the_soups_so_far() {
    for threads in [1, 3] {
        let folder = tempfile::tempdir().unwrap();
        let script = format!(
            "set -m; lifewarp search --root a --json --threads {threads} --checkpoint c --checkpoint-every 0.05s &
             until grep -qs xs4_33 c; do sleep 0.05; done; kill -INT $!; wait $!"
        );
        let ran = super::finish(super::script(&folder, &script), "");
        let soups = parsed(&ran.stdout)["soups"].as_u64().unwrap();
        assert!(
            ran.status == Some(130) && ran.stderr.contains(&format!("covers soups 0 to {}\n", soups - 1)),
            "{ran:?}"
        );
        let whole = format!("search --root a --json --soups {soups}");
        assert_eq!(ran.stdout, run(&whole, "").result());
        assert!(
            std::fs::read_to_string(folder.path().join("c"))
                .unwrap()
                .contains(&format!("\"soups\":{soups},"))
        );
    }
}
