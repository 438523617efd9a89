"""Learners for noisy labels, as scikit-learn estimators."""

from _noiseproof.packages import explain_hidden_folders
from learners.guarantees.scores import clean_difference, clean_score
from learners.isotonic.estimators import Isotron, SLIsotron
from learners.isotonic.noise_rates import estimate_noise_rates
from learners.isotonic.regression import lpav, pav
from learners.noise_matrix import NoisyLabelClassifier, RobustLogisticRegression
from learners.scoring import noisy_log_likelihood

__all__ = [
    "Isotron",
    "NoisyLabelClassifier",
    "RobustLogisticRegression",
    "SLIsotron",
    "clean_difference",
    "clean_score",
    "estimate_noise_rates",
    "lpav",
    "noisy_log_likelihood",
    "pav",
]

explain_hidden_folders(__name__)
