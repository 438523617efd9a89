"""Where a term has a value."""

from theorems.kernel.binding import (
    opened,
    quantified,
)
from theorems.kernel.terms import (
    TRUE,
    Apply,
    Binder,
    Draw,
    Member,
    Operation,
    Sort,
    Term,
    Unknown,
    operation,
)

_TOTAL = Operation((Sort.NUMBER,), Sort.NUMBER, variadic=True)  # What an unknown function is.


def defined(term: Term) -> Term:
    """The condition under which the term has a value; TRUE where that is evident.

    An operation has a value if each operand that it reaches has one, and they lie in its domain.
    An average has one if its integrand does at every instance, and a reduction if its body does at
    every class. So the condition gains free instances and classes, which are not the term's own,
    and it must hold at all of them. A quantifier, too, looks at every value.
    """
    return _defined(term, {*term.instances, *(each.name for each in term.classes)})


def _defined(term: Term, taken: set[str]) -> Term:
    """The same, where ``taken`` holds every free name of the statement around the term."""
    if isinstance(term, Binder):
        variables, body = opened(term, taken)
        need = _defined(body, taken | {each.name for each in variables})
        stays_free = need == TRUE or term.ranges_over is not Sort.NUMBER
        return need if stays_free else quantified("all", variables, need)
    if isinstance(term, Draw):  # Its chances are a goal for the whole claim.
        return _defined(term.at, taken)
    if not isinstance(term, Apply | Unknown | Member):
        return TRUE
    entry = operation(term.op) if isinstance(term, Apply) else _TOTAL
    needs = []
    for position, operand in enumerate(term.operands):
        need = _defined(operand, taken)
        if need == TRUE:
            continue
        reached = entry.reaches(*term.operands[:position]) if position > 0 else None
        needs.append(Apply("implies", reached, need) if reached else need)
    if domain := entry.domain(*term.operands):
        needs.append(domain)
    if not needs:
        return TRUE
    distinct = list(dict.fromkeys(needs))
    return distinct[0] if len(distinct) == 1 else Apply("and", *distinct)
