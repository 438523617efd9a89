"""``let`` definitions: reading their heads, and finding which ones a statement uses."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from theorems.language.errors import ClaimError, Place, quote
from theorems.language.parser import ALIASES, parse
from theorems.language.slips import Slip
from theorems.language.syntax import Call, Name, Syntax, names_in, parts


class Head(NamedTuple):
    """The left side of a let."""

    defined: Name
    parameters: tuple[Name, ...]
    subscripts: int = 0  # How many of them, from the first, stand in square brackets.


@dataclass(frozen=True)
class Definition:
    """``name(*parameters) = body``. Parameters in ``by_keyword`` must be passed by name."""

    left: Head
    body: Syntax
    by_keyword: frozenset[str] = frozenset()
    slips: tuple[Slip, ...] = field(default=(), compare=False)  # In its spelling.
    is_draw: bool = False  # If so, it is random, and its one parameter is an instance.

    def __post_init__(self) -> None:
        for part in parts(self.body):
            if isinstance(part, Call) and part.spelt in ALIASES and part.spelt in self.parameters:
                raise part.place.error(f"{part.spelt} reads two ways; rename the parameter")

    @property
    def name(self) -> str:
        return self.left.defined.name

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.left.parameters)

    @property
    def by_position(self) -> list[str]:
        return [name for name in self.parameters if name not in self.by_keyword]

    @property
    def head(self) -> Syntax:
        """The left side as it is called."""
        if not self.parameters:
            return Name(self.name)
        keywords = tuple((name, Name(name)) for name in self.parameters if name in self.by_keyword)
        names, split = tuple(map(Name, self.by_position)), self.left.subscripts
        return Call(self.name, names[split:], keywords, subscripts=names[:split])

    @cached_property
    def idle_parameters(self) -> list[str]:
        used = names_in(self.body)
        return [name for name in self.parameters if name not in used]

    @cached_property
    def uses(self) -> list[str]:
        return [name for name in names_in(self.body) if name not in self.parameters]


def read_head(text: str, key: str = "let") -> Head:
    where = f"{key} {quote(text)}"
    head = as_head(parse(text, where), where)
    if key == "draw" and (len(head.parameters), head.subscripts) != (1, 0):
        raise Place(where).error("a draw comes with each instance; write y(x), with no more to it")
    return head


def as_head(tree: Syntax, where: str) -> Head:
    match tree:
        case Name():
            return Head(tree, ())
        case Call(name, _, ()) if tree.children:
            parameters = tuple(each for each in tree.children if isinstance(each, Name))
            if len(set(parameters)) == len(tree.children):
                defined = Name(name, tree.spelt, place=tree.place)
                return Head(defined, parameters, len(tree.subscripts))
    raise Place(where).error(
        "the left side must be a name, or name(a, b) with distinct names, or name[j, k](x) likewise"
    )


def refuse_cycles(definitions: Mapping[str, Definition]) -> None:
    graph = {name: definition.uses for name, definition in definitions.items()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        cycle = " -> ".join(reversed(error.args[1][-8:]))
        raise ClaimError(f"let: the definitions form a cycle, {cycle}; break it") from None


def used_by(
    trees: Iterable[Syntax], definitions: Mapping[str, Definition]
) -> dict[str, Definition]:
    """The definitions that the formulas reach, in the order in which they were made."""
    pending = [name for tree in trees for name in names_in(tree)]
    reached = set()
    while pending:
        name = pending.pop()
        if name in definitions and name not in reached:
            reached.add(name)
            pending += definitions[name].uses
    return {name: definition for name, definition in definitions.items() if name in reached}
