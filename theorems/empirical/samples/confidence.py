"""Confidence bounds that hold at every number of repeats. Each misses with chance ``rate``."""

import numpy as np

from theorems.engine.numeric.rows import Values

STAKES = 0.9 * 2.0 ** (-np.arange(24) / 2)


def least_chance(hits: Values, repeats: Values, rate: float) -> Values:
    """Clopper and Pearson's exact lower bound. For the upper one, count the misses."""
    from scipy.special import betaincinv

    return np.where(hits == 0, 0, betaincinv(np.maximum(hits, 1), repeats - hits + 1, rate))


def least_mean(total: Values, squares: Values, repeats: int, rate: float) -> Values:
    """For numbers from 0 up, however large, given their sum and that of their squares.

    If their mean is m, then ``prod(1 + stake*(x/m - 1))`` has mean 1, and by Markov's inequality
    is rarely large. It falls as m grows. For z >= -1, ``log(1 + stake*z)`` is at least
    ``stake*z - penalty*z**2``, so each stake rules out the m below the root of a quadratic.
    """
    evidence = np.log(len(STAKES) / rate) / repeats
    stake = STAKES.reshape(-1, *[1] * np.ndim(total))
    penalty = -np.log1p(-stake) - stake
    with np.errstate(all="ignore"):
        a = penalty * squares * repeats / total**2
        b, c = stake + 2 * penalty, stake + penalty + evidence
        share = (b + np.sqrt(b * b - 4 * a * c)) / (2 * c)
    return total / repeats * np.where(np.isnan(share), 0, share).max(axis=0)
