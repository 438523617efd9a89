"""The losses of the vocabulary have a value only for a label of 1 or -1."""

from collections.abc import Collection, Iterable, Iterator

from theorems.kernel.binding import body_at, fresh_variable
from theorems.kernel.terms import (
    MINUS_ONE,
    ONE,
    Apply,
    Binder,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
)
from theorems.language.errors import Place
from theorems.language.measure import Measured, combine
from theorems.language.shapes import is_function
from theorems.language.syntax import Call, Syntax, parts
from theorems.language.vocabulary import LOSSES


def has_losses(trees: Iterable[Syntax]) -> bool:
    return any(isinstance(p, Call) and p.name in LOSSES for tree in trees for p in parts(tree))


def labels_in(given: Iterable[Term], fix: Collection[str]) -> frozenset[str]:
    """The constants and functions that a hypothesis plainly makes 1 or -1 throughout."""
    subjects = filter(None, map(_subject, _conjuncts(given)))
    named = (each for each in subjects if isinstance(each, Variable) or is_function(each))
    return frozenset(each.name for each in named if set(each.instances).isdisjoint(fix))


def _conjuncts(conditions: Iterable[Term]) -> Iterator[Term]:
    for condition in conditions:
        match condition:
            case Apply("and", operands):
                yield from _conjuncts(operands)
            case Binder("all", Sort.INSTANCE):
                yield from _conjuncts([body_at(condition, fresh_variable(condition))])
            case _:
                yield condition


def _subject(condition: Term) -> Term | None:
    """The term of which the condition says that it is 1 or -1."""
    match condition:
        case Apply("or", options):
            subjects = set(map(_subject, options))
            return subjects.pop() if len(subjects) == 1 else None
        case Apply("==", (Apply("abs", (y,)) | Apply("**", (y, Number(2))), Number(1))):
            return y
        case Apply("==", (y, Number(1 | -1))):
            return y
    return None


def as_label(label: Measured, known: Collection[str], place: Place) -> Measured:
    """The same number where it is 1 or -1, and one with no value elsewhere."""
    if _is_a_label(label.term, known):
        return label
    options = [combine("==", [label, Measured(each)], place) for each in (ONE, MINUS_ONE)]
    return combine("/", [label, combine("ind", [combine("or", options, place)], place)], place)


def _is_a_label(term: Term, known: Collection[str]) -> bool:
    match term:
        case Variable(name) | Unknown(name):
            return name in known
        case Apply("neg" | "*", operands) | Apply("if", (_, *operands)):
            return all(_is_a_label(each, known) for each in operands)
    return term in (ONE, MINUS_ONE)
