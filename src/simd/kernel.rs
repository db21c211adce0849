//! Code that is generic over vectors and circuits.

use super::{Circuit, Vector};

/// Work that is compiled once for each instruction set and circuit.
pub(crate) trait Kernel {
    type Output;

    /// Must be `#[inline(always)]`: see [`Vector`].
    fn run<V: Vector, C: Circuit>(self, circuit: &C) -> Self::Output;
}
