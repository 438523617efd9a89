"""What the tactics may take for granted: all that the checker knows, or consequences of it."""

from collections.abc import Mapping
from typing import NamedTuple

from theorems.engine.prove.existence import Averages
from theorems.kernel.proof import Conjecture, Label
from theorems.kernel.terms import Term


class Standpoint(NamedTuple):
    """Apart from ``averages``, its attributes are those of a ``Checker``."""

    conjecture: Conjecture
    known: Mapping[Label, Term]
    open_goals: Mapping[Label, Term]
    averages: Averages
    counts: tuple[Term, ...]
