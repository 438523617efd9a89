"""Chooses which of the kernel's axioms about roots, ``exp`` and ``log`` to hand to the solver."""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, permutations
from random import Random

from theorems.engine.logic import conjuncts, estimate, unfolded
from theorems.engine.smt import Answer
from theorems.kernel.rules import axiom
from theorems.kernel.terms import ZERO, Term, num, unfold

Use = tuple[str, tuple[Term, ...]]  # An axiom's name and its arguments.
MOST_EXPONENTS = 12
REFINEMENTS = 6


def _exponent(term: Term) -> Term | None:
    """The argument of an ``exp``, or of the one that a variable power stands for."""
    if term[0] == "**" and term[2][0] != "num":
        term = unfold(term)[3]
    return term[1] if term[0] == "exp" else None


class Axioms:
    """The axioms that bear on some formulas. Since exp(log(u)) = u, a log is an exponent."""

    def __init__(self, formulas: Iterable[Term]) -> None:
        parts = list(unfolded(formulas))
        self.roots = [part for part in parts if part[0] == "**" and part[2][2] > 1]
        self.logs = [part for part in parts if part[0] == "log"]
        exponents = [*(part[1] for part in parts if part[0] == "exp"), *self.logs]
        # A product of two powers may be compared with anything, so each of its sums is of use.
        both = ([_exponent(factor) for factor in part[1:]] for part in parts if part[0] == "*")
        self.products = [(a, b) for a, b in both if a and b]
        self.exponents = list(dict.fromkeys([ZERO, *exponents])) if exponents else []

    def solve(
        self,
        formulas: list[Term],
        solve: Callable[[list[Term]], Answer],
        genuine: Callable[[Answer], object] = lambda _: False,
    ) -> tuple[Answer, list[Use]]:
        """Add axioms until there is no model, or a genuine one. Returns those of the last try."""

        def ask(uses: list[Use]) -> Answer:
            added = (part for name, of in uses for part in conjuncts(axiom(name, *of)))
            return solve([*formulas, *added])

        uses = list(self._monotone())
        answer = ask(uses)
        if not self.exponents or answer.status == "unsat" or genuine(answer):
            return answer, uses
        uses += [("exp tangent", (a, ZERO)) for a in self.exponents[1:]]
        answer = ask(uses := [*uses, *self._sums()])
        if answer.status != "sat" or len(self.exponents) > MOST_EXPONENTS or genuine(answer):
            return answer, uses
        pairs = list(permutations(self.exponents, 2))
        for names in (["exp tangent"], ["exp trapezoid"], ["exp tangent", "exp trapezoid"]):
            curved = uses + [(name, pair) for name in names for pair in pairs]
            if (tried := ask(curved)).status == "unsat":
                return tried, curved
        for refinement in range(REFINEMENTS):
            if answer.status != "sat" or genuine(answer):
                break
            uses = list(dict.fromkeys([*uses, *self._near(answer, 4**refinement)]))
            answer = ask(uses)
        return answer, uses

    def _monotone(self) -> Iterator[Use]:
        yield from (("root", (root[1], num(root[2][2]))) for root in self.roots)
        yield from (("log", (log[1],)) for log in self.logs)
        for a in self.exponents:
            small = a[0] == "num" and abs(a[1]) <= 100 * a[2]
            yield ("exp value" if small else "exp positive"), (a,)
        if len(self.exponents) <= MOST_EXPONENTS:
            yield from (("exp increasing", pair) for pair in permutations(self.exponents, 2))

    def _sums(self) -> Iterator[Use]:
        """Triples with a + b = c or exp(a) exp(b) = exp(c), spotted at one arbitrary point."""
        values: dict[Term, Fraction] = {("exp", ZERO): Fraction(1)}
        random = Random(0)

        def value_of(variable: Term) -> Fraction:
            return values.setdefault(variable, Fraction(random.randrange(1, 10**6), 10**6 + 3))

        yield from (("exp sum", (a, b, c)) for a, b in self.products for c in self.exponents)
        plain = {a: estimate(a, value_of) for a in self.exponents}
        raised = {a: estimate(a[1] if a[0] == "log" else ("exp", a), value_of) for a in plain}
        for a, b in combinations_with_replacement(self.exponents[1:MOST_EXPONENTS], 2):
            for c in self.exponents:
                (x, y, z), (u, v, w) = ([at[t] or 0 for t in (a, b, c)] for at in (plain, raised))
                if x + y == z or u * v == w:
                    yield "exp sum", (a, b, c)

    def _near(self, answer: Answer, fineness: int) -> Iterator[Use]:
        """Pin exp down at numbers near where the model has it wrong."""
        for a in self.exponents[1:]:
            x, y = estimate(a, answer.approximate), answer.approximate(("exp", a))
            if x is None or abs(x) > 50 or not 1e-20 < y < 1e20:
                continue
            centre = math.log(y) if a[0] == "log" else x
            if abs(x - math.log(y)) > 1e-9:
                for round_to in (math.floor, math.ceil):
                    point = num(Fraction(round_to(centre * fineness), fineness))
                    yield "exp value", (point,)
                    for pair in permutations([a, point]):
                        yield from (("exp tangent", pair), ("exp increasing", pair))
