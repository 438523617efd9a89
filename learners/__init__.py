"""Learners for noisy labels, as scikit-learn estimators."""

from learners.noise_matrix import RobustLogisticRegression

__all__ = ["RobustLogisticRegression"]
