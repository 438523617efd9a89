"""Help never changes a claim: it gives no name another role."""

from collections.abc import Iterator, Sequence

from theorems.kernel.names import free_counts, names_in
from theorems.kernel.terms import Sort, Term
from theorems.language.elaborate import Elaborator
from theorems.language.errors import ClaimError, quote
from theorems.language.reader import Draft, Reader, Statement
from theorems.language.slips import Kind, Slip
from theorems.language.sorts import Sorts


def changes_by_steps(
    reader: Reader, given: Sequence[Draft], steps: Sequence[Draft], show: Draft, with_steps: Sorts
) -> Iterator[Slip]:
    """A slip for the first step that makes a name of the claim a count or a class."""

    def meaning(sorts: Sorts, more: Sequence[Draft]) -> tuple[list[Term], set[str]]:
        elaborator = Elaborator(reader.definitions, sorts)
        own, others = (
            [elaborator.term(each.written, Sort.CONDITION) for each in drafts]
            for drafts in ((*given, show), more)
        )
        return own, names_in(own) & names_in(free_counts([*own, *others]))

    alone = meaning(reader.sorts(given, [show]), ())
    if meaning(with_steps, steps) == alone:
        return
    for length, step in enumerate(steps, 1):
        terms, counts = meaning(reader.sorts(given, [*steps[:length], show]), steps[:length])
        if (terms, counts) != alone:
            new = tuple(sorted(counts - alone[1])) if terms == alone[0] else ()
            problem = (
                f"this step would make {new[0]} a whole number, which the claim does not; add the "
                f"hypothesis sum(1 for k in range({new[0]})) == {new[0]}, or leave the step out"
                if new
                else "this step would make a name of the claim a class, one of another count or an "
                "instance; use the name in that way in a hypothesis, or here as the claim does"
            )
            yield Slip(Kind.STEP, step.written.place, problem, new)
            return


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
    counts = free_counts([each.term for each in alone])
    for step in added:
        for count in free_counts([step.term]):
            if count not in counts:
                problem = f"{count.name} is no count in the claim; use one that is"
                raise step.written.place.error(problem)
