"""Steps NumPy arrays."""

import functools
from typing import Any, SupportsIndex, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native

Cell = TypeVar("Cell", bound=np.generic)


@overload
def step(
    array: NDArray[Cell],
    steps: SupportsIndex = 1,
    *,
    rule: str | None = None,
    topology: str | None = None,
    engine: str = "auto",
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | None = None,
) -> NDArray[Cell]: ...
@overload
def step(
    array: ArrayLike,
    steps: SupportsIndex = 1,
    *,
    rule: str | None = None,
    topology: str | None = None,
    engine: str = "auto",
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | None = None,
) -> NDArray[Any]: ...
def step(
    array: ArrayLike,
    steps: SupportsIndex = 1,
    *,
    rule: str | None = None,
    topology: str | None = None,
    engine: str = "auto",
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | None = None,
) -> NDArray[Any]:
    """Returns a grid (H, W), or each grid of a batch (N, H, W), `steps` later.

    The array may be bool, integer or float, with any layout. Nonzero is alive. It is left as it is; the
    result is a new array of 0 and 1, of the same shape and dtype.

    The options are those of `Universe`. By default everything outside the grid is dead. With
    `topology="infinite"` the array is a window on the open plane.

    Raises:
        ValueError: The array holds NaN or has the wrong number of axes, or an option is out of range.
        MemoryError: The job needs more memory than it may use.

    >>> step(np.array([[0, 0, 0], [1, 1, 1], [0, 0, 0]])).tolist()
    [[0, 1, 0], [0, 1, 0], [0, 1, 0]]
    """
    given = np.asarray(array)
    count = _arguments.integer(steps, "steps", _arguments.STEPS)
    # mypy cannot tell that integers are hashable.
    overrides, resources = _setting(given.shape, topology, rule, engine, threads, memory)  # type: ignore[arg-type]
    if given.flags.carray and given.dtype in _arguments.NATIVE_DTYPES:
        out = np.empty(given.shape, given.dtype)
        _native.step(given, out, count, overrides, resources)
        return out

    # Under a symmetric rule, columns that lie end to end serve as rows.
    flipped = given.ndim == 2 and given.flags.fnc and overrides.allows_transposing()
    source = _arguments.bitmap(given.T if flipped else given)
    out = np.empty(source.shape, source.dtype)
    _native.step(source, out, count, overrides, resources)
    return (out.T if flipped else out).astype(given.dtype, copy=False)


@functools.lru_cache(typed=True)
def _setting(
    shape: tuple[int, ...],
    topology: str | None,
    rule: str | None,
    engine: str,
    threads: SupportsIndex | None,
    memory: SupportsIndex | None,
) -> tuple[_native.Overrides, _native.Resources]:
    """Kept, since checking these takes as long as stepping a small grid does."""
    if not 2 <= len(shape) <= 3:
        raise ValueError(f"expected a grid (H, W) or a batch (N, H, W), found shape {shape}")
    return _arguments.overrides(shape[-2:], topology, rule), _arguments.resources(engine, threads, memory)
