"""The order in which things are tried on facts about sums."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from theorems.derived.liftings import termwise
from theorems.engine.prove.facts import facts_of
from theorems.engine.prove.splits import Branch, first_split
from theorems.engine.prove.sums.bounds import Closer
from theorems.engine.prove.sums.liftings import (
    Lifting,
    of_the_goal,
    with_a_hypothesis,
    with_a_shift,
)
from theorems.engine.prove.sums.scope import Scope
from theorems.engine.prove.sums.simplifying import relate_indicators, simplified
from theorems.engine.prove.sums.summing import close_by_products, close_by_signs
from theorems.engine.prove.sums.writer import stated
from theorems.engine.rewriting import is_curved, rewrite
from theorems.kernel.binding import body_at, total
from theorems.kernel.logic import negation
from theorems.kernel.proof import Block, Have
from theorems.kernel.terms import ZERO, Apply, Term
from theorems.language.shapes import is_over_classes

MOST_DEPTH = 8
Source = Callable[[Scope, Sequence[Term]], list[Lifting]]


class Plan(NamedTuple):
    liftings: int  # One inside the other.
    with_products: bool
    source: Source = of_the_goal  # Of the outermost lifting.


AS_IT_IS = Plan(0, with_products=False)
BY_A_TANGENT = Plan(1, with_products=False, source=with_a_shift)  # The usual way with a log.
PLANS = (
    Plan(1, with_products=False),
    Plan(0, with_products=True),
    BY_A_TANGENT,
    Plan(2, with_products=False),
    Plan(1, with_products=True),
    Plan(1, with_products=False, source=with_a_hypothesis),
    Plan(2, with_products=True),
    Plan(2, with_products=True, source=with_a_hypothesis),
    Plan(3, with_products=True),
)


def refute(scope: Scope, hints: Sequence[Term], plans: Sequence[Plan]) -> Block | None:
    """The ``hints`` come from the goal. They guide the search, and are never assumed."""
    alternatives = [hint for hint in hints if hint.op == "or" and scope.forms.extremes(hint)]
    if alternatives and scope.depth < MOST_DEPTH:
        scope.forget(alternatives[0])
        rest = [hint for hint in hints if hint != alternatives[0]]
        return _by_cases(scope, [Branch(case, rest) for case in alternatives[0].operands], plans)
    if block := scope.close():
        return block
    if plans == [AS_IT_IS]:
        return None
    if any(plan.liftings for plan in plans) and (branches := _branches(scope, hints)):
        return _by_cases(scope, branches, plans)
    attained = [_attained(scope, hint) for hint in hints]
    if attained != list(hints):
        return refute(scope, attained, plans)
    hints = [hint for hint in hints if scope.forms.totals(hint)]
    simpler = [simplified(scope, hint) for hint in hints]
    if simpler != hints and (block := scope.close()):
        return block
    if plans == PLANS and (block := _aside(scope, _by_indicators)):
        return block
    return _by_plans(scope, list(dict.fromkeys([*simpler, *hints])), plans)


def in_normal_form(scope: Scope) -> Block | None:
    return scope.close() or _aside(scope, _by_indicators)


def _by_indicators(scope: Scope) -> Block | None:
    return scope.close() if relate_indicators(scope) else None


def _branches(scope: Scope, hints: Sequence[Term]) -> list[Branch]:
    """The solver takes cases by itself. They are split here to see which term is to be lifted."""

    def is_open(term: Term) -> bool:
        return bool(scope.forms.totals(term) or scope.forms.extremes(term))

    worth_it = [hint for hint in hints if is_open(hint)]
    return first_split(worth_it, is_open) if scope.depth < MOST_DEPTH else []


def _by_plans(scope: Scope, targets: Sequence[Term], plans: Sequence[Plan]) -> Block | None:
    @cache
    def candidates(source: Source) -> list[Lifting]:
        return source(scope, targets)

    bodies = (whole.operands[0] for whole in scope.forms.totals(*targets))
    if any(plan.liftings for plan in plans) and is_curved(*bodies):
        plans = list(dict.fromkeys([PLANS[0], BY_A_TANGENT, *plans]))
    has_tried_products = False
    for plan in plans:
        if plan.with_products and not has_tried_products:
            has_tried_products = True
            if block := _aside(scope, close_by_products):
                return block
        within = [Plan(plan.liftings - 1, plan.with_products)]
        if plan.liftings > 1:
            within.append(BY_A_TANGENT)
        for candidate in candidates(plan.source) if plan.liftings else ():
            if block := _by_lifting(scope, candidate, within):
                return block
    return None


def _aside(scope: Scope, close: Closer) -> Block | None:
    """What ``close`` adds is forgotten if it fails."""
    inner = scope.inner()
    block = close(inner)
    return block.after(*scope.moves) if block else None


def _attained(scope: Scope, hint: Term) -> Term:
    """Each maximum and minimum of numbers is replaced by its body, where it is attained."""

    def body(part: Term) -> Term | None:
        if is_over_classes(part) and part in scope.picked:
            return body_at(part, scope.pick(part))
        return None

    return rewrite(hint, body)


def _by_cases(scope: Scope, branches: Sequence[Branch], plans: Sequence[Plan]) -> Block | None:
    excluded = []
    for condition, hints, is_a_test in branches:
        name, inner = scope.writer.name("case"), scope.inner()
        facts = facts_of(name, condition)
        said = inner.assume(facts)
        others = [hint for hint in hints if hint not in (fact.term for fact in facts)]
        # The test of an abs or an if is seldom what is to be contradicted.
        proof = refute(inner, others if is_a_test else [*others, *said], plans)
        if proof is None:
            return None
        excluded.append(stated(Have(name, negation(condition), proof), negation(condition)))
    return scope.close_after(excluded)


def _by_lifting(scope: Scope, lifting: Lifting, plans: Sequence[Plan]) -> Block | None:
    """Contradict a comparison by showing its opposite for each term of one total."""
    (variable, body, op), name, inner = lifting, scope.writer.name("total"), scope.inner()
    said = inner.assume(facts_of(name, negation(Apply(op, body, ZERO))))
    if (proof := refute(inner, said, plans)) is None:
        return None
    move = termwise(name, (variable,), body, op, proof)
    scope.add(stated(move, Apply(op, total([variable], body), ZERO)))
    return scope.close() or _aside(scope, close_by_signs)
