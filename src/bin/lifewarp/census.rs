//! Counts of objects, for reading.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use lifewarp::frontend::common_name;

/// The apgcode, and any common name.
pub fn label(code: &str) -> String {
    common_name(code).map_or_else(|| code.to_owned(), |name| format!("{code} ({name})"))
}

pub fn commonest_first(census: &BTreeMap<String, u64>) -> Vec<(&String, &u64)> {
    let mut rows = Vec::from_iter(census);
    rows.sort_by_key(|&(_, count)| Reverse(count));
    rows
}

/// A title, and a line for each kind of object.
pub fn write(
    out: &mut dyn Write,
    title: &str,
    census: &BTreeMap<String, u64>,
    with_names: bool,
) -> io::Result<()> {
    let rows = commonest_first(census);
    writeln!(out, "{title}:{}", if rows.is_empty() { " none" } else { "" })?;
    let width = rows.first().map_or(0, |(_, count)| count.to_string().len());
    rows.into_iter().try_for_each(|(code, count)| {
        writeln!(out, "  {count:>width$} {}", if with_names { label(code) } else { code.clone() })
    })
}
