"""The "for all" that a hypothesis leaves unsaid, and what to tell a writer if it is too strong."""

from collections.abc import Sequence

from theorems.kernel.binding import free_variables
from theorems.kernel.names import names_in
from theorems.kernel.terms import Sort, Term, Variable
from theorems.language import syntax
from theorems.language.claim import Problem
from theorems.language.definitions import used_by
from theorems.language.errors import ClaimError, TwoReadings, quote
from theorems.language.reader import Statement
from theorems.language.slips import PLAIN_INSTANCES
from theorems.language.statement_rules import loop_over


def silent_names(problem: Problem, hypothesis: Statement) -> list[Variable]:
    """Its free instances and classes, if they are written and not fixed. ``simplex`` has none."""
    free = [v for v in free_variables(hypothesis.term) if v.name not in problem.sorts.fix]
    if not free:
        return []
    lets = used_by([hypothesis.written], problem.let).values()
    trees = (hypothesis.written, *(let.body for let in lets))
    written = {name for tree in trees for name in syntax.names_in(tree)}
    return [each for each in free if each.name in written]


def collapse_question(problem: Problem) -> tuple[tuple[Term, ...], list[int], set[str]] | None:
    """The arguments of the collapse test, or None if no hypothesis is silent."""
    silent = [i for i, each in enumerate(problem.own_given) if silent_names(problem, each)]
    if not silent:
        return None
    terms = [each.term for each in problem.own_given]
    return tuple(map(problem.points.hypothesis, terms)), silent, names_in(terms)


def collapse_error(problem: Problem, name: str, over: Sort, culprits: Sequence[int]) -> ClaimError:
    """These hypotheses make the function or the array the same at all instances or classes."""
    hypothesis = max(
        (problem.given[i] for i in culprits), key=lambda each: len(silent_names(problem, each))
    )
    free = silent_names(problem, hypothesis)
    names = [each.name for each in free]
    one = min(reversed(names), key=lambda each: (each in PLAIN_INSTANCES, each == "k"))
    particular = (
        'write x0 for it and fix = ["x0"]' if one in PLAIN_INSTANCES else f'write fix = ["{one}"]'
    )
    if len(names) > 1:
        particular += ", and likewise for the other; to leave cases out, write implies(..., ...)"
    everywhere = "instances" if over is Sort.INSTANCE else "classes"
    return TwoReadings(
        f"{quote(problem.name)}: the hypothesis {quote(hypothesis.name)} holds for every "
        f"{' and '.join(names)}, which makes {name} the same at all {everywhere}\n"
        f"  for one particular {one}, {particular}; "
        f"if every one is meant, write all(... {' '.join(map(loop_over, free))})"
    )
