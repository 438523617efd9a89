"""Statements about a fixed number of classes, with each class taken in turn.

What is left has no classes. An entry is a constant or a function with a name such as ``T[0,1]``.
A classifier is any real function: it gives the class that it equals, and otherwise the last one.
"""

from collections.abc import Callable, Sequence
from itertools import product

from theorems.kernel.binding import (
    average_over,
    body_at,
    exists_over,
    opened,
    quantified,
    substitute,
)
from theorems.kernel.names import has_samples
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import (
    FALSE,
    SIGNS,
    TRUE,
    Apply,
    Binder,
    Number,
    Sort,
    Term,
    TooLarge,
    Unknown,
    Variable,
)

MOST_CLASSES = 200
MOST_PARTS = 200_000
JOINED_BY = {"sum": "+", "prod": "*", "max": "max", "min": "min", "all": "and", "any": "or"}


def entry_name(array: str, subscripts: Sequence[object]) -> str:
    """The name under which an entry is held, such as ``T[0,1]``. With none, it is the array's."""
    return f"{array}[{','.join(map(str, subscripts))}]" if subscripts else array


def write_out(statement: Term) -> Term:
    """A statement that holds at all instances exactly if this one does at all classes too."""
    require(not has_samples([statement]), "a sample cannot be written out")
    writer, free = _Writer(), statement.classes
    choices = product(*(_classes(each.count) for each in free))
    placed = (substitute(statement, dict(zip(free, choice, strict=True))) for choice in choices)
    return joined("and", list(dict.fromkeys(map(writer.written, placed))))


def _classes(count: Term | None) -> list[Term]:
    """0, 1, and so on."""
    if not isinstance(count, Number):
        raise Rejected("a count that is written out is not fixed")
    if count.value > MOST_CLASSES:
        raise TooLarge(f"over {MOST_CLASSES} classes cannot be written out")
    return [Number(i) for i in range(int(count.value))]


class _Writer:
    """Works on whole terms with no free class."""

    def __init__(self) -> None:
        self._written: dict[Term, Term] = {}

    def written(self, term: Term) -> Term:
        """The same value, with no class in it."""
        if term not in self._written:
            if len(self._written) > MOST_PARTS:
                raise TooLarge("the classes are too many to write out")
            self._written[term] = self._write(term)
        return self._written[term]

    def _write(self, term: Term) -> Term:
        """A comparison of two numbers is decided, and a branch that it rules out is dropped."""
        match term:
            case Binder(reduction, Sort.CLASS):
                bodies = [self.written(body_at(term, each)) for each in _classes(term.count)]
                return joined(JOINED_BY[reduction], bodies)
            case Binder(reduction):
                variables, body = opened(term)
                if reduction in ("all", "any"):
                    return quantified(reduction, variables, self.written(body))
                around = average_over if reduction == "E" else exists_over
                return around([each.name for each in variables], self.written(body))
            case Unknown() if term.count:
                return self._by_cases(term, lambda chosen: chosen)
            case Unknown() if term.subscripts:
                return self._entry(term)
            case Apply("if", (condition, a, b)) if self.written(condition) in (TRUE, FALSE):
                return self.written(a if self.written(condition) == TRUE else b)
        operands = [self.written(operand) for operand in term.operands]
        match operands:
            case [Number(left), Number(right)] if term.op in SIGNS:
                return TRUE if (left > right) - (left < right) in SIGNS[term.op] else FALSE
            case [condition] if term.op == "ind" and condition in (TRUE, FALSE):
                return Number(int(condition == TRUE))
        return term.with_operands(operands)

    def _entry(self, entry: Unknown) -> Term:
        """The entry's own name, for each class that a classifier among its subscripts may give."""
        for classifier in entry.subscripts:
            if isinstance(classifier, Unknown):

                def at(chosen: Term, classifier: Term = classifier) -> Term:
                    operands = [chosen if each == classifier else each for each in entry.operands]
                    return self.written(entry.with_operands(operands))

                return self._by_cases(classifier, at)
        if not entry.is_tabulated:
            return entry.with_operands([self.written(each) for each in entry.operands])
        fixed = [each.value for each in entry.subscripts if isinstance(each, Number)]
        require(len(fixed) == len(entry.subscripts), "a subscript that is written out is not fixed")
        name = entry_name(entry.name, fixed)
        return Unknown(name, *entry.at) if entry.at else Variable(name)

    def _by_cases(self, classifier: Unknown, value_at: Callable[[Term], Term]) -> Term:
        """The value at the class that the classifier gives."""
        *earlier, last = _classes(classifier.count)
        function = Unknown(classifier.name, *classifier.operands, takes=classifier.takes)
        value, result = self.written(function), value_at(last)
        for chosen in reversed(earlier):
            result = Apply("if", Apply("==", value, chosen), value_at(chosen), result)
        return result


def joined(op: str, parts: Sequence[Term]) -> Term:
    """One or more parts, grouped so that the result is shallow."""
    if len(parts) == 1:
        return parts[0]
    if op in ("and", "or"):
        return Apply(op, *parts)
    middle = (len(parts) + 1) // 2
    return Apply(op, joined(op, parts[:middle]), joined(op, parts[middle:]))
