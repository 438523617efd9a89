"""What checking returns: plain values that can also show themselves."""

from typing import TYPE_CHECKING, Any

from theorems.plain import Atom as Atom
from theorems.plain import Need as Need
from theorems.plain import PlainBoundResult, PlainResult, PlainWeakening, PlainWitness
from theorems.report.as_json import to_dict
from theorems.report.html import as_html
from theorems.report.plot import plot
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
        What else a reader should know, such as a likely misreading or a step that failed.
    """


class BoundResult(PlainBoundResult, Shown):
    """The worst case lies between ``lower`` and ``upper``; None stands for no bound.

    For ``maximize``, ``upper`` is proved and ``witness`` attains ``lower``. For ``minimize`` it
    is the other way round.
    """


class Weakening(PlainWeakening, Shown):
    """The ``result`` for the claim as it stands, and then each of its ``hypotheses`` dropped.

    There are none if the claim is refuted, vacuous or ill-defined to begin with.
    """
