"""The one form of a proof: rules build it, ``check`` follows it, files and reports hold it.

These are plain values. Anyone can make one, and it shows nothing until it has been checked.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple

from theorems.kernel.substitution import Replacement
from theorems.kernel.terms import ONE, Binder, Term, Variable


class Part(Enum):
    """The parts of a claim, the goal that its hypotheses cannot hold, and what a proof adds."""

    GIVEN = "given"
    STEP = "step"
    SHOW = "show"
    CONTRADICTION = "contradiction"
    LEMMA = "lemma"
    GENERAL = "general"
    EXISTENCE = "existence"


@dataclass(frozen=True)
class Label:
    """Names a statement of the claim or, with ``definedness``, the statement that it is defined."""

    part: Part
    number: int = 0  # From 1, among those of its part.
    definedness: bool = False

    @property
    def of_definedness(self) -> "Label":
        """The label of the statement that this one is defined."""
        return replace(self, definedness=True)

    @property
    def subject(self) -> "Label":
        """The label of the claim's statement that this one is about."""
        return replace(self, definedness=False)

    def __str__(self) -> str:
        name = f"{self.part.value} {self.number}" if self.number else self.part.value
        return f"{name} is defined" if self.definedness else name


SHOW, CONTRADICTION = Label(Part.SHOW), Label(Part.CONTRADICTION)
SUPPOSITION = "goal"  # The name of a proof's first fact: that its goal is false.


@dataclass(frozen=True)
class Conjecture:
    """For all constants, functions and distributions: ``given`` implies ``show``.

    Each statement speaks of all values of its own free instances and classes. It is assumed that
    each average exists where ``given``, ``show`` or what is ``mentioned`` reaches it. The ``steps``
    are further goals of a proof, and assume nothing.
    """

    given: tuple[Term, ...]
    steps: tuple[Term, ...]
    show: Term
    # What a proof might build on. It is no part of what is claimed.
    uses: tuple["Citation", ...] = field(default=(), compare=False)
    mentioned: tuple[Term, ...] = ()

    def assuming(self, *, vacuous: bool = False) -> tuple[Term, ...]:
        """The terms whose averages are assumed to exist. That verdict ignores the conclusion."""
        return (*self.given, *([] if vacuous else [self.show]), *self.mentioned)

    @property
    def statements(self) -> dict[Label, Term]:
        """Every statement, in order."""
        given = {Label(Part.GIVEN, i): term for i, term in enumerate(self.given, 1)}
        steps = {Label(Part.STEP, i): term for i, term in enumerate(self.steps, 1)}
        return {**given, **steps, SHOW: self.show}

    @property
    def terms(self) -> tuple[Term, ...]:
        """The same, without their labels."""
        return (*self.given, *self.steps, self.show)


@dataclass(frozen=True)
class Citation:
    """Another conjecture, with some of its names replaced. The name is only a label.

    With a ``size``, the lemma's instances first become the samples of that size.
    """

    name: str
    lemma: Conjecture
    replacements: tuple[Replacement, ...] = ()
    size: Term | None = None


# A move adds one fact, under its name.


@dataclass(frozen=True)
class Use:
    """A hypothesis or a proved goal, at other instances, and at other ``classes`` or samples."""

    name: str
    source: Label
    at: Mapping[str, str]
    classes: Mapping[Variable, Term] = field(default_factory=dict)


@dataclass(frozen=True)
class Axiom:
    """One of the axioms, for these terms."""

    name: str
    axiom: str
    of: tuple[Term, ...]


@dataclass(frozen=True)
class Have:
    """Any statement. The proof refutes its negation, which goes by the move's name there."""

    name: str
    statement: Term
    proof: "Block"


# For each total in some sums: the fresh variables at which it is taken, or None to leave it whole.
Places = tuple[tuple[Variable, ...] | None, ...]


@dataclass(frozen=True)
class Lift:
    """The sign of polynomials in sums and averages. The proof shows it term by term."""

    name: str
    sums: tuple[Term, ...]
    op: str  # How the last compares with zero.
    at: Places
    proof: "Block"
    # How the sums were chosen. It is for readers, and the check does not look at it.
    idea: str = field(default="lifting", compare=False)


