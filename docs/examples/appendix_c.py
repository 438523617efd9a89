"""Rediscover the counterexamples of Appendix C, and plot each one on its noisy link.

The catalogue claims that each of three noise models keeps the order of class probabilities. The
search finds the pairs that say otherwise. Usage: ``python appendix_c.py [FOLDER]``.
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit, logit

from samplers import SIN
from theorems import catalogue, check

results = {name: check(catalogue[name]) for name in ("example-8", "example-9", "example-10")}
height = float(results["example-8"].witness.constants["a"])


def step(z):
    return height * (z <= 0)


def half_the_probability(z):
    return expit(z) / 2


noises = {
    "example-8": ("negatives flip below the boundary", SIN([1], neg=step, pos=0)),
    "example-9": ("positives flip below the boundary", SIN([1], neg=0, pos=step)),
    "example-10": (
        "both flip with chance η/2",
        SIN([1], neg=half_the_probability, pos=half_the_probability),
    ),
}

figure = Figure(figsize=(11, 3.8), layout="constrained")
panels = figure.subplots(1, 3, sharey=True)
z = np.linspace(-4, 4, 801)
for ax, (name, result) in zip(panels, results.items(), strict=True):
    print(result, end="\n\n")
    assert result.as_expected
    description, noise = noises[name]
    ax.plot(z, expit(z), "--", color="grey", label="clean link")
    ax.plot(z, noise.noisy_eta(z[:, None], expit(z)), label="noisy link")
    if result.witness:
        pair = sorted(atom.values["eta"] for atom in result.witness.atoms)
        eta = np.array(pair, dtype=float)
        noisy = noise.noisy_eta(logit(eta)[:, None], eta)
        assert noisy[0] >= noisy[1] - 1e-12, "the sampler must break the pair's order too"
        ax.plot(logit(eta), noisy, "o:", color="C3", label=f"witness: η = {pair[0]}, {pair[1]}")
    ax.set(title=f"{name}: {description}\n“order is kept” is {result.verdict}", xlabel="score z")
    ax.title.set_fontsize(10)
    ax.legend(loc="upper left", fontsize=9)
panels[0].set_ylabel("chance of a positive label")

folder = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
folder.mkdir(parents=True, exist_ok=True)
figure.savefig(folder / "appendix_c.png", dpi=130)
