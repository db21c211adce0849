//! The small types: names, grids, rules, rectangles, numbers and errors.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::str::FromStr;

use lifewarp::{BoundingBox, Engine, Error, ErrorKind, Format, Grid, Result, Rule, Simd, Topology};

use crate::{Cell, Plain, Shared, assert_copied_keys, assert_debug, failure};

#[track_caller]
fn assert_names<T>(table: &[(T, &str)])
where
    T: Copy + Debug + Display + Eq + FromStr<Err = Error> + Hash + Plain,
{
    for &(value, name) in table {
        assert_eq!((value.to_string(), format!("{value:>12}")), (name.into(), format!("{name:>12}")));
        assert_eq!([name.parse::<T>().unwrap(), name.to_uppercase().parse().unwrap()], [value; 2]);
    }
    assert_eq!(failure("?".parse::<T>()), ErrorKind::Input);
    assert_copied_keys(&table.iter().map(|entry| entry.0).collect::<Vec<_>>());
}

#[test]
fn topologies() {
    assert_names(&[
        (Topology::Walled, "walled"),
        (Topology::Torus, "torus"),
        (Topology::Infinite, "infinite"),
    ]);
}

#[test]
fn engines() {
    assert_names(&[
        (Engine::Auto, "auto"),
        (Engine::Naive, "naive"),
        (Engine::Count, "count"),
        (Engine::Tiles, "tiles"),
        (Engine::Dense, "dense"),
        (Engine::HashLife, "hashlife"),
        (Engine::Gpu, "gpu"),
    ]);
    assert_eq!(Engine::default(), Engine::Auto);
}

#[test]
fn instruction_sets() {
    assert_names(&[
        (Simd::Auto, "auto"),
        (Simd::Scalar, "scalar"),
        (Simd::Avx2, "avx2"),
        (Simd::Avx512, "avx512"),
        (Simd::Neon, "neon"),
    ]);
    assert_eq!(Simd::default(), Simd::Auto);
    let is_available: fn(Simd) -> bool = Simd::is_available;
    assert!(is_available(Simd::Auto) && is_available(Simd::Scalar));
    assert!(!(is_available(Simd::Avx2) && is_available(Simd::Neon)));
}

#[test]
fn formats() {
    assert_names(&[
        (Format::Job, "job"),
        (Format::Pairs, "pairs"),
        (Format::Population, "population"),
        (Format::Rle, "rle"),
        (Format::Macrocell, "mc"),
        (Format::Plaintext, "plaintext"),
        (Format::Life105, "life105"),
        (Format::Life106, "life106"),
        (Format::Apgcode, "apgcode"),
        (Format::Pbm, "pbm"),
        (Format::Checkpoint, "checkpoint"),
    ]);
    assert_eq!("macrocell".parse::<Format>().unwrap(), Format::Macrocell);
    assert_eq!("cells".parse::<Format>().unwrap(), Format::Plaintext);
}

#[test]
fn grids() {
    const PLANE: Grid = Grid::INFINITE;
    let walled: fn(u64, u64) -> Result<Grid> = Grid::walled;
    let torus: fn(u64, u64) -> Result<Grid> = Grid::torus;
    let topology: fn(Grid) -> Topology = Grid::topology;
    let size: fn(Grid) -> Option<(u64, u64)> = Grid::size;
    let contains: fn(Grid, i64, i64) -> bool = Grid::contains;

    let grids = [walled(3, 5).unwrap(), torus(3, 5).unwrap(), PLANE];
    assert_eq!(grids.map(topology), [Topology::Walled, Topology::Torus, Topology::Infinite]);
    assert_eq!(grids.map(size), [Some((3, 5)), Some((3, 5)), None]);
    assert_eq!(grids.map(|grid| contains(grid, 2, 4)), [true; 3]);
    assert_eq!(grids.map(|grid| contains(grid, 4, 2)), [false, false, true]);
    assert_eq!(grids.map(|grid| matches!(grid, Grid::INFINITE)), [false, false, true]);
    assert_copied_keys(&grids);
    for finite in [walled, torus] {
        assert_eq!(size(finite(0, i64::MAX as u64).unwrap()), Some((0, i64::MAX as u64)));
        assert_eq!(failure(finite(1, 1 << 63)), ErrorKind::Limit);
    }
}

