"""What checking returns. These are plain values: nothing here loads a solver."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from theorems.kernel.terms import Term
from theorems.language.claim import Bound, Claim, Statement

UNDECIDED = ("tested", "unknown")


class Shown:
    """Renders itself as text, in Jupyter and as JSON."""

    def __str__(self) -> str:
        from theorems.report.terminal import plain_text

        return plain_text(self)

    def _repr_html_(self) -> str:
        from theorems.report.html import to_html

        return to_html(self)

    def to_dict(self) -> dict[str, Any]:
        """The form that ``--json`` prints."""
        from theorems.report.as_json import to_dict

        return to_dict(self)


@dataclass(frozen=True)
class Atom:
    """An instance of a finite distribution: its probability, and each function's value there."""

    weight: Any
    values: Mapping[str, Any]


@dataclass(frozen=True)
class Witness(Shown):
    """A finite distribution. Its numbers are Fractions, or SymPy numbers where irrational.

    Attributes
    ----------
    constants
        The value of each constant.
    atoms
        The atoms, each with a ``weight`` and the ``values`` of the functions.
    at
        For each free instance of the conclusion, the index of its atom.
    """

    constants: Mapping[str, Any]
    atoms: tuple[Atom, ...]
    at: Mapping[str, int]
    problem: Claim | Bound = field(repr=False, compare=False)
    undefined: Term | None = field(default=None, repr=False)  # The term that has no value.


@dataclass(frozen=True)
class Reason:
    """A statement reached on the way to a goal, the rule that gives it, and what that used.

    The rules are "arithmetic", "cases", and the forms of lifting: "lifting", "range",
    "tangent", "multipliers" and "almost surely".
    """

    rule: str
    term: Term
    uses: tuple[str, ...] = ()  # Labels such as "given 2" and "step 1", and names of axioms.
    because: tuple["Reason", ...] = ()
    instances: int = 0  # How many fresh instances a lifting drew.


@dataclass(frozen=True)
class Result(Shown):
    """The verdict on a claim, with its evidence.

    Attributes
    ----------
    verdict
        "proved", "refuted", "vacuous", "ill-defined", "tested" or "unknown".
    witness
        For "refuted" and "ill-defined".
    hypotheses
        For "vacuous": the names of a minimal contradictory set.
    certificate
        The content of a file that ``recheck`` accepts, if one was asked for and found.
    cases, atoms
        For "tested": how many valid cases were tried, and up to how many atoms the claim holds.
    notes
        What else a reader should know, such as a step that failed.
    """

    claim: Claim
    verdict: str
    witness: Witness | None = None
    hypotheses: tuple[str, ...] = ()
    certificate: str | None = field(default=None, repr=False)
    cases: int = 0
    atoms: int = 0
    notes: tuple[str, ...] = ()
    seconds: float = 0.0
    # For each goal, such as "step 1" or "show is defined", how it was proved.
    derivation: Mapping[str, Reason] = field(default_factory=dict, repr=False)
    step_witness: Witness | None = field(default=None, repr=False)  # Refutes one of the steps.

    @property
    def certified(self) -> bool:
        return self.certificate is not None

    @property
    def as_expected(self) -> bool:
        return self.verdict == self.claim.expect


@dataclass(frozen=True)
class BoundResult(Shown):
    """The worst case lies between ``lower`` and ``upper``; None stands for no bound.

    For ``maximize``, ``upper`` is proved and ``witness`` attains ``lower``. For ``minimize`` it
    is the other way round.
    """

    bound: Bound
    lower: Any = None
    upper: Any = None
    witness: Witness | None = None
    notes: tuple[str, ...] = ()
    seconds: float = 0.0

    @property
    def closed(self) -> bool:
        return self.lower is not None and self.lower == self.upper


@dataclass(frozen=True)
class Need:
    """Whether a hypothesis is needed (None if undecided), and the result without it."""

    hypothesis: Statement
    result: Result

    @property
    def name(self) -> str:
        return self.hypothesis.name

    @property
    def needed(self) -> bool | None:
        return {"refuted": True, "ill-defined": True, "proved": False}.get(self.result.verdict)

    @property
    def witness(self) -> Witness | None:
        return self.result.witness


@dataclass(frozen=True)
class Weakening(Shown):
    """The ``result`` for the claim as it stands, and then each of its ``hypotheses`` dropped.

    There are none if the claim is refuted, vacuous or ill-defined to begin with.
    """

    result: Result
    hypotheses: tuple[Need, ...]
