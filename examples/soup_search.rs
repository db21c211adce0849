//! Finds the longest-lived of many 16x16 soups, prints its census, and writes `soup.rle` and `soup.gif`:
//! `cargo run --release --example soup_search -- 10000`.

use std::cmp::Reverse;
use std::error::Error;
use std::fs::File;
use std::thread;
use std::time::Duration;

use lifewarp::{BoundingBox, Format, Grid, Options, Picture, Run, Settled, Universe, parse_count};

/// A soup that grows for ever never settles, so each needs a bound.
const MAX_STEPS: u128 = 100_000;
const FRAMES: u128 = 100;

/// A seed, and what became of its soup.
type Find = (u64, Settled);

fn soup(seed: u64) -> lifewarp::Result<Universe> {
    Universe::soup(Grid::INFINITE, (16, 16), 0.5, seed)
}

/// Ties go to the lowest seed, so the winner does not depend on the number of cores.
fn longest(finds: impl IntoIterator<Item = Find>) -> Option<Find> {
    finds.into_iter().max_by_key(|(seed, settled)| (settled.lifespan, Reverse(*seed)))
}

fn search(seeds: impl Iterator<Item = u64>) -> lifewarp::Result<Option<Find>> {
    // A soup is too small to share among threads, and every core has a search of its own.
    let options = Options::new().threads(1);
    let mut best = None;
    for seed in seeds {
        match soup(seed)?.settle_with(MAX_STEPS, &options)? {
            Some(settled) => best = longest(best.into_iter().chain([(seed, settled)])),
            None => eprintln!("seed {seed} has not settled in {MAX_STEPS} steps"),
        }
    }
    Ok(best)
}

fn animate(start: Universe, lifespan: u128, file: File) -> lifewarp::Result<()> {
    // The default would fit the first frame alone, and fitting the last would chase the escaping gliders.
    let picture = Picture::new().window(BoundingBox::new((-120, -120), (135, 135))).cell_size(2);
    let mut animation = picture.start_gif(&start, Duration::from_millis(80), file)?;
    // A `Run` keeps its engines from one frame to the next.
    let mut run = Run::new(start, &Options::new())?;
    for frame in 1..=FRAMES {
        run.advance_to(lifespan * frame / FRAMES)?;
        animation.add_frame(&run.universe()?)?;
    }
    animation.finish().map(drop)
}

fn main() -> Result<(), Box<dyn Error>> {
    let count = u64::try_from(std::env::args().nth(1).map_or(Ok(1000), |text| parse_count(&text))?)?;
    let cores = thread::available_parallelism()?.get();
    let finds = thread::scope(|scope| {
        let spawn = |first| scope.spawn(move || search((first..count).step_by(cores)));
        // All must start before the first is awaited.
        let workers: Vec<_> = (0..cores as u64).map(spawn).collect();
        let finds = workers.into_iter().map(|worker| worker.join().expect("a search panicked"));
        finds.collect::<lifewarp::Result<Vec<_>>>()
    })?;
    let (seed, settled) = longest(finds.into_iter().flatten()).ok_or("no soup settled")?;

    println!("seed {seed} settles at generation {} with {} cells", settled.lifespan, settled.population);
    let mut census: Vec<_> = settled.census.iter().collect();
    census.sort_by_key(|&(_, count)| Reverse(count));
    for (apgcode, count) in census {
        println!("{count:5} {apgcode}");
    }

    let start = soup(seed)?;
    start.write(Format::Rle, File::create("soup.rle")?)?;
    Ok(animate(start, settled.lifespan, File::create("soup.gif")?)?)
}
