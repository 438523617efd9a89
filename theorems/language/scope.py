"""What the names mean at a place in a claim, and the one role that each plays throughout."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from theorems.kernel.terms import Term, Variable
from theorems.language.definitions import Definition
from theorems.language.errors import Place, nearest
from theorems.language.measure import Measured
from theorems.language.parser import BUILT_IN
from theorems.language.remedies import FOR_WORD
from theorems.language.syntax import Syntax

OUTSIDE = 0  # The number of the place that is inside no E.
# For each instance that a quantifier around a place names: the number of that quantifier.
Quantifiers = frozenset[tuple[str, int]]


class Role(StrEnum):
    CONSTANT = "a number"
    FUNCTION = "a function"
    INSTANCE = "an instance"
    CLASS = "a class"
    CLASSIFIER = "a classifier"
    ARRAY = "an array"
    UNKNOWN = "a function of numbers"
    KERNEL = "a function of several instances"
    LEARNER = "a function of a sample"


@dataclass(frozen=True)
class Passed:
    """A bare name passed to a let, whose body may use it in any role."""

    name: str
    place: Place
    average: int  # The E in which it was named.
    averaged_by: str = ""  # The let that has since put it inside an E of its own.
    loops: frozenset[str] = frozenset()  # The variables of those around it there.
    quantifiers: Quantifiers = frozenset()
    is_of_a_loop: bool = False  # Whether one over instances names it, perhaps outside its E.

    @property
    def as_instance(self) -> str:
        """Until it is bound, an instance carries the number of its E or its quantifier."""
        owner = dict(self.quantifiers).get(self.name, self.average)
        return self.name if owner == OUTSIDE else f"{self.name}#{owner}"


class Appearance(NamedTuple):
    role: Role
    place: Place
    applied: str  # For an instance: the function that it is passed to.


class Drawing(NamedTuple):
    """The draw whose own formula is being read."""

    name: str
    at: Variable
    binders: object  # Those of the scope at its top.
    reached: tuple[Term, ...] = ()  # The conditions under which Python would get to this place.


Argument = Measured | Passed


@dataclass(frozen=True, eq=False)
class Scope:
    """What the names mean in a statement, or in the body of one call of a let."""

    definitions: Mapping[str, Definition]
    average: int = OUTSIDE  # The E in which this text is read.
    let: str = ""
    arguments: Mapping[str, Argument] = field(default_factory=dict)
    caller: "Scope | None" = None  # The nearest let with parameters that led straight to this one.
    # The variables of the loops around this text, and around each place that named it directly.
    loops: frozenset[str] = frozenset()
    call_place: Place | None = None  # Where errors inside the vocabulary are reported.
    quantifiers: Quantifiers = frozenset()  # Those inside the E, if there is one.
    looped: frozenset[str] = frozenset()  # The instances that any loop around this text names.
    drawing: Drawing | None = None

    @property
    def binders(self) -> object:
        """It changes inside each loop and each average."""
        return self.average, self.loops, self.quantifiers

    @property
    def as_caller(self) -> "Scope | None":
        return self if self.arguments else self.caller

    def read_in_place(self) -> "Scope":
        """The scope of a let that this text names: the same E and loops, and no parameters."""
        return Scope(
            self.definitions,
            self.average,
            caller=self.as_caller,
            loops=self.loops,
            quantifiers=self.quantifiers,
            looped=self.looped,
        )

    def passing(self, name: str, place: Place) -> Passed:
        return Passed(
            name,
            place,
            self.average,
            loops=self.loops,
            quantifiers=self.quantifiers,
            is_of_a_loop=name in self.looped,
        )

    def place_of(self, tree: Syntax) -> Place:
        return self.call_place or tree.place


class Roles(dict[str, Appearance]):
    """The first appearance of each name that is not a let, a parameter or a loop's variable."""

    def plays(self, name: str, role: Role, place: Place, applied: str = "") -> None:
        first = self.setdefault(name, Appearance(role, place, applied))
        if role is first.role:
            return
        applied = applied or first.applied
        remedy = "rename one of them"
        if applied.lower() in FOR_WORD:
            remedy = f"as for {applied!r}, {FOR_WORD[applied.lower()]}"
        elif guess := nearest(applied, BUILT_IN, cutoff=0.7):
            remedy = f"did you mean {guess!r} for {applied!r}?"
        elif applied:
            remedy += f", or write {applied}*{name} for a product"
        raise place.error(f"{name} is {role} here but {first.role} at {first.place}; {remedy}")
