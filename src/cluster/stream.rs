//! Cells on their way in from the leader's input, and out to its output, a bounded part at a time.

use std::io::{self, BufWriter, Write};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::network::{LEADER, Network};
use super::node::Node;
use crate::Result;
use crate::format::checkpoint::{pack, unpack};
use crate::format::{limits, pairs, pbm};
use crate::geometry::Rect;
use crate::pattern::{Deal, Pattern};
use crate::sys::Memory;

const CHUNK_BYTES: usize = 1 << 20;
/// What comes before or after a chunk.
const MORE: &[u8] = &[1];
const NO_MORE: &[u8] = &[];

/// The pieces that a rank has been dealt.
struct Hand<'a> {
    pieces: Vec<Pattern>,
    bytes: u128,
    memory: &'a Memory,
}

impl Hand<'_> {
    /// Sorting them into bands takes as much again.
    fn count_from(&mut self, first: usize) -> Result<()> {
        self.bytes += self.pieces[first..].iter().map(Pattern::bytes).sum::<u128>();
        self.memory.check("its share of the pattern", 2 * self.bytes)
    }
}

/// The forms in which each rank can write its own band.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Form {
    Pairs,
    /// A picture of this rectangle.
    Pbm(Rect),
    /// The records of a checkpoint.
    Packed,
}

impl Node {
    /// Deals out in turn the pieces that `read` finds. Returns its value, the leader's own pieces, and
    /// the bounds of all.
    pub fn deal<T>(
        &self,
        read: impl FnOnce(Deal<'_>) -> Result<T>,
    ) -> Result<(T, Vec<Pattern>, Option<Rect>)> {
        let (network, memory) = (&self.network, &self.options.ledger());
        let table =
            Mutex::new((Hand { pieces: Vec::new(), bytes: 0, memory }, (0..network.size).cycle(), None));
        let outcome = read(&|piece| {
            let (hand, turns, bounds) = &mut *table.lock().unwrap_or_else(PoisonError::into_inner);
            *bounds = piece.bounds().into_iter().chain(*bounds).reduce(Rect::union);
            // A tree is small beside its cells, and may lie beyond all coordinates until it is placed.
            match turns.next().filter(|&rank| rank != LEADER && !matches!(piece, Pattern::Tree(_))) {
                Some(rank) => {
                    let mut parcel = Vec::new();
                    pack(&piece, &mut parcel)?;
                    if parcel != NO_MORE {
                        network.send(rank, &parcel);
                    }
                    Ok(())
                }
                None => {
                    hand.pieces.push(piece);
                    hand.count_from(hand.pieces.len() - 1)
                }
            }
        });
        (1..network.size).for_each(|rank| network.send(rank, NO_MORE));
        let (hand, _, bounds) = table.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok((network.agree(outcome)?, hand.pieces, bounds))
    }

    /// The other side of [`Self::deal`].
    pub fn be_dealt(&self) -> Result<Vec<Pattern>> {
        let memory = &self.options.ledger();
        let mut hand = Hand { pieces: Vec::new(), bytes: 0, memory };
        let mut parcels =
            std::iter::repeat_with(|| self.network.receive(LEADER)).take_while(|parcel| parcel != NO_MORE);
        let outcome = parcels.try_for_each(|parcel| {
            let first = hand.pieces.len();
            unpack(&parcel, memory, &self.options.workers, &mut hand.pieces)?;
            hand.count_from(first)
        });
        if outcome.is_err() {
            parcels.for_each(drop);
        }
        self.network.agree(outcome).map(|()| hand.pieces)
    }

    /// Writes all bands in order. The leader asks for each chunk, so only two exist at a time.
    pub fn collect(&self, form: Form, out: &mut (dyn Write + Send)) -> Result<()> {
        let mut outcome = self.write_band(form, out);
        for rank in 1..self.network.size {
            loop {
                self.network.send(rank, if outcome.is_ok() { MORE } else { NO_MORE });
                let Some(chunk) =
                    outcome.is_ok().then(|| self.network.receive(rank)).filter(|chunk| chunk != NO_MORE)
                else {
                    break;
                };
                outcome = out.write_all(&chunk).map_err(Into::into);
            }
        }
        self.network.agree(outcome)
    }

    /// The other side of [`Self::collect`].
    pub fn be_collected(&self, form: Form) -> Result<()> {
        let mut out =
            BufWriter::with_capacity(CHUNK_BYTES, ToLeader { network: &self.network, is_wanted: true });
        let outcome = self.write_band(form, &mut out).and_then(|()| Ok(out.flush()?));
        let (mut line, _) = out.into_parts();
        let is_wanted = line.send(NO_MORE);
        // If the leader has stopped asking, the failure is its own.
        self.network.agree(if is_wanted { outcome } else { Ok(()) })
    }

    fn write_band(&self, form: Form, out: &mut (dyn Write + Send)) -> Result<()> {
        let (pattern, rows) = (&self.part.pattern, self.bands.of(self.network.rank));
        if !matches!(form, Form::Packed) {
            limits::check_widest_row(pattern, &self.options.ledger())?;
        }
        match form {
            Form::Pairs => pairs::write(&self.part, out, &self.options),
            Form::Pbm(frame) => {
                let header = if self.network.rank == LEADER { pbm::header(frame) } else { String::new() };
                let frame = frame.intersection(Rect { top: rows.start, bottom: rows.end, ..frame });
                pbm::write_rows(pattern, frame, &header, out, &self.options)
            }
            Form::Packed => pack(pattern, out),
        }
    }
}

struct ToLeader<'a> {
    network: &'a Network,
    is_wanted: bool,
}

impl ToLeader<'_> {
    /// Returns whether the leader asked for it.
    fn send(&mut self, chunk: &[u8]) -> bool {
        self.is_wanted = self.is_wanted && self.network.receive(LEADER) == MORE;
        self.is_wanted.then(|| self.network.send(LEADER, chunk)).is_some()
    }
}

impl Write for ToLeader<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(CHUNK_BYTES)];
        if chunk.is_empty() || self.send(chunk) {
            Ok(chunk.len())
        } else {
            Err(io::ErrorKind::BrokenPipe.into())
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
