"""The GIL, Ctrl-C, threads and `fork`."""

import _thread
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from reference import GLIDER, assert_same, soup

from lifewarp import Universe, search, step, trajectory

# This rule never calms down, so no engine can skip to the end.
CHAOS = "B34/S34"
FOREVER = 10**30


def interrupt(call: Callable[[], object]) -> None:
    """The timer is a Python thread, so it can fire only if `call` releases the GIL."""
    # A shell's background job starts with the signal ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, _thread.interrupt_main)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)


@pytest.mark.parametrize("engine", ["auto", "naive", "count", "tiles", "dense", "hashlife"])
def test_ctrl_c_stops_a_run_and_leaves_the_universe(engine: str) -> None:
    u = Universe.soup((128, 128), rule=CHAOS, engine=engine)
    interrupt(lambda: u.advance(FOREVER))
    assert u == Universe.soup((128, 128), rule=CHAOS)
    u.advance(2)
    assert u.generation == 2


@pytest.mark.parametrize(("count", "steps"), [(1, FOREVER), (3, FOREVER), (3000, 50_000)])
def test_ctrl_c_stops_a_batch(count: int, steps: int) -> None:
    grids = soup(count, 100, 100)
    interrupt(lambda: step(grids, steps, rule=CHAOS, threads=2))


def test_ctrl_c_stops_stacks_and_trajectories() -> None:
    boards = soup(600, 16, 16)
    interrupt(lambda: step(boards, FOREVER, rule=CHAOS, topology="torus", threads=2))
    interrupt(lambda: trajectory(boards, 10**7, 10**5, rule=CHAOS, topology="torus", threads=1))


def test_ctrl_c_stops_settling_tracing_and_animating() -> None:
    u = Universe.soup((128, 128), rule=CHAOS)
    interrupt(lambda: u.trace(10**7, 10))
    interrupt(lambda: u.settle(FOREVER))
    interrupt(lambda: u.render(steps=FOREVER))


def test_ctrl_c_stops_a_search_for_a_shape() -> None:
    full = Universe.soup((2000, 2000), 1)
    interrupt(lambda: full.count(full.cropped((0, 0, 999, 999))))


def test_ctrl_c_stops_a_save_and_leaves_no_file(tmp_path: Path) -> None:
    interrupt(lambda: Universe.soup((90_000, 90_000)).save(tmp_path / "soup.txt.gz"))
    assert not list(tmp_path.iterdir())


def test_threads_that_advance_one_universe_lose_no_step() -> None:
    u, expected = Universe(GLIDER), Universe(GLIDER)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(u.advance, [3] * 100))
    expected.advance(300)
    assert u == expected


def later(u: Universe) -> Universe:
    twin = u.copy()
    twin.advance(16)
    return twin


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_fork_works_though_its_parent_has_used_threads() -> None:
    u, grids = Universe.soup((2048, 2048), engine="dense", threads=2), soup(2000, 16, 16)
    expected = later(u), step(grids)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(later, [u]).get(60) == expected[0]
        assert_same(pool.apply_async(step, [grids]).get(60), expected[1])
    assert later(u) == expected[0]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_fork_does_not_use_the_engines_that_its_parent_kept() -> None:
    u = Universe.soup((2048, 2048), engine="dense", threads=2)
    u.advance(16)
    child = multiprocessing.get_context("fork").Process(target=u.advance, args=[16], daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize(
    ("rule", "topology", "shape", "window"),
    [
        ("B2-a/S12:K8*+1,6", "klein-bottle", (6, 8), (6, 8)),
        ("B02/S34H:S7", "sphere", (7, 7), (7, 7)),
        ("MAPAAD//w:T0,6", "tube", None, (6, 2)),
    ],
)
def test_any_rule_and_grid_is_described_and_pickled(
    rule: str, topology: str, shape: tuple[int, int] | None, window: tuple[int, int]
) -> None:
    universe = Universe([(1, 2), (2, 3)], rule=rule)
    assert (universe.rule_with_grid, universe.topology, universe.shape) == (rule, topology, shape)
    assert universe.to_array().shape == window
    universe.advance(5)
    assert pickle.loads(pickle.dumps(universe)) == universe == Universe.from_string(universe.to_string())


def test_an_interrupted_search_is_saved(tmp_path: Path) -> None:
    interrupt(lambda: search("a", 10**18, checkpoint=tmp_path / "c"))
    assert (tmp_path / "c").read_text().startswith("lifewarp search checkpoint")
