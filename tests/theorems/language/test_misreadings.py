"""Ordinary input that has more than one reading. It is refused, with the spellings to use."""

import math
import pickle
import re
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from sympy import Eq, Function, Symbol

from tests.theorems.tolerant import TolerantClaim
from theorems import Bound, Claim, load, load_bounds
from theorems.kernel.formulas import read

a, x = Symbol("a"), Symbol("x")


@pytest.fixture
def loaded(tmp_path):
    def claim_in(content, read=load):
        (tmp_path / "mine.toml").write_text(content, encoding="utf-8")
        return read(tmp_path / "mine.toml")[0]

    return claim_in


@pytest.mark.parametrize("bound", ["x", "x2"])
def test_a_let_passed_by_name_is_not_captured(engine, bound):
    let = {"mean(g)": f"E(g({bound}))", "d(z)": "abs(f(z) - f(x))"}
    with pytest.raises(ValueError, match="an argument brings an instance into this average"):
        Claim(let=let, show="mean(d) == 0")
    claim = TolerantClaim(let=let, show="mean(d) == 0")
    assert claim.show.term == read("E(abs(f(y) - f(z))) == 0")
    assert engine.check(claim).verdict == "refuted"


def test_a_let_that_is_named_directly_is_read_in_place():
    claim = Claim(let={"w": "eta(x)", "d(z)": "f(z) - f(x)"}, show="E(w*f(x)) == E(d(x))")
    assert claim.show.term == read("E(eta(x)*f(x)) == E(f(x) - f(x))")


@pytest.mark.parametrize(
    "content",
    [
        '[[claim]]\nshow = "a > 0"\n[claim.given]\nh = "b > 0"\nsteps = "a > 0"',
        '[[claim]]\nshow = "a > 0"\n[claim.given]\nh = "b > 0"\nSteps = ["a > 0"]',
        '[[claim]]\n[claim.given]\nh = "b > 0"\nshow = "a > 0"',
        '[[claim]]\nshow = "a > 0"\n[claim.given]\nexpect = "refuted"',
        '[[claim]]\nshow = "a > 0"\n[claim.given]\ntitle = "a > 0"',
        '[[claim]]\nshow = "a > 0"\n[claim.steps]\ngiven = "a > 0"',
        '[[claim]]\nshow = "a > 0"\n[claim.let]\ngiven = "a > 0"',
        '[[claim]]\nshow = "a > 0"\n[claim.let]\nexpect = "refuted"',
        '[[claim]]\n[claim.let]\nk = "1"\nshow = "a > 0"',
        'show = "a > 0"\n[let]\nk = "1"\ngiven = "a > 0"',
        'show = "a > 0"\n[let]\nk = "1"\ngiven = ["a > 0"]',
        'show = "a > 0"\n[let]\nk = "1"\nsteps = "a > 0"',
        'given = "a > 0"\n[let]\nk = "1"\nshow = "a > 0"',
        '[let]\nk = "1"\nshow = "a > 0"',
        '[[bound]]\nmaximize = "a"\n[bound.let]\ngiven = "a < 1"',
    ],
)
def test_a_key_below_the_wrong_header(loaded, content):
    with pytest.raises(ValueError, match="is in the wrong table"):
        loaded(content)


def test_a_let_that_is_used_may_have_any_name(loaded):
    claim = loaded('show = "steps > source"\n[let]\nsteps = 10\nsource = "a"')
    assert claim.show.term == read("10 > a")


def test_a_claims_table_below_a_bound(loaded):
    with pytest.raises(ValueError, match=r"line 5: \[claim.given\] stands below a bound"):
        loaded('[[claim]]\nshow = "a < 1"\n[[bound]]\nmaximize = "a"\n[claim.given]\nh = "a < 1"')


@pytest.mark.parametrize(
    "formula",
    [
        *[rf"\{name} > 0" for name in ("nu", "rho", "theta", "tau", "beta", "nabla", "risk")],
        *[r"a + \nu > 0", r"a\nu > 0", r"a \ne b", r"a \neq b", r"\frac{1}{2} > 0", r"\eta > 0"],
    ],
)
@pytest.mark.parametrize("line", ['given = "{}"', 'steps = ["""{}"""]', 'let.k = "{}"'])
def test_a_latex_command_in_a_file(loaded, formula, line):
    with pytest.raises(ValueError, match="without LaTeX"):
        loaded(f'{line.format(formula)}\nshow = "u > 0"')


def test_a_latex_command_as_a_lets_name(loaded):
    with pytest.raises(ValueError, match="without LaTeX"):
        loaded('let = { "\\nu" = "1" }\nshow = "u > 0"')


