"""Programs written against release 0.1.0 keep working, and what it pickled opens whole.

These tests pass on that release too. Add to them, but never adapt one to a change. The wording of messages is
not promised.
"""

import copy
import dataclasses
import io
import pickle
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import lifewarp
from lifewarp import BoundingBox, Image, Settled, Universe, step

GLIDER = [[0, 1], [1, 2], [2, 0], [2, 1], [2, 2]]
BITMAP = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
SOUP = [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1]]
JOB = "4 4\n3\n0 2\n1 1\n2 2\n7\n"
PAIRS = "0 1\n1 2\n2 0\n2 1\n2 2\n"
FLYING = Settled(
    lifespan=0, period=4, displacement=(1, 1), population=5, census={"xq4_153": 1}, wall_census={}
)

# Every way to make a universe, with each of its own arguments by name.
MAKERS: dict[str, Callable[..., Universe]] = {
    "init": lambda **options: Universe(cells=GLIDER, shape=(3, 3), **options),
    "from_array": lambda **options: Universe.from_array(array=BITMAP, **options),
    "soup": lambda **options: Universe.soup(shape=(3, 3), density=0.5, seed=7, **options),
    "load": lambda **options: Universe.load(file=io.StringIO(PAIRS), format="pairs", shape=(3, 3), **options),
    "from_string": lambda **options: Universe.from_string(
        text=PAIRS, format="pairs", shape=(3, 3), **options
    ),
}


def glider_at(top: int, left: int) -> list[list[int]]:
    return [[top + row, left + col] for row, col in GLIDER]


def state(universe: Universe) -> tuple[Any, ...]:
    return universe.shape, universe.topology, universe.rule, universe.generation, universe.cells().tolist()


def test_the_package_has_its_names() -> None:
    assert {"BoundingBox", "Image", "Settled", "Universe", "__version__", "step"} <= set(lifewarp.__all__)
    assert tuple(map(int, lifewarp.__version__.split(".")[:2])) >= (0, 1)


def test_step() -> None:
    row = np.array([[0, 0, 0], [1, 1, 1], [0, 0, 0]], np.float32)
    assert step(row).dtype == np.float32
    assert step(row).tolist() == row.T.tolist()
    assert step([row, row.T], 2).tolist() == [row.tolist(), row.T.tolist()]
    full = step(array=row, steps=1, rule="B3/S23", topology="torus", engine="dense", threads=1, memory=2**26)
    assert full.tolist() == [[1, 1, 1]] * 3
    assert step(row, rule="B/S2").tolist() == [[0, 0, 0], [0, 1, 0], [0, 0, 0]]
    with pytest.raises(ValueError, match=r"."):
        step(row[0])
    with pytest.raises(MemoryError):
        step(row, memory=1)


@pytest.mark.parametrize("maker", MAKERS)
def test_every_maker_takes_the_options(maker: str) -> None:
    make, cells = MAKERS[maker], SOUP if maker == "soup" else GLIDER
    assert state(make()) == ((3, 3), "walled", "B3/S23", 0, cells)
    universe = make(rule="B36/S23", topology="torus", engine="hashlife", threads=1, memory=2**26)
    assert state(universe) == ((3, 3), "torus", "B36/S23", 0, cells)
    # HashLife takes no torus of this size.
    with pytest.raises(ValueError, match=r"."):
        universe.advance()
    with pytest.raises(MemoryError):
        make(engine="tiles", memory=1).advance()


def test_the_defaults_of_the_makers() -> None:
    assert state(Universe()) == (None, "infinite", "B3/S23", 0, [])
    assert Universe(GLIDER) == Universe(np.array(GLIDER)) == Universe.from_string(b"bo$2bo$3o!")
    assert Universe.from_array(BITMAP) == Universe(GLIDER, shape=(3, 3))
    assert Universe.soup((9, 9)) == Universe.soup((9, 9), 0.5, seed=0)
    assert Universe(rule="B3/S23:T20,10").shape == (10, 20)
    with pytest.raises(ValueError, match=r"."):
        Universe(GLIDER, shape=(2, 2))


def test_a_subclass_is_made_and_copied_as_itself() -> None:
    class Mine(Universe):
        pass

    made = [Mine.from_array(BITMAP), Mine.soup((3, 3)), Mine.from_string(JOB), Mine.load(io.StringIO(JOB))]
    assert {type(universe) for universe in [*made, Mine().copy()]} == {Mine}


def test_the_properties() -> None:
    job = Universe.from_string(JOB)
    assert (job.shape, job.topology, job.rule) == ((4, 4), "walled", "B3/S23")
    assert (job.generation, job.population, job.job_steps) == (0, 3, 7)
    assert isinstance(job.bounding_box, BoundingBox)
    assert job.bounding_box == (0, 1, 2, 2)
    assert (Universe().bounding_box, Universe().job_steps) == (None, None)


def test_a_bounding_box_is_a_named_tuple() -> None:
    box = BoundingBox(min_row=1, min_col=2, max_row=3, max_col=4)
    assert (box.min_row, box.min_col, box.max_row, box.max_col) == tuple(box) == (1, 2, 3, 4)
    assert {box} == {BoundingBox(1, 2, 3, 4)}
    assert box._replace(max_col=5)._asdict() == {"min_row": 1, "min_col": 2, "max_row": 3, "max_col": 5}


