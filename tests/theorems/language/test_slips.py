"""Each rule refuses a slip, shows how to spell what was meant, and that gets the right verdict."""

from pathlib import Path
from tomllib import loads

import pytest

from theorems import Bound, Claim

SIMPLEX = ["K >= 2", "simplex(p)"]
UNIT = "0 <= eta(x) <= 1"
# The claim as typed; a spelling that the refusal shows; the claim with it; and its verdict.
SLIPS = {
    "a label as an instance": (
        {"show": "E(w(x)*rho(y)) == E(w(x))*E(rho(y))"},
        "rho[y(x)]",
        {"show": "E(w(x)*rho[y(x)]) == E(w(x))*E(rho[y(x)])"},
        "refuted",
    ),
    "an undeclared function of a number": (
        {"given": "all(phi(t) >= 0 for t in reals)", "show": "phi(v) >= 0"},
        'functions = ["phi"]',
        {"functions": "phi"},
        "proved",
    ),
    "an instance with another name": (
        {"show": "E(f(z)**2) >= 0"},
        'instances = ["z"]',
        {"instances": "z"},
        "proved",
    ),
    "a loop's instance, outside it": (
        {"given": ["any(eta(z) == 1 for z in instances)", "rho(z) == 0"], "show": "rho(x) == 0"},
        'fix = ["z"]',
        {"given": ["eta(z) == 1", "rho(z) == 0"], "fix": "z"},
        "refuted",
    ),
    "a determinant": (
        {"given": "V[j, k] == U[j, k]", "show": "det(V) == det(U)"},
        "write it out in the entries",
        {"show": "V[j, j] == U[j, j]"},
        "proved",
    ),
    "a known function of x": (
        {"show": "relu(x) >= 0"},
        "max(0, a)",
        {"show": "max(0, x) >= 0"},
        "proved",
    ),
    "X for x": (
        {"show": "E(rho(x)*eta(X)) == E(rho(x))*E(eta(X))"},
        "write x throughout",
        {"show": "E(rho(x)*eta(x)) == E(rho(x))*E(eta(x))"},
        "refuted",
    ),
    "an anchor": (
        {"given": [UNIT, "eta(x0) == 1"], "show": "E(eta(x)) >= 1/2"},
        'fix = ["x0"]',
        {"fix": "x0"},
        "refuted",
    ),
    "an anchor beside a range": (
        {"given": f"{UNIT} and eta(x1) >= 1/2", "show": "E(eta(x)) >= 1/2"},
        'fix = ["x1"]',
        {"fix": "x1"},
        "refuted",
    ),
    "a class with a word for a name": (
        {"given": [*SIMPLEX, "p[k] <= p[best]"], "show": "p[best] <= 1/2"},
        'fix = ["best"]',
        {"fix": "best"},
        "refuted",
    ),
    "the likeliest class": (
        {"given": [*SIMPLEX, "all(p[k] <= p[j] for k in range(K))"], "show": "p[j] <= 1/2"},
        'fix = ["j"]',
        {"fix": "j"},
        "refuted",
    ),
    "the likeliest class, in a true claim": (
        {"given": [*SIMPLEX, "p[k] <= p[j]"], "show": "p[j] >= 1/K"},
        'fix = ["j"]',
        {"fix": "j"},
        "proved",
    ),
    "the largest entry of each row": (
        {"given": ["K >= 2", "stochastic(T)", "T[i, k] <= T[i, j]"], "show": "T[i, j] <= 1/2"},
        'fix = ["j"]',
        {"fix": "j"},
        "refuted",
    ),
    "off the diagonal": (
        {"given": ["K >= 2", "T[j, j] == 1 - r", "T[j, k] == r/(K - 1)"], "show": "r*K == K - 1"},
        "implies(",
        {"given": ["K >= 2", "T[j, j] == 1 - r", "implies(j != k, T[j, k] == r/(K - 1))"]},
        "refuted",
    ),
    "a constant rate, which is meant": (
        {"given": "rho(x) == r", "show": "E(rho(x)) == r"},
        "all(... for x in instances)",
        {"given": "all(rho(x) == r for x in instances)"},
        "proved",
    ),
    "a constant classifier": (
        {"given": ["p[k] >= 0", "h(x) == k"], "show": "p[h(x)] == p[j]"},
        'fix = ["k"]',
        {"given": ["p[k] >= 0", "all(h(x) == k for x in instances)"], "fix": "k"},
        "refuted",
    ),
    "an instance below the mean": (
        {"given": "s(x) <= E(s(x))", "show": "E(abs(s(x) - E(s(x)))) == 0"},
        'fix = ["x0"]',
        {"given": "s(x0) <= E(s(x))", "fix": "x0"},
        "refuted",
    ),
    "an average at a fixed x": (
        {"show": "E(f(x)*E(abs(g(x) - g(x2)))) == E(f(x))*E(abs(g(x) - g(x2)))"},
        "E(... for x2 in instances)",
        {
            "show": "E(f(x)*E(abs(g(x) - g(x2)) for x2 in instances))"
            " == E(f(x))*E(abs(g(x) - g(x2)))"
        },
        "refuted",
    ),
    "a value passed into an average": (
        {"let": {"R(v)": "E(eta(x)*v)"}, "show": "R(s(x)) == E(eta(x))*E(s(x))"},
        "pass a function",
        {"let": {"R(v)": "E(eta(x)*v(x))"}, "show": "R(s) == E(eta(x))*E(s(x))"},
        "refuted",
    ),
    "an unused parameter": (
        {"let": {"R(f)": "E(s(x)**2)"}, "show": "R(s) <= R(t)"},
        "use f in it",
        {"let": {"R(f)": "E(f(x)**2)"}},
        "refuted",
    ),
    "a constant function, which is meant": (
        {"let": {"phi(v)": "1"}, "show": "phi(a) == 1"},
        "_v",
        {"let": {"phi(_v)": "1"}},
        "proved",
    ),
    "a parameter that is not passed on": (
        {"let": {"loss(x)": "f(x)**2", "R(f)": "E(loss(x) + 0*f(x))"}, "show": "R(g) == R(h)"},
        "pass it on to loss",
        {"let": {"loss(f, x)": "f(x)**2", "R(f)": "E(loss(f, x) + 0*f(x))"}},
        "refuted",
    ),
    "a loop with the wrong letter": (
        {"given": ["K >= 2", "T[j, k] >= 0", "sum(T[j, k] for i in range(K)) == 1"]}
        | {"show": "T[j, j] <= 1/2"},
        "loop over j or k",
        {"given": ["K >= 2", "T[j, k] >= 0", "sum(T[j, k] for k in range(K)) == 1"]},
        "refuted",
    ),
    "a constant label": (
        {"show": "E(y*s(x)) == y*E(s(x))"},
        "y(x)",
        {"show": "E(y(x)*s(x)) == y(x)*E(s(x))"},
        "refuted",
    ),
    "a step that makes a count": (
        {"given": "K > 0", "steps": "sum(1/K for k in range(K)) == 1", "show": "1/K <= 1"},
        "leave the step out",
        {"steps": ()},
        "refuted",
    ),
    "a step that makes a classifier": (
        {"given": "K == 1", "steps": "sum(ind(h(x) == k) for k in range(K)) == 1"}
        | {"show": "h(x) == h(x2)"},
        "in a hypothesis",
        {"given": ["K == 1", "any(h(x) == k for k in range(K))"]},
        "proved",
    ),
    "one number or every number": (
        {"functions": "phi", "given": ["phi(v) >= 0", "phi(v) <= 1"], "show": "phi(0)**2 <= 1"},
        "all(... for v in reals)",
        {"given": "all(0 <= phi(v) <= 1 for v in reals)"},
        "proved",
    ),
    "one bound for all x": (
        {"given": "f(x) <= E(g(x))", "show": "any(f(x) <= t for t in reals)"},
        "any(all(... for x in instances) for t in reals)",
        {"show": "any(all(f(x) <= t for x in instances) for t in reals)"},
        "proved",
    ),
    "some t, if": (
        {"show": "any(implies(t > 0, t*t < 0) for t in reals)"},
        "any(q for ... if p)",
        {"show": "any(t*t < 0 for t in reals if t > 0)"},
        "refuted",
    ),
    "a count that counts nothing": (
        {"given": "K == 2", "show": "P(y(x) == 0) + P(y(x) == 1) == 1"},
        "any(y(x) == k for k in range(K))",
        {"given": ["K == 2", "any(y(x) == k for k in range(K))"]},
        "proved",
    ),
    "a derivative": (
        {"functions": ["phi", "phi'"], "given": "decreasing(phi)", "show": "phi'(0) <= 0"},
        "all(phi(v) >= phi(a) + slope(a)*(v - a) for a in reals for v in reals)",
        {"functions": ["phi", "slope"], "show": "slope(0) <= 0"}
        | {"given": ["decreasing(phi)", "all(phi(v) >= phi(0) + slope(0)*v for v in reals)"]},
        "proved",
    ),
    "a bar for or": (
        {"show": "P((a(x) > 0) | (b(x) > 0)) >= P(b(x) > 0)"},
        "P(a or b)",
        {"show": "P(a(x) > 0 or b(x) > 0) >= P(b(x) > 0)"},
        "proved",
    ),
    "three halves": (
        {"given": "0 <= a <= 1/2", "show": "a^3/2 <= a^2"},
        "a**(3/2)",
        {"show": "a**(3/2) <= a^2"},
        "refuted",
    ),
    "all different": (
        {"given": ["a == c", "a < b"], "show": "a != b != c"},
        "a != c",
        {"show": "a != b and b != c and a != c"},
        "refuted",
    ),
}


