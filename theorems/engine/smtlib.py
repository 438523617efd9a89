"""Formulas as SMT-LIB text, which Z3 reads far faster than its Python API builds terms.

Every name in the text is ours, so no text of the user's reaches the solver.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache

from theorems.engine.logic import is_opaque
from theorems.kernel.terms import CONDITIONS, ZERO, Term, operands, unfold

OPERATIONS = {"neg": "-", "if": "ite", "==": "=", "iff": "=", "!=": "distinct"}
LAYERS = 3


class Script:
    """The ``hidden`` terms become plain variables, which can only make a contradiction rarer."""

    def __init__(self, formulas: Iterable[Term], hidden: Collection[Term] = ()) -> None:
        self.names: dict[Term, str] = {}
        self._hidden = {unfold(term): term[0] for term in hidden}
        self._lines: list[str] = []
        for formula in formulas:
            self._lines.append(f"(assert {self._name(formula)})")
        self.text = "\n".join(self._lines)

    def _name(self, term: Term) -> str:
        if term[0] == "num":
            size = f"{abs(term[1])}.0" if term[2] == 1 else f"(/ {abs(term[1])}.0 {term[2]}.0)"
            return f"(- {size})" if term[1] < 0 else size
        term = unfold(term)
        if term not in self.names:
            variable = is_opaque(term) or term[0] == "inverse" or term in self._hidden
            body = None if variable else self._body(term)
            name = self.names[term] = f"t{len(self.names)}"
            sort = "Bool" if term[0] in CONDITIONS else "Real"
            declared = f"(declare-const {name} {sort})"
            self._lines.append(f"(define-fun {name} () {sort} {body})" if body else declared)
            if term[0] == "inverse":
                below = self._name(term[1])
                self._lines.append(f"(assert (or (= {below} 0.0) (= (* {below} {name}) 1.0)))")
            if self._hidden.get(term) == "abs":
                self._lines.append(f"(assert (>= {name} 0.0))")
        return self.names[term]

    def _body(self, term: Term) -> str | None:
        match term:
            case ("and" | "or" as op,):
                return "true" if op == "and" else "false"
            case ("<" | ">" as op, ("*", a, b), zero) if zero == ZERO:
                # The sign of a product, from the signs of its factors, is often linear.
                other = "<" if op == ">" else ">"
                cases = (("and", (p, a, ZERO), (q, b, ZERO)) for p, q in ((">", op), ("<", other)))
                return self._body(("or", *cases))
            case ("/", a, ("num", n, d)) if n:
                return f"(* {self._name(a)} {self._name(('num', d if n > 0 else -d, abs(n)))})"
            case ("/", a, b):
                return f"(* {self._name(a)} {self._name(('inverse', b))})"
            case ("**", a, ("num", n, 1)):
                return f"(* 1.0 1.0{f' {self._name(a)}' * n})" if n <= 1000 else None
        return f"({OPERATIONS.get(term[0], term[0])} {' '.join([self._name(t) for t in term[1:]])})"


def generalisations(formulas: Sequence[Term]) -> Iterator[set[Term]]:
    """Sets of non-linear terms to hide: those used in several places, the innermost first.

    Steps say what matters about a named quantity, and then its formula is only in the way.
    """
    parents: dict[Term, set[Term]] = defaultdict(set)
    pending = list(formulas)
    while pending:
        term = pending.pop()
        for operand in () if term[0] == "E" else operands(term):
            if not parents[operand]:
                pending.append(operand)
            parents[operand].add(term)
    shared = {term for term, above in parents.items() if len(above) > 1}
    hidden: set[Term] = set()
    for _ in range(LAYERS):
        if not (found := _innermost(formulas, shared, hidden)):
            return
        yield (hidden := hidden | found)


def _innermost(formulas: Sequence[Term], shared: set[Term], hidden: set[Term]) -> set[Term]:
    found: set[Term] = set()

    @cache
    def survey(term: Term) -> tuple[bool, bool]:
        """Whether the term is non-linear, and whether it holds a term that was found."""
        if term in hidden or term[0] in ("num", "const", "app", "E", "exp", "log"):
            return False, False
        below = [survey(operand) for operand in term[1:]]
        by_number = term[0] in ("*", "/") and term[2][0] == "num"
        linear = (
            by_number or term[0] in ("+", "-", "neg") or (term[0] == "*" and term[1][0] == "num")
        )
        curved, covered = not linear or any(c for c, _ in below), any(h for _, h in below)
        if curved and not covered and term in shared and term[0] not in CONDITIONS:
            found.add(term)
        return curved, covered or term in found

    for formula in formulas:
        survey(formula)
    return found
