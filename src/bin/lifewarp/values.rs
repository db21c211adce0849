//! Parsers for the values of options.

use std::time::Duration;

use lifewarp::{Format, Grid, parse_count};

pub type Parsed<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// More threads than this exhaust the system long before they help.
const MAX_THREADS: usize = 4096;

/// `ROWSxCOLS`, or one side of a square.
pub fn size(text: &str) -> Parsed<(u64, u64)> {
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text| -> Parsed<u64> {
        let side =
            parse_count(text).map_err(|error| format!("{error}; a grid is ROWSxCOLS, such as 100x200"))?;
        Ok(u64::try_from(side).map_err(|_| "a side is at most 2^63-1")?)
    };
    let (rows, cols) = (side(rows)?, side(cols)?);
    Grid::walled(rows, cols)?;
    Ok((rows, cols))
}

/// `N` signed numbers between commas, with or without brackets around them.
pub fn coordinates<const N: usize>(text: &str, expected: &str) -> Parsed<[i64; N]> {
    let coordinate = |text: &str| -> Parsed<i64> {
        let (sign, digits) = text.trim().strip_prefix('-').map_or((1, text), |digits| (-1, digits));
        if sign < 0 && digits.contains(['+', '-']) {
            return Err(format!("expected a plain negative number, found {text:?}").into());
        }
        let size = i128::try_from(parse_count(digits)?).unwrap_or(i128::MAX);
        Ok(i64::try_from(sign * size).map_err(|_| "coordinates are from -2^63 to 2^63-1")?)
    };
    let fields = Vec::from_iter(text.trim().trim_matches(['[', ']', '(', ')']).split(','));
    let fields: [&str; N] = fields.try_into().map_err(|_| format!("expected {expected}"))?;
    let mut numbers = [0; N];
    for (number, field) in numbers.iter_mut().zip(fields) {
        *number = coordinate(field)?;
    }
    Ok(numbers)
}

pub fn cell(text: &str) -> Parsed<[i64; 2]> {
    coordinates(text, "a row and a column, such as 10,-20")
}

pub fn seed(text: &str) -> Parsed<u64> {
    Ok(u64::try_from(parse_count(text)?).map_err(|_| "a seed is at most 2^64-1")?)
}

pub fn soups(text: &str) -> Parsed<u64> {
    Ok(u64::try_from(parse_count(text)?).map_err(|_| "a search has at most 2^64-1 soups")?)
}

/// `0.375` or `37.5%`, which give the same number to the last bit.
pub fn density(text: &str) -> Parsed<f64> {
    let fraction = text.strip_suffix('%').map_or(text.into(), |percent| format!("{}e-2", percent.trim_end()));
    let density = fraction.parse().ok().filter(|density| (0.0..=1.0).contains(density));
    Ok(density.ok_or("expected a density from 0 to 1, such as 0.5, or a percentage, such as 50%")?)
}

/// Bytes, with an optional unit that is a power of 1024: `512M`, `1.5G`, `2GiB`. An environment
/// variable that is set but empty gives 0, for the default.
pub fn memory(text: &str) -> Parsed<u64> {
    if text.is_empty() {
        return Ok(0);
    }
    let (amount, unit) = text.trim().split_at(text.trim().trim_end_matches(char::is_alphabetic).len());
    let unit = parse_size::Config::new().with_binary().parse_size(format!("1{unit}")).ok();
    let amount = amount.trim().parse().ok().or_else(|| Some(parse_count(amount).ok()? as f64));
    let bytes = amount.zip(unit).map(|(amount, unit)| amount * unit as f64);
    let bytes = bytes.filter(|bytes: &f64| (1.0..f64::INFINITY).contains(bytes));
    Ok(bytes.ok_or("expected a size such as 512M or 2G")? as u64)
}

/// `30s`, `10m`, `1h30m`, `500ms`, or a number of seconds.
pub fn time(text: &str) -> Parsed<Duration> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    // To the parser, `10M` is ten months.
    let time = seconds.or_else(|| humantime::parse_duration(&text.to_ascii_lowercase()).ok());
    Ok(time.ok_or("expected a time such as 30s, 10m or 2h")?)
}

/// 0 means all cores, as does an environment variable that is set but empty.
pub fn threads(text: &str) -> Parsed<usize> {
    let count = if text.is_empty() { Some(0) } else { text.trim().parse().ok() };
    let expected = || format!("expected from 1 to {MAX_THREADS} threads, or 0 for all cores");
    Ok(count.filter(|&count| count <= MAX_THREADS).ok_or_else(expected)?)
}

pub fn readable_format(text: &str) -> Parsed<Format> {
    match text.parse()? {
        Format::Population => Err("population is written but not read".into()),
        format => Ok(format),
    }
}

pub fn writable_format(text: &str) -> Parsed<Format> {
    match text.parse()? {
        Format::Life105 => Err("life105 is read but not written".into()),
        format => Ok(format),
    }
}
