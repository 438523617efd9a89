"""What there is to say about each kind of result."""

from collections.abc import Sequence

from theorems.kernel.names import free_counts, unknowns
from theorems.language.questions import constants_in
from theorems.language.shapes import needs_sample_rules
from theorems.language.syntax import Name
from theorems.plain import (
    Left,
    Need,
    PlainBoundResult,
    PlainResult,
    PlainWeakening,
    PlainWhenResult,
    PlainWitness,
    Solution,
)
from theorems.report.answers import condition_lines, formula_lines
from theorems.report.as_toml import as_toml
from theorems.report.bad_chances import bad_chances
from theorems.report.lines import Line, Phrase, Sign, counted, indented, joined
from theorems.report.notes import notes
from theorems.report.values import with_decimals
from theorems.report.working import mentioned, working

NEEDS = {True: "needed", False: "not needed", None: "undecided"}
FAULTS = {
    "step": "failed: a step is false",
    "proof": "failed: the written proof is broken",
    "unchecked": "failed: the written proof was not shown to hold",
    "crash": "failed: the search crashed",
}
PAST_UNDEFINED = {
    "definedness": "only that term needs it: wherever all terms are defined, the claim is proved",
    "conclusion": "the conclusion needs it too: it fails here, where all terms are defined",
    None: "whether the conclusion needs it too is undecided",
}
ONLY_THE_CHANCES = "only those chances need it: wherever all is defined, the claim is proved"


def content(value: object) -> list[Line]:
    match value:
        case PlainResult():
            return verdict_lines(value, advice=_pointer_to_when(value))
        case PlainWitness():
            return working(value)
        case PlainBoundResult() if value.bound.in_terms_of:
            label = "closed" if value.closed else "open"
            return _answer(value, Line([value.bound.name], label=label), formula_lines(value))
        case PlainBoundResult():
            return _bound(value)
        case PlainWhenResult():
            label = "exact" if value.exact else "open"
            return _answer(value, Line([value.claim.name], label=label), condition_lines(value))
        case PlainWeakening():
            return _weakening(value)
    raise TypeError(f"{type(value).__name__} has no report; pass the result of a check")


def surprise(result: PlainResult) -> list[Line]:
    """What follows a result that is not as expected, where that counts as a failure."""
    reasons = [FAULTS[fault.kind] for fault in result.faults]
    if result.verdict != result.claim.expect:
        reasons.append(f"expected: {result.claim.expect}")
    return [Line([reason], 1) for reason in dict.fromkeys(reasons)]


def trust(result: PlainResult) -> str:
    return "certified" if result.certified else "rests on Z3"


def evidence(result: PlainResult) -> list[Line]:
    """Why the verdict is what it is. A proof's derivation is left to ``explain``."""
    lines = working(result.witness) if result.witness else []
    if result.verdict == "vacuous":
        by_name = {statement.name: statement for statement in result.claim.given}
        alone = len(result.hypotheses) == 1
        what = "this hypothesis cannot hold" if alone else "these hypotheses contradict each other"
        lines.append(Line([f"{what} ({trust(result)}):"]))
        for statement in (by_name[name] for name in result.hypotheses):
            name = f"{statement.name}:  " if statement.named else ""
            lines.append(Line([name, statement.written], 1))
    elif result.verdict in ("tested", "unknown") and result.cases:
        tried = f"no proof, and no counterexample in {counted(result.cases, 'valid case')}"
        if result.verdict == "unknown":
            tried += "; too few to call it tested"
        if result.atoms:
            tried += f"; it holds on up to {counted(result.atoms, 'atom')}"
        lines.append(Line([tried]))
    elif result.verdict == "unknown":
        lines.append(Line(["no proof, no counterexample and no valid case"]))
    if result.step_witness:
        lines += [Line(["a step fails here:"]), *indented(working(result.step_witness))]
    if result.left:
        lines += _where_it_stopped(result.left)
    for number, witness in result.gaps:
        lines.append(Line([f"the reasons for line {number} of the proof hold here, and it fails:"]))
        lines += indented(working(witness))
    if result.missing_case:
        lines.append(Line(["no case of the proof applies here:"]))
        lines += indented(working(result.missing_case))
    return lines


