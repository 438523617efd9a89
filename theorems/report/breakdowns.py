"""The averages over samples or draws in some formulas, each taken apart into its summands."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from math import prod
from typing import Any, NamedTuple

from theorems.kernel.binding import free_variables, instance
from theorems.kernel.draws import draws_at
from theorems.kernel.evaluate import MOST_PLACEMENTS, At, Undefined
from theorems.kernel.names import symbols
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import SIGNS, Draw, Sort, Term, Unknown, Variable
from theorems.language.claim import Problem
from theorems.language.entry_names import array_of
from theorems.language.exact import Exact, tidy
from theorems.language.printer import text
from theorems.language.syntax import Call, Name, Operator, Reduction, Syntax
from theorems.plain import Breakdown, Outcome, Sample, Summand
from theorems.report.drawn import DrawnWorld, has_draws
from theorems.report.written import Found, found_in, meaning, spelling, valued, within

WORDS = ("E", "P", "Var")
MOST_PLACES = 12  # For an average in a loop over classes or instances.
MOST_PARTS = 6


class Averaged(NamedTuple):
    """What an average is written with. The ``problem`` reads its body and its conditions."""

    word: str
    body: Syntax
    conditions: tuple[Syntax, ...]
    problem: Problem
    variables: list[Variable]


class Table(NamedTuple):
    """A breakdown, with the formulas that it was made from."""

    written: Syntax
    term: Term
    averaged: Averaged
    parts: list[Syntax]
    at: dict[Variable, Any]
    data: Breakdown


def tables(world: DrawnWorld, problem: Problem, written: Iterable[Syntax], at: At) -> list[Table]:
    """One that stands in a loop over classes or instances comes once for each of those."""
    found: dict[tuple[object, ...], Table] = {}
    for each, averaged, place in _random_averages(world, problem, written, at):
        free = {v: place[v.name] for v in free_variables(each.term)}
        if (key := (each.term, *free.values())) not in found:
            with suppress(Undefined, Undecided):  # It may stand in a branch that is not reached.
                if table := _Tabulator(world, averaged, place).table(each, free):
                    found[key] = table
    return list(found.values())


def breakdowns(world: DrawnWorld) -> tuple[Breakdown, ...]:
    """Those of the conclusion, or of the objective."""
    aim = world.problem.statements[-1].written
    return tuple(each.data for each in tables(world, world.problem, [aim], world.at))


def undefined_at_an_outcome(world: DrawnWorld, at: At) -> Undefined | None:
    """A term with a draw in it that has no value. The reader has put numbers for the draws."""
    statements = (each for each in world.problem.statements if not each.of_draw)
    for statement in statements:
        with suppress(Undecided):
            if not world.first_undefined([statement.term]):
                continue
            for _, averaged, place in _random_averages(
                world, world.problem, [statement.written], at
            ):
                try:
                    list(_Tabulator(world, averaged, place).values())
                except Undefined as failure:
                    if not failure.term.reach and has_draws(failure.term):
                        return failure
    return None


def _random_averages(
    world: DrawnWorld, problem: Problem, written: Iterable[Syntax], at: At
) -> Iterator[tuple[Found, Averaged, At]]:
    constants = set(map(array_of, world.constants))
    for each in found_in(problem, written):
        unplaced = [v for v in free_variables(each.term) if v.name not in at]
        if any(v.sort is Sort.SAMPLE for v in unplaced) or has_draws(each.term):
            continue
        if constants.issuperset(symbols([each.term])[0]) and (averaged := _averaged(each)):
            ranges = [
                world.classes(v.count) if v.count else range(len(world.weights)) for v in unplaced
            ]
            for places in islice(product(*ranges), MOST_PLACES):
                yield (
                    each,
                    averaged,
                    {**at, **{v.name: p for v, p in zip(unplaced, places, strict=True)}},
                )


def has_draws_inside(found: Found) -> bool:
    """Whether it is an average over instances alone, which looks at their draws."""
    averaged = _averaged(found)
    return averaged is not None and not any(each.count for each in averaged.variables)


def _averaged(found: Found) -> Averaged | None:
    """None unless it runs over samples, or over instances whose draws it looks at."""
    problem, variables = found.problem, None
    match found.written:
        case Reduction(word, body, loops) if word in WORDS:
            problem, variables = within(problem, loops)
            conditions = tuple(each for loop in loops for each in loop.conditions)
        case Call(word, (body,), ()) if word in WORDS and word not in problem.let:
            is_conditional = isinstance(body, Operator) and body.op == "|"
            body, conditions = (
                (body.children[0], body.children[1:]) if is_conditional else (body, ())
            )
        case _:
            return None
    terms = [term for each in (body, *conditions) if (term := meaning(problem, each))]
    if len(terms) <= len(conditions):
        return None
    if variables is None:
        names = dict.fromkeys(name for term in terms for name in term.instances)
        variables = [instance(name) for name in names if name not in problem.sorts.fix]
    is_random = any(v.count or any(draws_at(v, term) for term in terms) for v in variables)
    return Averaged(word, body, conditions, problem, variables) if is_random else None


class _Tabulator:
    def __init__(self, world: DrawnWorld, averaged: Averaged, at: At) -> None:
        self._world, self._averaged, self._at = world, averaged, at
        self._body = averaged.problem.expand(averaged.body)
        self._conditions = [averaged.problem.expand(each) for each in averaged.conditions]

    def _options(self, variable: Variable) -> list[tuple[Any, Sample | Outcome]]:
        """Each as the world takes it, and as a reader does."""
        world = self._world
        if variable.count:
            return [(each, world.named_samples[each]) for each, _ in world.samples(variable.count)]
        coins = {p.name for t in (self._body, *self._conditions) for p in draws_at(variable, t)}
        if not coins:
            return [(i, Outcome(i, {}, (), weight)) for i, weight in enumerate(world.weights)]
        if not (world.outcomes and coins <= {each.name for each in world.on_reals.draws}):
            raise Undecided("the chances of a draw are not known")
        return list(world.outcomes.items())

    def values(self) -> Iterator[tuple[At, dict[str, Sample | Outcome], Exact]]:
        variables = self._averaged.variables
        options = list(map(self._options, variables))
        if prod(map(len, options)) > MOST_PLACEMENTS:
            raise Undecided(f"over {MOST_PLACEMENTS:,} summands")
        for row in product(*options):
            pairs = list(zip(variables, row, strict=True))
            at = {**self._at, **{v.name: place for v, (place, _) in pairs}}
            counts = all(self._world.value(each, at) for each in self._conditions)
            value = tidy(self._world.value(self._body, at)) if counts else None
            yield at, {spelling(v): shown for v, (_, shown) in pairs}, value

    def table(self, found: Found, free: dict[Variable, Any]) -> Table | None:
        """None unless the summands come to the value of the term, as a check on this reading."""
        parts = self._parts()
        labels = [text(each) for each in parts]
        summands = []
        for at, shown, value in self.values():
            values = (self._part(term, at) for term in parts.values())
            known = {k: v for k, v in zip(labels, values, strict=True) if v is not None}
            chance = tidy(prod((each.chance for each in shown.values()), start=Fraction(1)))
            summands.append(Summand(shown, chance, value, known))
        value = tidy(self._world.value(found.term, self._at))
        total = moment(summands, 1)
        if self._averaged.word == "Var":
            total = moment(summands, 2) - total**2
        if self._world.sign(total - value) != 0:
            return None
        places = {spelling(v): place for v, place in free.items() if v.sort is not Sort.SAMPLE}
        data = Breakdown(text(found.written), places, value, tuple(summands))
        return Table(found.written, found.term, self._averaged, list(parts), free, data)

    def _parts(self) -> dict[Syntax, Term]:
        """The lets, sums and compared sides in the integrand that change from row to row."""
        _, body, conditions, problem, variables = self._averaged
        named = ((each.written, each.term) for each in found_in(problem, [body, *conditions]))
        is_a_comparison = isinstance(body, Operator) and body.op in SIGNS
        sides = [(e, valued(problem, e)) for e in body.children if is_a_comparison]
        known = {*self._at, *(each.name for each in variables)}
        constants = set(map(array_of, self._world.constants))
        parts: dict[Term, Syntax] = {}
        for written, term in (*named, *sides):
            free = free_variables(term)
            others = [each.sort for each in free if each.name not in known]
            is_shown_elsewhere = isinstance(term, Unknown | Variable | Draw) or (
                isinstance(written, Name | Call) and written.name in problem.draw
            )
            if (
                others in ([], [Sort.CLASS])
                and not (is_shown_elsewhere or term == self._body or term.sort is Sort.INSTANCE)
                and _is_worth_a_value(problem, written, written in dict(sides))
                and any(each in free for each in variables)
                and constants.issuperset(symbols([term])[0])
            ):
                parts.setdefault(term, written)
        return {written: term for term, written in islice(parts.items(), MOST_PARTS)}

    def _part(self, term: Term, at: At) -> Any:
        with suppress(Undefined, Undecided):
            for free in (each for each in term.classes if each.name not in at):
                places = ({**at, free.name: k} for k in self._world.classes(free.count))
                return tuple(tidy(self._world.value(term, each)) for each in places)
            return tidy(self._world.value(term, at))
        return None


def _is_worth_a_value(problem: Problem, written: Syntax, is_a_side: bool) -> bool:
    if isinstance(written, Reduction):
        return written.name not in ("all", "any")
    is_named = isinstance(written, Name | Call) and written.name in (*problem.let, *WORDS)
    return is_named or is_a_side


def mass(summands: Sequence[Summand]) -> Exact:
    """The chance of the average's condition."""
    return tidy(sum((each.chance for each in summands if each.value is not None), Fraction(0)))


def moment(summands: Sequence[Summand], power: int) -> Exact:
    terms = (each.chance * as_number(each.value) ** power for each in summands if each.value)
    return tidy(sum(terms, Fraction(0)) / mass(summands))


def as_number(value: Exact) -> Exact:
    return Fraction(value) if isinstance(value, bool) else value
