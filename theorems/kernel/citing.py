"""What a lemma says once its names are replaced. The trust page argues for it."""

from collections.abc import Collection, Sequence

from theorems.kernel.binding import free_variables, quantified, replace_parts, with_values
from theorems.kernel.definedness import defined
from theorems.kernel.existence import Existing, is_bounded
from theorems.kernel.proof import Citation, Replacement
from theorems.kernel.rejection import require
from theorems.kernel.terms import (
    FALSE,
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
    subterms,
)
from theorems.kernel.writing_out import joined, with_counts


def cited(citation: Citation) -> Term:
    """Where the replacements are defined, the lemma's hypotheses imply its conclusion.

    It holds at all values of its free instances and classes, which are those of the replacements.
    """
    *statements, conclusion = replaced_statements(citation)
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
    """The lemma speaks only of distributions under which its own averages exist."""
    if not averages.finite_is_enough:
        needed = Existing(replaced_statements(citation))
        for average in filter(lambda each: not is_bounded(each), needed.own):
            require(average in averages.own, "a lemma's average is not known to exist")
        for family in needed.families:
            is_known = family in averages.families and family.reached != FALSE
            exists = is_known or is_bounded(family.average)
            require(exists, "a lemma's average is not known to exist")


def replaced_statements(citation: Citation) -> list[Term]:
    """Each is first closed over its own instances and classes, so that nothing is captured."""
    counts = counts_in(citation.lemma.terms)
    for replacement in citation.replacements:
        _require_same_sort(replacement, counts)
    by_shape = {_shape(each.head): each for each in citation.replacements}
    require(len(by_shape) == len(citation.replacements), "a name is replaced twice")
    # A count first gets a name that nothing has, since all the names are replaced at once.
    sizes = {head: body for head, body in citation.replacements if head in counts}
    marks: dict[Term, Term] = {each: Variable(f"#count {i}") for i, each in enumerate(sizes)}
    marked = {marks[count]: size for count, size in sizes.items()}

    def rule(part: Term, operands: Sequence[Term], _: int) -> Term | None:
        if not isinstance(part, _NAMED) or _shape(part) not in by_shape:
            return None
        head, body = by_shape[_shape(part)]
        count = marked.get(part.count or part, part.count)
        require(
            count is None or is_among(body, count), "a class is replaced by one of another count"
        )
        for parameter, operand in zip(head.operands, operands, strict=True):
            _require_fits(with_counts(operand, marked), parameter)
        return with_values(body, dict(zip(head.operands, operands, strict=True)))

    statements = []
    for statement in citation.lemma.terms:
        closed = with_counts(quantified("all", free_variables(statement), statement), marks)
        statements.append(with_counts(replace_parts(closed, rule), marked))
    for part in (part for each in statements for part in subterms(each)):
        lands_inside = isinstance(part, Average) and part.instances
        require(not lands_inside, "a replacement's free instance lands inside an average")
    return statements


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
