"""Looks inside formulas as written: behind a let's name, and at the definitions that they use."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from theorems.kernel.terms import Sort, Term, Variable
from theorems.language.averages import AVERAGES
from theorems.language.claim import Problem
from theorems.language.definitions import Definition, used_by
from theorems.language.shapes import is_function, is_quantifier
from theorems.language.syntax import Call, Name, Operator, Reduction, Syntax, names_in, parts
from theorems.language.vocabulary import OF_ONE_NUMBER, PROPERTIES, VOCABULARY

Named = Name | Call | Reduction
MOST_NODES = 30_000  # Names are a convenience, so the work of expanding them is capped.


def meaning(problem: Problem, written: Syntax, sort: Sort | None = None) -> Term | None:
    """The expanded term, or None for a part that has none alone, such as a function's name."""
    try:
        term = problem.expand(written, sort)
    except ValueError:
        return None
    if sort is None and is_function(term) and term.name in PROPERTIES:
        return meaning(problem, written, Sort.CONDITION) or term  # As in convex(g), for a let g.
    return term


def is_property(problem: Problem, written: Syntax, term: Term) -> bool:
    """Whether it is one of the predefined conditions on a function, such as ``convex(phi)``."""
    is_the_word = isinstance(written, Call) and written.name in PROPERTIES.keys() - problem.let
    return is_the_word and is_quantifier(term)


def spelt_out(condition: Call, taken: Collection[str]) -> Reduction:
    """What such a condition stands for. The variables of its loops are not ``taken``."""
    word = PROPERTIES[condition.name]
    assert isinstance(word.body, Reduction)
    passed = dict([*zip(word.parameters, condition.arguments, strict=False), *condition.keywords])
    loops = []
    for loop in word.body.loops:
        name = loop.variable.name
        while name in taken:
            name += "'"
        passed[loop.variable.name] = Name(name)
        conditions = tuple(substituted(each, passed) for each in loop.conditions)
        loops.append(replace(loop, variable=Name(name), conditions=conditions))
    return Reduction(word.body.name, substituted(word.body.body, passed), tuple(loops))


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
                replace(
                    loop,
                    count=loop.count and substituted(loop.count, passed),
                    conditions=each(loop.conditions),
                )
                for loop in loops
            )
            return replace(written, body=substituted(body, passed), loops=inner)
    return written


def can_be_renamed(problem: Problem, written: Syntax, variables: Iterable[Variable]) -> bool:
    """Whether these stand in the formula as plain arguments: not bound, and not behind a let."""
    for part in parts(written):
        if isinstance(part, Reduction) or (isinstance(part, Call) and part.name in AVERAGES):
            return False
    lets = used_by([written], problem.let).values()
    behind = {name for let in lets for name in names_in(let.body) if name not in let.parameters}
    return all(each.name in names_in(written) and each.name not in behind for each in variables)


def named_parts(problem: Problem, written: Iterable[Syntax]) -> Iterator[tuple[Named, Term]]:
    """Each name, call and quantifier in the formulas, and then behind their lets, with its term."""
    pending, seen, nodes = list(written), set[Syntax](), 0
    for whole in pending:  # The list grows as it is read.
        for part in parts(whole):
            if not isinstance(part, Named) or part in seen:
                continue
            if isinstance(part, Reduction) and part.name not in ("all", "any", *AVERAGES):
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
        if isinstance(part, Call) and not part.subscripts
        if len(part.children) > 1 or part.name in OF_ONE_NUMBER
        if part.name not in (*problem.let, *problem.sorts.functions)
    ]
    return [*own, *used_by(words, VOCABULARY).values()]
