//! lifewarp's own binary format, which holds any universe. `docs/checkpoints.md` specifies it.

mod pieces;
mod record;

use std::io::{Read, Write};

use pieces::Unpacker;
pub(crate) use pieces::pack;
#[cfg(feature = "mpi")]
pub(crate) use pieces::unpack;
use record::{Fields, HEAD, Record, damaged, out_of_range};

use super::lines::Lines;
use super::source::{Content, Origin, Source};
use crate::geometry::Twist;
use crate::pattern::{Fingerprint, Pattern, State};
use crate::rule::Counts;
use crate::sys::{Memory, Workers};
use crate::{Error, Grid, Options, Result, Rule, Topology};

/// What detection goes by. The rest of the signature shows up a text conversion.
pub(super) const NAME: &[u8] = b"\x89lifewarp";
const SIGNATURE: &[u8] = b"\x89lifewarp\r\n\x1a\n";
const VERSION: u8 = 2;
/// By their numbers. Version 1 has the first three.
const TOPOLOGIES: [Topology; 9] = [
    Topology::Walled,
    Topology::Torus,
    Topology::Infinite,
    Topology::KleinBottle,
    Topology::CrossSurface,
    Topology::Sphere,
    Topology::ShiftedTorus,
    Topology::Tube,
    Topology::Strip,
];
const HEADER: u8 = b'H';
const END: u8 = b'E';

/// What makes two runs the same job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Job {
    pub grid: Grid,
    pub rule: Rule,
    /// Of the starting cells.
    pub cells: Fingerprint,
}

