"""Outcomes, samples and the averages over them, in the working of a witness."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from theorems.kernel.outcomes import Drawn
from theorems.kernel.outcomes import Sample as Members
from theorems.kernel.terms import Sort
from theorems.language.exact import Exact, just_below, tidy
from theorems.language.printer import as_written, text
from theorems.language.syntax import Call, Name, Syntax
from theorems.plain import BadChances, Outcome, Sample, Summand
from theorems.report.breakdowns import Table, as_number, mass, moment
from theorems.report.drawn import DrawnWorld, Entry
from theorems.report.lines import EQUALS, Line, Phrase, Sign, counted, joined
from theorems.report.values import factor, number, squared, with_decimals
from theorems.report.written import spelling, substituted

MOST_ROWS = 8
MOST_ENTRIES = 6  # Of the learners, in one row.
LONGEST_INTEGRAND = 30  # In characters. A longer one is not repeated in each row.
PLUS, TIMES = Sign(" + "), Sign(" * ")
Places = Mapping[str, Sample | Outcome]


class Row(NamedTuple):
    """Summands that nothing tells apart. ``detail`` is how much of the first must be shown."""

    summands: list[Summand]
    detail: int

    @property
    def chance(self) -> Exact:
        return tidy(sum(each.chance for each in self.summands))

    @property
    def value(self) -> Exact:
        return as_number(self.summands[0].value)


ANY_ORDER, IN_ORDER, WITH_COINS = range(3)  # How much of a sample is shown.


class DrawnLines:
    def __init__(self, world: DrawnWorld) -> None:
        self._world = world

    def outcomes_at(self, atom: int) -> list[Line]:
        """Those that can happen, each with the chance that an instance is that atom with it."""
        own = (each for each in self._world.outcomes.values() if each.atom == atom and each.chance)
        alike = list(_grouped(own, lambda each: _label(each, IN_ORDER)).values())
        chances = [tidy(sum(each.chance for each in group)) for group in alike]
        lines: list[Phrase] = [
            ["with ", *_assigned(group[0].values), ", chance ", *with_decimals(chance)]
            for group, chance in zip(alike[:MOST_ROWS], chances, strict=False)
        ]
        if rest := chances[MOST_ROWS:]:
            lines.append([f"and {len(rest):,} more, with chance ", *with_decimals(sum(rest))])
        return [Line(each, 1) for each in lines]

    def placed(self, at: Mapping[str, Any]) -> Phrase:
        """The samples and members among these places, and what the learners give on the samples."""
        samples = {k: v for k, v in at.items() if isinstance(v, Members)}
        phrases: list[Phrase] = []
        for name, place in at.items():
            if isinstance(place, Drawn):
                phrases.append([Name(name), " at ", *self._member(place)])
            elif name in samples:
                sample = self._world.named_samples[place]
                remark = "" if sample.chance else " of chance 0, which counts too"
                phrases.append([Name(name), EQUALS, *_members(sample.members, IN_ORDER), remark])
        named = {name: self._world.named_samples[each] for name, each in samples.items()}
        return joined([*phrases, *self._learners(named)])

    def _member(self, drawn: Drawn) -> Phrase:
        return _outcome(
            Outcome(drawn.atom, self._world.draws_of(drawn), drawn.outcomes, 0), IN_ORDER
        )

    # The functions of a sample.

    @cached_property
    def _entries(self) -> dict[Hashable, list[Entry]]:
        """By the first sample that each takes."""
        return _grouped(self._world.entries, lambda each: _samples_of(each)[0])

    def _entries_on(self, at: Places) -> list[tuple[Syntax, Syntax]]:
        names = {each.name: Name(name) for name, each in at.items() if isinstance(each, Sample)}
        return [
            (substituted(self._world.head_of(entry), names), as_written(entry.formula))
            for sample in names
            for entry in self._entries.get(sample, ())
            if names.keys() >= set(_samples_of(entry))
        ]

    def _learners(self, at: Places) -> list[Phrase]:
        entries = self._entries_on(at)
        phrases: list[Phrase] = [[head, EQUALS, value] for head, value in entries[:MOST_ENTRIES]]
        return phrases + ([["..."]] if entries[MOST_ENTRIES:] else [])

    # Averages.

    def table(self, table: Table) -> Iterator[Line]:
        """The average as a sum, and then what each term of the sum stands for."""
        word, summands = table.averaged.word, table.data.summands
        rows = [
            row
            for row in self._merged(each for each in summands if each.chance)
            if row.summands[0].value is not None and (row.value or word == "Var")
        ]
        sizes = [abs(just_below(row.chance * row.value)) for row in rows]
        largest = sorted(range(len(rows)), key=lambda i: -sizes[i])
        shown, rest = ([rows[i] for i in sorted(each)] for each in _cut(largest))
        value = with_decimals(table.data.value)
        steps: list[Phrase] = [[table.written], *filter(None, [_sum(table, shown, rest)]), value]
        heading: Phrase = [*self._where(table), *joined(steps, EQUALS)]
        noun = "sample" if any(each.count for each in table.averaged.variables) else "outcome"
        if not rows:
            what = "the event holds on none" if word == "P" else "the integrand is 0 on each"
            yield Line([*heading, f", as {what} of the {noun}s that can occur"])
            return
        yield Line([*heading, ", from:"])
        yield from (Line(self._row(table, row), 1) for row in shown)
        if rest:
            more = counted(sum(len(row.summands) for row in rest), f"more {noun}")
            total = with_decimals(sum(row.chance for row in rest))
            yield Line([f"and {more}, with chance ", *total], 1)
        if (counting := mass(summands)) != 1:
            yield Line(["the condition has chance ", *with_decimals(counting)], 1)
        if (left_out := tidy(counting - sum(row.chance for row in rows))) != 0 and word != "P":
            yield Line(
                [f"the other {noun}s, with chance ", *with_decimals(left_out), ", add nothing"], 1
            )

    def _where(self, table: Table) -> Phrase:
        """For the variables of the loops around it. Any other has been placed above."""
        looped = joined(
            [
                Name(spelling(v)),
                *([EQUALS, number(place)] if v.count else [f" at atom {place + 1}"]),
            ]
            for v, place in table.at.items()
            if v.name not in self._world.at and v.sort is not Sort.SAMPLE
        )
        return ["with ", *looped, ",  "] if looped else []

    def _merged(self, summands: Iterable[Summand]) -> Iterator[Row]:
        """In any order, or else in one, or else by their coins: the first that keeps the values."""

        def key(detail: int) -> Callable[[Summand], Hashable]:
            return lambda summand: tuple(_label(each, detail) for each in summand.at.values())

        def content(summand: Summand) -> Hashable:
            return summand.value, *summand.parts.items(), *self._entries_on(summand.at)

        def split(alike: Iterable[Summand], detail: int) -> Iterator[Row]:
            for group in _grouped(alike, key(detail)).values():
                if detail == WITH_COINS or len(set(map(content, group))) == 1:
                    yield Row(group, detail)
                else:
                    yield from split(group, detail + 1)

        return split(summands, ANY_ORDER)

    def _row(self, table: Table, row: Row) -> Phrase:
        first, (word, body, *_) = row.summands[0], table.averaged
        places: list[Phrase] = []
        for name, place in first.at.items():
            if isinstance(place, Outcome):
                places.append([Name(name), " at ", *_outcome(place, row.detail)])
                continue
            orders = {_label(each.at[name], IN_ORDER) for each in row.summands}
            remark = f" in any of {len(orders):,} orders" if len(orders) > 1 else ""
            places.append([Name(name), EQUALS, *_members(place.members, row.detail), remark])
        values = self._learners(first.at)
        values += (
            [e, EQUALS, *_value(first.parts[text(e)])]
            for e in table.parts
            if text(e) in first.parts
        )
        if word != "P" and not _is_shown(body, first.at, self._entries_on(first.at)):
            is_short = len(text(body)) <= LONGEST_INTEGRAND
            values.append([*([body, EQUALS] if is_short else ["integrand "]), *_value(first.value)])
        phrase: Phrase = [*joined(places, " and "), ", chance ", *with_decimals(row.chance)]
        return [*phrase, ":  ", *joined(values)] if values else phrase


def bad_chance_lines(bad: BadChances, definition: Phrase) -> list[Line]:
    """The draw as it was written, and what is wrong with its chances."""
    given = {**{name: Fraction(place) for name, place in bad.at.items()}, **bad.given}
    where = _outcome(Outcome(bad.atom, given, (), 0), IN_ORDER)
    if not bad.is_a_choice:
        fault: Phrase = [*with_decimals(bad.chances[0]), " is not between 0 and 1"]
    elif any(just_below(each) < 0 for each in bad.chances):
        fault = [*_value(bad.chances), " has a negative entry"]
    else:
        fault = [*_value(bad.chances), " sums to ", *with_decimals(sum(bad.chances)), ", not 1"]
    problem = ["the chances of ", Name(bad.draw), " are no distribution at ", *where, ":  ", *fault]
    return [Line(definition), Line(problem)]


def _cut(rows: list[int]) -> tuple[list[int], list[int]]:
    """A single row more takes no more room than the line that would count it."""
    most = MOST_ROWS if len(rows) > MOST_ROWS + 1 else len(rows)
    return rows[:most], rows[most:]


def _sum(table: Table, shown: Sequence[Row], rest: Sequence[Row]) -> Phrase:
    """Empty where it would only repeat the value."""
    word, summands = table.averaged.word, table.data.summands
    power, raised = (2, squared) if word == "Var" else (1, factor)
    terms: list[Phrase] = [
        factor(row.chance) + ([] if word == "P" else [TIMES, *raised(row.value)]) for row in shown
    ]
    if rest:
        terms.append(factor(tidy(sum(row.chance * row.value**power for row in rest))))
    total = joined(terms, PLUS)
    if terms and (condition := mass(summands)) != 1:
        total = ["(", *total, ")", Sign(" / "), "(", number(condition), ")"]
    elif word == "P" and len(terms) == 1:
        return []
    if terms and power == 2:
        total += [Sign(" - "), *squared(moment(summands, 1))]
    return total


def _is_shown(body: Syntax, at: Places, entries: Sequence[tuple[Syntax, Syntax]]) -> bool:
    """Whether the integrand is a draw or a learner, whose value the row has already."""
    draws = (
        Call(draw, (Name(name),))
        for name, place in at.items()
        if isinstance(place, Outcome)
        for draw in place.values
    )
    return body in (*draws, *dict(entries[:MOST_ENTRIES]))


def _samples_of(entry: Entry) -> list[str]:
    return [each.name for each in entry.head.classes]


def _grouped(items: Iterable[Any], key: Callable[[Any], Hashable]) -> dict[Hashable, list[Any]]:
    groups: dict[Hashable, list[Any]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _label(place: Sample | Outcome, detail: int) -> Hashable:
    """Equal for two that look the same in so much detail."""
    if isinstance(place, Outcome):
        return place.atom, *place.values.items(), *(place.coins if detail == WITH_COINS else ())
    members = tuple(_label(each, detail) for each in place.members)
    return frozenset(Counter(members).items()) if detail == ANY_ORDER else members


def _members(members: Sequence[Outcome], detail: int) -> Phrase:
    """Such as ``(3 of atom 1, atom 2)``."""
    if detail == ANY_ORDER:
        runs = list(_grouped(members, lambda each: _label(each, detail)).values())
    else:
        runs = [list(run) for _, run in groupby(members, lambda each: _label(each, detail))]
    phrases: Iterator[Phrase] = (
        [f"{len(run)} of " if run[1:] else "", *_outcome(run[0], detail)] for run in runs
    )
    return ["(", *joined(phrases, "; " if members[0].values else ", "), ")"]


def _outcome(outcome: Outcome, detail: int) -> Phrase:
    draws = [" with ", *_assigned(outcome.values)] if outcome.values else []
    coins = f" from the coins {list(outcome.coins)}" if detail == WITH_COINS else ""
    return [f"atom {outcome.atom + 1}", *draws, coins]


def _assigned(values: Mapping[str, Any]) -> Phrase:
    return joined([Name(name), EQUALS, *_value(value)] for name, value in values.items())


def _value(value: Any) -> Phrase:
    if isinstance(value, tuple):
        return ["[", *joined(map(_value, value)), "]"]
    return [str(value)] if isinstance(value, bool) else with_decimals(value)
