"""A claim as it was written: hypotheses, steps, conclusion, and the definitions they use."""

from theorems.kernel.binding import free_variables
from theorems.kernel.names import unknowns
from theorems.kernel.proof import Label, Part
from theorems.language.claim import PlainClaim
from theorems.language.definitions import Definition
from theorems.language.formulas import in_words
from theorems.language.reader import Statement
from theorems.language.syntax import Name
from theorems.report.calculations import chain_lines
from theorems.report.lines import Line, Phrase, Sign, joined
from theorems.report.written import definitions


def stated(claim: PlainClaim, label: Label, statement: Statement) -> Line:
    return Line([f"{claim.reference(label)}  ", statement.written], 1)


def statement_lines(claim: PlainClaim, *, with_steps: bool = True) -> list[Line]:
    def lines_of(part: Part) -> list[Line]:
        labelled = ((label, each) for label, each in claim.by_label.items() if not each.of_draw)
        return [stated(claim, label, each) for label, each in labelled if label.part is part]

    steps = lines_of(Part.STEP)[: len(claim.own_steps)]
    for chain in claim.chains:  # With no reasons, as those may be wrong.
        steps += chain_lines(chain, lambda _: [], with_name=True)
    about = (claim.title, claim.source, " ".join(claim.comment.split()))
    return [
        Line([claim.name], label="claim"),
        *(Line([text], 1) for text in about if text),
        *section("Functions", function_lines(claim)),
        *section("Fixed", fixed_lines(claim)),
        *section("Draws", [Line(defined_as(each), 1) for each in claim.draw.values()]),
        *section("Given", lines_of(Part.GIVEN)),
        *section("Uses", lemma_lines(claim)),
        *section("Steps", steps if with_steps else []),
        *section("Show", [Line([claim.show.written], 1)]),
        *section("Where", [Line(defined_as(each), 1) for each in definitions(claim)]),
    ]


def defined_as(definition: Definition) -> Phrase:
    return [definition.head, Sign(" := "), definition.body]


def function_lines(claim: PlainClaim) -> list[Line]:
    functions = unknowns(claim.conjecture.terms).items()
    return [Line([Name(f), f" is any function of {in_words(takes)}"], 1) for f, takes in functions]


def fixed_lines(claim: PlainClaim) -> list[Line]:
    free = {v.name: v for each in claim.statements for v in free_variables(each.term)}
    fixed = (free[name] for name in sorted(claim.sorts.fix) if name in free)
    return [Line([Name(v.name), f" is one {v.sort.value}, the same throughout"], 1) for v in fixed]


def lemma_lines(claim: PlainClaim) -> list[Line]:
    lines = []
    for number, use in enumerate(claim.uses, 1):
        name = claim.reference(Label(Part.LEMMA, number))
        replaced: Phrase = joined(map(defined_as, use.written))
        lines.append(Line([name, "  with ", *replaced] if replaced else [name], 1))
    return lines


def section(heading: str, lines: list[Line]) -> list[Line]:
    return [Line([], label=heading), *lines] if lines else []
