"""Bootkrajang and Chaijaruwanich: a prior on the noise matrix, with scarce and abundant data.

The claim is their abstract's. The data sets, noise and sizes are ours.
"""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np
from matplotlib.figure import Figure

from learners import RobustLogisticRegression
from samplers.multiclass import MatrixNoise
from theorems.empirical.experiments import figures, methods
from theorems.empirical.experiments.data import Dataset
from theorems.empirical.experiments.methods import TUNED, Split
from theorems.empirical.experiments.runner import Cell, Row, Settings
from theorems.empirical.experiments.summary import Finding, Report, Results, Table

TITLE = "A prior on the noise matrix, with scarce and abundant data"
_GAUSSIANS, _DIGITS = "gaussians", "sklearn_digits"
SETS, QUICK_SETS = (_DIGITS,), ()

_SIZES = {_GAUSSIANS: (50, 200, 3000), _DIGITS: (100, 1200)}
_NOISES = {"symmetric": MatrixNoise.symmetric, "pair": MatrixNoise.pair}
_EXISTING, _PROPOSED = "no prior", "inferred prior"
_PRIORS = {_EXISTING: "none", _PROPOSED: "inferred", "default": "auto"}
_METHODS = (TUNED, *_PRIORS)
_MEASURES = {"error": "test error (%)", "matrix_error": "noise matrix error"}


def cells(settings: Settings, data: Mapping[str, Dataset]) -> Iterator[Cell]:
    for name in (_GAUSSIANS, *data):
        sizes = (50, 500) if settings.quick else _SIZES[name]
        repeats = range(3 if settings.quick else 10 if name == _DIGITS else 25)
        for noise, size, repeat, method in product(_NOISES, sizes, repeats, _METHODS):
            seed = settings.seed_for("scarce-data", name, noise, size, repeat)
            yield Cell(
                {"set": name, "noise": noise, "size": size, "repeat": repeat, "method": method},
                _measure,
                (method, data.get(name), noise, size, seed),
                None if method == TUNED else "learners.noise_matrix",
            )


def _gaussians(size: int, seed: int) -> Split:
    """Five classes with ten features of variance 1; every two class means are 4 apart."""
    rng = np.random.default_rng(seed)
    y = np.arange(size + 5000) % 5
    X = rng.standard_normal((len(y), 10)) + 4 / np.sqrt(2) * np.eye(10)[y]
    return Split(X[:size], X[size:], y[:size], y[size:])


def _measure(method: str, dataset: Dataset | None, kind: str, size: int, seed: int) -> list[Row]:
    rows = _gaussians(size, seed) if dataset is None else methods.split(dataset, seed, size)
    n_classes = int(rows.y.max()) + 1
    noise = _NOISES[kind](0.3, n_classes=n_classes)
    given = noise.corrupt(rows.X, rows.y, random_state=seed)
    if method == TUNED:
        return [{"error": 100 - methods.accuracy(methods.tuned_logistic(rows.X, given), rows)}]
    model = RobustLogisticRegression(prior=_PRIORS[method]).fit(rows.X, given)
    # A class that the noise left without a label gets a row of zeros.
    estimate = np.zeros((n_classes, n_classes))
    estimate[np.ix_(model.classes_, model.classes_)] = model.noise_matrix_
    matrix_error = float(np.linalg.norm(estimate - noise.matrix))
    return [{"error": 100 - methods.accuracy(model, rows), "matrix_error": matrix_error}]


def _methods_with(key: str) -> tuple[str, ...]:
    return _METHODS if key == "error" else tuple(_PRIORS)


def report(results: Results) -> Report:
    runs = {
        (name, noise): results.where(set=name, noise=noise)
        for name, noise in product(results.levels("set"), _NOISES)
    }
    tables = [
        Table(
            caption,
            ["set", "noise", "rows", *_methods_with(key)],
            [
                [*case, str(n), *(own.estimate(key, size=n, method=m) for m in _methods_with(key))]
                for case, own in runs.items()
                for n in own.levels("size")
            ],
        )
        for key, caption in [
            ("error", "Clean test error (%)"),
            ("matrix_error", "Frobenius error of the estimated noise matrix"),
        ]
    ]

    def signs(key: str, end: int) -> dict[str, int]:
        """Give -1 where the prior clearly lowers the error, and 1 where it clearly raises it."""
        ends = {case: own.where(size=own.levels("size")[end]) for case, own in runs.items()}
        return {", ".join(c): own.gain(key, _PROPOSED, _EXISTING).sign for c, own in ends.items()}

    findings = []
    for key, subject in [("error", "accuracy"), ("matrix_error", "the estimated noise")]:
        findings += [
            Finding(
                f"Paper: with scarce data the prior improves {subject}",
                f"{_PROPOSED} beats {_EXISTING} with the fewest rows",
                {case: sign < 0 for case, sign in signs(key, 0).items()},
            ),
            Finding(
                f"Paper: with abundant data it does not worsen {subject}",
                f"{_EXISTING} does not beat {_PROPOSED} with the most rows",
                {case: sign <= 0 for case, sign in signs(key, -1).items()},
            ),
        ]
    return Report(tables, findings, _figure(runs))


def _figure(runs: Mapping[tuple[str, str], Results]) -> Figure:
    figure, axes = figures.panels(len(runs), 2, height=2.0)
    for panel, ((name, noise), key) in zip(axes.flat, product(runs, _MEASURES), strict=True):
        own = runs[name, noise]
        sizes = own.levels("size")
        for method in _methods_with(key):
            points = [own.estimate(key, size=size, method=method) for size in sizes]
            figures.curve(panel, sizes, points, (3, 1, 2, 4)[_METHODS.index(method)], method)
        panel.set(xscale="log", xlabel="training rows", ylabel=_MEASURES[key])
        panel.set_xticks(sizes, [str(size) for size in sizes])
        panel.minorticks_off()
        panel.set_title(f"{name}, {noise} noise")
    return figures.with_legend(figure)
