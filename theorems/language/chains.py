"""A written proof: chains of comparisons. To the kernel, each part of one is an ordinary step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from theorems.kernel.binding import free_variables
from theorems.kernel.logic import negation
from theorems.kernel.proof import Conjecture, Label
from theorems.kernel.terms import FALSE, Apply, Binder, Term
from theorems.language.points import Points
from theorems.language.syntax import Syntax


class Reason(NamedTuple):
    """What follows ``by``: a name, or a side condition. A word such as "algebra" has no label."""

    shown: str | Syntax
    label: Label | None = None


@dataclass(frozen=True)
class Link:
    """One line of a chain. With no ``relation``, its ``right`` side is a whole statement."""

    line: int
    relation: str
    right: Syntax
    label: Label
    reasons: tuple[Reason, ...]  # If there are none, the prover looks for them.

    @property
    def cited(self) -> tuple[Label, ...]:
        return tuple(reason.label for reason in self.reasons if reason.label)

    @property
    def side_conditions(self) -> list[Label]:
        return [label for shown, label in self.reasons if label and isinstance(shown, Syntax)]


@dataclass(frozen=True)
class Chain:
    """Its ``label`` is that of the comparison between its two ends."""

    name: str
    where: Syntax | None
    start: Syntax | None
    links: tuple[Link, ...]
    label: Label

    @property
    def is_numbered(self) -> bool:
        """Whether its writer gave it no name."""
        return self.name[1:-1].isdigit()

    @property
    def inner(self) -> list[Label]:
        """The steps that serve this chain alone."""
        parts = (each for link in self.links for each in (*link.side_conditions, link.label))
        return [label for label in dict.fromkeys(parts) if label != self.label]


class Cases(NamedTuple):
    """Of the chains with a ``where`` that only the conclusion can use."""

    cover: Term  # That one of them applies wherever the conclusion has something to show.
    may_swap: bool  # Whether the others may be these, with two instances changing places.


class Outline(NamedTuple):
    """What the prover is told of the chains. It steers the search, and the kernel never sees it."""

    cited: tuple[tuple[Label, tuple[Label, ...]], ...] = ()  # For a step: all that it may use.
    inner: tuple[Label, ...] = ()  # These are used only where they are cited.
    results: tuple[Label, ...] = ()
    cases: Cases | None = None


NO_OUTLINE = Outline()


def outline_of(chains: Sequence[Chain], stated: Conjecture, points: Points) -> Outline:
    cited = [(link.label, link.cited) for chain in chains for link in chain.links if link.reasons]
    for chain in chains:
        if len(chain.links) > 1:
            cited.append((chain.label, tuple(link.label for link in chain.links)))
    inner = tuple(label for chain in chains for label in chain.inner)
    results, statements, cases = tuple(chain.label for chain in chains), stated.statements, None
    if (last := last_cases(chains)) and stated.show not in map(statements.get, results):
        applies = Apply("or", *(statements[each].operands[0] for each in last))
        cover = points.goal(Apply("or", applies, _idle(stated.show)))
        cases = Cases(cover, may_swap=len(free_variables(applies)) > 1)
    return Outline(tuple(cited), inner, results, cases)


def _idle(conclusion: Term) -> Term:
    """Where the conclusion may hold by its form, as an implication does without its premise."""
    match conclusion:
        case Apply("implies", (premise, rest)):
            return Apply("implies", premise, _idle(rest))
        case Apply("iff", sides):
            return negation(Apply("or", *sides))
        case Apply("and", parts):
            return Apply("or", *map(_idle, parts))
        case Apply("or" | "not") | Binder():
            return conclusion
    return FALSE


def last_cases(chains: Sequence[Chain]) -> tuple[Label, ...]:
    """The chains with a ``where`` that no later line cites. One with no reasons may use any."""
    cases: list[Label] = []
    for chain in chains:
        if not chain.where and not all(link.reasons for link in chain.links):
            cases = []
        cases = [each for each in cases if not any(each in link.cited for link in chain.links)]
        cases += [chain.label] if chain.where else []
    return tuple(cases)
