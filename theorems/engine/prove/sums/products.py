"""Multiplies inequalities between the factors of a total, and sums the product."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple

from theorems.engine.prove.sums.bounds import Bounds, Margin, margin_at
from theorems.engine.prove.sums.forms import renamed
from theorems.engine.prove.sums.overlaps import add_overlaps
from theorems.engine.prove.sums.scope import Scope
from theorems.engine.rewriting import times
from theorems.kernel.binding import body_at, can_stand_for, is_free_in, over, substitute, total
from theorems.kernel.normal_form import Group
from theorems.kernel.proof import Block
from theorems.kernel.terms import ONE, Apply, Number, Term, Variable

MOST_GROUPS = 24
MOST_PRODUCTS = 36  # For one total.
MOST_LEFT_OUT = 3


class Summed(NamedTuple):
    """The total of a product of margins."""

    over: Sequence[Variable]
    margins: Sequence[Margin]

    @property
    def body(self) -> Term:
        return times(*(margin.term for margin in self.margins))


def close_by_signs(scope: Scope) -> Block | None:
    """A total has the sign of its terms, and so is at least any few of them."""
    scope.ground()
    bounds, found = Bounds(scope, Scope.close), []
    for group in [*_groups(scope), *_hidden_groups(scope)]:
        signs = _signs(group.factors, bounds)
        found.append([] if signs is None else list(_leaving_out(scope, group, signs, 2)))
    _add(scope, [*found, list(_means(scope))])
    return scope.close()


def close_by_products(scope: Scope) -> Block | None:
    """Also with each factor held against its other bounds, and with squares."""
    scope.ground()
    bounds, groups, found = Bounds(scope, close_by_signs), _groups(scope), []
    for group in groups:
        _name_least_terms(scope, group, bounds)
    every = [*groups, *_hidden_groups(scope)]
    for group in every:
        signs = _signs(group.factors, bounds)
        summed = [] if signs is None else list(_leaving_out(scope, group, signs, 2))
        choices = map(bounds.margins if group in groups else bounds.stated, group.factors)
        for margins in islice(product(*choices), MOST_PRODUCTS):
            summed += _leaving_out(scope, group, margins, 1)
        summed += [*_squares(group, bounds), *_cauchy_schwarz(scope, group, every, bounds)]
        found.append(summed)
    _add(scope, [*found, list(_means(scope)), list(_hypotheses(scope))])
    add_overlaps(scope)
    if block := scope.close():
        return block
    strictly = list(_least_margins(scope))  # Last, as it brings in more classes.
    _add(scope, [strictly])
    return scope.close() if strictly else None


def _opened(scope: Scope, groups: Sequence[Group]) -> list[Group]:
    return [renamed(g, scope.opened(v.count for v in g.bound)) for g in groups[:MOST_GROUPS]]


def _groups(scope: Scope) -> list[Group]:
    """The totals in the facts."""
    totals = scope.forms.totals(*scope.terms)
    return _opened(scope, [scope.forms.groups[t] for t in totals if t in scope.reducer.final])


def _hidden_groups(scope: Scope) -> list[Group]:
    """The totals as they were written, and those whose values the equations give."""
    places = scope.places()
    groups = [
        Group(bound, tuple(substitute(factor, values) for factor in factors))
        for rule, (bound, factors), _ in scope.reducer.equations
        if bound
        for values in scope.placements(rule.variables, places)
    ]
    return _opened(scope, [*map(scope.as_written, scope.written_totals()), *groups])


def _signs(factors: Sequence[Term], bounds: Bounds) -> list[Margin] | None:
    """Margins whose product is that of the factors, or minus it."""
    margins = []
    for factor, how_often in Counter(factors).items():
        if sign := bounds.sign(factor):
            margins += [sign] * how_often
        elif how_often % 2 == 0:
            margins += [Margin(factor * factor)] * (how_often // 2)
        else:
            return None
    return margins


def _leaving_out(
    scope: Scope, group: Group, margins: Sequence[Margin], most: int
) -> Iterator[Summed]:
    """The whole total, and the total without the terms of up to ``most`` classes of the facts."""
    yield Summed(group.bound, margins)
    match group.bound:
        case (variable,) if variable.count:
            present = set(scope.forms.variables(*scope.terms))
            classes = [
                place
                for place in scope.places()
                if can_stand_for(place, variable)
                and present.intersection(
                    part
                    for part in scope.forms.variables(
                        *(substitute(f, {variable: place}) for f in group.factors)
                    )
                    if part.operands
                )
            ][:MOST_LEFT_OUT]
            for size in range(1, most + 1):
                for chosen in combinations(classes, size):
                    yield Summed(group.bound, [*margins, *(_differ(variable, c) for c in chosen)])
        case (first, second) if first.count and first.count == second.count:
            yield Summed(group.bound, [*margins, _differ(first, second)])


def _differ(a: Term, b: Term) -> Margin:
    return Margin(Apply("ind", Apply("!=", a, b)))


def _name_least_terms(scope: Scope, group: Group, bounds: Bounds) -> None:
    """A positive factor has a positive minimum, which bounds it better than zero does."""
    signs = _signs(group.factors, bounds) or []
    if len(group.bound) == 1 and group.bound[0].count and not all(each.strict for each in signs):
        for factor in group.factors:
            if (sign := bounds.sign(factor)) and sign.strict:
                scope.pick(over("min", group.bound[0], factor))


def _squares(group: Group, bounds: Bounds) -> Iterator[Summed]:
    """Twice a product is at most the sum of the squares."""
    for u, v in combinations(dict.fromkeys(group.factors), 2):
        rest = list(group.factors)
        rest.remove(u)
        rest.remove(v)
        if (weights := _signs(rest, bounds)) is not None:
            for root in (u - v, u + v):
                yield Summed(group.bound, [*weights, Margin(root * root)])


def _as_square(group: Group) -> tuple[Term, list[Term]]:
    """The root of the factors that come in pairs, and the others."""
    counted = Counter(group.factors).items()
    root = times(*(factor for factor, how_often in counted for _ in range(how_often // 2)))
    return root, [factor for factor, how_often in counted if how_often % 2]


def _cauchy_schwarz(
    scope: Scope, group: Group, groups: Sequence[Group], bounds: Bounds
) -> Iterator[Summed]:
    """For a weighted total of squares, against 1 and against each other one with its weights."""
    u, rest = _as_square(group)
    if u == ONE or _signs(rest, bounds) is None:
        return
    both = scope.opened(variable.count for variable in group.bound * 2)
    twins: dict[Variable, Term] = dict(zip(group.bound, both[len(group.bound) :], strict=True))
    weights = _signs([*rest, *(substitute(factor, twins) for factor in rest)], bounds)
    earlier = (_as_square(g) for g in groups[: groups.index(group)] if g.bound == group.bound)
    for v in dict.fromkeys([ONE, *(root for root, its_rest in earlier if its_rest == rest)]):
        root = times(u, substitute(v, twins)) - times(substitute(u, twins), v)
        if weights is not None:
            yield Summed(both, [*weights, Margin(root * root)])


def _means(scope: Scope) -> Iterator[Summed]:
    """A maximum is at least the mean, and a minimum at most."""
    for extreme in scope.forms.extremes(*scope.terms):
        (variable,) = scope.opened([extreme.count])
        gap = extreme - body_at(extreme, variable)
        bound = scope.writer.axiom("extreme", extreme, variable)
        yield Summed(
            [variable], [Margin(gap if extreme.reduction == "max" else -gap, False, (bound,))]
        )


def _hypotheses(scope: Scope) -> Iterator[Summed]:
    """Each inequality among the rules, summed over one variable, all, or its instances."""
    places = scope.places()
    for rule in [each for each in scope.rules if each.inequality]:
        instances = tuple(each for each in rule.variables if not each.count)
        choices = (rule.variables, instances, *((each,) for each in rule.variables))
        for summed in dict.fromkeys(filter(None, choices)):
            if not (scope.forms.enter_averages or all(each.count for each in summed)):
                continue
            opened = scope.opened(each.count for each in summed)
            others = [each for each in rule.variables if each not in summed]
            for placed in scope.placements(others, places):
                values = placed | dict(zip(summed, opened, strict=True))
                yield Summed(opened, [margin_at(rule, values)])


def _least_margins(scope: Scope) -> Iterator[Summed]:
    """A strict inequality for all other classes holds by some least margin, which is positive."""
    places = scope.places()
    for rule in list(scope.rules):
        if not rule.inequality or not rule.inequality.strict or rule.inequality.applies == ONE:
            continue
        classes = [
            each
            for each in rule.variables
            if is_free_in(each, rule.inequality.applies) and each.count
        ]
        if not classes:
            continue
        last, others = classes[-1], [each for each in rule.variables if each != classes[-1]]
        (variable,) = scope.opened([last.count])
        for placed in islice(scope.placements(others, places), MOST_LEFT_OUT):
            values = placed | {last: variable}
            margin, applies = (
                substitute(each, values)
                for each in (rule.inequality.margin, rule.inequality.applies)
            )
            least = over("min", variable, applies * margin + ONE - applies)
            scope.pick(least)
            bound = scope.writer.axiom("extreme", least, variable)
            yield Summed([variable], [Margin(applies * (margin - least), False, (bound,))])


def _add(scope: Scope, by_origin: Sequence[Sequence[Summed]]) -> None:
    """Add those that speak only of totals which the facts have, or which two origins share."""
    known = set(scope.forms.totals(*scope.terms))
    candidates: dict[tuple[Term, str], Summed] = {}
    origins: Counter[Term] = Counter()
    for summed in by_origin:
        values = [scope.reducer.term(total(each.over, each.body)).term for each in summed]
        origins.update(scope.forms.totals(*values))
        for each, value in zip(summed, values, strict=True):
            candidates.setdefault(
                (value, ">" if all(m.strict for m in each.margins) else ">="), each
            )
    for (value, op), each in candidates.items():
        is_idle = isinstance(value, Number) and value.value > 0
        if not is_idle and all(t in known or origins[t] > 1 for t in scope.forms.totals(value)):
            premises = (lemma for margin in each.margins for lemma in margin.premises)
            scope.add(scope.writer.termwise(each.over, each.body, op, *premises))
