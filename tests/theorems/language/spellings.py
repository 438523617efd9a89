"""Random trees, written in every accepted spelling. The writer shares no code with the product.

python -m tests.theorems.language.spellings [SPELLINGS]

A tree is a Fraction, a name, or ``(operation, *operands)``, as for the brute force.
"""

import sys
import tempfile
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from random import Random

from tests.theorems.tolerant import TolerantClaim
from theorems import Claim, load
from theorems.kernel.binding import integrand
from theorems.kernel.terms import Average, Number, Unknown, Variable

CONSTANTS = {
    "a": ["a", "𝑎", "ａ"],
    "e": ["e"],
    "u": ["u"],
    "R": ["R"],
    "eta_bar": ["eta_bar", "η̄", "η\u0305", "η_bar"],
    "rho1": ["rho1", "ρ₁", "ρ1", "𝜌₁"],
    "mu": ["mu", "μ", "µ"],
    "lambda_": ["lambda_", "λ_"],
    "Gamma'": ["Gamma'", "Γ′", "Γ’"],
    "p_hat''": ["p_hat''", "p̂″", "p̂′′"],
}
FUNCTIONS = {"f": ["f"], "eta": ["eta", "η"], "phi": ["phi", "ϕ"], "s_tilde": ["s_tilde", "s̃"]}
INSTANCES = {"x": ["x", "𝑥"], "x'": ["x'", "x′"], "x2": ["x2", "x₂"]}
SIGNS = {
    **{"+": "+", "-": "- − –", "*": "* × · ⋅ ∗", "/": "/ ÷ ⁄", "**": "** ^"},
    **{"<": "<", "<=": "<= ≤ ⩽", "==": "== =", "!=": "!= ≠", ">=": ">= ≥ ⩾", ">": ">"},
    **{"and": "and AND ∧", "or": "or OR ∨", "not": "not NOT ¬", "if": "if IF", "else": "else ELSE"},
    **{"abs": "abs Abs", "min": "min Min", "max": "max Max", "E": "E 𝔼"},
}
COMPARISONS = ["<", "<=", "==", "!=", ">=", ">"]
GAPS = [" "] * 12 + ["  ", "\u00a0", "\t", "\n", "\r\n  ", " \u200b", "  # a < b\n "]
NUMBERS = [*map(Fraction, (0, 1, 1, 2, 3, 12, 1000, "1/2", "1/4", "5/4", "2/3", "1/1000", "21/20"))]
GLYPHS = {Fraction(1, 2): "½", Fraction(1, 4): "¼", Fraction(2, 3): "⅔", Fraction(1, 5): "⅕"}
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
IF, OR, AND, NOT, COMPARISON, SUM, PRODUCT, NEGATION, POWER, ATOM = range(10)
# Each has a second reading, wherever it stands. N is any name, and the claim has a constant e.
TWO_READINGS = [
    *["N∗ − N", "N* - N", "N∗−N", "N*- N", "N∗(N)", "N_+1", "N_-N", "N+ - N", "N- + N", "N +- 1"],
    *["N^+ - N", "N^- + N", "N^-(N)", "N^1/2", "N^-1/2", "N/1⁄2", "2^1⁄2", "1⁄2²", "N²^3", "1¼²"],
    *["N** - N", "f(x)∗ - N", "2×10−3"],
    *["2e−1", "2e-1", "2.5e+1", "0·5", "1·05", "max(N,1,000)", "ℓ + l", "ℛ - R", "ϑ*θ", "𝐚 + a"],
]


