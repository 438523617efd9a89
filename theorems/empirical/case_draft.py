"""A case that `cases` is still making, and may give up."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from theorems.claims import Claim
from theorems.empirical.arithmetic import Truth
from theorems.empirical.cases import Case
from theorems.empirical.samples.options import Sampling
from theorems.kernel.logic import joined_by_and
from theorems.kernel.names import names_in
from theorems.kernel.terms import Term
from theorems.language.reader import Statement
from theorems.language.shapes import is_over_samples


class Unsuited(ValueError):
    """Other numbers may do."""


class Draft(Case):
    """It asks ``truth`` about the real numbers, and starts no solver of its own."""

    _Unsuited = Unsuited

    def __init__(
        self, truth: Truth, claim: Claim, weights: Any, sampling: Sampling, named: Mapping[str, Any]
    ) -> None:
        self._read(claim, weights, sampling, named, truth)

    def ends(self, term: Term) -> tuple[Any, Any]:
        """The least and the greatest of a number with samples in it, at any free class."""
        with self._explaining():
            low, high = self._on_samples.interval(self._checked(term), as_a_statement=True)
        return low.min(), high.max()

    def require_plain_hypotheses(self) -> None:
        for failure in filter(None, self._plain_hypotheses()):
            raise Unsuited(failure)

    def require_compliant_code(self, made_up: Collection[str]) -> None:
        """What holds on every sample is the code's to meet. Other numbers would hide a fault."""
        for hypothesis, part in self._parts():
            names = names_in([part])
            is_of_the_code = not names.isdisjoint(self._code) and names.isdisjoint(made_up)
            is_pointwise = _over_samples(part) == {"all"}
            if is_of_the_code and is_pointwise and self._where_it_fails(part) is not None:
                raise ValueError(f"{self._broken(hypothesis)}, in {self!r}")

    def finished(self) -> Case:
        """The hypotheses must hold beyond sampling error, but for an ``all`` over samples."""
        self._require_hypotheses()
        for hypothesis, part in self._parts():
            if _over_samples(part) != {"all"} and not self._is_confirmed(part):
                raise Unsuited(f"the samples do not settle the hypothesis {hypothesis.name!r}")
        case = Case.__new__(Case)
        vars(case).update(vars(self))
        return case

    def _parts(self) -> Iterator[tuple[Statement, Term]]:
        for hypothesis in self.claim.own_given:
            yield from ((hypothesis, part) for part in joined_by_and(self._expanded(hypothesis)))


def _over_samples(term: Term) -> set[str]:
    return {part.reduction for part in term.parts if is_over_samples(part)}
