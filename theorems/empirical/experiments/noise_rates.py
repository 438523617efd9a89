"""Section 7.3.2 of Menon et al.: estimating the two rates of class-conditional noise."""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np
from matplotlib.figure import Figure

from learners import estimate_noise_rates
from samplers import CCN
from theorems.empirical.experiments import digits, figures, methods
from theorems.empirical.experiments.baselines import Design
from theorems.empirical.experiments.data import Array, Dataset
from theorems.empirical.experiments.runner import Cell, Row, Settings
from theorems.empirical.experiments.summary import Finding, Report, Results, Table

TITLE = "Section 7.3.2: estimating noise rates"
SETS, QUICK_SETS = digits.SETS, digits.QUICK_SETS

_RATES = {"neg": 0.4, "pos": 0.2}
# The paper does not say which quantile it takes.
_QUANTILES = {f"{percent}% quantiles": percent / 100 for percent in (1, 10, 25)}
_OURS = "estimate_noise_rates"


def cells(settings: Settings, data: Mapping[str, Dataset]) -> Iterator[Cell]:
    for name, dataset in data.items():
        rows = methods.split(dataset, settings.seed_for("split", name))
        design = Design(rows.X)
        for repeat in range(3 if settings.quick else 25):
            seed = settings.seed_for("noise-rates", name, repeat)
            given = CCN(**_RATES).corrupt(None, rows.y, random_state=seed)
            for method, measure in {methods.TEXTBOOK: _quantiles, _OURS: _ours}.items():
                labels = {"set": name, "repeat": repeat, "method": method}
                yield Cell(labels, measure, (design, given), methods.ISOTONIC)


def _quantiles(design: Design, given: Array) -> list[Row]:
    noisy_eta = methods.fit(methods.TEXTBOOK, design, given).predict_proba(design.X)[:, 1]
    return [
        _errors(name, neg=np.quantile(noisy_eta, level), pos=np.quantile(1 - noisy_eta, level))
        for name, level in _QUANTILES.items()
    ]


def _ours(design: Design, given: Array) -> list[Row]:
    rates = estimate_noise_rates(design.X, given, n_resamples=1, random_state=0)
    return [_errors(_OURS, neg=rates.neg, pos=rates.pos)]


def _errors(estimator: str, **rates: float) -> Row:
    errors = {f"{name}_error": float(rates[name] - truth) for name, truth in _RATES.items()}
    return {"estimator": estimator, **errors}


def report(results: Results) -> Report:
    names, estimators = results.levels("set"), results.levels("estimator")
    biases = {
        (name, estimator): [
            results.estimate(f"{rate}_error", set=name, estimator=estimator) for rate in _RATES
        ]
        for name, estimator in product(names, estimators)
    }
    table = Table(
        "Estimate less the true rate",
        ["set", "estimator", *(f"{rate} = {truth}" for rate, truth in _RATES.items()), "worst"],
        [[*case, *bias, f"{_worst(results, *case):.3f}"] for case, bias in biases.items()],
        decimals=3,
    )

    def unbiased(statement: str, chosen: list[str]) -> Finding:
        cases = {
            ", ".join(case): all(bias.sign == 0 for bias in biases[case])
            for case in product(names, chosen)
        }
        return Finding(statement, "both mean errors are within two standard errors of 0", cases)

    findings = [
        unbiased("Paper: quantiles of the Isotron's output are unbiased", list(_QUANTILES)),
        unbiased("The same for our estimator", [_OURS]),
    ]
    return Report([table], findings, _figure(results))


def _worst(results: Results, name: str, estimator: str) -> float:
    own = results.where(set=name, estimator=estimator)
    return max((error for rate in _RATES for error in own.values(f"{rate}_error")), key=abs)


def _figure(results: Results) -> Figure:
    names, estimators = results.levels("set"), results.levels("estimator")
    figure, axes = figures.panels(len(names), 2, height=2.2, sharey=True)
    for panel, (name, rate) in zip(axes.flat, product(names, _RATES), strict=True):
        errors = [results.where(set=name, estimator=e).values(f"{rate}_error") for e in estimators]
        panel.violinplot(errors, range(len(errors)), showmeans=True)
        panel.axhline(0, color="0.5", linewidth=0.8, zorder=0)
        panel.set_xticks(range(len(errors)), [name.split()[0] for name in _QUANTILES] + ["ours"])
        panel.set(xlabel="quantile, or our estimator", ylabel="estimate − true rate")
        panel.set_title(f"{name}, {rate} = {_RATES[rate]}")
    return figure
