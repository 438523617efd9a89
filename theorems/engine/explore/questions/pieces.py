"""A family of distributions, with its height and the constants for which it is valid."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import sympy

from theorems.engine.explore.climbing.algebra import (
    Algebra,
    Expr,
    NoFormula,
    factors,
    simplified,
    solutions,
)
from theorems.engine.explore.climbing.ascent import Top
from theorems.engine.explore.climbing.generalising import Generalisation
from theorems.engine.explore.members import with_fewer_atoms
from theorems.engine.explore.questions.few_classes import FewClasses
from theorems.engine.explore.questions.regions import Border
from theorems.engine.polarity import has_quantifier
from theorems.engine.rewriting import has_variable_exponent
from theorems.kernel.arithmetic import root_order
from theorems.kernel.conditions import every
from theorems.kernel.definedness import defined
from theorems.kernel.families import Family
from theorems.kernel.names import subterms
from theorems.kernel.terms import FALSE, ZERO, Apply, Term


@dataclass(frozen=True)
class Piece:
    setting: FewClasses
    plain: Family  # For the setting's problem, which has no classes.
    height: Term
    valid: Term
    borders: Sequence[Border]
    is_a_limit: bool  # It breaks a strict inequality, which its neighbours meet.

    @cached_property
    def family(self) -> Family:
        return self.setting.with_classes(self.plain)


def piece_of(
    setting: FewClasses,
    top: Top,
    general: Generalisation,
    constants: Sequence[Term],
    clearance: Expr = 0,
) -> Piece:
    algebra, is_a_limit = general.algebra, general.needs_clearance and clearance == 0
    family = general.family(clearance)
    height = algebra.term(general.formula(top.cell.height, clearance))
    formulas = [*family.constants.values(), *family.weights, height]
    formulas += [each for atom in family.values for each in atom.values()]
    conditions, gaps = [defined(each) for each in formulas], []
    for wall in top.cell.walls:
        gap = simplified(general.formula(wall.term, clearance))
        if is_a_limit and gap == 0:  # The limit may lie where no valid distribution comes near.
            gap = general.near_the_limit(wall.term)
        if gap.free_symbols:
            comparison = Apply(wall.op, algebra.term(gap), ZERO)
            conditions += [defined(comparison), comparison]
            gaps.append(gap)
        elif not (_holds(wall.op, gap) or (is_a_limit and gap == 0)):
            conditions.append(FALSE)
    if any(_is_a_root_or_log(part) for each in formulas for part in subterms(each)):
        # Such a formula was simplified on the assumption that the constants keep their signs.
        signed = [each for each in constants if algebra.symbols[each].is_positive]
        conditions += [Apply(">=", each, ZERO) for each in signed]
        gaps += [algebra.symbols[each] for each in signed]
    for formula in (general.formula(each, clearance) for each in (*top.point, top.cell.height)):
        gaps += [each.args[0] for each in sympy.ordered(formula.atoms(sympy.Pow, sympy.log))]
    if not has_quantifier(*setting.given, setting.subject):
        family = with_fewer_atoms(family)
    borders = [each for gap in gaps for each in borders_of(gap, algebra, constants)]
    return Piece(setting, family, height, every(*conditions), borders, is_a_limit)


def _holds(op: str, gap: Expr) -> bool:
    return bool((gap == 0 and op != ">") or (gap.is_positive and op != "=="))


def _is_a_root_or_log(term: Term) -> bool:
    return term.op in ("sqrt", "log") or root_order(term) > 1 or has_variable_exponent(term)


def borders_of(gap: Expr, algebra: Algebra, constants: Sequence[Term]) -> Iterator[Border]:
    """Where the gap may change its sign, if possible as a value of the first constant there is."""
    for factor in factors(gap):
        present = [each for each in constants if algebra.symbols[each] in factor.free_symbols]
        if not present:
            continue
        parts = sympy.Add.make_args(factor)
        taken = sympy.Add(*(-each for each in parts if each.could_extract_minus_sign()))
        with suppress(NoFormula):
            yield Border(algebra.term(factor + taken), algebra.term(taken))
        anywhere = sympy.Dummy()  # The constant is taken to keep its sign, and its roots need not.
        for root in solutions(factor.subs(algebra.symbols[present[0]], anywhere), anywhere):
            with suppress(NoFormula):
                yield Border(present[0], algebra.term(root))
