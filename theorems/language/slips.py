"""Slips: places where a claim can be read, but perhaps not as its writer meant. Each is refused."""

import re
from collections.abc import Container
from enum import Enum, auto
from typing import NamedTuple

from theorems.language.errors import ClaimError, Place, TwoReadings

PLAIN_INSTANCES = ("x", "X")
_AN_INSTANCE = re.compile(r"[xX](_?\d+)?'*")
_A_LABEL = re.compile(r"[yY](_bar|_hat|_tilde)?(_?\d+)?'*")


class Kind(Enum):
    """What would say that the claim is meant as it was read."""

    SPELLING = auto()  # The same formula, spelt plainly.
    INSTANCE = auto()  # The name under ``instances``.
    NUMBER = auto()  # The name under ``fix``.
    FOR_ALL = auto()  # An ``all`` over the names, around the statement.
    IDLE_LOOP = auto()  # A ``_`` before the loop's variable.
    IDLE_PARAMETER = auto()  # A ``_`` before the parameter of the let.
    HIDDEN_PARAMETER = auto()  # Another name for the parameter of the let.
    AVERAGE = auto()  # A loop over each of the names, in the average.
    ARGUMENT = auto()  # The statement with its lets written out.
    IMPLICATION = auto()  # ``not`` and ``or``.
    STEP = auto()  # A hypothesis that gives the names the roles that the step does.
    ENTRY = auto()  # Another name for the hypothesis.
    DERIVATIVE = auto()  # Another name for the function.


class Slip(NamedTuple):
    kind: Kind
    place: Place
    problem: str  # It gives the spelling of both readings.
    names: tuple[str, ...] = ()
    let: str = ""
    statement: Place | None = None  # The one that reaches the place, perhaps through lets.

    def error(self) -> ClaimError:
        return TwoReadings(*self.place.error(self.problem).args)


def is_spelt_as_an_instance(name: str) -> bool:
    return _AN_INSTANCE.fullmatch(name) is not None


def is_spelt_as_a_label(name: str) -> bool:
    return _A_LABEL.fullmatch(name) is not None


def is_spelt_as_a_derivative(name: str, functions: Container[str]) -> bool:
    return name.endswith("'") and name.rstrip("'") in functions


def is_idle_on_purpose(name: str) -> bool:
    """As in Python, for a parameter or a loop's variable."""
    return name.startswith("_")
