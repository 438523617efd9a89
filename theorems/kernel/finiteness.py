"""Richter's theorem: when a claim that holds on finite distributions holds on all."""

from collections.abc import Iterable

from theorems.kernel.terms import Apply, Average, Binder, Number, Sort, Term, Unknown

# Each of these is a polynomial in its operands, where a condition counts as 1 or 0.
_POLYNOMIAL = frozenset({"+", "-", "*", "neg", "if", "ind", "not", "and", "or", "implies", "iff"})


def finite_is_enough(statements: Iterable[Term]) -> bool:
    """Whether the averages come down to finitely many, each over one instance."""
    averages = (part for each in statements for part in each.parts if isinstance(part, Average))
    return all(_stands_alone(each) and _separates(each.body) for each in averages)


def _stands_alone(average: Average) -> bool:
    """Whether it depends on no outer instance, and on no quantified number."""
    return not average.instances and all(sort is Sort.CLASS for _, sort, _ in average.dangling)


def _is_of_one_instance(term: Term) -> bool:
    """For a part of an integrand."""
    return sum(sort is Sort.INSTANCE for _, sort, _ in term.dangling) <= 1


def _separates(term: Term) -> bool:
    """Whether the term is a sum of products of functions of one instance each."""
    if _is_of_one_instance(term):
        return True
    match term:
        case Unknown(_, operands) if term.is_tabulated:  # There are finitely many entries.
            return all(map(_is_of_one_instance, operands))
        case Apply("==" | "!=", sides) if all(side.sort is Sort.CLASS for side in sides):
            return all(map(_is_of_one_instance, sides))
        case Binder("sum", _, body):
            return _separates(body)
        case Apply("/", (above, below)):
            return _separates(above) and _is_of_one_instance(below)
        case Apply("**", (base, Number(n))):
            return n.denominator == 1 and n >= 0 and _separates(base)
    return term.op in _POLYNOMIAL and all(map(_separates, term.operands))
