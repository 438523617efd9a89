"""What the tactics may take for granted: all that the checker knows, or consequences of it."""

from collections.abc import Mapping
from typing import NamedTuple

from theorems.kernel.check import Checker
from theorems.kernel.existence import Existing
from theorems.kernel.proof import Conjecture, Label
from theorems.kernel.terms import Term


class View(NamedTuple):
    """Its attributes are those of a ``Checker``."""

    conjecture: Conjecture
    known: Mapping[Label, Term]
    open_goals: Mapping[Label, Term]
    averages: Existing
    counts: tuple[Term, ...]


Standpoint = Checker | View
