"""Finds a claim's lets, draws and loops again in a term, at other samples, members and classes."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from theorems.kernel.binding import body_at, free_variables, instance, is_free_in, with_values
from theorems.kernel.names import names_in
from theorems.kernel.terms import Binder, Member, Sort, Term, Unknown, Variable, is_in_range
from theorems.language.claim import Problem
from theorems.language.printer import binder_over, class_name, instance_names, text
from theorems.language.shapes import is_over_classes
from theorems.language.syntax import Call, Loop, Name, Reduction, Syntax
from theorems.report.written import Found, found_in, meaning, spelling, substituted, with_name

Write = Callable[[Term], Syntax]


class Patterns:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        draws = [each.head for each in problem.draw.values()]
        stated = (each.written for each in problem.statements if not each.of_draw)
        found = list(found_in(problem, [*stated, *draws]))
        self._by_head: dict[object, dict[Term, Syntax]] = {}
        for written, term, _ in (*filter(None, map(_in_general, found)), *found):
            is_a_let = not isinstance(written, Reduction) and written.name in problem.let
            if term.operands and (is_a_let or not isinstance(term, Unknown | Member)):
                same = self._by_head.setdefault(_head(term), {})
                same[term] = min(same.get(term, written), written, key=lambda e: len(text(e)))

    def written(self, term: Term, write: Write) -> Syntax | None:
        """The shortest formula of the claim that can be made to say this. ``write`` does a part."""
        if term.reach or not (patterns := self._by_head.get(_head(term))):
            return None
        fitting = list(self._candidates(patterns, term, write))
        if not fitting:
            return None
        problem = self._problem
        for variable in free_variables(term):
            problem = with_name(problem, text(write(variable)), variable)
        # Plain substitution can capture a name, which expansion never does.
        in_order = sorted(fitting, key=lambda each: len(text(each)))
        return next((each for each in in_order if meaning(problem, each) == term), None)

    @staticmethod
    def _candidates(patterns: dict[Term, Syntax], term: Term, write: Write) -> Iterator[Syntax]:
        for pattern, written in patterns.items():
            values: dict[Variable, Term] = {}
            if _matches(pattern, term, values):
                yield substituted(written, {spelling(k): write(v) for k, v in values.items()})


def _in_general(found: Found) -> Found | None:
    """A let at any classes and instances, such as ``R[k]`` for ``R[best(S)]``."""
    call, _, problem = found
    if not (isinstance(call, Call) and call.name in problem.let):
        return None
    inner, opened = problem, list[Syntax]()
    for number, argument in enumerate((*call.subscripts, *call.arguments)):
        term = None if isinstance(argument, Name) else meaning(problem, argument)
        if term and term.sort in (Sort.CLASS, Sort.INSTANCE):
            argument = Name(f"?{number}")
            inner = with_name(inner, argument.name, Variable(argument.name, term.sort, term.count))
        opened.append(argument)
    split = len(call.subscripts)
    general = replace(call, subscripts=tuple(opened[:split]), arguments=tuple(opened[split:]))
    term = meaning(inner, general) if general != call else None
    return Found(general, term, inner) if term else None


def _head(term: Term) -> object:
    """What two terms share if they differ only in their operands."""
    if not term.operands:
        return term
    return (
        type(term),
        term.op,
        getattr(term, "name", ""),
        len(term.operands),
        term.count,
        term.binds,
    )


def _matches(pattern: Term, term: Term, values: dict[Variable, Term]) -> bool:
    """Adds the ``values`` of the pattern's free classes, samples and instances."""
    if isinstance(pattern, Variable) and pattern.sort is not Sort.NUMBER:
        fits = is_in_range(term, pattern.sort, pattern.count)
        return fits and values.setdefault(pattern, term) == term
    if not (pattern.instances or pattern.classes) or _head(pattern) != _head(term):
        return pattern == term
    return all(_matches(a, b, values) for a, b in zip(pattern.operands, term.operands, strict=True))


def as_a_paper_would(term: Term, taken: set[str], write: Write) -> Syntax | None:
    """With ``P``, ``for x in S`` and ``mean``, which the kernel has no words for."""
    if isinstance(term, Binder) and (term.reduction, term.body.op) == ("E", "ind"):
        average = binder_over(term, taken, lambda body: write(body.operands[0]))
        return replace(average, name="P") if isinstance(average, Call | Reduction) else None
    if is_over_classes(term):
        return _over_members(term, taken, write)
    if term.op == "/" and (total := term.operands[0]).op == "sum over":
        summed = write(total) if total.count == term.operands[1] else None
        if isinstance(summed, Reduction) and summed.name == "sum" and len(summed.loops) == 1:
            return None if summed.loops[0].conditions else replace(summed, name="mean")
    return None


def _over_members(loop: Binder, taken: set[str], write: Write) -> Syntax | None:
    """If its class serves only as a position in one sample."""
    in_use = {*taken, *names_in([loop])}
    position = Variable(class_name(in_use), Sort.CLASS, loop.count)
    member = instance(*instance_names(1, in_use))
    body = body_at(loop, position)
    for sample in (each for each in loop.classes if each.sort is Sort.SAMPLE):
        if sample.count == loop.count:
            inside = with_values(body, {Member(sample, position): member})
            if inside != body and not is_free_in(position, inside):
                over = Loop(Name(member.name), None, sample=Name(text(write(sample))))
                return Reduction(loop.reduction, write(inside), (over,))
    return None
