"""What `cases` does for a claim with draws or samples.

The numbers are built for the hypotheses without samples. Then the learners are made up, and a
constant that bounds an average over samples is set to suit them.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from math import ceil, floor
from typing import Any, NamedTuple

from theorems.claims import Claim
from theorems.empirical.arithmetic import Truth
from theorems.empirical.case_draft import Draft, Unsuited
from theorems.empirical.case_names import names_of
from theorems.empirical.cases import Case
from theorems.empirical.samples.labels import condition_of, labels_of, with_draws
from theorems.empirical.samples.options import MadeUp, Sampling
from theorems.kernel.binding import instance
from theorems.kernel.logic import joined_by_and
from theorems.kernel.names import has_samples, names_in
from theorems.kernel.terms import SIGNS, ZERO, Apply, Number, Sort, Term, Unknown, Variable
from theorems.kernel.writing_out import joined
from theorems.language.reader import Statement
from theorems.language.shapes import is_learner, is_over_samples

STEP = Fraction(1, 1000)  # Of a constant that is set beside a float, or must differ from a number.


class Limit(NamedTuple):
    """A hypothesis such as ``P(... for S in samples(n)) <= delta``."""

    constant: str
    side: Term
    signs: Collection[int]  # Those that the constant less the side may have.

    def value(self, low: Fraction | float, high: Fraction | float) -> Fraction:
        """The tightest that suits a side between these ends."""
        way, end = (-1, low) if -1 in self.signs else (1, high)
        if isinstance(end, Fraction) and end.denominator < 10**12:
            return end if 0 in self.signs else end + way * STEP
        return STEP * ((ceil if way == 1 else floor)(end / STEP) + way)


class Learning:
    """``plain`` are the hypotheses and a conclusion for the builder of numbers."""

    def __init__(self, claim: Claim, sampling: Sampling, code: Mapping[str, Any]) -> None:
        self._claim, self._sampling, self._code = claim, sampling, code
        self.whole = with_draws(claim, sampling)
        self.made_up = [name for name in names_of(self.whole).learners if name not in code]
        labels = labels_of(self.whole)
        stated = [each.term for each in (*self.whole.given, claim.show)]
        self.terms = [*stated, *(each.value for each in labels.values())]
        self.last_refusal = ""
        self.has_samples = has_samples(stated)
        show = _mentioning(self.terms) if self.has_samples or labels else stated[-1]
        self.plain = [*_plain_hypotheses(self.whole.given), show]

    def case(
        self, truth: Truth, weights: Any, built: Mapping[str, Any], fixed: Collection[str]
    ) -> Case | None:
        """None unless the hypotheses hold. ``built`` has a seed for each learner to make up."""
        named = {**built, **{name: MadeUp(built[name]) for name in self.made_up}, **self._code}

        def draft(**changes: Any) -> Draft:
            return Draft(truth, self._claim, weights, self._sampling, named | changes)

        try:
            first = draft()
        except ValueError:  # The numbers are not even well formed.
            return None
        try:
            if self.has_samples or self._code:
                first.require_plain_hypotheses()
                first.require_compliant_code(self.made_up)
            if limits := list(_limits_in([each.term for each in self._claim.given], fixed)):
                with suppress(Unsuited, OverflowError):  # An interval may be endless.
                    suited = {each.constant: each.value(*first.ends(each.side)) for each in limits}
                    return draft(**suited).finished()
            return first.finished()
        except Unsuited as why:
            self.last_refusal = str(why)
            return None


def _plain_hypotheses(given: Sequence[Statement]) -> list[Term]:
    """Those without samples, and that the chances of each draw are a distribution."""
    terms = [condition_of(each.term) if each.of_draw else each.term for each in given]
    parts = (joined_by_and(each) if has_samples([each]) else [each] for each in terms)
    return [part for each in parts for part in each if not has_samples([part])]


def _mentioning(terms: Sequence[Term]) -> Term:
    """A condition without samples that has all their other names, so that each gets a value."""
    values: list[Term] = []
    for term in terms:
        for part in term.parts:
            if isinstance(part.count, Variable):
                values.append(part.count)
            if isinstance(part, Variable) and part.sort is Sort.NUMBER:
                values.append(part)
            elif isinstance(part, Unknown) and not is_learner(part):
                values.append(
                    part.with_operands(list(map(_anywhere, enumerate(part.operands), part.takes)))
                )
    return joined("and", [Apply(">=", each, ZERO) for each in dict.fromkeys(values)])


def _anywhere(operand: tuple[int, Term], sort: Sort) -> Term:
    position, term = operand
    if sort is Sort.INSTANCE:
        return instance(f"any row {position}")
    if sort is Sort.NUMBER or isinstance(term, Number):
        return term if isinstance(term, Number) else ZERO
    return Variable(f"any class {position} of {term.count}", Sort.CLASS, term.count)


def _limits_in(given: Sequence[Term], taken: Collection[str]) -> Iterator[Limit]:
    """Such a constant can be set once the learners are known, unless it is ``taken``."""
    for part in (each for term in given for each in joined_by_and(term)):
        if part.op not in SIGNS or part.op == "!=":
            continue
        for (own, side), way in ((part.operands, 1), (part.operands[::-1], -1)):
            is_a_constant = isinstance(own, Variable) and own.sort is Sort.NUMBER
            if not (is_a_constant and any(map(is_over_samples, side.parts))):
                continue
            for name in names_in([own]) - names_in([side]) - {*taken}:
                yield Limit(name, side, [way * sign for sign in SIGNS[part.op]])
