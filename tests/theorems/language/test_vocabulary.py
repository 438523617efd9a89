"""Each word against its definition from first principles. A regret is a risk less the least one."""

import math
from fractions import Fraction
from itertools import product

import pytest
import sympy
from scipy.optimize import minimize_scalar
from scipy.special import rel_entr, xlogy

from theorems import Bound, Claim, notation
from theorems.kernel.evaluate import Undefined, World
from theorems.language.vocabulary import VOCABULARY

CHANCES = [Fraction(n, 10) for n in (0, 3, 5, 10)]
SCORES = [Fraction(n, 10) for n in (-25, -10, -4, 0, 6, 10, 30)]
OF_MARGIN = {
    "zero_one": lambda m: 1 if m < 0 else 0 if m > 0 else Fraction(1, 2),
    "ramp": lambda m: 1 if m < -1 else 0 if m > 1 else (1 - m) / 2,
    "unhinged": lambda m: 1 - m,
    "hinge": lambda m: 0 if m > 1 else 1 - m,
    "square": lambda m: (m - 1) * (m - 1),
    "logistic": lambda m: -math.log(1 / (1 + math.exp(-m))),
    "exponential": lambda m: 1 / math.exp(m),
}


def noisy(e, neg, pos):
    flips = {(1, False): e * (1 - pos), (1, True): e * pos, (-1, True): (1 - e) * neg}
    return sum(chance for (y, flipped), chance in flips.items() if (-y if flipped else y) == 1)


def expectation(e, of_label):
    return sum(chance * of_label[y] for y, chance in ((1, e), (-1, 1 - e)))


def risk(loss):
    return lambda e, v: expectation(e, {y: OF_MARGIN[loss](y * v) for y in (1, -1)})


def regret(loss):
    # Each of these losses has a minimiser among the scores for each of the chances.
    return lambda e, v: risk(loss)(e, v) - min(risk(loss)(e, other) for other in SCORES)


def symmetric_risk(e, loss, total):
    return expectation(e, {1: loss, -1: total - loss})


def symmetric_regret(e, loss, lo, hi, total):
    least = min(symmetric_risk(e, lo + (hi - lo) * share, total) for share in CHANCES)
    return symmetric_risk(e, loss, total) - least


def pair_risk(e, e2, gap):
    return expectation(e, {1: expectation(e2, {1: 0, -1: OF_MARGIN["zero_one"](gap)}), -1: 0})


def pair_regret(e, e2, gap):
    both = {g: (pair_risk(e, e2, g) + pair_risk(e2, e, -g)) / 2 for g in SCORES}
    return both[gap] - min(both.values())


def least_regret(loss):
    """Where the best score is infinite, its risk is nearly reached at 40."""

    def least(e):
        options = {"xatol": 1e-10}
        bounded = {"bounds": (-40, 40), "method": "bounded", "options": options}
        return minimize_scalar(lambda v: risk(loss)(float(e), v), **bounded).fun

    return lambda e, v: float(risk(loss)(e, v) - least(e))


OF_ONE_NUMBER = {  # As each is written in SymPy.
    "ln": lambda a: sympy.ln(a),
    "log2": lambda a: sympy.log(a, 2),
    "tanh": lambda a: sympy.tanh(a),
    "softplus": lambda a: notation.softplus(a),
}
FORMULAS = {
    "ln": lambda a: math.log(a) if a else -math.inf,
    "log2": lambda a: math.log2(a) if a else -math.inf,
    "tanh": lambda a: math.tanh(a),
    "softplus": lambda a: math.log1p(math.exp(a)),
    "xlogy": lambda a, b: float(xlogy(float(a), float(b))),
    "kl": lambda p, q: float(rel_entr([float(p), float(1 - p)], [float(q), float(1 - q)]).sum()),
    **{f"{loss}_regret": least_regret(loss) for loss in ("logistic", "exponential")},
    "noisy": noisy,
    "discord": lambda d, v: Fraction(1, 2) if v == 0 else d != 0 and (d > 0) != (v > 0),
    "conditional_risk": lambda e, neg, pos: expectation(e, {1: pos, -1: neg}),
    **{f"{loss}_loss": lambda y, v, loss=loss: OF_MARGIN[loss](y * v) for loss in OF_MARGIN},
    **{f"{loss}_risk": risk(loss) for loss in OF_MARGIN},
    **{f"{loss}_regret": regret(loss) for loss in ("zero_one", "ramp", "hinge", "square")},
    **{f.__name__: f for f in (symmetric_risk, symmetric_regret, pair_risk, pair_regret)},
}
RANGES = dict.fromkeys(["v", "d", "gap"], SCORES) | {"y": [Fraction(-1), Fraction(1)]}
RANGES |= {"lo": CHANCES[:2], "hi": CHANCES[2:], "total": [Fraction(1), Fraction(2)]}


@pytest.mark.parametrize("word", VOCABULARY)
def test_a_word_means_its_formula_in_text_and_in_sympy(word):
    names, keywords = VOCABULARY[word].parameters, VOCABULARY[word].by_keyword
    assert len(names) >= 2 or word in OF_ONE_NUMBER
    assert {"neg", "pos"} & set(names) <= keywords
    call = ", ".join(f"{name}={name}" if name in keywords else name for name in names)
    term = Bound(maximize=f"{word}({call})").objective.term
    in_sympy = OF_ONE_NUMBER.get(word) or getattr(notation, word)
    symbolic = in_sympy(**{name: sympy.Symbol(name) for name in names})
    assert Bound(maximize=symbolic).objective.term == term
    for values in product(*(RANGES.get(name, CHANCES) for name in names)):
        constants = dict(zip(names, values, strict=True))
        expected = FORMULAS[word](**constants)
        if math.isinf(expected):
            with pytest.raises(Undefined):
                World(constants, [], []).value(term, {})
            continue
        found = World(constants, [], []).value(term, {})
        if isinstance(expected, float):
            assert float(getattr(found, "low", found)) == pytest.approx(expected, rel=1e-12)
        else:
            assert found == expected, constants


def test_a_claim_may_still_use_a_word_as_a_name_of_its_own(engine):
    own = {"xlogy(a, b)": "a + b"}
    shows = ["kl**2 >= 0", "E(kl(x)**2) >= 0", "xlogy(1, 2) == 3"]
    assert [engine.check(Claim(show=show, let=own)).verdict for show in shows] == ["proved"] * 3