@pytest.mark.parametrize(("typed", "spelling", "meant", "verdict"), SLIPS.values(), ids=SLIPS)
def test_a_slip_is_refused_and_its_remedy_works(engine, typed, spelling, meant, verdict):
    with pytest.raises(ValueError) as refusal:
        engine.check(Claim(**typed))
    assert spelling in str(refusal.value)
    result = engine.check(Claim(**typed | meant))
    assert (result.verdict, result.faults) == (verdict, ())


@pytest.mark.parametrize("typed", ["R*-R", "rho+(x)", "1·5", "min(a,0,5)", "ρ+1", "a**1/2"])
def test_a_spelling_with_two_readings_is_refused_wherever_it_stands(typed):
    for keys in (
        {"show": f"{typed} > 0"},
        {"let": {"w": typed}, "show": "w > 0"},
        {"show": "b > 0", "proof": f"{typed} > 0"},
    ):
        with pytest.raises(ValueError, match="reads two ways"):
            Claim(**keys)
    with pytest.raises(ValueError, match="reads two ways"):
        Bound(maximize=typed)


@pytest.mark.parametrize(
    "keys",
    [
        {"show": "E((f(x) - E(f(x)))**2) >= 0"},
        {"show": "E(f(X)*f(X')) >= 0"},
        {"given": "implies(f(x) < f(x2), g(x) < g(x2))", "show": "g(x_1) == g(x_1)"},
        {"given": "0 <= f(x) and 0 <= f(x2)", "show": "f(x) >= 0"},
        {"let": {"rho(x)": "r", "flip[j, k]": "r"}, "show": "E(rho(x)*f(x)) == flip[j, k]*E(f(x))"},
        {"let": {"d(z)": "f(z)**2"}, "show": "d(x) >= 0"},
        {"show": "sum(1/K for k in range(K)) == 1"},
        {"show": "a**2/2 + a**4/24 + a**2 / 3 >= 0"},
        {"given": ["K == 1", "p[k] >= 0", "simplex(eta)", "eta[k](x) >= 0"], "show": "p[j] >= 0"},
        {"given": ["all(f(x) == 1 for x in instances)", "f(x) >= 0"], "show": "E(f(x)) == 1"},
        {"given": ["E(f(x)) == 0", "f(x)**2 == 1"], "show": "E(f(x)**2) == 1"},
        {"functions": "phi", "given": ["m == E(f(x))", "phi(m) > 0"], "show": "phi(E(f(x))) > 0"},
        {"let": {"tanh(a)": "a"}, "functions": "ln", "show": "tanh(2) + 0*ln(-1) == 2"},
        {"given": "Lg[k](x) >= 0", "show": "E(Lg[j](x)) >= 0"},
    ],
)
def test_an_ordinary_claim_is_left_alone(engine, keys):
    result = engine.check(Claim(**keys))
    assert (result.verdict, result.notes) == ("proved", ())


