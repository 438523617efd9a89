"""Evaluates a case's terms that have samples in them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from theorems.empirical.arithmetic import Exactly, Failure, Truth, rows_of
from theorems.empirical.case_data import Array, CaseData
from theorems.empirical.rounding import Range
from theorems.empirical.samples.exact import is_affordable, with_samples
from theorems.empirical.samples.failures import JudgedRows
from theorems.empirical.samples.labels import Label
from theorems.empirical.samples.learners import Learner, Signature, axes_of
from theorems.empirical.samples.made_up import MadeUpLearners
from theorems.empirical.samples.members import Law
from theorems.empirical.samples.options import MadeUp, Sampling
from theorems.empirical.samples.rows import Tabulating
from theorems.empirical.samples.source import Source
from theorems.kernel.binding import free_variables, quantified
from theorems.kernel.definedness import defined
from theorems.kernel.evaluate import At
from theorems.kernel.logic import joined_by_and
from theorems.kernel.names import has_samples, names_in
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import SIGNS, Sort, Term, Unknown
from theorems.language.errors import quote
from theorems.language.printer import text
from theorems.language.shapes import is_learner


class OnSamples:
    """Offers what `Exactly` does.

    It is exact only for a term with none of the user's code, which gives floats. Floats also take
    over where exact arithmetic gives up, as it does on a tail bound such as ``exp(-20000)``.
    """

    def __init__(
        self,
        data: CaseData,
        truth: Truth,
        sampling: Sampling,
        labels: Mapping[str, Label],
        code: Mapping[str, Any],
        arrays: Mapping[str, Any],
        statements: Sequence[Term],
    ) -> None:
        """The ``code`` stands for learners and draws. The last statement is the conclusion."""
        self._data, self._truth = data, truth
        self._users = {name for name, each in code.items() if not isinstance(each, MadeUp)}
        law = rows_of(Law, data, truth, labels=labels)
        samplers = {name: code[name] for name in labels if name in code}
        source = Source(law, sampling, samplers, arrays)
        self._uses = {name: use for name, use in learners_in(statements).items() if name in code}
        signatures = {name: _signature(name, statements, law) for name in self._uses}
        seeds = {name: code[name].seed for name in self._uses.keys() - self._users}
        made_up = MadeUpLearners(
            dict(sorted(seeds.items())), signatures, statements[:-1], data.places, sampling.within
        )
        learners: dict[str, Tabulating] = {
            name: Learner(name, code[name], signatures[name], source, arrays)
            for name in self._uses
            if name in self._users
        }
        learners |= made_up.learners
        self._rows = made_up.rows = rows_of(
            JudgedRows, data, truth, source=source, learners=learners
        )
        parts = (part for each in statements for part in joined_by_and(each))
        checks = len(samplers) + sum(has_samples([part]) for part in parts)
        self._rate = sampling.false_alarm / max(1, checks)
        self._judges: dict[Term, JudgedRows] = {}

    def require_stated_chances(self) -> None:
        """Raises WrongLabels if a real sampler has other chances than its draw."""
        self._rows.source.require_stated_chances(self._rate)

    def table(self, term: Term) -> Array:
        if self._is_exact(term):
            with suppress(Undecided):
                return self._exactly.table(term)
        table = self._rows.table(term)
        if not np.isfinite(table).all():
            raise self._why_no_value(term)
        return table

    def value(self, term: Term, at: At) -> Any:
        if self._is_exact(term):
            with suppress(Undecided):
                return self._exactly.value(term, at)
        return self._rows.value(term, at)

    def interval(self, term: Term, *, as_a_statement: bool = False) -> Range:
        """At the whole false-alarm rate, or else at one statement's share of it."""
        if not self._rows.is_estimated(term):
            return Range(self.table(term), self.table(term))
        rate = self._rate if as_a_statement else self._rows.source.sampling.false_alarm
        ends = self._rows.at_rate(term, rate).interval(term)
        if np.isnan(ends).any():
            raise self._why_no_value(term)
        return ends

    def first_failure(self, statement: Term) -> Failure | None:
        judge = self._judge(statement)
        if self._is_exact(statement):
            with suppress(Undecided):
                failure = self._exactly.first_failure(statement)
                if failure and statement.op not in SIGNS:
                    return failure._replace(reason=judge.reason(statement, failure.at))
                return failure
        if (at := judge.contradicted_at(statement)) is None:
            return None
        if not judge.has_a_value(statement, at):
            raise self._why_no_value(statement)
        return Failure({**self._data.places, **at}, reason=judge.reason(statement, at))

    def is_confirmed(self, statement: Term) -> bool:
        """Of one that has not failed: whether sampling error cannot be why."""
        if not self._rows.is_estimated(statement):
            return True
        with suppress(Undecided):
            return self._judge(statement).is_confirmed(statement)
        return False

    def _judge(self, statement: Term) -> JudgedRows:
        if statement not in self._judges:
            self._judges[statement] = self._rows.at_rate(statement, self._rate)
        return self._judges[statement]

    def _is_exact(self, term: Term) -> bool:
        if not self._data.exact or not self._users.isdisjoint(names_in([term])):
            return False
        return not self._rows.is_estimated(term) and is_affordable(term, self._rows)

    @cached_property
    def _exactly(self) -> Exactly:
        on_reals = with_samples(self._data.on_reals, self._rows, self._uses)
        return Exactly(self._data, self._truth, on_reals)

    def _why_no_value(self, term: Term) -> Undecided:
        for need in joined_by_and(defined(term)):
            free = [each for each in free_variables(need) if each.name not in self._data.places]
            everywhere = quantified("all", free, need)
            if self._rows.value(everywhere, {}) == 0:
                is_estimated = self._rows.is_estimated(need)
                where = " for the estimate" if is_estimated else self._rows.reason(everywhere, {})
                return Undecided(f"a term has no value, as {quote(text(need))} fails{where}")
        return Undecided("a number is too small or too large for floats; scale it")


def learners_in(terms: Sequence[Term]) -> dict[str, Unknown]:
    """One use of each function of a sample."""
    return {part.name: part for term in terms for part in term.parts if is_learner(part)}


def _signature(name: str, statements: Sequence[Term], law: Law) -> Signature:
    uses = [p for term in statements for p in term.parts if is_learner(p) and p.name == name]
    takes, count = uses[0].takes, uses[0].count
    if Sort.NUMBER in takes:
        raise ValueError(
            f"{name} takes a sample and a number, which a case cannot evaluate; write it with a "
            "let, in terms of functions of the sample alone"
        )

    def size(position: int) -> int:
        """A class that is only ever a numeral has no count, so the largest gives it."""
        operands = [use.operands[position] for use in uses]
        numerals = [int(getattr(each, "value", -1)) + 1 for each in operands]
        sizes = [law.size(e.count) for e, n in zip(operands, numerals, strict=True) if not n]
        return max(sizes or numerals)

    shape = tuple(map(size, axes_of(takes)))
    return Signature(takes.count(Sort.SAMPLE), shape, law.size(count) if count else None)
