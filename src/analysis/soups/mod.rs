//! Searches of many soups. `docs/search.md` has the argument that they are exact.
//!
//! A [`schedule`] gives runs of soups to each thread's [`worker`]. That steps a [`batch`] of them side by side, each in a
//! [`dish`], and sifts their [`ash`] into known [`species`]. A [`replay`] finds a lifespan where one is needed. Whatever is too
//! large or too strange for that is left to the general method.

mod ash;
mod batch;
mod checkpoint;
mod dish;
mod haul;
mod replay;
mod schedule;
mod search;
mod seeds;
mod source;
mod species;
mod worker;

#[cfg(feature = "mpi")]
pub(crate) use checkpoint::{decode, encode};
pub use haul::{Haul, LongLived, Unsettled};
pub use search::Search;
pub use seeds::Seeds;
