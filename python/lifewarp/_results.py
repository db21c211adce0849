"""What a universe's methods return."""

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
