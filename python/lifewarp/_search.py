"""The search of Catagolue's soups."""

import os
from typing import SupportsIndex

from . import _arguments, _native
from ._results import Census, Haul, LongLived, Unsettled


def search(
    root: str,
    soups: SupportsIndex,
    *,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    max_steps: SupportsIndex = 10**6,
    checkpoint: str | os.PathLike[str] | None = None,
    checkpoint_every: float = 600,
    engine: str = "auto",
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | None = None,
) -> Haul:
    """Settles Catagolue's soups 0 to `soups` - 1 on the infinite plane, and sums them up.

    >>> search("benchseed", 1000).longest[0]
    LongLived(soup=401, lifespan=8670)

    Args:
        root: Soup i is `Universe.catagolue_soup(root + str(i))`.
        soups: How many to settle.
        symmetry: One of Catagolue's, such as "C1", "C2_4", "D2_+1", "D8_1" or "8x32".
        rule: Any rule without B0.
        max_steps: The most steps for a soup to settle in.
        checkpoint: A file to save to on the way, on Ctrl-C and at the end. The same search resumes from it,
            even with more soups. The command reads and writes the same file.
        checkpoint_every: The seconds between saves.
        engine: As for `Universe`. Only "auto" steps soups side by side.
        threads: As for `Universe`.
        memory: As for `Universe`.

    Raises:
        ValueError: An argument is malformed, or the checkpoint is damaged or of another search.
        OSError: The checkpoint cannot be read or written, or is in use.
    """
    if not checkpoint_every >= 0:
        raise ValueError(f"checkpoint_every must be 0 or more seconds, found {checkpoint_every}")
    fields = _native.search(
        (
            _arguments.text(root, "a root"),
            _arguments.text(symmetry, "a symmetry"),
            _arguments.text(rule, "a rule"),
        ),
        (
            _arguments.integer(soups, "soups", _arguments.SEED),
            _arguments.integer(max_steps, "max_steps", _arguments.STEPS),
        ),
        None if checkpoint is None else (os.fsdecode(checkpoint), checkpoint_every),
        _arguments.resources(engine, threads, memory),
    )
    fields["longest"] = [LongLived(*soup) for soup in fields["longest"]]
    fields["unsettled"] = [Unsettled(*soup) for soup in fields["unsettled"]]
    return Haul(root=root, **Census._within(fields))
