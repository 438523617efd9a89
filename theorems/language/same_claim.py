"""A step may make a constant a count, or assume that an average exists. A ``proof`` may not."""

from collections.abc import Sequence

from theorems.kernel.existence import Existing, is_bounded
from theorems.kernel.terms import Apply, Average, free_counts, subterms
from theorems.language.errors import ClaimError, quote
from theorems.language.reader import Statement


def require_the_same_claim(
    alone: Sequence[Statement], beside_proof: Sequence[Statement], added: Sequence[Statement]
) -> None:
    """The first two are the claim's own statements, read without the ``added`` ones and with."""
    for before, after in zip(alone, beside_proof, strict=True):
        if before.term != after.term:
            raise ClaimError(
                f"proof: it gives a name in {quote(before.name)} another role; "
                "use each name as the claim does"
            )
    own = [each.term for each in alone]
    counts, existing = free_counts(own), Existing(own)
    for step in added:
        place = step.written.place
        for count in free_counts([step.term]):
            if count not in counts:
                raise place.error(f"{count.name} is no count in the claim; use one that is")
        averages = [part for part in subterms(step.term) if isinstance(part, Average)]
        families = [each for each in Existing([step.term]).families if not is_bounded(each.average)]
        has_new_family = not existing.finite_is_enough and set(families) - set(existing.families)
        if has_new_family or not all(_exists(each, existing) for each in averages):
            raise place.error(
                "the claim does not say that each average here exists; "
                "to assume that it does, move the statement to 'steps'"
            )


def _exists(average: Average, existing: Existing) -> bool:
    """Sums and constant multiples of averages that exist do so too."""
    if average in existing or is_bounded(average):
        return True
    match average.body:
        case Apply("+" | "-" | "neg", parts):
            pass
        case Apply("*", (constant, part)) if constant.reach == 0:
            parts = (part,)
        case Apply("*" | "/", (part, constant)) if constant.reach == 0:
            parts = (part,)
        case _:
            return False
    return all(_exists(Average(average.draws, each), existing) for each in parts)
