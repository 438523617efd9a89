"""The witnesses with samples that Coq cannot be given."""

from functools import cache

from theorems.coq.scope import NotExported
from theorems.coq.witness_terms import binds_a_row
from theorems.kernel.evaluate import Undefined, World
from theorems.kernel.names import has_samples
from theorems.kernel.proof import Conjecture
from theorems.kernel.reals import Interval
from theorems.kernel.terms import Binder, Draw, Member, Sort, Term, is_whole

MOST_STEPS = 30_000_000  # For one statement. A step is an operation on small fractions.
STEPS_OF_AN_ENCLOSURE = 3000  # Of an exponential or a logarithm.
POSITIONS_IN_A_STEP = 4  # That are passed on the way to a member.


def require_few_steps(statement: Term, world: World) -> None:
    """Coq goes through every sample, and does so anew wherever it meets an average over them."""

    def repeats(binder: Binder) -> int:
        if binder.ranges_over is Sort.SAMPLE:
            return int(len(world.members) ** min(size(binder), 64))
        if binder.ranges_over is Sort.INSTANCE:
            return int(len(world.members if binds_a_row(binder) else world.weights) ** binder.binds)
        return size(binder) if binder.count else 1

    def size(term: Term) -> int:
        return len(world.classes(term.count))

    @cache
    def steps(term: Term) -> int:
        inner = sum(map(steps, [term.at] if isinstance(term, Draw) else term.operands))
        if isinstance(term, Member):
            return inner + size(term.sample) // POSITIONS_IN_A_STEP
        if not isinstance(term, Binder):
            return 1 + inner + STEPS_OF_AN_ENCLOSURE * _enclosures(term)
        if term.op == "E over" and term.count and has_irrational_chances:
            inner += size(term) * sum(steps(each.law.body) for each in world.on_reals.draws)
        return 1 + inner * repeats(term)

    if not has_samples([statement]):
        return
    has_irrational_chances = any(isinstance(each, Interval) for each in world.members.values())
    if steps(statement) > MOST_STEPS:
        raise NotExported(
            f"the witness's samples are too many or too long: Coq would take over {MOST_STEPS:,} "
            "steps to go through them"
        )


def _enclosures(term: Term) -> int:
    """How many the operation itself may take."""
    if term.op == "sqrt" or (term.op == "**" and not is_whole(term.operands[1])):
        return 2
    return term.op in ("exp", "log", "sigmoid")


def require_known_chances(conjecture: Conjecture, world: World) -> None:
    """Coq gives a value to a chance that has none, and may so weigh the samples otherwise."""
    parts = (part for each in conjecture.given for part in each.parts)
    if not any(part.op == "E over" and part.count for part in parts):
        return
    try:
        for draw in world.on_reals.draws:
            for member in world.members:
                world.value(draw.law.body, {}, (member,))
    except Undefined:
        raise NotExported(
            "a chance has no value in the witness, and a hypothesis averages over samples"
        ) from None
