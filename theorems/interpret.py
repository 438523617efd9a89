"""Puts the engine's findings into the claim's own names, and into words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from theorems.engine.findings import Caveat, Example, Finding, Remainder, Resolution, WorstCase
from theorems.faults import faults_in, in_the_proof
from theorems.kernel.proof import Label
from theorems.kernel.reals import Undecided
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import Sort, Term
from theorems.language.chains import last_cases
from theorems.language.claim import Bound, PlainClaim, Problem
from theorems.language.errors import quote
from theorems.language.printer import text
from theorems.language.reader import Statement
from theorems.language.syntax import Operator
from theorems.plain import UNDECIDED, Atom, Gap, Left, Solution
from theorems.report.folding import Folder
from theorems.report.written import meaning
from theorems.results import BoundResult, Result, WhenResult, Witness
from theorems.solutions import as_claim, as_solution, notes_on

NO_EXAMPLE = "no distribution that satisfies the hypotheses was found"
CAVEATS = {
    Caveat.SMALLER_SAMPLES_MAY_DO: "a witness with a smaller sample may exist",
    Caveat.FEWER_ATOMS_MAY_DO: "a witness with fewer atoms may exist",
    Caveat.FEWER_CLASSES_MAY_DO: "a witness with fewer classes may exist",
    Caveat.MAY_BE_UNDEFINED_ELSEWHERE: "elsewhere a term may be undefined",
    Caveat.NO_EXAMPLE_OF_THE_HYPOTHESES: f"{NO_EXAMPLE}; they may be contradictory",
    Caveat.OUT_OF_TIME: "the time ran out",
    Caveat.TOO_LARGE: "the claim is too large for the search",
    Caveat.NO_CERTIFICATE_FOUND: "no certificate: none was found, so the verdict rests on Z3",
}


def as_result(claim: PlainClaim, finding: Finding, lemmas: Sequence[Finding] = ()) -> Result:
    """``lemmas`` has what was found of each that the claim uses."""
    step_witness = None
    if finding.step_witness and finding.stuck_on:
        step = claim.steps[finding.stuck_on.number - 1]
        step_witness = _witness(finding.step_witness, claim, steps=(), show=step)
    faults = tuple(faults_in(claim, finding, lemmas))
    return Result(
        claim,
        finding.verdict,
        witness=_witness(finding.witness, claim),
        hypotheses=_contradictory(claim, finding),
        certificate=finding.certificate,
        cases=finding.cases,
        atoms=finding.atoms,
        proved_for=finding.proved_for,
        notes=(
            *_on_lemmas(claim, finding, lemmas),
            *(fault.message for fault in faults),
            *(_may_not_exist(claim, each) for each in finding.lacking),
            *_notes(claim, finding),
        ),
        gaps=tuple(_gaps(claim, finding)),
        left=_left(claim, finding.remainder) if finding.remainder else None,
        proof=finding.proof,
        step_witness=step_witness,
        missing_case=_missing_case(claim, finding.missing_case),
        faults=faults,
        trace=finding.trace,
    )


def _may_not_exist(claim: PlainClaim, average: Term) -> str:
    written = text(Folder(claim).named(average))
    return f"nothing shows that {written} exists; bound its integrand, or name it in a hypothesis"


def _on_lemmas(claim: PlainClaim, finding: Finding, lemmas: Sequence[Finding]) -> Iterator[str]:
    for number, (use, lemma) in enumerate(zip(claim.uses, lemmas, strict=False), 1):
        name = quote(use.claim.name)
        if lemma.verdict != "proved":
            yield f"the lemma {name} was not used, as its verdict is {lemma.verdict}"
        elif number in finding.unusable:
            yield f"the lemma {name} was not used: {finding.unusable[number]}"
        elif use.unmatched and finding.verdict in UNDECIDED:
            missing = quote(use.unmatched[0])
            yield f"the lemma {name} speaks of {missing}, which is not here; say what stands for it"


def _gaps(claim: PlainClaim, finding: Finding) -> Iterator[Gap]:
    for link in claim.links:
        is_false = finding.step_witness and link.label == finding.stuck_on
        if not is_false and (example := finding.gaps.get(link.label)):
            given = tuple(claim.by_label[label] for label in link.cited)
            line = claim.by_label[link.label]
            if witness := _witness(example, claim, given=given, steps=(), show=line):
                yield Gap(link.line, witness)


def _left(claim: PlainClaim, remainder: Remainder) -> Left:
    points = claim.points
    term = points.as_written(remainder.term)
    written = Folder(claim).tidied(term)
    statement = Statement(text(written), written, term)
    is_readable = meaning(claim, written, Sort.CONDITION) is not None
    failure = remainder.witness if is_readable and points.is_free_of_marks(term) else None
    return Left(statement, _witness(failure, claim, steps=(), show=statement))


def _missing_case(claim: PlainClaim, example: Example | None) -> Witness | None:
    """A counterexample to the statement that one of the proof's last cases applies."""
    if example is None:
        return None
    wheres = tuple(c.where for c in claim.chains if c.where and c.label in last_cases(claim.chains))
    written = Operator("or", wheres) if len(wheres) > 1 else wheres[0]
    covered = Statement(text(written), written, claim.expand(written, Sort.CONDITION))
    return _witness(example, claim, steps=(), show=covered)


