"""Looks inside formulas as written: behind a let's name, and at the definitions that they use."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from theorems.kernel.terms import Sort, Term
from theorems.language.claim import Problem
from theorems.language.definitions import Definition, used_by
from theorems.language.syntax import Call, Loop, Name, Operator, Reduction, Syntax, parts
from theorems.language.vocabulary import VOCABULARY

MOST_NODES = 30_000  # Names are a convenience, so the work of expanding them is capped.


def meaning(problem: Problem, written: Syntax, sort: Sort | None = None) -> Term | None:
    """The expanded term, or None for a part that has none alone, such as a function's name."""
    try:
        return problem.expand(written, sort)
    except ValueError:
        return None


def opened(problem: Problem, written: Syntax, sort: Sort | None = None) -> Syntax | None:
    """The body of the let that the formula names, with the arguments put in."""
    if not isinstance(written, Name | Call) or written.name not in problem.let:
        return None
    definition = problem.let[written.name]
    if isinstance(written, Name):
        return None if definition.parameters else definition.body
    by_position = zip(
        definition.by_position, (*written.subscripts, *written.arguments), strict=False
    )
    body = substituted(definition.body, dict([*by_position, *written.keywords]))
    # Plain substitution can capture a name, which expansion never does.
    term = meaning(problem, written, sort)
    return body if term and term == meaning(problem, body, sort) else None


def substituted(written: Syntax, passed: Mapping[str, Syntax]) -> Syntax:
    def each(trees: Iterable[Syntax]) -> tuple[Syntax, ...]:
        return tuple(substituted(tree, passed) for tree in trees)

    match written:
        case Name(name):
            return passed.get(name, written)
        case Call(name, arguments, keywords, _, subscripts):
            function = passed.get(name)
            return Call(
                function.name if isinstance(function, Name) else name,
                each(arguments),
                tuple((key, substituted(argument, passed)) for key, argument in keywords),
                subscripts=each(subscripts),
            )
        case Operator(_, operands):
            return replace(written, operands=each(operands))
        case Reduction(name, body, loops):
            own = {loop.variable.name for loop in loops}
            passed = {name: tree for name, tree in passed.items() if name not in own}
            inner = tuple(
                Loop(
                    loop.variable,
                    loop.count and substituted(loop.count, passed),
                    each(loop.conditions),
                )
                for loop in loops
            )
            return replace(written, body=substituted(body, passed), loops=inner)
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
        if isinstance(part, Call) and len(part.children) > 1 and not part.subscripts
        if part.name not in problem.let
    ]
    return [*own, *used_by(words, VOCABULARY).values()]
