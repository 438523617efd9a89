"""What terms speak of: their parts, their free names and their counts."""

from collections.abc import Iterable, Iterator, Sequence

from theorems.kernel.terms import Average, Binder, Draw, Number, Sort, Term, Unknown, Variable


def subterms(term: Term, *, enter_averages: bool = True) -> Iterator[Term]:
    """The term and its parts, from left to right."""
    pending = [term]
    while pending:
        part = pending.pop()
        yield part
        if enter_averages or not isinstance(part, Average):
            pending += reversed(part.operands)


def symbols(terms: Sequence[Term]) -> tuple[list[str], list[str]]:
    """The names that a world tabulates, as they first appear: once, and at each atom."""
    constants, functions = dict[str, bool](), dict[str, bool]()
    for term in terms:
        for part in term.parts:
            if isinstance(part.count, Variable):
                constants[part.count.name] = True
            if isinstance(part, Variable) and part.sort is Sort.NUMBER:
                constants[part.name] = True
            elif isinstance(part, Unknown) and part.is_tabulated:
                (functions if part.at else constants)[part.name] = True
    return list(constants), list(functions)


def unknowns(terms: Sequence[Term]) -> dict[str, tuple[Sort, ...]]:
    """What each of the other functions takes, in order of first appearance."""
    parts = (part for term in terms for part in term.parts)
    return {p.name: p.takes for p in parts if isinstance(p, Unknown) and not p.is_tabulated}


def names_in(terms: Iterable[Term]) -> set[str]:
    """Every free name, whatever it stands for."""
    pending, seen = list(terms), set()
    while pending:
        if (part := pending.pop()) not in seen:
            seen.add(part)
            pending += [*part.operands, part.count] if part.count else part.operands
    return {part.name for part in seen if isinstance(part, Variable | Unknown)}


def counts_in(terms: Sequence[Term]) -> list[Term]:
    """The counts of the classes that the terms speak of, in order of first appearance."""
    counts = (part.count for term in terms for part in term.parts)
    return list(dict.fromkeys(count for count in counts if count))


def free_counts(terms: Sequence[Term]) -> list[Variable]:
    """Those that are not fixed numbers."""
    return [count for count in counts_in(terms) if isinstance(count, Variable)]


def has_classes(terms: Sequence[Term]) -> bool:
    """Whether the terms hold a class or a subscript."""
    parts = (part for term in terms for part in term.parts)
    return any(part.count or (isinstance(part, Unknown) and part.subscripts) for part in parts)


def has_samples(terms: Iterable[Term]) -> bool:
    """Whether the terms hold a sample or a draw."""
    return any(is_random(part) for term in terms for part in term.parts)


def is_random(part: Term) -> bool:
    """Whether it is a sample, a binder of one, or a draw."""
    sort = part.ranges_over if isinstance(part, Binder) else part.sort
    return sort is Sort.SAMPLE or isinstance(part, Draw)


def classes_in(terms: Sequence[Term]) -> dict[str, str]:
    """The count of each free class, classifier and sample. A statement's text does not show it."""
    found = {}
    for part in (part for term in terms for part in term.parts):
        match part, part.count:
            case Variable(name) | Unknown(name), Variable(count) | Number(count):
                found[name] = f"samples({count})" if part.sort is Sort.SAMPLE else str(count)
    return found
