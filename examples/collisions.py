"""Every collision of two gliders, with its outcome. It also draws them, in collisions.png."""

from functools import reduce
from itertools import product

from lifewarp import Universe, pattern


def later(u: Universe, steps: int) -> Universe:
    twin = u.copy()
    twin.advance(steps)
    return twin


def shape(u: Universe) -> bytes:
    """The same for a pattern however it is placed, turned or mirrored."""
    ways = [side.rotated(turns) for side in (u, u.transposed()) for turns in range(4)]
    return min(way.moved_to(0, 0).cells().tobytes() for way in ways)


glider, tiles = pattern("glider"), list[Universe]()  # It flies down and right.
for angle, turns, cols in [("at right angles", 1, range(-7, 8)), ("head-on", 2, range(20, 22))]:
    found = {}
    for phase, row, col in product(range(4), range(13, 28), cols):
        pair = glider | later(glider, phase).rotated(turns).moved_to(row, col)
        for meeting in pair.events(100, limit=1):
            last = later(pair, meeting.generation - 1)  # A step before they first change each other.
            found[shape(last)] = last
    print(len(found), "collisions", angle)
    for u in found.values():
        if settled := u.settle():
            ash = ", ".join(f"{row['count']} {row['name']}" for row in settled.rows())
            print(f"  {ash or 'nothing'} after {settled.lifespan} steps")
        tiles.append(u.moved_to(14 * (len(tiles) // 12), 14 * (len(tiles) % 12)))
reduce(Universe.__or__, tiles).render("collisions.png", cell_size=5)
