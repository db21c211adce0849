"""Loading and saving, beside the command that the wheel installs."""

import gzip
import io
import os
import shutil
import subprocess
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from reference import GLIDER

import lifewarp
from lifewarp import Universe

JOB = "4 4\n3\n0 2\n1 1\n2 2\n1\n"


def command(*arguments: str | Path, stdin: str = "") -> subprocess.CompletedProcess[bytes]:
    program = shutil.which("lifewarp", path=sysconfig.get_path("scripts"))
    assert program, "the command is not installed beside this Python"
    assert not Path(program).read_bytes().startswith(b"#!")
    return subprocess.run([program, *arguments], input=stdin.encode(), capture_output=True, check=False)


def test_the_wheel_installs_the_command() -> None:
    assert command(stdin=JOB).stdout == b"1 1\n1 2\n"
    assert command("--version").stdout.split() == [b"lifewarp", lifewarp.__version__.encode()]


@pytest.mark.parametrize(
    "name", ["a.rle", "a.MC", "a.cells", "a.lif", "a.life", "a.pbm", "a.txt", "a.rle.gz", "a.gz"]
)
def test_a_name_chooses_the_format_as_for_the_command(name: str, tmp_path: Path) -> None:
    u = Universe.soup((20, 30), seed=3)
    u.advance(7)
    u.save(tmp_path / name)
    command("--soup=0.5", "--seed=3", "--grid=20x30", "-n7", "-o", tmp_path / f"b{name}")
    ours, theirs = ((tmp_path / file).read_bytes() for file in (name, f"b{name}"))
    assert gzip.decompress(ours) == gzip.decompress(theirs) if name.endswith(".gz") else ours == theirs


@pytest.mark.parametrize("format", ["job", "pairs", "rle", "mc", "plaintext", "life106", "pbm", "checkpoint"])
def test_every_format_reads_back(format: str, tmp_path: Path) -> None:
    u, path = Universe(GLIDER, shape=(3, 3)), str(tmp_path / "glider.gz")
    u.save(path, format=format)
    assert Universe.load(path, format=format, shape=(3, 3)) == u


def test_a_checkpoint_is_chosen_by_its_name(tmp_path: Path) -> None:
    u = Universe(GLIDER, shape=(2**50, 9), topology="torus")
    u.save(tmp_path / "a.checkpoint")
    assert Universe.load(tmp_path / "a.checkpoint") == u


def test_file_objects_and_strings_serve(tmp_path: Path) -> None:
    u, path = Universe.soup((700, 700)), tmp_path / "soup.rle"
    for mode, buffering in [("w", -1), ("wb", -1), ("wb", 0)]:
        with path.open(mode, buffering) as file:
            u.save(file)
            assert not file.closed
        with path.open(mode.replace("w", "r")) as file:
            assert Universe.load(file) == u
    assert Universe.from_string(u.to_string("job")) == Universe.from_string(u.to_string().encode()) == u
    assert u.to_string("population") == f"{u.population}\n"
    assert Universe.from_string("xq4_153", rule="B36/S23", shape=(8, 8), topology="torus").population == 5


def test_a_job_tells_its_steps_and_its_warnings() -> None:
    with pytest.warns(UserWarning, match="outside") as caught:
        u = Universe.from_string(JOB.replace("2 2", "9 9"))
    assert (u.job_steps, u.generation, u.population, caught[0].filename) == (1, 0, 2, __file__)
    assert Universe(GLIDER).job_steps is None


def test_errors_have_the_commands_words(tmp_path: Path) -> None:
    path = tmp_path / "job.txt"
    path.write_text(JOB.replace("1 1", "1 x"))
    with pytest.raises(ValueError, match="line 4") as caught:
        Universe.load(path)
    assert command(path).stderr.decode().strip() == f"lifewarp: error: {caught.value}"
    with pytest.raises(FileNotFoundError, match="absent"):
        Universe.load(tmp_path / "absent")
    with pytest.raises(FileNotFoundError, match=r"a\.rle"):
        Universe().save(tmp_path / "absent" / "a.rle")
    for refused in (
        lambda: Universe().to_string("pbm"),
        lambda: Universe().save(io.StringIO(), format="pbm"),
    ):
        with pytest.raises(ValueError, match="binary"):
            refused()


def test_a_failed_save_leaves_the_old_file(tmp_path: Path) -> None:
    path = tmp_path / "old"
    path.write_text("old")
    for format, message in [
        ("job", "cannot hold the infinite plane"),
        ("pbm", "cannot hold"),
        ("png", "a format"),
    ]:
        with pytest.raises(ValueError, match=message):
            Universe([(0, 0), (2**40, 2**40)]).save(path, format=format)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.skipif(os.name == "nt", reason="links and modes are POSIX's")
