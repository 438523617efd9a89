"""What the reader makes of draws and samples, and what it refuses."""

import re

import pytest

from theorems import Bound, Claim, load
from theorems.language.errors import ClaimError

LABEL = {"y(x)": "1 if chance(eta(x)) else -1"}
COIN = "ind(chance(p))"


def read(show, **more):
    """``~`` is a loop over the samples of size n."""
    return Claim(show=show.replace("~", "for S in samples(n)"), **more)


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("mean(p[k] for k in range(K))", "sum(p[k] for k in range(K))/K"),
        ("E(mean(f(x) for x in S) ~)", "E(sum(f(S[i]) for i in range(n))/n ~)"),
        (
            "E(mean(f(x) for x in S if g(x) > 0) ~)",
            "E(sum(f(x) for x in S if g(x) > 0)/sum(ind(g(x) > 0) for x in S) ~)",
        ),
        (
            "prod(p[k] for k in range(K) if p[k] > 0)",
            "prod((p[k] if p[k] > 0 else 1) for k in range(K))",
        ),
        ("Var(g(S) ~)", "E(g(S)**2 ~) - E(g(S) ~)**2"),
        ("E(g(S) ~ if g(S) > 0)", "E((g(S) if g(S) > 0 else 0) ~)/P(g(S) > 0 ~)"),
        ("E(g(S, V) ~ for V in samples(m))", "E(E(g(S, V) for V in samples(m)) ~)"),
    ],
)
def test_a_short_form_is_its_long_one(short, long):
    assert read(f"{short} > 0").show.term == read(f"{long} > 0").show.term


@pytest.mark.parametrize(
    ("formula", "average", "value", "wrong"),
    [
        (COIN, "E(y(x)*y(x))", "p", "p**2"),
        (COIN, "E(y(x)*y(x2))", "p**2", "p"),
        (f"{COIN} - {COIN}", "E(y(x)**2)", "2*p*(1 - p)", "0"),
        (f"ind(0 < {COIN} < 2)", "E(y(x))", "p", "p**2"),
        (f"{COIN} if chance(p) else 0", "E(y(x))", "p**2", "p"),
        ("ind(chance(1/(2*p)) if p > 1/2 else False)", "E(y(x))*p", "ind(p > 1/2)/2", "1/2"),
    ],
)
def test_each_chance_is_one_coin(engine, formula, average, value, wrong):
    claims = (
        Claim(draw={"y(x)": formula}, given="0 <= p <= 1", show=f"{average} == {each}")
        for each in (value, wrong)
    )
    assert [engine.check(each).verdict for each in claims] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("show", "draw", "message"),
    [
        ("P(chance(p)) > 0", {}, "chance stands only in a draw"),
        ("E(p[choice(p[k] for k in range(K))]) > 0", {}, "choice stands only in a draw"),
        ("y(x) <= 1", LABEL, "y is random"),
        ("all(y(x) <= 1 for x in instances)", LABEL, "y is random"),
        ("E(y(x)) <= 1", {"y(x)": "ind(chance(f(x2)))"}, "cannot depend on x2"),
        ("E(y(x)) <= 1", {"y(x)": f"sum(q[k]*{COIN} for k in range(K))"}, "one coin or as many"),
        ("E(y(x)) <= 1", {"y(x)": "ind(chance(p, q))"}, "one number from 0 to 1"),
        ("y <= 1", {"y": COIN}, "write y(x)"),
        ("E(y[k](x)) <= 1", {"y[k](x)": "ind(chance(p[k]))"}, "write y(x)"),
        ("E(y(x)) > 0", {"y(x)": "ind(chance(z(x)))", "z(x)": "ind(chance(y(x)))"}, "a cycle"),
        ("E(y(S[i]) ~) <= 1", {"y(x)": "ind(chance(p[j](x)))"}, "may depend on no class"),
        ("mean(f(x) for x in S) <= 1", {}, "S is not a sample that a loop binds"),
        ("E(E(f(x) for x in S) ~) <= 1", {}, "within a sample, write mean"),
        ("sum(f(S) ~) <= 1", {}, "sum runs over classes alone"),
        ("E(S ~) <= 1", {}, "a sample stands where a number belongs"),
        ("E(f(S[0]) ~) <= 1", {}, "only if the count is fixed"),
        ("E(f(S) + f(S[i]) ~) <= 1", {}, "rename one of them"),
        ("E(s(S, 2) ~) <= 1", {}, 'declare functions = ["s"]'),
        ("E(len(S) ~) == n", {}, "write the n of samples(n)"),
        ("E(g(S) for S in samples(2*n)) > 0", {}, "2*n is not a count"),
    ],
)
def test_a_refusal_names_its_remedy(show, draw, message):
    with pytest.raises(ClaimError, match=re.escape(message)):
        read(show, draw=draw)


def test_a_let_does_not_see_a_sample_that_it_is_not_passed():
    with pytest.raises(ClaimError, match="pass it on"):
        read("E(w ~) <= 1", let={"w": "mean(f(x) for x in S)"})


@pytest.mark.parametrize("word", ["mean", "prod", "samples", "chance", "choice"])
def test_the_words_still_name_functions(engine, word):
    assert engine.check(read(f"E({word}(x))**2 <= E({word}(x)**2)")).verdict == "proved"


def test_a_file_shares_its_draws_and_an_unused_one_needs_no_chances(engine, tmp_path):
    path = tmp_path / "shared.toml"
    claims = "".join(f'[[claim]]\nshow = "{show}"\n' for show in ("E(y(x)) <= 1", "a <= a**2 + 1"))
    path.write_text(f'[draw]\n"y(x)" = "{LABEL["y(x)"]}"\n{claims}')
    assert [engine.check(each).verdict for each in load(path)] == ["ill-defined", "proved"]


@pytest.mark.parametrize(
    "objective", ["E(g(S) for S in samples(n))", "prod(p[k] for k in range(K))"]
)
def test_a_bound_is_not_sought_with_samples(objective):
    with pytest.raises(ValueError, match="state your guess as a claim"):
        Bound(maximize=objective)