@pytest.mark.parametrize(
    "text",
    ["\nu > 0", "0 < \nu and \nu < 1", "\rho > 0", "\theta > 0", "\alpha > 0", "\varphi > 0"],
)
def test_a_latex_command_in_python(text):
    with pytest.raises(ValueError, match="without LaTeX"):
        Claim(given=text, show="u > 0")


@pytest.mark.parametrize(
    "show",
    [
        '"""0 <\nu"""',
        '"""\n\n0 <\tu"""',
        "'''0 <\nu'''",
        r'"0 <\n u"',
        r'"0 <\r\nu"',
        r'"0 <\n\tu"',
    ],
)
def test_real_line_breaks_and_tabs_still_work(loaded, show):
    claim = loaded(f'comment = "see \\nu"\nshow = {show}')
    assert claim.show.term == read("0 < u")
    assert claim.comment == "see \nu"


def test_an_escape_that_may_be_a_macro_is_refused(loaded):
    with pytest.raises(ValueError, match=r"cannot read \\teta; .* put a space before eta"):
        loaded(r'show = "\teta > 0"')
    with pytest.raises(ValueError, match=r"cannot read \\nu; .* put a space before u"):
        Claim(show="a > 0 and\nu > 0")


@pytest.mark.parametrize(
    ("keys", "spellings"),
    [
        ({"show": "R∗ − R ≤ 0"}, ["R_star - R", "R*(-R)"]),
        ({"show": "2e−1 > 0"}, ["2*e - 1", "2*10**-1"]),
        ({"given": "0 <= e <= 1", "show": "2e-1 > 0"}, ["2*e - 1", "2*10**-1"]),
        ({"given": "2e-1 > 0", "show": "e > 0"}, ["2*e - 1"]),
        ({"let": {"h(e)": "2e-1"}, "show": "h(a) > 0"}, ["2*e - 1"]),
        ({"let": {"e": "a"}, "show": "2e+1 > 0"}, ["2*e + 1"]),
        ({"show": "2e1 > e1"}, ["2*e1", "2*10**1"]),
        ({"show": "ρ_+1 > ρ_-1"}, ["rho_pos", "rho_ + 1"]),
        ({"show": "0 <= a\n-1 <= b"}, ["'and'"]),
        ({"show": "ℰ(f(x)) > 0"}, ["write E"]),
        ({"show": "ℓ(x) = l(x)"}, ["'ℓ'", "'l'"]),
        ({"given": "ℛ > 0", "show": "R > 0"}, ["'ℛ'", "'R'"]),
        ({"show": "ϕ == φ"}, ["'ϕ'", "'φ'"]),
        ({"show": "ϵ == ε"}, ["'ϵ'", "'ε'"]),
        ({"show": "ς == σ"}, ["'ς'", "'σ'"]),
        ({"show": "pᵢ == π"}, ["'pᵢ'", "'π'"]),
        ({"show": "f(𝐱) == f(x)"}, ["'𝐱'", "'x'"]),
        ({"let": {"ℓ(x)": "0"}, "show": "l(x) == 0"}, ["'ℓ'", "'l'"]),
        ({"let": {"k(ℓ)": "l"}, "show": "k(0) == 0"}, ["'ℓ'", "'l'"]),
        ({"let": {"ℓ": "0", "l": "1"}, "show": "l == 0"}, ["'ℓ'", "'l'"]),
        ({"let": {"Abs(t)": "t"}, "show": "abs(-1) < 0"}, ["'Abs'", "'abs'"]),
        ({"let": {"k(Abs)": "Abs(x)"}, "show": "k(f) >= 0"}, ["rename the parameter"]),
        ({"show": Eq(Function("ℓ")(x), Function("l")(x))}, ["'ℓ'", "'l'"]),
        ({"given": Symbol("ℛ") > 0, "show": "R > 0"}, ["'ℛ'", "'R'"]),
        ({"show": Function("sign")(x) <= 1}, ["SymPy's own sign"]),
        ({"let": {"exp(t)": "0"}, "show": sympy.exp(a) <= 0}, ["the let or parameter exp"]),
    ],
)
def test_two_readings_are_refused_with_the_spellings_to_use(keys, spellings):
    with pytest.raises(ValueError, match=r"two ways|would be") as error:
        Claim(**keys)
    assert all(spelling in str(error.value) for spelling in spellings)
    assert len(str(error.value).splitlines()) <= 2


