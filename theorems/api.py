"""``check``, ``bound``, ``when``, ``weaken``, ``explain``, ``export``, and their ``Engine``."""

import math
import os
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Self, TypeVar

from _noiseproof.workers import Outcome, Workers
from theorems.claims import Claim
from theorems.engine.findings import Finding, Resolution, WorstCase
from theorems.interpret import as_bound_result, as_formula_result, as_result, as_when_result
from theorems.language.claim import Bound, PlainClaim, Problem
from theorems.language.errors import ClaimError, quote
from theorems.language.questions import refuse_samples
from theorems.language.reader import Names
from theorems.language.silence import collapse_error, collapse_question
from theorems.lemmas import Outcomes
from theorems.plain import UNDECIDED, Fault, Need
from theorems.report.explanation import Explanation
from theorems.results import BoundResult, Result, Weakening, WhenResult

if TYPE_CHECKING:
    from theorems.exporting import Exported

AnyResult = TypeVar("AnyResult", Result, BoundResult, WhenResult)
Answered = TypeVar("Answered", BoundResult, WhenResult)
NO_COUNT = "without it the count is not fixed, and the claim cannot be read"


class Engine:
    """Checks many claims with one start of the solver.

    Solving happens in a fresh interpreter, which each of the functions of the same names starts and
    ends. An engine keeps it until its ``with`` block is left. It may be shared between threads.
    """

    def __init__(self) -> None:
        self._workers = Workers()
        self._outcomes = Outcomes()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.close()

    def check(
        self, claim: Claim, *, timeout: float = 30, seed: int = 0, certify: bool = False
    ) -> Result:
        """As :func:`check`."""
        _require(claim, Claim, "Claim(given=..., show=...), or an entry of the catalogue")
        seconds, seed = _settings(timeout, seed)
        result = self._checked(claim, seconds, seed, certify=certify)
        return (
            self._unless_collapsed(claim, result, seconds) if result.verdict == "proved" else result
        )

    def _checked(self, claim: Claim, seconds: float, seed: int, *, certify: bool = False) -> Result:
        """With no collapse test, for a claim that the user did not write."""
        key = _key(claim, seconds, seed)
        run = partial(self._run, claim, seconds, seed, claim.name if certify else None)
        outcome = self._outcomes.of_a_claim(key, run, anew=certify)
        lemmas = [self._lemma(use.claim, seconds, seed).last or Finding() for use in claim.uses]
        return _timed(as_result(claim, outcome.last or Finding(), lemmas), outcome)

    def _unless_collapsed(self, problem: Problem, result: AnyResult, seconds: float) -> AnyResult:
        outcome = collapse_test(self._workers, problem, seconds)
        if outcome.last:
            raise collapse_error(problem, *outcome.last)
        total = result.seconds + outcome.seconds
        return _timed(result, Outcome(None, outcome.crash, total))

    def _run(self, claim: Claim, seconds: float, seed: int, certify_as: str | None) -> Outcome:
        arguments = (claim.conjecture, seconds, seed, certify_as, claim.outline)
        return self._run_with_lemmas("check", arguments, claim, seconds, seed)

    def _run_with_lemmas(
        self, task: str, arguments: tuple[Any, ...], claim: Claim, seconds: float, seed: int
    ) -> Outcome:
        """The task gets the proofs of the claim's lemmas last, and shares their crashes."""
        lemmas = [self._lemma(use.claim, seconds, seed) for use in claim.uses]
        proofs = [(each.last or Finding()).lemma_proof for each in lemmas]
        name = f"theorems.engine.tasks:{task}"
        return self._workers.run(name, *arguments, proofs, seconds=seconds).after(lemmas)

    def _lemma(self, lemma: Claim, seconds: float, seed: int) -> Outcome:
        key = _key(lemma, seconds, seed)
        return self._outcomes.of_a_lemma(key, partial(self._run, lemma, seconds, seed, None))

    def bound(
        self, problem: Bound, *, timeout: float = 30, seed: int = 0, certify: bool = False
    ) -> BoundResult:
        """As :func:`bound`."""
        _require(problem, Bound, "Bound(given=..., maximize=...)")
        seconds, seed = _settings(timeout, seed)
        given, objective = problem.points.question(problem.objective.term)
        question = (given, objective, problem.direction == "maximize")
        run = partial(self._workers.run, seconds=seconds)
        if problem.in_terms_of:
            outcome = run(
                "theorems.engine.tasks:formula", *question, problem.in_terms_of, seconds, seed
            )
            result = as_formula_result(problem, outcome.last or Resolution())
        else:
            outcome = run("theorems.engine.tasks:bound", *question, seconds, seed)
            result = as_bound_result(problem, outcome.last or WorstCase())
        result = _timed(result, outcome)
        if result.solution.theorem:
            result = self._unless_collapsed(problem, result, seconds)
        return self._certified(result, seconds, seed) if certify else result

    def when(
        self,
        claim: Claim,
        solve_for: Names = None,
        in_terms_of: Names = None,
        *,
        timeout: float = 30,
        seed: int = 0,
        certify: bool = False,
    ) -> WhenResult:
        """As :func:`when`."""
        _require(claim, Claim, "Claim(given=..., show=..., solve_for=...)")
        seconds, seed = _settings(timeout, seed)
        claim = claim.asking(solve_for, in_terms_of)
        refuse_samples(claim.conjecture.terms, "a condition")
        if claim.solve_for is None:
            raise ClaimError(
                f'{quote(claim.name)} has no constant to solve for; pass solve_for="c"'
            )
        arguments = (claim.conjecture, (claim.solve_for, *claim.in_terms_of), seconds, seed)
        outcome = self._run_with_lemmas("when", arguments, claim, seconds, seed)
        result = _timed(as_when_result(claim, outcome.last or Resolution()), outcome)
        if result.solution.theorem:
            result = self._unless_collapsed(claim, result, seconds)
        return self._certified(result, seconds, seed) if certify else result

    def _certified(self, result: Answered, seconds: float, seed: int) -> Answered:
        """Each claim is checked again, as ``check`` would, for the sake of its certificate."""
        notes, faults = list(result.notes), list(result.faults)

        def certificate(claim: PlainClaim | None, what: str) -> str | None:
            if not isinstance(claim, Claim):
                return None
            found = self._checked(claim, seconds, seed, certify=True)
            faults.extend(found.faults)
            notes.extend(fault.message for fault in found.faults)
            if found.verdict == "proved" and found.certificate:
                return found.certificate
            notes.append(f"no certificate was found for {what}, which rests on Z3")
            return None

        solution = replace(
            result.solution,
            certificate=certificate(result.solution.theorem, "the answer"),
            converse_certificate=certificate(result.solution.converse, "its converse"),
        )
        return replace(result, solution=solution, notes=tuple(notes), faults=tuple(faults))

    def weaken(self, claim: Claim, *, timeout: float = 30, seed: int = 0) -> Weakening:
        """As :func:`weaken`."""
        whole = self.check(claim, timeout=timeout, seed=seed)
        if whole.verdict not in ("proved", *UNDECIDED):
            return Weakening(whole, ())
        seconds, seed = _settings(timeout, seed)
        needs = []
        for position, hypothesis in enumerate(claim.own_given):
            try:
                weaker = claim.without(position)
            except ClaimError:
                needs.append(Need(hypothesis, Result(claim, "ill-defined", notes=(NO_COUNT,))))
                continue
            # The steps may lean on the hypothesis even where the conclusion does not.
            result = self._checked(weaker.revised(steps=()), seconds, seed)
            if result.verdict in UNDECIDED and claim.steps:
                with_steps = self._checked(weaker, seconds, seed)
                if with_steps.verdict == "proved" or any(
                    fault.kind == "crash" for fault in with_steps.faults
                ):
                    result = with_steps
            where_defined = None
            if result.verdict == "ill-defined":
                where_defined = self._checked(weaker.where_defined(), seconds, seed)
            needs.append(Need(hypothesis, result, where_defined))
        return Weakening(whole, tuple(needs))

    def explain(self, claim: Claim, *, timeout: float = 30, seed: int = 0) -> Explanation:
        """As :func:`explain`."""
        # Certifying trims the derivation to what each goal really uses.
        return Explanation(self.check(claim, timeout=timeout, seed=seed, certify=True))

    def export(
        self, what: Any, *, coq: str | os.PathLike[str], timeout: float = 30, seed: int = 0
    ) -> list["Exported"]:
        """As :func:`export`."""
        from theorems.exporting import CoqFolder, Exporter, as_sources

        sources, (seconds, seed) = as_sources(what), _settings(timeout, seed)
        check = partial(self.check, timeout=seconds, seed=seed, certify=True)
        folder, exporter = CoqFolder(coq), Exporter(check, self._workers, seconds)
        return [folder.add(each, *exporter.translation(each)) for each in sources]


