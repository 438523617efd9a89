"""Formulas as SMT-LIB text, which Z3 reads far faster than its Python API builds terms.

Every name in the text is ours, so no text of the user's reaches the solver.
"""

from collections.abc import Collection, Iterable
from fractions import Fraction

from theorems.kernel.arithmetic import fully_unfold, is_opaque
from theorems.kernel.terms import ZERO, Apply, Number, Sort, Term

SMT_NAMES = {
    **{op: op for op in ("+", "-", "*", "<", "<=", ">=", ">", "and", "or", "not")},
    **{"neg": "-", "if": "ite", "==": "=", "iff": "=", "!=": "distinct"},
}
LONGEST_UNNAMED = 1000  # Characters. Z3 reads a repeated text sooner than it makes a definition.
HIGHEST_POWER = 1000  # A higher one is left as a variable.


class Script:
    """The ``hidden`` terms become plain variables, which can only make a contradiction rarer."""

    def __init__(self, formulas: Iterable[Term], hidden: Collection[Term] = ()) -> None:
        self.names: dict[Term, str] = {}  # A short term's text serves as its name.
        self._hidden = {fully_unfold(term): term for term in hidden}
        self._inverses: dict[Term, str] = {}
        self._lines: list[str] = []
        self._made = 0
        self._asserted = 0
        self.positions: dict[int, Term] = {}  # Of the formulas, among all that is asserted.
        for formula in formulas:
            self._assert(self._name(formula))
            self.positions[self._asserted - 1] = formula
        self.text = "\n".join(self._lines)

    def _assert(self, condition: str) -> None:
        self._lines.append(f"(assert {condition})")
        self._asserted += 1

    def _name(self, term: Term) -> str:
        if isinstance(term, Number):
            return _numeral(term.value)
        if (name := self.names.get(term)) is None:
            basic = fully_unfold(term)
            name = self.names[term] = self._define(term) if basic is term else self._name(basic)
        return name

    def _define(self, term: Term) -> str:
        body = None if is_opaque(term) or term in self._hidden else self._body(term)
        if body is not None and len(body) <= LONGEST_UNNAMED:
            return body
        name, sort = self._new_name(), "Bool" if term.sort is Sort.CONDITION else "Real"
        if body is None:
            self._lines.append(f"(declare-const {name} {sort})")
        else:
            self._lines.append(f"(define-fun {name} () {sort} {body})")
        if term in self._hidden and self._hidden[term].op == "abs":
            self._assert(f"(>= {name} 0.0)")
        return name

    def _inverse(self, divisor: Term) -> str:
        """A variable that is 1/divisor, and is arbitrary where the divisor is zero."""
        if divisor not in self._inverses:
            name = self._inverses[divisor] = self._new_name()
            self._lines.append(f"(declare-const {name} Real)")
            below = self._name(divisor)
            self._assert(f"(or (= {below} 0.0) (= (* {below} {name}) 1.0))")
        return self._inverses[divisor]

    def _new_name(self) -> str:
        self._made += 1
        return f"t{self._made - 1}"

    def _body(self, term: Term) -> str | None:
        match term.op, term.operands:
            case "and" | "or", ():
                return "true" if term.op == "and" else "false"
            case "<" | ">", (Apply("*", (a, b)), zero) if zero == ZERO:
                # The sign of a product, from the signs of its factors, is often linear.
                opposite = "<" if term.op == ">" else ">"
                a_positive = Apply("and", Apply(">", a, ZERO), Apply(term.op, b, ZERO))
                a_negative = Apply("and", Apply("<", a, ZERO), Apply(opposite, b, ZERO))
                return self._body(Apply("or", a_positive, a_negative))
            case "/", (a, Number(divisor)) if divisor != 0:
                return f"(* {self._name(a)} {_numeral(1 / divisor)})"
            case "/", (a, b):
                return f"(* {self._name(a)} {self._inverse(b)})"
            case "**", (a, Number(n)):
                if n > HIGHEST_POWER:
                    return None
                return f"(* 1.0 1.0 {' '.join([self._name(a)] * int(n))})"
        return f"({SMT_NAMES[term.op]} {' '.join([self._name(t) for t in term.operands])})"


def _numeral(value: Fraction) -> str:
    size = f"{abs(value.numerator)}.0"
    if value.denominator != 1:
        size = f"(/ {size} {value.denominator}.0)"
    return f"(- {size})" if value.numerator < 0 else size