@pytest.mark.parametrize(
    ("keys", "plain"),
    [
        ({"show": "1e-3 + 1e−3 > e"}, "1/1000 + 1/1000 > e"),
        ({"show": "2e-1 > e(x)"}, "1/5 > e(x)"),
        ({"show": "ℓ(x) > ℓ(x2)"}, "l(x) > l(x2)"),
        ({"show": "ϕ + phi + 𝜂 + η > µ + μ"}, "phi + phi + eta + eta > mu + mu"),
        ({"show": "𝔼[f(x)] > E(f(x)) + E"}, "E(f(x)) > E(f(x)) + E"),
        ({"let": {"k(l)": "l"}, "show": "k(ℓ) > 0"}, "l > 0"),
        ({"let": {"l": "1"}, "show": "a > 0"}, "a > 0"),
        ({"show": "lambda_ + 1 > a * -b + 2·10^-3"}, "lambda_ + 1 > a*-b + 2*10**-3"),
        ({"show": "0 <= a\n - b\n <= 1"}, "0 <= a - b <= 1"),
    ],
)
def test_their_neighbours_with_one_reading_stand(keys, plain):
    assert Claim(**keys).show.term == read(plain)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("1e-400", Fraction(1, 10**400)),
        ("1.00000000000000001", 1 + Fraction(1, 10**17)),
        ("-0.1", Fraction(-1, 10)),
        ("1_000.5e+1", 10005),
    ],
)
def test_a_number_in_a_file_is_the_decimal_as_typed(loaded, typed, value):
    bound = loaded(f'let = {{ k = {typed} }}\nmaximize = "k"', load_bounds)
    assert bound.objective.term.value == value


@pytest.mark.parametrize("typed", ["inf", "nan", "1e-2000", "1e99999999999999999999"])
def test_a_number_in_a_file_that_cannot_be_held(loaded, typed):
    with pytest.raises(ValueError, match=r"not a real number|limit of 1,000 digits"):
        loaded(f'let = {{ k = {typed} }}\nshow = "k > 0"')


def test_no_float_that_comes_from_a_division_is_taken_for_a_decimal():
    for value in (Fraction(p, q) for q in range(2, 60) for p in range(1, q)):
        for keys in (
            {"let": {"k": float(value)}, "maximize": "k"},
            {"maximize": sympy.Float(float(value))},
        ):
            if 10**6 % value.denominator == 0:
                assert Bound(**keys).objective.term.value == value
            else:
                with pytest.raises(ValueError, match="not a short decimal"):
                    Bound(**keys)


@pytest.mark.parametrize(
    "keys",
    [
        {"let": {"k": 1 / 3}, "show": "3*k < 1"},
        {"let": {"k": 0.1 + 0.2}, "show": "k > 0.3"},
        {"let": {"k": math.pi}, "show": "k > 3"},
        {"show": Eq(a, 12 / 19)},
        {"show": Eq(a, sympy.Rational(1, 3).evalf(30))},
    ],
)
def test_a_rounded_float_is_refused(keys):
    with pytest.raises(ValueError, match="not a short decimal"):
        Claim(**keys)


def test_a_decimal_in_python_is_exact():
    assert Claim(let={"k": Decimal("0.1")}, show="k > 0").show.term == read("1/10 > 0")


LIKELY_MISREADINGS = [
    *(
        ({"show": f"{name}(v) <= {name}(v)"}, remedy)
        for name, remedy in {
            "Exp": "'exp'",
            "sgn": "'sign'",
            "Sqrt": "'sqrt'",
            "sigmod": "'sigmoid'",
            "log_2": "log2",
            "hinge_loss": "write hinge_loss(y, v)",
            "cos": "cannot be stated",
        }.items()
    ),
    ({"given": "eta(x0) == 1", "show": "E(eta(x)) == 1"}, 'fix = ["x0"]'),
    ({"given": ["f(x) > 0", "f(a) > 1"], "show": "f(x) > 1"}, 'fix = ["a"]'),
    ({"given": "f(x) <= f(x_star)", "show": "f(x) == f(x2)"}, 'fix = ["x_star"]'),
    ({"show": "f(x)*E(f(x)*f(x2)) == f(x)*E(f(x))**2"}, "E(... for x2 in instances)"),
    ({"let": {"l(x)": "f(x)", "r(f)": "E(l(x))"}, "show": "r(g) <= r(f)"}, "pass it on to l"),
    ({"let": {"w": "f(x)", "d(x)": "w"}, "show": "d(x) == d(x2)"}, "pass it on to w"),
    ({"let": {"eta(x0)": "1"}, "show": "eta(x) == 1"}, 'a hypothesis and fix = ["x0"]'),
    ({"given": "a == c != b", "show": "a != b != c"}, "a != b and b != c"),
    ({"show": "R*-R <= 0"}, "write R_star"),
    ({"show": "f*(x) == x*f"}, "write f_star(x)"),
    ({"show": "a**1/2 == a/2"}, "write a**(1/2)"),
    ({"show": "ρ+1 > ρ−1"}, "write rho_pos and rho_neg"),
    ({"show": "min(a,0,5) <= 0"}, "write 0.5"),
    ({"show": "1·5 == 5"}, "for a decimal"),
    ({"let": {"k": 0.123456789012345}, "show": "k > 0"}, "write it exactly"),
]


