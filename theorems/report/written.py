"""Looks inside formulas as written: behind a let's name, and at the definitions that they use."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from theorems.kernel.binding import over
from theorems.kernel.names import has_samples
from theorems.kernel.terms import Apply, Sort, Term, Unknown, Variable
from theorems.language.averages import AVERAGES
from theorems.language.claim import Problem
from theorems.language.definitions import Definition, used_by
from theorems.language.shapes import is_function, is_quantifier
from theorems.language.sorts import Sorts
from theorems.language.syntax import (
    Call,
    Loop,
    Name,
    Operator,
    Reduction,
    Syntax,
    names_in,
    parts,
)
from theorems.language.vocabulary import OF_ONE_NUMBER, PROPERTIES, VOCABULARY

Named = Name | Call | Reduction
MOST_NODES = 30_000  # Names are a convenience, so the work of expanding them is capped.


class Found(NamedTuple):
    """A part of a formula, its term, and the problem that reads it as the loops around it do."""

    written: Named
    term: Term
    problem: Problem


def is_random(problem: Problem) -> bool:
    """Whether it has draws or samples."""
    return bool(problem.draw) or has_samples(each.term for each in problem.statements)


def with_name(problem: Problem, name: str, variable: Variable) -> Problem:
    """The problem, for reading a formula in which the name stands for this variable."""
    looped = {**problem.sorts.looped, name: variable}
    return problem.revised(sorts=replace(problem.sorts, looped=looped))


def spelling(variable: Variable) -> str:
    """The name of a loop's variable as it was written."""
    return variable.name.partition("#")[0]


def within(problem: Problem, loops: Iterable[Loop]) -> tuple[Problem, list[Variable]]:
    """The problem for what stands in these loops, and their variables, which are free there."""
    variables = []
    for loop in loops:
        name = loop.variable.name
        own = f"{name}#-{len(problem.sorts.looped) + 2}"  # The reader numbers its own from -1 up.
        if loop.count:
            size = problem.expand(
                Reduction("all", Operator("and"), (replace(loop, conditions=()),))
            )
            variable = Variable(own, Sort.SAMPLE if loop.over_samples else Sort.CLASS, size.count)
        else:  # A let that is named in the loop sees its instance, and so needs the plain name.
            variable = Variable(own) if loop.over_reals else Variable(name, Sort.INSTANCE)
        variables.append(variable)
        problem = with_name(problem, name, variable)
    return problem, variables


def meaning(problem: Problem, written: Syntax, sort: Sort | None = None) -> Term | None:
    """The expanded term, or None for a part that has none alone, such as a function's name."""
    try:
        term = problem.expand(written, sort)
    except ValueError:
        return None
    if _awaits_its_cases(term):
        return None
    if sort is None and is_function(term) and term.name in PROPERTIES:
        return meaning(problem, written, Sort.CONDITION) or term  # As in convex(g), for a let g.
    return term


def valued(problem: Problem, written: Syntax, sort: Sort | None = None) -> Term:
    """A term with the formula's value. For a class that an ``if`` picks, that is its number."""
    if not _awaits_its_cases(term := problem.expand(written, sort)):
        return term
    k = Variable("#class", Sort.CLASS, term.count)
    is_it = with_name(problem, k.name, k).expand(Operator("==", (written, Name(k.name))))
    return over("sum", k, k * Apply("ind", is_it))


def _awaits_its_cases(term: Term) -> bool:
    """The reader names an ``if`` between classes, until a number or a condition is made of it."""
    names = (part.name for part in term.parts if isinstance(part, Unknown))
    return term.sort is Sort.CLASS and any(name.startswith("#") for name in names)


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


def learner_call(sorts: Sorts, learner: Unknown, arguments: tuple[Syntax, ...]) -> Syntax:
    """Its classes are subscripts, as in ``w[k](S)``, unless it is declared under ``functions``."""
    split = 0 if learner.name in sorts.functions else len(learner.subscripts)
    return Call(learner.name, arguments[split:], subscripts=arguments[:split])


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
                    sample=loop.sample and _as_a_name(passed.get(loop.sample.name), loop.sample),
                )
                for loop in loops
            )
            return replace(written, body=substituted(body, passed), loops=inner)
    return written


def _as_a_name(passed: Syntax | None, otherwise: Name) -> Name:
    return passed if isinstance(passed, Name) else otherwise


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
    return ((each.written, each.term) for each in found_in(problem, written))


def found_in(problem: Problem, written: Iterable[Syntax]) -> Iterator[Found]:
    """The same. With draws or samples, a part in a loop has that loop's variable as a free one."""
    enters_loops = is_random(problem)
    pending, seen, nodes = [(each, problem) for each in written], set[object](), 0
    for whole, outer in pending:  # The list grows as it is read.
        placed = _in_loops(outer, whole) if enters_loops else ((e, outer) for e in parts(whole))
        for part, inner in placed:
            if not isinstance(part, Named) or (key := (part, *inner.sorts.looped.values())) in seen:
                continue
            is_plain = isinstance(part, Reduction) and part.name not in ("all", "any", *AVERAGES)
            if is_plain and not enters_loops:
                continue
            if nodes > MOST_NODES:
                return
            seen.add(key)
            if term := meaning(inner, part):
                yield Found(part, term, inner)
                nodes += term.size
                if body := opened(inner, part):
                    pending.append((body, inner))


def _in_loops(problem: Problem, whole: Syntax) -> Iterator[tuple[Syntax, Problem]]:
    """Every part, from left to right."""
    pending, seen = [(whole, problem)], set[int]()
    while pending:
        part, outer = pending.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        yield part, outer
        children = part.children
        if isinstance(part, Reduction):
            outer, _ = within(outer, part.loops)
            children = (part.body, *(each for loop in part.loops for each in loop.conditions))
        pending += ((each, outer) for each in reversed(children))


def definitions(problem: Problem) -> list[Definition]:
    """The problem's lets but for the draws, and then the vocabulary that any of its text uses."""
    own = list(problem.let.values())
    words = [
        Name(part.name)
        for whole in (*(each.written for each in problem.statements), *(let.body for let in own))
        for part in parts(whole)
        if isinstance(part, Call) and not part.subscripts
        if len(part.children) > 1 or part.name in OF_ONE_NUMBER
        if part.name not in (*problem.let, *problem.sorts.functions)
    ]
    return [*(let for let in own if not let.is_draw), *used_by(words, VOCABULARY).values()]
