//! Patterns that grow for ever at an even rate: guns, puffers and rakes. `docs/identify.md` has the argument that this is exact.
//!
//! The [`rhythm`] of the population suggests a period. The cells are [`cut`] into periodic parts and a rest, whose [`drift`] in
//! that period tells the emitters. The [`proof`] shows that they repeat, and that what they have emitted meets nothing. Their
//! formulas are then run backwards to the [`onset`].

mod cut;
mod drift;
mod onset;
mod proof;
mod prover;
mod rhythm;

pub(super) use onset::onset;
pub(super) use proof::Growth;
pub(super) use prover::Prover;
pub(super) use rhythm::rhythm;