@pytest.mark.parametrize(("keys", "remedy"), LIKELY_MISREADINGS)
def test_a_likely_misreading_is_refused_with_its_remedy(keys, remedy):
    with pytest.raises(ValueError, match=re.escape(remedy)):
        Claim(**keys)


def test_a_hypothesis_that_reads_as_one_pair_gives_no_proof(engine):
    with pytest.raises(ValueError, match=r'(?s)for every x and x2.*fix = \["x2"\]'):
        engine.check(Claim(given="s(x) <= s(x2)", show="s(x2) <= s(x)"))


@pytest.mark.parametrize(
    ("show", "verdict"),
    [
        ("tanh(v) < 1", "proved"),
        ("softplus(v) > 0", "proved"),
        ("ln(v) <= ln(v)", "ill-defined"),
        ("Var(f(x)) >= 0", "proved"),
    ],
)
def test_a_usual_function_is_no_arbitrary_one(engine, show, verdict):
    assert engine.check(Claim(show=show)).verdict == verdict


@pytest.mark.parametrize(
    "keys",
    [
        {"given": "0 <= f(z) <= 1", "show": "E(f(z)*f(z2)) <= 1", "instances": ["z", "z2"]},
        {"given": "implies(s(x) <= s(x2), f(x) <= f(x2))", "show": "f(x) <= E(f(x))"},
        {"given": "abs(f(x) - f(x')) <= 1", "show": "loss(x) + gamma(x) + P(x) > 0"},
        {"let": {"mean": "E(f(x))", "c(x)": "f(x) - mean"}, "show": "c(x2) > 0"},
        {"let": {"rho(x)": "r", "tanh(v)": "v"}, "show": "tanh(rho(x)) > 0"},
    ],
)
def test_an_ordinary_claim_is_not_refused(keys):
    assert str(Claim(**keys).show) == keys["show"]


def test_a_bound_is_refused_like_a_claim():
    with pytest.raises(ValueError, match="write 'sign'"):
        Bound(given="0 <= sgn(v) <= 1", maximize="sgn(v)")


@pytest.mark.parametrize(
    ("show", "remedy"),
    [
        ("forall(x, f(x) > 0)", "holds for all its constants, free instances"),
        ("forall x: f(x) > 0", "holds for all"),
        ("∀x f(x) > 0", "holds for all"),
        ("f(x) > 0 for all x", "holds for all"),
        ("exists(x, f(x) > 0)", "any(c for x in instances)"),
        ("exists(f(x) > 0)", "any(c for t in reals)"),
        ("diff(a**2, a) > 0", "a derivative cannot be stated"),
        ("variance(f(x)) >= 0", "write Var(f(x))"),
        ("Pr(f(x) > 0) <= 1", "write P(p)"),
        ("a ∈ [0, 1]", "0 <= a <= 1"),
        ("a in (0, 1)", "0 <= a <= 1"),
        ("a ≧ 0", "write >="),
        ("sinh(2*a) <= 1", "(exp(a) - exp(-a))/2"),
        ("lg(a) <= a", "write log2(a)"),
        ("ρ₊ > 0", "rho_pos"),
    ],
)
def test_what_is_not_in_the_language_gets_its_spelling_or_a_plain_no(show, remedy):
    with pytest.raises(ValueError, match="show, column") as error:
        Claim(show=show)
    assert remedy in str(error.value)


def test_a_claim_at_the_limit_of_nesting_reaches_a_worker(engine):
    deep = "-(" * 49 + "{}" + ")" * 49
    let = {"m(t)": deep.format("t"), "k": " + ".join(["a"] * 32)}
    claim = Claim(let=let, show=f"m(m(m({deep.format('b')}))) == b + 0*k")
    assert pickle.loads(pickle.dumps(claim)).show == claim.show
    assert engine.check(claim, certify=True).certified
