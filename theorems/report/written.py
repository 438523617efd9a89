"""Looks inside written terms: behind a let's name, and at the definitions that they use."""

from collections.abc import Iterable, Iterator, Mapping

from theorems.kernel.terms import FUNCTIONS, Term, operands, subterms
from theorems.language.claim import Problem
from theorems.language.definitions import Definition, used_by, written_parts
from theorems.language.vocabulary import VOCABULARY

MOST_NODES = 30_000  # Names are a convenience, so the work of expanding them is capped.


def as_operation(written: Term) -> Term:
    """``E(...)``, ``implies(...)`` and the like in the form that an expanded term gives them."""
    if written[0] == "call" and written[1] in FUNCTIONS and not written[3]:
        return (written[1], *written[2])
    return written


def meaning(problem: Problem, written: Term) -> Term | None:
    """The expanded term, or None for a part that has none alone, such as a function's name."""
    try:
        return problem.expand(written)
    except ValueError:
        return None


def opened(problem: Problem, written: Term) -> Term | None:
    """The body of the let that the term names, with the arguments put in."""
    if written[0] not in ("const", "call") or not (definition := problem.let.get(written[1])):
        return None
    if written[0] == "const":
        return None if definition.parameters else definition.body
    by_position = [p for p in definition.parameters if p not in definition.by_keyword]
    passed = dict(zip(by_position, written[2], strict=False)) | dict(written[3])
    body = _substituted(definition.body, passed)
    # Plain substitution can capture a name, which expansion never does.
    term = meaning(problem, written)
    return body if term and term == meaning(problem, body) else None


def _substituted(written: Term, passed: Mapping[str, Term]) -> Term:
    match written:
        case ("const", name):
            return passed.get(name, written)
        case ("call", name, positional, named):
            alias = passed.get(name, written)
            return (
                "call",
                alias[1] if alias[0] == "const" else name,
                tuple(_substituted(argument, passed) for argument in positional),
                tuple((key, _substituted(argument, passed)) for key, argument in named),
            )
    parts = operands(written)
    return (written[0], *(_substituted(part, passed) for part in parts)) if parts else written


def named_parts(problem: Problem, written: Iterable[Term]) -> Iterator[tuple[Term, Term]]:
    """Each name and call in the terms, and then behind their lets, with its expanded term."""
    pending, seen, nodes = list(written), set[Term](), 0
    for whole in pending:
        for part in written_parts(whole):
            if part[0] in ("const", "call", "E") and part not in seen:
                if nodes > MOST_NODES:
                    return
                seen.add(part)
                if term := meaning(problem, part):
                    yield part, term
                    nodes += sum(1 for _ in subterms(term))
                    pending += filter(None, [opened(problem, part)])


def definitions(problem: Problem, written: Iterable[Term]) -> list[Definition]:
    """The problem's lets, and then the vocabulary that they and the terms use."""
    own = list(problem.let.values())
    words = [
        ("const", part[1])
        for whole in (*written, *(definition.body for definition in own))
        for part in written_parts(whole)
        if part[0] == "call" and len(part[2] + part[3]) > 1 and part[1] not in problem.let
    ]
    return [*own, *used_by(words, VOCABULARY).values()]
