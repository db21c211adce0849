"""The methods of a universe that look into its future."""

from typing import SupportsIndex

import numpy as np

from . import _arguments, _native
from ._arguments import Integers
from ._arrays import INT64, empty, sample_count
from ._base import Base
from ._results import BoundingBox, Census, Event, Identity, Settled, Trace


class Analysis(Base):
    def settle(self, max_steps: SupportsIndex = 10**6) -> Settled | None:
        """What the pattern settles into, or None if it has not within `max_steps`. It does not advance.

        >>> Universe.from_string("b2o$2o$bo!").settle().lifespan
        1103
        """
        fields = self._state.settle(
            _arguments.integer(max_steps, "max_steps", _arguments.STEPS), self._resources()
        )
        return None if fields is None else Settled(**Census._within(fields))

    def identify(self, max_steps: SupportsIndex = 10**6) -> Identity:
        """What the pattern is, or becomes within `max_steps`. It does not advance.

        >>> found = Universe.from_string("bo$2bo$3o!").identify()
        >>> found.kind, found.name, found.speed
        ('spaceship', 'glider', 'c/4 diagonal')
        """
        bound = _arguments.integer(max_steps, "max_steps", _arguments.STEPS)
        return Identity(**Census._within(self._state.identify(bound, self._resources())))

    def events(self, max_steps: SupportsIndex = 10**6, *, limit: SupportsIndex = 100) -> list[Event]:
        """The first `limit` meetings of periodic parts within `max_steps`, in order. It does not advance.

        >>> Universe([(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)], shape=(1000, 2000)).events()
        [Event(generation=3989, row=999, col=998, parts=('xq4_153', 'wall'))]
        """
        found = self._state.events(
            _arguments.integer(max_steps, "max_steps", _arguments.STEPS),
            _arguments.integer(limit, "limit", _arguments.STEPS),
            self._resources(),
        )
        return [
            Event(generation=when, row=row, col=col, parts=tuple(parts)) for when, row, col, parts in found
        ]

    def trace(
        self,
        steps: SupportsIndex,
        every: SupportsIndex = 1,
        *,
        start: SupportsIndex | None = None,
        window: Integers | None = None,
    ) -> Trace:
        """The population and the bounding box every so many steps, and at the end. It does not advance.

        Args:
            steps: How far to look ahead.
            every: The steps between rows.
            start: The generation of the first row, from which the steps count. The default is now.
            window: Count only the cells in (min_row, min_col, max_row, max_col).

        >>> pattern("r-pentomino").trace(5, every=2)["population"].tolist()
        [5, 7, 8, 9]
        """
        state, stride = self._state, _arguments.integer(every, "every", _arguments.EVERY)
        first = state.generation() if start is None else _arguments.start(start, state.generation())
        last = first + _arguments.integer(steps, "steps", _arguments.STEPS)
        if last > _arguments.STEPS.most:
            raise ValueError("the generation would exceed 2^128-1")
        edges = None if window is None else _arguments.window(window)
        rows = empty((sample_count(last - first, stride), 5), INT64, "the trace", "raise `every`")
        vast = _native.trace(state, rows, (first, last, stride), edges, self._resources())

        population, *box = np.ascontiguousarray(rows.T)
        if vast:
            population = population.astype(object)
            population[population < 0] = np.array(vast, object)
        if not population.all():
            box = [np.ma.masked_array(edge, population == 0) for edge in box]
        generation = np.full(len(rows), last, INT64 if last <= _arguments.COORDINATE.most else object)
        generation[:-1] = first + min(stride, last - first) * np.arange(len(rows) - 1).astype(
            generation.dtype
        )
        return Trace(
            generation=generation, population=population, **dict(zip(BoundingBox._fields, box, strict=True))
        )
