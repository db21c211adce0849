//! The sorts of pattern that can be told apart.

use strum::{Display, EnumString, VariantNames};

use crate::Error;
use crate::text::unknown_name;

/// What a pattern is. It is displayed and parsed in lower case, as `still life`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Kind::unknown)]
#[non_exhaustive]
pub enum Kind {
    /// No cell lives.
    Empty,
    /// It does not change.
    #[strum(serialize = "still life")]
    StillLife,
    /// It repeats in place.
    Oscillator,
    /// It repeats, displaced.
    Spaceship,
    /// It stays in place, and emits ships for ever.
    Gun,
    /// It moves, and for ever leaves objects that stay. It may emit ships too.
    Puffer,
    /// It moves, and for ever leaves only ships.
    Rake,
    /// It has settled into parts that move apart.
    Constellation,
    /// None of these has been proved.
    Unknown,
}

impl Kind {
    fn unknown(name: &str) -> Error {
        unknown_name("a kind of pattern", Self::VARIANTS, name)
    }
}
