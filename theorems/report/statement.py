"""A claim as it was written: hypotheses, steps, conclusion, and the definitions they use."""

from string import ascii_lowercase

from theorems.kernel.proof import Label, Part
from theorems.language.claim import PlainClaim
from theorems.language.reader import Statement
from theorems.report.lines import Line, Sign
from theorems.report.written import definitions


def by_label(claim: PlainClaim) -> dict[Label, Statement]:
    return dict(zip(claim.conjecture.statements, claim.statements, strict=True))


def reference(claim: PlainClaim, label: Label, statement: Statement) -> str:
    """How the text refers to a statement: by its name, by a letter, or by its label."""
    lettered = len(claim.given) <= len(ascii_lowercase) and not any(s.named for s in claim.given)
    if statement.named:
        name = statement.name
    elif label.part is Part.GIVEN and lettered:
        name = ascii_lowercase[label.number - 1]
    else:
        name = str(label)
    return name if name.startswith("(") and name.endswith(")") else f"({name})"


def stated(claim: PlainClaim, label: Label, statement: Statement) -> Line:
    return Line([f"{reference(claim, label, statement)}  ", statement.written], 1)


def statement_lines(claim: PlainClaim, *, with_steps: bool = True) -> list[Line]:
    def lines_of(part: Part) -> list[Line]:
        labelled = by_label(claim).items()
        return [stated(claim, label, each) for label, each in labelled if label.part is part]

    about = (claim.title, claim.source, " ".join(claim.comment.split()))
    return [
        Line([claim.name], label="claim"),
        *(Line([text], 1) for text in about if text),
        *section("Given", lines_of(Part.GIVEN)),
        *section("Steps", lines_of(Part.STEP) if with_steps else []),
        *section("Show", [Line([claim.show.written], 1)]),
        *section("Where", [Line([d.head, Sign(" := "), d.body], 1) for d in definitions(claim)]),
    ]


def section(heading: str, lines: list[Line]) -> list[Line]:
    return [Line([], label=heading), *lines] if lines else []
