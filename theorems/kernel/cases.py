"""Contradictions without quantifiers: split into cases, and close each by a polynomial identity.

A case records which signs some polynomials may have. Constants, function values, averages,
sums, classes, roots, ``exp`` and ``log`` are the variables. A quotient by zero counts as 0 here:
that it is never reached is a goal of its own.
"""

from collections import Counter
from collections.abc import Mapping, Set
from fractions import Fraction
from typing import NamedTuple

from theorems.kernel.algebra import (
    Key,
    Polynomial,
    add,
    constant,
    is_nonzero_constant,
    multiply,
    normalise,
    product,
    scale,
)
from theorems.kernel.proof import ByIdentity, Cases, Contradicts, Identity, Split
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import SIGNS, Apply, Number, Term, is_whole, unfold

ANY_SIGN = frozenset({-1, 0, 1})
HIGHEST_POWER = 1000
KnownSigns = Mapping[Key, Set[int]]  # A case. A polynomial that it leaves out may have any sign.


class Quotient(NamedTuple):
    """A polynomial over a product of polynomials, each of which is positive in the case at hand."""

    above: Polynomial
    below: Counter[Key]


class Unsettled(Exception):
    """The case does not say whether this polynomial has one of these signs."""

    def __init__(self, key: Key, signs: Set[int]) -> None:
        self.key, self.signs = key, signs


def _oriented(signs: Set[int], factor: Fraction) -> Set[int]:
    """The signs of p at which factor * p has one of ``signs``."""
    return signs if factor > 0 else {-sign for sign in signs}


def has_sign(p: Polynomial, signs: Set[int], case: KnownSigns) -> bool:
    """Whether the sign of p is among ``signs``. Raises Unsettled if the case allows both."""
    if not p:
        return 0 in signs
    key, factor = normalise(p)
    wanted = _oriented(signs, factor)
    possible = {1} if is_nonzero_constant(p) else case.get(key, ANY_SIGN)
    if possible <= wanted:
        return True
    if possible.isdisjoint(wanted):
        return False
    raise Unsettled(key, wanted)


class Expansion:
    """Expands terms into polynomials, numbering the variables as they appear."""

    def __init__(self) -> None:
        self.variables: dict[Term, int] = {}
        self._in_every_case: dict[Term, Quotient] = {}
        self._looks_at_case = 0  # An expansion during which this stays put holds in every case.

    def quotient(self, term: Term, case: KnownSigns) -> Quotient:
        """The term's value throughout the case. Raises Unsettled if it has no one formula there."""
        if term in self._in_every_case:
            return self._in_every_case[term]
        looks_before = self._looks_at_case
        quotient = self._expand(term, case)
        if self._looks_at_case == looks_before:
            self._in_every_case[term] = quotient
        return quotient

    def _expand(self, term: Term, case: KnownSigns) -> Quotient:
        """Arithmetic is carried out, and ``if`` decided. Anything else is a variable."""
        if (definition := unfold(term)) is not term:
            return self.quotient(definition, case)
        match term:
            case Number(value):
                # Whole coefficients are far quicker as ints.
                return Quotient(constant(int(value) if is_whole(term) else value), Counter())
            case Apply("if", (condition, a, b)):
                self._looks_at_case += 1
                return self.quotient(a if self.truth(condition, case) else b, case)
            case Apply("neg", (a,)):
                return _negated(self.quotient(a, case))
            case Apply("+", (a, b)):
                return _sum(self.quotient(a, case), self.quotient(b, case))
            case Apply("-", (a, b)):
                return _sum(self.quotient(a, case), _negated(self.quotient(b, case)))
            case Apply("*", (a, b)):
                p, q = self.quotient(a, case), self.quotient(b, case)
                return Quotient(multiply(p.above, q.above), p.below + q.below)
            case Apply("/", (a, b)):
                return self._divided(self.quotient(a, case), self.quotient(b, case), case)
            case Apply("**", (a, Number(n))) if n.denominator == 1:
                require(n <= HIGHEST_POWER, f"an exponent is over {HIGHEST_POWER:,}")
                return _raised(self.quotient(a, case), int(n))
        number = self.variables.setdefault(term, len(self.variables))
        return Quotient({(number,): 1}, Counter())

    def _divided(self, p: Quotient, q: Quotient, case: KnownSigns) -> Quotient:
        """p/q. The case must give the sign of q, so that the new denominator is positive."""
        above = _times(p.above, q.below)
        if is_nonzero_constant(q.above):
            return Quotient(scale(above, 1 / Fraction(q.above[()])), p.below)
        self._looks_at_case += 1
        if has_sign(q.above, {0}, case):
            return Quotient({}, Counter())
        key, factor = normalise(q.above)
        sign = 1 if has_sign(dict(key), {1}, case) else -1
        positive = tuple((monomial, sign * coefficient) for monomial, coefficient in key)
        return Quotient(scale(above, sign / factor), p.below + Counter([positive]))

    def truth(self, condition: Term, case: KnownSigns) -> bool:
        """The truth value that the condition has throughout the case, or else raise Unsettled."""
        op, parts = condition.op, condition.operands
        if op in SIGNS:
            difference = self.quotient(parts[0] - parts[1], case)
            return has_sign(difference.above, SIGNS[op], case)
        if op == "not":
            return not self.truth(parts[0], case)
        if op == "iff":
            return self.truth(parts[0], case) == self.truth(parts[1], case)
        if op == "or":
            return self._any_is(True, parts, case)
        if op == "and":
            return not self._any_is(False, parts, case)
        definition = unfold(condition)
        require(definition is not condition, f"{op!r} has no truth value")
        return self.truth(definition, case)

    def _any_is(self, wanted: bool, parts: tuple[Term, ...], case: KnownSigns) -> bool:
        """One part with the wanted truth value settles it, even if others are unsettled."""
        unsettled = []
        for part in parts:
            try:
                if self.truth(part, case) == wanted:
                    return True
            except Unsettled as question:
                unsettled.append(question)
        if unsettled:
            raise unsettled[0]
        return False

    def polynomial(self, term: Term) -> Polynomial:
        """The term as a polynomial. With no sign known, there can be no denominator."""
        try:
            return self.quotient(term, {}).above
        except Unsettled:
            raise Rejected("a term is not a polynomial") from None

    def comparison(self, comparison: Term) -> tuple[Polynomial, Set[int]]:
        """A comparison of polynomials as left - right, and the signs at which it holds."""
        require(comparison.op in SIGNS, "a condition is not one comparison")
        left, right = comparison.operands
        return self.polynomial(left - right), SIGNS[comparison.op]


