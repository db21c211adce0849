//! File formats, one to a module. `docs/formats.md` describes them.
//!
//! Reading goes [`decode`] → [`lines`] → [`detect`] → the format's `read` → [`placement`].

mod apgcode;
mod b0;
mod board;
pub(crate) mod checkpoint;
mod decode;
mod detect;
mod fields;
mod foreign;
pub(crate) mod frame;
mod headers;
mod items;
mod job;
mod kind;
mod life105;
mod life106;
pub(crate) mod limits;
mod lines;
mod macrocell;
mod overrides;
mod pair_lines;
pub(crate) mod pairs;
mod pasted;
pub(crate) mod pbm;
mod placement;
mod plaintext;
mod read;
mod rle;
mod runs;
mod source;
mod states;
mod write;

pub use kind::{Format, format_of, is_picture_name};
pub use overrides::{Conflict, Overrides};
#[cfg(feature = "mpi")]
pub(crate) use placement::Placement;
pub(crate) use read::{Parsed, read};
pub(crate) use source::Request;
pub(crate) use write::{check, write};
