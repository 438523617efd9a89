"""The claim of an accepted certificate, as ``recheck`` prints it."""

from collections.abc import Mapping, Sequence
from typing import Any

from theorems.kernel import formulas
from theorems.kernel.binding import body_at, instance, replace_parts
from theorems.kernel.draws import chances_of, in_order
from theorems.kernel.names import names_in
from theorems.kernel.terms import Binder, Draw, Sort, Term, Unknown, Variable
from theorems.language.formulas import in_words
from theorems.language.printer import class_name, instance_names, text
from theorems.language.shapes import is_guard
from theorems.report.lines import Line

A_GUARD = "   (not a hypothesis: the claim is ill-defined where this fails)"


def claim_lines(claim: Mapping[str, Any]) -> list[Line]:
    """``claim`` is as in the JSON of ``recheck``."""
    takes = {f: in_words(list(map(Sort, sorts))) for f, sorts in claim.get("takes", {}).items()}
    said = _Statements(claim)
    rows = [
        *said.draws(),
        *map(said.hypothesis, claim["given"]),
        *(f"step   {said.short(step)}" for step in claim["steps"]),
        f"show   {said.short(claim['show'])}",
        *(f"class  {name} in range({count})" for name, count in claim.get("classes", {}).items()),
        *(f"any function of {takes.get(f, 'numbers')}: {f}" for f in claim.get("functions", ())),
        *(f"any instance: {name}" for name in claim.get("instances", ())),
        *(f"assumed: {said.short(each)}" for each in claim.get("assumes", ())),
    ]
    return [Line([row], 1) for row in rows]


class _Statements:
    """The file spells out a draw's chances wherever it stands. Here they are said once."""

    def __init__(self, claim: Mapping[str, Any]) -> None:
        counts, takes = claim.get("classes", {}), claim.get("takes", {})
        classes = {name: formulas.declared(count) for name, count in counts.items()}
        functions = {f: tuple(map(Sort, takes.get(f, ()))) for f in claim.get("functions", ())}
        texts = (*claim["given"], *claim["steps"], claim["show"], *claim.get("assumes", ()))
        has_draws = any("draw(" in each or "1/ind(" in each for each in texts)
        self._terms = {e: formulas.read(e, None, classes, functions) for e in texts if has_draws}
        terms = list(self._terms.values())
        self._taken = names_in(terms)
        others = self._taken.difference(*(each.instances for each in terms))
        at = instance(*instance_names(1, others))
        draws = {Draw(p.name, at, p.law) for t in terms for p in t.parts if isinstance(p, Draw)}
        # A reader could not tell a draw from a function of the same name, or from another draw.
        is_plain = len({each.name for each in draws} - self._taken) == len(draws)
        self._draws = in_order(draws) if is_plain else []

    def _text(self, term: Term) -> str:
        def by_name(part: Term, operands: Sequence[Term], _: int) -> Term | None:
            if isinstance(part, Draw) and self._draws:
                return Unknown(part.name, operands[0], count=part.count)
            return None

        return text(replace_parts(term, by_name))

    def draws(self) -> list[str]:
        rows = []
        for draw in self._draws:
            chances = chances_of(draw)
            if draw.count and isinstance(chances, Binder):
                k = Variable(class_name(self._taken), Sort.CLASS, draw.count)
                each = self._text(body_at(chances, k))
                law = f"{k.name} with chance {each}, for {k.name} in range({text(draw.count)})"
            else:
                law = f"1 with chance {self._text(chances)}, and otherwise 0"
            rows.append(f"draw   {self._text(draw)} is {law}")
        return rows

    def short(self, statement: str) -> str:
        return self._text(self._terms[statement]) if self._draws else statement

    def hypothesis(self, statement: str) -> str:
        if (term := self._terms.get(statement)) and is_guard(term):
            (condition,) = term.operands[0].operands[1].operands
            return f"needs  {self._text(condition)}{A_GUARD}"
        return f"given  {self.short(statement)}"
