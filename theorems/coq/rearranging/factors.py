"""Terms as the data of ``Support/Factors.v``.

A term is a symbol, applied to those of its classes and instances in which something may be
replaced. So it keeps its symbol when that happens, and Coq never looks at the rest of it.
"""

from collections.abc import Collection, Mapping
from functools import cache

from theorems.coq.printing import TYPES, call, listed
from theorems.coq.scope import Meaning, Scope, function
from theorems.kernel.normal_form import RESERVED
from theorems.kernel.terms import ONE, SIGNS, Apply, Member, Number, Sort, Term, Unknown, Variable

_TAKE_CLASSES = {"+", "-", "*", "neg", *SIGNS}
Arguments = dict[Variable, Term]  # What stands in each hole.


class Factors:
    """``numbers`` names the bound variables. The ``moved`` classes replace, or are replaced."""

    def __init__(
        self, scope: Scope, numbers: Mapping[Variable, int], moved: Collection[Term]
    ) -> None:
        self.numbers, self._scope, self._moved = numbers, scope, moved
        self.facts: dict[str, str] = {}  # Each with its proof.
        self._symbols: dict[Term, str] = {}  # By the term with holes.
        self._meanings: list[str] = []
        self._may_change = cache(self._has_moved_part)
        self.term = cache(self._term)

    def factor(self, term: Term) -> str:
        """As Coq has it in a product."""
        match term:
            case Apply("/", sides):
                kind = "Quotient"
            case Apply("ind", (Apply("==" | "<" as op, sides),)):
                kind = "Equal" if op == "==" else "Less"
            case Apply("ind", (condition,)):
                kind, sides = "Holds", (condition, Number(0))
            case _:
                return self.term(term)
        return call(f"NF.{kind}", *map(self.term, sides))

    def note_count(self, count: Term) -> None:
        self.facts[f"NF.IsCount {self.term(count)}"] = self._scope.is_count(count)

    def note_class(self, chosen: Term, count: Term | None) -> None:
        """That it is among so many. Of a bound variable, Coq knows that."""
        assert count
        if chosen in self.numbers:
            return
        shape, arguments = self._split(chosen)
        head = self._symbol(shape, arguments) if arguments else self.term(chosen)
        scope, parameters = self._with_holes(arguments)
        proof = function(" ".join(parameters), scope.is_among(shape, count))
        self.facts[f"NF.Among {head} {len(arguments)} {self.term(count)}"] = proof

    def symbols(self) -> str:
        """The meanings of those so far."""
        return listed(self._meanings)

    def _term(self, term: Term) -> str:
        if isinstance(term, Number):
            above, below = term.value.as_integer_ratio()
            return call("NF.Num", f"({above})" if above < 0 else str(above), str(below))
        if isinstance(term, Variable) and term in self.numbers:
            return call("NF.Var", str(self.numbers[term]))
        shape, arguments = self._split(term)
        text = self._symbol(shape, arguments)
        for each in arguments.values():
            text = call("NF.At" if each.sort is Sort.INSTANCE else "NF.Of", text, self.term(each))
        return text

    def _has_moved_part(self, term: Term) -> bool:
        is_moved = term in self._moved or term in self.numbers
        return is_moved or any(map(self._may_change, term.operands))

    def _split(self, term: Term) -> tuple[Term, Arguments]:
        """The term with a hole for each argument, and the arguments."""
        arguments: Arguments = {}

        def with_holes(part: Term) -> Term:
            operands = list(part.operands)
            for i, operand in enumerate(operands):
                if operand.sort is Sort.LAW or not self._may_change(operand):
                    continue
                if operand.reach == 0 and _is_a_place(part, i):
                    count = part.sample.count if isinstance(part, Member) else ONE
                    operands[i] = hole = _hole(len(arguments), operand, count)
                    arguments[hole] = operand
                else:
                    operands[i] = with_holes(operand)
            return part.with_operands(operands)

        return with_holes(term), arguments

    def _symbol(self, shape: Term, arguments: Arguments) -> str:
        if shape not in self._symbols:
            scope, parameters = self._with_holes(arguments)
            text = f"NF.{'Truth' if shape.sort is Sort.CONDITION else 'Real'} {scope(shape)}"
            for argument, parameter in reversed(list(zip(arguments, parameters, strict=True))):
                word = "OfInstance" if argument.sort is Sort.INSTANCE else "OfReal"
                text = f"NF.{word} {function(parameter, text)}"
            self._meanings.append(text)
            self._symbols[shape] = call("NF.Sym", str(len(self._meanings)))
        return self._symbols[shape]

    def _with_holes(self, arguments: Arguments) -> tuple[Scope, list[str]]:
        """The scope in which the holes have names, and those as the parameters of a ``fun``."""
        names = {hole: self._scope.fresh("a") for hole in arguments}
        scope = self._scope.meaning({hole: Meaning(name) for hole, name in names.items()})
        return scope, [f"({name} : {TYPES[hole.sort]})" for hole, name in names.items()]


def _is_a_place(term: Term, position: int) -> bool:
    """Whether that operand is an instance, a class, or a numeral where a class could stand."""
    operand = term.operands[position]
    if isinstance(operand, Member):  # Only its position can change.
        return False
    if isinstance(term, Unknown):
        return term.takes[position] is not Sort.NUMBER
    if isinstance(term, Member):
        return True
    return operand.sort is Sort.CLASS or (isinstance(operand, Number) and term.op in _TAKE_CLASSES)


def _hole(number: int, argument: Term, count: Term | None) -> Variable:
    """A class may give way to one of another count, so the hole's goes by its place alone."""
    if argument.sort is Sort.INSTANCE:
        return Variable(f"{RESERVED}hole {number}", Sort.INSTANCE)
    return Variable(f"{RESERVED}hole {number}", Sort.CLASS, count)