def _where_it_stopped(left: Left) -> list[Line]:
    instances = joined([Name(name)] for name in left.statement.term.instances)
    scope: Phrase = [", for every ", *instances] if instances else []
    lines = [Line(["the proof stopped at this", *scope, ":  ", left.statement.written])]
    if not left.witness:
        return [*lines, Line(["no point was found where that fails"])]
    fails = Line(["that fails here, so a proof needs another idea, such as a step:"])
    return [*lines, fails, *indented(working(left.witness))]


def remarks(texts: list[str]) -> list[Line]:
    return [Line([f"note: {text}"]) for text in texts]


def as_a_claim(solution: Solution) -> list[Line]:
    """What is proved, to be pasted into a file."""
    if not solution.answer or not solution.theorem:
        return []
    table = as_toml(solution.theorem).splitlines()
    return [Line(["as a claim:"], 1), *(Line([line], 2) for line in table)]


def _pointer_to_when(result: PlainResult) -> list[Line]:
    if result.verdict != "refuted":
        return []
    claim = result.claim
    terms = [each.term for each in (*claim.given, claim.show)]
    names = [claim.solve_for] if claim.solve_for else constants_in(terms)
    if not names or unknowns(terms) or needs_sample_rules(terms):
        return []
    which = names[0] if len(names) == 1 else "NAME"
    flag = "" if claim.solve_for else f" --solve-for {which}"
    values = f"the values of {which}" if len(names) == 1 else "the values of a constant"
    return [Line([f"'noiseproof when{flag}' looks for {values} for which it holds"])]


def _answer(
    result: PlainBoundResult | PlainWhenResult, heading: Line, lines: list[Line]
) -> list[Line]:
    undefined = working(result.witness) if result.witness else []
    return [heading, *indented([*lines, *undefined, *remarks(list(result.notes))])]


def verdict_lines(result: PlainResult, advice: Sequence[Line] = ()) -> list[Line]:
    terms = result.claim.conjecture.terms
    names = [*(count.name for count in free_counts(terms)), *unknowns(terms)]
    every = f" and every {', '.join(names)}" if names else ""
    scope = (
        f"   (for all distributions{every}; {trust(result)})" if result.verdict == "proved" else ""
    )
    heading = Line([result.claim.name + scope], label=result.verdict)
    return [heading, *indented([*evidence(result), *advice, *remarks(notes(result))])]


def _bound(result: PlainBoundResult) -> list[Line]:
    problem = result.bound
    maximize, objective = problem.direction == "maximize", problem.objective.written
    proved, attained = (result.upper, result.lower) if maximize else (result.lower, result.upper)
    extreme = "maximum" if maximize else "minimum"
    lines = [Line([f"no {'upper' if maximize else 'lower'} bound was proved"])]
    if proved is not None:
        sign = Sign(" <= " if maximize else " >= ")
        lines = [Line([objective, sign, *with_decimals(proved), "   for all distributions"])]
    if result.closed:
        lines.append(Line([f"this is the {extreme}, attained at:"]))
    elif attained is not None and proved is not None:
        ends: Phrase = [*with_decimals(result.lower), " and ", *with_decimals(result.upper)]
        lines.append(Line(["the worst case lies between ", *ends, "; the worst found is:"]))
    elif attained is not None:
        lines.append(Line(["the worst found is:"]))
    if result.witness:
        lines += indented(working(result.witness))
    heading = Line([problem.name], label="closed" if result.closed else "open")
    return [heading, *indented([*lines, *remarks(list(result.notes))])]


def _weakening(weakening: PlainWeakening) -> list[Line]:
    needs = [line for need in weakening.hypotheses for line in _need(need)]
    why = "as the claim does not stand" if weakening.result.claim.own_given else "as there is none"
    nothing = [Line([f"no hypothesis is dropped, {why}"])]
    return [*verdict_lines(weakening.result), *indented(needs or nothing)]


def _need(need: Need) -> list[Line]:
    verdict = need.result.verdict
    scope = " for all distributions" if verdict == "proved" else ""
    outcome = f"   (without it: {verdict}{scope})"
    heading = Line([mentioned(need.hypothesis), outcome], label=NEEDS[need.needed])
    lines = [*evidence(need.result), *remarks(list(need.result.notes))]
    if need.where_defined is not None:
        is_for_a_draw = need.witness and bad_chances(need.witness)
        is_all = is_for_a_draw and need.needed_for == "definedness"
        lines.append(Line([ONLY_THE_CHANCES if is_all else PAST_UNDEFINED[need.needed_for]]))
        lines += indented(evidence(need.where_defined) if need.needed_for != "definedness" else [])
    return [heading, *indented(lines)]
