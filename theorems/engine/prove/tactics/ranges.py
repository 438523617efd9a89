"""Bounds each average by 0, 1 or a bound that a hypothesis mentions, and then goes on."""

from collections.abc import Iterator
from dataclasses import replace

from theorems.engine.prove.deduction import Derived
from theorems.engine.prove.existence import Averages
from theorems.engine.prove.rows import MOST_FRESH, Addend, Row, placed, scaled
from theorems.engine.prove.subgoal import Stuck, Subgoal
from theorems.kernel.logic import conjuncts
from theorems.kernel.names import subterms
from theorems.kernel.proof import Block
from theorems.kernel.terms import MINUS_ONE, ONE, SIGNS, ZERO, Average, Term

MOST_ENDS = 8


def bound_each_average(goal: Subgoal) -> Block | None:
    deduction = goal.deduction
    fresh = deduction.fresh(goal.facts, MOST_FRESH)
    about_no_instance = [fact for fact in goal.facts if not fact.term.instances]
    found: list[Derived] = []
    for row in _candidates(goal):
        facts = [*about_no_instance, *(fact for each in found for fact in each.facts)]
        sums = [placed(row, fresh)]
        if weak := deduction.lifting(facts, sums, False, "range"):
            found.append(deduction.lifting(facts, sums, True, "range") or weak)
    facts = [*goal.facts, *(fact for each in found for fact in each.facts)]
    others = [tactic for tactic in goal.tactics if tactic is not bound_each_average]
    block = replace(goal, tactics=others, facts=facts).refute()
    if block is None:
        raise Stuck  # The other tactics have had their turn, with more facts.
    return block.after(*(each.move for each in found))


def _candidates(goal: Subgoal) -> Iterator[Row]:
    """``average - end`` and ``end - average``, for the inner averages first."""
    checker = goal.deduction.checker
    statements = [*(fact.term for fact in goal.facts), *checker.known.values()]
    parts = [part for statement in statements for part in subterms(statement)]
    ends = list(dict.fromkeys([ZERO, ONE, *_ends(goal)]))[:MOST_ENDS]
    for part in dict.fromkeys(reversed(parts)):
        if isinstance(part, Average) and _is_worth_it(part, checker.averages):
            for end in ends:
                for sign in (ONE, MINUS_ONE):
                    yield scaled([Addend(ONE, (part,)), Addend(-end)], sign)


def _is_worth_it(average: Average, averages: Averages) -> bool:
    is_closed = average.reach == 0 and not average.instances
    is_named = average in averages.own or not averages.finite_is_enough
    return is_closed and is_named and average.draws <= MOST_FRESH


def _ends(goal: Subgoal) -> Iterator[Term]:
    """The numbers with which a known statement compares something at an instance."""
    for statement in goal.deduction.checker.known.values():
        for part in conjuncts(statement):
            if part.op in SIGNS and part.instances:
                yield from (side for side in part.operands if not side.instances)
