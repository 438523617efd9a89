"""A witness's functions in Coq: each looks its formula up by what it sees of its arguments."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from theorems.coq.printing import LOOSEST, call, listed
from theorems.coq.scope import NotExported, Scope, key_of
from theorems.coq.witness_terms import Data, Slot, constant, node, place_in, slot_for
from theorems.kernel.evaluate import World
from theorems.kernel.outcomes import Sample
from theorems.kernel.terms import Number, Sort, Term, Unknown
from theorems.kernel.witness import places_of
from theorems.kernel.writing_out import entry_name

MOST_ENTRIES = 5000  # In the table of a function that takes a sample.
Table = Mapping[tuple[int, ...], Term]  # A formula in the numbers, for each value of the keys.


class Written(NamedTuple):
    """The same value, for the reader and for the evaluation."""

    text: str
    data: str


class Function:
    """Its keys are its classes, its atoms, and the atoms and labels of its samples' members.

    Attributes
    ----------
    parameters
        The names of its arguments, with their types.
    body
        Its value at those.
    environment
        The rows and the values at which the data has that meaning.
    """

    def __init__(
        self, symbol: Unknown, terms: Sequence[Term], world: World, scope: Scope, weights: str
    ) -> None:
        self._symbol, self._scope, self._weights = symbol, scope, weights
        self._names, self._slots = (
            scope.unused_names(symbol.takes),
            tuple(map(slot_for, symbol.takes)),
        )
        self.parameters = " ".join(
            f"({name} : {self._type_of(sort, operand)})"
            for name, sort, operand in zip(self._names, symbol.takes, symbol.operands, strict=True)
        )
        table, keys = _table(symbol, terms, world), list(self._keys(world))
        varying = [i for i in range(len(keys)) if len({entry[i] for entry in table}) > 1]
        self.body = self._looking_up(
            [keys[i] for i in varying],
            {tuple(entry[i] for i in varying): formula for entry, formula in table.items()},
        )
        held = [(self._slots[i], self._held(i)) for i in reversed(range(len(self._slots)))]
        self.environment = [
            listed([text for slot, text in held if slot is kind]) for kind in (Slot.ROW, Slot.VALUE)
        ]

    def _type_of(self, sort: Sort, operand: Term) -> str:
        is_plain = sort is Sort.INSTANCE
        return self._scope.plain_instances if is_plain else self._scope.argument_type(sort, operand)

    def _atom(self, instance: str, *, is_plain: bool) -> str:
        return call("Witness.atom", self._weights, instance if is_plain else f"(plain {instance})")

    def _held(self, position: int) -> str:
        name, sort = self._names[position], self._symbol.takes[position]
        if sort is Sort.SAMPLE:
            return call("Witness.row_of", self._weights, "_", name)
        return self._atom(name, is_plain=bool(self._scope.draws)) if sort is Sort.INSTANCE else name

    def _keys(self, world: World) -> Iterator[Written]:
        for position, operand in enumerate(self._symbol.operands):
            sort, place = self._symbol.takes[position], place_in(self._slots, position)
            if sort is Sort.SAMPLE:
                for i in world.classes(operand.count):
                    member = call("member", self._names[position], str(i))
                    labels = (call("label", member, str(j)) for j in range(len(self._scope.draws)))
                    for j, text in enumerate([self._atom(member, is_plain=False), *labels]):
                        yield Written(text, node("Member", place, constant(i), j))
            elif sort is not Sort.NUMBER:
                yield Written(self._held(position), node("Var", place))

    def _looking_up(self, keys: Sequence[Written], table: Table) -> Written:
        if not keys:
            (formula,) = table.values()
            return self._formula(formula)
        rows = {
            key: self._looking_up(keys[1:], {entry[1:]: table[entry] for entry in entries})
            for key, entries in groupby(sorted(table), key=lambda entry: entry[0])
        }
        if len(distinct := set(rows.values())) == 1:
            return distinct.pop()
        data = constant(0)
        for key, row in reversed(rows.items()):
            data = node("If", node("Equal", keys[0].data, constant(key)), row.data, data)
        pairs = listed([f"({key}, {row.text})" for key, row in rows.items()])
        return Written(f"Witness.lookup {keys[0].text} {pairs}", data)

    def _formula(self, formula: Term) -> Written:
        takes = list(zip(self._names, self._symbol.takes, strict=True))
        numbers = tuple(name for name, sort in takes if sort is Sort.NUMBER)
        held = tuple(
            Slot.VALUE if sort is Sort.NUMBER else slot_for(sort).passed for _, sort in takes
        )
        return Written(self._scope.text(formula, numbers).within(LOOSEST), Data()(formula, held))


def _table(function: Unknown, terms: Sequence[Term], world: World) -> Table:
    """Wherever the terms may take it. An entry that the witness leaves out is never reached."""
    parts = (part for term in terms for part in term.parts if isinstance(part, Unknown))
    table: dict[tuple[int, ...], Term] = {}
    # Its values at other arguments of the same ranges have the same entries.
    alike = {_ranges(part): part for part in parts if key_of(part) == key_of(function)}
    for part in alike.values():
        for places in places_of(part, world):
            table[_flattened(places)] = _entry(part, places, world)
            if len(table) > MOST_ENTRIES and Sort.SAMPLE in part.takes:
                raise NotExported(
                    f"the witness gives {part.name} more than {MOST_ENTRIES:,} values, "
                    "which Coq would take too long to read"
                )
    return table


def _ranges(value: Unknown) -> tuple[object, ...]:
    return tuple((each if isinstance(each, Number) else None, each.count) for each in value.places)


def _entry(value: Unknown, places: Sequence[Any], world: World) -> Term:
    if not value.is_tabulated:
        return world.on_reals.functions.get(entry_name(value.name, places)) or Number(0)
    table, classes = (
        (world.values[places[-1]], places[:-1]) if value.at else (world.constants, places)
    )
    return Number(table.get(entry_name(value.name, classes), 0))


def _flattened(places: Sequence[int | Sample]) -> tuple[int, ...]:
    keys: list[int] = []
    for place in places:
        if isinstance(place, Sample):
            keys += (key for atom, outcomes in place for key in (atom, *outcomes))
        else:
            keys.append(place)
    return tuple(keys)
