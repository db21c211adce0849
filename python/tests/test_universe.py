"""Making, stepping, reading and comparing universes."""

import copy
import doctest
import pickle
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pytest
from reference import GLIDER, assert_same, soup, stepped

import lifewarp
from lifewarp import Universe


def vast() -> Universe:
    """Blocks all over a square of side 2**27."""
    levels = "".join(f"{i + 3} {i} {i} {i} {i}\n" for i in range(1, 25))
    return Universe.from_string(f"[M2]\n$.**$.**$\n{levels}")


def test_the_docstrings_examples_hold() -> None:
    names, runner = {"np": np, **vars(lifewarp)}, doctest.DocTestRunner()
    for owner in [lifewarp, *Universe.__bases__]:
        for test in doctest.DocTestFinder().find(owner, module=False, globs=names):
            runner.run(test)
    failed, tried = runner.summarize()[:2]
    assert failed == 0
    assert tried >= 19


def test_every_public_name_has_a_docstring() -> None:
    members = [getattr(Universe, name) for name in dir(Universe) if not name.startswith("_")]
    names = [getattr(lifewarp, name) for name in lifewarp.__all__]
    assert [member for member in members + names if not member.__doc__] == []


def test_the_example_job() -> None:
    u = Universe([(0, 2), (1, 1), (2, 2)], shape=(4, 4))
    u.advance(1)
    assert_same(u.cells(), np.array([[1, 1], [1, 2]], np.int64))
    assert (u.shape, u.topology, u.rule, u.generation, u.population) == ((4, 4), "walled", "B3/S23", 1, 2)
    assert u.bounding_box == lifewarp.BoundingBox(min_row=1, min_col=1, max_row=1, max_col=2)
    assert repr(u) == "<Universe: 4x4 walled, B3/S23, generation 1, population 2>"


@pytest.mark.parametrize(
    "cells",
    [
        set(GLIDER),
        iter(GLIDER[::-1] * 2),
        [(np.uint64(row), np.int8(col)) for row, col in GLIDER],
        list(np.array(GLIDER)),
        np.array(GLIDER, np.uint64),
        np.array(GLIDER, ">i2", order="F"),
        np.array(GLIDER, object),
    ],
)
def test_cells_come_in_any_container(cells: Iterable[Any]) -> None:
    assert_same(Universe(cells, shape=np.array([3, 3])).cells(), np.array(GLIDER, np.int64))


def test_coordinates_sides_and_steps_reach_their_limits() -> None:
    corners = [[-(2**63), 2**63 - 1], [2**63 - 1, -(2**63)]]
    u = Universe([(corners[0][0], np.uint64(corners[0][1])), corners[1]])
    assert u.cells().tolist() == corners
    assert u.to_array((2**63 - 2, -(2**63), 2**63 - 1, -(2**63))).tolist() == [[0], [1]]

    side = 2**63 - 1
    u = Universe(GLIDER, shape=(side, side))
    u.advance(2**128 - 1)
    assert (u.generation, u.bounding_box) == (2**128 - 1, (side - 2, side - 2, side - 1, side - 1))
    with pytest.raises(ValueError, match=r"would exceed 2\^128-1"):
        u.advance()


