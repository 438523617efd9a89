"""The link: a non-decreasing map from the index to the probability of a positive label."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from learners.isotonic.regression import fit_sorted, pool_runs, spread_runs
from learners.validation import Floats, check_numbers, check_vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Link:
    """A fitted link: linear between its knots, and constant beyond them.

    Call it on values of the index ``X @ coef_[0] + intercept_[0]`` to get the probability that
    the *noisy* label is positive.

    Attributes
    ----------
    knots : ndarray of shape (k,)
        Increasing values of the index.
    values : ndarray of shape (k,)
        The link at each knot: non-decreasing, and in [0, 1].
    """

    knots: Floats
    values: Floats

    def __call__(self, scores: ArrayLike) -> Floats:
        """Return the link at ``scores``, in their shape."""
        scores = check_numbers("scores", scores)
        if np.isnan(scores).any():
            row = np.argmax(np.isnan(scores))
            raise ValueError(f"scores has NaN at row {row}; drop or fill that row")
        return np.interp(scores, self.knots, self.values)

    def flip_probability(
        self, scores: ArrayLike, clean_link: Callable[[Floats], ArrayLike]
    ) -> Floats:
        """Recover the chance of a flip from this noisy link and a known clean one.

        It is ``(noisy - clean) / (1 - 2 clean)``, clipped to [0, 1]. The noise may depend on the
        index, but must not depend on the label. An error in the noisy link is divided by
        ``abs(1 - 2 clean)``, so trust the answer least where the clean link is near 1/2.

        Parameters
        ----------
        scores : array-like of shape (n,)
            Values of the index.
        clean_link : callable
            From ``scores`` to the clean probabilities, of shape (n,). For separable classes it
            is ``lambda z: z > 0``.

        Returns
        -------
        ndarray of shape (n,)
            NaN where the clean link is exactly 1/2: flips there leave no trace.

        References
        ----------
        Menon, van Rooyen and Natarajan, "Learning from binary labels with instance-dependent
        noise", 2018, Section 5.4.1.
        """
        scores = check_vector("scores", scores)
        if not callable(clean_link):
            raise TypeError(f"clean_link must be a function of the scores, got {clean_link!r}")
        clean = check_vector("clean_link(scores)", clean_link(scores.copy()), len(scores))
        outside = (clean < 0) | (clean > 1)
        if outside.any():
            row = np.argmax(outside)
            raise ValueError(
                f"clean_link gives {clean[row]:g} at row {row}; return probabilities in [0, 1]"
            )
        return np.clip((self(scores) - clean) / np.where(clean == 0.5, np.nan, 1 - 2 * clean), 0, 1)

    def plot(self, ax: "Axes | None" = None, **style: object) -> "Axes":
        """Draw the link on ``ax``, or on a new figure, and return the axes.

        Further keywords go to ``Axes.plot``.
        """
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.subplots()[1]
        ax.plot(self.knots, self.values, **style)  # type: ignore[arg-type]
        ax.set(xlabel="index", ylabel="P(noisy label is positive)", ylim=(-0.02, 1.02))
        return ax


def fit_link(scores: Floats, y: Floats, weight: Floats, lipschitz: float) -> tuple[Link, Floats]:
    """Return the link with a knot at each distinct score, and its value at each row."""
    order = np.argsort(scores)
    scores = scores[order]
    # A matrix product may round the scores of equal rows differently; they are still a tie.
    starts = np.flatnonzero(np.diff(scores, prepend=-np.inf) > 1e-12 * (scores[-1] - scores[0]))
    values = fit_sorted(scores[starts], *pool_runs(starts, y[order], weight[order]), lipschitz)
    values = np.clip(values, 0, 1)  # Rounding can carry a mean past 1.
    return Link(scores[starts], values), spread_runs(values, starts, order)


def crossing(link: Link, level: float) -> float:
    """Return the index at which the link passes ``level``, or the nearer end if it never does."""
    above = int(np.searchsorted(link.values, level, side="right"))
    around = slice(max(above - 1, 0), above + 1)
    return float(np.interp(level, link.values[around], link.knots[around]))
