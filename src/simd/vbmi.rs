//! Steps any rule by looking up 64 cells at once in its table, with the byte shuffles of AVX-512 VBMI and GFNI.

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

/// Interleaves the bytes of each quad: those of the low halves, and those of the high halves.
#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn zip(a: __m512i, b: __m512i) -> [__m512i; 2] {
    [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)]
}

/// As [`Vector::look_up_run`](super::Vector::look_up_run).
///
/// Seven of the nine vectors are transposed, so that each cell has a byte. That picks a byte of the table, with the four
/// next states that the other two cells could lead to. Those are transposed back, and the two choose among them.
///
/// # Safety
/// The processor must have VBMI and GFNI. All the cells must be readable, and all the results writable.
#[inline(never)]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,gfni")]
pub(super) unsafe fn look_up_run(
    table: &Lookup,
    cells: [*const __m512i; 9],
    result: *mut __m512i,
    stride: isize,
    count: usize,
) {
    // SAFETY: the table is two aligned vectors.
    let [first, second] = unsafe { table.by_seven.as_ptr().cast::<[__m512i; 2]>().read() };
    // Multiplied by a word as a matrix of bits, these transpose it, and put its columns in the order that comes next.
    let [to_cells, to_states] =
        [0x0102_0408_1020_4080, 0x8008_4004_2002_1001_u64].map(|columns| _mm512_set1_epi64(columns as i64));
    for offset in (0..count as isize).map(|index| index * stride) {
        // SAFETY: the caller's promise.
        let cell = |cell: usize| unsafe { cells[cell].offset(offset).read_unaligned() };
        // Each word gets a byte of every vector, the last first. The table ignores the eighth.
        let ([a, b], [c, d], [e, f], [g, h]) =
            (zip(cell(6), cell(3)), zip(cell(6), cell(2)), zip(cell(5), cell(1)), zip(cell(4), cell(0)));
        let ([a, e], [b, f], [c, g], [d, h]) = (zip(a, e), zip(b, f), zip(c, g), zip(d, h));
        let ([a, c], [e, g], [b, d], [f, h]) = (zip(a, c), zip(e, g), zip(b, d), zip(f, h));
        let states = |low, high| {
            let entries = |words| {
                _mm512_permutex2var_epi8(first, _mm512_gf2p8affine_epi64_epi8::<0>(to_cells, words), second)
            };
            _mm512_gf2p8affine_epi64_epi8::<0>(
                to_states,
                select(_mm512_set1_epi8(0x0f), entries(low), entries(high)),
            )
        };
        let ([a, b], [c, d]) = (zip(states(a, b), states(e, f)), zip(states(c, d), states(g, h)));
        let ([a, c], [b, d]) = (zip(a, c), zip(b, d));
        let ([a, b], [c, d]) = (zip(a, b), zip(c, d));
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
