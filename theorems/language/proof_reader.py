"""Reads a ``proof``: its chains, their reasons, and the steps that they come to."""

import re
from collections.abc import Iterable, Iterator, Sequence

from theorems.kernel.proof import Label, Part
from theorems.kernel.terms import Sort
from theorems.language.chains import Chain, Link, Reason
from theorems.language.errors import quote, unknown
from theorems.language.proof_text import COMPARES, Paragraph, Row, paragraphs, place_of
from theorems.language.reader import Draft, Reader
from theorems.language.references import bracketed
from theorems.language.syntax import Call, Operator, Syntax

NO_FACT = ("algebra", "arithmetic", "definition", "linearity")
RISING, FALLING = ("<", "<="), (">", ">=")
RELATIONS = ("==", *RISING, *FALLING)
MOST_COMMAS = 5  # In one name.


class ProofReader:
    """``names`` has the labels of the hypotheses, steps and lemmas, by their references."""

    def __init__(self, reader: Reader, names: Iterable[tuple[str, Label]], steps: int) -> None:
        self._reader, self._steps_before = reader, steps
        self._names: dict[str, list[Label]] = {}
        for name, label in names:
            self._names.setdefault(" ".join(name.split()), []).append(label)
        self._below: set[str] = set()
        self.drafts: list[Draft] = []

    def chains(self, proof: str) -> tuple[Chain, ...]:
        found = paragraphs(proof)
        names = [bracketed(each.name or str(number)) for number, each in enumerate(found, 1)]
        self._below = set(names)
        return tuple(map(self._chain, names, found))

    def _chain(self, name: str, paragraph: Paragraph) -> Chain:
        place = place_of(paragraph.number)
        if name in self._names:
            raise place.error(f"{quote(name)} is taken; give this chain another name")
        if paragraph.where and "implies" in (*self._reader.definitions, *self._reader.functions):
            raise place.error("'where' needs the built-in 'implies'; rename your own")
        where = self._tree(paragraph.where, paragraph.number) if paragraph.where else None
        start, sides = self._sides(paragraph.rows)
        side_conditions: dict[Syntax, Label] = {}
        links, left = [], start
        for row, relation, right in sides:
            reasons = tuple(self._reasons(row, where, side_conditions))
            said = Operator(relation, (left, right), place=right.place) if left else right
            label = self._step(name if len(sides) == 1 else "", said, where)
            links.append(Link(row.number, relation, right, label, reasons))
            left = right
        if start and len(links) > 1:
            ends = Operator(_overall(links), (start, links[-1].right), place=start.place)
            label = self._step(name, ends, where)
        self._names[name] = [label]
        return Chain(name, where, start, tuple(links), label)

    def _sides(self, rows: Sequence[Row]) -> tuple[Syntax | None, list[tuple[Row, str, Syntax]]]:
        """The leftmost term, and the relation and the right side of each link."""
        first, *others = rows
        opening = self._tree(first.formula, first.number)
        rest = [(row, row.relation, self._tree(row.formula, row.number)) for row in others]
        if isinstance(opening, Operator) and opening.op in RELATIONS:
            left, right = opening.operands
            return left, [(first, opening.op, right), *rest]
        if not rest:
            return None, [(first, "", opening)]
        if first.reasons or (isinstance(opening, Operator) and opening.op in ("and", "or", "!=")):
            raise first.place.error(
                "a chain starts with one term, or with one of ==, <=, <, >= and > between two; "
                "put each further comparison on a line of its own"
            )
        return opening, rest

    def _tree(self, formula: str, line: int) -> Syntax:
        return self._reader.statement(formula, place_of(line).statement).written

    def _step(self, name: str, said: Syntax, where: Syntax | None) -> Label:
        written = Call("implies", (where, said), place=said.place) if where else said
        self.drafts.append(Draft(name, written, Sort.CONDITION, named=bool(name)))
        return Label(Part.STEP, self._steps_before + len(self.drafts))

    def _reasons(
        self, row: Row, where: Syntax | None, side_conditions: dict[Syntax, Label]
    ) -> Iterator[Reason]:
        for piece in self._with_names_whole(row.reasons):
            name = bracketed(piece)
            if name in self._names:
                if len(self._names[name]) > 1:
                    raise row.place.error(f"several things are named {quote(piece)}; rename one")
                yield Reason(name, self._names[name][0])
            elif piece.lower() in NO_FACT:
                yield Reason(piece.lower())
            elif name in self._below:
                raise row.place.error(f"{quote(piece)} is not proved yet; move it above this chain")
            elif self._is_a_formula(piece):
                condition = self._tree(piece, row.number)
                if condition not in side_conditions:
                    side_conditions[condition] = self._step("", condition, where)
                yield Reason(condition, side_conditions[condition])
            else:
                known = [*(each[1:-1] for each in self._names), *NO_FACT]
                raise row.place.error(unknown("reason", piece, known))

    def _with_names_whole(self, pieces: Sequence[str]) -> Iterator[str]:
        """A name may hold commas, and "and" may stand between two names."""
        pieces = [piece.removeprefix("and ") for piece in pieces]
        while pieces:
            runs = range(min(len(pieces), MOST_COMMAS + 1), 0, -1)
            length = next((n for n in runs if self._is_a_name(", ".join(pieces[:n]))), 0)
            if length:
                yield ", ".join(pieces[:length])
            else:
                parts = pieces[0].split(" and ")
                yield from parts if any(map(self._is_a_name, parts)) else pieces[:1]
            pieces = pieces[max(length, 1) :]

    def _is_a_name(self, piece: str) -> bool:
        return bracketed(piece) in self._names or piece.lower() in NO_FACT

    def _is_a_formula(self, piece: str) -> bool:
        is_a_call = re.match(r"(not )?[\w']+[(\[]", piece)
        return bool(COMPARES.search(piece) or is_a_call or piece in self._reader.definitions)


def _overall(links: Sequence[Link]) -> str:
    """The relation between the two ends."""
    seen: set[str] = set()
    for link in links:
        seen.add(link.relation)
        if link.relation == "!=" or (seen.intersection(RISING) and seen.intersection(FALLING)):
            raise place_of(link.line).error(
                f"with {link.relation!r} here, the chain says nothing of its two ends; "
                "split it in two"
            )
    return next(relation for relation in (*RISING, *FALLING, "==") if relation in seen)
