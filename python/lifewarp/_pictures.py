"""Checks the arguments of `Universe.render`."""

from typing import SupportsIndex

from . import _arguments, _files, _native
from ._arguments import Integers, Range

PIXELS = Range(1, 2**14, "1 to 16384 pixels")


def is_gif(file: _files.File | None, format: str | None, steps: int) -> bool:
    if format is None and file is not None and _files.name_of(file):
        format = _files.extension(file).removeprefix(".")
    if format is None:
        return steps > 0
    if format.lower() not in ("png", "gif"):
        raise ValueError(f"expected a name that ends in .png or .gif, or such a format; found {format!r}")
    return format.lower() == "gif"


def drawing(
    state: _native.State,
    window: Integers | None,
    size: Integers | None,
    cell_size: SupportsIndex | None,
    neighbour_counts: bool,
) -> _native.Drawing:
    return _native.Drawing(
        state,
        None if window is None else _arguments.window(window),
        None if size is None else _arguments.pair(size, "a size", ("width", "height"), PIXELS),
        None if cell_size is None else _arguments.integer(cell_size, "cell_size", PIXELS),
        bool(neighbour_counts),
    )
