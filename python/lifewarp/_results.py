"""What a universe's methods and a search return."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypedDict

from numpy.typing import NDArray

from . import _native, _notebook

# What a table in a notebook shows.
CENSUS_ROWS = 30
TRACE_END_ROWS = 5
PICTURE_SIZE = (160, 160)


class BoundingBox(NamedTuple):
    """A rectangle of cells. All four edges are inclusive."""

    min_row: int
    min_col: int
    max_row: int
    max_col: int


class CensusRow(TypedDict):
    """One kind of object in a census. `share` is of all its objects, from 0 to 1."""

    code: str
    name: str | None
    count: int
    share: float


class Census(dict[str, int]):
    """How many there are of each object, by its code. A notebook shows it as a table with pictures."""

    def rows(self) -> list[CensusRow]:
        """The code, name, count and share of each object, commonest first, ready for pandas."""
        total, counts = sum(self.values()) or 1, sorted(self.items(), key=lambda item: -item[1])
        return [
            {"code": code, "name": _native.common_name(code), "count": n, "share": n / total}
            for code, n in counts
        ]

    def _repr_html_(self) -> str:
        rows = [
            (
                _notebook.picture(row["code"]),
                row["name"],
                _notebook.shortened(row["code"]),
                row["count"],
                f"{100 * row['share']:.3g}%",
            )
            for row in self.rows()[:CENSUS_ROWS]
        ]
        caption = f"The {len(rows)} commonest of {len(self)} kinds" if len(rows) < len(self) else ""
        return _notebook.table(["", "name", "code", "count", "share"], rows, caption) if rows else "none"

    @classmethod
    def _within(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """The fields of a result, with each that counts objects as a census."""
        counts = ("census", "wall_census", "emits")
        return fields | {name: cls(fields[name]) for name in counts if fields.get(name) is not None}


def _fields_as_html(fields: Mapping[str, object]) -> str:
    def shown(value: object) -> object:
        if isinstance(value, dict):
            return _notebook.Markup(Census(value)._repr_html_())
        return f"{value:.4g}" if isinstance(value, float) else _notebook.shortened(str(value))

    rows = [(name.rstrip("_"), shown(value)) for name, value in fields.items() if value not in (None, {})]
    return _notebook.table([], rows)


class Trace(dict[str, NDArray[Any]]):
    """The columns generation, population, min_row, min_col, max_row and max_col, as arrays of one length.

    Each is also an attribute. They are of int64, but one with a larger number holds Python's integers.
    If no cell lives at some generation, the four edges are masked arrays. `pandas.DataFrame` takes it as
    it is.
    """

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name not in self:
            raise AttributeError(f"a trace has no column {name!r}")
        return self[name]

    def _repr_html_(self) -> str:
        count, columns = len(self["generation"]), self.values()
        samples = list(zip(self["generation"].tolist(), self["population"].tolist(), strict=True))
        plot = _notebook.image(_native.plot(samples).encode(), "svg+xml", "Population over time")

        def rows(part: slice) -> list[tuple[object, ...]]:
            return list(zip(*(column[part].tolist() for column in columns), strict=True))

        if count <= 2 * TRACE_END_ROWS + 1:
            return plot + _notebook.table(list(self), rows(slice(None)))
        shown = [*rows(slice(TRACE_END_ROWS)), ("…",) * len(self), *rows(slice(-TRACE_END_ROWS, None))]
        return plot + _notebook.table(list(self), shown, f"{count} rows")


@dataclass(frozen=True, kw_only=True)
class Settled:
    """What a pattern has become once nothing new can happen.

    Attributes:
        lifespan: The first generation from which every part is periodic and none will meet another or a wall.
        period: The least common multiple of the parts' periods.
        displacement: The (rows, cols) moved in a period, if all parts move alike.
        population: The number of live cells at generation `lifespan`.
        census: How many there are of each object, by apgcode, such as "xs4_33" for a block.
        wall_census: The same for objects that last only against a wall or around a torus, by RLE.
    """

    lifespan: int
    period: int
    displacement: tuple[int, int] | None
    population: int
    census: dict[str, int]
    wall_census: dict[str, int]

    # It is not iterable, since pandas would then no longer make a row of each `Settled` in a list.
    def rows(self) -> list[CensusRow]:
        """Those of both censuses, as by `Census.rows`."""
        return Census(self.census | self.wall_census).rows()

    def _repr_html_(self) -> str:
        return _fields_as_html(vars(self))


@dataclass(frozen=True, kw_only=True)
class Event:
    """A meeting of parts that were apart and periodic.

    Attributes:
        generation: The first at which the cells are not those that the parts would have had on their own.
        row: The row of a cell that differs then, or of the nearest one if a wall has stopped a birth.
        col: Its column.
        parts: The parts by apgcode, and then "wall" if one takes part.
    """

    generation: int
    row: int
    col: int
    parts: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Identity:
    """What a pattern is, or becomes. An attribute that does not apply is None.

    Attributes:
        kind: "empty", "still life", "oscillator", "spaceship", "gun", "puffer", "rake", "constellation"
            or "unknown".
        from_: The first generation from which that holds.
        period: Of the pattern, or of a gun's, puffer's or rake's whole cycle.
        displacement: The (rows, cols) moved in a period.
        speed: Such as "c/4 diagonal", "2c/7 orthogonal" or "(2,1)c/6".
        apgcode: Of a still life, oscillator or spaceship as a whole.
        name: Its common name, such as "loaf".
        population: The (least, greatest) over a period.
        heat: The mean number of cells that change in a step.
        volatility: The share of the cells ever alive that change.
        emits: How many of each object a gun, puffer or rake adds in a period, by apgcode.
        census: The objects of what has settled.
        bound: If the kind is unknown, the generation up to which the pattern was followed.
    """

    kind: str
    from_: int | None
    period: int | None
    displacement: tuple[int, int] | None
    speed: str | None
    apgcode: str | None
    name: str | None
    population: tuple[int, int] | None
    heat: float | None
    volatility: float | None
    emits: Census | None
    census: Census | None
    bound: int | None

    def _repr_html_(self) -> str:
        return (_notebook.picture(self.apgcode, PICTURE_SIZE) if self.apgcode else "") + _fields_as_html(
            vars(self)
        )


class LongLived(NamedTuple):
    """A soup that took long to settle, by its number."""

    soup: int
    lifespan: int


class Unsettled(NamedTuple):
    """A soup that is a "gun", "puffer" or "rake", or else is "unknown" because it passed a bound."""

    soup: int
    kind: str


@dataclass(frozen=True, kw_only=True)
class Haul:
    """What a search has found.

    It iterates over the rows of its census, so `pandas.DataFrame` takes it as it is.

    Attributes:
        root: Soup i has the seed `root + str(i)`.
        symmetry: Of the soups.
        rule: That they ran under.
        soups: How many there were, from soup 0 on.
        census: How many of each object the soups that settled have left, by apgcode.
        samples: For each object, the first ten soups that have left it.
        longest: The ten soups that took longest to settle, longest first.
        unsettled: The first 10,000 soups that grow for ever or passed a bound.
        unsettled_count: How many such soups there are in all.
    """

    root: str
    symmetry: str
    rule: str
    soups: int
    census: Census
    samples: dict[str, list[int]]
    longest: list[LongLived]
    unsettled: list[Unsettled]
    unsettled_count: int

    def __iter__(self) -> Iterator[CensusRow]:
        return iter(Census(self.census).rows())

    def _repr_html_(self) -> str:
        shown = ("root", "symmetry", "rule", "soups", "unsettled_count", "census")
        longest = _notebook.table(LongLived._fields, self.longest, "Longest-lived")
        return _fields_as_html({name: getattr(self, name) for name in shown}) + longest


class Image(bytes):
    """The bytes of a PNG or GIF file, which Jupyter shows as a picture."""

    def _repr_png_(self) -> bytes | None:
        return None if self.startswith(b"GIF") else bytes(self)

    def _repr_html_(self) -> str | None:
        # Not every notebook shows `image/gif`.
        return _notebook.image(self, "gif", "An animation") if self.startswith(b"GIF") else None

    def __repr__(self) -> str:
        return f"<Image: {'GIF' if self.startswith(b'GIF') else 'PNG'}, {len(self)} bytes>"
