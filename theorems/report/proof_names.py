"""The names under which a derivation shows what a proof brings in."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain, count

from theorems.kernel.binding import instance, replace_parts
from theorems.kernel.terms import Sort, Term, Unknown, Variable
from theorems.language.printer import instance_names, number_name
from theorems.language.shapes import has_formula


class ProofNames:
    """For the proof of one goal. No two things get one name, and none gets one that is taken."""

    def __init__(
        self, taken: Collection[str], own_instances: Collection[str], preferred: Sequence[str]
    ) -> None:
        """``preferred`` has the names that the claim gives to instances."""
        self._own, self._preferred = own_instances, preferred
        self._variables: dict[Term, Variable] = {
            each: each for each in map(instance, own_instances)
        }
        self._slopes: dict[str, str] = {}
        self._taken = {*taken, *own_instances}

    def choose(self, chosen: Variable, wanted: str = "") -> None:
        """Name a chosen number or instance as the claim names its quantifier's, if that is free."""
        if chosen.sort is Sort.CLASS or chosen in self._variables:
            return
        if wanted and wanted not in self._taken:
            name = wanted
        elif chosen.sort is Sort.INSTANCE:
            names = [*self._preferred, *instance_names(1, self._taken)]
            name = next(each for each in names if each not in self._taken)
        else:
            name = number_name(self._taken)
        self._taken.add(name)
        self._variables[chosen] = Variable(name, chosen.sort)

    def name_slopes(self, slopes: str) -> None:
        names = chain(["slope"], (f"slope{i}" for i in count(2)))
        if slopes not in self._slopes:
            self._slopes[slopes] = next(name for name in names if name not in self._taken)
            self._taken.add(self._slopes[slopes])

    def has_shown(self, name: str) -> bool:
        return instance(name) in self._variables

    def release(self, instances: Iterable[str]) -> None:
        """The argument at these fresh instances is over, so their names are free again."""
        for name in instances:
            if name not in self._own and self.has_shown(name):
                self._taken.remove(self._variables.pop(instance(name)).name)

    def renamed(self, term: Term) -> Term:
        for name in term.instances:
            self.choose(instance(name))
        return replace_parts(term, self._new_name)

    def _new_name(self, part: Term, operands: Sequence[Term], _: int) -> Term | None:
        if has_formula(part) and part.name in self._slopes:
            return Unknown(self._slopes[part.name], *operands)
        return self._variables.get(part)
