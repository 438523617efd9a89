"""Losses on a real score, with the least conditional risk of each.

Wherever a loss is expected, these names stand for one (``y`` is -1 or 1, ``v`` the score):

============  ==========================================  =========
name          loss                                        symmetric
============  ==========================================  =========
``zero_one``  1 if ``y v < 0``, 1/2 if ``v = 0``, else 0  yes
``ramp``      ``(1 - y v)/2``, clipped to [0, 1]          yes
``unhinged``  ``1 - y v``; regret needs ``abs(v) <= 1``   yes
``hinge``     ``max(0, 1 - y v)``                         no
``logistic``  ``log(1 + exp(-y v))``                      no
``square``    ``(1 - y v)**2``                            no
============  ==========================================  =========

All but ``logistic`` are exact on arrays of `fractions.Fraction`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

__all__ = ["Loss", "SymmetricLoss"]

Array = NDArray[Any]


@dataclass(frozen=True, kw_only=True)
class Loss:
    """A loss, as three functions that act on arrays elementwise.

    Attributes
    ----------
    neg, pos : callable
        The loss of a score on a negative, and on a positive, label.
    least_risk : callable
        Maps ``eta`` to the infimum over scores ``v`` of ``eta pos(v) + (1 - eta) neg(v)``.
    """

    neg: Callable[[Array], Array]
    pos: Callable[[Array], Array]
    least_risk: Callable[[Array], Array]


@dataclass(frozen=True, kw_only=True)
class SymmetricLoss:
    """Any loss whose values on the two labels add up to a constant.

    This is Eq. 5 of Menon, van Rooyen and Natarajan, "Learning from binary labels with
    instance-dependent noise".

    Attributes
    ----------
    pos : callable
        The loss of an array of scores on a positive label. On a negative it is ``total - pos``.
    total : number
        The constant.
    low, high : number
        The infimum and supremum of ``pos`` over the scores allowed.
    """

    pos: Callable[[Array], Array]
    total: Any
    low: Any
    high: Any

    def __post_init__(self) -> None:
        if not 0 <= self.low <= self.high <= self.total < np.inf:
            raise ValueError(
                "a symmetric loss needs 0 <= low <= high <= total, all finite, got "
                f"low={self.low}, high={self.high}, total={self.total}"
            )

    def neg(self, scores: Array) -> Array:
        """The loss of each score on a negative label."""
        return self.total - self.pos(scores)

    def least_risk(self, eta: Array) -> Array:
        """The least conditional risk. The risk is linear in ``pos``, so it is least at an end."""
        at_low, at_high = (eta * v + (1 - eta) * (self.total - v) for v in (self.low, self.high))
        return np.minimum(at_low, at_high)


def _zero_one(v: Array) -> Array:
    # Adding 0 * v keeps the scores' number type, so that halving a Fraction stays exact.
    return (1 - np.sign(v) + 0 * v) / 2


def _ramp(v: Array) -> Array:
    return np.clip((1 - v) / 2, 0, 1)


def _margin_loss(of_margin: Callable[[Array], Array], least: Callable[[Array], Array]) -> Loss:
    return Loss(neg=lambda v: of_margin(-v), pos=of_margin, least_risk=least)


_NAMED: MappingProxyType[str, Loss | SymmetricLoss] = MappingProxyType(
    {
        "zero_one": SymmetricLoss(pos=_zero_one, total=1, low=0, high=1),
        "ramp": SymmetricLoss(pos=_ramp, total=1, low=0, high=1),
        "unhinged": SymmetricLoss(pos=lambda v: 1 - v, total=2, low=0, high=2),
        "hinge": _margin_loss(lambda v: np.maximum(1 - v, 0), lambda e: 2 * np.minimum(e, 1 - e)),
        "logistic": _margin_loss(
            lambda v: np.logaddexp(0, -v.astype(float)),
            lambda e: entr(e.astype(float)) + entr(1 - e.astype(float)),
        ),
        "square": _margin_loss(lambda v: (1 - v) ** 2, lambda e: 4 * e * (1 - e)),
    }
)


def read_loss(loss: str | Loss | SymmetricLoss) -> Loss | SymmetricLoss:
    """The loss itself, or the loss of that name."""
    if isinstance(loss, Loss | SymmetricLoss):
        return loss
    if not isinstance(loss, str):
        raise TypeError(f"loss must be a name, a Loss or a SymmetricLoss, got {loss!r}")
    name = loss.replace("-", "_")
    if name not in _NAMED:
        raise ValueError(f"unknown loss {loss!r}; choose from {', '.join(_NAMED)}")
    return _NAMED[name]
