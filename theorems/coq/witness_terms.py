"""Statements as the data of ``Support/WitnessTerms.v``, with a witness's values for names."""

from collections.abc import Mapping, Sequence
from enum import Enum
from fractions import Fraction
from types import MappingProxyType

from theorems.coq.printing import call
from theorems.coq.reifying import RELATIONS
from theorems.coq.scope import NotExported, key_of
from theorems.kernel.terms import (
    Apply,
    Average,
    Binder,
    BoundVariable,
    Draw,
    Member,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
    operation,
    unfold,
)

_CONSTRUCTORS = {
    **{"+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "neg": "Neg", "min": "Min", "max": "Max"},
    **{"if": "If", "exp": "Exp", "log": "Ln", "not": "Not", "implies": "Implies", "iff": "Iff"},
    **RELATIONS,
}
_REDUCTIONS = {"sum": "Sum", "prod": "Product", "min": "Least", "max": "Greatest"}
_RANGES = {Sort.NUMBER: "Reals", Sort.INSTANCE: "Instances"}
_OVER_ROWS = {"all": "AllRows", "any": "AnyRow"}


class Slot(Enum):
    """What one of Coq's variables stands for: one of the term's own, or an argument passed.

    Rows are counted apart from values. They hold samples, and instances with their labels.
    """

    VALUE = (False, True)
    ROW = (True, True)
    PASSED_VALUE = (False, False)
    PASSED_ROW = (True, False)

    def __init__(self, is_a_row: bool, is_own: bool) -> None:
        self.is_a_row, self.is_own = is_a_row, is_own

    @property
    def passed(self) -> "Slot":
        return Slot.PASSED_ROW if self.is_a_row else Slot.PASSED_VALUE


Held = tuple[Slot, ...]  # The innermost last.


def slot_for(sort: Sort) -> Slot:
    """That of an argument. A function sees no more of an instance than its atom."""
    return Slot.ROW if sort is Sort.SAMPLE else Slot.VALUE


def place_in(held: Held, position: int) -> int:
    """Coq's number for that variable, among the rows or else among the values."""
    return sum(each.is_a_row == held[position].is_a_row for each in held[position + 1 :])


def node(constructor: str, *arguments: object) -> str:
    return call(f"Term.{constructor}", *map(str, arguments))


def whole(value: int) -> str:
    return f"({value})" if value < 0 else str(value)


def constant(value: Fraction | int) -> str:
    above = node("Whole", whole(value.numerator))
    return above if value.denominator == 1 else node("Div", above, constant(value.denominator))


class Data:
    """Coq takes the meaning of each result for the term as it is printed.

    ``named`` has the data for each free name. That of a function has its arguments as variables.
    Any other name is 0, as in a ``Scope``. Each of the ``draws`` is a label.
    """

    def __init__(
        self,
        named: Mapping[Variable | str, str] = MappingProxyType({}),
        draws: Sequence[Draw] = (),
    ) -> None:
        self._named, self._labels = named, [each.name for each in draws]

    def __call__(self, term: Term, held: Held = ()) -> str:
        """An instance stands for the number of its atom."""
        match term:
            case Number(value):
                return constant(value)
            case BoundVariable() if not held[_position(term, held)].is_a_row:
                return node("Var", place_in(held, _position(term, held)))
            case BoundVariable() | Member():
                return self._feature(term, 0, held)
            case Draw(name, at):
                return self._feature(at, 1 + self._labels.index(name), held)
            case Variable() | Unknown():
                if key_of(term) not in self._named:
                    return constant(0)
                return self._passing(term.operands, self._named[key_of(term)], held)
            case Binder():
                return self._binder(term, held)
        return self._operation(term, held)

    def law(self, draw: Draw) -> str:
        if not draw.count:
            return node("Toss", self(draw.law.body, (Slot.ROW,)))
        (chance,) = draw.law.body.operands
        return node("Pick", node("count", self(draw.count)), self(chance, (Slot.ROW, Slot.VALUE)))

    def _feature(self, instance: Term, which: int, held: Held) -> str:
        row, index = instance.operands if isinstance(instance, Member) else (instance, Number(0))
        return node("Member", _row(row, held), self(index, held), which)

    def _passing(self, arguments: Sequence[Term], body: str, held: Held) -> str:
        passed = tuple(slot_for(each.sort).passed for each in arguments)
        for position in reversed(range(len(arguments))):
            argument, before = arguments[position], held + passed[:position]
            if argument.sort is Sort.SAMPLE:
                body = node("Pass", _row(argument, before), body)
            else:
                body = node("Let", self(argument, before), body)
        return body

    def _binder(self, binder: Binder, held: Held) -> str:
        if binder.reduction == "exists":
            raise NotExported("a witness is given for a statement that an average exists")
        size = node("count", self(binder.count)) if binder.count else ""
        if binds_a_row(binder):
            body = self(binder.body, (*held, Slot.ROW))
            if binder.reduction == "E":
                return node("SampleMean", size, body)
            rows = node("Samples", size) if size else node("WithLabels")
            return node(_OVER_ROWS[binder.reduction], rows, body)
        body = self(binder.body, held + (Slot.VALUE,) * binder.binds)
        if isinstance(binder, Average):
            return node("Mean", binder.draws, body)
        if binder.reduction in _REDUCTIONS:
            return node("Over", node(_REDUCTIONS[binder.reduction]), size, body)
        over = node("Classes", size) if size else node(_RANGES[binder.ranges_over])
        return node(binder.reduction.capitalize(), over, body)

    def _operation(self, term: Term, held: Held) -> str:
        match term:
            case Apply("and" | "or" as op, parts):
                texts = [self(each, held) for each in parts]
                *earlier, result = texts or [node("Top" if op == "and" else "Bottom")]
                for text in reversed(earlier):
                    result = node(op.capitalize(), text, result)
                return result
            case Apply(op, operands) if op in _CONSTRUCTORS:
                return node(_CONSTRUCTORS[op], *(self(each, held) for each in operands))
            case Apply("ind", (condition,)):
                return node("If", self(condition, held), constant(1), constant(0))
            case Apply("**", (base, Number(n))):
                if unfold(term) is term and n.denominator == 1:
                    return node("Pow", self(base, held), n)
                if unfold(term) is term:
                    return node("Root", n.denominator, self(base, held))
            case Apply("**", (base, exponent)):
                return node("Power", self(base, held), self(exponent, held))
            case Apply(op, operands) if not all(isinstance(each, Number) for each in operands):
                template = operation(op).template  # It may use an operand several times.
                assert template is not None, f"Coq has no word for {op!r}"
                return self._passing(operands, self(template, (Slot.VALUE,) * len(operands)), held)
        return self(unfold(term), held)


def binds_a_row(binder: Binder) -> bool:
    """Whether it runs over samples, or says something of all instances with their labels."""
    if binder.ranges_over is Sort.INSTANCE and binder.reduction in _OVER_ROWS:
        return _has_a_draw_at(0, binder.body)
    return binder.ranges_over is Sort.SAMPLE


def _has_a_draw_at(index: int, term: Term) -> bool:
    """At the bound variable of this number."""
    if isinstance(term, Draw) and term.at == BoundVariable(index, Sort.INSTANCE):
        return True
    inner = index + term.binds if isinstance(term, Binder) else index
    return term.reach > index and any(_has_a_draw_at(inner, each) for each in term.operands)


def _position(variable: BoundVariable, held: Held) -> int:
    return [i for i, each in enumerate(held) if each.is_own][-1 - variable.index]


def _row(term: Term, held: Held) -> int:
    if not (isinstance(term, BoundVariable) and held[_position(term, held)].is_a_row):
        raise NotExported("a witness is given for a draw at an instance that is in no sample")
    return place_in(held, _position(term, held))
