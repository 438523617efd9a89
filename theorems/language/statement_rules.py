"""The slips that show in a whole statement, or in how it stands to the others."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from theorems.kernel.binding import free_variables, rename
from theorems.kernel.logic import joined_by_and
from theorems.kernel.names import counts_in, names_in
from theorems.kernel.terms import Apply, Binder, Sort, Term, Unknown, Variable, is_whole
from theorems.language.errors import Place
from theorems.language.printer import text
from theorems.language.remedies import NO_DERIVATIVE
from theorems.language.shapes import has_formula, is_function
from theorems.language.slips import PLAIN_INSTANCES, Kind, Slip, is_spelt_as_a_derivative
from theorems.language.sorts import Sorts

_ANY_CLASS = re.compile(r"[^\W\d][1-9]?'*")


class Placed(NamedTuple):
    term: Term
    place: Place


def slips_in(given: Sequence[Placed], aim: Placed, sorts: Sorts) -> Iterator[Slip]:
    """Of the hypotheses, and of the conclusion or the objective."""
    for hypothesis in given:
        yield from _particular_points(hypothesis, sorts)
    for statement in (*given, aim):
        yield from _chosen_anew(statement, sorts)
    yield from _particular_numbers(given, aim, sorts)
    yield from _unused_count(given, aim, sorts)


def loop_over(variable: Variable) -> str:
    over = f"range({text(variable.count)})" if variable.count else "instances"
    return f"for {variable.name} in {over}"


def _particular_points(hypothesis: Placed, sorts: Sorts) -> Iterator[Slip]:
    """A hypothesis holds at all its free instances and classes, whatever their names suggest."""
    parts = list(joined_by_and(hypothesis.term))
    for part in parts:
        free = [name for name in part.instances if name not in sorts.fix]
        is_general = not free or not {*PLAIN_INSTANCES, *sorts.instances}.isdisjoint(free)
        if not (is_general or any(rename(part, {free[0]: x}) in parts for x in PLAIN_INSTANCES)):
            yield Slip(
                Kind.INSTANCE,
                hypothesis.place,
                f"{free[0]} reads as one particular instance or as any; for one, write "
                f'fix = ["{free[0]}"], and for any, x or instances = ["{free[0]}"]',
                tuple(free),
            )
    for each in hypothesis.term.classes:
        if not (_ANY_CLASS.fullmatch(each.name) or each.name in sorts.fix):
            problem = (
                f"{each.name} reads as one particular class or as any; for one, write "
                f'fix = ["{each.name}"], and for any, k or all(... {loop_over(each)})'
            )
            yield Slip(Kind.FOR_ALL, hypothesis.place, problem, (each.name,))


def _chosen_anew(statement: Placed, sorts: Sorts) -> Iterator[Slip]:
    """That some t bounds every f(x) is far more than that every f(x) has some bound t."""
    for part in statement.term.parts:
        match part:
            case Binder("any", Sort.NUMBER):
                for free in (each for each in free_variables(part) if each.name not in sorts.fix):
                    loop = loop_over(free)
                    problem = (
                        f"this reads as one number for every {free.name}, or one for each; write "
                        f"any(all(... {loop}) for t in reals), or all(any(...) {loop})"
                    )
                    yield Slip(Kind.FOR_ALL, statement.place, problem, (free.name,))


def _particular_numbers(given: Sequence[Placed], aim: Placed, sorts: Sorts) -> Iterator[Slip]:
    """``phi(v) >= 0`` is about one v. That is meant if the aim or an equation says which."""
    if not sorts.functions:
        return
    meant = {*sorts.fix, *names_in([aim.term, *counts_in([each.term for each in given])])}
    for equation in (part for each in given for part in each.term.parts if part.op == "=="):
        for side, other in permutations(equation.operands):
            if isinstance(side, Variable) and side not in other.parts:
                meant.add(side.name)
    for term, place in given:
        values = (part for part in term.parts if has_formula(part))
        inside = (part for value in values for part in value.parts if part.sort is Sort.NUMBER)
        for name in (each.name for each in inside if isinstance(each, Variable)):
            if name not in meant:
                problem = (
                    f"{name} reads as one number or as any; for any, write "
                    f'all(... for {name} in reals), and for one, fix = ["{name}"]'
                )
                yield Slip(Kind.NUMBER, place, problem, (name,))


def _unused_count(given: Sequence[Placed], aim: Placed, sorts: Sorts) -> Iterator[Slip]:
    """``K == 2`` does not make a function that is compared with 0 and 1 a classifier."""
    statements = [each.term for each in (*given, aim)]
    about_it = [each for each in given if "K" in names_in([each.term])]
    if not about_it or sorts.counts or "K" in {*sorts.fix, *names_in([aim.term])}:
        return
    parts = (part for each in about_it for part in joined_by_and(each.term))
    if any(names_in([part]) > {"K"} for part in parts):
        return
    for part in (part for term in statements for part in term.parts):
        match part:
            case Apply("==" | "!=", (Unknown(name) as value, number)) if is_function(
                value
            ) and is_whole(number):
                problem = (
                    f"K counts nothing here, so {name}(x) may be any number; for a class, add the "
                    f"hypothesis any({name}(x) == k for k in range(K)), and for a number leave K "
                    'out, or write fix = ["K"]'
                )
                yield Slip(Kind.NUMBER, about_it[0].place, problem, ("K",))
                return


def derivatives(called: Mapping[str, Place], of_numbers: Collection[str]) -> Iterator[Slip]:
    """A declared ``phi'`` has nothing to do with ``phi``."""
    for name, place in called.items():
        if is_spelt_as_a_derivative(name, of_numbers):
            yield Slip(Kind.DERIVATIVE, place, NO_DERIVATIVE, (name,))
