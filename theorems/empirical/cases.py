"""A claim, evaluated on numbers that come from real samplers and learners."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain
from numbers import Real
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theorems.api import check
from theorems.claims import Claim
from theorems.empirical.arithmetic import Exactly, InFloats, Truth
from theorems.empirical.axis_labels import axes_of, in_order_of
from theorems.empirical.case_code import DEFAULT, read_passed
from theorems.empirical.case_data import Array, as_typed, floats, formula_text, fractions, read_data
from theorems.empirical.case_names import merely_read, points_in, unambiguous_term_of, without_lets
from theorems.empirical.case_places import described
from theorems.empirical.samples.labels import condition_of, guards_of, labels_of
from theorems.empirical.samples.noise import WrongLabels
from theorems.empirical.samples.numbers import OnSamples
from theorems.empirical.samples.options import Sampling
from theorems.engine.numeric.rows import axes_in
from theorems.kernel.evaluate import At
from theorems.kernel.logic import joined_by_and
from theorems.kernel.names import free_counts, has_samples, symbols, unknowns
from theorems.kernel.reals import Undecided
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import SIGNS, Sort, Term
from theorems.language.chances import require_placed_draws
from theorems.language.errors import quote
from theorems.language.parser import parse
from theorems.language.printer import text
from theorems.language.reader import Statement
from theorems.language.shapes import is_learner
from theorems.language.slips import Slip
from theorems.language.syntax import names_in
from theorems.results import Result

MOST_NUMBERS_SHOWN = 64


class Case:
    """One finite distribution that meets a claim's hypotheses.

    If some array holds floats and nothing is a Fraction, it computes in float64 with NumPy. Each
    number that was passed may then be off by 1e-10 of its size: 1e-5 in float32, 3e-3 in float16.
    A hypothesis or a conclusion may miss ``<=``, ``>=`` or ``==`` by as much as that can explain.
    A ``<``, ``>`` or ``!=`` that fails so narrowly is decided exactly.

    Otherwise it is exact. Text such as ``"1/3"`` is a Fraction, and a float is read as it was
    typed: 0.1 is 1/10. Results are Fractions, and an irrational one is rounded to about 50 digits.

    Parameters
    ----------
    claim
    weights
        One non-negative number an atom, such as a row of data. They are scaled to sum to 1.
    sampling
        A `Sampling`, for a claim about samples.
    **named
        A number for each constant, and one number an atom for each function. An array has one
        more axis for each subscript, after that of the atoms, and gives the size of its counts.
        Classes are numbered from 0. A pandas series or frame is read by its labels.
        An instance under ``fix`` takes the position of its atom, and a class its number.
        Naming one of the claim's lets puts a measured value in the place of its formula.
        An unknown function of numbers is a formula in ``t``, or in ``t1``, ``t2``, ..., as in a
        witness. What the claim says of all real numbers is then proved or refuted, not sampled.
        A function such as ``k(x, x2)`` or ``loss(k, v)`` has an axis for each instance and class
        that it takes, in that order, and holds numbers or such formulas.
        A function of a sample, such as ``best(S)`` or ``s(S, x)``, is a `Fitted` estimator or a
        Python function. That gets the drawn rows, and any draws and arrays that it names as
        parameters. A draw may be given a real sampler: `Noisy`, or such a function with ``rng``.

    Attributes
    ----------
    claim : Claim

    Raises
    ------
    ValueError
        If a hypothesis fails, a name is missing or would have no effect, or labels are ambiguous.
    """

    _Unsuited = ValueError  # Where the numbers break a hypothesis, or leave a term without a value.

    def __init__(
        self, claim: Claim, weights: Any, sampling: Sampling | None = None, /, **named: Any
    ) -> None:
        self._read(claim, weights, sampling, named, _truth)
        self._require_hypotheses()

    def _read(
        self,
        claim: Claim,
        weights: Any,
        sampling: Sampling | None,
        named: Mapping[str, Any],
        truth: Truth,
    ) -> None:
        self.claim, self._names, self._truth = claim, list(named), truth
        self._whole, self._sampling, numbers, self._code = read_passed(claim, sampling, named)
        self._data = read_data(self._whole, weights, numbers)
        self._measured = without_lets(self._whole, named.keys() - self._whole.draw.keys())
        self._require_places([each.term for each in (*claim.given, claim.show)])
        self._plain = (Exactly if self._data.exact else InFloats)(self._data, truth)

    def _require_hypotheses(self) -> None:
        """Those on samples come last, as they need the chances of the draws."""
        of_samples = (self._broken(e) for e in self.claim.own_given if has_samples([e.term]))
        for failure in filter(None, chain(self._plain_hypotheses(), of_samples)):
            raise self._Unsuited(f"this is not a case of {self.claim.name}: {failure}")

    def _plain_hypotheses(self) -> Iterator[str | None]:
        """Why each fails, if it does."""
        yield from (self._broken(e) for e in self.claim.own_given if not has_samples([e.term]))
        guards = guards_of(self._measured) if self._has_measured_lets else self._whole.given
        for guard in (each for each in guards if each.of_draw):
            where = self._where_it_fails(self._checked(condition_of(guard.term)))
            yield None if where is None else f"{guard.name} are no distribution{where}"
        if self._code.keys() & self._whole.draw.keys():
            with self._explaining():
                self._on_samples.require_stated_chances()

    def _broken(self, hypothesis: Statement) -> str | None:
        return f"the hypothesis {failure}" if (failure := self._failure(hypothesis)) else None

    @cached_property
    def _on_samples(self) -> OnSamples:
        labels = labels_of(self._measured)
        for label in labels.values():
            self._checked(label.value)
        statements = [self._read_again(each) for each in (*self.claim.own_given, self.claim.show)]
        for use in (p for each in statements for p in each.parts if is_learner(p)):
            if use.name in self._code:
                self._require_counts(use)
        arrays = {name: each for name, each in self.arrays.items() if name not in self._code}
        parts = (self._sampling, labels, self._code, _read_only(arrays), statements)
        return OnSamples(self._data, self._truth, *parts)

    def _numbers_for(self, term: Term) -> Exactly | InFloats | OnSamples:
        return self._on_samples if has_samples([term]) else self._plain

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        """The chance of each atom, in floats."""
        shares = (self._data.weights / self._data.weights.max()).astype(np.float64)
        return shares / shares.sum()

    @cached_property
    def arrays(self) -> Mapping[str, Any]:
        """What was passed for each name, in the form that NumPy code takes.

        Numbers are floats. Classes, counts and the places of what is fixed are integers, and a
        function of numbers is text. A learner is as it was passed. `value` gives the exact numbers.
        """
        return MappingProxyType({name: self._for_numpy(name) for name in self._names})

    def value(self, formula: str) -> Any:
        """The value of a let such as ``"reg"`` or ``"eta_bar(x)"``, or of any other formula.

        It is an array with an axis for each free instance and then for each free class, or a
        number if there is none. One under ``fix`` has no axis. A condition gives booleans, with no
        allowance for rounding. What rests on drawn samples is an estimate.
        """
        term, axes = self._read_formula(formula)
        return self._table(term).transpose(axes)[()]

    def interval(self, formula: str) -> tuple[Any, Any]:
        """The least and the greatest that a `value` can be, but for the false-alarm rate.

        The two differ only where it rests on drawn samples.
        """
        term, axes = self._read_formula(formula)
        if not has_samples([term]):
            return self.value(formula), self.value(formula)
        with self._explaining():
            ends = self._on_samples.interval(term)
        low, high = (each.astype(bool) if term.sort is Sort.CONDITION else each for each in ends)
        return low.transpose(axes)[()], high.transpose(axes)[()]

    def sides(self) -> tuple[Any, Any]:
        """The `value` of the left and of the right side of the conclusion."""
        show = self._expanded(self.claim.show)
        if show.op not in SIGNS:
            raise ValueError(
                f"the conclusion of {self.claim.name} is not one comparison; use assert_holds"
            )
        left, right = show.operands
        return self._table(left, show)[()], self._table(right, show)[()]

    def assert_holds(self) -> None:
        """Assert the conclusion, wherever its instances and classes stand.

        What rests on drawn samples fails only if they contradict it.
        """
        __tracebackhide__ = True  # Pytest then points at the caller.
        if failure := self._failure(self.claim.show):
            doubts = "".join(
                f"; the samples did not settle the hypothesis {each.name!r}, which may be false"
                for each in self.claim.own_given
                if not self._is_confirmed(self._expanded(each))
            )
            raise AssertionError(f"{self.claim.name}: the conclusion {failure}{doubts}")

    def assert_agrees(self, formula: str, computed: Any, *, tolerance: float = 0) -> None:
        """Assert that ``computed`` has the formula's shape, and its `value` to ``tolerance``.

        The tolerance is absolute, and nothing is added to it for rounding. A formula that only
        gives back what was passed for a let is a ValueError.
        """
        __tracebackhide__ = True
        if not (isinstance(tolerance, Real) and tolerance >= 0):
            raise ValueError(f"tolerance must be a number from 0 up, got {quote(tolerance)}")
        term, axes = self._read_formula(formula)
        if let := merely_read(term, self.claim.let.keys() & self._names):
            raise ValueError(
                f"{self.claim.name}: {formula} is just the value that was passed for the let "
                f"{let}; leave {let}= out of the Case to compare with the let's formula"
            )
        stated = self._table(term).transpose(axes)
        readings = [
            read(computed, "computed")
            # A float may have been typed, as the case's numbers were, or be exact as it stands.
            for read in ((fractions, as_typed) if self._data.exact else (floats,))
        ]
        found = readings[0]
        if stated.shape != found.shape:
            where = f"the shapes are {stated.shape} and {found.shape}"
        else:
            counts = list(axes_in(term, self._data.places).values())
            own = axes_of("computed", computed, found, [counts[axis] for axis in axes])
            readings = [in_order_of(self._data.axes, "computed", each, own) for each in readings]
            found = readings[0]
            gaps = np.min([abs(stated - each) for each in readings], axis=0)
            if np.max(gaps) <= tolerance:
                return
            worst = [int(i) for i in np.unravel_index(np.argmax(gaps), stated.shape)]
            where = f"they differ by {float(np.max(gaps)):.3g}" + (f" at {worst}" if worst else "")
            where += f", and the tolerance is {float(tolerance):g}"
        raise AssertionError(
            f"{self.claim.name}: {formula} is {stated.astype(float)}, but "
            f"{found.astype(float)} was computed; {where}"
        )

    def __repr__(self) -> str:
        shown = {n: _shown(self._passed(n)) for n in self._names if n not in self._code}
        shown |= {n: getattr(each, "__name__", repr(each)) for n, each in self._code.items()}
        sampling = [repr(self._sampling)] * (self._sampling != DEFAULT)
        named = (f"{name}={shown[name]}" for name in self._names)
        numbers = ", ".join([_shown(self._data.weights), *sampling, *named])
        return f"Case(<Claim {self.claim.name!r}>, {numbers})"

    def _read_formula(self, formula: str) -> tuple[Term, list[int]]:
        """Its term, and the order of the axes: the classes go as the formula names them."""
        if not isinstance(formula, str):
            raise TypeError(f'formula must be text, such as "E(f(x))", got {quote(formula)}')
        written = parse(formula, "formula")
        term = self._checked(unambiguous_term_of(self._measured, written))
        require_placed_draws(term, written.place)
        axes = axes_in(term, self._data.places)
        instances = [name for name, count in axes.items() if count is None]
        order = dict.fromkeys([*instances, *names_in(written), *axes])
        return term, [list(axes).index(name) for name in order if name in axes]

    def _passed(self, name: str) -> Array | str:
        data = self._data
        if name in data.places:
            return np.array(data.places[name])
        if name in data.formulas:
            return formula_text(self.claim, name, data.formulas[name])
        if name in data.choices:
            texts = [formula_text(self.claim, name, each) for each in data.choices[name]]
            return np.array(texts)[data.tables[name]]
        return {**data.constants, **data.functions, **data.tables}[name]

    def _for_numpy(self, name: str) -> Any:
        if name in self._code:
            return self._code[name]
        passed = self._passed(name)
        if isinstance(passed, str) or name in self._data.choices:
            return passed
        array = passed.astype(int if name in {*self._data.whole, *self._data.places} else float)
        return array if array.ndim else array.item()

    @property
    def _has_measured_lets(self) -> bool:
        return self._measured.let.keys() != self._whole.let.keys()

    def _read_again(self, statement: Statement) -> Term:
        if not self._has_measured_lets:
            return statement.term
        return self._measured.expand(statement.written, Sort.CONDITION)

    def _expanded(self, statement: Statement) -> Term:
        return self._checked(self._read_again(statement))

    def _require_counts(self, learner: Term) -> None:
        for count in free_counts([learner]):
            self._checked(count)

    def _require_places(self, terms: Sequence[Term]) -> None:
        for point in points_in(self.claim, terms):
            if point.name not in self._data.places:
                raise ValueError(
                    f"{self.claim.name} needs {point.name}, which is fixed; pass "
                    f"{described(point)}, as in {point.name}=0"
                )

    def _checked(self, term: Term) -> Term:
        self._require_places([term])
        constants, functions = symbols([term])
        missing = [name for name in constants if name not in self._data.constants]
        missing += [f"{name}(x)" for name in functions if name not in self._data.functions]
        for name, takes in unknowns([term]).items():
            if Sort.SAMPLE in takes and name not in self._code:
                raise ValueError(
                    f"{self.claim.name} needs {name}, a function of a sample; pass a function of "
                    "the drawn rows, or Fitted(estimator, X, y)"
                )
            if name not in {*self._data.formulas, *self._data.tables, *self._code}:
                missing.append(f"{name}(t)" if {*takes} == {Sort.NUMBER} else name)
        if missing:
            raise ValueError(
                f"{self.claim.name} needs {', '.join(missing)}; pass a number for a constant, "
                "one number an atom for a function, and a formula for a function of numbers"
            )
        return term

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (Undecided, Rejected) as why:
            raise self._Unsuited(f"{self.claim.name}: in this case, {why}") from None
        except WrongLabels as why:
            raise ValueError(f"this is not a case of {self.claim.name}: {why}") from None

    def _table(self, term: Term, whole: Term | None = None) -> Array:
        with self._explaining():
            table = self._numbers_for(whole or term).table(term)
        return table.astype(bool) if term.sort is Sort.CONDITION else table

    def _failure(self, statement: Statement) -> str | None:
        where = self._where_it_fails(self._expanded(statement))
        return None if where is None else f"{statement.name!r} fails{where}"

    def _where_it_fails(self, condition: Term) -> str | None:
        with self._explaining():
            for part in joined_by_and(condition):
                if failure := self._numbers_for(part).first_failure(part):
                    reason = failure.reason or self._sides_at(part, failure.at)
                    return f"{_places(part, failure.at)}{reason}{failure.caveat}"
        return None

    def _is_confirmed(self, hypothesis: Term) -> bool:
        parts = (each for each in joined_by_and(hypothesis) if has_samples([each]))
        return all(self._on_samples.is_confirmed(each) for each in parts)

    def _sides_at(self, failed: Term, at: At) -> str:
        while failed.op == "implies":
            failed = failed.operands[1]
        if failed.op not in SIGNS:
            return ""
        left, right = (_number(self._numbers_for(failed).value(e, at)) for e in failed.operands)
        return f", as {left} {failed.op} {right} is false"


class PrintedClaim(Claim):
    """One whose formulas were printed from terms, and so mean just what they are read as."""

    def heed(self, slips: Sequence[Slip]) -> None:
        pass


@lru_cache(maxsize=256)
def _truth(statement: Term) -> bool:
    return truth_by(check, statement)


def truth_by(decide: Callable[[Claim], Result], statement: Term) -> bool:
    """Of a statement about the real numbers alone. Raises Undecided, which no cache keeps."""
    result = decide(PrintedClaim(show=text(statement)))
    if result.verdict not in ("proved", "refuted"):
        raise Undecided(
            f"{quote(text(statement))} was neither proved nor refuted, as the verdict is "
            f"{'; '.join([result.verdict, *result.notes])}"
        )
    return result.verdict == "proved"


def _read_only(arrays: Mapping[str, Any]) -> dict[str, Any]:
    """A learner that wrote to one would change what the next call sees."""
    views = {name: e.view() if isinstance(e, np.ndarray) else e for name, e in arrays.items()}
    for view in (each for each in views.values() if isinstance(each, np.ndarray)):
        view.flags.writeable = False
    return views


def _places(term: Term, at: At) -> str:
    places = [
        f"{name} = {at[name]}" if count else f"{name} at atom {at[name]}"
        for name, count in axes_in(term, ()).items()
    ]
    return f" with {', '.join(places)}" if places else ""


def _number(value: Fraction | float) -> str:
    is_long = isinstance(value, Fraction) and value.denominator > 10**6 and abs(value) < 10**99
    return str(float(value) if is_long else value)


def _shown(passed: Array | str) -> str:
    """As it could be passed again, unless it is large."""
    if isinstance(passed, str):
        return repr(passed)
    if passed.size > MOST_NUMBERS_SHOWN:
        return f"<{' x '.join(f'{size:,}' for size in passed.shape)} numbers>"
    if passed.ndim:
        return f"[{', '.join(_shown(passed[i, ...]) for i in range(len(passed)))}]"
    number = passed.item()
    return repr(str(number)) if isinstance(number, Fraction) and number % 1 else str(number)
