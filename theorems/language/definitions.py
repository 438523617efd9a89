"""``let`` definitions: reading their heads, and finding which ones a statement uses."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from theorems.kernel.terms import Term, operands
from theorems.language.errors import ClaimError, Place, quote
from theorems.language.parser import parse


@dataclass(frozen=True)
class Definition:
    """``name(*parameters) = body``. Parameters in ``by_keyword`` must be passed by name."""

    name: str
    parameters: tuple[str, ...]
    body: Term
    by_keyword: frozenset[str] = frozenset()

    @property
    def head(self) -> Term:
        """The left side, as a written term."""
        if not self.parameters:
            return ("const", self.name)
        positional = tuple(("const", p) for p in self.parameters if p not in self.by_keyword)
        named = tuple((p, ("const", p)) for p in self.parameters if p in self.by_keyword)
        return ("call", self.name, positional, named)

    @property
    def uses(self) -> list[str]:
        return [name for name in names_in(self.body) if name not in self.parameters]


def define(head: str, body: Term, by_keyword: Iterable[str] = ()) -> Definition:
    where = f"let {quote(head)}"
    match parse(head, where):
        case ("const", name):
            return Definition(name, (), body)
        case ("call", name, arguments, ()) if arguments and all(a[0] == "const" for a in arguments):
            parameters = tuple(argument[1] for argument in arguments)
            if len(set(parameters)) == len(parameters):
                return Definition(name, parameters, body, frozenset(by_keyword))
    raise Place(where).error("the left side must be a name, or name(a, b) with distinct names")


def written_parts(written: Term) -> Iterator[Term]:
    """Every part of a written term. A part that stands in several places is visited once."""
    pending, seen = [written], set()
    while pending:
        if id(part := pending.pop()) not in seen:
            seen.add(id(part))
            yield part
            pending += reversed(_children(part))


def has_more_parts(written: Term, limit: int) -> bool:
    """Whether the term has over ``limit`` parts, each counted wherever it stands."""
    pending = [written]
    while pending and (limit := limit - 1) >= 0:
        pending += _children(pending.pop())
    return bool(pending)


def _children(part: Term) -> Sequence[Term]:
    return [*part[2], *dict(part[3]).values()] if part[0] == "call" else operands(part)


def names_in(written: Term) -> list[str]:
    return list({part[1]: None for part in written_parts(written) if part[0] in ("const", "call")})


def refuse_cycles(definitions: Mapping[str, Definition]) -> None:
    graph = {name: definition.uses for name, definition in definitions.items()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        cycle = " -> ".join(reversed(error.args[1][-8:]))
        raise ClaimError(f"let: the definitions form a cycle, {cycle}; break it") from None


def used_by(
    written: Iterable[Term], definitions: Mapping[str, Definition]
) -> dict[str, Definition]:
    """The definitions that the terms reach, in the order in which they were made."""
    pending, reached = [name for term in written for name in names_in(term)], set()
    while pending:
        if (name := pending.pop()) in definitions and name not in reached:
            reached.add(name)
            pending += definitions[name].uses
    return {name: definition for name, definition in definitions.items() if name in reached}
