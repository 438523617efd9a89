"""Turns the engine's expanded terms back into the names that the claim was written with."""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import count

from theorems.kernel.binding import free_variables, substitute
from theorems.kernel.logic import OPPOSITE
from theorems.kernel.names import classes_in, names_in, symbols
from theorems.kernel.terms import (
    SIGNS,
    ZERO,
    Apply,
    Binder,
    Draw,
    Member,
    Number,
    Sort,
    Term,
    Variable,
)
from theorems.language.claim import Problem
from theorems.language.printer import as_written, binder_over, class_name, node_over, text
from theorems.language.reader import Statement
from theorems.language.shapes import has_formula, is_entry, is_learner, is_over_classes
from theorems.language.syntax import Call, Literal, Name, Operator, Reduction, Syntax, joined
from theorems.report.patterns import Patterns, as_a_paper_would
from theorems.report.written import (
    can_be_renamed,
    is_random,
    learner_call,
    named_parts,
    substituted,
)

MIRRORED = {">=": "<=", ">": "<"}
Collected = dict[tuple[Syntax, ...], Fraction]  # For each product of factors, its coefficient.


class Folder:
    def __init__(self, problem: Problem) -> None:
        terms = [statement.term for statement in problem.statements]
        constants, functions = symbols(terms)
        self.taken = {
            *constants,
            *functions,
            *problem.let,
            *classes_in(terms),
            *problem.sorts.functions,
        }
        self._sorts = problem.sorts
        self._patterns = Patterns(problem) if is_random(problem) else None
        self._short: dict[Term, Name] = {}
        self._names: dict[Term, Syntax] = {}
        for part, term in named_parts(problem, [each.written for each in problem.statements]):
            if is_over_classes(term) and isinstance(part, Reduction):
                continue
            if isinstance(term, Apply | Binder) and term.operands:
                known = self._names.setdefault(term, part)
                self._names[term] = min(known, part, key=lambda name: len(text(name)))
        self.instances = sorted({name for term in self._names for name in term.instances})
        self._shapes: dict[Term, tuple[Syntax, Term]] = {}
        for term, name in self._names.items():
            if free_variables(term) and can_be_renamed(problem, name, free_variables(term)):
                self._shapes.setdefault(_shape(term), (name, term))

    def forget_classes(self) -> None:
        self.taken.difference_update(each.name for each in self._short.values())
        self._short.clear()

    def known(self, term: Term) -> Syntax | None:
        """Its name in the claim, if need be at other instances and classes."""
        if term in self._names or not (term.operands and free_variables(term)):
            return self._names.get(term)
        if self._patterns:
            return self._patterns.written(term, self.named)
        if not (found := self._shapes.get(_shape(term))):
            return None
        part, like = found
        pairs = zip(free_variables(like), free_variables(term), strict=True)
        return substituted(part, {old.name: self.named(new) for old, new in pairs})

    def cancel(self, a: Term, b: Term) -> bool:
        """Whether their sum is plainly zero."""
        return not self._collected(a + b)

    def name(self, statement: Statement) -> None:
        """From now on its term is written as the statement is."""
        self._names[statement.term] = statement.written

    def named(self, term: Term) -> Syntax:
        """The term with each part that has a name replaced by it."""
        return self.known(term) or self._rebuilt(term, self.named)

    def spelt_out(self, term: Term) -> Syntax:
        """As :meth:`tidied`, but not by its own name."""
        return self._rebuilt(term, self.tidied)

    def _rebuilt(self, term: Term, each: Callable[[Term], Syntax]) -> Syntax:
        if self._patterns and (familiar := as_a_paper_would(term, self.taken, each)):
            return familiar
        if self._patterns and is_over_classes(term):
            return self._with_a_name_of_its_own(term, each)
        if isinstance(term, Binder):
            return binder_over(term, self.taken, each)
        if is_learner(term):
            return learner_call(self._sorts, term, tuple(map(each, term.operands)))
        if isinstance(term, Draw):
            return Call(term.name, (each(term.at),))
        if isinstance(term, Apply | Member) or is_entry(term) or has_formula(term):
            return node_over(term, tuple(map(each, term.operands)))
        if (
            term.classes == (term,)
            and re.fullmatch(r"k\d+_.+|[cdi]\d+", text(term))
            and text(term) not in self.taken
        ):
            return self._short_name(term)
        return as_written(term)

    def _with_a_name_of_its_own(self, loop: Binder, each: Callable[[Term], Syntax]) -> Syntax:
        """Draws make long runs of sums, in which no loop should hide the name of an outer one."""
        name = class_name({*self.taken, *names_in([loop])})

        def inside(body: Term) -> Syntax:
            self.taken.add(name)
            written = each(body)
            self.taken.remove(name)
            return written

        return binder_over(loop, self.taken, inside)

    def _short_name(self, chosen: Term) -> Name:
        """The classes that a proof brings in are k1, k2, ... in the order of being shown."""
        if chosen not in self._short:
            name = next(f"k{i}" for i in count(1) if f"k{i}" not in self.taken)
            self.taken.add(name)
            self._short[chosen] = Name(name)
        return self._short[chosen]

    def tidied(self, term: Term) -> Syntax:
        """As :meth:`named`, with like terms collected and no negative term in a comparison."""
        if known := self.known(term):
            return known
        match term:
            case Apply("not", (Apply("not", (inner,)),)):
                return self.tidied(inner)
            case Apply("not", (Apply(op, sides),)) if op in SIGNS:
                return self.tidied(Apply(OPPOSITE[op], *sides))
            case Apply(">" | "<=" as op, (extreme, Number(0))) if said := as_quantifier(extreme):
                return self.tidied(said if op == ">" else Apply("not", said))
            case Apply("and", parts) if any(part.op == "and" for part in parts):
                flat = (
                    p for part in parts for p in (part.operands if part.op == "and" else [part])
                )
                return self.tidied(Apply("and", *dict.fromkeys(flat)))
            case Apply(op, (Apply("+", (a, b)) as left, right)) if (
                op in SIGNS and right == ZERO and not self._collected(left)
            ):  # The sides cancel, and 0 > 0 would not say of what.
                side = max(self._collected(a), self._collected(b), key=lambda s: sum(s.values()))
                return Operator(op, (_total(side), _total(side)))
            case Apply(op, (left, right)) if op in SIGNS and op != "!=" and right == ZERO:
                return _balanced(op, self._collected(left))
            case Apply("exp") if self._patterns:  # A tail bound reads best as one product.
                return self.named(term)
            case Apply("+" | "-" | "*" | "neg"):
                return _total(self._collected(term))
        return self._rebuilt(term, self.tidied)

    def _collected(self, term: Term) -> Collected:
        if known := self.known(term):
            return {(known,): Fraction(1)}
        match term:
            case Number(value):
                return _summed([((), value)])
            case Apply("neg", (a,)):
                return _negated(self._collected(a))
            case Apply("+", (a, b)):
                return _summed([*self._collected(a).items(), *self._collected(b).items()])
            case Apply("-", (a, b)):
                return _summed([*self._collected(a).items(), *_negated(self._collected(b)).items()])
            case Apply("*", (a, b)):
                left, c = _as_product(self._collected(a))
                right, d = _as_product(self._collected(b))
                return _summed([((*left, *right), c * d)])
        return {(self.tidied(term),): Fraction(1)}