def collapse_test(workers: Workers, problem: Problem, seconds: float) -> Outcome:
    """Its last value is a ``Collapse``, if one was found."""
    if not (question := collapse_question(problem)):
        return Outcome(None, None, 0)
    return workers.run("theorems.engine.tasks:collapse", *question, seconds, seconds=seconds)


def engine_on(workers: Workers) -> Engine:
    """For the command, which starts its workers before it loads this module."""
    engine = Engine()
    engine._workers = workers
    return engine


def check(claim: Claim, *, timeout: float = 30, seed: int = 0, certify: bool = False) -> Result:
    """Prove the claim for all distributions, or find its smallest counterexample.

    Parameters
    ----------
    timeout
        Seconds. The call returns within twice this time, unless the solver takes longer to start.
        Each lemma that the claim uses has as long again.
    seed
        For the Hypothesis search. The same seed gives the same verdict and witness.
    certify
        Also look for a certificate, which ``recheck`` can check without Z3 or SymPy.

    Raises
    ------
    ValueError
        In place of ``proved``, if a hypothesis with a free instance or class makes a function or an
        array constant. The message gives the remedy.
    """
    with Engine() as engine:
        return engine.check(claim, timeout=timeout, seed=seed, certify=certify)


def bound(
    problem: Bound, *, timeout: float = 30, seed: int = 0, certify: bool = False
) -> BoundResult:
    """The worst case over all distributions: a proved bound, and a distribution that nears it.

    If the problem has ``in_terms_of``, both are formulas in those constants. The other parameters
    are as for ``check``, and each certificate has as long again.
    """
    with Engine() as engine:
        return engine.bound(problem, timeout=timeout, seed=seed, certify=certify)


