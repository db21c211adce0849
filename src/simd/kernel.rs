//! Code that is generic over vectors and circuits.

use super::{Vector, shifts, strips, sweep, window};

/// A rule in a form that every kernel can step: a circuit that counts neighbours, or a program.
pub(crate) trait Circuit: window::Step + sweep::Step + shifts::Step + strips::Step {}

impl<C: window::Step + sweep::Step + shifts::Step + strips::Step> Circuit for C {}

/// Work that is compiled once for each instruction set and circuit.
pub(crate) trait Kernel {
    type Output;

    /// Must be `#[inline(always)]`: see [`Vector`].
    fn run<V: Vector, C: Circuit>(self, circuit: &C) -> Self::Output;
}
