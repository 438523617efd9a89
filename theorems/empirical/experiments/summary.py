"""From raw rows to means with standard errors, tables and findings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from theorems.empirical.experiments.runner import Row


@dataclass(frozen=True)
class Estimate:
    """A mean over repeats. One repeat means that nothing was random, so the error is 0."""

    mean: float
    standard_error: float
    repeats: int

    @classmethod
    def of(cls, values: Sequence[float]) -> "Estimate":
        error = np.std(values, ddof=1) / np.sqrt(len(values)) if len(values) > 1 else 0.0
        return cls(float(np.mean(values)), float(error), len(values))

    @property
    def sign(self) -> int:
        """1 or -1 if the mean is more than two standard errors from zero, and otherwise 0."""
        return int(np.sign(self.mean)) if abs(self.mean) > 2 * self.standard_error else 0

    def text(self, decimals: int = 2) -> str:
        mean = f"{self.mean:z.{decimals}f}"
        return mean if self.repeats == 1 else f"{mean} ± {self.standard_error:.{decimals}f}"


@dataclass(frozen=True)
class Results:
    """An experiment's raw rows."""

    rows: list[Row]

    def where(self, **labels: Any) -> "Results":
        return Results([row for row in self.rows if labels.items() <= row.items()])

    def levels(self, label: str) -> list[Any]:
        """Return the label's distinct values, in order of appearance."""
        return list(dict.fromkeys(self.values(label)))

    def values(self, key: str) -> list[Any]:
        return [row[key] for row in self.rows]

    def estimate(self, key: str, **labels: Any) -> Estimate:
        return Estimate.of(self.where(**labels).values(key))

    def gain(self, key: str, method: str, over: str) -> Estimate:
        """Estimate the difference between two methods, paired on the repeats that both have."""
        ours, theirs = (
            {row["repeat"]: row[key] for row in self.where(method=name).rows}
            for name in (method, over)
        )
        return Estimate.of([ours[repeat] - theirs[repeat] for repeat in ours if repeat in theirs])


@dataclass(frozen=True)
class Table:
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | Estimate]]
    decimals: int = 2

    def text(self) -> list[list[str]]:
        return [
            [cell if isinstance(cell, str) else cell.text(self.decimals) for cell in row]
            for row in self.rows
        ]


@dataclass(frozen=True)
class Finding:
    """A statement, the test that it is put to, and whether each case passes."""

    statement: str
    test: str
    cases: Mapping[str, bool]

    @property
    def verdict(self) -> str:
        if all(self.cases.values()):
            return "holds"
        return "holds in part" if any(self.cases.values()) else "does not hold"

    def text(self) -> list[str]:
        verdict = self.verdict
        if verdict == "holds in part":
            verdict += f": {'; '.join(case for case, holds in self.cases.items() if holds)}"
        return [self.statement, self.test, verdict]


@dataclass(frozen=True)
class Report:
    tables: Sequence[Table]
    findings: Sequence[Finding]
    figure: Figure
