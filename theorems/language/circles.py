"""Finds the reasons of a written proof that only repeat what is to be shown."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cache

from theorems.kernel.binding import free_variables, numbered_class, substitute
from theorems.kernel.proof import Label
from theorems.kernel.terms import SIGNS, ZERO, Apply, Term, Variable
from theorems.language.chains import Chain, Link
from theorems.language.claim import PlainClaim

_MIRRORED = {">": "<", ">=": "<="}
_IN_ANY_ORDER = frozenset({"+", "*", "min", "max", "and", "or", "iff", "==", "!="})


def circular_reasons(claim: PlainClaim) -> Iterator[tuple[Link, Label]]:
    """Each side condition that says all that its line or the conclusion says, and is not known.

    Only the order of terms may differ. A reason such as ``(a - b)**2 >= 0`` for
    ``2*a*b <= a**2 + b**2`` is equivalent to its line, and is an honest one.
    """
    if not any(link.side_conditions for link in claim.links):
        return
    statements = {label: each.term for label, each in claim.by_label.items()}
    known = {part for each in (*claim.given, *claim.own_steps) for part in _parts(each.term)}
    for chain in claim.chains:
        here = known | (_parts(statements[chain.label].operands[0]) if chain.where else set())
        for link in chain.links:
            aims = [_said(chain, statements[link.label]), claim.show.term]
            unknown = [parts for aim in aims if (parts := _parts(aim) - here)]
            for label in link.side_conditions:
                assumed = _parts(_said(chain, statements[label]))
                if any(parts <= assumed for parts in unknown):
                    yield link, label
        known |= _parts(statements[chain.label])


def _said(chain: Chain, step: Term) -> Term:
    """The step without the ``where`` of its chain."""
    return step.operands[1] if chain.where else step


def _parts(statement: Term) -> set[Hashable]:
    """Its conjuncts, whatever they call their free instances and classes."""
    return {_shape(with_standard_names(part)) for part in _joined_by("and", [statement])}


def with_standard_names(term: Term) -> Term:
    names: dict[Variable, Term] = {
        each: numbered_class(i, each.count) if each.count else Variable(f"#{i}", each.sort)
        for i, each in enumerate(free_variables(term))
    }
    return substitute(term, names)


def _shape(whole: Term) -> Hashable:
    """Equal for two terms that differ only in the order of operands, or of a comparison's sides."""

    @cache
    def shape(term: Term) -> str:
        match term:
            case Apply(op, (a, b)) if op in _MIRRORED:
                return shape(Apply(_MIRRORED[op], b, a))
            case Apply(op, (Apply("-", (a, b)), zero)) if op in SIGNS and zero == ZERO:
                return shape(Apply(op, a, b))
            case Apply(op, (zero, Apply("-", (a, b)))) if op in SIGNS and zero == ZERO:
                return shape(Apply(op, b, a))
            case Apply(op) if op in _IN_ANY_ORDER:
                return f"{op}({','.join(sorted(map(shape, _joined_by(op, term.operands))))})"
        if not term.op:
            return term.key
        return f"{term.op}{getattr(term, 'reduction', '')}({','.join(map(shape, term.operands))})"

    return shape(whole)


def _joined_by(op: str, terms: Iterable[Term]) -> Iterator[Term]:
    for term in terms:
        yield from _joined_by(op, term.operands) if term.op == op else [term]
