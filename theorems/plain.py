"""The data of each kind of result. Reports read these, and ``results`` adds their display."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar, Literal, NamedTuple, NoReturn

from theorems.costs import RuleCost
from theorems.kernel.evaluate import OnReals
from theorems.kernel.families import FamilyCase
from theorems.kernel.names import unknowns
from theorems.kernel.proof import Proof
from theorems.kernel.terms import TRUE, Sort, Term, Unknown
from theorems.language.claim import Bound, PlainClaim, Problem
from theorems.language.exact import ExactWorld
from theorems.language.formulas import named_formulas
from theorems.language.printer import text
from theorems.language.reader import Statement

UNDECIDED = ("tested", "unknown")


class Fault(NamedTuple):
    """Something that fails a run, whatever the verdict is.

    Its ``kind`` is "step" for a false step, "proof" for a broken written proof, "unchecked" for
    a line of one that was not shown to follow, and "crash" for a search that crashed.
    """

    kind: Literal["step", "proof", "unchecked", "crash"]
    message: str


class NoTruthValue:
    """A base for results, so that ``assert check(claim)`` cannot pass for a false claim."""

    _what_to_test: ClassVar[str] = 'test .verdict == "proved"'

    def __bool__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} is neither true nor false; {self._what_to_test}")


@dataclass(frozen=True)
class Atom:
    """An instance of a finite distribution: its probability, and each function's value there."""

    weight: Any
    values: Mapping[str, Any]


@dataclass(frozen=True)
class Outcome:
    """An atom with a value for each draw, and the chance that an instance is just that.

    ``atom`` counts from 0. ``coins`` has the outcome of each ``chance`` and ``choice`` behind the
    ``values``, in the order of the draws. Two outcomes may differ in those alone.
    """

    atom: int
    values: Mapping[str, Any]
    coins: tuple[int, ...]
    chance: Any


@dataclass(frozen=True)
class Sample:
    """Some outcomes in order, and their chance. ``name``, such as ``"sample3"``, is its label."""

    name: str
    members: tuple[Outcome, ...]
    chance: Any


@dataclass(frozen=True)
class Summand:
    """A sample or an outcome for each name that an average binds, and the chance of them all.

    ``value`` is that of the integrand, and None where the average's condition leaves it out.
    ``parts`` has the values of the lets and sums in it. One for each class is a tuple.
    """

    at: Mapping[str, Sample | Outcome]
    chance: Any
    value: Any
    parts: Mapping[str, Any]


@dataclass(frozen=True)
class Breakdown:
    """An ``E``, ``P`` or ``Var`` over samples or draws, with all its summands.

    ``at`` gives the atom or the class of each name that the ``formula`` leaves free.
    """

    formula: str
    at: Mapping[str, int]
    value: Any
    summands: tuple[Summand, ...]


@dataclass(frozen=True)
class BadChances:
    """The chances of a ``draw`` at an ``atom`` are no distribution, ``given`` its earlier draws.

    A ``chance`` has one number, and a ``choice`` one for each class. ``at`` is as for a breakdown.
    """

    draw: str
    atom: int
    given: Mapping[str, Any]
    at: Mapping[str, int]
    chances: tuple[Any, ...]
    is_a_choice: bool


@dataclass(frozen=True)
class PlainWitness:
    constants: Mapping[str, Any]
    atoms: tuple[Atom, ...]
    at: Mapping[str, Any]
    problem: Problem = field(repr=False, compare=False)
    undefined: Term | None = field(default=None, repr=False)  # The term that has no value.
    on_reals: OnReals = field(default_factory=OnReals, repr=False)

    @property
    def functions(self) -> dict[str, str]:
        """Such as ``{"phi(t)": "max(0, 1 - t)"}``."""
        return {text(head): text(body) for head, body in self.formulas}

    @property
    def formulas(self) -> list[tuple[Unknown, Term]]:
        """The same as terms."""
        return [(head, body) for _, head, body in self.keyed_formulas]

    @property
    def keyed_formulas(self) -> list[tuple[str, Unknown, Term]]:
        """Each with its key in the world. The functions of a sample are not among them."""
        every = unknowns([statement.term for statement in self.problem.statements])
        takes = {name: sorts for name, sorts in every.items() if Sort.SAMPLE not in sorts}
        return list(named_formulas(takes, self.on_reals.functions))

    def world(self) -> ExactWorld:
        weights = [atom.weight for atom in self.atoms]
        return ExactWorld(
            self.constants, weights, [atom.values for atom in self.atoms], self.on_reals
        )


class Gap(NamedTuple):
    """Where the reasons for a line of a written proof hold, and the line does not."""

    line: int
    witness: PlainWitness


class Left(NamedTuple):
    """The inequality at which a proof stopped, and a point where it fails, if one was found."""

    statement: Statement
    witness: PlainWitness | None