@pytest.mark.parametrize("engine", ["auto", "naive", "count", "tiles", "dense", "hashlife"])
def test_advance(engine: str) -> None:
    universe = Universe(GLIDER, shape=(16, 16))
    universe.advance()
    universe.advance(3)
    universe.advance(steps=4, engine=engine, threads=2, memory=2**26)
    with pytest.raises(MemoryError):
        universe.advance(memory=1)
    with pytest.raises(ValueError, match=r"."):
        universe.advance(-1)
    assert (universe.generation, universe.cells().tolist()) == (8, glider_at(2, 2))


def test_cells_are_edited_and_looked_at() -> None:
    universe = Universe()
    universe.set_cells([(0, 0), (0, 1), (5, -5)])
    universe.set_cells([(0, 0)], False)
    universe.set_cells(cells=[(7, 7)], alive=True)
    assert universe.cells().dtype == np.int64
    assert universe.cells().tolist() == [[0, 1], [5, -5], [7, 7]]
    assert (5, -5) in universe
    assert (-5, 5) not in universe


def test_arrays() -> None:
    universe = Universe(GLIDER)
    for array in [universe.to_array(), np.asarray(universe), universe.to_array(universe.bounding_box)]:
        assert (array.dtype, array.tolist()) == (np.dtype(np.uint8), BITMAP)
    window = universe.to_array(window=(1, 1, 2, 3), dtype=bool)
    assert (window.dtype, window.tolist()) == (np.dtype(bool), [[0, 1, 0], [1, 1, 0]])
    assert universe.__array__(dtype=np.int32, copy=True).dtype == np.int32
    with pytest.raises(ValueError, match=r"."):
        universe.__array__(copy=False)


def test_settle() -> None:
    settled = Universe(GLIDER).settle()
    assert settled == FLYING == Universe(GLIDER).settle(100)
    assert (settled.lifespan, settled.period, settled.displacement, settled.population) == (0, 4, (1, 1), 5)
    assert (settled.census, settled.wall_census) == ({"xq4_153": 1}, {})
    assert dataclasses.replace(settled, period=8) != settled
    assert "xq4_153" in repr(settled)
    assert Universe(GLIDER, shape=(9, 9)).settle(max_steps=3) is None


def test_render(tmp_path: Path) -> None:
    universe = Universe(GLIDER)
    png = universe.render(
        file=tmp_path / "a.png", window=(0, 0, 3, 3), size=(80, 60), cell_size=12, neighbour_counts=True
    )
    assert isinstance(png, Image)
    assert isinstance(png, bytes)
    assert png == png._repr_png_() == (tmp_path / "a.png").read_bytes()
    assert (png[:4], struct.unpack(">II", png[16:24]), png._repr_html_()) == (b"\x89PNG", (80, 60), None)
    assert "PNG" in repr(png)
    assert universe._repr_png_().startswith(b"\x89PNG")

    out = io.BytesIO()
    gif = universe.render(out, format="gif", steps=8, every=4, delay=0.25, size=(40, 40))
    assert (gif[:6], gif, gif._repr_png_()) == (b"GIF89a", out.getvalue(), None)
    assert "image/gif" in str(gif._repr_html_())
    assert universe.render(steps=8, every=4, delay=0.25, size=(40, 40)) == gif
    assert universe.generation == 0


def test_files(tmp_path: Path) -> None:
    universe = Universe(GLIDER, shape=(8, 9), topology="torus", rule="B36/S23")
    universe.advance(4)
    for name in ["a.rle", "a.mc.gz", "a.checkpoint"]:
        universe.save(tmp_path / name)
        assert Universe.load(str(tmp_path / name)) == universe
    out = io.StringIO()
    universe.save(file=out, format="population")
    assert out.getvalue() == universe.to_string("population") == "5\n"
    assert universe.to_string() == universe.to_string(format="rle") == (tmp_path / "a.rle").read_text()
    with pytest.raises(FileNotFoundError):
        Universe.load(tmp_path / "missing.rle")
    with pytest.raises(ValueError, match=r"."):
        universe.to_string("job")
    with pytest.warns(UserWarning, match=r"."):
        assert Universe.from_string(JOB, shape=(2, 3)).population == 2


def test_copies_are_equal_and_independent() -> None:
    universe = Universe(GLIDER)
    for twin in [
        universe.copy(),
        copy.copy(universe),
        copy.deepcopy(universe),
        pickle.loads(pickle.dumps(universe)),
    ]:
        assert twin == universe
        twin.advance(4)
        assert twin != universe
        assert (twin.cells().tolist(), universe.cells().tolist()) == (glider_at(1, 1), GLIDER)
    assert universe != "a glider"
    assert "Universe" in repr(universe)


def test_what_the_release_pickled_opens_whole() -> None:
    stored = pickle.loads(Path(__file__).with_name("release-0.1.0.pickle").read_bytes())
    assert list(map(type, stored)) == [Universe, Universe, BoundingBox, Settled, Image]
    glider, job, box, settled, image = stored

    assert state(glider) == ((8, 9), "torus", "B36/S23", 4, glider_at(1, 1))
    assert (glider.job_steps, glider.note) == (None, "an attribute of the user's")
    # It was made with `engine="hashlife"`, which takes no torus of this size.
    with pytest.raises(ValueError, match=r"."):
        glider.advance(4)
    glider.advance(4, engine="auto")
    assert glider.cells().tolist() == glider_at(2, 2)

    assert (job, job.job_steps) == (Universe.from_string(JOB), 7)
    assert (box, settled) == ((1, 1, 3, 3), FLYING)
    assert (image[:4], image[-8:-4], len(image)) == (b"\x89PNG", b"IEND", 305)
