"""Claims and bounds: hypotheses and a conclusion, read once and then never changed."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import isfinite
from typing import TYPE_CHECKING, Any, Self

from theorems.kernel.terms import Term, num, subterms
from theorems.language.definitions import Definition, define, refuse_cycles, used_by
from theorems.language.errors import MAX_DIGITS, TOO_LONG, ClaimError, Place, quote, unknown
from theorems.language.expand import Expander
from theorems.language.parser import parse
from theorems.language.printer import text

if TYPE_CHECKING:
    from theorems.language.from_sympy import Converter

VERDICTS = ("proved", "refuted", "vacuous", "ill-defined", "tested", "unknown")
Formula = Any  # Text in the claim language, or a SymPy expression.
Formulas = Formula | Iterable[Formula] | Mapping[str, Formula]


@dataclass(frozen=True)
class Statement:
    """A hypothesis, step or conclusion. Unless it was given a name, its text is its name."""

    name: str
    written: Term
    term: Term
    named: bool = False

    def __str__(self) -> str:
        return text(self.written)


class Reader:
    """Reads the formulas of one claim, whether text or SymPy."""

    def __init__(self, let: Mapping[str, Any] | None) -> None:
        self._converter: Converter | None = None
        self.definitions = self._definitions({} if let is None else let)
        self.expander = Expander(self.definitions)

    def _definitions(self, let: Mapping[str, Any]) -> dict[str, Definition]:
        if not isinstance(let, Mapping) or not all(isinstance(head, str) for head in let):
            raise TypeError(f"let must be a table such as {{'k': '1 - 2*rho'}}, got {quote(let)}")
        definitions: dict[str, Definition] = {}
        for head, body in let.items():
            if not isinstance(body, Definition):
                body = self._definition(head, body)
            if definitions.setdefault(body.name, body) is not body:
                raise ClaimError(f"let: {body.name!r} is defined twice; keep one")
        refuse_cycles(definitions)
        return definitions

    def _definition(self, head: str, body: Formula) -> Definition:
        place = Place(f"let {quote(head)}")
        if isinstance(body, float) and not isfinite(body):
            raise place.error(f"{body} is not a real number; give it a finite value")
        if isinstance(body, int | Fraction) and not isinstance(body, bool):
            if max(map(abs, body.as_integer_ratio())) >= 10**MAX_DIGITS:
                raise place.error(TOO_LONG)
            return define(head, num(body))
        body = str(body) if isinstance(body, float) else body
        definition = define(head, self.written(body, place.statement))
        if self._converter and not isinstance(body, str):
            self._converter.refuse_assumptions(definition)
        return definition

    def written(self, formula: Formula, where: str) -> Term:
        if isinstance(formula, str):
            return parse(formula, where)
        if not any(str(kind.__module__).startswith("sympy.") for kind in type(formula).__mro__):
            remedy = "; with SymPy, write Eq(a, b) for a == b" if isinstance(formula, bool) else ""
            raise TypeError(f"{where} must be text or SymPy, got {quote(formula)}{remedy}")
        from theorems.language.from_sympy import Converter

        self._converter = self._converter or Converter()
        return self._converter.convert(formula, where)

    def statement(self, formula: Formula, where: str, name: str = "", kind: str = "c") -> Statement:
        written = self.written(formula, where)
        if where == "show" and not isinstance(formula, str) and len(written) == 1:
            raise ClaimError(
                f"show: SymPy has already reduced it to {formula}; pass evaluate=False, or use text"
            )
        term = self.expander.expand(written, kind)
        spelt = " ".join(formula.split()) if isinstance(formula, str) else text(written)
        return Statement(name or spelt, written, term, bool(name))

    def statements(self, formulas: Formulas, key: str) -> tuple[Statement, ...]:
        if isinstance(formulas, Mapping):
            return tuple(
                self.statement(f, f"{key} {quote(n)}", str(n)) for n, f in formulas.items()
            )
        if isinstance(formulas, str | bytes) or not isinstance(formulas, Iterable):
            return () if formulas is None else (self.statement(formulas, key),)
        return tuple(self.statement(f, f"{key} {i}") for i, f in enumerate(formulas, 1))

    def assumptions(self) -> tuple[Statement, ...]:
        assumed = self._converter.assumed if self._converter else {}
        return tuple(Statement(text(w), w, self.expander.expand(w, "c")) for w in assumed)


class Problem:
    """What claims and bounds have in common."""

    name: str
    given: tuple[Statement, ...]
    let: Mapping[str, Definition]
    remarks: tuple[str, ...]

    def _finish(self, reader: Reader, name: str, *others: Statement) -> None:
        self.name = _require_text("name", name)
        self.given += reader.assumptions()
        self.let = used_by([s.written for s in (*self.given, *others)], reader.definitions)
        self.remarks = tuple(dict.fromkeys(reader.expander.notes))

    def expand(self, written: Term) -> Term:
        """The kernel term for a part of one of the statements."""
        return Expander(self.let).expand(written)

    def revised(self, **parts: Any) -> Self:
        """A copy with some attributes replaced."""
        revised = copy.copy(self)
        vars(revised).update(parts)
        return revised

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"


class Claim(Problem):
    """For all constants, functions and distributions, ``given`` implies ``show``.

    Each formula is text in the claim language or a SymPy expression.

    Parameters
    ----------
    show
        The conclusion.
    given
        The hypotheses: one formula, a list, or a dict of named ones.
    steps
        Intermediate statements, in the same forms. Each is proved in turn and then available.
    let
        Definitions, such as ``{"k": "1 - 2*rho", "shrink(e)": "k*e + rho"}``.
    name, title, source, comment
        Text for readers. It has no effect on the verdict.
    expect
        The verdict that counts as success.

    Raises
    ------
    ValueError
        If a formula cannot be read. The message gives its place and the remedy.
    """

    def __init__(
        self,
        *,
        show: Formula,
        given: Formulas = (),
        steps: Formulas = (),
        let: Mapping[str, Formula] | None = None,
        name: str = "claim",
        expect: str = "proved",
        title: str = "",
        source: str = "",
        comment: str = "",
    ) -> None:
        self.expect = _require_text("expect", expect).strip().lower()
        if self.expect not in VERDICTS:
            raise ClaimError(f"expect: {unknown('verdict', expect, VERDICTS)}")
        self.title, self.source = _require_text("title", title), _require_text("source", source)
        self.comment = _require_text("comment", comment)
        if isinstance(show, list | tuple):
            raise TypeError(f"show must be one statement, got {quote(show)}; join them with 'and'")
        reader = Reader(let)
        self.given = reader.statements(given, "given")
        self.steps = reader.statements(steps, "steps")
        self.show = reader.statement(show, "show")
        self._finish(reader, name, *self.steps, self.show)

    @property
    def statements(self) -> tuple[Statement, ...]:
        return (*self.given, *self.steps, self.show)

    def _repr_html_(self) -> str:
        from theorems.report.html import claim_html

        return claim_html(self)


class Bound(Problem):
    """The worst case of a number over all distributions that satisfy ``given``.

    Pass exactly one of ``maximize`` and ``minimize``. The other parameters are as for
    :class:`Claim`.
    """

    def __init__(
        self,
        *,
        maximize: Formula = None,
        minimize: Formula = None,
        given: Formulas = (),
        let: Mapping[str, Formula] | None = None,
        name: str = "bound",
    ) -> None:
        if (maximize is None) == (minimize is None):
            raise ClaimError("a bound needs exactly one of 'maximize' and 'minimize'")
        self.direction = "minimize" if maximize is None else "maximize"
        reader = Reader(let)
        self.given = reader.statements(given, "given")
        objective = minimize if maximize is None else maximize
        self.objective = reader.statement(objective, self.direction, kind="n")
        self._finish(reader, name, self.objective)

    def claim(self, op: str, value: Term | None) -> Claim:
        """The claim that the objective compares with ``value``, or with itself, as ``op`` says."""
        written, term = (
            (op, side, value or side) for side in (self.objective.written, self.objective.term)
        )
        show = Statement(text(written), written, term)
        shared = {"given": self.given, "let": self.let, "remarks": self.remarks}
        return Claim(show="True", name=self.name).revised(show=show, **shared)


def symbols(terms: Iterable[Term]) -> tuple[list[str], list[str]]:
    """The names of the constants and of the functions, in order of first appearance."""
    parts = [part for term in terms for part in subterms(term)]
    constants, functions = ({t[1]: None for t in parts if t[0] == op} for op in ("const", "app"))
    return list(constants), list(functions)


def _require_text(argument: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{argument} must be text, got {quote(value)}; put it in quotes")
    return value
