"""The shapes of an unknown function and of a binder, which searches and printers tell apart."""

from collections.abc import Iterable
from typing import TypeGuard

from theorems.kernel.names import is_random
from theorems.kernel.terms import ONE, ZERO, Apply, Average, Binder, Sort, Term, Unknown


def is_tabulated(term: Term) -> TypeGuard[Unknown]:
    """Any of the next three."""
    return isinstance(term, Unknown) and term.is_tabulated


def is_function(term: Term) -> TypeGuard[Unknown]:
    """Such as ``eta(x)``."""
    return isinstance(term, Unknown) and term.takes == (Sort.INSTANCE,) and not term.count


def is_classifier(term: Term) -> TypeGuard[Unknown]:
    """Such as ``h(x)``, where that is a class."""
    return isinstance(term, Unknown) and term.sort is Sort.CLASS


def is_entry(term: Term) -> TypeGuard[Unknown]:
    """Such as ``T[j, k]`` or ``eta[k](x)``."""
    return isinstance(term, Unknown) and term.is_tabulated and bool(term.subscripts)


def has_formula(term: Term) -> TypeGuard[Unknown]:
    """Such as ``phi(v)``, ``s(t, x)`` or ``k(x, x2)``. A witness gives it by formulas."""
    return isinstance(term, Unknown) and not term.is_tabulated


def is_learner(term: Term) -> TypeGuard[Unknown]:
    """Such as ``best(S)`` or ``s(S, x)``."""
    return isinstance(term, Unknown) and Sort.SAMPLE in term.takes


def is_guard(term: Term) -> bool:
    """``1/ind(c) > 0``, which says nothing where it has a value, and has one just where c holds."""
    match term:
        case Apply(">", (Apply("/", (one, Apply("ind"))), zero)):
            return (one, zero) == (ONE, ZERO)
    return False


def is_over_samples(term: Term) -> TypeGuard[Binder]:
    """An average or a quantifier over the samples of one size, or that such an average exists."""
    return isinstance(term, Binder) and term.ranges_over is Sort.SAMPLE


def needs_sample_rules(terms: Iterable[Term]) -> bool:
    """Whether they hold a sample, a draw or a product, none of which the general searches know."""
    return any(is_random(p) or p.op == "prod over" for term in terms for p in term.parts)


def is_loop(term: Term) -> TypeGuard[Binder]:
    """Either of the next two, or a quantifier over samples."""
    return isinstance(term, Binder) and term.reduction not in ("E", "exists", "chance", "choice")


def is_over_classes(term: Term) -> TypeGuard[Binder]:
    """A ``sum``, ``prod``, ``max``, ``min``, ``all`` or ``any``."""
    return isinstance(term, Binder) and term.ranges_over is Sort.CLASS


def is_an_extreme(term: Term) -> TypeGuard[Binder]:
    """A ``max`` or a ``min`` over classes."""
    return term.op in ("max over", "min over")


def is_quantifier(term: Term) -> TypeGuard[Binder]:
    """An ``all`` or ``any`` over the reals or the instances."""
    return isinstance(term, Binder) and term.reduction in ("all", "any") and not term.count


def is_over_reals(term: Term) -> TypeGuard[Binder]:
    return is_quantifier(term) and term.ranges_over is Sort.NUMBER


def is_total(term: Term) -> TypeGuard[Binder]:
    """An average, or any reduction over classes."""
    return isinstance(term, Average) or is_over_classes(term)
