"""Turns the engine's expanded terms back into the names that the claim was written with."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce

from theorems.kernel.terms import SIGNS, ZERO, Term, num, operands
from theorems.language.claim import Problem
from theorems.language.errors import Place
from theorems.language.parser import chain
from theorems.language.printer import text
from theorems.report.written import named_parts

OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
MIRRORED = {">=": "<=", ">": "<"}
Sum = dict[tuple[Term, ...], Fraction]  # For each product of factors, its coefficient.


class Folder:
    def __init__(self, problem: Problem, written: Iterable[Term]) -> None:
        self.names: dict[Term, Term] = {}
        for part, term in named_parts(problem, written):
            if operands(term):
                known = self.names.setdefault(term, part)
                self.names[term] = min(known, part, key=lambda name: len(text(name)))

    def named(self, term: Term) -> Term:
        """The term with each part that has a name replaced by it."""
        if term in self.names or not operands(term):
            return self.names.get(term, term)
        return (term[0], *map(self.named, term[1:]))

    def tidied(self, term: Term) -> Term:
        """As :meth:`named`, with like terms collected and no negative term in a comparison."""
        if term in self.names or not operands(term):
            return self.names.get(term, term)
        match term:
            case ("not", ("not", inner)):
                return self.tidied(inner)
            case ("not", (op, left, right)) if op in SIGNS:
                return self.tidied((OPPOSITE[op], left, right))
            case ("and", *parts) if any(part[0] == "and" for part in parts):
                flat = (p for part in parts for p in (part[1:] if part[0] == "and" else [part]))
                return self.tidied(("and", *dict.fromkeys(flat)))
            case (op, left, right) if op in SIGNS and op != "!=" and right == ZERO:
                return _balanced(op, self._sum(left))
            case ("+" | "-" | "*" | "neg", *_):
                return _total(self._sum(term))
        return (term[0], *map(self.tidied, term[1:]))

    def _sum(self, term: Term) -> Sum:
        match (None,) if term in self.names else term:
            case ("num", n, d):
                return _collected([((), Fraction(n, d))])
            case ("neg", a):
                return _negated(self._sum(a))
            case ("+" | "-" as op, a, b):
                second = self._sum(b) if op == "+" else _negated(self._sum(b))
                return _collected([*self._sum(a).items(), *second.items()])
            case ("*", a, b):
                (left, c), (right, d) = _as_product(self._sum(a)), _as_product(self._sum(b))
                return _collected([((*left, *right), c * d)])
        return {(self.tidied(term),): Fraction(1)}


def _collected(summands: Iterable[tuple[tuple[Term, ...], Fraction]]) -> Sum:
    result: Sum = {}
    for factors, coefficient in summands:
        result[factors] = result.get(factors, Fraction(0)) + coefficient
    return {factors: c for factors, c in result.items() if c}


def _negated(summands: Sum) -> Sum:
    return {factors: -c for factors, c in summands.items()}


def _as_product(summands: Sum) -> tuple[tuple[Term, ...], Fraction]:
    """A sum stays in brackets, signed so that its constant, or else its first term, is positive."""
    if len(summands) < 2:
        return next(iter(summands.items()), ((), Fraction(0)))
    if summands.get((), next(iter(summands.values()))) < 0:
        return (_total(_negated(summands)),), Fraction(-1)
    return (_total(summands),), Fraction(1)


def _balanced(op: str, summands: Sum) -> Term:
    positive, negative = (
        _total({factors: c for factors, c in side.items() if c > 0})
        for side in (summands, _negated(summands))
    )
    if op in MIRRORED and negative != ZERO and negative[0] != "num":
        return (MIRRORED[op], negative, positive)
    return (op, positive, negative)


def _total(summands: Sum) -> Term:
    signed = [
        ("-" if c < 0 else "+", _product([num(abs(c))] * (abs(c) != 1 or not fs) + list(fs)))
        for fs, c in sorted(summands.items(), key=lambda summand: summand[1] < 0)
    ]
    return chain(signed, Place("a sum")) if signed else ZERO


def _product(factors: Sequence[Term]) -> Term:
    return reduce(lambda left, right: ("*", left, right), factors)
