"""Equals may stand for each other."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache

from theorems.kernel.rejection import require
from theorems.kernel.terms import Apply, Number, Sort, Term, folded, unfold


def congruence(arguments: Sequence[Term]) -> Term:
    """The first two are equal, if they differ only in the pairs that follow and those are equal."""
    require(arguments and len(arguments) % 2 == 0, "an axiom's terms do not come in pairs")
    (a, b), *pairs = zip(arguments[::2], arguments[1::2], strict=True)
    equal = Apply("and", *(Apply("==", *pair) for pair in pairs))
    is_alike = _are_alike(a, b, pairs) or replaced(a, dict(pairs)) == b
    require(is_alike, "two terms differ in more than the pairs")
    return Apply("implies", equal, Apply("iff" if a.sort is Sort.CONDITION else "==", a, b))


def _are_alike(a: Term, b: Term, pairs: Collection[tuple[Term, Term]]) -> bool:
    """A fixed exponent means something else than a variable one, so they are never alike."""
    if a == b or (a, b) in pairs:
        return True
    if type(a) is not type(b) or not a.operands or len(a.operands) != len(b.operands):
        return False
    if a.op == "**" and isinstance(a.operands[1], Number) != isinstance(b.operands[1], Number):
        return False
    parts = zip(a.operands, b.operands, strict=True)
    return all(_are_alike(*pair, pairs) for pair in parts) and a.with_operands(b.operands) == b


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """The term in basic operations, with these values put in outside every binder.

    An exponent stays as it is, since a fixed one means something else than a variable one.
    """

    @cache
    def visit(part: Term) -> Term:
        if part in values:
            return values[part]
        if not isinstance(part, Apply):
            return part
        if (definition := unfold(part)) is not part:
            return visit(definition)
        if part.op == "**":
            return visit(part.operands[0]) ** part.operands[1]
        return folded(part.op, *map(visit, part.operands))

    return visit(term)
