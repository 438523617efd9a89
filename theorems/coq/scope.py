"""What Coq's context holds at one place in a proof.

A *proof* in this package is a term of Coq that needs no brackets. A *tactic* is one without its
full stop, and a *script* is a list of whole lines.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple, Self, TypeVar

from theorems.coq.printing import CALL, Bound, Printer, Text, call, numeral
from theorems.kernel.binding import free_variables, opened
from theorems.kernel.terms import Binder, Draw, Number, Sort, Term, Unknown, Variable

Script = list[str]
Key = TypeVar("Key", bound=Variable | str)


class NotExported(Exception):
    """The proof takes a step that cannot be written in Coq. The message says which."""


class Meaning(NamedTuple):
    """A free name in Coq. For a count, a class or a classifier, a proof that it is one."""

    text: str
    proof: str = ""
    is_declared: bool = False  # Whether the theorem speaks of it, and so may assume more of it.


def key_of(term: Variable | Unknown) -> Variable | str:
    """A function goes by its name, and so does an entry that is written out, such as ``T[0,1]``.

    To Coq, samples of other sizes are of other types, and a function of them is another.
    """
    if isinstance(term, Variable) and "[" not in term.name:
        return term
    sizes = (f" of {each.count}" for each in term.operands if each.sort is Sort.SAMPLE)
    return term.name.partition("[")[0] + "".join(sizes)


def key_of_values(value: Unknown | Draw) -> str:
    """What those of one function, or of one draw, have in common."""
    return f"draw {value.name}" if isinstance(value, Draw) else str(key_of(value))


def subscripts_in(term: Variable | Unknown) -> list[str]:
    """Those that writing out has made a part of its name."""
    return re.findall(r"[\[,](\d+)", term.name)


@dataclass(frozen=True, eq=False)
class Scope(Printer):
    """Prints terms. A name that was never brought in is arbitrary, so it gets a default value."""

    meanings: Mapping[Variable | str, Meaning] = field(default_factory=dict)
    distribution: str = "P"
    finite: str | None = None  # A proof that the distribution is.
    # The hypotheses of measurability that have been asked for, by their ``key_of_values``.
    measurable: dict[str, str] = field(default_factory=dict)
    draws: Sequence[Draw] = ()
    chances: Sequence[str] = ()  # For each of those, a proof that it ``has_chances``.
    numbers: Iterator[int] = field(default_factory=count)

    def fresh(self, hint: str) -> str:
        """No name of the library has a prime before a digit."""
        return f"{re.sub('^[^A-Za-z]+|[^A-Za-z0-9_]', '', hint) or 'v'}'{next(self.numbers)}"

    def meaning(self, more: Mapping[Key, Meaning]) -> Self:
        return replace(self, meanings=dict([*self.meanings.items(), *more.items()]))

    def name_of(self, term: Variable | Unknown) -> str:
        return self.meanings[key_of(term)].text

    def text(self, term: Term, bound: Bound) -> Text:
        if isinstance(term, Variable) and term in self.meanings:
            return Text(self.meanings[term].text)
        if isinstance(term, Variable | Unknown):
            if key_of(term) not in self.meanings:
                if term.sort is Sort.SAMPLE:
                    return Text(self.some_sample(term.count))
                return Text("someone" if term.sort is Sort.INSTANCE else "0")
            if subscripts := subscripts_in(term):
                rest = (self.text(each, bound).within(0) for each in term.operands)
                return Text(" ".join([self.name_of(term), *subscripts, *rest]), CALL)
        return super().text(term, bound)

    def some_sample(self, size: Term | None) -> str:
        assert size
        return call("first", self(size), "(fun _ => someone)")

    def is_count(self, size: Term | None) -> str:
        """A proof of ``is_count size``."""
        if isinstance(size, Number):
            return call("fixed_count", str(size.value))
        assert isinstance(size, Variable)
        return self.meanings[size].proof

    def is_among(self, chosen: Term, size: Term | None) -> str:
        """A proof of ``In chosen (range size)``."""
        if isinstance(chosen, Number) and isinstance(size, Number):
            return call("fixed_class", numeral(chosen.value).text, str(size.value), "eq_refl")
        if isinstance(chosen, Draw):
            return call("label_in_range _ _", self(chosen.at), str(self.label_of(chosen)))
        assert isinstance(chosen, Variable | Unknown)
        if key_of(chosen) not in self.meanings:
            return call("first_class", self.is_count(size))
        arguments = self.arguments_of(chosen, ()) if isinstance(chosen, Unknown) else ()
        return call(self.meanings[key_of(chosen)].proof, *arguments)

    def introducing(self, variables: Iterable[Variable]) -> tuple[Self, list[str]]:
        """The scope inside ``forall`` over these variables, and the names for ``intros``."""
        new: dict[Variable | str, Meaning] = {
            each: Meaning(self.fresh(each.name), self.fresh("among") if _is_a_class(each) else "")
            for each in variables
        }
        return self.meaning(new), [name for each in new.values() for name in each[:2] if name]

    def taking(self, variables: Sequence[Variable]) -> tuple[Self, str]:
        """The same with the typed parameters of a ``fun``, or nothing if there are no variables."""
        inner, _ = self.introducing(variables)
        parameters = []
        for each in variables:
            name, among, _ = inner.meanings[each]
            parameters.append(f"({name} : {self.type_of(each)})")
            if among and each.count:
                parameters.append(f"({among} : In {name} (range {self(each.count)}))")
        return inner, " ".join(parameters)

    def entering(self, binder: Binder) -> tuple[Self, str, list[Variable], Term]:
        """As ``taking``, for new variables of the binder. Then those, and its body at them."""
        taken = {each if isinstance(each, str) else each.name for each in self.meanings}
        variables, body = opened(binder, taken)
        return *self.taking(variables), variables, body

    def at(self, proof: str, variables: Sequence[Variable], values: Sequence[Term] = ()) -> str:
        """Applies a proof of ``forall`` these variables to themselves, or else to the values."""
        arguments = []
        for variable, value in zip(variables, values or variables, strict=True):
            arguments.append(self(value))
            if _is_a_class(variable):
                arguments.append(self.is_among(value, variable.count))
        return call(proof, *arguments)


def _is_a_class(variable: Variable) -> bool:
    """A sample has a count too, which its type takes care of."""
    return variable.sort is Sort.CLASS


class Proved(NamedTuple):
    """A statement, and a proof that it holds at all its free classes and instances."""

    statement: Term
    proof: str

    def here(self, scope: Scope) -> str:
        """A proof of the statement, for what its free variables mean in the scope."""
        return scope.at(self.proof, free_variables(self.statement))


def function(parameters: str, body: str) -> str:
    return f"(fun {parameters} => {body})" if parameters else body


def by(tactic: str, statement: str) -> str:
    """A proof of the statement."""
    return f"(ltac:({tactic}) : {statement})"


def intros(names: Sequence[str]) -> Script:
    return [f"intros {' '.join(names)}."] if names else []


def asserted(name: str, statement: str, script: Script) -> Script:
    """Adds the statement to the context."""
    return [f"assert ({name} : {statement}). {{", *(f"  {line}" for line in script), "}"]


def conjunction(proofs: Sequence[str]) -> str:
    """A proof of the ``and`` of what these prove."""
    *earlier, whole = proofs or ["I"]
    for proof in reversed(earlier):
        whole = call("conj", proof, whole)
    return whole


def conjunct(proof: str, position: int, how_many: int) -> str:
    """A proof of one operand of an ``and``."""
    for _ in range(position):
        proof = call("proj2", proof)
    return proof if position == how_many - 1 else call("proj1", proof)
