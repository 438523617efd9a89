"""Says on which sample a statement fails, and with what estimates."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from theorems.empirical.samples.estimates import EstimatedRows
from theorems.empirical.samples.rows import Picked
from theorems.engine.numeric.rows import Scope
from theorems.kernel.evaluate import At
from theorems.kernel.terms import SIGNS, Binder, Sort, Term
from theorems.language.shapes import is_learner, is_over_samples


@dataclass(frozen=True, kw_only=True)
class JudgedRows(EstimatedRows):
    def contradicted_at(self, statement: Term) -> dict[str, int] | None:
        """The first place where it has no value, or is false beyond rounding and sampling error."""
        return self._first_failure(statement, hope=True)

    def is_confirmed(self, statement: Term) -> bool:
        """Whether it holds all over its confidence intervals."""
        return self._first_failure(statement, hope=False) is None

    def has_a_value(self, statement: Term, at: At) -> bool:
        with np.errstate(all="ignore"):
            return not np.isnan(self._condition(statement, Scope(at), hope=True))

    def _first_failure(self, statement: Term, hope: bool) -> dict[str, int] | None:
        with np.errstate(all="ignore"):
            for places, scope in self._placements(statement):
                failed = self._condition(statement, scope, hope) != 1
                for at in self._places_where(failed, places, scope):
                    return at
        return None

    def reason(self, statement: Term, at: At) -> str:
        """What follows "fails" in a message."""
        with np.errstate(all="ignore"):
            failed, scope = self._innermost(statement, Scope(at))
            samples = [each for each in scope.bound if isinstance(each, Picked)]
            told = [f" on {e.pool.described(int(e.places))}" for e in samples[:1]]
            told += [f", and on {e.pool.described(int(e.places))}" for e in samples[1:]]
            for part in dict.fromkeys(filter(is_learner, failed.parts)):
                told += [
                    f", where {part.name} gives {e:g}" for e in self._given(part, failed, scope)
                ]
            if failed.op in SIGNS:
                left, right = (self._side(each, scope) for each in failed.operands)
                told.append(f", as {left} {failed.op} {right} is false")
        if any(
            is_over_samples(e) and e.op == "E over" and self.is_drawn(e) for e in statement.parts
        ):
            sampling = self.source.sampling
            told.append(
                f"; that is by {sampling.repeats:,} drawn samples, at a false-alarm rate of "
                f"{sampling.false_alarm:g}"
            )
        return "".join(dict.fromkeys(told))

    def _given(self, learner: Term, failed: Term, scope: Scope) -> Iterator[float]:
        """Its value, if that is one number and just one sample is in question."""
        samples = [each for each in scope.bound if isinstance(each, Picked)]
        if len(samples) == len(learner.operands) == 1 and not any(
            map(is_over_samples, failed.parts)
        ):
            (sample,) = learner.operands
            yield float(self._value(learner, Scope(bound=(*samples,) * sample.reach)))

    def _side(self, side: Term, scope: Scope) -> str:
        value = float(self._value(side, scope))
        if not self.is_estimated(side):
            return f"{value:.12g}"
        low, high = map(float, self._bounds(side, scope))
        return f"{value:.4g} ({low:.4g} to {high:.4g})"

    def _innermost(self, failed: Term, scope: Scope) -> tuple[Term, Scope]:
        for part, inner in self._demanded(failed, scope):
            if self._condition(part, inner, hope=True) != 1:
                return self._innermost(part, inner)
        return failed, scope

    def _demanded(self, term: Term, scope: Scope) -> Iterator[tuple[Term, Scope]]:
        """The parts that must hold, each with every variable at one place."""
        if term.op in ("and", "implies"):
            yield from ((each, scope) for each in term.operands[term.op == "implies" :])
        if (
            not isinstance(term, Binder)
            or term.reduction != "all"
            or term.ranges_over is Sort.NUMBER
        ):
            return
        blocks = (
            ((body, inner) for body, inner, _ in self._samples(term, scope))
            if is_over_samples(term)
            else ((term.body, inner) for inner in self._blocks(scope, [term.count]))
        )
        for body, inner in blocks:
            failed = np.broadcast_to(self._condition(body, inner, hope=True) != 1, inner.shape)
            for place in np.flatnonzero(failed)[:1]:
                new = (
                    each._replace(places=each.places[place])
                    if isinstance(each, Picked)
                    else each[place]
                    for each in inner.bound[len(scope.bound) :]
                )
                yield body, Scope(scope.free, (*scope.bound, *_sharing(new)))


def _sharing(values: Iterator[Picked]) -> list[Picked]:
    """Samples that were run through side by side are known by their one array of places."""
    first, *rest = values
    return [first, *(each._replace(places=first.places) for each in rest)]