def test_saving_keeps_links_and_permissions(tmp_path: Path) -> None:
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    Universe([(1, 2)]).save(link)
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, "1 2\n", 0o600)


@pytest.mark.parametrize(
    ("name", "options", "arguments"),
    [
        ("a.png", {}, ""),
        (
            "a.PNG",
            {"steps": 3, "size": (90, 60), "window": (-1, 0, 5, 9)},
            "-n3 --size=90x60 --window=-1,0,5,9",
        ),
        ("a.png", {"cell_size": 20, "neighbour_counts": True}, "--cell-size=20 --neighbour-counts"),
        (
            "a.gif",
            {"steps": 9, "every": 4, "delay": 0.05, "cell_size": 3},
            "-n9 --every=4 --delay=50ms --cell-size=3",
        ),
        ("a.gif", {"steps": 250, "size": (32, 32)}, "-n250 --size=32"),
    ],
)
def test_pictures_are_the_commands(
    name: str, options: dict[str, Any], arguments: str, tmp_path: Path
) -> None:
    u = Universe(GLIDER)
    image = u.render(tmp_path / name, **options)
    command("render", "-o", tmp_path / f"b{name}", *arguments.split(), stdin=u.to_string())
    assert image == (tmp_path / name).read_bytes() == (tmp_path / f"b{name}").read_bytes()
    assert u.generation == 0


def test_notebooks_get_pictures() -> None:
    u = Universe(GLIDER)
    assert u._repr_png_().startswith(b"\x89PNG")
    assert Universe(shape=(0, 0))._repr_png_().startswith(b"\x89PNG")
    still, film = u.render(cell_size=2), u.render(steps=4, cell_size=2)
    assert (still._repr_png_(), still._repr_html_(), film._repr_png_()) == (still, None, None)
    assert str(film._repr_html_()).startswith('<img src="data:image/gif;base64,R0lGOD')
    assert repr(film) == f"<Image: GIF, {len(film)} bytes>"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"file": "a.jpg"}, "ends in .png or .gif"),
        ({"size": (0, 5)}, "width of a size must be from 1 to 16384"),
        ({"steps": 10**6, "every": 1}, "at most 100000 frames"),
        ({"steps": 1, "delay": 100_000}, "delay must be"),
        ({"every": 2}, "for a GIF"),
    ],
)
def test_a_picture_that_cannot_be_is_refused(options: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        Universe(GLIDER).render(**options)


def test_a_files_own_exception_is_raised() -> None:
    closed = io.BytesIO()
    closed.close()
    with pytest.raises(ValueError, match="closed file"):
        Universe.soup((2000, 2000)).save(closed)


def test_a_way_out_is_given_in_pythons_own_arguments() -> None:
    tall = "x = 1, y = 9\no8$o!"
    refusals: list[tuple[Callable[[], object], str]] = [
        (lambda: Universe.from_string(tall, topology="torus"), r"pass shape=\(rows, cols\)"),
        (lambda: Universe.from_string(tall, shape=(4, 4)), "pass a larger shape"),
        (lambda: Universe.from_string("1 1\n1 2\n"), 'pass format="pairs"'),
        (lambda: Universe().to_string("job"), 'pass format="rle"'),
    ]
    for refused, hint in refusals:
        with pytest.raises(ValueError, match=f"{hint}$"):
            refused()


def test_boards_are_read_and_written() -> None:
    board = Universe.from_string("XOX\nXXO\nOOO\n", alive="O")
    assert board == Universe(GLIDER, shape=(3, 3)) == Universe.from_string(board.to_string("csv"))
    assert (board.to_string("board"), board.to_string("apgcode")) == (".#.\n..#\n###\n", "xq4_153\n")
    with pytest.raises(ValueError, match="alive=SYMBOL"):
        Universe.from_string("XOX\nXXO\nOOO\n")


def test_a_job_needs_no_step_count() -> None:
    job = Universe.from_string(JOB.removesuffix("1\n"))
    assert (job, job.job_steps) == (Universe.from_string(JOB), None)


def test_the_name_of_a_picture_never_gets_text(tmp_path: Path) -> None:
    glider = Universe(GLIDER)
    glider.save(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ValueError, match="the name of a picture"):
        glider.save(tmp_path / "b.gif", format="rle")
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]
