from dataclasses import replace
from fractions import Fraction

import pytest

from tests.theorems.soundness.judge import assess
from tests.theorems.soundness.random_claims import Drawn, draw
from tests.theorems.soundness.reading import tree_of
from theorems import Claim, Result, Witness
from theorems.results import Atom


def test_the_generator_reaches_the_whole_grammar():
    drawn = [draw(seed) for seed in range(150)]
    words = "+ - * / ** neg abs min max sign ind if sqrt exp log sigmoid E at"
    words += " < <= == != >= > and or not implies iff"
    assert [word for word in words.split() if not any(claim.uses(word) for claim in drawn)] == []
    assert any(claim.steps for claim in drawn)


def at_a(value):
    return Witness({"a": Fraction(value)}, (Atom(Fraction(1), {}),), {}, None)


def on_atoms(*weights, **at):
    atoms = tuple(Atom(Fraction(w), {"f": Fraction(i)}) for i, w in enumerate(weights))
    return Witness({}, atoms, at, None)


@pytest.mark.parametrize(
    ("given", "show", "lie", "fault"),
    [
        ([], "E(f(x)**2) <= E(f(x))**2", {"verdict": "proved"}, "counterexample"),
        (["0 <= a <= 1"], "a*(1 - a) < 1/4", {"verdict": "proved"}, "counterexample"),
        ([], "0*(1/a) == 0", {"verdict": "proved"}, "undefined"),
        (["E(f(x)**2) > E(f(x))**2"], "a > 0", {"verdict": "vacuous"}, "example"),
        ([], "f(x) == f(x2)", {"verdict": "tested", "atoms": 2}, "counterexample"),
        ([], "a > 0", {"verdict": "refuted", "witness": at_a(1)}, "invalid witness"),
        (["a > 0"], "a > 1", {"verdict": "refuted", "witness": at_a(0)}, "invalid witness"),
        ([], "1/a > 0", {"verdict": "ill-defined", "witness": at_a(-1)}, "invalid witness"),
        ([], "sqrt(a) > 1", {"verdict": "refuted", "witness": at_a(1)}, "undefined"),
        ([], "E(f(x)) < 2", {"verdict": "refuted", "witness": on_atoms(-1, 2)}, "the weights"),
        ([], "f(x) < 1", {"verdict": "refuted", "witness": on_atoms(0, 1, x=0)}, "the conclusion"),
        ([], "a > 0", {"notes": ("internal error: KeyError",)}, "internal error"),
    ],
)
def test_the_judge_catches_a_wrong_verdict(given, show, lie, fault):
    drawn = Drawn("", {text: tree_of(text) for text in given}, [], tree_of(show), {})
    result = Result(Claim(given=given, show=show), "unknown", hypotheses=tuple(given))
    assert assess(drawn, replace(result, **lie))[0].startswith(fault)
