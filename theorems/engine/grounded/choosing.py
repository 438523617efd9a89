"""Equations that make each choice among a few values depend on a number from 0 to 1.

A random point never meets ``h == -1 or h == 1``, and seldom has a learner that minimises a risk on
every sample. The search in floating point solves equations, so with these all its points do.
"""

from collections.abc import Collection, Iterator, Sequence

from theorems.engine.grounded.folding import applied, by_cases, collected, folded
from theorems.kernel.binding import replace_parts
from theorems.kernel.definedness import defined
from theorems.kernel.terms import ONE, TRUE, ZERO, Apply, Number, Term, Variable


def choosing(hypotheses: Sequence[Term], learnt: Collection[Term]) -> Iterator[Term]:
    """Further hypotheses, which rule out no value. ``learnt`` are the learners' constants."""
    options = dict(filter(None, map(_few_values, hypotheses)))
    about: dict[Term, list[Term]] = {constant: [] for constant in options}
    for hypothesis in hypotheses:
        chosen = {part for part in hypothesis.parts if part in learnt}
        if len(chosen) == 1 and not _few_values(hypothesis):
            about.get(chosen.pop(), []).append(hypothesis)
    for constant, values in options.items():
        wish = Variable(f"wish for {constant.name}")
        yield from (Apply("<=", ZERO, wish), Apply("<=", wish, ONE))
        will_do = [(_holds_at(about[constant], constant, value), value) for value in values]
        wished = [
            (applied("and", Apply("<=", wish, Number(i, len(values))), does), value)
            for i, (does, value) in enumerate(will_do[:-1], 1)
        ]
        last, others = will_do[-1], will_do[:-1]
        yield Apply("==", constant, by_cases([*wished, last, *others]))


def _few_values(hypothesis: Term) -> tuple[Variable, list[Term]] | None:
    """For one such as ``h == -1 or h == 1``."""
    ways = hypothesis.operands if hypothesis.op == "or" else ()
    if ways and all(way.op == "==" and isinstance(way.operands[1], Number) for way in ways):
        constant, *others = {way.operands[0] for way in ways}
        if isinstance(constant, Variable) and not others:
            return constant, [way.operands[1] for way in ways]
    return None


def _holds_at(hypotheses: Sequence[Term], constant: Term, value: Term) -> Term:
    def put_in(part: Term, operands: Sequence[Term], _: int) -> Term | None:
        if part == constant:
            return value
        return None if tuple(operands) == part.operands else folded(part, operands)

    condition = replace_parts(collected("and", hypotheses), put_in)
    return condition if (guard := defined(condition)) == TRUE else Apply("and", guard, condition)