@pytest.mark.parametrize("word", ["sup", "argmax"])
def test_a_word_that_takes_no_loop_gets_its_own_advice(word):
    with pytest.raises(ValueError, match="cannot be stated") as refusal:
        Claim(show=f"{word}(p[k] for k in range(K)) > 0")
    assert "write sum" not in str(refusal.value)


def test_bound_and_when_take_the_collapse_test(engine):
    given = ["K == 3", "simplex(p)", "p[k] <= p[j]"]
    with pytest.raises(ValueError, match="makes p the same at all classes"):
        engine.bound(Bound(given=given, maximize="p[j]"))
    with pytest.raises(ValueError, match="makes p the same at all classes"):
        engine.when(Claim(given=given, show="p[j] <= c"), "c")


def test_the_command_refuses_a_collapse_and_a_swallowed_step(run):
    status, _, err = run(
        "check", "mine.toml", claims='given = "f(x) <= f(x2)"\nshow = "f(x) >= f(x2)"'
    )
    assert status == 2 and "makes f the same at all instances" in err
    for key in ("step", "Step 1", "proof", "conclusion"):
        claims = f'show = "a >= 1"\n[given]\npositive = "a > 0"\n"{key}" = "a >= 1"'
        status, _, err = run("check", "mine.toml", claims=claims)
        assert status == 2 and "so is assumed" in err


HURRIED = loads(Path(__file__).with_name("hurried.toml").read_text(encoding="utf-8"))["claim"]
# Each of these is also how an ordinary claim with another meaning is typed.
WITH_ONE_READING = {
    "the true class y, in a hypothesis",
    "one class has a third",
    "x is a positive instance",
    "off the diagonal, without saying so",
    "two names run together",
    "a divisor without brackets",
    "the same, with the number in the conclusion",
}


@pytest.mark.parametrize(
    "keys",
    [each for each in HURRIED if each["name"] not in WITH_ONE_READING],
    ids=lambda k: k["name"],
)
def test_a_hurried_claim_never_gets_the_opposite_verdict(engine, keys):
    try:
        verdict = engine.check(Claim(**keys), timeout=1).verdict
    except ValueError:
        verdict = "refused"
    assert verdict != ("proved" if keys["comment"].startswith("False") else "refuted")
