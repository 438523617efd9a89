"""Section 7.1 of Menon et al.: regret on sixteen atoms as the noisy sample grows."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product

import numpy as np
from matplotlib.figure import Figure

from samplers import FiniteDistribution
from theorems.empirical.experiments import figures
from theorems.empirical.experiments.data import Array, Dataset
from theorems.empirical.experiments.runner import Cell, Row, Settings
from theorems.empirical.experiments.summary import Estimate, Finding, Report, Results, Table

TITLE = "Section 7.1: consistency on sixteen atoms"
SETS = QUICK_SETS = ()

_RHO_MAX = 0.49
_RHO_AVERAGES = (0.1, 0.2, 0.3, 0.4)
# The paper's atom has eta = 1/2, which no flip rate changes. The last has eta = 1.
_PUBLISHED_PEAK, _MOVED_PEAK = _PEAKS = (8, 16)
_SIZES = [round(10 ** (power / 2)) for power in range(4, 15)]
_REGRETS = {"zero_one": "0–1 regret", "ranking": "AUROC regret"}


def cells(settings: Settings, data: Mapping[str, Dataset]) -> Iterator[Cell]:
    for peak, rho, repeat in product(_PEAKS, _RHO_AVERAGES, range(20 if settings.quick else 100)):
        seed = settings.seed_for("consistency", peak, rho, repeat)
        labels = {"peak": peak, "rho_avg": rho, "repeat": repeat}
        yield Cell(labels, measure, (peak, rho, _SIZES, seed))


def measure(peak: int, rho_avg: float, sizes: Sequence[int], seed: int) -> list[Row]:
    """Return the clean regrets of the empirical logistic minimiser, for a sample of each size."""
    rng = np.random.default_rng(seed)
    clean, noisy = _distributions(peak, rho_avg)
    rows = []
    for size in sizes:
        # The minimiser sees only these counts, so they are drawn in place of the rows.
        seen = rng.multinomial(size, noisy.weights)
        positive = rng.binomial(seen, noisy.eta)
        # This has the sign and order of the minimiser, the log-odds, and is always finite.
        scores = (2 * positive - seen) / np.maximum(seen, 1)
        rows.append({"size": size, **_regrets(clean, scores)})
    return rows


def _distributions(peak: int, rho_avg: float) -> tuple[FiniteDistribution, FiniteDistribution]:
    atoms = np.arange(1, 17)
    clean = FiniteDistribution(atoms / 16)
    rho = np.where(atoms == peak, _RHO_MAX, rho_avg)
    return clean, clean.corrupted(neg=rho, pos=rho)


def _regrets(clean: FiniteDistribution, scores: Array) -> dict[str, float]:
    return {
        "zero_one": float(clean.regret(scores)),
        "ranking": float(clean.ranking_regret(scores)),
    }


def report(results: Results) -> Report:
    runs = {
        (peak, rho): results.where(peak=peak, rho_avg=rho)
        for peak, rho in product(_PEAKS, _RHO_AVERAGES)
    }
    shown = list(product(_REGRETS, (1000, _SIZES[-1])))
    table = Table(
        "Clean regret after m noisy rows",
        ["ρ_max at atom", "ρ_avg", *(f"{_REGRETS[key]}, m = {size:,}" for key, size in shown)],
        [
            [str(peak), str(rho), *(own.estimate(key, size=size) for key, size in shown)]
            for (peak, rho), own in runs.items()
        ],
        decimals=4,
    )

    def vanishes(statement: str, key: str, peak: int) -> Finding:
        cases = {
            f"ρ_avg = {rho}": runs[peak, rho].estimate(key, size=_SIZES[-1]).mean < 1e-4
            for rho in _RHO_AVERAGES
        }
        return Finding(statement, f"under 0.0001 at m = {_SIZES[-1]:,}", cases)

    def ordered(statement: str, peak: int) -> Finding:
        regrets = {
            rho: np.array(runs[peak, rho].where(size=1000).values("zero_one"))
            for rho in _RHO_AVERAGES
        }
        cases = {
            f"{low} against {high}": Estimate.of(list(regrets[high] - regrets[low])).sign > 0
            for low, high in pairwise(_RHO_AVERAGES)
        }
        return Finding(statement, "each ρ_avg beats the next at m = 1,000", cases)

    moved = f"The same with ρ_max at atom {_MOVED_PEAK}"
    findings = [
        vanishes("Paper: the 0–1 regret tends to zero", "zero_one", _PUBLISHED_PEAK),
        vanishes(moved, "zero_one", _MOVED_PEAK),
        ordered("Paper: a smaller ρ_avg gives a smaller 0–1 regret", _PUBLISHED_PEAK),
        ordered(moved, _MOVED_PEAK),
        vanishes("Paper: the AUROC regret tends to zero", "ranking", _PUBLISHED_PEAK),
        vanishes(f"{moved}, which Theorem 2 does not cover", "ranking", _MOVED_PEAK),
    ]
    return Report([table], findings, _figure(runs))


def _figure(runs: Mapping[tuple[int, float], Results]) -> Figure:
    figure, axes = figures.panels(2, 2, sharey="row")
    for panel, (key, peak) in zip(axes.flat, product(_REGRETS, _PEAKS), strict=True):
        for series, rho in enumerate(_RHO_AVERAGES):
            points = [runs[peak, rho].estimate(key, size=size) for size in _SIZES]
            figures.curve(panel, _SIZES, points, series, rf"$\rho_\mathrm{{avg}}$ = {rho}")
        panel.set(xscale="log", xlabel="noisy rows m", ylabel=f"clean {_REGRETS[key]}")
        panel.set_title(rf"$\rho_\max$ at atom {peak}, where η = {peak / 16:g}")
    return figures.with_legend(figure)
