"""A lemma is cited by applying its theorem to the replacements. Coq does the substitution."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from theorems.coq.measurability import Measurability, measurable_function
from theorems.coq.printing import call
from theorems.coq.scope import Meaning, Proved, Scope, Script, asserted, function, intros
from theorems.coq.setting import Setting
from theorems.coq.unknowns import Symbol
from theorems.kernel.binding import closed, free_variables
from theorems.kernel.citing import cited, needed_by
from theorems.kernel.proof import Citation
from theorems.kernel.terms import ONE, Draw, Sort, Term, Unknown, Variable


class StatedLemma(NamedTuple):
    name: str
    setting: Setting


def citation_of(
    citation: Citation, lemma: StatedLemma, exists: Callable[[Term, Scope], str], scope: Scope
) -> tuple[Script, Proved]:
    """Asserts the kernel's ``cited``. ``exists`` proves each of its ``needed_by``."""
    statement, name, applied = cited(citation), scope.fresh("cited"), scope.fresh("applied")
    inner, names = scope.introducing(free_variables(statement))
    whole = call(lemma.name, *_Arguments(citation, lemma.setting, inner).all())
    script = intros(names)
    script.append(f"pose proof {whole} as {applied}.")
    for need in needed_by(citation):
        proof = scope.fresh("exists")
        script.append(f"assert ({proof} : {inner(need)}) by exact {exists(need, inner)}.")
        script.append(f"specialize ({applied} ltac:(fit {proof})).")
    script.append(f"fit {applied}.")
    return asserted(name, scope(closed(statement)), script), Proved(statement, name)


class _Arguments:
    """For the lemma's variables, and for what it assumes of them."""

    def __init__(self, citation: Citation, setting: Setting, scope: Scope) -> None:
        self._replacements, self._setting, self._scope = citation.replacements, setting, scope
        self._size = citation.size and self._recounted(citation.size)

    def all(self) -> list[str]:
        setting, scope = self._setting, self._scope
        space, distribution, someone, finite = "X", scope.distribution, "someone", scope.finite
        if size := self._size:
            blocks = scope.is_count(size), distribution
            space, someone = call("Sample X", scope(size)), scope.some_sample(size)
            distribution = call("Blocks.of_samples", *blocks)
            finite = finite and call("Blocks.is_finite", *blocks, finite)
        return [
            scope.plain_instances if setting.draws else space,
            *map(self._value, setting.label_counts),
            *(distribution, someone),
            *map(self._value, setting.other_symbols),
            *filter(None, map(self._side_condition, setting.symbols)),
            *(f"ltac:(fit {each})" for each in scope.chances if setting.draws),
            *map(self._measurable, setting.measured),
            *([finite] if finite and setting.is_finite else []),
        ]

    def _value(self, symbol: Symbol) -> str:
        parameters, body = self._replacement(symbol)
        within, typed = self._taking(parameters)
        return function(typed, within(body))

    def _side_condition(self, symbol: Symbol) -> str | None:
        parameters, body = self._replacement(symbol)
        if symbol in self._setting.counts:
            return self._scope.is_count(body)
        if not symbol.count:
            return None
        within, typed = self._taking(parameters)
        return function(typed, within.is_among(body, self._recounted(symbol.count)))

    def _measurable(self, value: Unknown | Draw) -> str:
        if isinstance(value, Draw):
            return Measurability(self._scope).hypothesis(value)
        return measurable_function(*self._replacement(value), self._scope, self._size)

    def _taking(self, parameters: Sequence[Variable]) -> tuple[Scope, str]:
        """If the lemma has draws, its functions take plain instances, and ignore any labels."""
        meanings, typed = {}, []
        for each in parameters:
            name, is_plain = self._scope.fresh(each.name), each.instances and self._setting.draws
            meanings[each] = Meaning(call("Labels.like someone", name) if is_plain else name)
            kind = self._scope.plain_instances if is_plain else self._scope.type_of(each)
            typed.append(f"({name} : {kind})")
        return self._scope.meaning(meanings), " ".join(typed)

    def _recounted(self, count: Term) -> Term:
        return dict[Term, Term](self._replacements).get(count, count)

    def _replacement(self, symbol: Symbol) -> tuple[list[Variable], Term]:
        """Its parameters and its body. A name that is not replaced stands for itself."""
        if isinstance(symbol, Variable):
            return [], self._recounted(symbol)
        places = enumerate(zip(symbol.takes, symbol.operands, strict=True))
        parameters = [self._parameter(f"#{i}", *each) for i, each in places]
        itself = Unknown(symbol.name, *parameters, count=symbol.count)
        for head, body in self._replacements:
            if isinstance(head, Unknown) and _name(head) == _name(itself):
                return [each for each in head.operands if isinstance(each, Variable)], body
        return parameters, itself

    def _parameter(self, name: str, sort: Sort, operand: Term) -> Variable:
        if sort is Sort.INSTANCE and self._size:
            return Variable(name, Sort.SAMPLE, self._size)
        if sort is Sort.SAMPLE and operand.count:
            return Variable(name, sort, self._recounted(operand.count))
        return Variable(name, sort, ONE if sort is Sort.CLASS else None)


def _name(value: Unknown) -> object:
    """As the kernel tells functions apart."""
    return value.name, value.takes, value.sort
