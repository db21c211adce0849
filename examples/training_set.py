"""A training set of boards, each with the next, in pairs.npz. The first few are drawn in pairs.png."""

import argparse

import numpy as np

import lifewarp

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--pairs", type=int, default=10**5)
count = parser.parse_args().pairs

rng = np.random.default_rng(0)
noise = rng.integers(0, 256, (count, 32, 32), np.uint8)
soups = noise < rng.integers(25, 180, (count, 1, 1), np.uint8)  # Each has its own density, from 10% to 70%.
# After five steps a board looks like Life and not like noise.
before, after = lifewarp.trajectory(lifewarp.step(soups, 5), 1)
np.savez("pairs.npz", before=np.packbits(before, axis=-1), after=np.packbits(after, axis=-1))
print(f"{len(before)} pairs, in which {np.mean(before != after):.0%} of the cells change.")

framed = np.pad([before[:6], after[:6]], [(0, 0), (0, 0), (3, 3), (3, 3)])
lifewarp.Universe.from_array(np.block([list(row) for row in framed])).render("pairs.png", cell_size=4)
