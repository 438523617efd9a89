"""Section 7.3.1 of Menon et al.: thirteen benchmark sets, with their labels as they are."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product

import numpy as np
from matplotlib.figure import Figure
from sklearn.preprocessing import StandardScaler

from theorems.empirical.experiments import figures, methods
from theorems.empirical.experiments.baselines import Design
from theorems.empirical.experiments.data import BENCHMARKS, Dataset
from theorems.empirical.experiments.methods import BASELINES, LOGISTIC, METHODS, TEXTBOOK
from theorems.empirical.experiments.runner import Cell, Row, Settings
from theorems.empirical.experiments.summary import Finding, Report, Results, Table

TITLE = "Section 7.3.1: benchmark sets without added noise"
SETS = tuple(BENCHMARKS)
QUICK_SETS = ("sklearn_cancer", "sklearn_wine_1_rest")


def cells(settings: Settings, data: Mapping[str, Dataset]) -> Iterator[Cell]:
    for name, repeat, method in product(data, range(3 if settings.quick else 25), METHODS):
        labels = {"set": name, "repeat": repeat, "method": method}
        arguments = (method, data[name], settings.seed_for("split", name, repeat))
        yield Cell(labels, _measure, arguments, methods.package_of(method))


def _measure(method: str, dataset: Dataset, seed: int) -> list[Row]:
    rows = methods.split(dataset, seed)
    scale = StandardScaler().fit(rows.X).transform
    rows = replace(rows, X=scale(rows.X), X_test=scale(rows.X_test))
    return [{"accuracy": methods.accuracy(methods.fit(method, Design(rows.X), rows.y), rows)}]


def report(results: Results) -> Report:
    by_set = {name: results.where(set=name) for name in results.levels("set")}
    accuracies = Table(
        "Test accuracy (%)",
        ["set", *METHODS],
        [
            [name, *(own.estimate("accuracy", method=method) for method in METHODS)]
            for name, own in by_set.items()
        ],
    )
    gains = {
        name: [own.gain("accuracy", TEXTBOOK, rival) for rival in BASELINES]
        for name, own in by_set.items()
    }
    ahead = [name for name in gains if all(gain.mean > 0 for gain in gains[name])]
    clearly = [name for name in gains if all(gain.sign > 0 for gain in gains[name])]
    findings = [
        Finding(
            "Paper: the Isotron finds a better linear boundary on almost all sets",
            f"its mean tops both baselines' on three quarters of the sets (it does on {len(ahead)} "
            f"of {len(gains)}, and beats both on {len(clearly)})",
            {"all sets": len(ahead) >= 0.75 * len(gains)},
        )
    ]
    if "banana" in gains:
        statement = "Paper: even on the highly non-linear banana"
        findings.append(Finding(statement, "it beats both", {"banana": "banana" in clearly}))
    return Report([accuracies], findings, _figure(by_set))


def _figure(by_set: Mapping[str, Results]) -> Figure:
    figure, [[panel]] = figures.panels(1, 1, height=1 + 0.33 * len(by_set))
    positions = np.arange(len(by_set))
    others = [method for method in METHODS if method != LOGISTIC]
    for offset, method in zip(np.linspace(-0.27, 0.27, len(others)), others, strict=True):
        gains = [own.gain("accuracy", method, LOGISTIC) for own in by_set.values()]
        panel.errorbar(
            [gain.mean for gain in gains],
            positions + offset,
            xerr=[gain.standard_error for gain in gains],
            linestyle="none",
            label=method,
            **figures.style(METHODS.index(method)),
        )
    for position in positions[::2]:
        panel.axhspan(position - 0.5, position + 0.5, color="0.95", zorder=0)
    panel.axvline(0, color="0.5", linewidth=0.8, zorder=1)
    panel.set_yticks(positions, list(by_set))
    panel.set(xlabel="test accuracy less that of logistic regression (points)", ylabel="data set")
    panel.set_ylim(len(by_set) - 0.5, -0.5)
    return figures.with_legend(figure)
