"""The declared sign of a function or an array, as a hypothesis about all its values."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from theorems.kernel.terms import Sort
from theorems.language.printer import as_written, class_name, instance_names, number_name
from theorems.language.slips import PLAIN_INSTANCES
from theorems.language.sorts import Argument, Position, Sorts
from theorems.language.syntax import Call, Loop, Name, Operator, Reduction, Syntax, names_in


def everywhere(
    signs: Iterable[Operator], formulas: Collection[str], taken: Collection[str], sorts: Sorts
) -> Iterator[Syntax]:
    """Each sign compares a name or a call with 0. One of the ``formulas`` keeps its arguments.

    SymPy takes a positive ``f`` to be so at every instance, though it may be met only as ``f(x0)``.
    No loop gets a name that is ``taken``.
    """
    signs = list(signs)
    plain = [each for each in signs if _is_general(each.operands[0], formulas, sorts)]
    yield from plain
    done = {names_in(each)[0] for each in plain}
    for sign in signs:
        value = sign.operands[0]
        if isinstance(value, Call) and value.name not in done:
            done.add(value.name)
            yield _in_loops(sign, value, {*taken, *sorts.fix, *sorts.functions}, sorts)


def loops_over(
    function: str, takes: Iterable[Sort], taken: Collection[str], sorts: Sorts
) -> Iterator[Loop]:
    """One for each argument of a declared function."""
    numbers, others = [function], {*taken, *sorts.fix, *sorts.functions}
    for position, sort in enumerate(takes):
        if sort is Sort.NUMBER:
            numbers.append(number_name(numbers))
            yield Loop(Name(numbers[-1]), None, over_reals=True)
            continue
        count = sorts.counts.get(Argument(function, position))
        others.add(name := class_name(others) if count else instance_names(1, others)[0])
        yield Loop(Name(name), as_written(count) if count else None)


def _is_general(value: Syntax, formulas: Collection[str], sorts: Sorts) -> bool:
    """Whether a hypothesis about it plainly holds at every instance and class."""
    if not isinstance(value, Call) or value.name in formulas:
        return True
    if value.subscripts and Position(value.name, 0) not in sorts.counts:
        return True  # It stands in a let that no statement uses.
    names = [each.name for each in value.children if isinstance(each, Name)]
    if len(set(names).difference(sorts.fix)) < len(value.children):
        return False
    classes, instances = names[: len(value.subscripts)], names[len(value.subscripts) :]
    are_plain = all(len(name) == 1 and name in sorts.counts for name in classes)
    return are_plain and {*PLAIN_INSTANCES, *sorts.instances}.issuperset(instances)


def _in_loops(sign: Operator, value: Call, taken: set[str], sorts: Sorts) -> Reduction:
    loops = []
    for number in range(len(value.subscripts)):
        variable = Name(class_name(taken))
        taken.add(variable.name)
        loops.append(Loop(variable, as_written(sorts.counts[Position(value.name, number)])))
    subscripts = tuple(loop.variable for loop in loops)
    arguments = tuple(map(Name, instance_names(len(value.arguments), taken)))
    loops += [Loop(each, None) for each in arguments]
    general = replace(value, subscripts=subscripts, arguments=arguments)
    body = replace(sign, operands=(general, sign.operands[1]))
    return Reduction("all", body, tuple(loops), place=sign.place)
