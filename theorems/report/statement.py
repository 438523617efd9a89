"""A claim as it was written: hypotheses, steps, conclusion, and the definitions they use."""

from collections import Counter
from string import ascii_lowercase

from theorems.kernel.proof import Label, Part
from theorems.kernel.terms import unknowns
from theorems.language.claim import PlainClaim
from theorems.language.reader import Statement
from theorems.language.syntax import Name
from theorems.report.lines import Line, Phrase, Sign, joined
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


def lemma_references(claim: PlainClaim) -> list[str]:
    """How the text refers to each entry of ``uses``. One claim may stand there several times."""
    names = [use.citation.name for use in claim.uses]
    total, seen = Counter(names), Counter[str]()
    references = []
    for name in names:
        seen[name] += 1
        references.append(f"({name}, use {seen[name]})" if total[name] > 1 else f"({name})")
    return references


def statement_lines(claim: PlainClaim, *, with_steps: bool = True) -> list[Line]:
    def lines_of(part: Part) -> list[Line]:
        labelled = by_label(claim).items()
        return [stated(claim, label, each) for label, each in labelled if label.part is part]

    about = (claim.title, claim.source, " ".join(claim.comment.split()))
    return [
        Line([claim.name], label="claim"),
        *(Line([text], 1) for text in about if text),
        *section("Functions", _functions(claim)),
        *section("Given", lines_of(Part.GIVEN)),
        *section("Uses", _lemmas(claim)),
        *section("Steps", lines_of(Part.STEP) if with_steps else []),
        *section("Show", [Line([claim.show.written], 1)]),
        *section("Where", [Line([d.head, Sign(" := "), d.body], 1) for d in definitions(claim)]),
    ]


def _functions(claim: PlainClaim) -> list[Line]:
    lines = []
    for name, arity in unknowns(claim.conjecture.terms).items():
        numbers = "a real number" if arity == 1 else f"{arity} real numbers"
        lines.append(Line([Name(name), f" is any function of {numbers}"], 1))
    return lines


def _lemmas(claim: PlainClaim) -> list[Line]:
    lines = []
    for name, use in zip(lemma_references(claim), claim.uses, strict=True):
        replaced: Phrase = joined([each.head, Sign(" := "), each.body] for each in use.written)
        lines.append(Line([name, "  with ", *replaced] if replaced else [name], 1))
    return lines


def section(heading: str, lines: list[Line]) -> list[Line]:
    return [Line([], label=heading), *lines] if lines else []
