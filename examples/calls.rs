//! Times 30 calls of `advance` beside one call of the same total. It needs Golly's patterns.

use std::error::Error;
use std::fs::File;
use std::time::Instant;

use lifewarp::{Grid, Reader, Universe};

const FOLDER: &str = "/usr/share/golly/Patterns/Life";
const CALLS: u128 = 30;
const RUNS: usize = 7;

/// The end state, and the median time to reach it in seconds.
fn timed(start: &Universe, calls: u128, steps: u128) -> lifewarp::Result<(Universe, f64)> {
    let (mut universe, mut times) = (start.clone(), Vec::new());
    for _ in 0..RUNS {
        universe = start.clone();
        let clock = Instant::now();
        (0..calls).try_for_each(|_| universe.advance(steps))?;
        times.push(clock.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok((universe, times[RUNS / 2]))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut starts = vec![
        ("1024² soup in open space", Universe::soup(Grid::INFINITE, (1024, 1024), 0.4, 1)?),
        ("1024² soup on a torus", Universe::soup(Grid::torus(1024, 1024)?, (1024, 1024), 0.4, 1)?),
    ];
    for (folder, name) in [
        ("Guns", "period-52-glider-gun"),
        ("Guns", "7-in-a-row-Cordership-V-gun"),
        ("Breeders", "pi-blink-breeder1"),
        ("Breeders", "rake-breeder"),
        ("Breeders", "LWSS-breeder"),
    ] {
        let path = format!("{FOLDER}/{folder}/{name}.rle");
        let file = File::open(&path).map_err(|error| format!("{path}: {error}"))?;
        starts.push((name, Reader::new().read(file)?.universe));
    }
    println!("| Pattern | 100 steps a call | 1,000 | 2¹⁵ | 10⁶ |\n|---|---|---|---|---|");
    for (name, start) in starts {
        print!("| {name} |");
        for steps in [100, 1000, 1 << 15, 1_000_000] {
            let ((whole, one), (pieced, many)) =
                (timed(&start, 1, CALLS * steps)?, timed(&start, CALLS, steps)?);
            assert!(whole == pieced, "{name} differs after calls of {steps} steps");
            print!(" {:.1}× of {:.0} ms |", many / one, 1e3 * one);
        }
        println!();
    }
    Ok(())
}
