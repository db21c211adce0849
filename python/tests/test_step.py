"""`lifewarp.step`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from reference import assert_same, soup, stepped

from lifewarp import step

DTYPES = [*"?bBhHiIlLqQefdg", ">i4", ">f8"]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("cols", [1, 7, 16, 31, 63, 64, 65, 150])
def test_every_dtype_and_width_comes_back_as_it_went_in(dtype: str, cols: int) -> None:
    grid = soup(9, cols).astype(dtype)
    assert_same(step(grid, 2), stepped(grid, 2))
    assert_same(grid, soup(9, cols).astype(dtype))


@pytest.mark.parametrize(
    ("dtype", "alive"),
    [
        ("i1", -128),
        ("u1", 2),
        ("i2", 256),
        ("u4", 2**31),
        ("i8", 2**32),
        ("f2", 6e-8),
        ("f4", 1e-45),
        ("f8", -np.inf),
    ],
)
def test_nonzero_is_alive(dtype: str, alive: float) -> None:
    grid = np.where(soup(8, 83), alive, 0).astype(dtype)
    assert_same(step(grid, 0), soup(8, 83).astype(dtype))


def test_negative_zero_is_dead() -> None:
    assert not step(np.full((3, 70), -0.0), 0).any()


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "g", ">f4"])
@pytest.mark.parametrize("col", [0, 69, 82])
def test_nan_is_refused(dtype: str, col: int) -> None:
    grids = np.zeros((3, 5, 83), dtype)
    grids[2, 4, col] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        step(grids)


def unaligned(grid: NDArray[Any]) -> NDArray[Any]:
    return np.frombuffer(b"\0" + grid.tobytes(), grid.dtype, offset=1).reshape(grid.shape)


@pytest.mark.parametrize("shape", [(21, 70), (3, 21, 70)])
@pytest.mark.parametrize(
    "layout",
    [
        np.asfortranarray,
        unaligned,
        lambda grid: grid[::2, ::3],
        lambda grid: grid[::-1, ::-1],
        lambda grid: np.broadcast_to(grid[:1], grid.shape),
    ],
)
def test_any_layout_serves(shape: tuple[int, ...], layout: Callable[[NDArray[Any]], NDArray[Any]]) -> None:
    grid = layout(soup(*shape).astype(np.int32))
    grid.flags.writeable = False
    assert_same(step(grid, 3), stepped(grid, 3))
    assert_same(step(grid, 3, rule="B3/S23:T{1},{0}".format(*grid.shape[-2:])), stepped(grid, 3, torus=True))


@pytest.mark.parametrize("engine", ["auto", "naive", "count", "tiles", "dense", "hashlife"])
def test_every_engine_takes_a_rule_and_a_torus(engine: str) -> None:
    grid = soup(16, 32)
    found = step(grid, 20, rule="B36/S125", topology="torus", engine=engine)
    assert_same(found, stepped(grid, 20, torus=True, birth="36", survival="125"))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("shape", "steps"), [((700, 9, 11), 3), ((5, 40, 40), 200), ((600, 701), 14), ((2, 1100, 1000), 1)]
)
def test_batches_and_large_grids_are_shared_among_threads(
    shape: tuple[int, ...], steps: int, threads: int
) -> None:
    grids = soup(*shape).astype(np.float64)
    assert_same(step(grids, steps, threads=threads), stepped(grids, steps))


def test_an_infinite_topology_makes_the_array_a_window() -> None:
    grid = soup(10, 12)
    assert_same(step(grid, 8, topology="infinite"), stepped(np.pad(grid, 8), 8)[8:-8, 8:-8])


def test_steps_are_any_integer() -> None:
    blinker = [[0, 0, 0], [1, 1, 1], [0, 0, 0]]
    assert step(blinker, 2**128 - 2).tolist() == blinker
    assert step(blinker, np.uint64(2**64 - 1)).T.tolist() == blinker


@pytest.mark.parametrize("rule", ["W110", "B2/S34H", "B2-a/S12", "B3/S23:K70*,21", "B03/S23:T70+3,21"])
def test_the_order_in_memory_changes_nothing_under_any_rule_or_grid(rule: str) -> None:
    grid = soup(21, 70)
    assert_same(step(np.asfortranarray(grid), 5, rule=rule), step(grid, 5, rule=rule, engine="naive"))


@pytest.mark.parametrize("shape", [(0, 0), (0, 5), (5, 0), (0, 4, 4), (3, 0, 4)])
def test_an_empty_array_stays_empty(shape: tuple[int, ...]) -> None:
    assert_same(step(np.zeros(shape)), np.zeros(shape))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"array": np.zeros(4)}, ValueError, r"found shape \(4,\)"),
        ({"array": 1}, ValueError, "or a stack"),
        ({"array": np.zeros((4, 4), complex)}, TypeError, "found complex128"),
        ({"array": [["a"]]}, TypeError, "cells are bool"),
        ({"steps": -1}, ValueError, r"steps must be from 0 to 2\^128-1, found -1"),
        ({"steps": 10**5000}, ValueError, "16610 bits"),
        ({"steps": 1e3}, TypeError, "steps must be an integer"),
        ({"rule": "B03/S23", "topology": "infinite"}, ValueError, "B0 rules"),
        ({"rule": "B3/S23:T9,9"}, ValueError, "the shape conflicts"),
        ({"rule": "B3/S23:T5,6", "topology": "walled"}, ValueError, "the topology conflicts"),
        ({"topology": "klein"}, ValueError, "expected a topology"),
        ({"engine": "fast"}, ValueError, "expected an engine"),
        ({"engine": "hashlife", "topology": "torus"}, ValueError, "powers of two"),
        ({"threads": -1}, ValueError, "threads must be"),
        ({"array": soup(300, 300), "memory": 1000}, MemoryError, "the memory limit is 1000 bytes"),
    ],
)
def test_bad_arguments_are_named(arguments: dict[str, Any], error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        step(**{"array": soup(6, 5), **arguments})
