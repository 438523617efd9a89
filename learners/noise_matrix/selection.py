"""The defaults of the logistic model: choose the noise and the way to fit on held-out evidence.

Each candidate is a linear model for every fold, judged by a head on its held-out logits.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from learners.noise_matrix import core
from learners.noise_matrix.families import FreeNoise, KnownNoise, SymmetricNoise
from learners.noise_matrix.head import Head, HeldOut, best_head, clusters, fit_head
from learners.noise_matrix.priors import InferredPrior, rows_are_scarce
from learners.noise_matrix.search import walk_in_strides
from learners.noise_matrix.soft_labels import fit_soft, own_influence
from learners.noise_matrix.tuning import CrossValidation, Ladder
from learners.validation import Floats

# Prices and losses are in units of held-out log-likelihood.
# A large C must gain clearly, since it also makes the rows' own influence harder to take out.
_PRICE_OF_A_STEP, _PRICE_OF_A_STEP_A_ROW = 0.3, 1e-3
# Noisy labels can hardly see what a later candidate gains, so it is kept unless it loses this much.
_CLEAR_LOSS, _CLEAR_LOSS_A_ROW = 1.0, 2e-3
_ROUNDS_THAT_TUNE_C, _MOST_ROUNDS = 2, 6
_NOISE_WORTH_A_ROUND = 0.02
# Below the lowest step of C, the penalty changes only the logits' scale, which the head replaces.
_LOWEST_STEP, _FIRST_STEP = -4, -2
# A fold's fit stops once a step adds less than this share of its gain.
_LEAST_SHARE = 1e-3


@dataclass(frozen=True)
class Candidate:
    """The folds' coefficients, what they were fitted to, and the head on their held-out logits.

    ``targets`` is None for the joint model.
    """

    C: float
    targets: Floats | None
    coef: Floats
    logits: Floats
    head: Head


class Selection:
    """The search among candidates on one sample. A value of ``C`` rules the others out."""

    def __init__(self, validation: CrossValidation, C: float | None) -> None:
        self._validation, self._C = validation, C
        self._whole, self._folds = validation.whole, validation.folds
        self._ladder = Ladder(self._whole.design, validation.size)
        # Each fold weighs as much as the whole sample, so that one C gives logits of one scale.
        totals = self._folds.training.sum(axis=1, keepdims=True)
        self._weights = self._folds.training * validation.size / np.where(totals > 0, totals, 1)
        known, y = self._whole.known, self._whole.y
        meant = y if known is None else core.class_order(known)[y]
        self._given = np.eye(self._whole.n_classes)[:, meant]
        weight = self._folds.entry_weights
        self._rows = HeldOut(validation.entry_labels, weight, clusters(self._by_means(), weight))

    def best(self) -> Candidate:
        """Return plain logistic regression, unless a model of the noise explains more."""
        # Between clusters, a large C imitates uneven noise, and a symmetric head would prefer that.
        free = self._rows.clusters is not None and self._whole.known is None
        step, best = self._tune(self._given, None, free=free)
        best = self._with_best_family(best)
        if 1 - best.head.omega.diagonal().mean() < _NOISE_WORTH_A_ROUND:
            return best
        best = self._relabelled(best, step)
        if self._suits_the_joint_model(best.head):
            joint = self._joint()
            if joint.head.evidence > best.head.evidence - _CLEAR_LOSS:
                return joint
        return best

    def _relabelled(self, best: Candidate, step: int) -> Candidate:
        """Refit to each row's posterior over its true class, for as long as that gains."""
        clear = max(_CLEAR_LOSS, _CLEAR_LOSS_A_ROW * self._folds.entry_weights.sum())
        for done in range(1, _MOST_ROUNDS + 1):
            self._validation.progress(f"round {done}, for {best.head.family.name} noise")
            free = isinstance(best.head.family, FreeNoise)
            if done <= _ROUNDS_THAT_TUNE_C:
                step, relabelled = self._tune(self._beliefs(best), step, free=free)
            else:
                relabelled = self._try(best.C, self._beliefs(best), free=free)
            relabelled = self._with_best_family(relabelled)
            gain = relabelled.head.evidence - best.head.evidence
            if gain < -clear:
                break
            best = relabelled
            if done >= _ROUNDS_THAT_TUNE_C and gain < clear / 2:
                break
        return best

    def _by_means(self) -> Floats:
        """Return held-out logits at the strongest penalty, where the labels' means decide alone."""
        design, counts = self._whole.design, self._weights[:, None] * self._given
        shares = counts.sum(axis=-1, keepdims=True) / self._validation.size
        residual = counts - shares * self._weights[:, None]
        return self._folds.at_entries(design.scores(design.pull_back(residual)))

    def _tune(self, targets: Floats, start: int | None, *, free: bool) -> tuple[int, Candidate]:
        """Return the step of the best C for these targets, and its candidate."""
        if self._C is not None:
            return 0, self._try(self._C, targets, free=free)

        @cache
        def attempt(step: int) -> Candidate:
            return self._try(self._ladder[step], targets, free=free)

        price = max(_PRICE_OF_A_STEP, _PRICE_OF_A_STEP_A_ROW * self._rows.weight.sum())

        def score(step: int) -> float:
            return attempt(step).head.score - price * step

        if start is None:
            start = self._ladder.first(score, usual=_FIRST_STEP)
        step = walk_in_strides(score, start, range(_LOWEST_STEP, self._ladder.steps.stop))
        return step, attempt(step)

    def _try(self, C: float, targets: Floats, *, free: bool) -> Candidate:
        def fit(some: slice) -> Floats:
            own = targets if targets.ndim == 2 else targets[some]
            design, weights = self._whole.design, self._weights[some]
            return fit_soft(design, own, weights, C, max_iter=100, least_share=_LEAST_SHARE)[0]

        candidate = self._candidate(C, targets, self._validation.for_folds(fit))
        if free:
            symmetric = candidate.head
            head = fit_head(candidate.logits, self._rows, FreeNoise(symmetric.omega), symmetric)
            candidate = replace(candidate, head=head)
        score = candidate.head.score
        self._validation.progress(f"C = {C:.3g}: held-out log-likelihood {score:.1f}")
        return candidate

    def _joint(self) -> Candidate:
        validation, prior = self._validation, InferredPrior()
        if self._C is None:
            trial = validation.best_joint(prior, quickly=True)
        else:
            trial = validation.try_joint(self._C, prior)
        return self._with_best_family(self._candidate(trial.C, None, trial.coef))

    def _suits_the_joint_model(self, head: Head) -> bool:
        """It gains on uneven noise, if the rows outnumber the features and the matrix's entries."""
        n_rows, n_features = self._validation.size, len(self._whole.design.mean)
        enough = n_rows > n_features and not rows_are_scarce(n_rows, self._whole.n_classes)
        return enough and head.family.name in ("free", "known")

    def _candidate(self, C: float, targets: Floats | None, coef: Floats) -> Candidate:
        whole = self._whole
        logits = self._folds.at_entries(whole.design.scores(coef))
        noise = SymmetricNoise(whole.n_classes) if whole.known is None else KnownNoise(whole.known)
        head = fit_head(logits, self._rows, noise)
        return Candidate(C, targets, coef, logits, head)

    def _with_best_family(self, candidate: Candidate) -> Candidate:
        head = best_head(candidate.logits, self._rows, candidate.head)
        return replace(candidate, head=head)

    def _beliefs(self, candidate: Candidate) -> Floats:
        """Return each fold's posterior over the true class of each row, of shape (folds, K, n).

        A fold uses its own model, less the row's own influence. Other folds' models have seen the
        labels that it holds out, and would leak them into its targets.
        """
        assert candidate.targets is not None
        design, head = self._whole.design, candidate.head
        logits = design.scores(candidate.coef) - own_influence(
            design,
            candidate.coef,
            candidate.targets,
            self._weights,
            candidate.C,
            own_share=1 / np.maximum(np.rint(self._whole.weights[0]), 1),
            groups=self._folds.groups,
        )
        return core.responsibilities(head.proba(logits), self._whole.y, head.omega).mT
