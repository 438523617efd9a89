"""Which of the paper's conditions a noise model meets on given rows, and what follows.

The conditions speak of all pairs of rows. Each says that some value does not fall along some
order, so one sort, a running maximum and a running minimum find every row that breaks it.
"""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from samplers import BCN
from theorems.empirical.audit_inputs import read_noise
from theorems.empirical.audit_report import Audit, Condition
from theorems.empirical.audit_theorems import find_guarantees

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# Flip probabilities, and noisy class probabilities, this close are equal but for rounding.
_ROUNDING = 4e-15


def audit(
    noise: Any,
    X: Any = None,
    eta: ArrayLike | None = None,
    *,
    positive: Any = None,
    tolerance: float = 1e-9,
) -> Audit:
    """Find the guarantees that label noise leaves on these rows, in O(n log n).

    The conditions and theorems are those of Menon, van Rooyen and Natarajan, "Learning from binary
    labels with instance-dependent noise". The answers are about the distribution that gives each
    row equal weight. A condition that fails on the rows fails for the model; one that holds on them
    may still fail elsewhere.

    Boundary consistency is a property of a score. `samplers.BCN` and `samplers.SIN` are judged on
    their own. Other noise is boundary-consistent if any score makes it so, and is judged on one
    that does if any does: ``eta``, with the noisier of tied rows nearer the boundary.

    Parameters
    ----------
    noise : noise model, fitted learner, pair of rates or noise matrix
        A binary model from `samplers`; a fitted learner with ``noise_matrix_`` or
        ``noise_rates_``, alone or in a pipeline or a search; anything with ``neg`` and ``pos``,
        such as a dict or the result of `learners.estimate_noise_rates`; or a matrix whose entry
        ``[j, k]`` is the chance that true class j is given as k, or a ``MatrixNoise``.
    X : array-like, sparse matrix or data frame with n rows
        Needed for a binary model that depends on the rows, and for a learner without ``eta``.
    eta : array-like of shape (n,) or (n, K)
        The chance of a positive clean label at each row or, with a learner or a matrix, of each
        class. By default, a learner's own estimate.
    positive : label, optional
        For a learner or a matrix: the class that is audited against the rest. With two classes it
        is the second by default. A matrix numbers its classes from 0.
    tolerance : float
        Values of ``eta`` joined by gaps of at most this are tied. Much below the default, rounding
        can make the noisy probabilities of two close rows equal, which reads as broken order.

    Returns
    -------
    Audit
    """
    if not (isinstance(tolerance, Real) and 0 <= tolerance < 1):
        raise ValueError(f"tolerance must be a number in [0, 1), got {tolerance!r}")
    noise, X, eta = read_noise(noise, X, eta, positive)
    rates = noise.rates(X)
    noisy = rates.noisy_eta(eta)
    clean = np.broadcast_to(np.array(eta, dtype=np.float64), noisy.shape)
    total, difference = rates.neg + rates.pos, rates.pos - rates.neg

    by_eta = _Ranking.of(clean, tolerance)
    if isinstance(noise, BCN):
        scores = noise.scores(X)
        by_score = _Ranking.of(scores, 0)
        score_order = by_eta.never_falls([scores], slack=0, strict=True)
        n_rising = np.count_nonzero(scores <= scores[clean <= 0.5].max(initial=-np.inf))
    else:
        by_score, n_rising = _most_consistent_ranking(by_eta, clean, total)
        score_order = _either([])
    rising, falling = by_score.split(n_rising)
    peak = _either(
        [
            rising.never_falls([rates.neg, rates.pos], slack=_ROUNDING),
            falling.never_falls([-rates.neg, -rates.pos], slack=_ROUNDING),
        ]
    )
    gap = by_score.never_falls([-difference], slack=_ROUNDING)

    admissible = _at_no_row(total >= 1 - _ROUNDING)
    label_independent = _at_no_row(abs(difference) > _ROUNDING)
    boundary_consistent = _either([score_order, peak, gap])
    order_preserving = by_eta.never_falls([noisy], slack=_ROUNDING, strict=True)

    known = {"eta": clean, "eta_bar": noisy, "rho_neg": rates.neg, "rho_pos": rates.pos}
    known["rho_max"] = total.max() / 2
    if label_independent:
        known["rho"] = total / 2
    if order_preserving:
        known["C"] = np.array(_steepest_ratio(by_eta, clean, noisy))
    guarantees = find_guarantees(
        known,
        admissible=bool(admissible),
        on_pairs={
            "condition (a)": bool(score_order),
            "boundary": bool(score_order),  # An ordering score has a place where eta passes 1/2.
            "condition (b)": bool(peak),
            "condition (c)": bool(gap),
            "Eq. 10": bool(order_preserving),
            "Eq. 11": bool(order_preserving),  # C is the least for which it holds.
        },
    )
    return Audit(
        admissible=admissible,
        label_independent=label_independent,
        boundary_consistent=boundary_consistent,
        condition_a=score_order,
        condition_b=peak,
        condition_c=gap,
        order_preserving=order_preserving,
        _guarantees=guarantees,
        has_own_score=isinstance(noise, BCN),
        eta=clean,
        noisy_eta=noisy,
        neg=rates.neg,
        pos=rates.pos,
    )


