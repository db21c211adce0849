//! `lifewarp settle`.

use super::{EXAMPLE, GLIDER, run};

const R_PENTOMINO: &str = "b2o$2o$bo!";
const SOUPS: &str = "settle --soup 50% --grid 16x16";

#[test]
fn json_has_every_field() {
    assert_eq!(
        run("settle --json", R_PENTOMINO).result(),
        "{\"settled\":true,\"lifespan\":1103,\"period\":4,\"displacement\":null,\"population\":116,\"census\":\
         {\"xp2_7\":4,\"xq4_153\":6,\"xs4_33\":8,\"xs5_253\":1,\"xs6_356\":1,\"xs6_696\":4,\"xs7_2596\":1},\
         \"wall_census\":{}}\n"
    );
    assert!(run("settle --json", GLIDER).result().contains("\"period\":4,\"displacement\":[1,1],"));
}

#[test]
fn unsettled_at_the_bound_is_success_with_nulls() {
    assert_eq!(
        run("settle --json -n 1102", R_PENTOMINO).result(),
        "{\"settled\":false,\"lifespan\":null,\"period\":null,\"displacement\":null,\"population\":null,\
         \"census\":null,\"wall_census\":null}\n"
    );
}

#[test]
fn text_lists_the_commonest_objects_first() {
    let against_the_wall = "#CXRLE Pos=-10,-10\nx = 16, y = 8, rule = B3/S23:P20,20\n\
                            2b3o$2bo2bo$3bobo$4bo3$2o3b2o6b3o$2o3b2o!";
    assert_eq!(
        run("settle", against_the_wall).result(),
        "settled: true\nlifespan: 0\nperiod: 2\ndisplacement: [0, 0]\npopulation: 19\n\
         census:\n  2 xs4_33\n  1 xp2_7\nwall_census:\n  1 3o$o2bo$bobo$2bo!\n"
    );
}

#[test]
fn a_job_s_steps_are_not_the_bound_and_large_figures_are_exact() {
    assert!(run("settle", EXAMPLE).result().contains("lifespan: 2\n"));
    let glider = "2^62 2^62\n5\n0 1\n1 2\n2 0\n2 1\n2 2\n0\n";
    let lifespan = format!("\"lifespan\":{},", (4u128 << 62) - 9);
    assert!(run("settle --json -n 1e30", glider).result().contains(&lifespan));
}

#[test]
fn seeds_come_in_order_and_as_they_do_alone() {
    for topology in ["walled", "torus", "infinite"] {
        let soups = format!("{SOUPS} --topology {topology} -n 900");
        let lines = run(&format!("{soups} --seeds 5..45 --threads 3"), "").result();
        assert_eq!(lines, run(&format!("{soups} --seeds 5..=44 --threads 1"), "").result());
        assert_eq!(lines.lines().count(), 40);
        for (seed, line) in (5..).zip(lines.lines()).step_by(13) {
            let alone = run(&format!("{soups} --json --seed {seed}"), "").result();
            assert_eq!(format!("{line}\n"), format!("{{\"seed\":{seed},{}", &alone[1..]));
        }
    }
    let last = run(&format!("{SOUPS} --seeds 2^64-1..=2^64-1"), "").result();
    assert!(last.starts_with("{\"seed\":18446744073709551615,"));
}

#[test]
fn soups_side_by_side_have_the_lines_that_they_have_alone() {
    for soups in [
        "50% --grid 16 --seeds 0..1500",
        "30% --grid 5x70 --seeds 0..100 -n 300",
        "45% --grid 130x40 --seeds 0..10",
        "40% --grid 12 --rule B36/S125 --seeds 0..300",
        "20% --grid 33 --rule B2-a/S12 --seeds 0..100",
        "30% --grid 12 --rule B2ce3cknq4at5in/S2ei3kiyr4kiyz --seeds 400..1000 -n 2000",
        "0 --grid 3 --seeds 0..2",
    ] {
        let lines = |engine| {
            run(&format!("settle --topology infinite --soup {soups} --engine {engine}"), "").result()
        };
        let (together, alone) = (lines("auto"), lines("tiles"));
        assert_eq!(together.lines().zip(alone.lines()).find(|lines| lines.0 != lines.1), None, "{soups}");
        assert_eq!(together.len(), alone.len());
    }
}

#[test]
fn a_summary_adds_up_the_lines() {
    for topology in ["walled", "infinite"] {
        let soups = format!("{SOUPS} --topology {topology} --seeds 7..207 -n 400");
        let (mut census, mut unsettled) = (std::collections::BTreeMap::<String, u64>::new(), Vec::new());
        for line in run(&soups, "").result().lines() {
            let line: serde_json::Value = serde_json::from_str(line).unwrap();
            let counts =
                ["census", "wall_census"].into_iter().filter_map(|name| line[name].as_object()).flatten();
            counts.for_each(|(name, count)| {
                *census.entry(name.clone()).or_default() += count.as_u64().unwrap()
            });
            unsettled.extend(
                (line["settled"] == false)
                    .then(|| serde_json::json!({"soup": line["seed"], "kind": "unknown"})),
            );
        }
        let summary: serde_json::Value =
            serde_json::from_str(&run(&format!("{soups} --summary --json"), "").result()).unwrap();
        assert_eq!(
            (&summary["census"], &summary["unsettled"]),
            (&serde_json::json!(census), &unsettled.into())
        );
        assert!(run(&format!("{soups} --summary"), "").result().starts_with("first_seed: 7\nsoups: 200\n"));
    }
}

#[test]
fn bad_seeds_are_bad_usage() {
    run("settle --seeds 0..5", GLIDER).assert_failed(2, "--soup");
    run("settle --soup 0.5 --seeds 0..5", "").assert_failed(2, "--grid");
    for (seeds, message) in
        [("7", "a range such as"), ("5..5", "empty"), ("0..0", "empty"), ("0..5 --seed 1", "--seed")]
    {
        run(&format!("{SOUPS} --seeds {seeds}"), "").assert_failed(2, message);
    }
    run(&format!("{SOUPS} --seeds 3..9 --topology infinite --engine dense"), "").assert_failed(1, "seed 3: ");
}

#[cfg(unix)]
mod unix {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    use super::super::{after_first_line, lifewarp};
    use super::SOUPS;

    #[test]
    fn an_interrupt_says_how_far_the_search_got() {
        let mut command = lifewarp("settle --soup 0.4 --grid 200x200 --rule B34/S34 -n 1e18 -v");
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut messages = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        // An engine has started.
        messages.next().unwrap();
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        let last = messages.last().unwrap();
        assert!(last.starts_with("lifewarp: interrupted at generation "), "{last}");
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }

    #[test]
    fn endless_seeds_end_with_an_interrupt_or_a_closed_pipe() {
        let args = format!("{SOUPS} --seeds 0..1e18");
        let closed = after_first_line(&args, false);
        assert_eq!((closed.status, &*closed.stderr), (Some(0), ""));
        let interrupted = after_first_line(&args, true);
        let printed = interrupted.stdout.lines().count();
        assert!(interrupted.status == Some(130) && interrupted.stdout.ends_with("}\n"), "{interrupted:?}");
        assert!(interrupted.stderr.contains(&format!("interrupted at seed {printed};")), "{interrupted:?}");
    }
}
