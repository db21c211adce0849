"""The density of the ash that soups leave, against the density that they start with. It needs Matplotlib."""

import argparse

import matplotlib.pyplot as plt
import numpy as np

import lifewarp

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--boards", type=int, default=256, help="for each density")
parser.add_argument("--side", type=int, default=64)
parser.add_argument("--steps", type=int, default=6000)
args = parser.parse_args()

densities = np.linspace(0, 1, 41)
noise = np.random.default_rng(0).random((args.boards, args.side, args.side), np.float32)
soups = noise < densities[:, None, None, None]  # Its axes are density, board, row and column.
ash = lifewarp.step(soups, args.steps, topology="torus").mean(axis=(2, 3))
print(f"A soup of 50% leaves {ash[densities == 0.5].mean():.1%} of the cells alive.")

figure, axes = plt.subplots(figsize=(7, 3.6), layout="constrained")
axes.fill_between(
    100 * densities, *100 * np.quantile(ash, [0.25, 0.75], axis=1), alpha=0.25, label="middle half"
)
axes.plot(100 * densities, 100 * ash.mean(axis=1), marker=".", label="mean")
axes.set(xlabel="starting density (%)", ylabel=f"density after {args.steps} steps (%)", xlim=(0, 100), ylim=0)
axes.legend()
figure.savefig("ash-density.png", dpi=100)
