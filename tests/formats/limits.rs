//! What a format cannot hold, and the stated limits.

use std::io::{self, Read};

use lifewarp::{ErrorKind, Format, Grid, Options, Reader, Universe};

use crate::encodings::gzip;
use crate::macrocell::field_of_blocks;
use crate::{assert_has, assert_refused, read, written};

#[track_caller]
fn assert_not_written(universe: &Universe, format: Format, message: &str) {
    let mut bytes = Vec::new();
    assert_has(universe.write(format, &mut bytes).unwrap_err(), message);
    assert!(bytes.is_empty());
}

#[test]
fn a_format_that_would_lose_the_universe_names_one_that_serves() {
    let empty = |grid: lifewarp::Result<Grid>| Universe::new(grid.unwrap(), []).unwrap();
    let highlife = empty(Grid::walled(4, 4)).with_rule("B36/S23".parse().unwrap());
    for (universe, format, message) in [
        (empty(Grid::torus(4, 4)), Format::Job, "cannot hold a torus; use the format rle"),
        (empty(Ok(Grid::INFINITE)), Format::Job, "cannot hold the infinite plane; use the format rle"),
        (highlife, Format::Job, "cannot hold the rule B36/S23; use the format rle"),
        (empty(Grid::walled(4, 2_000_000_001)), Format::Rle, "use the format checkpoint"),
        (empty(Grid::walled(0, 4)), Format::Macrocell, "use the format checkpoint"),
        (empty(Grid::torus(1 << 40, 4)), Format::Macrocell, "use the format checkpoint"),
        (empty(Grid::walled(1 << 30, 1 << 30)), Format::Pbm, "limit of 16G; use the format rle"),
        (empty(Grid::walled(4, 4)), Format::Life105, "is read but not written"),
    ] {
        assert_has(format.check(&universe).unwrap_err(), message);
        assert_not_written(&universe, format, message);
    }
    Format::Rle.check(&empty(Grid::torus(2_000_000_000, 1))).unwrap();
}

#[test]
fn a_vast_pattern_is_not_listed() {
    let universe = read(field_of_blocks(24));
    for format in [Format::Pairs, Format::Life106, Format::Rle] {
        assert_not_written(
            &universe,
            format,
            "too many to list: the most is 10^10; use the format mc or population",
        );
    }
    for format in [Format::Plaintext, Format::Pbm] {
        assert_not_written(&universe, format, " mc");
    }
    assert_eq!(written(&universe, Format::Population), b"17592186044416\n");
}

#[test]
fn run_counts_are_limited_and_longer_runs_are_written_in_parts() {
    assert_refused(&[
        ("100000001o!", "line 1: a run of live cells is at most 100000000 long"),
        ("18446744073709551616b!", "line 1: a run count is at most 2^64-1"),
    ]);
    assert!(written(&read("5o100000000o!"), Format::Rle).ends_with(b"\n100000000o5o!\n"));
}

#[test]
fn reading_keeps_to_the_memory_limit() {
    let reader = Reader::new().options(&Options::new().memory(1 << 20));
    let scatter: String = (0..100_000).map(|i| format!("{0} {0}\n", i * 1000)).collect();
    let leaves: String = (0..100_000).map(|_| "*$\n").collect();
    for text in ["99999999o!".into(), format!("#Life 1.06\n{scatter}"), format!("[M2]\n{leaves}")] {
        assert_eq!(reader.read(text.as_bytes()).unwrap_err().kind(), ErrorKind::Memory);
    }
    let endless_line = b"4 4\n".chain(io::repeat(b'1'));
    assert_eq!(reader.read(endless_line).unwrap_err().kind(), ErrorKind::Memory);
}

#[test]
fn a_vast_soup_or_row_is_refused_at_once() {
    let soup = Universe::soup(Grid::INFINITE, (1 << 24, 1 << 24), 0.5, 0).unwrap();
    assert_not_written(&soup, Format::Pairs, "too many to list");
    let halves: String = (4..=33).map(|level| format!("{level} {0} {0} 0 0\n", level - 3)).collect();
    let row = read(format!("[M2]\n*$\n{halves}"));
    let error = row.write_with(Format::Rle, io::sink(), &Options::new().memory(1 << 30)).unwrap_err();
    assert_has(error, "a row of the pattern needs at least 64G");
}

#[test]
fn lines_and_gzip_streams_are_limited() {
    assert_has(
        Reader::new().read(b"4 4\n".chain(io::repeat(b' '))).unwrap_err(),
        "line 2: a line is at most 64M",
    );
    let mut bomb = gzip(b"x = 1, y = 1\no!\n");
    bomb.extend(gzip(&vec![b' '; 1 << 20]).repeat(4096));
    assert_has(Reader::new().read(&bomb[..]).unwrap_err(), "more than 4G; pipe it through `gzip -dc`");
}
