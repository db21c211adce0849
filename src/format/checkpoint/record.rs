//! The framing of a checkpoint: records with a tag, a length and a checksum, and the numbers in them.

use std::io::Write;

use flate2::Crc;

use crate::{Error, Result};

/// Bounds what is held of a file before its checksum has been seen.
pub(super) const MAX_PAYLOAD: usize = 1 << 20;
/// The tag and the length.
pub(super) const HEAD: usize = 5;
const CHECKSUM: usize = 4;

pub(super) fn damaged(why: &str) -> Error {
    Error::input(format!("the checkpoint is damaged: {why}"))
}

fn checksum(head: &[u8], payload: &[u8]) -> [u8; CHECKSUM] {
    let mut crc = Crc::new();
    crc.update(head);
    crc.update(payload);
    crc.sum().to_le_bytes()
}

/// A record being written.
pub(super) struct Record {
    tag: u8,
    pub payload: Vec<u8>,
}

impl Record {
    pub fn new(tag: u8) -> Self {
        Self { tag, payload: Vec::new() }
    }

    /// In LEB128.
    #[inline]
    pub fn put(&mut self, mut number: u128) {
        while number >= 0x80 {
            self.payload.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.payload.push(number as u8);
    }

    /// With the sign in the lowest bit.
    #[inline]
    pub fn put_signed(&mut self, number: i128) {
        self.put((number << 1 ^ number >> 127) as u128);
    }

    /// A byte that says which of the square's rows hold life, and those rows.
    #[inline]
    pub fn put_square(&mut self, bits: u64) {
        let (mut packed, mut length) = ([0; 10], 1);
        for (index, line) in bits.to_le_bytes().into_iter().enumerate() {
            packed[0] |= u8::from(line != 0) << index;
            packed[length] = line;
            length += usize::from(line != 0);
        }
        self.payload.extend_from_slice(&packed[..length]);
    }

    /// Writes it, and leaves it empty.
    pub fn send(&mut self, out: &mut dyn Write) -> Result<()> {
        debug_assert!(self.payload.len() <= MAX_PAYLOAD);
        let head = [&[self.tag][..], &(self.payload.len() as u32).to_le_bytes()].concat();
        for part in [&head, &self.payload, &checksum(&head, &self.payload)[..]] {
            out.write_all(part)?;
        }
        self.payload.clear();
        Ok(())
    }
}

/// The whole length of the record that starts `bytes`.
pub(super) fn length(bytes: &[u8]) -> Result<usize> {
    let Some(&[_, length @ ..]) = bytes.first_chunk::<HEAD>() else { return Err(damaged("it ends early")) };
    match u32::from_le_bytes(length) as usize {
        length @ ..=MAX_PAYLOAD => Ok(HEAD + length + CHECKSUM),
        _ => Err(damaged("a record is too long")),
    }
}

/// The unread part of a record whose checksum is right.
pub(super) struct Fields<'a> {
    pub tag: u8,
    pub rest: &'a [u8],
}

impl<'a> Fields<'a> {
    /// Of the record that starts `bytes`.
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let record = bytes.get(..length(bytes)?).ok_or_else(|| damaged("it ends early"))?;
        let (head, tail) = record.split_at(HEAD);
        let (rest, stored) = tail.split_at(tail.len() - CHECKSUM);
        if stored == checksum(head, rest) {
            Ok(Self { tag: head[0], rest })
        } else {
            Err(damaged("a checksum is wrong"))
        }
    }

    #[inline]
    fn byte(&mut self) -> Result<u8> {
        self.rest.split_off_first().copied().ok_or_else(|| damaged("a record is too short"))
    }

    #[inline]
    pub fn take<T: TryFrom<u128>>(&mut self) -> Result<T> {
        let mut number = 0;
        for shift in (0..128).step_by(7) {
            let byte = self.byte()?;
            let group = u128::from(byte & 0x7f);
            if group << shift >> shift != group {
                break;
            }
            number |= group << shift;
            if byte < 0x80 {
                return T::try_from(number).map_err(|_| out_of_range());
            }
        }
        Err(out_of_range())
    }

    /// Small enough that sums of a few cannot overflow.
    #[inline]
    pub fn take_signed(&mut self) -> Result<i128> {
        let number: i128 = self.take()?;
        if number >> 122 == 0 { Ok(number >> 1 ^ -(number & 1)) } else { Err(out_of_range()) }
    }

    #[inline]
    pub fn take_square(&mut self) -> Result<u64> {
        let present = self.byte()?;
        let mut lines = (0..8).filter(|index| present >> index & 1 == 1);
        lines.try_fold(0, |bits, index| Ok(bits | u64::from(self.byte()?) << (8 * index)))
    }
}

pub(super) fn out_of_range() -> Error {
    damaged("a number is out of range")
}
