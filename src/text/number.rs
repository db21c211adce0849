//! Whole numbers as people write them, parsed exactly.

use crate::text::quoted;
use crate::{Error, ErrorKind, Result};

/// Why a text is not a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    NoNumber,
    Negative,
    Fraction,
    TooLarge,
}

/// Parses a step count or a side: `1000`, `1_000`, `1e12`, `2.5e9`, `10^12` or `2^63-1`.
///
/// ```
/// assert_eq!(lifewarp::parse_count("1e30")?, 10u128.pow(30));
/// assert_eq!(lifewarp::parse_count("2^128-1")?, u128::MAX);
/// # Ok::<(), lifewarp::Error>(())
/// ```
///
/// # Errors
/// Unless the text is a whole number from 0 to 2¹²⁸−1.
pub fn parse_count(text: &str) -> Result<u128> {
    described_count(text.trim().as_bytes(), "number")
}

/// As [`parse_count`]. An error calls the value `what`, such as "step count".
pub(crate) fn described_count(text: &[u8], what: &str) -> Result<u128> {
    count(text).map_err(|flaw| {
        let found = quoted(text);
        match flaw {
            Flaw::NoNumber => Error::input(format!("expected a {what}, found {found}")),
            Flaw::Negative => Error::input(format!("expected 0 or more, found the negative {what} {found}")),
            Flaw::Fraction => Error::input(format!("expected a {what} without a fraction, found {found}")),
            Flaw::TooLarge => {
                Error::new(ErrorKind::Limit, format!("the {what} {found} is too large: the most is 2^128-1"))
            }
        }
    })
}

/// A row or column. An error calls it `what`.
pub(crate) fn described_coordinate(text: &[u8], what: &str) -> Result<i64> {
    coordinate(text).map_err(|flaw| match flaw {
        Flaw::TooLarge => Error::new(
            ErrorKind::Limit,
            format!("the {what} {} is too large: coordinates are from -2^63 to 2^63-1", quoted(text)),
        ),
        _ => Error::input(format!("expected a whole number for the {what}, found {}", quoted(text))),
    })
}

pub(crate) fn coordinate(text: &[u8]) -> Result<i64, Flaw> {
    let (negative, size) = signed(text)?;
    let size = i128::try_from(size).map_err(|_| Flaw::TooLarge)?;
    i64::try_from(if negative { -size } else { size }).map_err(|_| Flaw::TooLarge)
}

pub(crate) fn count(text: &[u8]) -> Result<u128, Flaw> {
    match signed(text)? {
        (true, 1..) => Err(Flaw::Negative),
        (_, size) => Ok(size),
    }
}

/// Whether the text is a number, be it a count or not.
pub(crate) fn is_number(text: &[u8]) -> bool {
    signed(text) != Err(Flaw::NoNumber)
}

/// Whether there is a minus sign, and the size.
fn signed(text: &[u8]) -> Result<(bool, u128), Flaw> {
    let unsigned = text.strip_prefix(b"-").or_else(|| text.strip_prefix("\u{2212}".as_bytes()));
    let size = unsigned.unwrap_or_else(|| text.strip_prefix(b"+").unwrap_or(text));
    let size = match split(size, b"^") {
        // `-2^4-1` would be misread as -(2^4-1).
        Some((_, rest)) if unsigned.is_some() && split(rest, b"+-").is_some() => Err(Flaw::NoNumber),
        Some((base, rest)) => power(base, rest),
        None => decimal(size),
    };
    Ok((unsigned.is_some(), size?))
}

fn split<'a>(text: &'a [u8], marks: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    text.iter().position(|byte| marks.contains(byte)).map(|at| (&text[..at], &text[at + 1..]))
}

/// Decimal digits, with underscores between them.
fn digits(text: &[u8]) -> Result<u128, Flaw> {
    let is_group = |group: &[u8]| !group.is_empty() && group.iter().all(u8::is_ascii_digit);
    if !text.split(|&byte| byte == b'_').all(is_group) {
        return Err(Flaw::NoNumber);
    }
    let append = |value: u128, digit: &u8| value.checked_mul(10)?.checked_add((digit - b'0').into());
    text.iter().filter(|&&byte| byte != b'_').try_fold(0, append).ok_or(Flaw::TooLarge)
}

fn exponent(text: &[u8]) -> Result<u32, Flaw> {
    u32::try_from(digits(text)?).map_err(|_| Flaw::TooLarge)
}

/// `base` to the power that starts `rest`, plus or minus what follows it.
fn power(base: &[u8], rest: &[u8]) -> Result<u128, Flaw> {
    let (times, offset) = split(rest, b"+-").unwrap_or((rest, b"0"));
    let (base, times, offset) = (digits(base)?, exponent(times)?, digits(offset)?);
    match (base.checked_pow(times), rest.contains(&b'-')) {
        (Some(power), false) => power.checked_add(offset).ok_or(Flaw::TooLarge),
        (Some(power), true) => power.checked_sub(offset).ok_or(Flaw::Negative),
        (None, true) if (base, times) == (2, 128) && offset > 0 => Ok(offset.wrapping_neg()),
        (None, _) => Err(Flaw::TooLarge),
    }
}

/// Digits with an optional fraction and power of ten.
fn decimal(text: &[u8]) -> Result<u128, Flaw> {
    if split(text, b".eE").is_none() {
        return digits(text);
    }
    let scientific = split(text, b"eE");
    let (mantissa, tens) = scientific.unwrap_or((text, b"0"));
    let (whole, fraction) = split(mantissa, b".").unwrap_or((mantissa, b"0"));
    let (whole, shrinks) = (digits(whole)?, tens.starts_with(b"-"));
    let tens = exponent(tens.strip_prefix(b"+").or(tens.strip_prefix(b"-")).unwrap_or(tens))?;
    if fraction.is_empty() || !fraction.iter().all(u8::is_ascii_digit) {
        return Err(Flaw::NoNumber);
    }
    let places = fraction.iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1);
    // In much of the world `1.000` is a thousand.
    let ambiguous = scientific.is_none() && fraction.len() == 3;
    if ambiguous || places > tens as usize || (shrinks && tens > 0) {
        return Err(Flaw::Fraction);
    }
    let scaled = |value: u128, tens| 10u128.checked_pow(tens)?.checked_mul(value);
    let fraction = if places == 0 { 0 } else { digits(&fraction[..places])? };
    let sum = || scaled(whole, tens)?.checked_add(scaled(fraction, tens - places as u32)?);
    sum().ok_or(Flaw::TooLarge)
}
