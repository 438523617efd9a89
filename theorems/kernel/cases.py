"""Contradictions without quantifiers: split into cases, close each by a polynomial identity.

A case records which signs some polynomials may have. Constants, function values, averages,
roots, ``exp`` and ``log`` are the variables. A quotient by zero counts as 0 here: that it is
never reached is a goal of its own.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import reduce
from math import gcd, lcm
from typing import Any

from theorems.kernel.terms import SIGNS, Term, read, require, unfold

# A monomial is the sorted tuple of its variables' numbers. No coefficient is zero.
Polynomial = dict[tuple[int, ...], Fraction | int]
Key = tuple[tuple[tuple[int, ...], int], ...]
Case = Mapping[Key, set[int]]
# A polynomial over a product of polynomials, each of which is positive in the case at hand.
Quotient = tuple[Polynomial, Counter[Key]]


class Open(Exception):
    """The case does not settle this; the argument is a comparison to split on first."""


def add(*summands: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for summand in summands:
        for monomial, coefficient in summand.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: c for monomial, c in total.items() if c}


def scale(p: Polynomial, factor: Fraction | int) -> Polynomial:
    return {monomial: c * factor for monomial, c in p.items() if factor}


def multiply(p: Polynomial, q: Polynomial) -> Polynomial:
    size_p, size_q = (sum(1 + len(m) // 9 + _bits(c) // 99 for m, c in r.items()) for r in (p, q))
    require(size_p * size_q <= 10**6, "a polynomial is too large to expand")
    return add(*({tuple(sorted(m + n)): c * d for n, d in q.items()} for m, c in p.items()))


def product(factors: Iterable[Polynomial]) -> Polynomial:
    return reduce(multiply, factors, {(): 1})


def _bits(c: Fraction | int) -> int:
    return c.numerator.bit_length() + c.denominator.bit_length()


def normalise(p: Polynomial) -> tuple[Key, Fraction]:
    """Write a non-zero p as factor * key, with the same key for all its multiples."""
    common = lcm(*(c.denominator for c in p.values()))
    whole = sorted((m, c.numerator * (common // c.denominator)) for m, c in p.items())
    divisor = gcd(*(c for _, c in whole)) * (1 if whole[-1][1] > 0 else -1)
    return tuple((m, c // divisor) for m, c in whole), Fraction(divisor, common)


def orient(signs: set[int], factor: Fraction) -> set[int]:
    return signs if factor > 0 else {-sign for sign in signs}


def settle(p: Polynomial, signs: set[int], case: Case) -> bool:
    """Whether the sign of p is among ``signs``; raises Open if the case allows both answers."""
    if not p:
        return 0 in signs
    key, factor = normalise(p)
    wanted = orient(signs, factor)
    possible = {1} if key == (((), 1),) else case.get(key, {-1, 0, 1})
    if possible <= wanted or not possible & wanted:
        return possible <= wanted
    raise Open((key, wanted))


class Algebra:
    """Expands terms into polynomials, numbering the variables as they appear."""

    def __init__(self) -> None:
        self.variables: dict[Term, int] = {}
        self._expanded: dict[Term, Quotient] = {}
        self._consulted = 0  # Expansions during which this stays put hold in every case.
        self._comparisons: dict[str, tuple[Polynomial, set[int]]] = {}

    def quotient(self, term: Term, case: Case) -> Quotient:
        if (known := self._expanded.get(term)) is None:
            before = self._consulted
            known = self._expand(unfold(term), case)
            if self._consulted == before:
                self._expanded[term] = known
        return known

    def _expand(self, term: Term, case: Case) -> Quotient:
        match term:
            case ("num", n, d):
                return scale({(): 1}, n if d == 1 else Fraction(n, d)), Counter()
            case ("if", condition, a, b):
                self._consulted += 1
                return self.quotient(a if self.truth(condition, case) else b, case)
            case ("neg", a):
                p, below = self.quotient(a, case)
                return scale(p, -1), below
            case ("**", a, ("num", n, 1)):
                require(n <= 1000, "an exponent is over 1,000")
                p, below = self.quotient(a, case)
                return product([p] * n), Counter({key: n * k for key, k in below.items() if n})
            case ("+" | "-" | "*" | "/" as op, a, b):
                (p, under_p), (q, under_q) = self.quotient(a, case), self.quotient(b, case)
                if op == "*":
                    return multiply(p, q), under_p + under_q
                if op == "/":
                    return self._divide(_times(p, under_q), under_p, q, case)
                below = under_p | under_q
                q = _times(q, below - under_q)
                return add(_times(p, below - under_p), q if op == "+" else scale(q, -1)), below
        return {(self.variables.setdefault(term, len(self.variables)),): 1}, Counter()

    def _divide(self, p: Polynomial, below: Counter[Key], q: Polynomial, case: Case) -> Quotient:
        if set(q) == {()}:
            return scale(p, 1 / Fraction(q[()])), below
        self._consulted += 1
        if settle(q, {0}, case):
            return {}, Counter()
        key, factor = normalise(q)
        sign = 1 if settle(dict(key), {1}, case) else -1
        return scale(p, sign / factor), below + Counter([tuple((m, sign * c) for m, c in key)])

    def truth(self, condition: Term, case: Case) -> bool:
        """The truth value that the condition has throughout the case, or else raise Open."""
        op, *parts = unfold(condition)
        if op in SIGNS:
            return settle(self.quotient(("-", *parts), case)[0], SIGNS[op], case)
        if op == "not":
            return not self.truth(parts[0], case)
        if op == "iff":
            return self.truth(parts[0], case) == self.truth(parts[1], case)
        unsettled = []
        for part in parts:
            try:
                if self.truth(part, case) == (op == "or"):
                    return op == "or"
            except Open as question:
                unsettled.append(question)
        if unsettled:
            raise unsettled[0]
        return op == "and"

    def comparison(self, text: str) -> tuple[Polynomial, set[int]]:
        if text not in self._comparisons:
            op, left, right = read(text, "c")
            self._comparisons[text] = self.quotient(("-", left, right), {})[0], SIGNS[op]
        return self._comparisons[text]

    def check_identity(self, identity: Any) -> None:
        """Require that the identity's facts cannot all hold.

        Each summand is a weight times some facts times a square. It is zero if a fact is an
        equality, and otherwise must be non-negative. One is positive, yet the sum is 0.
        """
        facts = dict(enumerate(map(self.comparison, identity["facts"])))
        summands, positive = [], False
        for summand in identity["sum"]:
            used = [facts[index] for index in summand["facts"]]
            weight, square = (
                self.quotient(read(text, "n"), {})[0]
                for text in (summand["weight"], summand.get("square", "1"))
            )
            if not any(signs == {0} for _, signs in used):
                require(set(weight) == {()} and weight[()] > 0, "a weight is not positive")
                require(all(-1 not in signs for _, signs in used), "a fact may be negative")
                positive |= set(square) == {()} and all(signs == {1} for _, signs in used)
            summands.append(product([weight, square, square, *(p for p, _ in used)]))
        require(positive, "no summand is strictly positive")
        require(not add(*summands), "the sum is not zero")

    def check_cases(self, tree: Any, facts: Mapping[str, Term], closed: Any, case: Case) -> None:
        """Require that no point of the case satisfies the facts, given the checked identities."""
        if "split" in tree:
            p, signs = self.comparison(tree["split"])
            key, factor = normalise(p)
            possible, signs = case.get(key, {-1, 0, 1}), orient(signs, factor)
            self.check_cases(tree["true"], facts, closed, {**case, key: possible & signs})
            self.check_cases(tree["false"], facts, closed, {**case, key: possible - signs})
        elif "identity" in tree:
            needed = closed[tree["identity"]]["facts"]
            holds = all(settle(*self.comparison(text), case) for text in needed)
            require(holds, f"identity {tree['identity']!r} is used where it does not apply")
        else:
            label = tree["contradicts"]
            require(not self.truth(facts[label], case), f"a case does not contradict {label!r}")


def _times(p: Polynomial, factors: Counter[Key]) -> Polynomial:
    require(factors.total() <= 1000, "a denominator is too large to expand")
    return reduce(lambda q, key: multiply(q, dict(key)), factors.elements(), p)
