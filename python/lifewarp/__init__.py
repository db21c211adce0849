"""A fast, exact Game of Life engine for finite grids of any size.

`step` advances NumPy arrays. A `Universe` holds a pattern of any size, and reads, writes and draws it.
`search` takes the census of many soups.

>>> import lifewarp
>>> u = lifewarp.Universe([(0, 2), (1, 1), (2, 2)], shape=(4, 4))
>>> u.advance(1)
>>> u.cells().tolist()
[[1, 1], [1, 2]]
"""

import os as _os

from ._native import __version__
from ._native import forget_pools as _forget_pools
from ._results import BoundingBox, Event, Haul, Identity, Image, LongLived, Settled, Unsettled
from ._search import search
from ._step import step
from ._universe import Universe

__all__ = [
    "BoundingBox",
    "Event",
    "Haul",
    "Identity",
    "Image",
    "LongLived",
    "Settled",
    "Universe",
    "Unsettled",
    "__version__",
    "search",
    "step",
]

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_forget_pools)

# Pickles name a class by its module, and only this one is public.
for _public in (
    BoundingBox,
    Event,
    Haul,
    Identity,
    Image,
    LongLived,
    Settled,
    Universe,
    Unsettled,
    search,
    step,
):
    _public.__module__ = __name__
