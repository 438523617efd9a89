"""Which averages a proof may take to exist with no further step."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property

from theorems.kernel.binding import closed
from theorems.kernel.citing import needed_by
from theorems.kernel.existence import assumed_by
from theorems.kernel.finiteness import finite_is_enough
from theorems.kernel.logic import joined_by_and
from theorems.kernel.names import has_samples
from theorems.kernel.proof import Citation, Conjecture, Label, Part
from theorems.kernel.terms import Apply, Term
from theorems.kernel.writing_out import write_out


class Assumptions:
    """Those of a conjecture's closed statement. A ``vacuous`` proof has the hypotheses' alone."""

    def __init__(
        self, conjecture: Conjecture, *, vacuous: bool = False, written_out: bool = False
    ) -> None:
        claimed = replace(conjecture, mentioned=()).assuming(vacuous=vacuous)
        self._terms, self._written_out = conjecture.assuming(vacuous=vacuous), written_out
        # If so, the distribution may be taken to be finite, and then every average exists.
        self.finite_is_enough = not has_samples(conjecture.terms) and finite_is_enough(
            map(self.as_proved, claimed)
        )

    def as_proved(self, statement: Term) -> Term:
        """With its classes written out, if the proof is."""
        return write_out(statement) if self._written_out else statement

    @cached_property
    def statements(self) -> Mapping[Label, Term]:
        """A proof may use each as it does a hypothesis."""
        assumed = enumerate(assumed_by(self._terms), 1)
        return {Label(Part.EXISTENCE, number): self.as_proved(each) for number, each in assumed}

    @cached_property
    def parts(self) -> Collection[Term]:
        """What the statements join by ``and``."""
        return dict.fromkeys(p for each in self.statements.values() for p in joined_by_and(each))

    def lacking(self, need: Term) -> list[Term]:
        """The parts of a statement, which says that averages exist, that have yet to be shown."""
        parts = () if self.finite_is_enough else dict.fromkeys(joined_by_and(need))
        return [part for part in parts if closed(part) not in self.parts]

    def lacking_for(self, citation: Citation) -> list[Term]:
        """Those that a lemma needs."""
        needs = () if self.finite_is_enough else map(self.as_proved, needed_by(citation))
        return self.lacking(Apply("and", *needs))
