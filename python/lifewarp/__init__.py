"""A fast, exact Game of Life engine for finite grids of any size.

`step` and `trajectory` advance NumPy arrays. A `Universe` holds a pattern of any size, and reads, builds,
writes and draws it. `pattern` gives the well-known ones, and `search` takes the census of many soups.

>>> import lifewarp
>>> u = lifewarp.Universe([(0, 2), (1, 1), (2, 2)], shape=(4, 4))
>>> u.advance(1)
>>> u.cells().tolist()
[[1, 1], [1, 2]]
"""

import os as _os

from ._native import __version__
from ._native import forget_pools as _forget_pools
from ._patterns import pattern, pattern_names
from ._results import (
    BoundingBox,
    Census,
    CensusRow,
    Event,
    Haul,
    Identity,
    Image,
    LongLived,
    Settled,
    Trace,
    Unsettled,
)
from ._search import search
from ._step import step, trajectory
from ._universe import Universe

__all__ = [
    "BoundingBox",
    "Census",
    "CensusRow",
    "Event",
    "Haul",
    "Identity",
    "Image",
    "LongLived",
    "Settled",
    "Trace",
    "Universe",
    "Unsettled",
    "__version__",
    "pattern",
    "pattern_names",
    "search",
    "step",
    "trajectory",
]

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_forget_pools)

# Pickles name a class by its module, and only this one is public.
for _name in set(__all__) - {"__version__"}:
    globals()[_name].__module__ = __name__
