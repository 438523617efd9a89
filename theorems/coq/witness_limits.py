"""The witnesses with samples that Coq cannot be given."""

from functools import cache

from theorems.coq.scope import NotExported
from theorems.coq.witness_terms import binds_a_row
from theorems.kernel.evaluate import Undefined, World
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import Binder, Draw, Sort, Term

MOST_STEPS = 5_000_000  # Operations in the evaluation of one statement.


def require_few_steps(statement: Term, world: World) -> None:
    """Coq goes through every sample, and does so anew wherever it meets an average over them."""

    def repeats(binder: Binder) -> int:
        if binder.ranges_over is Sort.SAMPLE:
            return len(world.members) ** min(len(world.classes(binder.count)), 64)
        if binder.ranges_over is Sort.INSTANCE:
            return len(world.members if binds_a_row(binder) else world.weights) ** binder.binds
        return len(world.classes(binder.count)) if binder.count else 1

    @cache
    def steps(term: Term) -> int:
        inner = sum(map(steps, [term.at] if isinstance(term, Draw) else term.operands))
        return 1 + inner * (repeats(term) if isinstance(term, Binder) else 1)

    binders = (part for part in statement.parts if isinstance(part, Binder))
    if any(each.ranges_over is Sort.SAMPLE for each in binders) and steps(statement) > MOST_STEPS:
        raise NotExported(
            f"the witness has too many samples: Coq would take over {MOST_STEPS:,} steps for them"
        )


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
