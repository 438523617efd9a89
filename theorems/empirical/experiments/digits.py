"""Section 7.2 of Menon et al.: two digits, under noise that depends on a linear score."""

from collections.abc import Iterator, Mapping
from itertools import product

from matplotlib.figure import Figure
from scipy.special import expit
from sklearn.linear_model import LinearRegression

from samplers import PIN
from theorems.empirical.experiments import figures, methods
from theorems.empirical.experiments.baselines import Design
from theorems.empirical.experiments.data import DIGITS, Array, Dataset
from theorems.empirical.experiments.methods import DEFAULT, METHODS, TEXTBOOK, TUNED, Split
from theorems.empirical.experiments.runner import Cell, Row, Settings
from theorems.empirical.experiments.summary import Finding, Report, Results, Table

TITLE = "Section 7.2: digits under instance-dependent noise"
SETS = tuple(DIGITS)
QUICK_SETS = ("sklearn_0_9", "sklearn_6_7")

# As printed, the noise is least at the boundary. The paper's text describes the other sign.
_SIGNS = {"printed": 1, "boundary": -1}
_FORMULAS = {"printed": "α σ(z²)", "boundary": "α σ(−z²)"}
# MNIST takes most of the time, so what the paper did not run has fewer repeats there.
_ADDED_MNIST_REPEATS = 5


def flip_probability(score: Array, alpha: float, flips: str) -> Array:
    """Return the chance of a flip at each least-squares score."""
    return alpha * expit(_SIGNS[flips] * score**2)


def cells(settings: Settings, data: Mapping[str, Dataset]) -> Iterator[Cell]:
    alphas = (0.3, 0.5) if settings.quick else (0.1, 0.2, 0.3, 0.4, 0.5)
    for name, dataset in data.items():
        rows = methods.split(dataset, settings.seed_for("split", name))
        design = Design(rows.X)
        score = LinearRegression().fit(rows.X, 2 * rows.y - 1).predict(rows.X)
        # Without noise, every repeat is the same.
        noises = [("none", 0.0, 0), *product(_SIGNS, alphas, range(3 if settings.quick else 25))]
        for flips, alpha, repeat in noises:
            noise = PIN(flip_probability(score, alpha, flips) if alpha else 0.0)
            seed = settings.seed_for("noise", name, flips, alpha, repeat)
            given = noise.corrupt(None, rows.y, random_state=seed)
            labels = {"set": name, "flips": flips, "alpha": alpha, "repeat": repeat}
            for method in METHODS:
                added = flips != "printed" or method not in methods.PUBLISHED
                if name == "mnist" and added and repeat >= _ADDED_MNIST_REPEATS:
                    continue
                arguments, package = (method, rows, design, given), methods.package_of(method)
                yield Cell(labels | {"method": method}, _measure, arguments, package)


def _measure(method: str, rows: Split, design: Design, given: Array) -> list[Row]:
    accuracy = methods.accuracy(methods.fit(method, design, given), rows)
    return [{"accuracy": accuracy, "flipped": float((given != rows.y).mean())}]


def report(results: Results) -> Report:
    names, alphas = results.levels("set"), results.levels("alpha")
    tables = [
        Table(
            f"Clean test accuracy (%) on {name}",
            ["flips", "α", *METHODS],
            [
                [
                    _FORMULAS.get(flips, flips),
                    f"{alpha:g}",
                    *(
                        results.estimate("accuracy", set=name, flips=flips, alpha=alpha, method=m)
                        for m in METHODS
                    ),
                ]
                for flips, alpha in [("none", 0.0), *product(_SIGNS, alphas[1:])]
            ],
        )
        for name in names
    ]

    def beats(statement: str, method: str, rivals: tuple[str, ...], signs: list[str]) -> Finding:
        noisiest = results.where(alpha=max(alphas))
        cases = {
            f"{name}, {_FORMULAS[flips]}": all(
                noisiest.where(set=name, flips=flips).gain("accuracy", method, rival).sign > 0
                for rival in rivals
            )
            for name, flips in product(names, signs)
        }
        return Finding(statement, f"{method} beats {' and '.join(rivals)} at α = 0.5", cases)

    findings = [
        beats(
            "Paper: under heavy noise the Isotron improves on standard learners",
            TEXTBOOK,
            methods.BASELINES,
            ["printed"],
        ),
        beats("The same with α σ(−z²)", TEXTBOOK, methods.BASELINES, ["boundary"]),
        beats("The same against a tuned baseline", TEXTBOOK, (TUNED,), list(_SIGNS)),
        beats("Our default solver improves on a tuned baseline", DEFAULT, (TUNED,), list(_SIGNS)),
    ]
    return Report(tables, findings, _figure(results))


def _figure(results: Results) -> Figure:
    names, alphas = results.levels("set"), results.levels("alpha")
    figure, axes = figures.panels(len(names), 2)
    for panel, (name, flips) in zip(axes.flat, product(names, _SIGNS), strict=True):
        for series, method in enumerate(METHODS):
            own = results.where(set=name, method=method)
            points = [
                own.estimate("accuracy", alpha=a, flips=flips if a else "none") for a in alphas
            ]
            figures.curve(panel, alphas, points, series, method)
        title = f"{name}, flips with chance {_FORMULAS[flips]}"
        panel.set(title=title, xlabel="noise level α", ylabel="clean test accuracy (%)")
    return figures.with_legend(figure)
