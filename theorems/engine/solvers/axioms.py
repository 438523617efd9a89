"""Incremental linearisation: hands Z3 the axioms on roots, ``exp`` and ``log`` that it needs."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, islice, permutations
from random import Random
from typing import NamedTuple

from theorems.derived.equalities import equal_arguments
from theorems.engine import limits
from theorems.engine.rewriting import basic_parts, estimate, has_variable_exponent
from theorems.engine.solvers.smt import Answer, Model
from theorems.kernel.arithmetic import root_order
from theorems.kernel.check import any_axiom
from theorems.kernel.logic import conjuncts
from theorems.kernel.terms import ZERO, Apply, Number, Term, Unknown
from theorems.language.shapes import has_formula

CURVATURES = (["exp tangent"], ["exp trapezoid"], ["exp tangent", "exp trapezoid"])


class Chosen(NamedTuple):
    """An axiom, for these numbers."""

    name: str
    of: tuple[Term, ...]

    @property
    def statement(self) -> Term:
        return any_axiom(self.name, self.of)


def basic_axioms(formulas: Sequence[Term]) -> list[Chosen]:
    """The axioms that Z3 gets before any model shows that it needs more."""
    return list(_Choices(formulas).basic())


def solve_with_axioms(
    formulas: Sequence[Term],
    solve: Callable[[list[Term]], Answer],
    is_genuine: Callable[[Model], object] = lambda _: False,
) -> tuple[Answer, list[Chosen]]:
    """Add axioms until there is no model, or a genuine one. Returns those of the last try."""

    def ask(chosen: list[Chosen]) -> Answer:
        return solve([*formulas, *(part for c in chosen for part in conjuncts(c.statement))])

    def is_final(answer: Answer) -> bool:
        return answer.model is None or bool(is_genuine(answer.model))

    choices = _Choices(formulas)
    chosen = list(choices.basic())
    answer = ask(chosen)
    # Even where the solver has no answer, a few more facts may give it one.
    if not choices.exponents or (not answer.is_unknown and is_final(answer)):
        return answer, chosen
    chosen += [Chosen("exp tangent", (a, ZERO)) for a in choices.exponents[1:]]
    chosen += choices.sums()
    answer = ask(chosen)
    if len(choices.exponents) > limits.MOST_EXPONENTS or is_final(answer):
        return answer, chosen
    pairs = list(permutations(choices.exponents, 2))
    for names in CURVATURES:
        curved = chosen + [Chosen(name, pair) for name in names for pair in pairs]
        if (curved_answer := ask(curved)).contradiction:
            return curved_answer, curved
    for refinement in range(limits.REFINEMENTS_OF_EXP):
        if answer.model is None or is_genuine(answer.model):
            break
        chosen = list(dict.fromkeys([*chosen, *choices.near(answer.model, 4**refinement)]))
        answer = ask(chosen)
    return answer, chosen


def congruences(formulas: Sequence[Term], model: Model) -> list[Chosen]:
    """Ackermann's axioms, that equal arguments give equal values, if the model breaks one."""
    values = [part for part in basic_parts(formulas) if has_formula(part)]
    alike = ((a, b) for a, b in combinations(values, 2) if _place(a) == _place(b))
    pairs = list(islice(alike, limits.MOST_CONGRUENCES))

    def at(value: Unknown) -> list[Fraction | None]:
        return [estimate(each, model.approximate) for each in (*value.subscripts, *value.numbers)]

    if any(model.approximate(a) != model.approximate(b) and at(a) == at(b) for a, b in pairs):
        return [Chosen("congruence", tuple(equal_arguments(*pair))) for pair in pairs]
    return []


def _place(value: Unknown) -> list[object]:
    """What two values must have in common, as instances and samples are never compared."""
    return [value.name, *(each for each in value.places if each not in value.subscripts)]


class _Choices:
    """The axioms that bear on some formulas. Since exp(log(u)) = u, a log is an exponent."""

    def __init__(self, formulas: Sequence[Term]) -> None:
        parts = list(basic_parts(formulas))
        self.roots = [part for part in parts if root_order(part) > 1]
        self.logs = [part for part in parts if part.op == "log"]
        self.products = [part for part in parts if part.op == "*"]
        exponents = [*(part.operands[0] for part in parts if part.op == "exp"), *self.logs]
        self.exponents = list(dict.fromkeys([ZERO, *exponents])) if exponents else []

    def basic(self) -> Iterator[Chosen]:
        """What roots and logs are, and that exp is positive and increasing."""
        for root in self.roots:
            yield Chosen("root", (root.operands[0], Number(root_order(root))))
        for log in self.logs:
            yield Chosen("log", log.operands)
        for a in self.exponents:
            is_small_number = isinstance(a, Number) and abs(a.value) <= limits.LARGEST_EXPONENT
            yield Chosen("exp value" if is_small_number else "exp positive", (a,))
        if len(self.exponents) <= limits.MOST_EXPONENTS:
            yield from (Chosen("exp increasing", pair) for pair in permutations(self.exponents, 2))

    def sums(self) -> Iterator[Chosen]:
        """Triples with a + b = c or exp(a) exp(b) = exp(c), spotted at one arbitrary point."""
        # A product of two powers may be compared with anything, so each of its sums is of use.
        for product in self.products:
            first, second = map(_exponent, product.operands)
            if first and second:
                yield from (Chosen("exp sum", (first, second, c)) for c in self.exponents)
        values: dict[Term, Fraction] = {Apply("exp", ZERO): Fraction(1)}
        random = Random(0)

        def value_of(variable: Term) -> Fraction:
            return values.setdefault(variable, Fraction(random.randrange(1, 10**6), 10**6 + 3))

        plain = {a: estimate(a, value_of) or 0 for a in self.exponents}
        raised = {a: estimate(_exp_of(a), value_of) or 0 for a in self.exponents}
        for a, b in combinations_with_replacement(self.exponents[1 : limits.MOST_EXPONENTS], 2):
            for c in self.exponents:
                if plain[a] + plain[b] == plain[c] or raised[a] * raised[b] == raised[c]:
                    yield Chosen("exp sum", (a, b, c))

    def near(self, model: Model, fineness: int) -> Iterator[Chosen]:
        """Pin exp down at numbers near where the model has it wrong."""
        for a in self.exponents[1:]:
            x, y = estimate(a, model.approximate), model.approximate(Apply("exp", a))
            if x is None or abs(x) > 50 or not 1e-20 < y < 1e20 or abs(x - math.log(y)) <= 1e-9:
                continue
            centre = math.log(y) if a.op == "log" else x
            for rounded in (math.floor, math.ceil):
                point = Number(rounded(centre * fineness), fineness)
                yield Chosen("exp value", (point,))
                for pair in ((a, point), (point, a)):
                    yield Chosen("exp tangent", pair)
                    yield Chosen("exp increasing", pair)


def _exponent(term: Term) -> Term | None:
    """The argument of an ``exp``, or of the one that a variable power stands for."""
    if has_variable_exponent(term):
        base, exponent = term.operands
        return exponent * Apply("log", base)
    return term.operands[0] if term.op == "exp" else None


def _exp_of(exponent: Term) -> Term:
    return exponent.operands[0] if exponent.op == "log" else Apply("exp", exponent)