def as_quantifier(term: Term) -> Binder | None:
    """The kernel writes ``all`` with the least indicator, and ``any`` with the greatest."""
    match term:
        case Binder("min" | "max" as extreme, _, Apply("ind", (condition,))):
            return Binder("all" if extreme == "min" else "any", Sort.CLASS, term.count, condition)
    return None


def _shape(term: Term) -> Term:
    """Equal for two terms that differ only in the names of their instances and classes."""
    variables = enumerate(free_variables(term))
    return substitute(term, {v: Variable(f"#{i}", v.sort, v.count) for i, v in variables})


def _summed(summands: Iterable[tuple[tuple[Syntax, ...], Fraction]]) -> Collected:
    result: Collected = {}
    for factors, coefficient in summands:
        result[factors] = result.get(factors, Fraction(0)) + coefficient
    return {factors: c for factors, c in result.items() if c}


def _negated(summands: Collected) -> Collected:
    return {factors: -c for factors, c in summands.items()}


def _as_product(summands: Collected) -> tuple[tuple[Syntax, ...], Fraction]:
    """A sum stays in brackets, signed so that its constant, or else its first term, is positive."""
    if len(summands) < 2:
        return next(iter(summands.items()), ((), Fraction(0)))
    if summands.get((), next(iter(summands.values()))) < 0:
        return (_total(_negated(summands)),), Fraction(-1)
    return (_total(summands),), Fraction(1)


def _balanced(op: str, summands: Collected) -> Syntax:
    if {abs(c) for c in summands.values()} == {Fraction(1, 2)}:  # As in a mean of mirror images.
        summands = {factors: 2 * c for factors, c in summands.items()}
    positive = _total({factors: c for factors, c in summands.items() if c > 0})
    negative = _total({factors: -c for factors, c in summands.items() if c < 0})
    if op in MIRRORED and not isinstance(negative, Literal):
        return Operator(MIRRORED[op], (negative, positive))
    return Operator(op, (positive, negative))


def _total(summands: Collected) -> Syntax:
    terms = []
    for factors, c in sorted(summands.items(), key=lambda summand: summand[1] < 0):
        if abs(c) != 1 or not factors:
            factors = (Literal(abs(c)), *factors)
        terms.append(("-" if c < 0 else "+", joined([("*", factor) for factor in factors])))
    return joined(terms) if terms else Literal(Fraction(0))
