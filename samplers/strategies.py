"""Hypothesis strategies for distributions, scorers, symmetric losses and flip functions.

Every value is exact and valid by construction: nothing is filtered. The pieces fit together. A
drawn distribution has one feature ``z = X[:, 0]`` in [-1, 1] that orders its atoms as ``eta`` does,
with the class boundary at 0, and drawn flip functions take such a score. So with ``flips`` from
`boundary_consistent_flips`, both ``SIN([1], neg=flips.neg, pos=flips.pos)`` and ``BCN(lambda X:
X[:, 0], neg=flips.neg, pos=flips.pos)`` are boundary-consistent for any drawn distribution.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from samplers._inputs import read_count
from samplers.finite import FiniteDistribution
from samplers.losses import SymmetricLoss

__all__ = [
    "Flips",
    "admissible_flips",
    "boundary_consistent_flips",
    "distributions",
    "scorers",
    "symmetric_losses",
]

_HALF = Fraction(1, 2)
_KNOTS_A_SIDE = 2
# Sizes far apart let one step of one function dominate, which is where order is most at risk.
_STEPS = st.sampled_from([0, 1, 6, 40])


@dataclass(frozen=True)
class PiecewiseLinear:
    """A function through ``values`` at evenly spaced scores from -1 to 1, and constant beyond.

    Called on floats it gives float64; on Fractions, Fractions.
    """

    values: tuple[Fraction, ...]

    def __call__(self, scores: Any) -> NDArray[Any]:
        array = np.asarray(scores)
        if array.dtype == object:
            return self.exact(array)
        knots = np.linspace(-1, 1, len(self.values))
        return np.interp(array, knots, np.array(self.values, dtype=float))

    def exact(self, scores: Any) -> NDArray[Any]:
        """The values as Fractions. A float score counts as the rational it is."""
        return np.vectorize(self._at, otypes=[object])(np.asarray(scores, dtype=object))

    def _at(self, score: Any) -> Fraction:
        pieces = len(self.values) - 1
        place = min(max((Fraction(score) + 1) / 2, Fraction(0)), Fraction(1)) * pieces
        piece = min(int(place), pieces - 1)
        left, right = self.values[piece : piece + 2]
        return left + (place - piece) * (right - left)


@dataclass(frozen=True, kw_only=True)
class Flips:
    """The flip functions ``neg`` and ``pos``, from scores to probabilities.

    Called on floats they give float64; on Fractions, Fractions.
    """

    neg: PiecewiseLinear
    pos: PiecewiseLinear

    def corrupted(self, distribution: FiniteDistribution) -> FiniteDistribution:
        """The exact noisy version of a distribution whose first feature is the score."""
        scores = distribution.X[:, 0]
        return distribution.corrupted(neg=self.neg.exact(scores), pos=self.pos.exact(scores))


def distributions(
    *, min_atoms: int = 1, max_atoms: int = 6
) -> st.SearchStrategy[FiniteDistribution]:
    """Exact distributions in which both classes occur, with ties in ``eta`` and positive weights.

    Atoms are sorted by ``eta``. ``X[:, 0]`` increases strictly; it is at most 0 where
    ``eta <= 1/2``, with 0 at the last such atom, and above 0 elsewhere.
    """
    read_count(max_atoms, "max_atoms", least=read_count(min_atoms, "min_atoms"))
    return _distributions(min_atoms, max_atoms)


@st.composite
def _distributions(draw: st.DrawFn, min_atoms: int, max_atoms: int) -> FiniteDistribution:
    n_atoms = draw(st.sampled_from(range(min_atoms, max_atoms + 1)))
    # A small reach crowds the atoms at the boundary, where noise reorders them most easily.
    reach = draw(st.sampled_from([_HALF, Fraction(1, 10), Fraction(1, 100)]))
    eta = sorted(
        _HALF + reach * Fraction(k, 4) for k in draw(_exactly(n_atoms, st.integers(-4, 4)))
    )
    if eta[-1] == 0:
        eta[-1] = _HALF
    if eta[0] == 1:
        eta[0] = _HALF
    offsets = np.arange(n_atoms) - (sum(value <= _HALF for value in eta) - 1)
    # Dividing by a power of two keeps the scores exact as floats.
    scores = offsets / 2 ** (max(int(abs(offsets).max()), 1) - 1).bit_length()
    weights = draw(_exactly(n_atoms, st.integers(1, 8)))
    return FiniteDistribution(eta, weights=weights, X=scores[:, None])


def scorers(n_atoms: int) -> st.SearchStrategy[list[Fraction]]:
    """One score in [-1, 1] for each of ``n_atoms`` atoms. Ties and zeros are common."""
    return _exactly(
        read_count(n_atoms, "n_atoms"), st.integers(-4, 4).map(lambda k: Fraction(k, 4))
    )


@st.composite
def symmetric_losses(draw: st.DrawFn) -> SymmetricLoss:
    """Bounded, non-negative symmetric losses, piecewise linear and not always monotone."""
    values = [Fraction(k, 4) for k in draw(st.lists(st.integers(0, 8), min_size=2, max_size=5))]
    total = max(values) + Fraction(draw(st.integers(0, 4)), 4)
    return SymmetricLoss(
        pos=PiecewiseLinear(tuple(values)), total=total, low=min(values), high=max(values)
    )


@st.composite
def admissible_flips(draw: st.DrawFn, *, label_independent: bool = False) -> Flips:
    """Flip functions of any shape, with ``neg + pos < 1`` at every score.

    With ``label_independent`` the two are equal, and so below 1/2.
    """
    heights = _exactly(2 * _KNOTS_A_SIDE + 1, st.integers(0, 8))
    neg = draw(heights)
    return draw(_admissible(neg=neg, pos=neg if label_independent else draw(heights)))


@st.composite
def boundary_consistent_flips(draw: st.DrawFn, *, label_independent: bool = False) -> Flips:
    """Admissible flip functions that meet conditions (b) and (c) of `samplers.BCN`.

    Both rise up to score 0 and fall after it, and ``pos - neg`` never rises. With
    ``label_independent`` the two are equal.
    """
    steps = _exactly(_KNOTS_A_SIDE, _STEPS)
    neg_rises, pos_rises, neg_falls, pos_falls = (draw(steps) for _ in range(4))
    pos_rises, neg_falls = _impose_condition_c(neg_rises, pos_rises, neg_falls, pos_falls)
    neg = _hill(neg_rises, neg_falls, floor=draw(st.integers(0, 4)))
    pos = _hill(pos_rises, pos_falls, floor=draw(st.integers(0, 4)))
    return draw(_admissible(neg=neg, pos=neg if label_independent else pos))


def _impose_condition_c(
    neg_rises: list[int], pos_rises: list[int], neg_falls: list[int], pos_falls: list[int]
) -> tuple[list[int], list[int]]:
    """Condition (c): ``pos`` rises no faster than ``neg``, and ``neg`` falls no faster than it."""
    return list(map(min, pos_rises, neg_rises)), list(map(min, neg_falls, pos_falls))


def _hill(rises: Sequence[int], falls: Sequence[int], *, floor: int) -> list[int]:
    """Condition (b): heights that go up by ``rises``, then down by ``falls``."""
    heights = list(accumulate([*rises, *(-fall for fall in falls)], initial=0))
    return [height - min(heights) + floor for height in heights]


@st.composite
def _admissible(draw: st.DrawFn, *, neg: list[int], pos: list[int]) -> Flips:
    """Admissibility: divide the heights by more than their largest sum."""
    scale = max(map(sum, zip(neg, pos, strict=True))) + draw(st.sampled_from([1, 4, 30]))
    return Flips(
        neg=PiecewiseLinear(tuple(Fraction(height, scale) for height in neg)),
        pos=PiecewiseLinear(tuple(Fraction(height, scale) for height in pos)),
    )


def _exactly(size: int, elements: st.SearchStrategy[Any]) -> st.SearchStrategy[list[Any]]:
    return st.lists(elements, min_size=size, max_size=size)
