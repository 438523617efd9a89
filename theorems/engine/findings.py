"""What the engine reports. These are plain data: the words for them are chosen elsewhere."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from theorems.costs import RuleCost
from theorems.kernel.evaluate import At, OnReals
from theorems.kernel.families import FamilyCase
from theorems.kernel.proof import Conjecture, Label, Proof
from theorems.kernel.terms import TRUE, Sort, Term
from theorems.language.exact import Exact, ExactWorld


@dataclass(frozen=True)
class Example:
    """A finite distribution, and where the conclusion's free instances and classes stand."""

    constants: Mapping[str, Exact]
    weights: Sequence[Exact]
    values: Sequence[Mapping[str, Exact]]
    at: At = field(default_factory=dict)  # It has the samples of an undefined term too.
    undefined: Term | None = None  # A term that has no value there.
    on_reals: OnReals = field(default_factory=OnReals)
    proofs: Mapping[Term, Proof] = field(default_factory=dict)  # Of the truths in ``on_reals``.

    @property
    def size(self) -> int:
        return len(self.weights)

    def world(self) -> ExactWorld:
        return ExactWorld(self.constants, self.weights, self.values, self.on_reals)


@dataclass(frozen=True)
class Remainder:
    """The inequality at which a proof stopped, and a point where it fails, if one was found."""

    term: Term
    witness: Example | None = None


class Collapse(NamedTuple):
    """Some hypotheses make a function or an array the same at all instances, or all classes."""

    name: str
    over: Sort
    hypotheses: tuple[int, ...]  # Their positions, from 0.


class NoCertificate(Exception):
    """None was found. The verdict stands."""


class Caveat(Enum):
    SMALLER_SAMPLES_MAY_DO = auto()
    FEWER_ATOMS_MAY_DO = auto()
    FEWER_CLASSES_MAY_DO = auto()
    MAY_BE_UNDEFINED_ELSEWHERE = auto()
    NO_EXAMPLE_OF_THE_HYPOTHESES = auto()
    OUT_OF_TIME = auto()
    TOO_LARGE = auto()
    NO_CERTIFICATE_FOUND = auto()


@dataclass(frozen=True)
class Finding:
    """What is known of a conjecture so far."""

    verdict: str = "unknown"
    proof: Proof | None = None
    witness: Example | None = None
    contradictory: tuple[int, ...] = ()  # The positions of such hypotheses, from 0.
    # For a line of the written proof: where its reasons hold and it does not.
    gaps: Mapping[Label, Example] = field(default_factory=dict)
    missing_case: Example | None = None  # None of the written proof's last cases applies here.
    # For an undecided one:
    stuck_on: Label | None = None
    step_witness: Example | None = None  # Refutes the step that it is stuck on.
    remainder: Remainder | None = None
    lacking: tuple[Term, ...] = ()  # Averages of that step which are not known to exist.
    cases: int = 0
    atoms: int = 0
    proved_for: tuple[Mapping[str, int], ...] = ()  # Sizes of its counts.
    # For any:
    caveats: tuple[Caveat, ...] = ()
    unusable: Mapping[int, str] = field(default_factory=dict)  # Why, for such lemmas by number.
    trace: tuple[RuleCost, ...] = ()
    certificate: str | None = None
    rejection: str = ""  # Why the kernel refused the certificate that was written.

    @property
    def lemma_proof(self) -> Proof | None:
        """The proof, if other claims may build on it."""
        return self.proof if self.verdict == "proved" else None


@dataclass(frozen=True)
class WorstCase:
    """What is known of a bound so far."""

    sense: Finding = Finding()  # On the claim that the objective is always defined.
    proved: Exact | None = None
    attained: Exact | None = None
    witness: Example | None = None
    claim: Conjecture | None = None  # What is proved, with the steps that it took.


class Obstacle(Enum):
    UNKNOWN_FUNCTIONS = auto()
    UNBOUNDED = auto()
    NO_GUESS = auto()
    REFUTED = auto()
    NOT_PROVED = auto()
    ONLY_A_LIMIT = auto()
    NO_CONVERSE = auto()
    OUT_OF_TIME = auto()


@dataclass(frozen=True)
class Resolution:
    """What is known so far of a formula for a worst case, or of a condition for a claim."""

    sense: Finding = Finding("proved")  # On the claim that every term is defined.
    guess: Term | None = None
    claim: Conjecture | None = None  # That the guess is safe, if it is proved.
    is_sharp: bool = False
    cases: tuple[FamilyCase, ...] = ()
    converse: Conjecture | None = None  # That the cases show it to be sharp, if it is proved.
    obstacle: Obstacle | None = None
    # For a plot: the values of the constants that are allowed, and a range of each to look at.
    allowed: Term = TRUE
    spans: Mapping[str, tuple[Fraction, Fraction]] = field(default_factory=dict)
