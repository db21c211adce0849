"""The state of a simulation."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable
from copy import deepcopy
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arguments, _files, _native, _pictures
from ._algebra import Algebra
from ._analysis import Analysis
from ._arguments import Coordinates, Integers
from ._arrays import cells_of, empty
from ._files import File
from ._results import BoundingBox, Image

Self = TypeVar("Self", bound="Universe")

NOTEBOOK_SIZE = (640, 480)
SMALL_WINDOW = "use to_array with a small window"


class Universe(Algebra, Analysis):
    """A grid, a rule, and the cells alive at one generation. A cell is (row, col).

    Args:
        cells: The live cells, as pairs or an (n, 2) integer array. They may repeat, in any order.
            For a bitmap use `from_array`.
        shape: The grid's (rows, cols), each at most 2**63 - 1.
        rule: A rule such as "B36/S23" or "B2-a/S12". The default is Life. A suffix such as ":T20,10"
            (columns first) sets the grid.
        topology: "walled", "torus", "infinite", "klein-bottle", "cross-surface" or "sphere". The default is
            walled with a shape, else infinite.
        engine: "auto", "naive", "count", "tiles", "dense" or "hashlife".
        threads: The most threads at work. The default is all cores.
        memory: The memory limit in bytes. The default is half of what is available.

    The last three never change a result. Universes are equal if their grids, rules, generations and
    cells are. Copies are cheap. A call that raises, even on Ctrl-C, leaves the universe as it was.

    Raises:
        ValueError: A cell lies outside the grid, or an option is malformed or out of range.
    """

    _job_steps: int | None = None

    def __init__(
        self,
        cells: Coordinates = (),
        *,
        shape: Integers | None = None,
        rule: str | None = None,
        topology: str | None = None,
        engine: str = "auto",
        threads: SupportsIndex | None = None,
        memory: SupportsIndex | None = None,
    ) -> None:
        self._options = (engine, threads, memory)
        _arguments.resources(engine, threads, memory)
        self._state = _native.State.from_cells(
            _arguments.coordinates(cells), _arguments.overrides(shape, topology, rule)
        )

    @classmethod
    def from_array(
        cls: type[Self],
        array: ArrayLike,
        *,
        rule: str | None = None,
        topology: str | None = None,
        engine: str = "auto",
        threads: SupportsIndex | None = None,
        memory: SupportsIndex | None = None,
    ) -> Self:
        """A grid of the array's shape, alive where the array is nonzero. NaN is a ValueError."""
        bitmap, universe = np.asarray(array), cls._blank(engine, threads, memory)
        if bitmap.ndim != 2:
            raise ValueError(f"expected a grid (H, W), found shape {bitmap.shape}")
        overrides = _arguments.overrides(bitmap.shape, topology, rule)
        universe._state = _native.State.from_array(
            _arguments.bitmap(bitmap), overrides, universe._resources()
        )
        return universe

    @classmethod
    def soup(
        cls: type[Self],
        shape: Integers,
        density: float = 0.5,
        *,
        seed: SupportsIndex = 0,
        rule: str | None = None,
        topology: str | None = None,
        engine: str = "auto",
        threads: SupportsIndex | None = None,
        memory: SupportsIndex | None = None,
    ) -> Self:
        """A random grid, or with `topology="infinite"` a random patch in open space.

        A cell depends only on the seed, the density (0 to 1) and its position, in every release.
        """
        size = _arguments.pair(shape, "a shape", ("rows", "cols"), _arguments.SIDE)
        number, universe = (
            _arguments.integer(seed, "a seed", _arguments.SEED),
            cls._blank(engine, threads, memory),
        )
        universe._state = _native.State.soup(density, number, _native.Overrides(size, topology, rule))
        return universe

    @classmethod
    def catagolue_soup(
        cls: type[Self],
        seed: str,
        symmetry: str = "C1",
        *,
        shape: Integers | None = None,
        rule: str | None = None,
        topology: str | None = None,
        engine: str = "auto",
        threads: SupportsIndex | None = None,
        memory: SupportsIndex | None = None,
    ) -> Self:
        """Catagolue's soup of a seed: the root of a `search`, and then the soup's number.

        It is in open space, or in the middle of a grid.

        >>> Universe.catagolue_soup("benchseed0").population
        133
        """
        universe, overrides = cls._blank(engine, threads, memory), _arguments.overrides(shape, topology, rule)
        universe._state = _native.State.catagolue_soup(_arguments.text(seed, "a seed"), symmetry, overrides)
        return universe

    @classmethod
    def load(
        cls: type[Self],
        file: File,
        *,
        format: str | None = None,
        alive: str | None = None,
        shape: Integers | None = None,
        rule: str | None = None,
        topology: str | None = None,
        engine: str = "auto",
        threads: SupportsIndex | None = None,
        memory: SupportsIndex | None = None,
    ) -> Self:
        """Reads a path or a file object, which may be gzipped.

        The format is told by content unless it is named: "job", "board", "pairs" (only if named), "rle",
        "mc", "plaintext", "life105", "life106", "apgcode", "pbm" or "checkpoint". `alive` is the symbol
        of a board's live cells, where that is not clear. `shape`, `rule` and `topology` override the
        file's. A job's steps are not taken, and may be missing: see `job_steps`. What was ignored is
        reported as a UserWarning.

        Raises:
            OSError: The file cannot be read.
            ValueError: It is malformed, or does not fit its grid.
        """
        universe, overrides = cls._blank(engine, threads, memory), _arguments.overrides(shape, topology, rule)
        universe._read(_files.read(file), _files.name_of(file), format, alive, overrides)
        return universe

    @classmethod
    def from_string(
        cls: type[Self],
        text: str | bytes,
        *,
        format: str | None = None,
        alive: str | None = None,
        shape: Integers | None = None,
        rule: str | None = None,
        topology: str | None = None,
        engine: str = "auto",
        threads: SupportsIndex | None = None,
        memory: SupportsIndex | None = None,
    ) -> Self:
        """As `load`, from a file's content.

        >>> Universe.from_string("bo$2bo$3o!").population
        5
        """
        universe, overrides = cls._blank(engine, threads, memory), _arguments.overrides(shape, topology, rule)
        universe._read(_files.as_bytes(text), None, format, alive, overrides)
        return universe

    def _read(
        self,
        data: bytes,
        name: str | None,
        format: str | None,
        alive: str | None,
        overrides: _native.Overrides,
    ) -> None:
        printable = name and name.encode(errors="replace").decode()
        self._state, self._job_steps, messages = _native.read(
            data, printable, format, alive, overrides, self._resources()
        )
        for message in messages:
            warnings.warn(message, stacklevel=3)

    @property
    def shape(self) -> tuple[int, int] | None:
        """The grid's (rows, cols), or None if either is infinite."""
        rows, cols = self._state.sides()
        return None if rows is None or cols is None else (rows, cols)

    @property
    def topology(self) -> str:
        """The kind of grid, such as "walled", "torus", "infinite", "klein-bottle" or "tube"."""
        return self._state.topology()

    @property
    def rule(self) -> str:
        """The rule, such as "B3/S23"."""
        return self._state.rule()

    @property
    def rule_with_grid(self) -> str:
        """The rule with Golly's suffix for the grid, such as "B3/S23:K30*,20". As a `rule` it gives both."""
        return self._state.rule_with_grid()

    @property
    def generation(self) -> int:
        """The number of steps since generation 0."""
        return self._state.generation()

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._state.population()

    @property
    def bounding_box(self) -> BoundingBox | None:
        """The smallest rectangle around the live cells, or None if there are none."""
        edges = self._state.bounding_box()
        return None if edges is None else BoundingBox(*edges)

    @property
    def job_steps(self) -> int | None:
        """The steps that the job asked for, if this universe was read from one."""
        return self._job_steps

    def advance(
        self,
        steps: SupportsIndex = 1,
        *,
        engine: str | None = None,
        threads: SupportsIndex | None = None,
        memory: SupportsIndex | None = None,
    ) -> None:
        """Takes from 0 to 2**128 - 1 steps, in place. The options override the universe's for this call.

        Raises:
            ValueError: The engine cannot do the job, or a cell or the generation would leave its range.
            MemoryError: The job needs more memory than it may use.
        """
        count, resources = (
            _arguments.integer(steps, "steps", _arguments.STEPS),
            self._resources(engine, threads, memory),
        )
        self._change(lambda state: state.advanced(count, resources))

    def set_cells(self, cells: Coordinates, alive: bool = True) -> None:
        """Makes these cells all alive or all dead. Each call copies the universe, so give it many at once.

        Raises:
            ValueError: A cell lies outside the grid.
        """
        chosen = _arguments.coordinates(cells)
        self._change(lambda state: state.with_cells(chosen, bool(alive)))

    def _change(self, change: Callable[[_native.State], _native.State]) -> None:
        # If another thread got in first, start again from its result. A lock could be left held by `fork`.
        while True:
            start = self._state
            end = change(start)
            if self._state is start:
                self._state = end
                return

    def with_grid(self: Self, shape: Integers | None, topology: str | None = None) -> Self:
        """The same cells, at the same rows and columns, on another grid. No shape gives the infinite plane.

        Raises:
            ValueError: A live cell lies outside that grid.
        """
        return self._with(self._state.overridden(_arguments.overrides(shape, topology, None), True))

    def with_rule(self: Self, rule: str) -> Self:
        """The same cells under another rule. A suffix such as ":T20,10" also sets the grid."""
        overrides = _arguments.overrides(None, None, _arguments.text(rule, "a rule"))
        return self._with(self._state.overridden(overrides, False))

    def __contains__(self, cell: Integers) -> bool:
        """Whether a cell is alive: `(row, col) in universe`."""
        return self._state.is_alive(*_arguments.pair(cell, "a cell", ("row", "col"), _arguments.COORDINATE))

    def cells(self) -> NDArray[np.int64]:
        """The live cells as an (n, 2) array, sorted by row, then column.

        Raises:
            MemoryError: There are too many to list. `to_array` takes a window of any pattern.
        """
        return cells_of(self._state, "the live cells", SMALL_WINDOW)

    def to_array(self, window: Integers | None = None, *, dtype: DTypeLike = np.uint8) -> NDArray[Any]:
        """The cells in a window, as a new array of 0 and 1.

        The window is (min_row, min_col, max_row, max_col), inclusive, like `bounding_box`. The default is
        the grid, or along an infinite side the bounding box. Cells outside the grid are dead.

        Raises:
            MemoryError: The window is too large.
        """
        state, wanted = self._state, _arguments.cell_dtype(dtype)
        if window is not None:
            top, left, bottom, right = _arguments.window(window)
        else:
            rows, cols = state.sides()
            top, left, bottom, right = (None if self.shape else state.bounding_box()) or (0, 0, -1, -1)
            top, bottom = (top, bottom) if rows is None else (0, rows - 1)
            left, right = (left, right) if cols is None else (0, cols - 1)
        native = wanted if wanted in _arguments.NATIVE_DTYPES else np.dtype(bool)
        out = empty((bottom - top + 1, right - left + 1), native, "the window", SMALL_WINDOW)
        state.fill_window(out, (top, left), self._resources())
        return out.astype(wanted, copy=False)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a universe becomes an array only by a copy")
        return self.to_array(dtype=np.uint8 if dtype is None else dtype)

    def render(
        self,
        file: File | None = None,
        *,
        format: str | None = None,
        steps: SupportsIndex = 0,
        start: SupportsIndex | None = None,
        every: SupportsIndex | None = None,
        delay: float = 0.1,
        window: Integers | None = None,
        size: Integers | None = None,
        cell_size: SupportsIndex | None = None,
        neighbour_counts: bool = False,
    ) -> Image:
        """Draws a PNG of the universe `steps` later, or a GIF of the way. The universe stays as it is.

        Args:
            file: A path or a file object to write the image to, besides returning it.
            format: "png" or "gif". By default it goes by the file's name; without one it is a GIF if
                there are steps.
            steps: How far to look ahead.
            start: The generation from which the steps count. The default is the present one.
            every: The steps between a GIF's frames. The default is 1, or more if that keeps to 101 frames.
            delay: The seconds that each frame is shown, from 0.02 to 600.
            window: The cells to fit, as (min_row, min_col, max_row, max_col). The default is the live ones.
            size: The exact (width, height) in pixels.
            cell_size: A cell's width in pixels. The default is the largest that fits.
            neighbour_counts: Whether to write in each cell its number of live neighbours.
        """
        state, count = self._state, _arguments.integer(steps, "steps", _arguments.STEPS)
        drawing = _pictures.drawing(state, window, size, cell_size, neighbour_counts)
        is_gif = _pictures.is_gif(file, format, count)
        if not 0.02 <= delay <= 600:
            raise ValueError(f"delay must be from 0.02 to 600 seconds, found {delay}")
        if every is not None and not is_gif:
            raise ValueError("`every` is for a GIF, not a PNG")
        with _files.writing(io.BytesIO() if file is None else file, binary=True) as sink:
            if start is not None:
                now = state.generation()
                state = state.advanced(_arguments.start(start, now) - now, self._resources())
            if is_gif:
                stride = None if every is None else _arguments.integer(every, "every", _arguments.EVERY)
                image = Image(drawing.gif(state, count, stride, delay, self._resources()))
            else:
                image = Image(drawing.png(state.advanced(count, self._resources())))
            sink(image)
        return image

    def _repr_png_(self) -> bytes:
        return bytes(self.render(size=NOTEBOOK_SIZE))

    def save(self, file: File, *, format: str | None = None) -> None:
        """Writes to a path, which is replaced whole or not at all, or to a file object.

        The format is "pairs", "population", "job", "board", "csv", "rle", "mc", "plaintext", "life106",
        "apgcode", "pbm" or "checkpoint". By default it goes by the name (.rle, .mc, .cells, .lif, .job,
        .board, .csv, .pbm, .checkpoint), and is else "pairs". A path that ends in .gz is compressed. One
        that ends in .png or .gif gets the picture that `render` draws.

        Raises:
            OSError: The file cannot be written.
            ValueError: The format cannot hold this universe. The message names one that can.
        """
        if format is None and _files.extension(file) in (".png", ".gif"):
            self.render(file)
            return
        state = self._state
        name = _native.check_format(state, format, _files.name_of(file))
        with _files.writing(file, binary=name in _files.BINARY_FORMATS) as sink:
            _native.write(state, name, self._resources(), sink)

    def to_string(self, format: str = "rle") -> str:
        """What `save` would write, in a format that is text."""
        if (name := _native.check_format(self._state, format, None)) in _files.BINARY_FORMATS:
            raise ValueError(f"the {name} format is binary; save it to a file or an io.BytesIO")
        text = io.StringIO()
        self.save(text, format=name)
        return text.getvalue()

    def __copy__(self: Self) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        data = io.BytesIO()
        self.save(data, format="checkpoint")
        return {**self.__dict__, "_state": data.getvalue()}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        self.__dict__.update(fields)
        self._state = _native.read(
            fields["_state"], "the pickle", "checkpoint", None, _arguments.NO_OVERRIDES, self._resources()
        )[0]

    def __deepcopy__(self: Self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = self.copy()
        twin.__dict__.update(
            deepcopy({name: value for name, value in self.__dict__.items() if name != "_state"}, memo)
        )
        return twin

    def __eq__(self, other: object) -> bool:
        return self._state.equals(other._state) if isinstance(other, Universe) else NotImplemented

    def __repr__(self) -> str:
        sides = ("∞" if side is None else side for side in self._state.sides())
        size = "" if self.topology == "infinite" else "{}x{} ".format(*sides)
        counts = f"generation {self.generation}, population {self.population}"
        return f"<{type(self).__name__}: {size}{self.topology}, {self.rule}, {counts}>"
