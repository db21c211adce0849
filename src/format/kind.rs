//! The formats by name, and by a file's extension.

use std::ffi::OsString;
use std::path::Path;

use strum::{Display, EnumString, VariantNames};

use crate::Error;
use crate::text::unknown_name;

/// A file format. Its name, for [`Display`](std::fmt::Display) and [`FromStr`](std::str::FromStr), is given first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Format::unknown)]
#[non_exhaustive]
pub enum Format {
    /// `job`: the size of a walled grid, the number of live cells, the cells and a step count.
    Job,
    /// `pairs`: a `row col` line for each live cell.
    Pairs,
    /// `population`: the number of live cells. Only written.
    Population,
    /// `rle`: Golly's extended run-length encoding, with position, generation, rule and grid.
    Rle,
    /// `mc`: Golly's macrocell tree, with position, generation, rule and grid.
    #[strum(to_string = "mc", serialize = "macrocell")]
    Macrocell,
    /// `plaintext`: a picture in `.` and `O`.
    #[strum(to_string = "plaintext", serialize = "cells")]
    Plaintext,
    /// `life105`: Life 1.05, pictures in `.` and `*` at given places. Only read.
    Life105,
    /// `life106`: Life 1.06, an `x y` line for each live cell.
    Life106,
    /// `apgcode`: Catagolue's name for an object, such as `xq4_153`. It is written for a periodic pattern.
    Apgcode,
    /// `pbm`: a Netpbm bitmap of the whole grid.
    Pbm,
    /// `checkpoint`: lifewarp's own binary format, which holds any universe whole.
    /// See also [`Checkpoint`](crate::Checkpoint).
    Checkpoint,
    /// `board`: a walled grid as a rectangle of two symbols or a matrix of 0 and 1. It is written in `.` and `#`.
    Board,
    /// `csv`: a board that is written in 0 and 1, with commas. It is read as a board.
    Csv,
}

impl Format {
    fn unknown(name: &str) -> Error {
        unknown_name("a format", Self::VARIANTS, name)
    }
}

/// The format that a file's name asks for, and whether it asks for gzip.
pub fn format_of(path: &Path) -> (Option<Format>, bool) {
    let (extension, is_gzip) = extension_of(path);
    let format = match extension.to_str() {
        Some("job") => Some(Format::Job),
        Some("board") => Some(Format::Board),
        Some("csv") => Some(Format::Csv),
        Some("rle") => Some(Format::Rle),
        Some("mc") => Some(Format::Macrocell),
        Some("cells") => Some(Format::Plaintext),
        Some("lif" | "life") => Some(Format::Life106),
        Some("pbm") => Some(Format::Pbm),
        Some("checkpoint") => Some(Format::Checkpoint),
        _ => None,
    };
    (format, is_gzip)
}

/// Whether a file's name promises a picture, which no [`Format`] is.
pub fn is_picture_name(path: &Path) -> bool {
    matches!(extension_of(path).0.to_str(), Some("png" | "gif" | "jpg" | "jpeg"))
}

/// In lower case and before any `.gz`, and whether there is one.
fn extension_of(path: &Path) -> (OsString, bool) {
    let extension = |path: &Path| path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_gzip = extension(path) == "gz";
    (extension(&if is_gzip { path.with_extension("") } else { path.into() }), is_gzip)
}