class Writer:
    def __init__(self, seed):
        self.random = Random(seed)
        self.pick = self.random.choice

    def number(self, depth):
        op = self.pick([*"++--**//", "**", "neg", "call", "call", "E", "if", "ind", "", ""])
        if depth == 0 or not op:
            at = ("at", self.pick([*FUNCTIONS]), self.pick([*INSTANCES]))
            return self.pick([at, self.pick([*CONSTANTS]), self.pick(NUMBERS)])
        a, b = self.number(depth - 1), self.number(depth - 1)
        if op == "**":
            variable = ("+", self.pick([*CONSTANTS]), b)
            fixed = [*map(Fraction, (2, 3, 1, "1/2")), ("neg", Fraction(1))]
            return (op, a, self.pick([*fixed, "a", ("neg", "a"), variable]))
        if op == "call":
            name = self.pick(["abs", "sign", "sqrt", "exp", "log", "sigmoid", "min", "max"])
            return (name, a, b) if name in ("min", "max") else (name, a)
        if op == "E":
            return (op, ("*", a, ("at", "f", self.pick([*INSTANCES]))))
        if op in ("if", "ind"):
            return (op, self.condition(depth - 1), *((a, b) if op == "if" else ()))
        return (op, a) if op == "neg" else (op, a, b)

    def condition(self, depth):
        op = self.pick(["chain", "and", "or", "not", "implies", "iff", *COMPARISONS * 2])
        if depth == 0 or op in COMPARISONS:
            return (self.pick(COMPARISONS), self.number(depth), self.number(depth))
        if op == "chain":
            sides = pairwise([self.number(depth - 1) for _ in range(self.pick([3, 4]))])
            return (op, *((self.pick(COMPARISONS), a, b) for a, b in sides))
        operands = {"not": 1, "implies": 2, "iff": 2}.get(op, self.pick([2, 3]))
        return (op, *(self.condition(depth - 1) for _ in range(operands)))

    def gap(self):
        return self.pick(["", self.pick(GAPS)])

    def sign(self, op):
        spelt = self.pick(SIGNS[op].split())
        if spelt.isalpha():
            return self.pick(GAPS) + spelt + self.pick(GAPS)
        gap = self.gap()
        return gap + spelt + (gap if self.random.random() < 0.9 else self.gap())

    def spell(self, tree, least=IF):
        """With only the brackets that are needed, and now and then a spare pair."""
        text, level = self.bare(tree)
        if level < least or self.random.random() < 0.05:
            return f"({self.gap()}{text}{self.gap()})"
        return text

    def bare(self, tree):
        spell, sign = self.spell, self.sign
        match tree:
            case Fraction():
                return self.numeral(tree)
            case str():
                return self.pick(CONSTANTS[tree]), ATOM
            case ("at", f, x):
                return f"{self.pick(FUNCTIONS[f])}{self.gap()}({self.pick(INSTANCES[x])})", ATOM
            case ("**", a, b):
                whole = isinstance(power := folded(b), Fraction) and power.denominator == 1
                if whole and self.random.random() < 0.4:
                    return spell(a, ATOM) + str(power).translate(RAISED), POWER
                return spell(a, ATOM) + sign("**") + spell(b, NEGATION), POWER
            case ("neg", a):
                return self.pick(SIGNS["-"].split()) + spell(a, NEGATION), NEGATION
            case ("+" | "-" | "*" | "/" as op, a, b):
                level = SUM if op in "+-" else PRODUCT
                return spell(a, level) + sign(op) + spell(b, level + 1), level
            case ("if", test, a, b):
                return spell(a, OR) + sign("if") + spell(test, OR) + sign("else") + spell(b), IF
            case ("chain", *links):
                rest = "".join(sign(op) + spell(b, SUM) for op, _, b in links)
                return spell(links[0][1], SUM) + rest, COMPARISON
            case (op, a, b) if op in COMPARISONS:
                return spell(a, SUM) + sign(op) + spell(b, SUM), COMPARISON
            case ("not", a):
                return sign("not") + spell(a, NOT), NOT
            case ("and" | "or" as op, first, *rest):
                level = AND if op == "and" else OR
                others = "".join(sign(op) + spell(each, level + 1) for each in rest)
                return spell(first, level + 1) + others, level
        name, inside = self.pick(SIGNS.get(tree[0], tree[0]).split()), map(spell, tree[1:])
        opening, closing = self.pick(["()", "[]"]) if tree[0] == "E" else "()"
        return name + opening + f",{self.gap()}".join(inside) + closing, ATOM

    def numeral(self, value):
        whole, part = divmod(value, 1)
        options = [(f"{value.numerator}/{value.denominator}", PRODUCT)]
        if part == 0:
            options += [(f"{form}", ATOM) for form in (whole, whole, f"{whole}.", f"{whole:_}")]
        if part in GLYPHS:
            options.append((f"{whole or ''}{GLYPHS[part]}", ATOM))
        if 1000 % value.denominator == 0:
            decimal, thousandths = f"{whole}.{int(part * 1000):03}", int(value * 1000)
            forms = (decimal, decimal.removeprefix("0"), f"{thousandths}E-3", f"{thousandths}e-3")
            options += [(form, ATOM) for form in forms]
        return self.pick(options)