def _negated(p: Quotient) -> Quotient:
    """-p."""
    return Quotient(scale(p.above, -1), p.below)


def _sum(p: Quotient, q: Quotient) -> Quotient:
    """p + q, over the factors that either denominator has."""
    if p.below == q.below:
        return Quotient(add(p.above, q.above), p.below)
    below = p.below | q.below
    return Quotient(add(_times(p.above, below - p.below), _times(q.above, below - q.below)), below)


def _raised(p: Quotient, n: int) -> Quotient:
    """p**n, for n from 0 up."""
    below = Counter({key: n * times for key, times in p.below.items() if n > 0})
    return Quotient(product([p.above] * n), below)


def _times(p: Polynomial, factors: Counter[Key]) -> Polynomial:
    """p times a denominator."""
    require(factors.total() <= HIGHEST_POWER, "a denominator is too large to expand")
    for key in factors.elements():
        p = multiply(p, dict(key))
    return p


class CaseChecker:
    """Follows the case splits of one proof, once it has checked all the proof's identities."""

    def __init__(self, identities: Mapping[str, Identity]) -> None:
        self._expansion, self._identities = Expansion(), dict(identities)
        for name, identity in self._identities.items():
            try:
                self._check_identity(identity)
            except Rejected as error:
                raise Rejected(f"in identity {name!r}: {error}") from None

    def _check_identity(self, identity: Identity) -> None:
        """Require that the identity's facts cannot all hold.

        Each product is a weight times some facts times a square. It is zero if a fact is an
        equality, and otherwise must be non-negative. One is positive, and yet the sum is 0.
        """
        facts = [self._expansion.comparison(fact) for fact in identity.facts]
        summands, one_is_positive = [], False
        for each in identity.products:
            require(all(0 <= i < len(facts) for i in each.facts), "a product names no fact")
            factors = [facts[i][0] for i in each.facts]
            signs = [facts[i][1] for i in each.facts]
            weight = self._expansion.polynomial(each.weight)
            square = self._expansion.polynomial(each.square)
            if {0} not in signs:
                require(is_nonzero_constant(weight) and weight[()] > 0, "a weight is not positive")
                require(all(-1 not in possible for possible in signs), "a fact may be negative")
                if is_nonzero_constant(square) and all(possible == {1} for possible in signs):
                    one_is_positive = True
            summands.append(product([weight, square, square, *factors]))
        require(one_is_positive, "no summand is strictly positive")
        require(not add(*summands), "the sum is not zero")

    def check(self, tree: Cases, facts: Mapping[str, Term]) -> None:
        """Require that no real numbers satisfy all the facts."""
        try:
            self._check(tree, facts, {})
        except Unsettled:
            raise Rejected("a case is left open") from None

    def _check(self, tree: Cases, facts: Mapping[str, Term], case: KnownSigns) -> None:
        """Require that no point of the case satisfies all the facts."""
        match tree:
            case Split(comparison, true, false):
                p, signs = self._expansion.comparison(comparison)
                require(p, "a split compares a term with itself")
                key, factor = normalise(p)
                possible, holding = case.get(key, ANY_SIGN), _oriented(signs, factor)
                self._check(true, facts, {**case, key: possible & holding})
                self._check(false, facts, {**case, key: possible - holding})
            case ByIdentity(name):
                require(name in self._identities, f"there is no identity {name!r}")
                needs = map(self._expansion.comparison, self._identities[name].facts)
                applies = all(has_sign(p, signs, case) for p, signs in needs)
                require(applies, f"identity {name!r} is used where it does not apply")
            case Contradicts(name):
                require(name in facts, f"there is no fact {name!r}")
                holds = self._expansion.truth(facts[name], case)
                require(not holds, f"a case does not contradict {name!r}")
            case _:
                raise Rejected("a case is closed by no rule")
