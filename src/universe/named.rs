//! The patterns that everyone knows, by name.

use super::common_names::NAMES;
use crate::text::quoted;
use crate::{Error, Reader, Result, Universe};

/// A name, the rows and columns, and the RLE. These have no apgcode, or are usually drawn otherwise than it has them.
const DRAWN: &[(&str, [u8; 2], &str)] = &[
    ("glider", [3, 3], "bo$2bo$3o"),
    ("lightweight spaceship", [4, 5], "bo2bo$o$o3bo$4o"),
    ("middleweight spaceship", [5, 6], "3bo$bo3bo$o$o4bo$5o"),
    ("heavyweight spaceship", [5, 7], "3b2o$bo4bo$o$o5bo$6o"),
    ("beehive", [3, 4], "b2o$o2bo$b2o"),
    ("loaf", [4, 4], "b2o$o2bo$bobo$2bo"),
    ("boat", [3, 3], "2o$obo$bo"),
    ("eater 1", [4, 4], "2o$obo$2bo$2b2o"),
    ("blinker", [1, 3], "3o"),
    ("toad", [2, 4], "b3o$3o"),
    ("pentadecathlon", [3, 10], "2bo4bo$2ob4ob2o$2bo4bo"),
    (
        "pulsar",
        [13, 13],
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o",
    ),
    ("queen bee shuttle", [7, 22], "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo"),
    ("twin bees shuttle", [11, 29], "17b2o$2o15bobo7b2o$2o17bo7b2o$17b3o4$17b3o$2o17bo$2o15bobo$17b2o"),
    ("R-pentomino", [3, 3], "b2o$2o$bo"),
    ("B-heptomino", [3, 4], "ob2o$3o$bo"),
    ("pi-heptomino", [3, 3], "3o$obo$obo"),
    ("Herschel", [4, 3], "o$obo$3o$2bo"),
    ("acorn", [3, 7], "bo$3bo$2o2b3o"),
    ("century", [3, 4], "2b2o$3o$bo"),
    ("diehard", [3, 8], "6bo$2o$bo3b3o"),
    ("rabbits", [3, 7], "o3b3o$3o2bo$bo"),
    ("thunderbird", [5, 3], "3o2$bo$bo$bo"),
    ("switch engine", [4, 6], "bobo$o$bo2bo$3b3o"),
    ("puffer train", [5, 18], "b3o11b3o$o2bo10bo2bo$3bo4b3o6bo$3bo4bo2bo5bo$2bo4bo8bo"),
    (
        "Gosper glider gun",
        [9, 36],
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o",
    ),
    (
        "Simkin glider gun",
        [21, 33],
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo",
    ),
];

/// Each beside the name that it stands for.
const NICKNAMES: &[(&str, &str)] = &[
    ("LWSS", "lightweight spaceship"),
    ("MWSS", "middleweight spaceship"),
    ("HWSS", "heavyweight spaceship"),
    ("eater", "eater 1"),
    ("fishhook", "eater 1"),
    ("galaxy", "Kok's galaxy"),
    ("glider gun", "Gosper glider gun"),
    ("Gosper gun", "Gosper glider gun"),
    ("Simkin gun", "Simkin glider gun"),
];
const MAX_SUGGESTIONS: usize = 3;
/// A second suggestion is made if it is at most this much less alike than the first.
const SUGGESTION_SPREAD: f64 = 0.05;

impl Universe {
    /// A well-known pattern of Conway's Life, on the infinite plane from row and column 0 on. Only the letters and digits of the name count,
    /// in either case. An apgcode, such as `xq4_153`, names its object.
    ///
    /// ```
    /// assert_eq!(lifewarp::Universe::named("gosper glider gun")?.population(), 36);
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it is not among [`Universe::names`]. The message suggests the nearest.
    pub fn named(name: &str) -> Result<Self> {
        read_named(Reader::new(), name)
    }

    /// The names that [`Universe::named`] knows, in alphabetical order. A later release may know more.
    pub fn names() -> Vec<&'static str> {
        let mut names = Vec::from_iter(DRAWN.iter().map(|own| own.0).chain(NAMES.iter().map(|own| own.1)));
        names.sort_by_cached_key(|name| name.to_lowercase());
        names.dedup();
        names
    }
}

/// As [`Universe::named`], placed as the reader would place its file.
///
/// # Errors
/// As [`Universe::named`], or if the pattern does not fit.
pub fn read_named(reader: Reader, name: &str) -> Result<Universe> {
    let is_apgcode = matches!(name.as_bytes(), [b'x', b's' | b'p' | b'q', b'0'..=b'9', ..]);
    let name = if is_apgcode { name } else { usual_name(name)? };
    let drawn = DRAWN.iter().find(|own| own.0 == name);
    let text = drawn.map(|(_, [rows, cols], rle)| format!("x = {cols}, y = {rows}\n{rle}!"));
    let text = text.as_deref().or_else(|| NAMES.iter().find(|own| own.1 == name).map(|own| own.0));
    Ok(reader.name(name).read(text.unwrap_or(name).as_bytes())?.universe)
}

fn usual_name(name: &str) -> Result<&'static str> {
    let plain = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let (wanted, names) = (plain(name), Universe::names());
    let known = || names.iter().map(|&name| (name, name)).chain(NICKNAMES.iter().copied());
    if let Some((_, usual)) = known().find(|own| plain(own.0) == wanted) {
        return Ok(usual);
    }
    let likeness = |own: &str| {
        strsim::normalized_damerau_levenshtein(&wanted, own) + f64::from(own.contains(&wanted)) / 2.0
    };
    let mut ranked = Vec::from_iter(known().map(|(spelling, usual)| (likeness(&plain(spelling)), usual)));
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let near =
        ranked.iter().take_while(|own| own.0 >= ranked[0].0 - SUGGESTION_SPREAD).map(|own| quoted(own.1));
    let nearest = Vec::from_iter(indexmap::IndexSet::<_>::from_iter(near).into_iter().take(MAX_SUGGESTIONS));
    Err(Error::input(format!("no pattern is named {}; did you mean {}?", quoted(name), nearest.join(" or "))))
}
