"""Every collision of two gliders, with its outcome. It also draws them, in collisions.png."""

import functools
import itertools
import operator

import lifewarp


def later(u: lifewarp.Universe, steps: int) -> lifewarp.Universe:
    twin = u.copy()
    twin.advance(steps)
    return twin


def shape(u: lifewarp.Universe) -> bytes:
    """The same for a pattern however it is placed, turned or mirrored."""
    return min(
        v.rotated(turns).moved_to(0, 0).cells().tobytes() for v in (u, u.transposed()) for turns in range(4)
    )


glider, found = lifewarp.pattern("glider"), {}  # It flies down and right.
for angle, turns, row, col in [("right angle", 1, 20, 0), ("head-on", 2, 20, 20)]:
    for phase, down, right in itertools.product(
        range(4), range(-7, 8), range(-7, 8) if turns == 1 else (0, 1)
    ):
        pair = glider | later(glider, phase).rotated(turns).moved_to(row + down, col + right)
        for meeting in pair.events(100, limit=1):
            last = later(pair, meeting.generation - 1)  # A step before they first change each other.
            found[angle, shape(last)] = last

for (angle, _), u in found.items():
    if settled := u.settle():
        ash = ", ".join(f"{row['count']} {row['name'] or row['code']}" for row in settled.rows())
        print(f"{angle}: {ash or 'nothing'} after {settled.lifespan} steps")
for angle, group in itertools.groupby(found, operator.itemgetter(0)):
    print(len(list(group)), angle)

tiles = (u.moved_to(14 * (i // 12), 14 * (i % 12)) for i, u in enumerate(found.values()))
functools.reduce(operator.or_, tiles).render("collisions.png", cell_size=5)