@dataclass(frozen=True)
class MeanValue:
    """Gives a fresh name to a point of a segment at which a function has the slope of its chord.

    The ``function`` is written in that name. The proof shows that it is smooth enough.
    """

    name: str
    function: Term
    point: Variable
    start: Term
    end: Term
    proof: "Block"


@dataclass(frozen=True)
class Instantiate:
    """What ``all``, ``any``, ``max`` or ``min`` has to do with its body ``at`` one value."""

    name: str
    of: Binder
    at: Term


@dataclass(frozen=True)
class Choose:
    """Gives a fresh name to a value at which ``all``, ``any``, ``max`` or ``min`` is attained."""

    name: str
    of: Binder
    chosen: Variable


@dataclass(frozen=True)
class Support:
    """Gives a fresh name to the slopes of the lines that support a convex function.

    The ``function`` is written in the name ``point``. One that is not ``convex`` is concave. It is
    so on the interval where the ``limits`` hold, each a comparison such as ``point >= 0``.
    """

    name: str
    function: Term
    point: Variable
    slope: str
    convex: bool
    limits: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Generalise:
    """As ``Have``, at fresh instances and classes. The rest of the block may ``Use`` it at any."""

    number: int
    statement: Term
    proof: "Block"

    @property
    def label(self) -> Label:
        """The source that such a use names."""
        return Label(Part.GENERAL, self.number)

    @property
    def name(self) -> str:
        """That of its negation, in its proof."""
        return str(self.label)


WithProof = Have | Lift | MeanValue | Generalise
Move = Use | Axiom | Instantiate | Choose | Support | WithProof

# A closing shows that the facts contradict each other, as statements about real numbers.


@dataclass(frozen=True)
class Split:
    """Two cases: where a comparison of polynomials holds, and where it fails."""

    comparison: Term
    true: "Cases"
    false: "Cases"


@dataclass(frozen=True)
class Contradicts:
    """The signs assumed so far make this fact false."""

    fact: str


@dataclass(frozen=True)
class ByIdentity:
    """The signs assumed so far imply the facts of this identity."""

    identity: str


Cases = Split | Contradicts | ByIdentity


@dataclass(frozen=True)
class BySigns:
    """Logic and the rule of signs show that the facts with these names contradict each other."""

    facts: tuple[str, ...]


class Fact(NamedTuple):
    """One conjunct of the fact with this name."""

    name: str
    term: Term


@dataclass(frozen=True)
class SolverSaidSo:
    """A solver finds these facts contradictory. No certificate can hold this leaf."""

    facts: tuple[Fact, ...]


@dataclass(frozen=True)
class Block:
    """Refutes the facts at hand: moves add more, and then they contradict each other."""

    moves: tuple[Move, ...]
    closing: Cases | BySigns | SolverSaidSo

    def after(self, *moves: Move) -> "Block":
        """The block with these moves in front."""
        return Block((*moves, *self.moves), self.closing)


class Product(NamedTuple):
    """``weight * square**2``, times the identity's facts at these positions."""

    weight: Term
    facts: tuple[int, ...]
    square: Term = ONE


@dataclass(frozen=True)
class Identity:
    """Products that sum to zero, although the facts would make the sum positive."""

    facts: tuple[Term, ...]
    products: tuple[Product, ...]


@dataclass(frozen=True)
class Proof:
    """A block for each goal, in the order in which they are shown.

    A ``vacuous`` proof has one goal: that the hypotheses contradict each other. One that is
    ``written_out`` is about the statements with each of their classes in turn.
    """

    blocks: Mapping[Label, Block]
    identities: Mapping[str, Identity] = field(default_factory=dict)
    vacuous: bool = False
    written_out: bool = False
    lemmas: Mapping[int, "Lemma"] = field(default_factory=dict)  # By the number in their label.


class Lemma(NamedTuple):
    """A citation, and the proof of the conjecture that it cites."""

    citation: Citation
    proof: Proof
