"""``in_terms_of`` and ``solve_for``: the constants that an answer is to be written in."""

from collections.abc import Sequence
from typing import Any

from theorems.kernel.names import counts_in, names_in, subterms
from theorems.kernel.terms import Sort, Term, Variable
from theorems.language.declarations import is_from_sympy, listed
from theorems.language.errors import ClaimError, nearest, quote
from theorems.language.names import canonical_name
from theorems.language.shapes import needs_sample_rules

MOST_CONSTANTS = 2


def constants_in(terms: Sequence[Term]) -> list[str]:
    """The names that stand for one number each. A count is among them, and an array is not."""
    parts = [*(part for term in terms for part in subterms(term)), *counts_in(terms)]
    numbers = (each for each in parts if isinstance(each, Variable) and each.sort is Sort.NUMBER)
    return list(dict.fromkeys(each.name for each in numbers))


def read_solve_for(value: Any, terms: Sequence[Term], lets: Sequence[str]) -> str | None:
    names = _read("solve_for", value, terms, lets)
    if len(names) > 1:
        raise ClaimError(
            f"solve_for takes one constant, got {quote(value)}; move the others to in_terms_of"
        )
    return names[0] if names else None


def read_in_terms_of(
    value: Any, terms: Sequence[Term], lets: Sequence[str], solve_for: str | None = None
) -> tuple[str, ...]:
    names = _read("in_terms_of", value, terms, lets)
    if len(names) > MOST_CONSTANTS:
        raise ClaimError(
            f"in_terms_of takes one or two constants, got {quote(value)}; fix the others with a let"
        )
    if solve_for in names:
        raise ClaimError(f"in_terms_of: {solve_for!r} is what is solved for; leave it out")
    return names


def _read(key: str, value: Any, terms: Sequence[Term], lets: Sequence[str]) -> tuple[str, ...]:
    spellings = []
    for entry in listed(value):
        spelt = getattr(entry, "name", None) if is_from_sympy(entry) else entry
        if not isinstance(spelt, str):
            raise TypeError(f'{key} must name a constant, as in {key} = "R", got {quote(entry)}')
        spellings += spelt.split(",")
    return tuple(dict.fromkeys(_constant(key, each.strip(), terms, lets) for each in spellings))


def _constant(key: str, spelt: str, terms: Sequence[Term], lets: Sequence[str]) -> str:
    try:
        name = canonical_name(spelt)
    except ValueError:
        raise ClaimError(
            f"{key}: {quote(spelt)} is not a name; write a constant's name alone"
        ) from None
    constants = constants_in(terms)
    if name in constants:
        return name
    if name in lets:
        problem = "is defined by a let, so it cannot vary"
    elif name in names_in(terms):
        problem = "is not a single number, but a function, an array, an instance or a class"
    else:
        problem = "does not occur"
    remedy = f"did you mean {nearest(name, constants)!r}?" if constants else "there is no constant"
    raise ClaimError(f"{key}: {quote(name)} {problem}; {remedy}")


def refuse_samples(terms: Sequence[Term], question: str) -> None:
    """The searches for a worst case and for a condition know no sample and no product."""
    if needs_sample_rules(terms):
        raise ClaimError(
            f"{question} cannot be sought with samples or prod; state your guess as a claim, and "
            "check that"
        )
