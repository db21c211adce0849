"""`identify` and `search`."""

import pickle
from collections import Counter
from pathlib import Path

import pytest

from lifewarp import Universe, Unsettled, search

GUN = Path(__file__).parents[2] / "examples" / "gun.rle"


def test_identify_has_the_fields_of_the_command() -> None:
    gun = Universe.load(GUN).identify()
    assert (gun.kind, gun.from_, gun.period, gun.emits, gun.apgcode) == ("gun", 0, 30, {"xq4_153": 1}, None)
    toad = Universe.from_string("b3o$3o!").identify()
    assert (toad.name, toad.population, toad.heat, toad.volatility) == ("toad", (6, 6), 8, 0.8)
    assert Universe.from_string("b2o$2o$bo!").identify(10).bound == 10
    assert pickle.loads(pickle.dumps(gun)) == gun


def test_a_search_sums_up_its_soups() -> None:
    haul = search("k_", 50, symmetry="c2_4", rule="b3s238", threads=2)
    soups = [Universe.catagolue_soup(f"k_{soup}", "C2_4", rule="B3/S238") for soup in range(50)]
    settled = [found for soup in soups if (found := soup.settle())]
    assert (haul.root, haul.symmetry, haul.rule, haul.soups) == ("k_", "C2_4", "B3/S238", 50)
    assert haul.census == sum((Counter(own.census) for own in settled), Counter())
    assert haul.samples["xs4_252"] == [soup for soup in range(50) if "xs4_252" in settled[soup].census][:10]
    assert [own.lifespan for own in haul.longest] == sorted(own.lifespan for own in settled)[:-11:-1]
    assert pickle.loads(pickle.dumps(haul)) == haul
    assert search("benchseed19476", 9).unsettled == [Unsettled(8, "puffer")]


def test_a_search_resumes_from_its_checkpoint(tmp_path: Path) -> None:
    search("a", 20, checkpoint=tmp_path / "c")
    assert search("a", 40, checkpoint=tmp_path / "c") == search("a", 40)
    with pytest.raises(ValueError, match="has 40 soups"):
        search("a", 20, checkpoint=tmp_path / "c")
    with pytest.raises(ValueError, match="another search"):
        search("b", 60, checkpoint=tmp_path / "c")


def test_bad_arguments_are_named() -> None:
    with pytest.raises(TypeError, match="a root must be a str"):
        search(7, 1)  # type: ignore[arg-type]
    with pytest.raises(ValueError, match="soups must be from 0"):
        search("a", -1)
    with pytest.raises(ValueError, match="expected a symmetry"):
        search("a", 1, symmetry="C3")
    with pytest.raises(ValueError, match="B0"):
        search("a", 1, rule="B0/S8")
