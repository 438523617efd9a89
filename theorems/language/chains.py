"""A written proof: chains of comparisons. To the kernel, each part of one is an ordinary step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from theorems.kernel.proof import Label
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


class Outline(NamedTuple):
    """What the prover is told of the chains. It steers the search, and the kernel never sees it."""

    cited: tuple[tuple[Label, tuple[Label, ...]], ...] = ()  # For a step: all that it may use.
    inner: tuple[Label, ...] = ()  # These are used only where they are cited.
    results: tuple[Label, ...] = ()
    cases: tuple[Label, ...] = ()  # The results with a ``where`` that only the conclusion can use.


NO_OUTLINE = Outline()


def outline_of(chains: Sequence[Chain]) -> Outline:
    cited = [(link.label, link.cited) for chain in chains for link in chain.links if link.reasons]
    for chain in chains:
        if len(chain.links) > 1:
            cited.append((chain.label, tuple(link.label for link in chain.links)))
    inner = tuple(label for chain in chains for label in chain.inner)
    return Outline(tuple(cited), inner, tuple(chain.label for chain in chains), _cases(chains))


def _cases(chains: Sequence[Chain]) -> tuple[Label, ...]:
    """A line with no reasons may use any chain above it."""
    cases: list[Label] = []
    for chain in chains:
        if not chain.where and not all(link.reasons for link in chain.links):
            cases = []
        cases = [each for each in cases if not any(each in link.cited for link in chain.links)]
        cases += [chain.label] if chain.where else []
    return tuple(cases)
