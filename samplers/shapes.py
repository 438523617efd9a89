"""Flip functions that peak at the class boundary, for `samplers.BCN` and `samplers.SIN`.

Each maps an array of scores ``z`` to ``floor + (peak - floor) g(d)``, where ``d = abs(z - center) /
width`` and ``g`` falls from 1 to 0. So each meets condition (b) of boundary-consistent noise when
``center`` is the boundary, and using one for both classes meets (c).
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from samplers._inputs import Floats, as_floats, read_number, read_probability, require_finite

__all__ = ["Gaussian", "Logistic", "Margin", "Step"]


@dataclass(frozen=True)
class _Shape(ABC):
    peak: float
    _: KW_ONLY
    width: float = 1.0
    floor: float = 0.0
    center: float = 0.0

    def __post_init__(self) -> None:
        read_number(self.width, "width", positive=True)
        read_number(self.center, "center")
        if read_probability(self.floor, "floor") > read_probability(self.peak, "peak"):
            raise ValueError(f"floor must not exceed peak, got {self.floor} and {self.peak}")

    def __call__(self, scores: ArrayLike) -> Floats:
        z = require_finite(as_floats(scores, "scores"), "scores")
        with np.errstate(over="ignore"):
            height = self._height(abs(z - float(self.center)) / float(self.width))
        return float(self.floor) + float(self.peak - self.floor) * height

    @abstractmethod
    def _height(self, distance: Floats) -> Floats: ...


class Gaussian(_Shape):
    """A bell: ``g(d) = exp(-d**2 / 2)``."""

    def _height(self, distance: Floats) -> Floats:
        return np.exp(-0.5 * distance * distance)


class Logistic(_Shape):
    """A logistic tail on either side: ``g(d) = 2 sigmoid(-d)``."""

    def _height(self, distance: Floats) -> Floats:
        return 2 * expit(-distance)


class Margin(_Shape):
    """A straight fall that ends at the edge of the margin: ``g(d) = max(0, 1 - d)``."""

    def _height(self, distance: Floats) -> Floats:
        return np.maximum(0, 1 - distance)


class Step(_Shape):
    """A band, edges included: ``g(d) = 1`` if ``d <= 1``, else 0."""

    def _height(self, distance: Floats) -> Floats:
        return (distance <= 1).astype(np.float64)
