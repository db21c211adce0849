//! Runs gates that are known only at run time, on eight vectors at once so that choosing a gate costs little.
//!
//! The last gate's eight results stay in registers, as the *accumulator*. All other values are in *slots*.

use super::Bits;
use super::bits::for_table;

/// The vectors that one gate is applied to.
pub(crate) const BATCH: usize = 8;
/// In place of a slot.
pub(super) const NO_SLOT: u16 = u16::MAX;

/// Sets the accumulator to a function of itself and two batches. A batch starts at any slot.
#[derive(Clone, Copy)]
pub(crate) struct Instruction {
    /// The batch that is first loaded into the accumulator.
    pub(super) load: u16,
    pub(super) operands: [u16; 2],
    /// Half of the gate's table, whose lowest bit is 0.
    pub(super) function: u8,
    /// Where the result is also kept.
    pub(super) store: u16,
}

/// Runs `$body` with `$i` bound to each index of a batch. A closure would lack the instruction set.
macro_rules! each {
    ($i:ident => $body:expr) => { each!($i => $body; 0 1 2 3 4 5 6 7) };
    ($i:ident => $body:expr; $($index:literal)*) => { [$({ let $i: usize = $index; $body }),*] };
}

/// Returns the accumulator.
///
/// # Safety
/// Each batch that the code names must lie within `slots`, and must have been written before it is read.
#[inline(always)]
pub(super) unsafe fn interpret<B: Bits>(code: &[Instruction], slots: *mut B) -> [B; BATCH] {
    let mut sum = [B::splat(0); BATCH];
    for &Instruction { load, operands: [b, c], function, store } in code {
        // SAFETY: the caller's promise.
        unsafe {
            if load != NO_SLOT {
                sum = each!(i => slots.add(usize::from(load) + i).read());
            }
            let (b, c) = (slots.add(b.into()), slots.add(c.into()));
            sum = for_table!(function & 0x7f, HALF => gate::<B, { 2 * HALF }>(sum, b, c));
            if store != NO_SLOT {
                each!(i => slots.add(usize::from(store) + i).write(sum[i]));
            }
        }
    }
    sum
}

/// # Safety
/// `b` and `c` must each point to a batch.
#[inline(always)]
unsafe fn gate<B: Bits, const TABLE: i32>(a: [B; BATCH], b: *const B, c: *const B) -> [B; BATCH] {
    // SAFETY: the caller's promise.
    unsafe { each!(i => B::ternary::<TABLE>(a[i], b.add(i).read(), c.add(i).read())) }
}
