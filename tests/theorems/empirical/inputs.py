"""From the samplers' objects to the names that the catalogue uses. No formula lives here."""

from fractions import Fraction

from hypothesis import strategies as st

from learners import Isotron, SLIsotron
from samplers.losses import read_loss
from samplers.strategies import Flips, PiecewiseLinear, distributions, scorers

# NumPy's results are a few float64 operations on numbers near 1.
ROUNDING = 1e-12
LEARNERS = {
    f"{learner.__name__}-{solver}": learner(solver=solver)
    for learner in (Isotron, SLIsotron)
    for solver in ("auto", "textbook")
}
SEEDS = st.integers(0, 2**32 - 1)


@st.composite
def scored_distributions(draw):
    clean = draw(distributions())
    return clean, draw(scorers(len(clean)))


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
