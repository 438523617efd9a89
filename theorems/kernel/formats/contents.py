"""What a certificate holds, in any format."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from theorems.kernel.evaluate import At, World
from theorems.kernel.proof import Conjecture, Proof
from theorems.kernel.terms import Term


@dataclass(frozen=True)
class Counterexample:
    """A distribution on which the conclusion is false ``at``, or else some term has no value."""

    world: World
    at: At
    ill_defined: bool
    proofs: Mapping[Term, Proof] = field(default_factory=dict)  # Of the world's truths.


@dataclass(frozen=True)
class Contents:
    """A claim and the evidence for its verdict. The name is only a label."""

    name: str
    conjecture: Conjecture
    evidence: Proof | Counterexample

    @property
    def verdict(self) -> str:
        """What the evidence would show."""
        if isinstance(self.evidence, Proof):
            return "vacuous" if self.evidence.vacuous else "proved"
        return "ill-defined" if self.evidence.ill_defined else "refuted"