#[test]
fn rules() {
    const LIFE: Rule = Rule::LIFE;
    let new: fn(Vec<u8>, std::ops::RangeInclusive<u8>) -> Result<Rule> = Rule::new;
    let parse_with_grid: fn(&str) -> Result<(Rule, Option<Grid>)> = Rule::parse_with_grid;

    let highlife = new(vec![3, 6], 2..=3).unwrap();
    assert_names(&[(LIFE, "B3/S23"), (highlife, "B36/S23"), (Rule::new([2], []).unwrap(), "B2/S")]);
    assert_eq!([Rule::default(), highlife].map(|rule| matches!(rule, Rule::LIFE)), [true, false]);
    for spelling in ["b36s23", "S23/B36", "23/36", "HighLife"] {
        assert_eq!(parse_with_grid(spelling).unwrap(), (highlife, None));
    }
    assert_eq!(parse_with_grid("B3/S23:T30,20").unwrap(), (LIFE, Grid::torus(20, 30).ok()));
    assert_eq!(parse_with_grid("Life:P30,20").unwrap(), (LIFE, Grid::walled(20, 30).ok()));
    assert_eq!(failure("B3/S23:T30,20".parse::<Rule>()), ErrorKind::Input);
    assert_eq!(failure(new(vec![9], 2..=3)), ErrorKind::Input);
    // B0 was refused outright, and still is on the plane.
    let run = |rule| lifewarp::Universe::new(Grid::INFINITE, [])?.with_rule(rule).advance(1);
    assert_eq!(failure(new(vec![0], 2..=3).and_then(run)), ErrorKind::Unsupported);
}

#[test]
fn bounding_boxes() {
    let new: fn(Cell, Cell) -> BoundingBox = BoundingBox::new;

    let mut window = new((4, -9), (0, 7));
    let BoundingBox { min_row, min_col, max_row, max_col, .. } = window;
    let edges: [i64; 4] = [min_row, min_col, max_row, max_col];
    assert_eq!(edges, [0, -9, 4, 7]);
    window.max_row += 1;
    assert_eq!(window, new((0, -9), (5, 7)));
    assert_copied_keys(&[window, new((0, 0), (0, 0))]);
}

#[test]
fn counts() {
    let parse_count: fn(&str) -> Result<u128> = lifewarp::parse_count;

    for text in ["1000", "1_000", "1e3", "0.1e4", "10^3", "2^10-24"] {
        assert_eq!(parse_count(text).unwrap(), 1000, "{text}");
    }
    assert_eq!(parse_count("2^128-1").unwrap(), u128::MAX);
    assert_eq!(failure(parse_count("-1")), ErrorKind::Input);
}

#[test]
fn errors() {
    fn source(error: &(impl std::error::Error + Shared)) -> Option<&io::Error> {
        error.source()?.downcast_ref()
    }
    let kind: fn(&Error) -> ErrorKind = Error::kind;
    let from: fn(io::Error) -> Error = Error::from;

    let error = from(io::ErrorKind::BrokenPipe.into());
    assert_eq!(kind(&error), ErrorKind::Io);
    assert_eq!(source(&error).map(io::Error::kind), Some(io::ErrorKind::BrokenPipe));
    assert!(!error.to_string().is_empty());
    assert_debug(&error);

    // `Result` is the standard one, and takes another error too.
    let plain: std::result::Result<u128, Error> = lifewarp::parse_count("?");
    let wrapped: Result<u128, io::Error> = plain.map_err(io::Error::other);
    assert_eq!(kind(&from(wrapped.unwrap_err())), ErrorKind::Input);

    use ErrorKind::{Input, Io, Limit, Memory, Stopped, Unsupported};
    assert_copied_keys(&[Input, Unsupported, Limit, Memory, Io, Stopped]);
}
