"""Label noise, and distributions whose class probability is known.

The binary noise models and finite distributions are here. The rest is imported by name:
``samplers.shapes`` (flip functions), ``samplers.multiclass``, ``samplers.synthetic`` (continuous
distributions), ``samplers.losses``, ``samplers.strategies`` (for Hypothesis) and
``samplers.testing``.
"""

from _noiseproof.packages import explain_hidden_folders
from samplers.binary import BCN, CCN, LIN, PIN, SIN
from samplers.finite import FiniteDistribution

__all__ = ["BCN", "CCN", "LIN", "PIN", "SIN", "FiniteDistribution"]

explain_hidden_folders(__name__)
