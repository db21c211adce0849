"""Times stacks of boards beside NumPy, small calls, and the algebra on one of Golly's largest patterns.

The boards are checked against NumPy's. Each time is the median of several calls.
"""

import argparse
import random
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from step import duration, timed

import lifewarp

GALAXY = Path("/usr/share/golly/Patterns/HashLife/metapixel-galaxy.mc.gz")


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|")


def head(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def summed(boards: NDArray[Any], steps: int) -> NDArray[Any]:
    """Life on the whole stack at once, as a sum of eight shifted views."""
    rows, cols = boards.shape[-2:]
    for _ in range(steps):
        padded = np.pad(boards, [(0, 0), (1, 1), (1, 1)])
        around = sum(
            padded[:, r : r + rows, c : c + cols] for r in range(3) for c in range(3) if (r, c) != (1, 1)
        )
        boards = ((around == 3) | ((boards == 1) & (around == 2))).astype(boards.dtype)
    return boards


def stacks(count: int, seconds: float) -> None:
    boards = np.random.default_rng(0).integers(0, 2, (count, 32, 32), np.uint8)
    copy, _ = timed(boards.copy, seconds)
    head(f"{count} boards of 32 × 32", "`lifewarp.step`", "In copies of the array", "NumPy", "Lead")
    for steps in (1, 100):
        ours, found = timed(partial(lifewarp.step, boards, steps), seconds)
        theirs, expected = timed(partial(summed, boards, steps), seconds)
        np.testing.assert_array_equal(found, expected, strict=True)
        row(
            f"Steps: {steps}", duration(ours), f"{ours / copy:.2f}", duration(theirs), f"{theirs / ours:.0f}×"
        )


def count_later(cells: list[tuple[int, int]], **grid: Any) -> int:  # noqa: ANN401
    u = lifewarp.Universe(cells, **grid)
    u.advance(100)
    return u.population


def small_calls(count: int, seconds: float) -> None:
    square, rng = [divmod(index, 8) for index in range(64)], random.Random(0)
    patterns = [rng.sample(square, 20) for _ in range(count)]
    head("Make 20 random cells of an 8 × 8 square, step 100 times and count", "Median", "Slowest")
    grids: dict[str, dict[str, Any]] = {
        "On the plane": {},
        "In the corner of a walled 1000 × 1000 grid": {"shape": (1000, 1000)},
        "On a 32 × 32 torus": {"shape": (32, 32), "topology": "torus"},
    }
    for name, grid in grids.items():
        times = [timed(partial(count_later, cells, **grid), seconds / count)[0] for cells in patterns]
        row(name, duration(statistics.median(times)), duration(max(times)))


def algebra(path: Path, seconds: float) -> None:
    u, block = lifewarp.Universe.load(path), lifewarp.pattern("block")
    odd = u.shifted(12345, -677)
    jobs: dict[str, Callable[[], object]] = {
        "`rotated()`": u.rotated,
        "`shifted(12345, -677)`": partial(u.shifted, 12345, -677),
        "`^` with that shifted copy": lambda: u ^ odd,
        "`count(block)`": partial(u.count, block),
    }
    head(f"`{path.name}`, of {u.population} cells", "Time")
    for name, job in jobs.items():
        row(name, duration(timed(job, seconds)[0]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to test the benchmark")
    parser.add_argument("--pattern", type=Path, default=GALAXY, help="for the algebra")
    args = parser.parse_args()
    seconds = 0 if args.quick else 1.5
    stacks(70 if args.quick else 10**5, seconds)
    small_calls(3 if args.quick else 100, seconds)
    algebra(args.pattern, seconds)


if __name__ == "__main__":
    main()
