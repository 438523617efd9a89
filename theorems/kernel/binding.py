"""Free and bound variables: replacing the first, and turning one kind into the other."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from itertools import count, islice
from typing import Any

from theorems.kernel.names import counts_in, names_in
from theorems.kernel.rejection import require
from theorems.kernel.terms import (
    REDUCTIONS,
    TRUE,
    Average,
    Binder,
    BoundVariable,
    Sort,
    Term,
    Variable,
    is_in_range,
    rebuilt,
)


def instance(name: str) -> Variable:
    """The free instance of this name."""
    return Variable(name, Sort.INSTANCE)


def free_variables(term: Term) -> tuple[Variable, ...]:
    """The term's free classes and samples, and then its free instances."""
    return (*term.classes, *map(instance, term.instances))


def is_free_in(variable: Variable, term: Term) -> bool:
    """For a class, a sample or an instance."""
    if variable.sort is Sort.INSTANCE:
        return variable.name in term.instances
    return variable in term.classes


def fresh(how_many: int, taken: Collection[str]) -> list[str]:
    """The first names among y1, y2, ... that are not taken."""
    return list(islice((f"y{i}" for i in count(1) if f"y{i}" not in taken), how_many))


def fresh_class(among: Term, taken: Collection[str]) -> Variable:
    """A free class of this count, with a name that is not taken."""
    classes = (numbered_class(i, among) for i in count(1))
    return next(each for each in classes if each.name not in taken)


def fresh_sample(size: Term | None, taken: Collection[str]) -> Variable:
    """A free sample of this size, with a name such as ``S1_n`` that is not taken."""
    names = (f"S{i}_{_spelt(size)}" for i in count(1))
    return Variable(next(name for name in names if name not in taken), Sort.SAMPLE, size)


def numbered_class(number: int, among: Term) -> Variable:
    """A free class whose name tells its count, such as ``k1_K``."""
    return Variable(f"k{number}_{_spelt(among)}", Sort.CLASS, among)


def _spelt(size: Term | None) -> object:
    """A count, for use in a name."""
    return size.name if isinstance(size, Variable) else getattr(size, "value", "")


def fresh_variable(binder: Binder, taken: Collection[str] = ()) -> Variable:
    """A free variable of the kind that the binder binds. Its name is not taken, nor in the body."""
    taken = {*taken, *names_in([binder])}
    if binder.ranges_over is Sort.SAMPLE:
        return fresh_sample(binder.count, taken)
    if binder.count:
        return fresh_class(binder.count, taken)
    if binder.ranges_over is Sort.INSTANCE:
        return instance(*fresh(1, taken))
    return next(Variable(f"t{i}") for i in count(1) if f"t{i}" not in taken)


def opened(binder: Binder, taken: Collection[str] = ()) -> tuple[list[Variable], Term]:
    """Fresh variables for those that the binder binds, and its body at them."""
    if REDUCTIONS[binder.reduction].is_joint and not binder.count:
        variables = list(map(instance, fresh(binder.binds, {*taken, *binder.instances})))
    elif binder.count and binder.ranges_over is Sort.CLASS:
        variables = [fresh_class(binder.count, {*taken, *(each.name for each in binder.classes)})]
    else:
        variables = [fresh_variable(binder, taken)]
    return variables, body_at(binder, *variables)


def can_stand_for(value: Term, variable: Variable) -> bool:
    """Whether the value is a whole term, and is one of those that the variable ranges over."""
    is_a_place = variable.sort in (Sort.INSTANCE, Sort.CLASS, Sort.SAMPLE)
    return is_a_place and is_in_range(value, variable.sort, variable.count)


def substitute(term: Term, values: Mapping[Variable, Term]) -> Term:
    """Replace free instances, classes and samples, all at once."""
    for variable, value in values.items():
        require(can_stand_for(value, variable), "a class is replaced by one of another count")
    changed = {old: new for old, new in values.items() if old != new}
    names = {each.name for each in changed if each.sort is Sort.INSTANCE}
    return _substituted(term, names, set(changed), {**changed}) if changed else term


def _substituted(term: Term, names: set[str], old: set[Variable], done: dict[Any, Term]) -> Term:
    """``done`` starts with the value of each old variable. The ``names`` are their instances."""
    if names.isdisjoint(term.instances) and old.isdisjoint(term.classes):
        return term
    if (result := done.get(term)) is None:
        operands = [_substituted(operand, names, old, done) for operand in term.operands]
        result = done[term] = term.with_operands(operands)
    return result


def replace_parts(term: Term, rule: Callable[[Term, Sequence[Term], int], Term | None]) -> Term:
    """Rebuild the term from the inside out, under its binders too.

    The rule gets each node, its new operands and how many variables are bound around it. It returns
    None to keep the node.
    """

    @cache
    def visit(part: Term, depth: int) -> Term:
        operands = [visit(operand, depth + part.binds) for operand in part.operands]
        if replacement := rule(part, operands, depth):
            return replacement
        return part if tuple(operands) == part.operands else rebuilt(part, operands)

    return visit(term, 0)


