"""Terms in floating point, with bounds on their rounding."""

from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

from tests.theorems.soundness.analysis.terms import MP, SMOOTH, A, B, NoValue, TooLarge, draw, value
from theorems import Claim
from theorems.engine.numeric.cloud import Cloud, exactly
from theorems.kernel.evaluate import World
from theorems.kernel.logic import normal
from theorems.kernel.terms import Variable


def test_the_true_value_lies_within_the_error_of_the_float():
    random, checked = Random(0), 0
    places = np.array([[-2, -0.5, 0.25, 1, 1 + 2**-30, 3], [1, 3, 0.25, -1, 1, 2**-20]])
    for _ in range(150):
        term = draw(random, 3, ops=[*SMOOTH, "abs", "min"])
        found, error = Cloud({A: exactly(places[0]), B: exactly(places[1])}, 6).number(term)
        for i, (a, b) in enumerate(places.T):
            try:
                true = value(term, {A: MP.mpf(a), B: MP.mpf(b)})
            except (NoValue, TooLarge):
                continue
            if np.isfinite(found[i]) and abs(true) > 1e-30:
                assert abs(found[i] - true) <= error[i], (term, a, b)
                checked += 1
    assert checked > 500


@pytest.mark.parametrize(
    "text",
    [
        "1/a > 0 and b != 0",
        "not (a < b or b == 1)",
        "implies(a > 0, 1/a >= b)",
        "iff(a > 0, b > 0)",
        "not iff(a > 0, b >= a)",
        "(1/a if a != 0 and b > 0 else b) >= 0",
    ],
)
def test_a_condition_holds_where_the_kernel_says_so(text):
    condition = Claim(show=text).conjecture.show
    points = list(product((-1, 0, 1, 2), repeat=2))
    first, second = map(exactly, np.array(points, float).T)
    cloud = Cloud({Variable("a"): first}, len(points)).with_column(Variable("b"), second)
    worlds = (World({"a": Fraction(a), "b": Fraction(b)}, [1], [{}]) for a, b in points)
    expected = [world.satisfies([condition]) for world in worlds]
    assert list(cloud.holds(condition)) == expected
    assert list(cloud.gap(normal(condition)) == 0) == expected
