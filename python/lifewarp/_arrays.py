"""Makes the arrays that the native module fills."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

INT64 = np.dtype(np.int64)


def empty(shape: tuple[int, ...], dtype: np.dtype[Any], what: str, advice: str) -> NDArray[Any]:
    try:
        return np.empty(shape, dtype)
    except (MemoryError, ValueError):
        raise MemoryError(f"{what} would take a {'x'.join(map(str, shape))} array; {advice}") from None


def cells_of(state: _native.State, what: str, advice: str) -> NDArray[np.int64]:
    out = empty((state.population(), 2), INT64, what, advice)
    state.fill_cells(out)
    return out


def sample_count(steps: int, every: int) -> int:
    """Both ends are sampled."""
    return 1 - -steps // every
