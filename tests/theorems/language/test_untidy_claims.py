"""What untidy and bad claims get, given to ``Claim`` and read from a file."""

import json
import re

import pytest

from tests.theorems.language.oversized import OVERSIZED, as_toml
from theorems import Bound, Claim, check, load, load_bounds
from theorems.kernel.formulas import read
from theorems.kernel.terms import Variable

CLEAN = '[[claim]]\nname = "n"\ngiven = ["0 <= eta <= 1"]\nshow = "eta*(1 - eta) <= 1/4"\n'


@pytest.fixture
def write(tmp_path):
    def written(content):
        path = tmp_path / "claims.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return written


@pytest.fixture(params=["Claim", "load"])
def make(request, write):
    return Claim if request.param == "Claim" else lambda **keys: load(write(as_toml(keys)))[0]


def meaning(claim):
    return [statement.term for statement in claim.statements]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n  \n"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace('"eta*(1 - eta) <= 1/4"', '"""\neta*(1 - eta)\n  <= 1/4\n"""'),
        CLEAN.replace("[[claim]]", "[claim]"),
        CLEAN.replace("[[claim]]", ""),
        CLEAN.replace("show", "Show").replace("given", "GIVEN"),
        CLEAN.replace('["0 <= eta <= 1"]', '"0 <= eta <= 1"'),
    ],
)
def test_an_untidy_file_is_the_clean_one(write, content):
    (claim,) = load(write(content))
    assert meaning(claim) == [read("0 <= eta <= 1"), read("eta*(1 - eta) <= 1/4")]


def test_maximise(write):
    (bound,) = load_bounds(write('[[bound]]\nmaximise = "a"'))
    assert (bound.direction, bound.objective.term) == ("maximize", Variable("a"))


@pytest.mark.parametrize(
    ("untidy", "clean"),
    [
        ("\ufeff a\u00a0<=\r\n\n\tb\u200b ", "a <= b"),
        ("a > 0  # why\n and b > 0  # and why\r and c > 0", "a > 0 and b > 0 and c > 0"),
        ("-a^2*b = 2^3^2", "-(a**2)*b == 2**9"),
        ("ind(a = b) = E(ind(f(x) = 1))", "ind(a == b) == E(ind(f(x) == 1))"),
        ("a − b×c·d ≤ e ≥ f ≠ g", "a - b*c*d <= e >= f != g"),
        ("½*a² + 1¼ > b⁻¹ - c¹²", "(1/2)*a**2 + 5/4 > b**-1 - c**12"),
        ("0.1 + .5 + 2. + 1e-3 + 1_000 + 007 > 0", "1/10 + 1/2 + 2 + 1/1000 + 1000 + 7 > 0"),
        ("η + eta + ρ₁ + λ + Γ + η̄ > 0", "eta + eta + rho1 + lambda + Gamma + eta_bar > 0"),
        ("eta' + η′ > f(x') + f(x’)", "eta' + eta' > f(x') + f(x')"),
        ("a > 0 AND NOT b > 0 OR c > 0", "a > 0 and not b > 0 or c > 0"),
        ("Abs(a) > Min(a, b) + Max(0,5)", "abs(a) > min(a, b) + max(0, 5)"),
        ("E[f(x2)*E[g(x3)]] > 0", "E(f(x)*E(g(x))) > 0"),
        ("gamma + lambda + pi + N + S + I + E > 0", "gamma + lambda + pi + N + S + I + E > 0"),
    ],
)
def test_read_as_meant(make, untidy, clean):
    assert make(show=untidy).show.term == read(clean)


@pytest.mark.parametrize(
    ("show", "column", "remedy"),
    [
        ("2 rho < 1", 3, "2*rho"),
        ("2rho < 1", 2, "2*rho"),
        ("(1-rho)(1-eta) < 1", 8, ")*("),
        ("1 > rho(1 - eta)", 5, "rho*(1 - eta)"),
        ("a < 0,5", 6, "0.5"),
        ("max(a, 0,5) < 1", 9, "0.5"),
        ("a < \\frac{1}{2}", 5, "1/2"),
        ("1 > |a|", 5, "abs("),
        ("sqr(a + 1) > 0", 1, "'sqrt'"),
        ("sgn(a + 1) > 0", 1, "'sign'"),
        ("a > 0 => b > 0", 7, "implies(p, q)"),
        ("aⁿ == an", 1, "a**n"),
        ("2²^3 == 64", 3, "(a**2)**3"),
        ("True(x) > 0", 1, "rename"),
        ("E(eta) > 0", 1, "eta(x)"),
        ("(a > 0", 1, "never closed"),
        ("a + 1", 1, "a number stands where a condition belongs"),
        ("a > 0 and b", 11, "a number stands where a condition belongs"),
        ("1 + (a > 0) > 0", 6, "a condition stands where a number belongs"),
        ("E(f(x) > 0) > 0", 3, "ind("),
        ("noisy(a, b, c) > 0", 1, "neg="),
    ],
)
def test_an_error_gives_the_column_and_the_remedy(make, show, column, remedy):
    with pytest.raises(ValueError, match=rf"show, column {column}: .*{re.escape(remedy)}") as error:
        make(show=show)
    assert len(str(error.value).splitlines()) <= 2


def test_an_unknown_key_or_verdict_gets_the_nearest_word(make, write):
    with pytest.raises(ValueError, match="did you mean 'refuted'"):
        make(show="a > 0", expect="refutted")
    with pytest.raises(ValueError, match="'givne'; did you mean 'given'"):
        load(write(CLEAN.replace("given", "givne")))


@pytest.mark.parametrize(
    ("given", "show", "places"),
    [
        ("0 < eta", "1 > eta(x)", "show, column 5: eta is a function .* number at given, column 5"),
        ("0 < x", "1 > f(x)", "show, column 7: x is an instance .* number at given, column 5"),
        ("f(x) > 0", "g(f) > 0", "show, column 3: f is an instance .* function at given, column 1"),
    ],
)
def test_a_name_in_two_roles_names_both_places(make, given, show, places):
    with pytest.raises(ValueError, match=places):
        make(given=given, show=show)


def test_a_long_name_does_not_flood_the_message():
    with pytest.raises(ValueError, match="is a number here") as error:
        Claim(show=f"{'q' * 5000}(x) > {'q' * 5000}")
    assert len(str(error.value)) < 300


def test_a_name_that_no_hypothesis_mentions_is_checked_as_written(make):
    result = check(make(given="0 <= rho <= 1", show="rho*roh <= 1"))
    assert result.verdict == "refuted"
    assert re.search("roh.*typo", " ".join(result.to_dict()["notes"]))


@pytest.mark.parametrize("let", [{"k": "k + 1"}, {"k": "m(1)", "m(t)": "t*k"}])
def test_a_cyclic_let(make, let):
    with pytest.raises(ValueError, match="cycle"):
        make(let=let, show="a > 0")


@pytest.mark.parametrize("content", ["", "# nothing", '[let]\nk = "1"', '[[bound]]\nmaximize="a"'])
def test_a_file_with_no_claim(write, content):
    with pytest.raises(ValueError, match="no claim"):
        load(write(content))


@pytest.mark.parametrize(
    "show",
    [
        "a.real > 0",
        "a[0] > 0",
        "'a' == 'a'",
        "max(t for t in a) > 0",
        "[t for t in a]",
        "import os",
        "(lambda: 1)() > 0",
        "(a := 1) > 0",
        "__import__('pathlib').Path({path}).touch() > 0",
        "open({path}, 'w') > 0",
    ],
)
def test_nothing_is_run(make, tmp_path, show):
    with pytest.raises(ValueError, match="show, column"):
        make(show=show.format(path=json.dumps(str(tmp_path / "ran"))))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("case", OVERSIZED)
def test_a_limit_is_named(case):
    keys, limit = OVERSIZED[case]
    with pytest.raises(ValueError, match=f"limit of {limit}"):
        Claim(**keys)


@pytest.mark.parametrize("case", ["1 MB", "brackets", "exponent", "digits", "doubling lets"])
def test_a_limit_is_named_in_a_file(write, case):
    keys, limit = OVERSIZED[case]
    with pytest.raises(ValueError, match=f"limit of {limit}"):
        load(write(as_toml(keys)))


@pytest.mark.parametrize(
    "number",
    ["(" * 100 + "a" + ")" * 100, "abs(" * 100 + "a" + ")" * 100, "a**1000", "9" * 1000, "1e999"],
    ids=lambda number: number[:9],
)
def test_a_claim_at_a_limit_is_read(number):
    assert Claim(show=f"{number} > 0").show.term.op == ">"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"show": None}, "show must be text or SymPy, got None"),
        ({"show": True}, r"Eq\(a, b\)"),
        ({"show": ["a > 0", "b > 0"]}, "join them with 'and'"),
        ({"show": " "}, "show: is empty"),
        ({"given": ["a > 0", 3]}, "given 2 must be text"),
        ({"given": b"a > 0"}, "given must be text"),
        ({"let": ["k = 1"]}, "let must be a table"),
        ({"let": {"k": float("inf")}}, "not a real number"),
        ({"let": {"k": float("nan")}}, "not a real number"),
        ({"let": {"k": 10**5000}}, "limit of 1,000 digits"),
        ({"let": {"k(t, t)": "t"}}, "distinct names"),
        ({"let": {"η": "1", "eta": "2"}}, "defined twice"),
        ({"name": 3}, "name must be text"),
    ],
)
def test_a_bad_argument_is_named(keys, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Claim(**{"show": "a > 0", **keys})


@pytest.mark.parametrize("keys", [{}, {"maximize": "a", "minimize": "a"}])
def test_a_bound_has_one_objective(keys):
    with pytest.raises(ValueError, match="exactly one"):
        Bound(**keys)


def test_inputs_are_not_modified_or_kept():
    given, let = ["k > 0"], {"k": "a"}
    claim = Claim(given=given, let=let, show="a > 0")
    assert (given, let) == (["k > 0"], {"k": "a"})
    given.clear()
    assert meaning(claim) == [read("a > 0")] * 2
