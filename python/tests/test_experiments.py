"""Stacks of boards, trajectories, traces, and how results show themselves."""

import copy
import json
import pickle
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from reference import assert_same, soup, stepped

from lifewarp import Universe, pattern, search, step, trajectory


@pytest.mark.parametrize(
    "shape", [(2, 3, 5, 6), (1, 1, 1, 8, 9), (2, 0, 4, 4), (3, 7, 29, 5, 13), (513, 1, 1)]
)
@pytest.mark.parametrize("dtype", ["?", "u1", "f4", ">i2"])
def test_a_stack_has_any_leading_axes(shape: tuple[int, ...], dtype: str) -> None:
    boards = soup(*shape).astype(dtype)
    assert_same(step(boards, 3), stepped(boards, 3))
    view = np.moveaxis(boards, 0, -1)[::-1]
    assert_same(step(view, 2, rule="B0125/S23"), stepped(view, 2, birth="0125"))


def test_nan_is_refused_in_a_stack() -> None:
    boards = np.zeros((300, 5, 5))
    boards[299, 4, 4] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        step(boards)


@pytest.mark.parametrize("shape", [(9, 11), (3, 9, 11), (2, 300, 9, 11)])
@pytest.mark.parametrize(
    ("steps", "every", "times"),
    [(0, 1, [0]), (3, 1, [0, 1, 2, 3]), (7, 3, [0, 3, 6, 7]), (2, 10**30, [0, 2])],
)
def test_a_trajectory_has_both_ends(shape: tuple[int, ...], steps: int, every: int, times: list[int]) -> None:
    boards = np.asfortranarray(3 * soup(*shape))
    expected = np.array([stepped(boards, time, torus=True) for time in times])
    assert_same(trajectory(boards, steps, every, topology="torus", threads=3), expected)


def test_a_long_trajectory_of_a_tiny_board() -> None:
    blinker = np.array([[0, 0, 0], [1, 1, 1], [0, 0, 0]])
    assert_same(trajectory(blinker, 16_385), np.array([blinker, blinker.T] * 8193))


def test_a_trajectory_on_the_plane_remembers_what_has_left_the_window() -> None:
    expected = [step(soup(6, 6), time, topology="infinite") for time in range(21)]
    assert_same(trajectory(soup(6, 6), 20, topology="infinite"), np.array(expected))


def test_too_many_samples_are_refused() -> None:
    with pytest.raises(MemoryError, match="raise `every`"):
        trajectory(soup(3, 3), 10**30)
    with pytest.raises(MemoryError, match="raise `every`"):
        pattern("glider").trace(10**30)
    with pytest.raises(ValueError, match="every must be"):
        trajectory(soup(3, 3), 1, 0)


def test_a_trace_has_the_commands_columns() -> None:
    u = Universe([(0, 2), (1, 1), (2, 2)], shape=(4, 4))
    trace = u.trace(2)
    assert {name: column.tolist() for name, column in trace.items()} == {
        "generation": [0, 1, 2],
        "population": [3, 2, 0],
        "min_row": [0, 1, None],
        "min_col": [1, 1, None],
        "max_row": [2, 1, None],
        "max_col": [2, 2, None],
    }
    assert (u.generation, trace.population.dtype.name) == (0, "int64")
    assert pd.DataFrame(trace).isna().sum().tolist() == [0, 0, 1, 1, 1, 1]
    assert pickle.loads(pickle.dumps(copy.deepcopy(trace))).generation.tolist() == [0, 1, 2]


def test_a_trace_starts_late_and_counts_in_a_window() -> None:
    gun, start = pattern("gosper glider gun"), 30 * 10**11
    late = gun.trace(70, 30, start=start, window=(0, 0, 8, 35))
    assert (late.generation - start).tolist() == [0, 30, 60, 70]
    assert late.population.tolist() == gun.trace(70, 30, start=60, window=(0, 0, 8, 35)).population.tolist()
    assert gun.render(start=start, window=(0, 0, 8, 35)) == gun.render(
        steps=60, format="png", window=(0, 0, 8, 35)
    )
    gun.advance(5)
    with pytest.raises(ValueError, match="the present generation, 5"):
        gun.trace(1, start=4)


def test_a_trace_is_exact_beyond_64_bits() -> None:
    assert pattern("block").trace(2**100, 2**99).generation.tolist() == [0, 2**99, 2**100]
    branches = "".join(f"{level} {level - 3} {level - 3} {level - 3} {level - 3}\n" for level in range(4, 41))
    assert Universe.from_string("[M2]\n$.**$.**$\n" + branches).trace(0).population.tolist() == [4**38]


def test_a_census_is_a_dict_and_its_owner_a_table() -> None:
    settled, haul = pattern("r-pentomino").settle(), search("a", 3)
    assert settled is not None
    assert json.loads(json.dumps(settled.census)) == settled.census
    assert pd.DataFrame(settled.rows()).iloc[0].tolist() == ["xs4_33", "block", 8, 8 / 25]
    assert pd.DataFrame(haul).set_index("code")["count"].to_dict() == haul.census
    assert pd.DataFrame([settled, settled])["lifespan"].tolist() == [1103, 1103]
    assert pickle.loads(pickle.dumps(haul)) == haul


class Page(HTMLParser):
    def __init__(self, result: object) -> None:
        super().__init__()
        self.tags: list[str] = []
        self.texts: list[str] = []
        self.feed(result._repr_html_())  # type: ignore[attr-defined]

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.tags.append(tag)

    def handle_data(self, data: str) -> None:
        self.texts.append(data)


def test_results_show_themselves_in_a_notebook() -> None:
    loaf, haul = pattern("loaf"), search("<script>", 2)
    shown = [
        (loaf.identify(), "still life"),
        (pattern("gosper glider gun").identify(), "glider"),
        (loaf.settle(), "xs7_2596"),
        (haul.census, "block"),
        (haul, "<script>"),
        (pattern("diehard").trace(200), "201 rows"),
        (loaf.trace(0), "population"),
    ]
    for result, text in shown:
        page = Page(result)
        assert text in page.texts
        assert {"img", "table"} <= set(page.tags)
        assert "script" not in page.tags