def _notes(claim: PlainClaim, finding: Finding) -> Iterator[str]:
    goal = None if finding.step_witness else finding.stuck_on
    place = in_the_proof(claim, goal) if goal else ""
    if goal and (draw := claim.by_label.get(goal.subject)) and draw.of_draw:
        yield f"no proof was found that the chances of {draw.of_draw} are a distribution"
    elif goal and place:
        yield "no proof was found " + (
            f"that {place} is defined" if goal.definedness else f"of {place}"
        )
    elif goal:
        yield f"no proof was found {'that' if goal.definedness else 'of'} {goal}"
    if finding.verdict == "refuted" and (false := _first_false_line(claim, finding)):
        yield f"{in_the_proof(claim, false)} is false here too"
    if finding.proved_for:
        yield f"it is proved for {_sizes(finding.proved_for)}, which says nothing of other counts"
    yield from (CAVEATS[caveat] for caveat in finding.caveats)
    if finding.rejection:
        yield f"no certificate: the checker cannot follow this one ({finding.rejection})"


def _first_false_line(claim: PlainClaim, finding: Finding) -> Label | None:
    """The first line or side condition that the counterexample to the claim is seen to break."""
    if not (claim.links and finding.witness):
        return None
    world, statements = finding.witness.world(), claim.conjecture.statements
    for label in (each for link in claim.links for each in (*link.side_conditions, link.label)):
        with suppress(Undecided, Rejected):  # As for a line about all real numbers.
            if not world.satisfies([statements[label]], where_defined=True):
                return label
    return None


def _sizes(proved_for: Sequence[Mapping[str, int]]) -> str:
    """Such as ``K = 2, 3`` or ``(K, d) = (2, 1), (2, 2)``."""
    rows: list[Iterable[object]] = [proved_for[0].keys(), *(sizes.values() for sizes in proved_for)]
    shape = "{}" if len(proved_for[0]) == 1 else "({})"
    names, *values = (shape.format(", ".join(map(str, row))) for row in rows)
    return f"{names} = {', '.join(values)}"


def as_bound_result(bound: Bound, found: WorstCase) -> BoundResult:
    lower, upper = found.attained, found.proved
    if bound.direction == "minimize":
        lower, upper = upper, lower
    witness = _witness(found.witness or found.sense.witness, bound)
    notes = list(_on_sense(bound, found.sense))
    if found.sense.verdict == "proved" and found.proved is None:
        notes.append("no bound was proved; there may be none")
    if found.sense.verdict == "proved" and found.witness is None:
        notes.append(NO_EXAMPLE)
    solution = Solution(theorem=as_claim(bound, found.claim, bound.name) if found.claim else None)
    return BoundResult(bound, lower, upper, witness, tuple(notes), solution=solution)


def as_formula_result(bound: Bound, answer: Resolution) -> BoundResult:
    return BoundResult(
        bound,
        witness=_witness(answer.sense.witness, bound),
        notes=(*_on_sense(bound, answer.sense), *notes_on(answer)),
        solution=as_solution(bound, answer),
    )


def as_when_result(claim: PlainClaim, answer: Resolution) -> WhenResult:
    return WhenResult(
        claim,
        witness=_witness(answer.sense.witness, claim),
        notes=(*_on_sense(claim, answer.sense), *notes_on(answer)),
        solution=as_solution(claim, answer),
    )


def _on_sense(problem: Problem, sense: Finding) -> Iterator[str]:
    if sense.verdict == "vacuous":
        yield f"these hypotheses contradict each other: {'; '.join(_contradictory(problem, sense))}"
    elif sense.verdict == "ill-defined":
        yield "a term is undefined at the point shown"
    elif sense.verdict != "proved":
        yield "no proof was found that every term is defined"


def _contradictory(problem: Problem, finding: Finding) -> tuple[str, ...]:
    """A search that was cut short may leave in the guard of a draw, which rules nothing out."""
    found = (problem.given[position] for position in finding.contradictory)
    return tuple(each.name for each in found if not each.of_draw)


def _witness(example: Example | None, whole: Problem, **parts: object) -> Witness | None:
    """For the problem, or for one with some of its ``parts`` replaced."""
    if example is None:
        return None
    points, problem = whole.points, whole.revised(**parts) if parts else whole
    atoms = tuple(map(Atom, example.weights, map(points.own, example.values)))
    at = points.placed(example.world(), example.at) if problem.sorts.fix else example.at
    undefined = example.undefined and points.as_written(example.undefined)
    return Witness(points.own(example.constants), atoms, at, problem, undefined, example.on_reals)
