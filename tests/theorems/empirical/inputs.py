"""Drawn problems, and the way from the samplers' objects to the names that the catalogue uses."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from scipy.special import expit, ndtr

from learners import Isotron, SLIsotron
from samplers import BCN, PIN, FiniteDistribution
from samplers.losses import read_loss
from samplers.strategies import (
    Flips,
    PiecewiseLinear,
    boundary_consistent_flips,
    distributions,
    scorers,
)
from samplers.synthetic import SingleIndexModel
from theorems import Case, catalogue

# NumPy's results are a few float64 operations on numbers near 1.
ROUNDING = 1e-12
LEARNERS = {
    f"{learner.__name__}-{solver}": learner(solver=solver)
    for learner in (Isotron, SLIsotron)
    for solver in ("auto", "textbook")
}
SEEDS = st.integers(0, 2**32 - 1)
# Each link passes 1/2 at 0, and stands beside a bound on its slope.
LINKS = {
    "logistic": (lambda z: expit(4 * z), 1),
    "probit": (lambda z: ndtr(2 * z), 0.8),
    "ramp": (lambda z: np.clip(0.5 + z, 0, 1), 1),
    "skewed": (lambda z: np.interp(z, [-0.2, 0, 2], [0.05, 0.5, 0.95]), 2.25),
}


@st.composite
def scored_distributions(draw, *, tied=False):
    """With ``tied``, four atoms or more share the scores -1, 0 and 1, and one of them has 0."""
    clean = draw(distributions(min_atoms=4 if tied else 1))
    scores = draw(scorers(len(clean)))
    if tied:
        scores = [Fraction((score > 0) - (score < 0)) for score in scores]
        scores[draw(st.integers(0, len(clean) - 1))] = Fraction(0)
    return clean, scores


def halved(flips):
    """The same shapes with ``neg + pos < 1/2``, so that a modest sample is enough to learn from."""
    neg, pos = (PiecewiseLinear(tuple(v / 2 for v in f.values)) for f in (flips.neg, flips.pos))
    return Flips(neg=neg, pos=pos)


def worst_rate(flips):
    """The supremum of the mean of two piecewise linear functions is at a knot."""
    return max(Fraction(a + b, 2) for a, b in zip(flips.neg.values, flips.pos.values, strict=True))


def lin(clean, flips, z):
    return {"eta": clean.eta, "rho_neg": flips.neg.exact(z), "rho_pos": flips.pos.exact(z)}


def bcn(clean, flips, z):
    return lin(clean, flips, z) | {"z": z, "z_0": 0}


def pin(clean, flips, z):
    rho = flips.pos.exact(z)
    return {"eta": clean.eta, "rho": rho, "rho_max": max(rho)}


def symmetric(loss, scores):
    loss = read_loss(loss)
    return {"ell": loss.pos(scores), "lo": loss.low, "hi": loss.high, "C": loss.total}


@dataclass(frozen=True)
class Problem:
    """Normal features, with a class probability and flip probabilities that follow one index."""

    direction: list
    link: str
    flips: Flips
    seed: int

    @property
    def model(self):
        link, _ = LINKS[self.link]
        return SingleIndexModel(self.direction / np.linalg.norm(self.direction), link)

    def index(self, X):
        return X @ self.model.w

    def noisy_sample(self, size, repeat=0):
        """Equal flip functions go through ``PIN``, and unequal ones through ``BCN``."""
        if self.flips.neg == self.flips.pos:
            noise = PIN(lambda X: self.flips.pos(self.index(X)))
        else:
            noise = BCN(self.index, neg=self.flips.neg, pos=self.flips.pos)
        rng = np.random.default_rng([self.seed, size, repeat])
        X, y = self.model.sample(size, rng)
        return X, noise.corrupt(X, y, rng, classes=[0, 1])

    def populations(self, atoms):
        """The clean and the noisy truth. No noise model is asked, so a wrong one shows."""
        clean = self.model.population(atoms, self.seed)
        z = self.index(clean.X)
        return clean, clean.corrupted(neg=self.flips.neg(z), pos=self.flips.pos(z))

    def random_scores(self, clean):
        return np.random.default_rng(self.seed).uniform(-1, 1, len(clean))

    def ranking_case(self, name, **measured):
        """Hypotheses on pairs take quadratic time, so the case has six atoms. Averages over the
        whole population are passed as ``measured``."""
        z = np.array([-1.5, -0.5, -0.125, 0.125, 0.5, 1.5])
        few = FiniteDistribution(self.model.link(z))
        names = bcn(few, self.flips, z) | {"rho_max": worst_rate(self.flips)}
        return Case(catalogue[name], few.weights, **names, **measured)


def problems(*, label_independent):
    directions = st.lists(st.sampled_from([1.0, -1.0, 2.0, -3.0]), min_size=3, max_size=5)
    flips = boundary_consistent_flips(label_independent=label_independent)
    return st.builds(Problem, directions, st.sampled_from(list(LINKS)), flips.map(halved), SEEDS)
