"""A noise matrix with a prior, learned together with a probabilistic classifier."""

from learners.noise_matrix.core import likelihood_gradient, log_posterior, update_noise_matrix
from learners.noise_matrix.logistic import RobustLogisticRegression
from learners.noise_matrix.priors import DirichletPrior, InferredPrior, LinearPenalty, NoPrior
from learners.noise_matrix.wrapper import NoisyLabelClassifier

__all__ = [
    "DirichletPrior",
    "InferredPrior",
    "LinearPenalty",
    "NoPrior",
    "NoisyLabelClassifier",
    "RobustLogisticRegression",
    "likelihood_gradient",
    "log_posterior",
    "update_noise_matrix",
]
