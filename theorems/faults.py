"""What fails a run whatever the verdict is: a false step, and a written proof that is broken."""

from collections.abc import Iterator, Sequence

from theorems.engine.findings import Finding
from theorems.kernel.proof import Label, Part
from theorems.language.circles import circular_reasons
from theorems.language.claim import PlainClaim
from theorems.language.errors import quote
from theorems.plain import UNDECIDED, Fault
from theorems.report.calculations import mention, shortfalls
from theorems.report.lines import joined
from theorems.report.terminal import phrase_text


def faults_in(claim: PlainClaim, finding: Finding, lemmas: Sequence[Finding]) -> Iterator[Fault]:
    """A claim that is false as expected may well have a false step, or a wrong proof."""
    if finding.verdict not in ("proved", *UNDECIDED):
        return
    if false_step := finding.step_witness and finding.stuck_on:
        place = in_the_proof(claim, false_step)
        step = place or f"the step {quote(claim.steps[false_step.number - 1].name)}"
        yield Fault("proof" if place else "step", f"{step} is false; mend or remove it")
    unproved = {
        Label(Part.LEMMA, number): lemma.verdict
        for number, lemma in enumerate(lemmas, 1)
        if lemma.verdict != "proved"
    }
    lacking = dict(shortfalls(claim, finding.proof)) if finding.proof else {}
    for link in claim.links:
        line = f"line {link.line} of the proof"
        needed = phrase_text(joined([mention(claim, label)] for label in lacking.get(link, ())))
        remedy = f"; add {needed}" if needed else ""
        if lemma := next(filter(unproved.__contains__, link.cited), None):
            yield Fault(
                "unchecked" if unproved[lemma] in UNDECIDED else "proof",
                f"{line} cites the lemma {quote(claim.uses[lemma.number - 1].claim.name)}, whose "
                f"verdict is {unproved[lemma]}; cite one that is proved",
            )
        elif link.label in finding.gaps and link.label != false_step:
            yield Fault("proof", f"{line} does not follow from its reasons{remedy}")
        elif needed:
            yield Fault("unchecked", f"{line} was not shown to follow from its reasons{remedy}")
    for link, reason in circular_reasons(claim):
        repeated = quote(phrase_text([mention(claim, reason)]))
        problem = f"the reason {repeated} is what has to be shown; give those that it follows from"
        yield Fault("proof", f"line {link.line} of the proof is circular: {problem}")
    if finding.missing_case:
        yield Fault("proof", "the proof's cases leave out the point shown; add a case for it")


def in_the_proof(claim: PlainClaim, goal: Label) -> str:
    """Where the goal was written, if it is a part of a chain."""
    for link in claim.links:
        if goal.subject == link.label:
            return f"line {link.line} of the proof"
        if goal.subject in link.side_conditions:
            condition = quote(phrase_text([mention(claim, goal.subject)]))
            return f"the reason {condition} in line {link.line} of the proof"
    return next((f"the chain {c.name}" for c in claim.chains if c.label == goal.subject), "")
