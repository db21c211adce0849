//! Steps any pattern file and prints it as RLE: `cargo run --example step_file -- gun.rle 1e6`.

use std::error::Error;
use std::fs::File;

use lifewarp::{Format, Reader, parse_count};

fn main() -> Result<(), Box<dyn Error>> {
    let [path, steps] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: step_file FILE STEPS".into());
    };
    let input = Reader::new().name(path).read(File::open(path)?)?;
    for warning in &input.warnings {
        eprintln!("warning: {warning}");
    }
    let mut universe = input.universe;
    Format::Rle.check(&universe)?;
    universe.advance(parse_count(steps)?)?;
    Ok(universe.write(Format::Rle, std::io::stdout())?)
}
