"""What a context says about averages, as polynomials of known sign, and their pointwise forms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, permutations

from theorems.engine.algebra import Polynomial, Rational, derivative, factors
from theorems.engine.deduction import Deduction
from theorems.engine.logic import averages, plus, times
from theorems.engine.proofs import Fact
from theorems.kernel.rules import Sum
from theorems.kernel.terms import ZERO, Term, instances, num

MOST_FRESH = 4
Row = Sequence[tuple[Term, tuple[Term, ...]]]  # Coefficients, each times a product of averages.


@dataclass(frozen=True)
class Constraint:
    """``term > 0`` if strict, and otherwise ``term >= 0``. ``row`` is the term by averages."""

    term: Term
    row: Row
    strict: bool

    @property
    def linear(self) -> bool:
        return all(len(product) < 2 and not averages(c) for c, product in self.row)

    def frozen(self) -> Row:
        """The row with one average of each product lifted, and the commoner ones held constant."""
        found = [average for _, product in self.row for average in product]
        inner = averages(*(average[1] for average in found))
        row = []
        for c, product in self.row:
            ordered = sorted(product, key=lambda a: (a in inner, found.count(a)))
            lifted = tuple(a for a in ordered[:1] if a not in inner)
            row.append((times(c, *ordered[len(lifted) :]), lifted))
        return row

    def tangent(self) -> Row:
        """The first-order expansion around the averages, whose average is the term again."""
        slopes = [(derivative(self.term, average), average) for average in averages(self.term)]
        offset = ("-", self.term, plus(times(slope, average) for slope, average in slopes))
        return [(offset, ()), *((slope, (average,)) for slope, average in slopes)]


def scaled(row: Row, factor: Term) -> Row:
    def multiply(c: Term) -> Term:
        if factor[0] == c[0] == "num":
            return num(Fraction(*factor[1:]) * Fraction(*c[1:]))
        return times(factor, c)

    return [(multiply(c), product) for c, product in row]


def arity(*rows: Row) -> int:
    """How many fresh instances the rows need."""
    return max(sum(len(instances(a[1])) for a in product) for row in rows for _, product in row)


def placed(row: Row, fresh: Sequence[str], symmetric: bool = False) -> Sum:
    """The row at fresh instances, or its mean over all ways of assigning them."""
    summands = []
    for c, product in row:
        ends = [0, *accumulate(len(instances(average[1])) for average in product)]
        orders = list(permutations(fresh, ends[-1]))[: None if symmetric else 1]
        ((share, _),) = scaled([(c, ())], num(Fraction(1, len(orders))))
        for order in orders:
            at = [list(order[ends[i] : ends[i + 1]]) for i in range(len(product))]
            summands.append((share, list(zip(product, at, strict=True))))
    return summands


def constraints(
    deduction: Deduction, context: Sequence[Fact], comparisons: Sequence[Term]
) -> list[Constraint]:
    found = (c for each in comparisons for c in _from_comparison(deduction, context, each))
    return list({(constraint.term, constraint.strict): constraint for constraint in found}.values())


def _from_comparison(
    deduction: Deduction, context: Sequence[Fact], comparison: Term
) -> Iterator[Constraint]:
    op, left, right = comparison
    difference = ("-", right, left) if op in ("<", "<=") else ("-", left, right)
    field = Rational([difference])
    try:
        fraction = field.fraction(difference)
    except ZeroDivisionError:
        return

    def signed(polynomial: Polynomial) -> Iterator[Constraint]:
        for candidate in (polynomial, -polynomial):
            term = field.term(candidate)
            if averages(term) and deduction.entails(context, (">=", term, ZERO)):
                yield _constraint(field, candidate, deduction.entails(context, (">", term, ZERO)))

    numerator, denominator = fraction.numer, fraction.denom
    if not numerator:
        return
    pieces, by_factor = factors(numerator), []
    if len(pieces) > 1 or not denominator.is_ground:
        by_factor = [constraint for piece in pieces for constraint in signed(piece)]
        yield from by_factor
    if denominator.is_ground:
        whole = numerator.quo_ground(denominator.LC)
        yield _constraint(field, whole, op in ("<", ">"))
        if op == "==":
            yield _constraint(field, -whole, False)
    elif not by_factor:
        yield from list(signed(numerator)) or signed(numerator * denominator)
    roots = [v for v in field.variables if v[0] == "**" and v[2][2] > 1 and averages(v)]
    if roots:
        for root in roots:
            numerator = field.without_root(numerator, root)
        for piece in factors(numerator):
            yield from signed(piece)


def _constraint(field: Rational, polynomial: Polynomial, strict: bool) -> Constraint:
    grouped: dict[tuple[Term, ...], list[Term]] = {}
    for c, variables in field.monomials(polynomial):
        product = tuple(v for v in variables if v[0] == "E")
        rest = (v for v in variables if v[0] != "E")
        grouped.setdefault(product, []).append(times(num(c), *rest))
    row = [(plus(parts), product) for product, parts in grouped.items()]
    return Constraint(field.term(polynomial), row, strict)


def vanishing_factors(comparison: Term) -> list[Term]:
    """For an equality: the factors of which one must be zero."""
    difference = ("-", *comparison[1:])
    field = Rational([difference])
    try:
        return [field.term(piece) for piece in factors(field.fraction(difference).numer)]
    except ZeroDivisionError:
        return []
