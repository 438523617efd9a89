"""A claim as it was written: hypotheses, steps, conclusion, and the definitions they use."""

from string import ascii_lowercase

from theorems.language.claim import Claim, Statement
from theorems.report.lines import Line, Sign
from theorems.report.written import definitions


def labels(claim: Claim) -> dict[str, str]:
    """How the text refers to each statement, by the kernel's label for it."""
    lettered = len(claim.given) <= len(ascii_lowercase) and not any(s.named for s in claim.given)
    given = {
        f"given {i}": s.name if s.named else ascii_lowercase[i - 1] if lettered else f"given {i}"
        for i, s in enumerate(claim.given, 1)
    }
    steps = {f"step {i}": s.name if s.named else f"step {i}" for i, s in enumerate(claim.steps, 1)}
    return {key: _bracketed(name) for key, name in (given | steps).items()}


def _bracketed(name: str) -> str:
    return name if name.startswith("(") and name.endswith(")") else f"({name})"


def stated(label: str, statement: Statement) -> Line:
    return Line([f"{label}  ", statement.written], 1)


def statement_lines(claim: Claim, *, with_steps: bool = True) -> list[Line]:
    names = labels(claim)
    given, steps = (
        [stated(names[f"{kind} {i}"], s) for i, s in enumerate(statements, 1)]
        for kind, statements in (("given", claim.given), ("step", claim.steps))
    )
    used = definitions(claim, [s.written for s in claim.statements])
    about = (claim.title, claim.source, " ".join(claim.comment.split()))
    return [
        Line([claim.name], label="claim"),
        *(Line([text], 1) for text in about if text),
        *section("Given", given),
        *section("Steps", steps * with_steps),
        *section("Show", [Line([claim.show.written], 1)]),
        *section("Where", [Line([d.head, Sign(" := "), d.body], 1) for d in used]),
    ]


def section(heading: str, lines: list[Line]) -> list[Line]:
    return [Line([], label=heading), *lines] if lines else []
