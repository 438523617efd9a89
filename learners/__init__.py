"""Learners for noisy labels, as scikit-learn estimators."""

from learners.isotonic.estimators import Isotron, SLIsotron
from learners.isotonic.regression import lpav, pav
from learners.noise_matrix import RobustLogisticRegression

__all__ = ["Isotron", "RobustLogisticRegression", "SLIsotron", "lpav", "pav"]