impl Job {
    pub fn starting_from(start: &State, options: &Options) -> Self {
        Self { grid: start.grid, rule: start.rule, cells: start.pattern.fingerprint(&options.workers) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub job: Job,
    pub generation: u128,
    /// Since the job's start.
    pub steps: u128,
}

impl Header {
    /// Writes a whole file. `cells` [`pack`]s disjoint pieces, and returns their population.
    pub fn write(
        &self,
        out: &mut (dyn Write + Send),
        cells: impl FnOnce(&mut (dyn Write + Send)) -> Result<u128>,
    ) -> Result<()> {
        let Job { grid, rule, cells: Fingerprint(fingerprint) } = self.job;
        // What the first version can hold is written in it, so that older releases read it too.
        let counts = rule.counts().filter(|&counts| {
            grid.is_basic() && !rule.has_b0() && rule_of(counts).is_ok_and(|own| own == rule)
        });
        out.write_all(&[SIGNATURE, &[if counts.is_some() { 1 } else { VERSION }]].concat())?;
        let mut record = Record::new(HEADER);
        if let Some(Counts { birth, survival }) = counts {
            [birth, survival].into_iter().for_each(|set| record.put(set.into()));
        } else {
            let (spelling, Twist { axis, shift }) = (rule.to_string(), grid.twist());
            record.put(spelling.len() as u128);
            spelling.bytes().chain([axis]).for_each(|byte| record.put(byte.into()));
            record.put_signed(shift.into());
        }
        let topology =
            TOPOLOGIES.iter().position(|&topology| topology == grid.topology()).expect("each has a number");
        let sides = grid.sides().map(Option::unwrap_or_default);
        [topology as u64]
            .into_iter()
            .chain(sides)
            .chain(fingerprint)
            .for_each(|number| record.put(number.into()));
        record.put(self.generation);
        record.put(self.steps);
        record.send(out)?;

        let mut record = Record::new(END);
        record.put(cells(out)?);
        record.send(out)
    }

    fn read(lines: &mut Lines) -> Result<Self> {
        let start = lines.bytes(SIGNATURE.len() + 1)?;
        let version = match start.strip_prefix(SIGNATURE) {
            Some(&[version @ 1..=VERSION, ..]) => version,
            Some([version @ 1..=u8::MAX, ..]) => {
                let message =
                    format!("the checkpoint has version {version}, and this release reads up to {VERSION}");
                return Err(Error::unsupported(message).with_hint("use a later lifewarp"));
            }
            _ if start.starts_with(NAME) => return Err(damaged("its signature is cut short or changed")),
            _ if start.is_empty() => return Err(Error::input("expected a checkpoint, found an empty file")),
            _ => return Err(Error::input("expected a checkpoint, found another kind of file")),
        };
        lines.skip(SIGNATURE.len() + 1, 0);
        with_record(lines, |mut fields| {
            if fields.tag != HEADER {
                return Err(damaged("it has no header"));
            }
            let (rule, twist) = if version == 1 {
                (rule_of(Counts { birth: fields.take()?, survival: fields.take()? })?, Twist::default())
            } else {
                let spelling = (0..fields.take()?).map(|_: u8| fields.take::<u8>().map(char::from));
                let rule = spelling.collect::<Result<String>>()?.parse()?;
                let axis = Some(fields.take()?).filter(|&axis| axis < 2).ok_or_else(out_of_range)?;
                (rule, Twist { axis, shift: fields.take_signed()?.try_into().map_err(|_| out_of_range())? })
            };
            let topology =
                TOPOLOGIES[..if version == 1 { 3 } else { TOPOLOGIES.len() }].get(fields.take::<usize>()?);
            let grid =
                Grid::twisted(*topology.ok_or_else(out_of_range)?, [fields.take()?, fields.take()?], twist)?;
            let job = Job { grid, rule, cells: Fingerprint([fields.take()?, fields.take()?]) };
            Ok(Self { job, generation: fields.take()?, steps: fields.take()? })
        })
    }
}

fn rule_of(Counts { birth, survival }: Counts) -> Result<Rule> {
    let counts = |set: u16| (0..16).filter(move |count| set >> count & 1 == 1);
    Rule::new(counts(birth), counts(survival))
}

fn with_record<T>(lines: &mut Lines, read: impl FnOnce(Fields<'_>) -> Result<T>) -> Result<T> {
    let length = record::length(lines.bytes(HEAD)?)?;
    let value = read(Fields::new(lines.bytes(length)?)?)?;
    lines.skip(length, 0);
    Ok(value)
}

/// Reads what follows the header. The pieces count for nothing unless it succeeds.
fn read_pieces(
    lines: &mut Lines,
    grid: Grid,
    mut unpacker: Unpacker<'_>,
    mut each: impl FnMut(Pattern) -> Result<()>,
) -> Result<()> {
    let mut population: u128 = 0;
    let stated = loop {
        let end = with_record(lines, |mut fields| {
            if fields.tag == END {
                return fields.take::<u128>().map(Some);
            }
            let Some(piece) = unpacker.unpack(fields)? else { return Ok(None) };
            if !piece.is_within(grid.addressable()) {
                return Err(damaged("it has cells outside its grid"));
            }
            population = population.saturating_add(piece.population());
            each(piece).map(|()| None)
        })?;
        if let Some(stated) = end {
            break stated;
        }
    };
    match () {
        () if stated != population => Err(damaged("some of its cells are missing")),
        () if !lines.bytes(1)?.is_empty() => Err(damaged("something follows its end")),
        () => Ok(()),
    }
}

fn read_whole(lines: &mut Lines, grid: Grid, memory: &Memory, workers: &Workers) -> Result<Pattern> {
    let (mut pieces, mut bytes, mut claim) = (Vec::new(), 0, memory.claim("the pattern", 0)?);
    read_pieces(lines, grid, Unpacker::new(memory, workers), |piece| {
        bytes += piece.bytes();
        pieces.push(piece);
        claim.resize(bytes)
    })?;
    drop(claim);
    Pattern::union(pieces, memory, workers)
}

/// A checkpoint of which only the header has been read.
pub(crate) struct Stored<'a> {
    pub header: Header,
    lines: Lines<'a>,
    memory: &'a Memory,
}

impl<'a> Stored<'a> {
    pub fn open(bytes: impl Read + Send + 'a, memory: &'a Memory) -> Result<Self> {
        let mut lines = Lines::new(Box::new(bytes), memory)?;
        Ok(Self { header: Header::read(&mut lines)?, lines, memory })
    }

    pub fn pattern(mut self, workers: &Workers) -> Result<Pattern> {
        read_whole(&mut self.lines, self.header.job.grid, self.memory, workers)
    }

    #[cfg(feature = "mpi")]
    pub fn deal(mut self, workers: &Workers, deal: crate::pattern::Deal<'_>) -> Result<()> {
        read_pieces(&mut self.lines, self.header.job.grid, Unpacker::new(self.memory, workers), deal)
    }
}

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let Header { job: Job { grid, rule, .. }, generation, .. } = Header::read(&mut source.lines)?;
    let Source { lines, memory, workers, deal, .. } = source;
    let pattern = match deal {
        Some(deal) => {
            read_pieces(lines, grid, Unpacker::new(memory, workers), deal).map(|()| Pattern::default())
        }
        None => read_whole(lines, grid, memory, workers),
    }?;
    Ok(Content { grid: Some(grid), rule, generation, ..Content::new(pattern, Origin::Fixed) })
}

/// As the start of a job of its own.
pub(super) fn write(state: &State, out: &mut (dyn Write + Send), options: &Options) -> Result<()> {
    let header = Header { job: Job::starting_from(state, options), generation: state.generation, steps: 0 };
    header.write(out, |out| pack(&state.pattern, out).map(|()| state.pattern.population()))
}
