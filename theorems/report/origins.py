"""Where each quantified statement of a proof comes from, and the values that have been put in."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from theorems.kernel.binding import body_at, rename, substitute
from theorems.kernel.proof import Support
from theorems.kernel.quantifier_rules import support
from theorems.kernel.terms import Binder, Sort, Term, Variable
from theorems.language.claim import Problem
from theorems.language.shapes import is_loop
from theorems.language.syntax import Call, Name, Reduction, Syntax, parts
from theorems.report.lines import EQUALS, Phrase, Piece, joined
from theorems.report.written import is_property, named_parts

MOST_PLACES = 6  # At which one statement is shown to be used.
Fold = Callable[[Term], Syntax]


class Origin(NamedTuple):
    """A statement that the reader has seen, from which some quantifiers have been taken off."""

    source: Piece
    variables: tuple[str, ...] = ()  # As the claim names them, where it does.
    values: tuple[Term, ...] = ()
    line_lies: str = ""  # For a supporting line: "below" or "above".

    def placed(self, at: Mapping[str, str], classes: Mapping[Variable, Term]) -> "Origin":
        """The same at other instances and classes."""
        return self._replace(values=tuple(substitute(rename(v, at), classes) for v in self.values))

    def leads_to(self, other: "Origin") -> bool:
        """Whether the other has the same values put in, and more."""
        n = len(self.values)
        return self.source == other.source and self.values == other.values[:n] != other.values


class Origins:
    def __init__(self, problem: Problem) -> None:
        self._origins: dict[Term, Origin] = {}
        self._as_written: dict[Term, Origin] = {}
        for part, term in named_parts(problem, [each.written for each in problem.statements]):
            if isinstance(part, Reduction):
                self._as_written.setdefault(_key(term), Origin(part, _variables(part)))
            elif is_property(problem, part, term):
                # It is cited by its own name, wherever it stands.
                self._origins.setdefault(_key(term), Origin(part))

    def come_from(self, statement: Term, source: Piece) -> None:
        for quantifier in map(_key, _outermost(statement)):
            written = self._as_written.get(quantifier, Origin(source))
            self._origins.setdefault(quantifier, written._replace(source=source))

    def of(self, quantifier: Term) -> Origin | None:
        return self._origins.get(_key(quantifier)) or self._as_written.get(_key(quantifier))

    def add_lines(self, move: Support) -> None:
        condition, lines = support(move, ()).operands
        origin = self.of(condition) or Origin("convexity" if move.convex else "concavity")
        lies = "below" if move.convex else "above"
        self._origins[_key(lines)] = Origin(origin.source, line_lies=lies)

    def put_in(self, quantifier: Binder, value: Term, unnamed: Callable[[], Piece]) -> Origin:
        """The origin of the quantifier's body at this value, and of the quantifiers in that."""
        origin = self.of(quantifier) or Origin(unnamed())
        origin = origin._replace(values=(*origin.values, value))
        for inner in _outermost(body_at(quantifier, value)):
            known = self._origins.get(_key(inner))
            if known is None or known.values:
                self._origins[_key(inner)] = origin
        return origin


def citations(origins: Iterable[Origin], fold: Fold) -> Phrase:
    """Each source once, with the values at which it is used."""
    by_source: dict[Piece, list[Origin]] = {}
    for origin in dict.fromkeys(origins):
        by_source.setdefault(origin.source, []).append(origin)
    phrases = []
    for source, uses in by_source.items():
        whole = [use for use in uses if use.values and not any(map(use.leads_to, uses))]
        places = joined(
            ([" at ", *_place(use, fold)] for use in whole[:MOST_PLACES] if not use.line_lies),
            " and",
        )
        if len(whole) > MOST_PLACES:
            places.append(f" and at {len(whole) - MOST_PLACES} more")
        if source:
            phrases.append(
                [source, *places, *_lines([use for use in whole if use.line_lies], fold)]
            )
    return joined(phrases)


def _place(use: Origin, fold: Fold) -> Phrase:
    values = [fold(value) for value in use.values]
    names = [Name(name) for name in use.variables[: len(values)]]
    if len(names) == len(values) and names != values:
        return [*_tuple(names), EQUALS, *_tuple(values)]
    if isinstance(use.source, Call) and use.source.name in ("convex", "concave") and values[2:]:
        return [*_tuple(values[:2]), " with weight ", values[2]]
    return _tuple(values)


def _tuple(formulas: Iterable[Syntax]) -> Phrase:
    phrase = joined([each] for each in formulas)
    return phrase if len(phrase) == 1 else ["(", *phrase, ")"]


def _lines(uses: list[Origin], fold: Fold) -> Phrase:
    if not uses:
        return []
    source, points = uses[0].source, dict.fromkeys(use.values[0] for use in uses)
    graph = source.arguments[0] if isinstance(source, Call) else "the graph"
    line, lies = ("line", "lies") if len(points) == 1 else ("lines", "lie")
    at = joined(([fold(point)] for point in points), " and ")
    return [f", as the {line} at ", *at, f" {lies} {uses[0].line_lies} ", graph]


def _key(term: Term) -> Term:
    """A hypothesis is used at other instances than those that it was written with."""
    return rename(term, {name: f"#{i}" for i, name in enumerate(term.instances)})


def _outermost(term: Term) -> Iterator[Term]:
    if is_loop(term) and term.sort is Sort.CONDITION:
        yield term
    elif not term.binds:
        for operand in term.operands:
            yield from _outermost(operand)


def _variables(written: Syntax) -> tuple[str, ...]:
    """Those of its loops, as long as each quantifier has only one other directly inside it."""
    names: list[str] = []
    while isinstance(written, Reduction):
        names += [loop.variable.name for loop in written.loops]
        inside = [
            part
            for part in parts(written.body)
            if isinstance(part, Reduction) and part.name in ("all", "any")
        ]
        if not inside or not set(inside) <= set(parts(inside[0])):
            break
        written = inside[0]
    return tuple(names)
