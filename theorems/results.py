"""What checking returns: plain values that can also show themselves."""

from typing import TYPE_CHECKING, Any

from theorems.language.claim import PlainClaim
from theorems.plain import Atom as Atom
from theorems.plain import (
    BadChances,
    Breakdown,
    Outcome,
    PlainBoundResult,
    PlainResult,
    PlainWeakening,
    PlainWhenResult,
    PlainWitness,
    Sample,
    Solution,
)
from theorems.plain import Need as Need
from theorems.report.answer_plot import plot_condition, plot_formula
from theorems.report.as_json import to_dict
from theorems.report.as_toml import as_toml
from theorems.report.bad_chances import bad_chances
from theorems.report.breakdowns import breakdowns
from theorems.report.drawn import world_of
from theorems.report.html import as_html
from theorems.report.latex_document import as_latex, document
from theorems.report.plot import plot
from theorems.report.statement import statement_lines
from theorems.report.terminal import as_text
from theorems.report.verdicts import content

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Shown:
    """Renders itself as text, in Jupyter and as JSON."""

    def __str__(self) -> str:
        return as_text(content(self))

    def _repr_html_(self) -> str:
        return as_html(content(self))

    def to_dict(self) -> dict[str, Any]:
        """The form that ``--json`` prints."""
        return to_dict(self)


class Witness(PlainWitness, Shown):
    """A finite distribution. Its numbers are Fractions, or SymPy numbers where irrational.

    Attributes
    ----------
    constants
        The value of each constant, count and entry, such as ``"T[0,1]"``.
    atoms
        The atoms, each with a ``weight`` and the ``values`` of the functions.
    at
        For each free instance of the conclusion, the index of its atom. For each free class,
        its number.
    functions
        A formula for each unknown function of numbers, such as ``{"phi(t)": "max(0, 1 - t)"}``.
    """

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Each atom with each outcome of the claim's draws, those of chance zero included."""
        world = world_of(self)
        return tuple(world.outcomes.values()) if world else ()

    @property
    def samples(self) -> tuple[Sample, ...]:
        """Every sample of each size that the claim speaks of, those of chance zero included."""
        world = world_of(self)
        return tuple(world.named_samples.values()) if world else ()

    @property
    def learners(self) -> dict[str, str]:
        """The whole table of each function of a sample, as in ``{"s(sample3, atom1)": "1/2"}``."""
        world = world_of(self)
        return world.learners if world else {}

    @property
    def averages(self) -> tuple[Breakdown, ...]:
        """The conclusion's averages over samples or draws, term by term, if it is defined."""
        world = None if self.undefined else world_of(self)
        return breakdowns(world) if world else ()

    @property
    def bad_chances(self) -> BadChances | None:
        """Where the chances of a draw are no distribution, if that makes the claim ill-defined."""
        return bad_chances(self)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Plot the ``functions``, with a dot wherever the claim evaluates one.

        Draws on ``ax``, or on a new pyplot figure, and returns the axes. A function of several
        numbers is drawn against its last, with a curve for each of up to six values of the others.

        Raises
        ------
        ValueError
            If the witness has no function of numbers.
        """
        return plot(self, ax)


class Result(PlainResult, Shown):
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
        If undecided: how many valid cases were tried, and up to how many atoms the claim holds.
    proved_for
        For an undecided claim about classes: the sizes of its counts at which it is proved.
    notes
        What else a reader should know, such as a step that failed or a lemma that was left out.
    faults
        Those of the notes that fail a run, each with its ``kind`` and ``message``: a false step, a
        written proof that is broken or was not shown to hold, and a search that crashed.
    trace
        For each rule of the prover that ran, the dearest first: its name as ``rule``, the ``goals``
        that it was tried on, the ``steps`` that it offered, its ``successes`` and its ``seconds``.
    as_expected
        Whether the verdict is the claim's ``expect``, and there is no fault.
    """


class Answered(Shown):
    """What a worst case and a condition have in common."""

    solution: Solution

    @property
    def theorem(self) -> PlainClaim | None:
        """What was proved, as a ``Claim`` with the steps that it took."""
        return self.solution.theorem

    @property
    def converse(self) -> PlainClaim | None:
        """The ``Claim`` that shows that a formula is attained, or that a condition is exact."""
        return self.solution.converse

    @property
    def guess(self) -> str | None:
        """The formula or the condition, if one was found and could not be proved."""
        return self.solution.unproved

    @property
    def certificate(self) -> str | None:
        """That of ``theorem``, if one was asked for and found."""
        return self.solution.certificate

    @property
    def converse_certificate(self) -> str | None:
        """The same for ``converse``."""
        return self.solution.converse_certificate

    def toml(self) -> str:
        """``theorem`` as a table for a claim file. Raises ValueError if nothing was proved."""
        if self.theorem is None:
            raise ValueError("nothing was proved, so there is no claim to write; see the notes")
        return as_toml(self.theorem)

    def latex(self, *, standalone: bool = True) -> str:
        """A document for ``pdflatex``, or else its body alone, which needs amsmath and amssymb."""
        statement = statement_lines(self.theorem) if self.theorem else []
        body = as_latex([*statement, *content(self)])
        return document(body) if standalone else body


class BoundResult(PlainBoundResult, Answered):
    """The worst case lies between ``lower`` and ``upper``; None stands for no bound.

    For ``maximize``, ``upper`` is proved and ``witness`` attains ``lower``. For ``minimize`` it
    is the other way round.

    With ``in_terms_of``, both are None. ``formula`` is then a bound that is proved for every
    allowed value of those constants, or None. It is ``attained`` if a family of distributions is
    proved to reach it at every such value.
    """

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Plot the ``formula`` on ``ax`` or on a new figure. Raises ValueError if there is none."""
        return plot_formula(self, ax)


class WhenResult(PlainWhenResult, Answered):
    """The ``claim`` is proved under ``condition``, which is None if none was found.

    It is ``exact`` if the claim is also proved to fail for every other allowed value.
    """

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Plot where the claim holds. Raises ValueError if there is no ``condition``."""
        return plot_condition(self, ax)


class Weakening(PlainWeakening, Shown):
    """The ``result`` for the claim as it stands, and then each of its ``hypotheses`` dropped.

    There are none if the claim is refuted, vacuous or ill-defined to begin with.
    """
