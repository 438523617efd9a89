"""Terms as the data of ``Support/Formulas.v``, whose meaning Coq takes for the terms themselves."""

from collections.abc import Callable, Sequence

from theorems.coq.printing import call, listed
from theorems.coq.scope import Scope
from theorems.kernel.terms import Apply, Binder, Number, Sort, Term, unfold

RELATIONS = {
    "<": "Less",
    "<=": "AtMost",
    "==": "Equal",
    "!=": "Unequal",
    ">=": "AtLeast",
    ">": "Greater",
}
_CONSTRUCTORS = {
    **{"+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "neg": "Neg", "if": "If"},
    **{"exp": "Exp", "log": "Ln", "not": "Not", "implies": "Implies", "iff": "Iff"},
    **{op: f"Compare {relation}" for op, relation in RELATIONS.items()},
}


class Reifier:
    """Numbers the atoms as they appear. An operation is one if ``is_atom`` says so."""

    def __init__(self, scope: Scope, is_atom: Callable[[Term], bool]) -> None:
        self._scope, self._is_atom = scope, is_atom
        self._atoms: dict[Term, str] = {}
        self._places: dict[Term, int] = {}
        self._texts: dict[Term, str] = {}

    def __call__(self, term: Term) -> str:
        """An ``Expr`` or a ``Cond``."""
        if term not in self._texts:
            self._texts[term] = self.shortened(self._reified(term))
        return self._texts[term]

    def shortened(self, text: str) -> str:
        """A subclass may give the text a name."""
        return text

    def atoms(self) -> str:
        """The list of those so far."""
        return listed(list(self._atoms.values()))

    def place(self, atom: Term) -> int:
        """From 1."""
        if atom not in self._places:
            self._places[atom] = len(self._places) + 1
            self._atoms[atom] = f"number {self._scope(atom)}"
        return self._places[atom]

    def _reified(self, term: Term) -> str:
        match term:
            case Number(value):
                whole = call("Whole", f"({value.numerator})" if value < 0 else str(value.numerator))
                below = call("Whole", str(value.denominator))
                return whole if value.denominator == 1 else call("Div", whole, below)
            case Binder() if term.sort is Sort.CONDITION:
                return call("Holds", str(self._statement(term)))
            case Apply("and" | "or" as op, parts):
                return self._joined(op, parts)
            case Apply() if term.sort is Sort.CONDITION or not self._is_atom(term):
                if text := self._operation(term):
                    return text
        return call("Var", str(self.place(term)))

    def _operation(self, term: Term) -> str | None:
        if term.op in _CONSTRUCTORS:
            return call(_CONSTRUCTORS[term.op], *map(self, term.operands))
        if unfold(term) is not term:
            return self(unfold(term))
        match term:
            case Apply("**", (base, Number(n))) if n.denominator == 1:
                return call("Pow", self(base), str(n))
            case Apply("**", (base, Number(n))):
                return call("Root", str(n.denominator), self(base))
        return None

    def _joined(self, op: str, parts: Sequence[Term]) -> str:
        *earlier, whole = list(map(self, parts)) or ["Top" if op == "and" else "Bottom"]
        for part in reversed(earlier):
            whole = call(op.capitalize(), part, whole)
        return whole

    def _statement(self, binder: Binder) -> int:
        """Its atom is the number that its definition compares with zero."""
        number, scope = unfold(binder).operands[0], self._scope
        place = self.place(number)
        if binder.ranges_over is Sort.CLASS:
            word = "all_classes" if binder.reduction == "all" else "any_class"
            self._atoms[number] = f"{word} {scope.is_count(binder.count)} {scope.body_of(binder)}"
        else:
            self._atoms[number] = f"statement {scope(binder)}"
        return place
