"""Steps NumPy arrays."""

import functools
from typing import Any, SupportsIndex, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native
from ._arrays import empty, sample_count

Cell = TypeVar("Cell", bound=np.generic)
# The topology, rule, engine, threads and memory.
Options = tuple[str | None, str | None, str, SupportsIndex | None, SupportsIndex | None]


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
    """Returns a board (H, W) `steps` later, or each board of a stack with any number of leading axes.

    The array may be bool, integer or float, with any layout. Nonzero is alive. It is left as it is; the
    result is a new array of 0 and 1, of the same shape and dtype.

    The options are those of `Universe`. By default everything outside the grid is dead. With
    `topology="infinite"` the array is a window on the open plane.

    Raises:
        ValueError: The array holds NaN or has fewer than two axes, or an option is out of range.
        MemoryError: The job needs more memory than it may use.

    >>> step(np.array([[0, 0, 0], [1, 1, 1], [0, 0, 0]])).tolist()
    [[0, 1, 0], [0, 1, 0], [0, 1, 0]]
    """
    return _stepped(np.asarray(array), steps, None, (topology, rule, engine, threads, memory))


@overload
def trajectory(
    array: NDArray[Cell],
    steps: SupportsIndex,
    every: SupportsIndex = 1,
    *,
    rule: str | None = None,
    topology: str | None = None,
    engine: str = "auto",
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | None = None,
) -> NDArray[Cell]: ...
@overload
def trajectory(
    array: ArrayLike,
    steps: SupportsIndex,
    every: SupportsIndex = 1,
    *,
    rule: str | None = None,
    topology: str | None = None,
    engine: str = "auto",
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | None = None,
) -> NDArray[Any]: ...
def trajectory(
    array: ArrayLike,
    steps: SupportsIndex,
    every: SupportsIndex = 1,
    *,
    rule: str | None = None,
    topology: str | None = None,
    engine: str = "auto",
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | None = None,
) -> NDArray[Any]:
    """Returns a board or a stack at the start, every so many steps and at the end, along a new first axis.

    All else is as for `step`.

    >>> trajectory(np.ones((7, 3, 3)), 10, every=4).shape
    (4, 7, 3, 3)
    """
    stride = _arguments.integer(every, "every", _arguments.EVERY)
    return _stepped(np.asarray(array), steps, stride, (topology, rule, engine, threads, memory))


def _stepped(given: NDArray[Any], steps: SupportsIndex, every: int | None, options: Options) -> NDArray[Any]:
    count = _arguments.integer(steps, "steps", _arguments.STEPS)
    # mypy cannot tell that integers are hashable.
    overrides, resources = _setting(given.shape[-2:], *options)  # type: ignore[arg-type]
    source, flipped = given, False
    if not (given.flags.carray and given.dtype in _arguments.NATIVE_DTYPES):
        # Under a symmetric rule, columns that lie end to end serve as rows.
        flipped = given.ndim == 2 and given.flags.fnc and overrides.allows_transposing()
        source = _arguments.bitmap(given.T if flipped else given)
    if every is None:
        out = np.empty(source.shape, source.dtype)
    else:
        out = empty(
            (sample_count(count, every), *source.shape), source.dtype, "the trajectory", "raise `every`"
        )
    _native.step(source, out, count, every, overrides, resources)
    return (
        out if source is given else (out.swapaxes(-1, -2) if flipped else out).astype(given.dtype, copy=False)
    )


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
    if len(shape) < 2:
        raise ValueError(f"expected a board (H, W) or a stack (..., H, W), found shape {shape}")
    return _arguments.overrides(shape, topology, rule), _arguments.resources(engine, threads, memory)
