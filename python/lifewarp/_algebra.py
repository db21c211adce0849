"""The methods that make a universe from others."""

from typing import SupportsIndex, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _native
from ._arguments import COORDINATE, Integers, Range, integer
from ._arrays import cells_of
from ._base import Base

Self = TypeVar("Self", bound="Algebra")

DISTANCE = Range(1, 8, "1 to 8")
# What NumPy brings to the top-left corner of this tells which axes it has flipped.
CORNERS = np.array([["", "cols"], ["rows", "both"]])
FLIPS = {
    "rows": ("flip", (0, 0)),
    "cols": ("flip", (1, 0)),
    "both": ("rotate", (2, 0)),
    "": ("rotate", (0, 0)),
}


class Algebra(Base):
    def shifted(self: Self, rows: SupportsIndex, cols: SupportsIndex) -> Self:
        """A new universe, with the cells moved down and right. Those that cross a seam come back beyond it.

        >>> Universe([(0, 3)], shape=(4, 4), topology="torus").shifted(1, 2).cells().tolist()
        [[1, 1]]

        Raises:
            ValueError: A cell would pass a wall or land on another. To drop such cells, use `cropped` first.
        """
        return self._moved("shift", (integer(rows, "rows", COORDINATE), integer(cols, "cols", COORDINATE)))

    def moved_to(self: Self, row: SupportsIndex, col: SupportsIndex) -> Self:
        """As `shifted`, so that the bounding box starts at this row and column."""
        return self._moved("to", (integer(row, "row", COORDINATE), integer(col, "col", COORDINATE)))

    def rotated(self: Self, turns: SupportsIndex = 1) -> Self:
        """A new universe, after so many quarter turns anticlockwise, as by `numpy.rot90`.

        A finite grid turns with its cells. The infinite plane turns about the cell (0, 0).

        >>> Universe([(0, 4)]).rotated().cells().tolist()
        [[-4, 0]]
        """
        return self._moved("rotate", (integer(turns, "turns", COORDINATE), 0))

    def flipped(self: Self, axis: int | tuple[int, ...] | None) -> Self:
        """A new universe, flipped as by `numpy.flip`: axis 0 reverses the rows, and axis 1 the columns.

        Along an infinite side, each row or column changes its sign.
        """
        return self._moved(*FLIPS[np.flip(CORNERS, axis)[0, 0]])

    def transposed(self: Self) -> Self:
        """A new universe, with the rows and columns of the cells and the grid swapped."""
        return self._moved("transpose", (0, 0))

    def _moved(self: Self, how: str, by: tuple[int, int]) -> Self:
        return self._with(_native.moved(self._state, how, by, self._resources()))

    def cropped(self: Self, window: Integers) -> Self:
        """A new universe, with only the cells in (min_row, min_col, max_row, max_col), where they are."""
        return self._with(_native.cropped(self._state, _arguments.window(window), self._resources()))

    def __or__(self: Self, other: "Algebra") -> Self:
        """The cells alive in either. The two need one grid and rule, and the first gives the generation.

        >>> (pattern("block") | pattern("block").shifted(0, 1)).population
        6
        """
        return self._combined("|", other) if isinstance(other, Algebra) else NotImplemented

    def __and__(self: Self, other: "Algebra") -> Self:
        """The cells alive in both."""
        return self._combined("&", other) if isinstance(other, Algebra) else NotImplemented

    def __xor__(self: Self, other: "Algebra") -> Self:
        """The cells alive in just one of the two."""
        return self._combined("^", other) if isinstance(other, Algebra) else NotImplemented

    def __sub__(self: Self, other: "Algebra") -> Self:
        """The cells alive in this one, and not in the other."""
        return self._combined("-", other) if isinstance(other, Algebra) else NotImplemented

    def _combined(self: Self, operator: str, other: "Algebra") -> Self:
        return self._with(_native.combined(self._state, operator, other._state, self._resources()))

    def components(self: Self, distance: SupportsIndex = 2) -> list[Self]:
        """The separate objects, each a universe in which it stays where it is, in reading order.

        Cells belong together if they are at most `distance` rows and columns apart, even across a seam.
        That is from 1 to 8. By default they need a neighbour in common.

        Raises:
            MemoryError: There are too many to list. Use `cropped` first.
        """
        parts = _native.components(self._state, integer(distance, "distance", DISTANCE), self._resources())
        return [self._with(part) for part in parts]

    def find(self, other: "Algebra", *, window: Integers | None = None) -> NDArray[np.int64]:
        """Where `other` stands, with no other live cell touching it, as a sorted (n, 2) array.

        Each row is the (rows, cols) that `other.shifted` takes there. Only its own phase and orientation
        count. `window` keeps the shifts within (min_row, min_col, max_row, max_col).

        >>> (pattern("glider") | pattern("block").shifted(10, -20)).find(pattern("block")).tolist()
        [[10, -20]]

        Raises:
            ValueError: `other` has no live cell.
            MemoryError: There are too many to list. `count` takes any number.
        """
        edges, shifts = None if window is None else _arguments.window(window), self._find(other)
        if edges is not None:
            shifts = _native.cropped(shifts, edges, self._resources())
        return cells_of(shifts, "the places", "use count, or a window")

    def count(self, other: "Algebra") -> int:
        """The number of places that `find` gives, without a list of them."""
        return self._find(other).population()

    def _find(self, other: "Algebra") -> _native.State:
        if not isinstance(other, Algebra):
            raise TypeError(f"expected a Universe to find, found {type(other).__name__}")
        return _native.find(self._state, other._state, self._resources())
