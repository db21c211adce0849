"""Checks what callers pass, and converts it to what the native module takes."""

import operator
from collections.abc import Iterable
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native

Integers = Iterable[SupportsIndex]
Coordinates = Iterable[Integers] | NDArray[np.integer[Any]]


class Range(NamedTuple):
    least: int
    most: int
    text: str


STEPS = Range(0, 2**128 - 1, "0 to 2^128-1")
EVERY = Range(1, 2**128 - 1, "1 to 2^128-1")
SIDE = Range(0, 2**63 - 1, "0 to 2^63-1")
COORDINATE = Range(-(2**63), 2**63 - 1, "-2^63 to 2^63-1")
SEED = Range(0, 2**64 - 1, "0 to 2^64-1")
THREADS = Range(0, 4096, "1 to 4096, or 0 for all cores")
BYTES = Range(1, 2**64 - 1, "1 to 2^64-1 bytes")

# Making these anew would be a good part of a small call.
NO_OVERRIDES = _native.Overrides(None, None, None)
USUAL_RESOURCES = _native.Resources("auto", 0, None)

TEXT = (str, bytes)
# What the native module reads and writes as it is. Any other number goes by way of `bool`.
NATIVE_DTYPES = frozenset(np.dtype(code) for code in "?bBhHiIlLqQfd")


def integer(value: SupportsIndex, what: str, allowed: Range) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be an integer, found {value!r}") from None
    if not allowed.least <= number <= allowed.most:
        found = number if number.bit_length() <= 256 else f"a number of {number.bit_length()} bits"
        raise ValueError(f"{what} must be from {allowed.text}, found {found}")
    return number


def start(generation: SupportsIndex, now: int) -> int:
    return integer(generation, "start", Range(now, STEPS.most, f"the present generation, {now}, to 2^128-1"))


def text(value: str, what: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{what} must be a str, found {value!r}")
    return value


def integers(values: Integers, what: str, names: tuple[str, ...], allowed: Range) -> tuple[int, ...]:
    """One integer for each of `names`."""
    expected = f"{what} must be ({', '.join(names)})"
    if not isinstance(values, Iterable) or isinstance(values, TEXT):
        raise TypeError(f"{expected}, found {values!r}")
    found = tuple(values)
    if len(found) != len(names):
        raise ValueError(f"{expected}, found {len(found)} values")
    return tuple(
        integer(value, f"{name} of {what}", allowed) for value, name in zip(found, names, strict=True)
    )


def pair(values: Integers, what: str, names: tuple[str, str], allowed: Range) -> tuple[int, int]:
    # The usual case, without the cost of preparing messages.
    if type(values) is tuple and len(values) == 2:
        first, second = values
        least, most, _ = allowed
        if type(first) is int and type(second) is int and least <= first <= most and least <= second <= most:
            return first, second
    first, second = integers(values, what, names, allowed)
    return first, second


def window(edges: Integers) -> tuple[int, int, int, int]:
    names = ("min_row", "min_col", "max_row", "max_col")
    top, left, bottom, right = integers(edges, "a window", names, COORDINATE)
    if bottom < top or right < left:
        raise ValueError(f"a window must be ({', '.join(names)}), found {(top, left, bottom, right)}")
    return top, left, bottom, right


def overrides(shape: Integers | None, topology: str | None, rule: str | None) -> _native.Overrides:
    if shape is None and topology is None and rule is None:
        return NO_OVERRIDES
    return _native.Overrides(
        None if shape is None else pair(shape, "a shape", ("rows", "cols"), SIDE), topology, rule
    )


def resources(engine: str, threads: SupportsIndex | None, memory: SupportsIndex | None) -> _native.Resources:
    if threads is None and memory is None and engine == "auto":
        return USUAL_RESOURCES
    return _native.Resources(
        engine,
        0 if threads is None else integer(threads, "threads", THREADS),
        None if memory is None else integer(memory, "memory", BYTES),
    )


def coordinates(cells: Coordinates) -> NDArray[np.int64]:
    """Cells as an (n, 2) array."""
    if isinstance(cells, TEXT):
        raise TypeError("expected (row, col) pairs, found text; use Universe.load or Universe.from_string")
    listed: Any = cells if hasattr(cells, "__array__") else list(cells)
    if listed is not cells and (plain := _native.pairs(listed)) is not None:
        return plain
    try:
        array = np.asarray(listed)
    except ValueError:
        array = np.empty(len(listed), object)  # Ragged: the check of each cell below says which.
    if array.dtype == np.int64 and array.shape[1:] == (2,) and array.flags.carray:
        return array
    if array.shape in [(0,), (0, 2)]:
        return np.empty((0, 2), np.int64)
    if array.dtype != object and (array.shape[1:] != (2,) or array.dtype == bool):
        found = f"an array of {array.dtype} with shape {array.shape}"
        raise ValueError(f"expected (row, col) pairs, found {found}; for a bitmap use Universe.from_array")
    if array.dtype.kind not in "iu" or int(array.max()) > COORDINATE.most:
        # NumPy turns some mixtures of integers into floats, so look at what was given.
        given = array.tolist() if listed is cells else listed
        array = np.array([pair(cell, "a cell", ("row", "col"), COORDINATE) for cell in given], np.int64)
    return np.require(array, np.int64, ["C", "A"])


def cell_dtype(dtype: DTypeLike) -> np.dtype[Any]:
    checked: np.dtype[Any] = np.dtype(dtype)
    if checked.kind not in "biuf":
        raise TypeError(f"cells are bool, integers or floats, found {checked}")
    return checked


def bitmap(array: NDArray[Any]) -> NDArray[Any]:
    """The same cells in C order, and of one of `NATIVE_DTYPES`."""
    if array.dtype not in NATIVE_DTYPES:
        if cell_dtype(array.dtype).kind == "f" and np.isnan(array).any():
            raise ValueError("the array holds NaN, which is neither dead nor alive")
        array = array != 0
    flags = array.flags
    return array if flags.c_contiguous and flags.aligned else array.copy("C")
