"""The result of an audit: its conditions and theorems, as data, text and a plot."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from theorems.empirical.audit_theorems import Guarantee, worth_listing

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_POINTS = 5_000


@dataclass(frozen=True, eq=False)
class Condition:
    """One condition on the audited rows. It is true, as a bool, if it holds.

    Attributes
    ----------
    rows : ndarray of int
        The positions, in increasing order, of every row that breaks it, alone or in a pair.
    witness : tuple of int
        One such row, or one such pair with the lower in ``eta`` or score first. Empty if it holds.
    """

    rows: NDArray[np.intp]
    witness: tuple[int, ...]

    def __bool__(self) -> bool:
        return len(self.rows) == 0


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Audit:
    """What `theorems.audit` found. Printing it gives a summary.

    Attributes
    ----------
    admissible : Condition
        ``neg + pos < 1``.
    label_independent : Condition
        ``neg == pos``.
    boundary_consistent : Condition
        All of the next three.
    condition_a : Condition
        ``eta < eta'`` gives ``score < score'``.
    condition_b : Condition
        ``neg`` and ``pos`` do not fall as the score rises to that of the last row with
        ``eta <= 1/2``, and do not rise among the rows after it. The peak may lie between the two.
    condition_c : Condition
        ``pos - neg`` does not rise with the score.
    order_preserving : Condition
        ``eta < eta'`` gives ``noisy_eta < noisy_eta'``.
    has_own_score : bool
        Whether (a), (b) and (c) were judged on the noise model's own score.
    eta, noisy_eta, neg, pos : ndarray of shape (n,)
        The values at each row.
    """

    admissible: Condition
    label_independent: Condition
    boundary_consistent: Condition
    condition_a: Condition
    condition_b: Condition
    condition_c: Condition
    order_preserving: Condition
    has_own_score: bool
    eta: NDArray[np.float64]
    noisy_eta: NDArray[np.float64]
    neg: NDArray[np.float64]
    pos: NDArray[np.float64]
    _guarantees: Mapping[str, Guarantee]

    @property
    def theorems(self) -> Mapping[str, float | None]:
        """The catalogue name of each theorem that applies. Only admissible noise gets a bound.

        One that bounds the clean regret by a multiple of the noisy regret has that factor. The
        others have None, and so has the bound for unequal rates, which adds a term: see `bound`.
        """
        found = worth_listing(self._guarantees).items()
        return MappingProxyType({name: None if g.offset else g.factor for name, g in found})

    @property
    def best_constant(self) -> float | None:
        """The least factor from noisy to clean ranking regret that holds for every scorer.

        Some scorer attains it. None where Theorem 2 does not apply.
        """
        return self.theorems.get("theorem-2")

    def bound(self, theorem: str, noisy_regret: float) -> float:
        """The most clean regret that ``theorem`` allows a scorer with this noisy regret.

        It is a ValueError if the noise is not admissible or the theorem gives no bound for it.
        """
        if not self.admissible:
            (row,) = self.admissible.witness
            raise ValueError(
                f"neg + pos must stay below 1 for any bound, got {self.neg[row]:g} + "
                f"{self.pos[row]:g} at row {row}; scale the noise down"
            )
        found = self._guarantees.get(theorem)
        if found is None or found.factor is None:
            bounds = [name for name, each in self._guarantees.items() if each.factor is not None]
            raise ValueError(
                f"theorem {theorem!r} gives no bound for this noise; those that do: "
                f"{', '.join(bounds) or 'none'}"
            )
        if not 0 <= noisy_regret < np.inf:
            raise ValueError(f"noisy_regret must be finite and at least 0, got {noisy_regret}")
        return found.factor * noisy_regret + found.offset

    def __repr__(self) -> str:
        score = "the model's own score" if self.has_own_score else "the most favourable score"
        lines = [f"Audit of {len(self.eta):,} rows"]
        lines += self._lines("admissible", self.admissible)
        lines += self._lines("label-independent", self.label_independent)
        verdict = "yes" if self.boundary_consistent else "no"
        lines.append(f"  {'boundary-consistent':<34}{verdict}, on {score}")
        lines += self._lines("  (a) the score orders eta", self.condition_a)
        lines += self._lines("  (b) flips peak at the boundary", self.condition_b)
        lines += self._lines("  (c) pos - neg never rises", self.condition_c)
        lines += self._lines("order-preserving", self.order_preserving)
        lines.append("Theorems that apply")
        listed = worth_listing(self._guarantees)
        width = max(map(len, listed)) + 2
        lines += [f"  {name:<{width}}{each.meaning}" for name, each in listed.items()]
        return "\n".join(lines)

    def _lines(self, title: str, condition: Condition) -> list[str]:
        if condition:
            return [f"  {title:<34}yes"]
        count = len(condition.rows)
        return [
            f"  {title:<34}no, at {count:,} row{'s' * (count > 1)}",
            *(
                f"        row {row}: eta {self.eta[row]:.6g}, neg {self.neg[row]:.6g}, "
                f"pos {self.pos[row]:.6g}, noisy eta {self.noisy_eta[row]:.6g}"
                for row in condition.witness
            ),
        ]

    def plot(self, ax: Axes | None = None) -> Axes:
        """Plot noisy against clean class probability, marking the rows that break order.

        Draws on ``ax``, or on a new pyplot figure, and returns the axes. Of either kind of row, at
        most 5,000 are drawn, evenly spaced in rank of ``eta``.
        """
        if ax is None:
            from matplotlib import pyplot

            _, ax = pyplot.subplots()
        ax.plot([0, 1], [0, 1], color="0.6", linestyle="--", linewidth=1, label="no noise")
        broken = self.order_preserving.rows
        kept = np.delete(np.arange(len(self.eta)), broken)
        for rows, label, color, marker in [
            (kept, "keeps order", "tab:blue", "."),
            (broken, "breaks order", "tab:red", "x"),
        ]:
            if len(rows):
                ranks = np.linspace(0, len(rows) - 1, min(len(rows), _MOST_POINTS)).round()
                shown = rows[np.argsort(self.eta[rows])[ranks.astype(int)]]
                x, y = self.eta[shown], self.noisy_eta[shown]
                ax.scatter(x, y, s=14, color=color, marker=marker, label=label)
        ax.set(xlabel="clean class probability", ylabel="noisy class probability")
        ax.legend(loc="upper left")
        return ax
