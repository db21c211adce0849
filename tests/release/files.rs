//! `Reader`, `Input`, and writing.

use std::io::{Read, Write};

use lifewarp::{ErrorKind, Format, Grid, Input, Options, Reader, Result, Rule, Topology, Universe};

use crate::{GLIDER, cells, cloned, failure, glider, plain};

#[test]
fn a_reader_tells_what_it_found() {
    let new: fn() -> Reader = Reader::new;
    let read: fn(&Reader, &'static [u8]) -> Result<Input> = Reader::read;

    let input = read(&cloned(&new()), b"4 4\n3\n0 2\n1 1\n9 9\n7\n").unwrap();
    let Input { universe, format, steps, warnings, .. } = plain(cloned(&input));
    let found: (Universe, Format, Option<u128>, Vec<String>) = (universe, format, steps, warnings);
    assert_eq!(found.0, Universe::new(Grid::walled(4, 4).unwrap(), [(0, 2), (1, 1)]).unwrap());
    assert_eq!((found.1, found.2, found.3.len()), (Format::Job, Some(7), 1));

    for (text, format) in [
        ("x = 3, y = 3\nbo$2bo$3o!", Format::Rle),
        (".O\n..O\nOOO\n", Format::Plaintext),
        ("#Life 1.05\n#P 0 0\n.*\n..*\n***\n", Format::Life105),
        ("#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n", Format::Life106),
        ("xq4_456", Format::Apgcode),
        ("P1 3 3 010 001 111", Format::Pbm),
    ] {
        // The source may borrow, and need be neither buffered nor `Sync`.
        let source: &mut (dyn Read + Send) = &mut text.as_bytes();
        let input = Reader::default().read(source).unwrap();
        assert_eq!((input.format, input.steps, cells(&input.universe)), (format, None, GLIDER.into()));
    }
}

#[test]
fn a_reader_takes_overrides() {
    let name: fn(Reader, &str) -> Reader = Reader::name;
    let format: fn(Reader, Format) -> Reader = Reader::format;
    let size: fn(Reader, u64, u64) -> Reader = Reader::size;
    let topology: fn(Reader, Topology) -> Reader = Reader::topology;
    let rule: fn(Reader, Rule) -> Reader = Reader::rule;
    let options: fn(Reader, &Options) -> Reader = Reader::options;

    let seeds = "B2/S".parse().unwrap();
    let reader = format(name(Reader::new(), "cells.txt"), Format::Pairs);
    let reader = rule(topology(size(reader, 5, 6), Topology::Torus), seeds);
    let expected = Universe::new(Grid::torus(5, 6).unwrap(), [(4, 5)]).unwrap().with_rule(seeds);
    assert_eq!(reader.read(&b"4 5\n"[..]).unwrap().universe, expected);
    let error = reader.read(&b"4 five\n"[..]).unwrap_err();
    assert!(error.kind() == ErrorKind::Input && error.to_string().starts_with("cells.txt"), "{error}");
    assert_eq!(failure(options(reader, &Options::new().memory(1)).read(&b"4 5\n"[..])), ErrorKind::Memory);
}

#[test]
fn a_universe_is_written() {
    let check: fn(Format, &Universe) -> Result<()> = Format::check;
    let (universe, mut outputs) = (glider(Grid::INFINITE), [Vec::new(), Vec::new()]);
    // The sink may borrow, and need not be `Sync`.
    let [pairs, population] = outputs.each_mut().map(|out| out as &mut (dyn Write + Send));
    let write: fn(&Universe, Format, _) -> Result<()> = Universe::write;
    let write_with: fn(&Universe, Format, _, &Options) -> Result<()> = Universe::write_with;

    write(&universe, Format::Pairs, pairs).unwrap();
    write_with(&universe, Format::Population, population, &Options::new()).unwrap();
    assert_eq!(outputs, [&b"0 1\n1 2\n2 0\n2 1\n2 2\n"[..], b"5\n"]);
    assert_eq!(failure(universe.write(Format::Rle, &mut [0; 3][..])), ErrorKind::Io);
    check(Format::Rle, &universe).unwrap();
    for format in [Format::Job, Format::Life105] {
        assert_eq!(failure(check(format, &universe)), ErrorKind::Unsupported);
    }
}
