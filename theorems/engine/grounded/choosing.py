"""Equations that steer random points to the values which matter.

A random point never meets ``h == -1 or h == 1``, and seldom has a learner that minimises a risk on
every sample. Nor does it have every value at an end of its range, where tail bounds are tightest.
The search in floating point solves equations, so each such value is set by a wish that is free.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from theorems.engine.grounded.folding import applied, by_cases, collected, folded
from theorems.engine.grounded.writer import Writer
from theorems.kernel.binding import replace_parts
from theorems.kernel.definedness import defined
from theorems.kernel.terms import ONE, TRUE, ZERO, Apply, Number, Term, Variable

CAUTION = Variable("wish for caution")  # From 0 to 1.
AT_THE_ENDS = Apply("<=", CAUTION, Number(1, 2))
WEIGHS_EQUALLY = Apply("<=", CAUTION, Number(1, 6))


def steering(hypotheses: Sequence[Term], writer: Writer) -> list[Term]:
    """Further hypotheses about the writer's constants, which rule nothing out."""
    options = dict(filter(None, map(_few_values, hypotheses)))
    equations = (each for each in hypotheses if each.op == "==")
    taken = {*options, *(part for each in equations for part in each.parts)}
    values = [each for each in map(Variable, writer.names.values()) if each not in taken]
    more = [*_at_the_ends(hypotheses, values), *_among_few(hypotheses, options, writer.learnt)]
    for weight in (each for each in writer.weights[:-1] if each not in taken):
        steered = Apply("if", WEIGHS_EQUALLY, Number(1, len(writer.weights)), _wish(weight))
        more += [*_between(ZERO, _wish(weight), ONE), Apply("==", weight, steered)]
    return [*_between(ZERO, CAUTION, ONE), *more]


def _wish(constant: Term) -> Variable:
    assert isinstance(constant, Variable)
    return Variable(f"wish for {constant.name}")


def _between(low: Term, middle: Term, high: Term) -> list[Term]:
    return [Apply("<=", low, middle), Apply("<=", middle, high)]


def _at_the_ends(hypotheses: Sequence[Term], values: Sequence[Term]) -> Iterator[Term]:
    orders = (e.operands[:: 1 if e.op == "<=" else -1] for e in hypotheses if e.op in ("<=", ">="))
    lows, highs = {}, {}
    for smaller, larger in orders:
        if isinstance(smaller, Number):
            lows[larger] = smaller
        if isinstance(larger, Number):
            highs[smaller] = larger
    for value in (each for each in values if each in lows and each in highs):
        low, wish, high = lows[value], _wish(value), highs[value]
        nearer = Apply("if", Apply("<=", wish, Number((low.value + high.value) / 2)), low, high)
        yield from _between(low, wish, high)
        yield Apply("==", value, Apply("if", AT_THE_ENDS, nearer, wish))


def _among_few(
    hypotheses: Sequence[Term], options: Mapping[Term, list[Term]], learnt: Collection[Term]
) -> Iterator[Term]:
    """The value that is wished for if the hypotheses about it allow that, or else one they do."""
    about: dict[Term, list[Term]] = {constant: [] for constant in options}
    for hypothesis in hypotheses:
        chosen = {part for part in hypothesis.parts if part in learnt}
        if len(chosen) == 1 and not _few_values(hypothesis):
            about.get(chosen.pop(), []).append(hypothesis)
    for constant, values in options.items():
        wish = _wish(constant)
        yield from _between(ZERO, wish, ONE)
        will_do = [(_holds_at(about[constant], constant, value), value) for value in values]
        wished = [
            (applied("and", Apply("<=", wish, Number(i, len(values))), does), value)
            for i, (does, value) in enumerate(will_do[:-1], 1)
        ]
        last, others = will_do[-1], will_do[:-1]
        yield Apply("==", constant, by_cases([*wished, last, *others]))


def _few_values(hypothesis: Term) -> tuple[Term, list[Term]] | None:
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