@dataclass(frozen=True)
class PlainResult(NoTruthValue):
    claim: PlainClaim
    verdict: str
    witness: PlainWitness | None = None
    hypotheses: tuple[str, ...] = ()
    certificate: str | None = field(default=None, repr=False)
    cases: int = 0
    atoms: int = 0
    notes: tuple[str, ...] = ()
    seconds: float = 0.0
    proof: Proof | None = field(default=None, repr=False)
    step_witness: PlainWitness | None = field(default=None, repr=False)  # Refutes one of the steps.
    proved_for: tuple[Mapping[str, int], ...] = ()
    gaps: tuple[Gap, ...] = field(default=(), repr=False)
    left: Left | None = field(default=None, repr=False)
    missing_case: PlainWitness | None = field(default=None, repr=False)  # Of the written proof.
    faults: tuple[Fault, ...] = ()
    trace: tuple[RuleCost, ...] = field(default=(), repr=False, compare=False)

    @property
    def certified(self) -> bool:
        return self.certificate is not None

    @property
    def as_expected(self) -> bool:
        return self.verdict == self.claim.expect and not self.faults


@dataclass(frozen=True)
class Solution:
    """A formula for a worst case or a condition for a claim, and how much is proved of it."""

    guess: Term | None = None
    is_proved: bool = False
    is_sharp: bool = False
    theorem: PlainClaim | None = None
    converse: PlainClaim | None = None
    cases: tuple[FamilyCase, ...] = ()
    certificate: str | None = None
    converse_certificate: str | None = None
    allowed: Term = TRUE
    spans: Mapping[str, tuple[Fraction, Fraction]] = field(default_factory=dict)

    @property
    def answer(self) -> str | None:
        return text(self.guess) if self.guess and self.is_proved else None

    @property
    def unproved(self) -> str | None:
        return text(self.guess) if self.guess and not self.is_proved else None


@dataclass(frozen=True)
class PlainBoundResult(NoTruthValue):
    _what_to_test = "it has no .verdict, so test .closed"

    bound: Bound
    lower: Any = None
    upper: Any = None
    witness: PlainWitness | None = None
    notes: tuple[str, ...] = ()
    seconds: float = 0.0
    solution: Solution = field(default_factory=Solution, repr=False)
    faults: tuple[Fault, ...] = ()

    @property
    def closed(self) -> bool:
        return self.solution.is_sharp or (self.lower is not None and self.lower == self.upper)

    @property
    def formula(self) -> str | None:
        return self.solution.answer

    @property
    def attained(self) -> bool:
        return self.closed


@dataclass(frozen=True)
class PlainWhenResult(NoTruthValue):
    _what_to_test = "it has no .verdict, so test .exact"

    claim: PlainClaim
    witness: PlainWitness | None = None  # Where a hypothesis is undefined.
    notes: tuple[str, ...] = ()
    seconds: float = 0.0
    solution: Solution = field(default_factory=Solution, repr=False)
    faults: tuple[Fault, ...] = ()

    @property
    def condition(self) -> str | None:
        return self.solution.answer

    @property
    def exact(self) -> bool:
        return self.solution.is_sharp


@dataclass(frozen=True)
class Need(NoTruthValue):
    """Whether a hypothesis is needed (None if undecided), and the result without it.

    If that result is ill-defined, ``where_defined`` is the one for just those distributions on
    which every term has a value. ``needed_for`` is "conclusion" if either is refuted,
    "definedness" if the second is proved, and otherwise None.
    """

    _what_to_test = "test .needed, or .result.verdict"

    hypothesis: Statement
    result: PlainResult
    where_defined: PlainResult | None = None

    @property
    def needed_for(self) -> str | None:
        if self.where_defined is None:
            return "conclusion" if self.result.verdict == "refuted" else None
        reasons = {"proved": "definedness", "vacuous": "definedness", "refuted": "conclusion"}
        return reasons.get(self.where_defined.verdict)

    @property
    def name(self) -> str:
        return self.hypothesis.name

    @property
    def needed(self) -> bool | None:
        return {"refuted": True, "ill-defined": True, "proved": False}.get(self.result.verdict)

    @property
    def witness(self) -> PlainWitness | None:
        return self.result.witness


@dataclass(frozen=True)
class PlainWeakening(NoTruthValue):
    _what_to_test = "test .result.verdict, and .needed of each of the .hypotheses"

    result: PlainResult
    hypotheses: tuple[Need, ...]

    @property
    def faults(self) -> tuple[Fault, ...]:
        tries = (each for need in self.hypotheses for each in (need.result, need.where_defined))
        others = (fault for each in tries if each is not None for fault in each.faults)
        return (*self.result.faults, *(fault for fault in others if fault.kind == "crash"))
