"""Looks inside formulas as written: behind a let's name, and at the definitions that they use."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from theorems.kernel.terms import Term
from theorems.language.claim import Problem
from theorems.language.definitions import Definition, used_by
from theorems.language.syntax import Call, Name, Operator, Syntax, parts
from theorems.language.vocabulary import VOCABULARY

MOST_NODES = 30_000  # Names are a convenience, so the work of expanding them is capped.


def meaning(problem: Problem, written: Syntax) -> Term | None:
    """The expanded term, or None for a part that has none alone, such as a function's name."""
    try:
        return problem.expand(written)
    except ValueError:
        return None


def opened(problem: Problem, written: Syntax) -> Syntax | None:
    """The body of the let that the formula names, with the arguments put in."""
    if not isinstance(written, Name | Call) or written.name not in problem.let:
        return None
    definition = problem.let[written.name]
    if isinstance(written, Name):
        return None if definition.parameters else definition.body
    by_position = zip(definition.by_position, written.arguments, strict=False)
    body = _substituted(definition.body, dict([*by_position, *written.keywords]))
    # Plain substitution can capture a name, which expansion never does.
    term = meaning(problem, written)
    return body if term and term == meaning(problem, body) else None


def _substituted(written: Syntax, passed: Mapping[str, Syntax]) -> Syntax:
    match written:
        case Name(name):
            return passed.get(name, written)
        case Call(name, arguments, keywords):
            function = passed.get(name)
            return Call(
                function.name if isinstance(function, Name) else name,
                tuple(_substituted(argument, passed) for argument in arguments),
                tuple((key, _substituted(argument, passed)) for key, argument in keywords),
            )
        case Operator(_, operands):
            return replace(written, operands=tuple(_substituted(o, passed) for o in operands))
    return written


def named_parts(problem: Problem, written: Iterable[Syntax]) -> Iterator[tuple[Name | Call, Term]]:
    """Each name and call in the formulas, and then behind their lets, with its expanded term."""
    pending, seen, nodes = list(written), set[Syntax](), 0
    for whole in pending:  # The list grows as it is read.
        for part in parts(whole):
            if not isinstance(part, Name | Call) or part in seen:
                continue
            if nodes > MOST_NODES:
                return
            seen.add(part)
            if term := meaning(problem, part):
                yield part, term
                nodes += term.size
                if body := opened(problem, part):
                    pending.append(body)


def definitions(problem: Problem) -> list[Definition]:
    """The problem's lets, and then the vocabulary that they and its statements use."""
    own = list(problem.let.values())
    words = [
        Name(part.name)
        for whole in (*(each.written for each in problem.statements), *(let.body for let in own))
        for part in parts(whole)
        if isinstance(part, Call) and len(part.children) > 1 and part.name not in problem.let
    ]
    return [*own, *used_by(words, VOCABULARY).values()]
