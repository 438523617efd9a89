"""Section 7.2 of Menon et al.: learning the noisy class probability of a Gaussian mixture."""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit

from learners import Isotron
from samplers import SIN
from samplers.shapes import Gaussian
from samplers.synthetic import GaussianMixture
from theorems.empirical.experiments import figures, methods
from theorems.empirical.experiments.baselines import Design
from theorems.empirical.experiments.data import Array, Dataset
from theorems.empirical.experiments.methods import DEFAULT, METHODS, TEXTBOOK, TUNED
from theorems.empirical.experiments.runner import Cell, Row, Settings
from theorems.empirical.experiments.summary import Finding, Report, Results, Table

TITLE = "Section 7.2: the noisy probability of a Gaussian mixture"
SETS = QUICK_SETS = ()

_METHODS = (TEXTBOOK, TUNED, DEFAULT)
_W = np.array([10.0, 10.0])
_NEAR = 5
_CURVE_SCORES = np.linspace(-10, 10, 101)


def _noise() -> SIN:
    flip = Gaussian(0.5, width=np.sqrt(2))  # exp(-z**2 / 4) / 2
    return SIN(_W, neg=flip, pos=flip)


def _instances() -> GaussianMixture:
    """Only its marginal is used: the paper sets the class probability separately."""
    return GaussianMixture([[-1, -1], [1, 1]], labels=[0, 1])


def noisy_probability(X: Array) -> Array:
    """Return the true chance of a positive noisy label at each row."""
    return _noise().noisy_eta(X, expit(X @ _W))


def cells(settings: Settings, data: Mapping[str, Dataset]) -> Iterator[Cell]:
    for repeat, method in product(range(3 if settings.quick else 10), _METHODS):
        arguments = (method, settings.seed_for("mixture", repeat))
        labels = {"repeat": repeat, "method": method}
        yield Cell(labels, _measure, arguments, methods.package_of(method))


def _measure(method: str, seed: int) -> list[Row]:
    X, _ = _instances().sample(5000, random_state=seed)
    y = np.random.default_rng(seed).binomial(1, expit(X @ _W))
    given = _noise().corrupt(X, y, random_state=seed)
    if method == TEXTBOOK:
        model = Isotron(solver="textbook", max_iter=1000).fit(X, given)
    else:
        model = methods.fit(method, Design(X), given)
    population = _instances().population(2**14).X
    squared = (model.predict_proba(population)[:, 1] - noisy_probability(population)) ** 2
    return [
        {
            "error": float(np.sqrt(squared.mean())),
            "near_error": float(np.sqrt(squared[np.abs(population @ _W) < _NEAR].mean())),
            "curve": model.predict_proba(_along_the_index())[:, 1].round(4).tolist(),
        }
    ]


def _along_the_index() -> Array:
    return np.outer(_CURVE_SCORES, _W / (_W @ _W))


def report(results: Results) -> Report:
    table = Table(
        "Root mean square error of the estimated noisy probability",
        ["learner", "all instances", f"true score within {_NEAR} of 0"],
        [
            [method, *(results.estimate(key, method=method) for key in ("error", "near_error"))]
            for method in _METHODS
        ],
        decimals=4,
    )
    finding = Finding(
        "Paper: the Isotron's estimate closely matches the noisy probability",
        "error under 0.05 over all instances",
        {TEXTBOOK: results.estimate("error", method=TEXTBOOK).mean < 0.05},
    )
    return Report([table], [finding], _figure(results))


def _figure(results: Results) -> Figure:
    figure, [[panel]] = figures.panels(1, 1)
    truth = noisy_probability(_along_the_index())
    panel.plot(_CURVE_SCORES, truth, color="0.8", linewidth=5, label="truth")
    for method in _METHODS:
        [estimate] = results.where(method=method, repeat=0).values("curve")
        look = figures.style(METHODS.index(method))
        panel.plot(_CURVE_SCORES, estimate, linewidth=1.2, markevery=10, label=method, **look)
    panel.set(xlabel="true score 10 x₁ + 10 x₂, along x₁ = x₂", ylabel="P(noisy label is positive)")
    panel.set_title("Estimates from the first sample")
    return figures.with_legend(figure)
