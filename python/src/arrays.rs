//! NumPy's arrays as slices.
//!
//! As in NumPy's own functions, the GIL is released while they are used. A program that writes to an
//! array while another thread reads it gets a mix of old and new items.

#![allow(unsafe_code)]

use bytemuck::Pod;
use numpy::npyffi::_PyArray_GET_ITEM_DATA;
use numpy::{PyArray2, PyArrayDescrMethods, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyTuple};

pub type Array<'py> = Bound<'py, PyUntypedArray>;

/// Evaluates `$body` with `$item` as the [`Item`](crate::packing::Item) of an array. Signs make no
/// difference to whether an integer is zero or one.
macro_rules! with_item {
    ($array:expr, $item:ident => $body:expr) => {
        with_item!($array, $item => $body;
            (b'b' | b'i' | b'u', 1) u8, (b'i' | b'u', 2) u16, (b'i' | b'u', 4) u32, (b'i' | b'u', 8) u64,
            (b'f', 4) f32, (b'f', 8) f64)
    };
    ($array:expr, $item:ident => $body:expr; $($kind:tt $type:ty),*) => {
        match $crate::arrays::kind_and_size($array) {
            $($kind => { type $item = $type; $body })*
            _ => Err($crate::arrays::unfit()),
        }
    };
}
pub(crate) use with_item;

pub fn kind_and_size(array: &Array<'_>) -> (u8, usize) {
    let dtype = array.dtype();
    (dtype.kind(), dtype.itemsize())
}

pub fn unfit() -> PyErr {
    PyTypeError::new_err("expected an aligned array of numbers in C order")
}

/// The array's items, once they are known to be numbers of `T`'s size that lie end to end.
fn span<T>(array: &Array<'_>) -> PyResult<*mut [T]> {
    if array.is_empty() {
        return Ok(std::ptr::slice_from_raw_parts_mut(std::ptr::dangling_mut(), 0));
    }
    // SAFETY: the pointer is to a live array object.
    let start = unsafe { (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data }.cast::<T>();
    let (kind, size) = kind_and_size(array);
    let fits =
        b"biuf".contains(&kind) && size == size_of::<T>() && array.is_c_contiguous() && start.is_aligned();
    fits.then(|| std::ptr::slice_from_raw_parts_mut(start, array.len())).ok_or_else(unfit)
}

pub fn items<'a, T: Pod>(array: &'a Array<'_>) -> PyResult<&'a [T]> {
    // SAFETY: `span` checked the layout, any bits are a `T`, and the borrow keeps the array alive.
    span(array).map(|items| unsafe { &*items })
}

/// For an array that the Python half has just made, and has shown to nobody.
pub fn fresh_items<'a, T: Pod>(array: &'a mut Array<'_>) -> PyResult<&'a mut [T]> {
    // SAFETY: as in `items`; a fresh array is writable and shares its memory with no other.
    span(array).map(|items| unsafe { &mut *items })
}

/// The last two sides.
pub fn grid_size(array: &Array<'_>) -> PyResult<(usize, usize)> {
    array.shape().last_chunk().map(|&[rows, cols]| (rows, cols)).ok_or_else(unfit)
}

/// A list of pairs of plain integers as an array, many times faster than NumPy makes it. Anything else gives `None`.
#[pyfunction]
pub fn pairs<'py>(cells: &Bound<'py, PyList>) -> Option<Array<'py>> {
    let mut array = PyArray2::<i64>::zeros(cells.py(), [cells.len(), 2], false).as_untyped().clone();
    let number = |item: PyResult<Bound<'py, PyAny>>| item.ok()?.cast_exact::<PyInt>().ok()?.extract().ok();
    for (pair, cell) in fresh_items::<i64>(&mut array).ok()?.as_chunks_mut().0.iter_mut().zip(cells) {
        *pair = if let Some(cell) = cell.cast_exact::<PyTuple>().ok().filter(|cell| cell.len() == 2) {
            [number(cell.get_item(0))?, number(cell.get_item(1))?]
        } else {
            let cell = cell.cast_exact::<PyList>().ok().filter(|cell| cell.len() == 2)?;
            [number(cell.get_item(0))?, number(cell.get_item(1))?]
        };
    }
    Some(array)
}
