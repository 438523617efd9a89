"""A formula as it was written. Its names have no meaning yet, and each node knows its place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any

from theorems.language.errors import NOWHERE, Place

LONGEST_RUN = 32


@dataclass(frozen=True, slots=True)
class Syntax:
    """Two trees are equal if they differ only in their places and spellings."""

    place: Place = field(default=NOWHERE, compare=False, repr=False, kw_only=True)

    @property
    def children(self) -> tuple["Syntax", ...]:
        return ()

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickling the usual way recurses too deeply for a formula at the limit of nesting.
        return _restored, (type(self), *(getattr(self, each.name) for each in fields(self)))


def _restored(kind: type[Syntax], place: Place, *values: Any) -> Syntax:
    return kind(*values, place=place)


@dataclass(frozen=True, slots=True)
class Literal(Syntax):
    value: Fraction
    spelt: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Name(Syntax):
    name: str
    spelt: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Call(Syntax):
    """Of a let, a built-in, a word of the vocabulary, a function of the instance or an array.

    With ``subscripts`` it may have no arguments, as in ``T[j, k]``.
    """

    name: str
    arguments: tuple[Syntax, ...]
    keywords: tuple[tuple[str, Syntax], ...] = ()
    spelt: str = field(default="", compare=False, repr=False)
    subscripts: tuple[Syntax, ...] = ()

    @property
    def children(self) -> tuple[Syntax, ...]:
        return (*self.subscripts, *self.arguments, *(value for _, value in self.keywords))


@dataclass(frozen=True, slots=True)
class Loop(Syntax):
    """``for variable in range(count) if condition``, or in ``samples(count)``.

    With no count, it runs over the instances, the reals, or the members of a ``sample``.
    """

    variable: Name
    count: Syntax | None
    conditions: tuple[Syntax, ...] = ()
    over_reals: bool = False
    over_samples: bool = False
    sample: Name | None = None

    @property
    def is_over_classes(self) -> bool:
        return bool(self.count) and not self.over_samples

    @property
    def is_finite(self) -> bool:
        """Whether it runs over classes or over the members of a sample."""
        return self.is_over_classes or bool(self.sample)

    @property
    def children(self) -> tuple[Syntax, ...]:
        return (self.variable, *filter(None, [self.count, self.sample]), *self.conditions)


@dataclass(frozen=True, slots=True)
class Reduction(Syntax):
    """Such as ``sum(body for k in range(K))``."""

    name: str
    body: Syntax
    loops: tuple[Loop, ...]

    @property
    def children(self) -> tuple[Syntax, ...]:
        return (self.body, *self.loops)


@dataclass(frozen=True, slots=True)
class Operator(Syntax):
    """An operation of the kernel's table that is not written as a call, such as ``+`` or ``if``.

    ``|`` stands between the two sides of a conditional.
    """

    op: str
    operands: tuple[Syntax, ...] = ()

    @property
    def children(self) -> tuple[Syntax, ...]:
        return self.operands


def parts(tree: Syntax) -> Iterator[Syntax]:
    """Every part, from left to right. One that stands in several places is visited once."""
    pending, seen = [tree], set()
    while pending:
        part = pending.pop()
        if id(part) not in seen:
            seen.add(id(part))
            yield part
            pending += reversed(part.children)


def has_more_parts(tree: Syntax, limit: int) -> bool:
    """Whether the tree has over ``limit`` parts, each counted wherever it stands."""
    pending = [tree]
    for _ in range(limit):
        if not pending:
            break
        pending += pending.pop().children
    return bool(pending)


def names_in(tree: Syntax) -> list[str]:
    named = (part.name for part in parts(tree) if isinstance(part, Name | Call))
    return list(dict.fromkeys(named))


def joined(terms: Sequence[tuple[str, Syntax]], place: Place = NOWHERE) -> Syntax:
    """Join ``(operator, operand)`` pairs from the left. A long sum is grouped to stay shallow."""
    while len(terms) > LONGEST_RUN and terms[-1][0] in ("+", "-"):
        runs = (terms[i : i + LONGEST_RUN] for i in range(0, len(terms), LONGEST_RUN))
        terms = [("+", joined(run, place)) for run in runs]
    (first_op, result), *rest = terms
    if first_op == "-":
        result = Operator("neg", (result,), place=place)
    for op, operand in rest:
        result = Operator(op, (result, operand), place=place)
    return result
