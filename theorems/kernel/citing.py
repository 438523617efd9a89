"""What a lemma says once its names are replaced. The trust page argues for it."""

from collections.abc import Collection, Sequence

from theorems.kernel.binding import free_variables, quantified, replace_parts, with_values
from theorems.kernel.definedness import defined
from theorems.kernel.existence import Existing
from theorems.kernel.proof import Citation, Replacement
from theorems.kernel.rejection import require
from theorems.kernel.terms import (
    TRUE,
    Apply,
    Average,
    Classifier,
    Entry,
    Function,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
    counts_in,
    is_among,
    is_whole,
)
from theorems.kernel.writing_out import joined, recounted


def cited(citation: Citation) -> Term:
    """Where the replacements are defined, the lemma's hypotheses imply its conclusion.

    It holds at all values of its free instances and classes, which are those of the replacements.
    """
    *statements, conclusion = _replaced(citation.lemma.terms, citation)
    guards = filter(TRUE.__ne__, map(_is_defined, citation.replacements))
    premises = [*guards, *statements[: len(citation.lemma.given)]]
    return Apply("implies", joined("and", premises), conclusion) if premises else conclusion


def require_whole_counts(citation: Citation, counts: Collection[Term]) -> None:
    """The lemma takes for granted that its counts are whole, so each must be one of these."""
    sizes: dict[Term, Term] = dict(citation.replacements)
    for count in counts_in(citation.lemma.terms):
        size = sizes.get(count, count)
        require(size in counts or isinstance(size, Number), "a lemma's count is not the claim's")


def require_existing_averages(citation: Citation, averages: Existing) -> None:
    """The lemma speaks only of distributions under which its own averages exist.

    They are collected before its names are replaced, as a replacement may drop or guard one.
    """
    if not averages.finite_is_enough:
        needs = [each.statement for each in Existing(citation.lemma.terms).occurrences]
        for need in _replaced(needs, citation):
            require(averages.covers(need), "a lemma's average is not known to exist")


def _replaced(statements: Sequence[Term], citation: Citation) -> list[Term]:
    """The statements, with all names replaced in one pass that never looks into a replacement.

    Each is first closed over its own instances and classes, so that nothing is captured.
    """
    counts = counts_in(citation.lemma.terms)
    for replacement in citation.replacements:
        _require_same_sort(replacement, counts)
    by_shape = {_shape(each.head): each for each in citation.replacements}
    require(len(by_shape) == len(citation.replacements), "a name is replaced twice")
    sizes = {head: body for head, body in citation.replacements if head in counts}

    def rule(part: Term, operands: Sequence[Term], _: int) -> Term | None:
        if not isinstance(part, _NAMED) or _shape(part) not in by_shape:
            return recounted(part, operands, sizes)
        head, body = by_shape[_shape(part)]
        fits = part.count is None or is_among(body, sizes.get(part.count, part.count))
        require(fits, "a class is replaced by one of another count")
        for parameter, operand in zip(head.operands, operands, strict=True):
            _require_fits(operand, parameter)
        return with_values(body, dict(zip(head.operands, operands, strict=True)))

    closed = (quantified("all", free_variables(each), each) for each in statements)
    replaced = [replace_parts(each, rule) for each in closed]
    for part in (part for each in replaced for part in each.parts):
        lands_inside = isinstance(part, Average) and part.instances
        require(not lands_inside, "a replacement's free instance lands inside an average")
    return replaced


_NAMED = Variable | Function | Unknown | Classifier | Entry


def _shape(term: Term) -> object:
    """What a name and its head have in common."""
    at_instances = tuple(each.sort is Sort.INSTANCE for each in term.operands)
    return type(term), getattr(term, "name", ""), at_instances


def _require_same_sort(replacement: Replacement, counts: Collection[Term]) -> None:
    """The head is a name at distinct variables, and the body is a whole term of the same sort."""
    head, body = replacement
    is_constant = isinstance(head, Variable) and head.sort is Sort.NUMBER
    is_applied = isinstance(head, Function | Unknown | Classifier | Entry)
    are_names = all(isinstance(each, Variable) for each in head.operands)
    are_distinct = len(set(head.operands)) == len(head.operands)
    require((is_constant or is_applied) and are_names and are_distinct, "a head is not a name")
    require(set(counts_in([body])).isdisjoint(head.operands), "a parameter is used as a count")
    is_of_its_sort = is_among(body, head.count) if head.count else body.sort is Sort.NUMBER
    require(is_of_its_sort and body.reach == 0, "a replacement is of another sort")
    if head in counts:
        is_fixed = isinstance(body, Number) and is_whole(body) and body.value >= 1
        require(is_fixed or isinstance(body, Variable), "a count is replaced by what is not one")


def _require_fits(argument: Term, parameter: Term) -> None:
    """A replacement's class must range over as many as the lemma's does."""
    fits = parameter.count is None or is_among(argument, parameter.count)
    require(fits, "a class is replaced by one of another count")


def _is_defined(replacement: Replacement) -> Term:
    """That the body has a value at all its parameters, for the free variables that it brings."""
    head, body = replacement
    if (condition := defined(body)) == TRUE:
        return TRUE
    brought = set(free_variables(body)) - set(head.operands)
    numbers = [
        each for each in head.operands if isinstance(each, Variable) and each.sort is Sort.NUMBER
    ]
    others = [each for each in free_variables(condition) if each not in brought]
    return quantified("all", [*numbers, *others], condition)
