"""Which names may be instances: x, x2 and x', and those that are declared."""

from theorems.kernel.terms import CALLED
from theorems.language.errors import nearest
from theorems.language.parser import BUILT_IN
from theorems.language.printer import text
from theorems.language.remedies import FOR_FUNCTION, FOR_WORD, NO_DERIVATIVE
from theorems.language.scope import Passed, Scope
from theorems.language.slips import (
    Kind,
    Slip,
    is_spelt_as_a_derivative,
    is_spelt_as_a_label,
    is_spelt_as_an_instance,
)
from theorems.language.sorts import Sorts
from theorems.language.vocabulary import OF_ONE_NUMBER, VOCABULARY


class Instances:
    """Notes a slip for each name that is used as an instance, and may not be."""

    def __init__(self, sorts: Sorts, slips: list[Slip]) -> None:
        self._sorts, self._slips = sorts, slips
        self._spellings: dict[str, Passed] = {}  # The first with an x, and the first with an X.

    def is_one(self, at: Passed) -> bool:
        return self._is_declared(at) or is_spelt_as_an_instance(at.name)

    def _is_declared(self, at: Passed) -> bool:
        is_ours = at.name.startswith("#")  # No writer can use such a name.
        return is_ours or at.is_of_a_loop or at.name in (*self._sorts.instances, *self._sorts.fix)

    def passed_to(self, function: str, at: Passed, scope: Scope) -> None:
        if self._is_declared(at):
            return
        if not is_spelt_as_an_instance(at.name):
            self._slip(at, self._two_readings(function, at.name, scope))
            return
        if remedy := FOR_FUNCTION.get(function.lower()) or _built_in(function):
            self._slip(
                at,
                f"{function}({at.name}) reads as the usual function of a number or as any function "
                f"of an instance; for the first, {remedy}, and for the second, rename it or write "
                f'instances = ["{at.name}"]',
            )
        self._spellings.setdefault(at.name[0], at)
        if at.name[0] == "X" and "x" in self._spellings:
            self._mixed(self._spellings["x"], at)
        elif at.name[0] == "x" and "X" in self._spellings:
            self._mixed(at, self._spellings["X"])

    def _mixed(self, small: Passed, capital: Passed) -> None:
        self._slip(
            capital,
            f"{capital.name} and {small.name} read as one instance or as two; for one, write "
            f'{small.name} throughout, and for two, instances = ["{capital.name}"]',
        )

    def _slip(self, at: Passed, problem: str) -> None:
        self._slips.append(Slip(Kind.INSTANCE, at.place, problem, (at.name,)))

    def _two_readings(self, function: str, name: str, scope: Scope) -> str:
        if is_spelt_as_a_derivative(function, {*self._sorts.functions, *scope.definitions}):
            return NO_DERIVATIVE
        if function in VOCABULARY:
            other = f"for the built-in word, write {text(VOCABULARY[function].head)}"
        elif remedy := FOR_WORD.get(function.lower()):
            other = f"for the usual {function}, {remedy}"
        elif len(function) > 2 and (guess := nearest(function, [*BUILT_IN, *VOCABULARY], 0.8)):
            other = f"for the built-in word, write {guess!r}"
        elif is_spelt_as_a_label(name):
            other = (
                f"for the label of x, write {function}[{name}(x)], or {function}({name}(x)) with "
                f'functions = ["{function}"]'
            )
        else:
            other = f'for a function of a number, write functions = ["{function}"] or a let'
        return (
            f"{name} is not spelt as an instance, as x, x2 and x' are; {other}; for any instance, "
            f'write instances = ["{name}"], and for one particular instance, fix = ["{name}"]'
        )


def _built_in(function: str) -> str | None:
    """The remedy for a built-in word in another case of letters, such as ``Exp``."""
    word = function.lower()
    return f"write {word!r}" if word in CALLED or word in OF_ONE_NUMBER else None
