//! Large grids with few live cells, whose parts meet each other and the walls.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::Bench;
use crate::process::{Ending, Process};
use crate::report::{heading, median, row, significant, times};
use crate::workloads::{Cell, GLIDER, GOSPER_GUN, HUGE, Workload, picture, places, soup, stamped};

const LIGHTWEIGHT_SHIP: &str = ".O..O/O/O...O/OOOO";
const PENTADECATHLON: &str = "..O....O/OO.OOOO.OO/..O....O";
const FOR_EVER: u64 = 10_u64.pow(18);
/// Of a crowd, in which most gliders meet another within [`CROWD_STEPS`].
const CELLS_PER_GLIDER: f64 = 5e5;
const CROWD_STEPS: u64 = 1 << 16;
/// Of a grid's side, where gliders meet little but the walls.
const SIDE_PER_GLIDER: i64 = 20_000;

/// A picture in one of its eight orientations.
fn turned(drawing: &str, index: u64) -> Vec<Cell> {
    let sign = |bit: u64| if index >> bit & 1 == 0 { 1 } else { -1 };
    let turn = |(row, col): Cell| {
        if index & 4 == 0 { (row * sign(0), col * sign(1)) } else { (col * sign(0), row * sign(1)) }
    };
    picture(drawing).into_iter().map(turn).collect()
}

fn scatter(seed: u64, (side, count): (i64, i64), steps: u64, shape: impl Fn(u64) -> Vec<Cell>) -> Workload {
    let cells = stamped(&places(seed, count, 50, side - 50), shape);
    Workload { rows: side, cols: side, cells, steps, touches_wall: true }
}

pub fn run(bench: &Bench) -> Result<()> {
    println!("\n### Meetings\n");
    println!("Each population is checked against that of `hashlife`, if it finishes in time.");
    heading(&["Job", "lifewarp", "Peak (MiB)", "`--engine hashlife`", "Gain"]);
    let (seed, divisor) = (bench.options.seed, if bench.options.quick { 200 } else { 1 });
    let job = |side, count: i64, steps, shape: &dyn Fn(u64) -> Vec<Cell>| {
        scatter(seed, (side, count / divisor + 1), steps, shape)
    };
    let among = |rare, every: u64, common| {
        move |index: u64| {
            turned(if index.is_multiple_of(every) { rare } else { common }, index + index / every)
        }
    };
    let jobs = [
        (
            "20,000 gliders on 10⁵ × 10⁵, 10⁶ steps",
            job(100_000, 20_000, 1_000_000, &|index| turned(GLIDER, index)),
        ),
        (
            "50,000 gliders on 10⁹ × 10⁹, 10¹⁸ steps",
            job(HUGE, 50_000, FOR_EVER, &|index| turned(GLIDER, index)),
        ),
        (
            "2,000 gliders and a gun on 10⁹ × 10⁹, 10¹⁸ steps",
            job(HUGE, 2000, FOR_EVER, &among(GOSPER_GUN, 2001, GLIDER)),
        ),
        (
            "20,000 lightweight ships on 10⁶ × 10⁶, 10⁹ steps",
            job(1_000_000, 20_000, 1_000_000_000, &|index| turned(LIGHTWEIGHT_SHIP, index)),
        ),
        (
            "20,000 pentadecathlons and 100 gliders on 10⁵ × 10⁵, 10⁹ steps",
            job(100_000, 20_100, 1_000_000_000, &among(GLIDER, 201, PENTADECATHLON)),
        ),
        (
            "4,096 small soups on 20,000², 4,096 steps",
            job(20_000, 4096, 4096, &|index| soup(seed + 1 + index, (16, 16), 0.375)),
        ),
        (
            "4,096 small soups on 200,000², 10⁶ steps",
            job(200_000, 4096, 1_000_000, &|index| soup(seed + 1 + index, (16, 16), 0.375)),
        ),
    ];
    jobs.iter()
        .filter(|job| bench.wants(job.0))
        .try_for_each(|(name, workload)| compare(bench, name, workload))?;
    scaling(bench)
}

/// The job's command, without an engine.
fn written(bench: &Bench, workload: &Workload) -> Result<[String; 3]> {
    fs::write(bench.file("job.txt"), workload.job())?;
    Ok([bench.file("job.txt"), "--to".into(), "population".into()])
}

/// The median time, and the output.
fn measure(bench: &Bench, process: &Process) -> Result<(f64, String)> {
    let runs = (0..bench.options.runs).map(|_| process.timed()).collect::<Result<Vec<_>>>()?;
    Ok((median(runs.iter().map(|run| run.0).collect()), runs[0].1.clone()))
}

fn peak(bench: &Bench, process: &Process) -> Result<f64> {
    Ok(process.peak_memory(10.0 * bench.limit())?.context("lifewarp did not finish")? as f64)
}

fn compare(bench: &Bench, name: &str, workload: &Workload) -> Result<()> {
    let job = written(bench, workload)?;
    let [auto, hashlife] =
        ["auto", "hashlife"].map(|engine| bench.lifewarp(engine, bench.threads).args(&job));
    let (seconds, population) = measure(bench, &auto)?;
    let other = match hashlife.run(bench.limit())? {
        Ending::Done { seconds, output } => {
            ensure!(output == population, "{name}: auto leaves {population} cells, and hashlife {output}");
            Some(seconds)
        }
        _ => None,
    };
    let theirs = other.map_or(format!("> {}", bench.limit()), significant);
    let megabytes = format!("{:.0}", peak(bench, &auto)? / f64::from(1 << 20));
    row([
        name.to_owned(),
        significant(seconds),
        megabytes,
        theirs,
        times(other.map(|other| other / seconds)),
    ]);
    Ok(())
}

fn scaling(bench: &Bench) -> Result<()> {
    println!(
        "\nEach glider has about as many meetings at every size. Time and memory are less those of a run of no steps."
    );
    heading(&[
        "Gliders",
        "µs a glider, to the walls",
        "Growth",
        "µs a glider, in a crowd",
        "Growth",
        "Bytes a glider at rest",
        "At the peak",
    ]);
    let mut before = [None; 2];
    for count in if bench.options.quick { [100, 200, 400] } else { [10_000, 100_000, 1_000_000] } {
        let crowd_side = (count as f64 * CELLS_PER_GLIDER).sqrt() as i64;
        let (mut cells, mut bytes) = (vec![count.to_string()], Vec::new());
        for (before, (side, steps)) in
            before.iter_mut().zip([(count * SIDE_PER_GLIDER, FOR_EVER), (crowd_side, CROWD_STEPS)])
        {
            let workload = scatter(bench.options.seed, (side, count), steps, |index| turned(GLIDER, index));
            let run = bench.lifewarp("auto", bench.threads).args(written(bench, &workload)?);
            let idle = run.args(["-n", "0"]);
            let each = 1e6 * (measure(bench, &run)?.0 - measure(bench, &idle)?.0) / count as f64;
            cells.extend([significant(each), times(before.replace(each).map(|before: f64| each / before))]);
            if steps == FOR_EVER {
                // `events` stops at the first wall, with all else at rest and before any cells are taken out.
                let resting =
                    Process::new(&bench.program).args(["events", &bench.file("job.txt"), "--limit", "1"]);
                for process in [&resting, &run] {
                    bytes
                        .push(format!("{:.0}", (peak(bench, process)? - peak(bench, &idle)?) / count as f64));
                }
            }
        }
        row(cells.into_iter().chain(bytes));
    }
    Ok(())
}
