"""The manual's tables that are read off the source. They are kept in the pages, between two
comments, so that they can be read in the repository. To write them again, run
``python -m tests.docs.tables``.
"""

import re
from pathlib import Path

from theorems import catalogue
from theorems.language import errors
from theorems.language.printer import text
from theorems.language.tokens import SYMBOLS
from theorems.language.vocabulary import VOCABULARY
from theorems.statements.subjects import LOSSES, SUBJECTS

REFERENCE = Path(__file__).parents[2] / "docs" / "reference"
MARKED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(header, body):
    def line(row):
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, body)])


def vocabulary():
    body = [[f"`{text(word.head)}`", f"`{text(word.body)}`"] for word in VOCABULARY.values()]
    return table(["call", "meaning"], body)


def spellings():
    others = {}
    for spelt, meant in SYMBOLS.items():
        if spelt != meant:
            others.setdefault(meant, []).append(f"`{spelt}`")
    return table(["you may write", "for"], [[" ".join(s), f"`{op}`"] for op, s in others.items()])


def limits():
    most = {
        "bytes in a file or a formula": errors.MAX_BYTES,
        "levels of nesting in a formula": errors.MAX_NESTING,
        "an exponent, with nested ones multiplied": errors.MAX_EXPONENT,
        "the power of one unknown, multiplied out": errors.MAX_DEGREE,
        "digits in a number": errors.MAX_DIGITS,
        "nodes in a claim, with its definitions expanded": errors.MAX_NODES,
        "lemmas under a claim, with those that they use": errors.MAX_LEMMAS,
        "lines in a proof": errors.MAX_PROOF_LINES,
    }
    return table(["what", "at most"], [[what, f"{limit:,}"] for what, limit in most.items()])


def losses():
    def link(noise):
        return f"[{noise[0].lower()}{noise[1:]}](#{noise.lower().replace(' ', '-')})"

    body = [
        [loss, ", ".join(link(noise) for noise, names in SUBJECTS.items() if loss in names)]
        for loss in LOSSES
    ]
    return table(["loss", "has statements under"], body)


def statements():
    def row(loss, claim):
        title = claim.title.replace("*", r"\*")
        warning = "" if claim.expect == "proved" else f"**{claim.expect.capitalize()}:** "
        return [loss, f"[{claim.name}](../statements/{claim.name}.md)", warning + title]

    sections = []
    for noise, names in SUBJECTS.items():
        body = [row(loss, catalogue[n]) for loss in LOSSES for n in names.get(loss, "").split()]
        sections += [f"## {noise}", table(["loss", "name", "statement"], body)]
    return "\n\n".join(sections)


TABLES = {make.__name__: make for make in (vocabulary, spellings, limits, losses, statements)}


def refreshed(markdown):
    return MARKED.sub(lambda found: f"{found[1]}\n{TABLES[found[2]]()}\n\n{found[3]}", markdown)


if __name__ == "__main__":
    for page in REFERENCE.glob("*.md"):
        before = page.read_text("utf-8")
        if (after := refreshed(before)) != before:
            page.write_text(after, "utf-8")