def with_values(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free variables of any sort. The values may stand inside binders around the term."""

    def value_of(part: Term, _: Sequence[Term], depth: int) -> Term | None:
        return _shifted(values[part], depth) if part in values else None

    return replace_parts(term, value_of)


def applied(formula: Term, arguments: Sequence[Term]) -> Term:
    """A function's formula has no binder, and its last argument is the bound variable 0."""
    places = (BoundVariable(index, Sort.NUMBER) for index in range(len(arguments)))
    return with_values(formula, dict(zip(places, reversed(arguments), strict=True)))


def _shifted(term: Term, by: int, depth: int = 0) -> Term:
    """The term, for a place inside so many more binders."""
    if term.reach <= depth or by == 0:
        return term
    if isinstance(term, BoundVariable):
        return BoundVariable(term.index + by, term.sort, term.count)
    return term.with_operands([_shifted(each, by, depth + term.binds) for each in term.operands])


def rename(term: Term, names: Mapping[str, str]) -> Term:
    """Replace free instances by others, all at once."""
    return substitute(term, {instance(old): instance(new) for old, new in names.items()})


def _bound(variables: Sequence[Variable], body: Term) -> Term:
    """The body with these free variables as those of a binder around it."""
    are_distinct = len(set(variables)) == len(variables)
    require(body.reach == 0 and are_distinct, "these variables cannot be bound")
    position = {variable: len(variables) - 1 - i for i, variable in enumerate(variables)}
    return _Binder(position).bind(body, 0)


class _Binder:
    """Turns free variables into bound ones, each at its position from the last."""

    def __init__(self, position: Mapping[Variable, int]) -> None:
        self._position = position
        self._binds_a_number = any(variable.sort is Sort.NUMBER for variable in position)
        self._done: dict[tuple[Term, int], Term] = {}

    def bind(self, term: Term, depth: int) -> Term:
        """For a term inside so many other bound variables."""
        if not (term.instances or term.classes or self._binds_a_number):
            return term
        if isinstance(term, Variable) and term in self._position:
            return BoundVariable(depth + self._position[term], term.sort, term.count)
        if (result := self._done.get((term, depth))) is None:
            operands = [self.bind(operand, depth + term.binds) for operand in term.operands]
            result = self._done[term, depth] = term.with_operands(operands)
        return result


def body_at(binder: Binder, *values: Term) -> Term:
    """The binder's body, at whole terms that are among those that it ranges over."""
    require(binder.reach == 0, "a term is taken out of the binder around it")
    require(len(values) == binder.binds, "an average is taken at the wrong number of instances")
    for value in values:
        is_one = is_in_range(value, binder.ranges_over, binder.count)
        require(is_one or not binder.count, "a class is replaced by one of another count")
        require(is_one, "a quantifier does not range over the value that is put in")
    rebuild = rebuilt if binder.ranges_over is Sort.NUMBER else _same_node
    return _release(binder.body, 0, values, rebuild, {})


def _same_node(term: Term, operands: Sequence[Term]) -> Term:
    """Over other operands."""
    return term.with_operands(operands)


def _release(
    term: Term,
    depth: int,
    values: Sequence[Term],
    rebuild: Callable[[Term, Sequence[Term]], Term],
    done: dict[tuple[Term, int], Term],
) -> Term:
    """For a term inside so many other bound variables."""
    if term.reach <= depth:
        return term
    if isinstance(term, BoundVariable):
        return values[depth + len(values) - 1 - term.index]
    if (result := done.get((term, depth))) is None:
        operands = [
            _release(each, depth + term.binds, values, rebuild, done) for each in term.operands
        ]
        result = done[term, depth] = rebuild(term, operands)
    return result


def average_over(names: Sequence[str], body: Term) -> Average:
    """The average of the body over these of its free instances. The others stay free."""
    return Average(len(names), _bound(list(map(instance, names)), body))


def integrand(average: Binder, at: Sequence[str]) -> Term:
    """The body of the average, with these free instances for its bound ones."""
    return body_at(average, *map(instance, at))


def over(reduction: str, variable: Variable, body: Term) -> Binder:
    """The sum, or another reduction, of the body over one of its free variables."""
    is_a_count = variable.sort is Sort.NUMBER and variable in counts_in([body])
    require(not is_a_count, "a count is quantified over the reals")
    return Binder(reduction, variable.sort, variable.count, _bound([variable], body))


def exists_over(names: Collection[str], body: Term) -> Term:
    """That the average of the body over these instances exists. Their order does not matter."""
    return exists_at(list(map(instance, names)), body)


def exists_at(drawn: Collection[Variable], body: Term) -> Term:
    """The same for some instances, or for one sample."""
    used = [each for each in free_variables(body) if each in drawn]
    if not used:
        return TRUE
    return Binder("exists", used[0].sort, used[0].count, _bound(used, body), len(used))


def average_at(drawn: Sequence[Variable], body: Term) -> Binder:
    """The average of the body over some of its free instances, or over one sample."""
    if drawn and drawn[0].sort is Sort.SAMPLE:
        (sample,) = drawn
        return over("E", sample, body)
    return Average(len(drawn), _bound(drawn, body))


def quantified(reduction: str, variables: Sequence[Variable], body: Term) -> Term:
    """``all`` or ``any`` over these free numbers, instances and classes, the first outermost."""
    for variable in reversed(variables):
        body = over(reduction, variable, body)
    return body


def closed(statement: Term) -> Term:
    """That the statement holds at all its free classes and instances."""
    return quantified("all", free_variables(statement), statement)


def total(variables: Sequence[Variable], body: Term) -> Term:
    """The body summed over these classes and averaged over these instances, the first outermost."""
    for variable in reversed(variables):
        is_instance = variable.sort is Sort.INSTANCE
        body = average_over([variable.name], body) if is_instance else over("sum", variable, body)
    return body
