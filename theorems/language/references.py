"""The names by which proofs and reports refer to a claim's statements and lemmas."""

from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

from theorems.kernel.proof import Label, Part
from theorems.language.reader import Statement


def reference(given: Sequence[Statement], label: Label, statement: Statement) -> str:
    """The statement's name, a letter, or its label, in brackets."""
    lettered = len(given) <= len(ascii_lowercase) and not any(each.named for each in given)
    if statement.named:
        return bracketed(statement.name)
    if label.part is Part.GIVEN and lettered:
        return bracketed(ascii_lowercase[label.number - 1])
    return bracketed(str(label))


def bracketed(name: str) -> str:
    return name if name.startswith("(") and name.endswith(")") else f"({name})"


def lemma_references(names: Sequence[str]) -> list[str]:
    """For each entry of ``uses``. One claim may stand there several times."""
    total, seen = Counter(names), Counter[str]()
    references = []
    for name in names:
        seen[name] += 1
        references.append(f"({name}, use {seen[name]})" if total[name] > 1 else f"({name})")
    return references
