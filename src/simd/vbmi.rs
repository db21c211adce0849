//! Steps any rule by looking up 64 cells at once in its table, with the byte shuffles of AVX-512 VBMI.

use std::arch::x86_64::*;
use std::hint::black_box;

use super::bits::each;
use super::lookup::Lookup;

/// The bits of `a` where `mask` is set, and of `b` elsewhere.
#[inline]
#[target_feature(enable = "avx512f")]
fn select(mask: __m512i, a: __m512i, b: __m512i) -> __m512i {
    _mm512_ternarylogic_epi64::<0xe4>(a, b, mask)
}

/// One stage of transposing the bits of eight vectors' bytes.
#[inline]
#[target_feature(enable = "avx512f")]
fn swap<const DISTANCE: u32>(a: __m512i, b: __m512i) -> [__m512i; 2] {
    let low = _mm512_set1_epi8((0xff / ((1 << DISTANCE) + 1)) as i8);
    [select(low, a, _mm512_slli_epi64::<DISTANCE>(b)), select(low, _mm512_srli_epi64::<DISTANCE>(a), b)]
}

/// As [`Vector::look_up_run`](super::Vector::look_up_run).
///
/// Seven of the nine vectors are transposed, so that each cell has a byte. That picks a byte of the table, with the four
/// next states that the other two cells could lead to. Those are transposed back, and the two choose among them.
///
/// # Safety
/// The processor must have VBMI. All the cells must be readable, and all the results writable.
#[inline(never)]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
pub(super) unsafe fn look_up_run(
    table: &Lookup,
    cells: [*const __m512i; 9],
    result: *mut __m512i,
    stride: isize,
    count: usize,
) {
    // SAFETY: the table is two aligned vectors.
    let [first, second] = unsafe { table.by_seven.as_ptr().cast::<[__m512i; 2]>().read() };
    for offset in (0..count as isize).map(|index| index * stride) {
        // SAFETY: the caller's promise.
        let cell = |cell: usize| unsafe { cells[cell].offset(offset).read_unaligned() };
        let ([a, b], [c, d]) = (swap::<1>(cell(0), cell(1)), swap::<1>(cell(2), cell(3)));
        // The highest bit of a byte is ignored.
        let ([e, f], [g, h]) = (swap::<1>(cell(4), cell(5)), [cell(6), _mm512_srli_epi64::<1>(cell(6))]);
        let ([a, c], [b, d], [e, g], [f, h]) =
            (swap::<2>(a, c), swap::<2>(b, d), swap::<2>(e, g), swap::<2>(f, h));
        let found = |low, high| {
            let [low, high] = swap::<4>(low, high);
            let entries = |places| _mm512_permutex2var_epi8(first, places, second);
            select(_mm512_set1_epi8(0x0f), entries(low), entries(high))
        };
        let ([a, c], [b, d]) = (swap::<2>(found(a, e), found(c, g)), swap::<2>(found(b, f), found(d, h)));
        let ([a, b], [c, d]) = (swap::<1>(a, b), swap::<1>(c, d));
        let next = select(cell(8), select(cell(7), d, c), select(cell(7), b, a));
        // SAFETY: the caller's promise.
        unsafe { result.offset(offset).write_unaligned(next) };
    }
}

/// A generation of the window kernel. There a cell's neighbours are the next bits of three rows, so a shift brings them
/// to the start of a byte, for one cell in each. Two rows pick a byte of the table, and the third a bit of that.
#[inline(never)]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
pub(super) fn look_up_window(table: &Lookup, cells: &mut [__m512i; 8]) {
    // SAFETY: the table is an aligned vector.
    let entries = unsafe { table.by_six.as_ptr().cast::<__m512i>().read() };
    let [lowest, first_row] = [1, 7].map(|bits| _mm512_set1_epi8(bits));
    // The place of each byte's first bit in its word.
    let byte_starts = _mm512_set1_epi64(0x3830_2820_1810_0800);
    let rows = each!(j => if j < 8 { cells[j % 8] } else { _mm512_bsrli_epi128::<4>(cells[j % 8]) }; 0 1 2 3 4 5 6 7 8 9);
    let mut rows = each!(j => _mm512_ror_epi32::<8>(rows[j]); 0 1 2 3 4 5 6 7 8 9);
    let mut next = [_mm512_setzero_si512(); 8];
    // Unrolled, it would run out of registers.
    for _ in 0..black_box(8) {
        rows = each!(j => _mm512_rol_epi32::<1>(rows[j]); 0 1 2 3 4 5 6 7 8 9);
        next = each!(j => {
            let states = _mm512_permutexvar_epi8(select(first_row, rows[j], _mm512_rol_epi32::<3>(rows[j + 1])), entries);
            let state = _mm512_multishift_epi64_epi8(select(first_row, rows[j + 2], byte_starts), states);
            select(lowest, state, _mm512_add_epi8(next[j], next[j]))
        });
    }
    *cells = next;
}
