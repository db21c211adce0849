"""Times `lifewarp.step`, conversions included, beside a loop of `scipy.signal.convolve2d`.

Every result is checked against the loop's. Each time is the median of several calls.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.signal import convolve2d

import lifewarp

Result = TypeVar("Result")

# Shape, dtype, steps.
JOBS: list[tuple[tuple[int, ...], str, int]] = [
    ((2048, 2048), "uint8", 100),
    ((2048, 2048), "uint8", 1),
    ((2048, 2048), "int64", 1),
    ((2048, 2048), "float32", 1),
    ((2048, 2048), "float64", 1),
    ((256, 256), "uint8", 1),
    ((32, 32), "uint8", 1),
    ((32, 32), "int64", 1),
    ((32, 32), "uint8", 100),
]


def convolved(grid: NDArray[Any], steps: int) -> NDArray[Any]:
    kernel = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], grid.dtype)
    for _ in range(steps):
        neighbours = convolve2d(grid, kernel, mode="same")
        grid = ((neighbours == 3) | ((grid == 1) & (neighbours == 2))).astype(grid.dtype)
    return grid


def timed(call: Callable[[], Result], seconds: float) -> tuple[float, Result]:
    """The median time of the calls that start within `seconds`, and the result."""
    times: list[float] = []
    end = time.perf_counter() + seconds
    while True:
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
        if start + times[-1] >= end:
            return statistics.median(times), result


def duration(seconds: float) -> str:
    scale, unit = next(
        entry for entry in [(1, "s"), (1e3, "ms"), (1e6, "µs")] if seconds * entry[0] >= 1 or entry[1] == "µs"
    )
    return f"{seconds * scale:.3g} {unit}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to test the benchmark")
    parser.add_argument("--threads", type=int, help="default: all cores")
    args = parser.parse_args()
    seconds = 0 if args.quick else 0.7

    print("| Array | dtype | Steps | `lifewarp.step` | `convolve2d` loop | Lead |\n|---|---|---|---|---|---|")
    for shape, dtype, steps in JOBS:
        size = [min(side, 40) for side in shape] if args.quick else shape
        soup = np.random.default_rng(0).integers(0, 2, size).astype(dtype)
        ours, found = timed(partial(lifewarp.step, soup, steps, threads=args.threads), seconds)
        theirs, expected = timed(partial(convolved, soup, steps), seconds)
        np.testing.assert_array_equal(found, expected, strict=True)
        cells = " × ".join(map(str, size))
        print(
            f"| {cells} | {dtype} | {steps} | {duration(ours)} | {duration(theirs)} | {theirs / ours:.0f}× |"
        )


if __name__ == "__main__":
    main()