def when(
    claim: Claim,
    solve_for: Names = None,
    in_terms_of: Names = None,
    *,
    timeout: float = 30,
    seed: int = 0,
    certify: bool = False,
) -> WhenResult:
    """The values of a constant for which the claim holds, with a counterexample for all others.

    Parameters
    ----------
    solve_for
        The constant. By default, the claim's own ``solve_for``.
    in_terms_of
        Up to two others that the condition may mention. By default, the claim's own. The claim must
        hold for all values of any further constant.
    timeout, seed, certify
        As for ``bound``.
    """
    with Engine() as engine:
        return engine.when(
            claim, solve_for, in_terms_of, timeout=timeout, seed=seed, certify=certify
        )


def weaken(claim: Claim, *, timeout: float = 30, seed: int = 0) -> Weakening:
    """Drop each hypothesis in turn, to see whether it is needed. ``timeout`` is for each try."""
    with Engine() as engine:
        return engine.weaken(claim, timeout=timeout, seed=seed)


def explain(claim: Claim, *, timeout: float = 30, seed: int = 0) -> Explanation:
    """Check the claim, and lay out its statement, each step and the rule that justifies it.

    Parameters
    ----------
    timeout, seed
        As for ``check``.

    Returns
    -------
    Explanation
        It prints as text, renders itself in Jupyter, and gives a document through ``latex()``.
    """
    with Engine() as engine:
        return engine.explain(claim, timeout=timeout, seed=seed)


def export(
    what: Any, *, coq: str | os.PathLike[str], timeout: float = 30, seed: int = 0
) -> list["Exported"]:
    """Write each claim with its proof, or its refutation, as a theorem for Coq to check.

    Parameters
    ----------
    what
        A claim, a result of ``check``, the text or the ``Path`` of a certificate, or several.
    coq
        The folder to write to. It becomes a Coq project, with the library that the proofs use.
    timeout, seed
        As for ``check``. Writing a file has as long again.

    Returns
    -------
    list of Exported
        One for each, in order. One that could not be exported has a ``reason``, and no ``path``.
    """
    with Engine() as engine:
        return engine.export(what, coq=coq, timeout=timeout, seed=seed)


def _key(claim: Claim, seconds: float, seed: int) -> Hashable:
    """Equal for two checks that would find the same."""
    return claim.conjecture, claim.conjecture.uses, claim.outline, seconds, seed


def _require(value: object, kind: type, remedy: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"expected a {kind.__name__}, got {quote(value)}; pass {remedy}")


def _settings(timeout: float, seed: int) -> tuple[float, int]:
    if not isinstance(timeout, Real) or not 0 < timeout < math.inf:
        raise ValueError(f"timeout must be a positive number of seconds, got {timeout!r}")
    if not isinstance(seed, Integral):
        raise TypeError(f"seed must be a whole number, got {seed!r}")
    return float(timeout), int(seed)


def _timed(result: AnyResult, outcome: Outcome) -> AnyResult:
    notes = result.notes
    if outcome.mishap and outcome.mishap not in notes:
        notes += (outcome.mishap,)
    faults = (*result.faults, Fault("crash", outcome.crash)) if outcome.crash else result.faults
    return replace(result, notes=notes, faults=faults, seconds=outcome.seconds)
