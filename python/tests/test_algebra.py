"""Moving, combining and searching universes, against NumPy and sets."""

import operator
from collections.abc import Callable

import numpy as np
import pytest
from reference import GLIDER, assert_same, soup
from scipy import ndimage

from lifewarp import Universe, pattern, pattern_names

SHAPES = [(1, 1), (3, 70), (8, 8), (17, 9), (64, 65), (130, 63)]


def cells(u: Universe) -> set[tuple[int, int]]:
    return {(row, col) for row, col in u.cells().tolist()}


@pytest.mark.parametrize("shape", SHAPES)
def test_turns_and_flips_are_numpys(shape: tuple[int, int]) -> None:
    board = soup(*shape) | (shape == (1, 1))
    on_grid = Universe.from_array(board)
    for u in [on_grid, on_grid.with_grid(None)]:
        for turns in range(-5, 6):
            assert_same(u.rotated(turns).to_array(), np.rot90(u.to_array(), turns))
        for axis in [0, 1, -1, -2, None, (0, 1), ()]:
            assert_same(u.flipped(axis).to_array(), np.flip(u.to_array(), axis))
        assert_same(u.transposed().to_array(), u.to_array().T)
    assert on_grid == Universe.from_array(board)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shift_on_a_torus_is_a_roll(shape: tuple[int, int]) -> None:
    u = Universe.from_array(soup(*shape), topology="torus")
    for rows, cols in np.random.default_rng(1).integers(-(10**12), 10**12, (5, 2)):
        assert_same(u.shifted(rows, cols).to_array(), np.roll(soup(*shape), (rows, cols), (0, 1)))


@pytest.mark.parametrize("gate", [operator.or_, operator.and_, operator.xor, operator.sub])
def test_the_operators_are_those_of_sets(gate: Callable[[object, object], Universe]) -> None:
    a, b = (
        Universe.soup((40, 70), seed=seed, topology="infinite").shifted(-9 * seed, 3 * seed)
        for seed in (1, 2)
    )
    a.advance(3)
    assert cells(gate(a, b)) == gate(cells(a), cells(b))
    assert (gate(a, b).generation, gate(b, a).generation) == (3, 0)
    with pytest.raises(TypeError):
        gate(a, cells(b))
    with pytest.raises(ValueError, match="one rule and grid"):
        gate(a, b.with_rule("B36/S23"))


def test_components_that_touch_are_scipys_labels() -> None:
    board = soup(50, 70) & soup(50, 70, seed=1)
    labels, count = ndimage.label(board, np.ones((3, 3)))
    found = [part.to_array() for part in Universe.from_array(board).components(1)]
    assert_same(np.array(found, bool), np.array([labels == label + 1 for label in range(count)]))


def test_objects_are_found_and_removed() -> None:
    ship, block = pattern("lwss").rotated(), pattern("block")
    scene = ship.shifted(5, 5) | block.shifted(-(10**15), 7) | block.shifted(40, 40) | block.shifted(40, 42)
    assert [part.population for part in scene.components()] == [4, 9, 8]
    assert (scene.find(block).tolist(), scene.count(block)) == ([[-(10**15), 7]], 1)
    assert scene.find(block, window=(0, 0, 99, 99)).shape == (0, 2)
    (place,) = scene.find(ship)
    assert (scene - ship.shifted(*place)).population == 12
    assert cells(scene.cropped((41, 0, 41, 40))) == {(41, 40)}


def test_a_trillion_cells_are_never_listed() -> None:
    gun = pattern("gosper glider gun")
    gun.advance(6 * 10**12)
    turned = gun.rotated().shifted(7, -13)
    assert turned.population == gun.population > 10**12
    assert (turned.shifted(-7, 13).rotated(-1) ^ gun).population == 0
    glider = gun.cropped((1000, 0, 1030, 2000)).components()[1]
    assert gun.count(glider) == 10**11
    with pytest.raises(MemoryError):
        gun.components()
    with pytest.raises(MemoryError):
        gun.find(glider)


def test_what_is_made_keeps_its_class_options_and_rule() -> None:
    class Mine(Universe):
        pass

    u = Mine(GLIDER, rule="B36/S23:T9,7", engine="hashlife")
    for made in [u.shifted(1, 1), u.rotated(), u | u, u.components()[0], u.with_grid((7, 9), "torus")]:
        assert (type(made), made.rule, made.topology) == (Mine, "B36/S23", "torus")
        with pytest.raises(ValueError, match="powers of two"):
            made.advance()
    assert u.with_rule("B3/S23").rule_with_grid == "B3/S23:T9,7"
    assert u.with_rule("B3/S23:P5,4").shape == (4, 5)


def test_named_patterns_take_the_usual_options() -> None:
    assert pattern("Glider") == Universe(GLIDER)
    assert pattern("block", shape=(10, 20), topology="torus", rule="B36/S23").bounding_box == (4, 9, 5, 10)
    assert all(pattern(name).population > 0 for name in pattern_names())


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda u: u.shifted(2, 0), ValueError, "rows 2 to 4 and columns 0 to 2, beyond the 4x4 grid"),
        (lambda u: u.moved_to(-1, 0), ValueError, "beyond the 4x4 grid"),
        (lambda u: u.with_grid(None).shifted(2**63 - 1, 0), ValueError, "64-bit"),
        (lambda u: u.with_grid((2, 2)), ValueError, "outside the 2x2 grid"),
        (lambda u: u.shifted(0.5, 0), TypeError, "rows must be an integer"),
        (lambda u: u.flipped(2), ValueError, "out of bounds"),
        (lambda u: u.cropped((3, 0, 1, 1)), ValueError, "a window must be"),
        (lambda u: u.components(9), ValueError, "1 to 8"),
        (lambda u: u.find(Universe()), ValueError, "no live cell"),
        (lambda u: u.find(GLIDER), TypeError, "expected a Universe"),
        (lambda u: pattern("gospar gun"), ValueError, 'did you mean "Gosper glider gun"'),
        (lambda u: pattern("pulsar", shape=(9, 9)), ValueError, "does not fit"),
    ],
)
def test_bad_arguments_are_named(
    call: Callable[[Universe], object], error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        call(Universe(GLIDER, shape=(4, 4)))
