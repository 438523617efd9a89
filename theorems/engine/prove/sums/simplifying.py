"""Rewrites the body of a total where its cases can be told apart, or its quotients cancel."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from theorems.derived.liftings import termwise
from theorems.engine.polynomials import Field
from theorems.engine.prove.facts import facts_of
from theorems.engine.prove.sums.bounds import shown
from theorems.engine.prove.sums.forms import Forms
from theorems.engine.prove.sums.scope import Scope
from theorems.engine.prove.sums.summing import close_by_signs
from theorems.engine.prove.sums.writer import stated
from theorems.engine.rewriting import basic_parts, rewrite
from theorems.kernel.algebra import TooLargeToExpand
from theorems.kernel.binding import is_free_in, total
from theorems.kernel.logic import negation
from theorems.kernel.names import subterms
from theorems.kernel.terms import MINUS_ONE, ONE, SIGNS, ZERO, Apply, Number, Sort, Term, Variable

# Gives an equal body, at these variables. It may tell the scope why the two are equal.
Change = Callable[[Scope, Term, Sequence[Variable]], Term]


def simplified(scope: Scope, term: Term) -> Term:
    """The term with simpler totals. The scope learns that they are equal to the old ones."""

    def simpler(inner: Scope, body: Term, variables: Sequence[Variable]) -> Term:
        return _decided(inner, _cancelled(body, variables))

    return _within_totals(scope, term, ("abs", "max", "min", "/"), simpler)


def relate_indicators(scope: Scope) -> bool:
    """Tell the scope that the cases below, at and above zero add up. False if there are none."""

    def standard(inner: Scope, body: Term, _: Sequence[Variable]) -> Term:
        return rewrite(body, lambda part: _standard_indicator(inner.forms, part))

    totals = scope.forms.totals(*scope.terms)
    return totals != [_within_totals(scope, each, ("ind", "sign"), standard) for each in totals]


def _within_totals(scope: Scope, term: Term, ops: Collection[str], change: Change) -> Term:
    """The term with the body changed in each total that holds one of the operations."""

    def changed(whole: Term) -> Term | None:
        if not scope.forms.is_total(whole):
            return None
        if not any(part.op in ops for part in subterms(whole)):
            return whole
        (variables, (body,)), inner = scope.as_written(whole), scope.inner(without_totals=True)
        new = _within_totals(inner, change(inner, body, variables), ops, change)
        if new == body:
            return whole
        name = scope.writer.name("total")
        inner.assume(facts_of(name, negation(Apply("==", body - new, ZERO))))
        if (proof := inner.close()) is None:
            return whole
        move = termwise(name, variables, body - new, "==", proof)
        scope.add(stated(move, Apply("==", total(variables, body - new), ZERO)))
        return total(variables, new)

    return rewrite(term, changed)


def _standard_indicator(forms: Forms, term: Term) -> Term | None:
    """In terms of ``ind(d < 0)`` and ``ind(0 < d)``, with one d for all its multiples."""
    match term:
        case Apply("sign", (difference,)):
            values = {-1: MINUS_ONE, 0: ZERO, 1: ONE}
        case Apply("ind", (Apply(op, (a, b)),)) if op in SIGNS and Sort.CLASS not in (
            a.sort,
            b.sort,
        ):
            difference, values = (
                a - b,
                {sign: Number(int(sign in SIGNS[op])) for sign in (-1, 0, 1)},
            )
        case _:
            return None
    form = dict(sorted(forms.of(difference).items(), key=repr))
    if not form or forms.totals(difference):
        return None
    leading = next(iter(form.values()))
    d = forms.term({groups: coefficient / leading for groups, coefficient in form.items()})
    below, above = Apply("ind", Apply("<", d, ZERO)), Apply("ind", Apply("<", ZERO, d))
    if leading < 0:
        below, above = above, below
    standard = values[0] + (values[-1] - values[0]) * below + (values[1] - values[0]) * above
    return term if forms.of(standard) == forms.of(term) else standard


def _cancelled(body: Term, variables: Sequence[Variable]) -> Term:
    """The body in lowest terms, if then no divisor depends on the variables."""

    def varies(term: Term) -> bool:
        return any(is_free_in(variable, term) for variable in variables)

    if any(part.op == "/" and varies(part.operands[1]) for part in basic_parts([body])):
        with suppress(ZeroDivisionError, TooLargeToExpand):
            field = Field(body)
            above, below = map(field.term, field.ratio(body))
            if not varies(below):
                return above if below == ONE else above / below
    return body


def _decided(scope: Scope, term: Term) -> Term:
    """The term with each ``abs``, ``max`` and ``min`` replaced by the side that it always takes."""

    def side(part: Term) -> Term | None:
        if part.op not in ("abs", "max", "min"):
            return None
        if (equation := _class_equation(part)) is not None:
            cases = (_decided(scope, _knowing(part, equation, holds)) for holds in (True, False))
            return Apply("if", equation, *cases)
        a, *second = (_decided(scope, operand) for operand in part.operands)
        b = second[0] if second else -a
        for taken, other in ((a, b), (b, a)):
            wins = Apply("<=" if part.op == "min" else ">=", taken, other)
            if lemma := shown(scope, wins, close_by_signs):
                scope.add(lemma)
                return taken
        if part.op == "abs" and scope.forms.totals(a):  # Now the inner sum can be swapped outwards.
            return Apply("sign", a) * a
        return part.with_operands([a, *second])

    return rewrite(term, side)


def _class_equation(term: Term) -> Term | None:
    for part in basic_parts([term]):
        if part.op in ("==", "!=") and any(side.sort is Sort.CLASS for side in part.operands):
            return Apply("==", *part.operands)
    return None


def _knowing(term: Term, equation: Term, holds: bool) -> Term:
    """The term where the two classes are equal, or else where they differ."""
    truths: dict[Term, Term] = {
        equation: Apply("and" if holds else "or"),
        Apply("!=", *equation.operands): Apply("or" if holds else "and"),
    }
    return rewrite(term, truths.get)
