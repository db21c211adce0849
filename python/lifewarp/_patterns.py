"""The patterns that everyone knows, by name."""

from typing import SupportsIndex

from . import _arguments, _native
from ._arguments import Integers
from ._universe import Universe


def pattern(
    name: str,
    *,
    shape: Integers | None = None,
    rule: str | None = None,
    topology: str | None = None,
    engine: str = "auto",
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | None = None,
) -> Universe:
    """A built-in pattern: on the infinite plane from (0, 0) on, or in the middle of a grid.

    Only the letters and digits of the name count, in either case. An apgcode names its object.
    The options are those of `Universe`.

    >>> pattern("gosper glider gun").population
    36

    Raises:
        ValueError: The name is not among `pattern_names()`. The message suggests the nearest.
    """
    universe, overrides = (
        Universe._blank(engine, threads, memory),
        _arguments.overrides(shape, topology, rule),
    )
    universe._state = _native.State.named(_arguments.text(name, "a name"), overrides)
    return universe


def pattern_names() -> list[str]:
    """The names that `pattern` knows, in alphabetical order."""
    return _native.pattern_names()