def test_empty_universes() -> None:
    for u, shape in [
        (Universe(), (0, 0)),
        (Universe([], shape=(0, 3)), (0, 3)),
        (Universe.from_array([[0]]), (1, 1)),
    ]:
        u.advance(10**30)
        assert (u.population, u.bounding_box, u.cells().shape, u.to_array().shape) == (0, None, (0, 2), shape)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"cells": [(4, 0)], "shape": (4, 4)}, ValueError, r"the cell \(4, 0\) is outside the grid"),
        ({"cells": np.ones((4, 4), int)}, ValueError, "use Universe.from_array"),
        ({"cells": np.ones((4, 2), bool)}, ValueError, "use Universe.from_array"),
        ({"cells": (1, 2)}, ValueError, r"expected \(row, col\) pairs"),
        ({"cells": [(1, 2), (3,)]}, ValueError, "found 1 values"),
        ({"cells": [(0.5, 1)]}, TypeError, "row of a cell must be an integer, found 0.5"),
        ({"cells": [(0, 2**63)]}, ValueError, "col of a cell must be from"),
        ({"cells": np.array([(2**63, 0)], np.uint64)}, ValueError, "row of a cell must be from"),
        ({"cells": "gun.rle"}, TypeError, "use Universe.load"),
        ({"shape": 4}, TypeError, r"a shape must be \(rows, cols\)"),
        ({"shape": (4, -1)}, ValueError, "cols of a shape"),
        ({"topology": "torus"}, ValueError, r"a torus grid needs a size.*pass shape=\(rows, cols\)"),
        ({"engine": "quick"}, ValueError, "expected an engine"),
        ({"memory": 0}, ValueError, "memory must be"),
    ],
)
def test_bad_arguments_are_named(arguments: dict[str, Any], error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        Universe(**arguments)


def test_a_rules_suffix_sets_the_grid() -> None:
    u = Universe(GLIDER, rule="b36s23:T30,20")
    assert (u.shape, u.topology, u.rule) == ((20, 30), "torus", "B36/S23")


@pytest.mark.parametrize("engine", ["auto", "tiles", "dense", "hashlife"])
def test_windows_show_what_any_engine_leaves(engine: str) -> None:
    u = Universe.from_array(np.asfortranarray(soup(40, 90)), engine=engine, threads=2)
    u.advance(np.int8(5))
    expected = stepped(soup(40, 90), 5)
    assert_same(np.asarray(u), expected)
    assert_same(u.cells(), np.argwhere(expected).astype(np.int64))
    assert_same(
        u.to_array((-2, 3, 10, 99), dtype="f2"), np.pad(expected[:11, 3:], [(2, 0), (0, 10)]).astype("f2")
    )
    with pytest.raises(ValueError, match="a window must be"):
        u.to_array((5, 5, 4, 9))


def test_the_infinite_plane_is_cropped_to_its_cells() -> None:
    u = Universe(GLIDER)
    u.advance(4 * 10**15)
    assert_same(u.to_array(), Universe(GLIDER).to_array())
    assert u.cells().min() == 10**15


def test_a_soup_depends_on_its_seed_alone() -> None:
    small, large = (
        Universe.soup((20, 30), 0.25, seed=7),
        Universe.soup((99, 99), 0.25, seed=7, topology="infinite"),
    )
    assert_same(small.to_array(), large.to_array((0, 0, 19, 29)))
    assert small != Universe.soup((20, 30), 0.25, seed=8)
    with pytest.raises(ValueError, match="a density is from 0 to 1, found 50"):
        Universe.soup((4, 4), 50)


def test_cells_are_set_and_looked_up() -> None:
    u = Universe(GLIDER, shape=(9, 9))
    u.set_cells(np.array([(8, 8), (0, 0)]))
    u.set_cells(GLIDER, alive=False)
    assert [cell in u for cell in [(0, 0), (8, 8), (0, 1), (-1, 0)]] == [True, True, False, False]
    with pytest.raises(ValueError, match="outside the grid"):
        u.set_cells([(1, 1), (9, 0)])
    assert u.population == 2


def test_settle_reports_and_changes_nothing() -> None:
    u = Universe(GLIDER)
    glider = lifewarp.Settled(
        lifespan=0, period=4, displacement=(1, 1), population=5, census={"xq4_153": 1}, wall_census={}
    )
    assert (u.settle(), u.generation) == (glider, 0)
    assert Universe.from_string("b2o$2o$bo!").settle(1000) is None


def test_events_say_when_and_where_and_change_nothing() -> None:
    u = Universe([*GLIDER, *((row, col + 100) for row, col in GLIDER)], shape=(10**9, 2 * 10**9))
    first, second = u.events(10**12)
    assert (first.generation, first.row, first.parts) == (4 * 10**9 - 11, 10**9 - 1, ("xq4_153", "wall"))
    assert (second.generation, second.col - first.col, u.generation) == (first.generation, 100, 0)
    assert (u.events(), u.events(10**12, limit=1), u.events(10**12, limit=0)) == ([], [first], [])


def test_a_failed_call_changes_nothing() -> None:
    u = Universe.soup((500, 500))
    with pytest.raises(MemoryError, match="the memory limit is"):
        u.advance(100, memory=10_000)
    assert u == Universe.soup((500, 500))
    with pytest.raises(ValueError, match="the dense engine needs a finite grid"):
        Universe(GLIDER, engine="dense").advance()


def test_a_vast_pattern_is_never_expanded() -> None:
    u = vast()
    assert (u.population, u.to_array((0, 0, 15, 15)).sum()) == (4 << 48, 16)
    assert pickle.loads(pickle.dumps(u)) == vast()
    for listing in (u.cells, u.to_array, Universe(shape=(2**62, 2**62)).to_array):
        with pytest.raises(MemoryError, match="a small window"):
            listing()


class Named(Universe):
    names: list[str]


@pytest.mark.parametrize(
    "duplicate", [Universe.copy, copy.copy, copy.deepcopy, lambda u: pickle.loads(pickle.dumps(u))]
)
def test_copies_are_equal_and_independent(duplicate: Callable[[Named], Named]) -> None:
    u = Named(GLIDER, shape=(2**40, 2**63 - 1), topology="torus", rule="B36/S23", engine="tiles")
    u.names = ["glider"]
    u.advance(3)
    twin = duplicate(u)
    assert (type(twin), twin.names, twin) == (Named, ["glider"], u)
    twin.advance()
    assert (u.generation, twin.generation, twin == u) == (3, 4, False)


def test_equality_sees_all_but_the_options() -> None:
    u = Universe(GLIDER, shape=(3, 3))
    assert u == Universe.from_array(u.to_array(), engine="naive", threads=1)
    assert u not in (
        Universe(GLIDER),
        Universe(GLIDER[1:], shape=(3, 3)),
        Universe(GLIDER, rule="B3/S2:P3"),
        GLIDER,
    )
    with pytest.raises(TypeError, match="unhashable"):
        hash(u)
