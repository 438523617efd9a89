"""The arguments of ``congruence`` in its usual shapes, and a new name for a number."""

from collections.abc import Iterator
from itertools import chain

from theorems.kernel.binding import over
from theorems.kernel.congruence import replaced
from theorems.kernel.proof import Block, BySigns, Choose, Have, Instantiate, Move
from theorems.kernel.terms import Apply, Binder, BoundVariable, Sort, Term, Variable, is_class


def equal_terms(condition: Term, *old_and_new: Term) -> tuple[Term, ...]:
    """The condition keeps its truth when each second term is put in for the one before it."""
    values = dict(zip(old_and_new[::2], old_and_new[1::2], strict=False))
    return condition, replaced(condition, values), *old_and_new


def equal_arguments(a: Term, b: Term) -> tuple[Term, ...]:
    """Two values of one function, at the same instances."""
    pairs = zip(a.operands, b.operands, strict=False)
    return a, b, *chain.from_iterable(p for p in pairs if p[0].sort in (Sort.NUMBER, Sort.CLASS))


def equal_classes(a: Term, b: Term) -> tuple[Term, ...]:
    """Two terms that differ only in classes."""
    return a, b, *chain.from_iterable(dict.fromkeys(_differences(a, b)))


def _differences(a: Term, b: Term) -> Iterator[tuple[Term, Term]]:
    if a != b and is_class(a) and is_class(b) and a.reach == b.reach == 0:
        yield a, b
    elif a != b:
        for pair in zip(a.operands, b.operands, strict=False):
            yield from _differences(*pair)


def naming(name: str, chosen: Variable, number: Term) -> tuple[Move, Move, Move]:
    """Some number equals the given one. The last move, which has the name, says that this does."""
    some = over("any", _ANY, Apply("==", number, _ANY))
    there_is = Instantiate(f"{name}: there is one", some, number)
    choice = Choose(f"{name}: this one", some, chosen)
    proof = Block((), BySigns((name, there_is.name, choice.name)))
    return there_is, choice, Have(name, Apply("==", number, chosen), proof)


def number_named_by(binder: Binder) -> Term | None:
    """The number, if the binder is that of a ``naming``."""
    match binder:
        case Binder("any", Sort.NUMBER, Apply("==", (number, BoundVariable()))) if not number.reach:
            return number
    return None


_ANY = Variable("#any")