def folded(tree):
    """The tree as the manual says it is read: -3 and 1/2 are numbers, and a chain is an "and"."""
    if not isinstance(tree, tuple) or tree[0] == "at":
        return tree
    op, *operands = tree[0], *map(folded, tree[1:])
    if all(isinstance(each, Fraction) for each in operands):
        if op == "neg":
            return -operands[0]
        if op == "/" and operands[1] != 0:
            return operands[0] / operands[1]
    if op == "E":
        names = list(dict.fromkeys(_instances(operands[0])))
        return (op, _numbered(operands[0], names))
    return ("and" if op == "chain" else op, *operands)


def _instances(tree):
    if isinstance(tree, tuple) and tree[0] != "E":
        return [tree[2]] if tree[0] == "at" else [x for each in tree[1:] for x in _instances(each)]
    return []


def _numbered(tree, names):
    if not isinstance(tree, tuple) or tree[0] == "E":
        return tree
    if tree[0] == "at":
        return ("at", tree[1], str(names.index(tree[2])))
    return (tree[0], *(_numbered(each, names) for each in tree[1:]))


def tree_of(term):
    match term:
        case Number(value):
            return value
        case Variable(name):
            return name
        case Unknown(name, (at,)):
            return ("at", name, at.name)
        case Average(draws):
            return ("E", tree_of(integrand(term, list(map(str, range(draws))))))
    return (term.op, *map(tree_of, term.operands))


def claim_of(text, path, given=()):
    if path is None:
        return Claim(given=given, show=text)
    path.write_text(f'given = {list(given)}\nshow = """{text}"""\n', encoding="utf-8")
    return load(path)[0]


def examine(seed, folder):
    """Returns what became of one spelling. A misreading is an AssertionError."""
    writer = Writer(seed)
    path = Path(folder, "claim.toml") if seed % 4 == 0 else None
    tree = writer.condition(writer.pick([1, 2, 2, 3]))
    text = writer.spell(tree, NOT)
    if seed % 10 == 9:
        name = writer.pick(CONSTANTS[writer.pick(["a", "R", "rho1", "eta_bar"])])
        slip = writer.pick(TWO_READINGS).replace("N", name)
        text = writer.pick([f"{slip} > 0 or {text}", f"{text} and 1 < abs({slip})"])
        try:
            claim_of(text, path, given=["e > 0"])
        except ValueError:
            return "planted with two readings, and refused"
        raise AssertionError((seed, text))
    try:
        claim = claim_of(text, path)
    except ValueError as error:
        causes = ("read two ways", "reads two ways", "decimals with a point", "cannot read \\nu")
        assert any(cause in str(error) for cause in causes), (seed, text, error)
        with suppress(ValueError):
            assert tree_of(TolerantClaim(show=text).show.term) == folded(tree), (seed, text)
            return "refused for a slip, and read as the tree without that"
        return "came to have two readings, and refused"
    assert tree_of(claim.show.term) == folded(tree), (seed, text)
    return "read as the tree"


def run(spellings):
    with tempfile.TemporaryDirectory() as folder:
        return Counter(examine(seed, folder) for seed in range(spellings))


if __name__ == "__main__":
    print(dict(run(int(sys.argv[1]) if sys.argv[1:] else 150_000)))
