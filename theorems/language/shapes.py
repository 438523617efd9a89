"""The shapes of an unknown function and of a binder, which searches and printers tell apart."""

from typing import TypeGuard

from theorems.kernel.terms import Average, Binder, Sort, Term, Unknown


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


def is_loop(term: Term) -> TypeGuard[Binder]:
    """Either of the next two."""
    return isinstance(term, Binder) and term.reduction not in ("E", "exists")


def is_over_classes(term: Term) -> TypeGuard[Binder]:
    """A ``sum``, ``max``, ``min``, ``all`` or ``any``."""
    return isinstance(term, Binder) and term.ranges_over is Sort.CLASS


def is_quantifier(term: Term) -> TypeGuard[Binder]:
    """An ``all`` or ``any`` over the reals or the instances."""
    return isinstance(term, Binder) and term.reduction in ("all", "any") and not term.count


def is_over_reals(term: Term) -> TypeGuard[Binder]:
    return is_quantifier(term) and term.ranges_over is Sort.NUMBER


def is_total(term: Term) -> TypeGuard[Binder]:
    """An average, or any reduction over classes."""
    return isinstance(term, Average) or is_over_classes(term)
