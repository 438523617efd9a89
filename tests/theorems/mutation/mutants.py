"""Small changes to the conclusion of a claim. The hypotheses stay as they are.

The conclusion is taken with its lets expanded, and equal parts of it change together.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from tests.theorems.mutation.hints import LEMMAS, SPECIAL_CASES
from theorems import Claim, catalogue
from theorems.kernel.names import has_samples, subterms
from theorems.kernel.terms import SIGNS, ZERO, Apply, Number, Sort, Variable
from theorems.language.printer import text
from theorems.language.shapes import has_formula, is_function
from theorems.language.syntax import Call, Operator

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
        original = self.original
        results = (original.by_label[chain.label] for chain in original.chains)
        steps = [*original.own_steps, *(s for s in results if s.term != original.show.term)]
        kept, changed = tuple(step.term for step in steps), tuple(map(self.change, steps))
        lemmas = LEMMAS.get(self.original.name, [])
        more = tuple(Claim(let=self.original.let, show=lemma).show.term for lemma in lemmas)
        mirrored = tuple(map(with_names_swapped, kept)) if self.kind == "swap" else changed
        for terms in dict.fromkeys([kept + more, mirrored, changed, ()]):
            claim = self.claim({}, steps=[text(term) for term in terms])
            yield claim.revised(uses=self.original.uses)

    @property
    def special_case(self):
        return SPECIAL_CASES.get(self.name, SPECIAL_CASES.get(self.original.name))

    def claim(self, more_given, **parts):
        given = {hypothesis.name: text(hypothesis.term) for hypothesis in self.original.given}
        parts |= {"functions": sorted(self.original.sorts.functions), "show": text(self.show)}
        return Claim(name=self.name, given=given | more_given, **parts)


def proved_entries():
    """Not those about samples: their mutants may first fail at a size that no search reaches."""
    proved = (claim for claim in catalogue.values() if claim.expect == "proved")
    return [claim for claim in proved if not has_samples(claim.conjecture.terms)]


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
    if condition.op in SIGNS:
        return [condition]
    return list(dict.fromkeys(found for part in condition.operands for found in comparisons(part)))


def substitution(old, new):
    def put(term):
        return new if term == old else term.with_operands(list(map(put, term.operands)))

    return lambda statement: put(statement.term)


def tightened(claim):
    """The greater side loses 1%. A side that is 0 moves by 1/100 instead."""
    for comparison in comparisons(claim.show.term):
        op, (lesser, greater) = comparison.op, comparison.operands
        if op in (">", ">="):
            op, lesser, greater = REVERSED[op], greater, lesser
        if ZERO in (lesser, greater):
            yield substitution(comparison, Apply(op, lesser, greater - Number(PERCENT)))
        else:
            yield substitution(comparison, Apply(op, lesser, Number(1 - PERCENT) * greater))


def nudged(claim):
    """One number outside the averages, other than an exponent, falls by 1/10."""
    for part in dict.fromkeys(subterms(claim.show.term, enter_averages=False)):
        if part.op in ("+", "-", "*", "/", *SIGNS):
            for place, operand in enumerate(part.operands):
                if isinstance(operand, Number):
                    operands = list(part.operands)
                    operands[place] = Number(operand.value - Fraction(1, 10))
                    yield substitution(part, part.with_operands(operands))


def relations(table):
    def changes(claim):
        for comparison in comparisons(claim.show.term):
            if comparison.op in table:
                yield substitution(comparison, Apply(table[comparison.op], *comparison.operands))

    return changes


def swapped(claim):
    """The two classes trade names: everywhere, on one side of a comparison, or in ``noisy``."""
    yield lambda statement: with_names_swapped(statement.term)
    for comparison in comparisons(claim.show.term):
        left, right = comparison.operands
        yield substitution(comparison, Apply(comparison.op, with_names_swapped(left), right))
        yield substitution(comparison, Apply(comparison.op, left, with_names_swapped(right)))
    let = {n: replace(d, body=with_keywords_swapped(d.body)) for n, d in claim.let.items()}
    other = claim.revised(let=let)
    yield lambda statement: other.expand(with_keywords_swapped(statement.written), Sort.CONDITION)


def with_names_swapped(term):
    if (
        isinstance(term, Variable) or is_function(term) or has_formula(term)
    ) and term.sort is Sort.NUMBER:
        name = re.sub(r"(?<![a-z])(neg|pos)(?![a-z])", lambda m: OTHER_CLASS[m[0]], term.name)
        return type(term)(name, *term.operands)
    return term.with_operands(list(map(with_names_swapped, term.operands)))


def with_keywords_swapped(written):
    if isinstance(written, Call):
        keys = OTHER_CLASS if written.name == "noisy" else {}
        named = tuple((keys.get(k, k), with_keywords_swapped(v)) for k, v in written.keywords)
        arguments = tuple(map(with_keywords_swapped, written.arguments))
        return replace(written, arguments=arguments, keywords=named)
    if isinstance(written, Operator):
        return Operator(written.op, tuple(map(with_keywords_swapped, written.operands)))
    return written


KINDS = {
    "tighten": tightened,
    "constant": nudged,
    "strict": relations(STRICT),
    "flip": relations(REVERSED),
    "swap": swapped,
}
