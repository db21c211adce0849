"""What all the methods of a universe build on."""

from typing import SupportsIndex, TypeVar

from . import _arguments, _native

Self = TypeVar("Self", bound="Base")


class Base:
    _state: _native.State
    _options: tuple[str, SupportsIndex | None, SupportsIndex | None]

    @classmethod
    def _blank(
        cls: type[Self], engine: str, threads: SupportsIndex | None, memory: SupportsIndex | None
    ) -> Self:
        """A universe with checked options, whose state is still to be set."""
        universe = cls.__new__(cls)
        universe._options = (engine, threads, memory)
        universe._resources()
        return universe

    def _resources(
        self,
        engine: str | None = None,
        threads: SupportsIndex | None = None,
        memory: SupportsIndex | None = None,
    ) -> _native.Resources:
        own_engine, own_threads, own_memory = self._options
        return _arguments.resources(
            own_engine if engine is None else engine,
            own_threads if threads is None else threads,
            own_memory if memory is None else memory,
        )

    def copy(self: Self) -> Self:
        """An independent universe. It shares this one's memory until either changes."""
        twin = type(self).__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def _with(self: Self, state: _native.State) -> Self:
        twin = self.copy()
        twin._state = state
        return twin
