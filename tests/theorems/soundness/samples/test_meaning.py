"""The brute force against closed forms and values that were worked out on paper."""

from fractions import Fraction
from math import comb

import pytest

from tests.theorems.soundness.brute_force import NoValue
from tests.theorems.soundness.samples.claims import assembled
from tests.theorems.soundness.samples.meaning import TooMuchWork, World
from tests.theorems.soundness.samples.worlds import search

F = Fraction
WEIGHTS = [F(1, 4), F(3, 4), F(0)]
VALUES = {"f": [F(1), F(0), F(1, 2)], "eta": [F(1), F(1, 3), F(0)], "n": F(3), "m": F(2)}
VALUES |= {"p": F(1, 5), "K": F(2), "T": [[F(1, 2), F(1, 2)], [F(0), F(1)]]}
DRAWS = {
    "z(x)": "ind(chance(p))",
    "both(x)": "ind(chance(p) and chance(p))",
    "y(x)": "1 if chance(eta(x)) else -1",
    "y_bar(x)": "-y(x) if chance(p if y(x) == 1 else 0) else y(x)",
    "c(x)": "choice(1/K for j in range(K))",
    "c_bar(x)": "choice(T[c(x), j] for j in range(K))",
}


def look_up(_, name, *arguments):
    if name == "first":  # A learner that remembers the first atom of its sample.
        return F(arguments[0][0].atom == arguments[1])
    value = VALUES[name]
    for argument in arguments:
        value = value[int(argument)]
    return value


def value_of(text):
    drawn = assembled(text, DRAWS)
    return World(drawn, WEIGHTS, look_up).of(drawn.show)


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("E(z(x)*z(x))", F(1, 5)),
        ("E(z(x)*z(x2))", F(1, 25)),
        ("E(both(x))", F(1, 25)),
        ("P(y_bar(x) == 1)", F(1, 2) * F(4, 5)),
        ("E((f(x)) | (y(x) == 1))", F(1, 2)),
        ("P(c_bar(x) == 1)", F(3, 4)),
        ("P(c(x) < c_bar(x))", F(1, 4)),
        ("P(sum(z(x) for x in S) == 2 ~)", comb(3, 2) * F(1, 25) * F(4, 5)),
        ("E((mean(f(x) for x in S) - E(f(x)))**2 ~)", F(3, 16) / 3),
        ("E(prod(1 + f(x) for x in S) ~)", F(5, 4) ** 3),
        ("E(max(f(x) for x in S) ~)", 1 - F(3, 4) ** 3),
        ("E(sum(f(S[i])*f(S[i2]) for i in range(n) for i2 in range(n) if i < i2) ~)", F(3, 16)),
        ("E(sum(f(x) for x in S)*sum(f(x) for x in V) ~ for V in samples(m))", F(3, 4) * F(1, 2)),
        ("E(f(S[0]) ~ if any(f(x) == 1 for x in S))", F(1, 4) / (1 - F(3, 4) ** 3)),
        ("E(first(S, S[0]) ~)", 1),
        ("E(E(first(S, x)) ~)", F(1, 16) + F(9, 16)),
        ("any(all(f(x) == 1/2 for x in S) ~)", True),
        ("any(y(S[0]) == -1 and eta(S[0]) == 1 ~)", True),
    ],
)
def test_a_term_has_its_known_value(term, value):
    assert value_of(term) == value


@pytest.mark.parametrize(
    "term", ["E(1/(2*f(S[0]) - 1) ~)", "E(mean(f(x) for x in S if z(x) == 1) ~)"]
)
def test_one_sample_without_a_value_is_enough(term):
    with pytest.raises(NoValue):
        value_of(term)


def test_too_many_samples_are_not_gone_through():
    with pytest.raises(TooMuchWork):
        value_of("E(z(S[0]) for S in samples(40))")


@pytest.mark.parametrize(
    ("coin", "is_undefined"),
    [
        ("ind(chance(2*p))", True),
        ("ind(chance(2*p)) if p <= 1/2 else 0", False),
        ("ind(chance(1) or chance(2*p))", True),
        ("ind(choice(1/2 for j in range(K)) == label(x))", True),
        ("ind(choice(1/K for j in range(K)) == label(x))", False),
    ],
)
def test_chances_must_be_a_distribution_wherever_they_are_reached(coin, is_undefined):
    found = search(assembled("E(z(x)) <= 1", {"z(x)": coin}), work=6000)
    assert set(found) == {"example", "undefined"} if is_undefined else set(found) == {"example"}
