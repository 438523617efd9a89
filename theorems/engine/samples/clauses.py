"""Clausal form, and first-order matching."""

from collections.abc import Collection, Iterator, Sequence

from theorems.engine.polarity import all_of
from theorems.engine.samples.shown import Book, Shown, Values
from theorems.kernel.binding import can_stand_for
from theorems.kernel.logic import joined_by_and
from theorems.kernel.proof import Move
from theorems.kernel.terms import TRUE, Apply, Binder, Sort, Term, Variable
from theorems.language.shapes import is_guard


def clauses(book: Book, shown: Shown, avoiding: Sequence[Term] = ()) -> Iterator[Shown]:
    """Its parts, with no ``and`` and no ``all`` at the top of each or behind its ``implies``."""

    def split(
        term: Term, guards: tuple[Term, ...], moves: tuple[Move, ...], opened: tuple[Term, ...]
    ) -> Iterator[Shown]:
        match term:
            case Apply("and", parts):
                for part in parts:
                    yield from split(part, guards, moves, opened)
            case Apply("implies", (guard, then)):
                yield from split(then, (*guards, *joined_by_and(guard)), moves, opened)
            case Binder("all", over) if over is not Sort.NUMBER:
                (at,), body = book.opened(term, [shown.body, *shown.assumed, *avoiding, *opened])
                yield from split(body, guards, (*moves, book.instance_of(term, at)), (*opened, at))
            case _ if not is_guard(term):
                body = implying(guards, term)
                yield shown if body == shown.body else book.by_logic(body, [shown], *moves)

    return split(shown.body, (), (), ())


def implying(guards: Sequence[Term], term: Term) -> Term:
    guards = [each for each in dict.fromkeys(guards) if each != TRUE]
    return Apply("implies", all_of(guards), term) if guards else term


def guards_of(clause: Term) -> tuple[list[Term], Term]:
    """Undoes ``implying``."""
    if clause.op != "implies":
        return [], clause
    return list(joined_by_and(clause.operands[0])), clause.operands[1]


def matched(pattern: Term, term: Term, variables: Collection[Variable]) -> Values | None:
    """Values for some of the variables that make the pattern the term."""
    values: dict[Variable, Term] = {}

    def match(part: Term, other: Term) -> bool:
        if isinstance(part, Variable) and part in variables:
            return can_stand_for(other, part) and values.setdefault(part, other) == other
        if not (part.instances or part.classes):
            return part == other
        is_alike = type(part) is type(other) and _top(part) == _top(other)
        return is_alike and all(map(match, part.operands, other.operands))

    return values if match(pattern, term) else None


def _top(term: Term) -> tuple[object, ...]:
    kind = (term.sort, term.count, term.binds, getattr(term, "ranges_over", None))
    return term.op, getattr(term, "name", ""), len(term.operands), *kind


def instance_for(body: Term, among: Sequence[Shown]) -> Shown | None:
    """One of these, at values that give it this body."""
    for shown in among:
        if (values := matched(shown.body, body, shown.variables)) is not None:
            return shown.at(values)
    return None
