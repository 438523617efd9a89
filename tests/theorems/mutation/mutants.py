"""Small changes to the conclusion of a claim. The hypotheses stay as they are.

The conclusion is taken with its lets expanded, and equal parts of it change together.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from tests.theorems.mutation.hints import LEMMAS, SPECIAL_CASES
from theorems import Claim, catalogue
from theorems.kernel.terms import SIGNS, ZERO, num, operands, subterms
from theorems.language.printer import text

REVERSED = {"<": ">", "<=": ">=", ">=": "<=", ">": "<"}
STRICT = {"<=": "<", ">=": ">"}
OTHER_CLASS = {"neg": "pos", "pos": "neg"}
PERCENT = Fraction(1, 100)


@dataclass(frozen=True)
class Mutant:
    original: Claim
    kind: str
    number: int
    change: Callable  # From a statement of the original to its changed term.

    @property
    def name(self):
        return f"{self.original.name}/{self.kind}-{self.number}"

    @property
    def show(self):
        return self.change(self.original.show)

    def claims(self):
        """The mutant with its entry's steps and lemmas, with the steps changed alike, with none."""
        steps = self.original.steps
        kept, changed = tuple(step.term for step in steps), tuple(map(self.change, steps))
        lemmas = LEMMAS.get(self.original.name, [])
        more = tuple(Claim(let=self.original.let, show=lemma).show.term for lemma in lemmas)
        mirrored = tuple(map(with_names_swapped, kept)) if self.kind == "swap" else changed
        for terms in dict.fromkeys([kept + more, mirrored, changed, ()]):
            yield self.claim({}, steps=[text(term) for term in terms])

    @property
    def special_case(self):
        return SPECIAL_CASES.get(self.name, SPECIAL_CASES.get(self.original.name))

    def claim(self, more_given, **parts):
        given = {hypothesis.name: text(hypothesis.term) for hypothesis in self.original.given}
        return Claim(name=self.name, given=given | more_given, show=text(self.show), **parts)


def proved_entries():
    return [claim for claim in catalogue.values() if claim.expect == "proved"]


def mutants(claim):
    """Every mutant of the claim. No two have the same conclusion, and none has the original's."""
    seen = {claim.show.term}
    for kind, changes in KINDS.items():
        for number, change in enumerate(changes(claim), 1):
            if (mutant := Mutant(claim, kind, number, change)).show not in seen:
                seen.add(mutant.show)
                yield mutant


def comparisons(condition):
    """The comparisons that the condition joins, but not those inside its numbers."""
    if condition[0] in SIGNS:
        return [condition]
    return list(dict.fromkeys(found for part in condition[1:] for found in comparisons(part)))


def substitution(old, new):
    def put(term):
        if term == old:
            return new
        return (term[0], *map(put, term[1:])) if operands(term) else term

    return lambda statement: put(statement.term)


def tightened(claim):
    """The greater side loses 1%. A side that is 0 moves by 1/100 instead."""
    for comparison in comparisons(claim.show.term):
        op, lesser, greater = comparison
        if op in (">", ">="):
            op, lesser, greater = REVERSED[op], greater, lesser
        if ZERO in (lesser, greater):
            yield substitution(comparison, (op, lesser, ("-", greater, num(PERCENT))))
        else:
            yield substitution(comparison, (op, lesser, ("*", num(1 - PERCENT), greater)))


def nudged(claim):
    """One number outside the averages, other than an exponent, falls by 1/10."""
    for part in dict.fromkeys(subterms(claim.show.term, enter_averages=False)):
        if part[0] in ("+", "-", "*", "/", *SIGNS):
            for place in (place for place in (1, 2) if part[place][0] == "num"):
                value = num(Fraction(*part[place][1:]) - Fraction(1, 10))
                yield substitution(part, (*part[:place], value, *part[place + 1 :]))


def relations(table):
    def changes(claim):
        for op, left, right in comparisons(claim.show.term):
            if op in table:
                yield substitution((op, left, right), (table[op], left, right))

    return changes


def swapped(claim):
    """The two classes trade names: everywhere, on one side of a comparison, or in ``noisy``."""
    yield lambda statement: with_names_swapped(statement.term)
    for op, left, right in comparisons(claim.show.term):
        yield substitution((op, left, right), (op, with_names_swapped(left), right))
        yield substitution((op, left, right), (op, left, with_names_swapped(right)))
    let = {n: replace(d, body=with_keywords_swapped(d.body)) for n, d in claim.let.items()}
    yield lambda statement: claim.revised(let=let).expand(with_keywords_swapped(statement.written))


def with_names_swapped(term):
    if term[0] in ("const", "app"):
        name = re.sub(r"(?<![a-z])(neg|pos)(?![a-z])", lambda m: OTHER_CLASS[m[0]], term[1])
        return (term[0], name, *term[2:])
    return (term[0], *map(with_names_swapped, term[1:])) if operands(term) else term


def with_keywords_swapped(written):
    if written[0] == "call":
        op, name, positional, named = written
        keys = OTHER_CLASS if name == "noisy" else {}
        named = tuple((keys.get(key, key), with_keywords_swapped(value)) for key, value in named)
        return (op, name, tuple(map(with_keywords_swapped, positional)), named)
    if not operands(written):
        return written
    return (written[0], *map(with_keywords_swapped, written[1:]))


KINDS = {
    "tighten": tightened,
    "constant": nudged,
    "strict": relations(STRICT),
    "flip": relations(REVERSED),
    "swap": swapped,
}
