"""What a universe's methods and a search return."""

import base64
from dataclasses import dataclass
from typing import NamedTuple


class BoundingBox(NamedTuple):
    """A rectangle of cells. All four edges are inclusive."""

    min_row: int
    min_col: int
    max_row: int
    max_col: int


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
    emits: dict[str, int] | None
    census: dict[str, int] | None
    bound: int | None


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
    census: dict[str, int]
    samples: dict[str, list[int]]
    longest: list[LongLived]
    unsettled: list[Unsettled]
    unsettled_count: int


class Image(bytes):
    """The bytes of a PNG or GIF file, which Jupyter shows as a picture."""

    def _repr_png_(self) -> bytes | None:
        return None if self.startswith(b"GIF") else bytes(self)

    def _repr_html_(self) -> str | None:
        # Not every notebook shows `image/gif`.
        return (
            f'<img src="data:image/gif;base64,{base64.b64encode(self).decode()}">'
            if self.startswith(b"GIF")
            else None
        )

    def __repr__(self) -> str:
        return f"<Image: {'GIF' if self.startswith(b'GIF') else 'PNG'}, {len(self)} bytes>"
