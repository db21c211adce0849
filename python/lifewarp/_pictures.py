"""Checks the arguments of `Universe.render`."""

from typing import SupportsIndex

from . import _arguments, _files, _native
from ._arguments import Integers, Range

PIXELS = Range(1, 2**14, "1 to 16384 pixels")
EVERY = Range(1, 2**128 - 1, "1 to 2^128-1")
# As for the command: the frames after the first unless `every` says otherwise, and the most in all.
USUAL_STAGES = 100
MAX_FRAMES = 100_000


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


def later_frames(first: int, steps: int, every: SupportsIndex | None) -> list[int]:
    """The generations of the frames after the first. The last is the end of the run."""
    stride = max(1, -(-steps // USUAL_STAGES)) if every is None else _arguments.integer(every, "every", EVERY)
    if first + steps > _arguments.STEPS.most:
        raise ValueError("the generation would exceed 2^128-1")
    if steps > stride * (MAX_FRAMES - 1):
        raise ValueError(f"a GIF has at most {MAX_FRAMES} frames; raise `every`")
    return [first + min(done + stride, steps) for done in range(0, steps, stride)]