@dataclass(frozen=True)
class _Ranking:
    """Rows in increasing order, and the places in that order where each group of ties starts."""

    rows: Indices
    starts: Indices

    @classmethod
    def of(cls, keys: Floats, tolerance: float) -> _Ranking:
        rows = np.argsort(keys)
        return cls(rows, np.flatnonzero(np.diff(keys[rows], prepend=-np.inf) > tolerance))

    @property
    def sizes(self) -> Indices:
        return np.diff(self.starts, append=len(self.rows))

    def split(self, place: int) -> tuple[_Ranking, _Ranking]:
        """The rows before a place where a group starts, and the rest."""
        group = self.starts.searchsorted(place)
        return (
            _Ranking(self.rows[:place], self.starts[:group]),
            _Ranking(self.rows[place:], self.starts[group:] - place),
        )

    def never_falls(
        self, columns: list[Floats], *, slack: float, strict: bool = False
    ) -> Condition:
        """Whether no column falls by more than ``slack``, to a later row or a tied one.

        If ``strict``: whether each rises by more than ``slack`` to every row of a later group.
        """
        if len(self.rows) < 2:
            return _either([])
        return _either([self._falls(column[self.rows], slack, strict) for column in columns])

    def _falls(self, ranked: Floats, slack: float, strict: bool) -> Condition:
        sizes = self.sizes
        ends = self.starts + sizes
        highest = np.maximum.accumulate(ranked)[ends - 1]
        lowest = np.minimum.accumulate(ranked[::-1])[::-1][self.starts]
        if strict:
            highest, lowest = np.append(-np.inf, highest[:-1]), np.append(lowest[1:], np.inf)
        breaks = (lambda fall: fall >= -slack) if strict else (lambda fall: fall > slack)
        fall_to = np.repeat(highest, sizes) - ranked
        second = int(fall_to.argmax())
        if not breaks(fall_to[second]):
            return _either([])
        broken = np.zeros(self.rows.max() + 1, dtype=bool)
        broken[self.rows] = breaks(fall_to) | breaks(ranked - np.repeat(lowest, sizes))
        group = self.starts.searchsorted(second, side="right") - 1
        first = ranked[: self.starts[group] if strict else ends[group]].argmax()
        return Condition(np.flatnonzero(broken), (int(self.rows[first]), int(self.rows[second])))


def _most_consistent_ranking(by_eta: _Ranking, eta: Floats, total: Floats) -> tuple[_Ranking, int]:
    """The order of a score that meets (b) and (c) if any does, and how many rows it has rising.

    Condition (a) fixes the order but for ties in ``eta``. Among those, both flip probabilities must
    grow towards the boundary, so their sum must.
    """
    sizes, n_rows = by_eta.sizes, len(eta)
    n_rising = int(sizes[eta[by_eta.rows[by_eta.starts]] <= 0.5].sum())
    key = total[by_eta.rows]
    key[n_rising:] *= -1
    group = np.repeat(np.arange(len(sizes)), sizes)
    tied = np.flatnonzero(sizes[group] > 1)
    # Two plain sorts, the second of integers, are quicker than one lexsort.
    by_key = tied[np.argsort(key[tied])]
    places = np.arange(n_rows)
    places[tied] = by_key[np.sort(group[by_key] * n_rows + np.arange(len(tied))) % n_rows]
    is_start = np.diff(key[places], prepend=np.inf) != 0
    is_start[by_eta.starts] = True
    return _Ranking(by_eta.rows[places], np.flatnonzero(is_start)), n_rising


def _steepest_ratio(by_eta: _Ranking, eta: Floats, noisy: Floats) -> float:
    """The largest ``(eta' - eta)/(noisy' - noisy)`` over all pairs, where order is kept.

    Neighbouring groups suffice: a wider pair's clean gap is the sum of the neighbours' gaps between
    them, and its noisy gap is at least the sum of theirs.
    """
    starts, clean, ranked = by_eta.starts, eta[by_eta.rows], noisy[by_eta.rows]
    clean_gaps = clean[starts[1:]] - clean[starts[1:] - 1]
    noisy_gaps = np.minimum.reduceat(ranked, starts)[1:] - np.maximum.reduceat(ranked, starts)[:-1]
    # Without the allowance, the rounding error of the closest pair would decide the maximum.
    return float((clean_gaps / (noisy_gaps + _ROUNDING)).max(initial=0))


def _at_no_row(broken: NDArray[np.bool_]) -> Condition:
    rows = np.flatnonzero(broken)
    return Condition(rows, tuple(rows[:1].tolist()))


def _either(parts: list[Condition]) -> Condition:
    """The condition that is broken wherever one of the parts is."""
    failed = [part for part in parts if not part]
    if len(failed) < 2:
        return failed[0] if failed else Condition(np.array([], dtype=np.intp), ())
    broken = np.bincount(np.concatenate([part.rows for part in failed]))
    return Condition(np.flatnonzero(broken), failed[0].witness)
