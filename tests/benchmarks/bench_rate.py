"""How fast the learners' regrets fall under boundary-consistent noise, beside Proposition 6's rate.

Proposition 6 assumes instances in the unit ball and a 1-Lipschitz link of an index of norm at most
W. Here the instances are standard normal and cut off at RADIUS; dividing them by it gives the unit
ball, and W is then RADIUS times the noisy link's greatest slope.
"""

import argparse
from fractions import Fraction

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_limits

from learners import Isotron, SLIsotron
from samplers import SIN, FiniteDistribution
from samplers.shapes import Gaussian
from samplers.synthetic import SingleIndexModel
from theorems import catalogue
from theorems.empirical.cases import Case

D, RADIUS, DELTA, PEAK = 5, 4, 0.05, 0.3
MODEL = SingleIndexModel(np.ones(D) / np.sqrt(D), lambda z: expit(4 * z))
FLIP = Gaussian(PEAK)
NOISE = SIN(MODEL.w, neg=FLIP, pos=FLIP)
LEARNERS = {
    "Isotron": Isotron(),
    "SLIsotron": SLIsotron(),
    "Isotron, textbook": Isotron(solver="textbook"),
    "SLIsotron, textbook": SLIsotron(solver="textbook"),
    "SLIsotron, textbook, 1,000 steps": SLIsotron(solver="textbook", max_iter=1000),
}


def in_ball(X):
    return np.linalg.norm(X, axis=1) <= RADIUS


def populations():
    X = MODEL.population(2**15).X
    X = X[in_ball(X)]
    clean, rates = FiniteDistribution(MODEL.eta(X), X=X), NOISE.rates(X)
    return clean, clean.corrupted(neg=rates.neg, pos=rates.pos)


def noisy_sample(size, seed):
    rng = np.random.default_rng([seed, size])
    X, y = MODEL.sample(2 * size, rng)
    X, y = X[in_ball(X)][:size], y[in_ball(X)][:size]
    return X, NOISE.corrupt(X, y, rng)


def proposition_6(size):
    z = np.linspace(-RADIUS, RADIUS, 10_001)
    W = RADIUS * np.gradient(NOISE.noisy_eta(np.outer(z, MODEL.w), MODEL.link(z)), z).max()
    return (D * W**2 / size * np.log(W * size / DELTA)) ** (1 / 3)


def chained_bounds(base_rate, square_regret):
    """The right sides of the two catalogue entries. One atom carries the hypotheses."""
    shared = {"eta": [Fraction(1, 2)], "rho_max": PEAK, "reg_sq": square_regret, "s": [0]}
    ranking = {"rho_neg": [PEAK], "rho_pos": [PEAK], "z": [0], "z_0": 0, "pi": base_rate}
    return [
        float(Case(catalogue[f"theorem-3-{task}-chain"], [1], **shared, **names).sides()[1])
        for task, names in (("ranking", ranking), ("classification", {"rho": [PEAK]}))
    ]


def measure(learner, size, seed, clean, noisy):
    """Squared error as in Proposition 6, both clean regrets, and each one's share of its bound."""
    estimate = learner.fit(*noisy_sample(size, seed)).predict_proba(clean.X)[:, 1]
    regrets = np.array([clean.ranking_regret(estimate), clean.regret(2 * estimate - 1)])
    bounds = chained_bounds(clean.base_rate, noisy.regret(2 * estimate - 1, "square"))
    return [noisy.weights @ (estimate - noisy.eta) ** 2, *regrets, *regrets / bounds]


def exponent(sizes, values):
    """The slope of a straight line through the means on log-log axes, with its bootstrap error."""
    seeds = values.shape[1]
    draws = np.random.default_rng(0).integers(seeds, size=(500, seeds))
    slopes = np.polyfit(np.log(sizes), np.log(values[:, draws].mean(axis=2)), 1)[0]
    slope = np.polyfit(np.log(sizes), np.log(values.mean(axis=1)), 1)[0]
    return f"{slope:.2f}" + (f" ± {slopes.std():.2f}" if seeds > 1 else "")


def main(sizes, seeds):
    clean, noisy = populations()
    found = {
        name: np.array(
            [[measure(learner, m, s, clean, noisy) for s in range(seeds)] for m in sizes]
        )
        for name, learner in LEARNERS.items()
    }
    promised = proposition_6(np.array(sizes))[:, None]
    for column, title in enumerate(["squared error", "ranking regret", "zero-one regret"]):
        rows = {"Proposition 6's bound": promised} if column == 0 else {}
        rows |= {name: values[..., column] for name, values in found.items()}
        print(f"\n| {title} |", *(f"{size:,} |" for size in sizes), "exponent |")
        print("|---" * (len(sizes) + 2) + "|")
        for name, values in rows.items():
            means = (f"{mean:.2g} |" for mean in values.mean(axis=1))
            print(f"| {name} |", *means, f"{exponent(sizes, values)} |")
    fits = np.concatenate(list(found.values()), axis=1)
    print(f"\nThe largest share of a bound in {fits[..., 0].size} fits:")
    print(f"Proposition 6 {(fits[..., 0] / promised).max():.3f},", end=" ")
    print(f"ranking {fits[..., 3].max():.3f}, classification {fits[..., 4].max():.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 300, 1000, 3000, 10_000])
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    with threadpool_limits(1):
        main(options.sizes, options.seeds)
