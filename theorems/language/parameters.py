"""The slips in a let's parameters: one that is not used, and one that an inner let cannot see."""

from collections.abc import Mapping

from theorems.kernel.terms import Sort
from theorems.language.definitions import Definition
from theorems.language.errors import Place
from theorems.language.instances import Instances
from theorems.language.scope import Argument, Passed, Scope
from theorems.language.slips import (
    PLAIN_INSTANCES,
    Kind,
    Slip,
    is_idle_on_purpose,
    is_spelt_as_an_instance,
)
from theorems.language.sorts import Sorts


class Parameters:
    def __init__(self, sorts: Sorts, instances: Instances, slips: list[Slip]) -> None:
        self._sorts, self._instances, self._slips = sorts, instances, slips

    def look_for_idle(self, let: Definition, arguments: Mapping[str, Argument]) -> None:
        """``rho(x) = r`` is surely meant, unlike ``eta(x0) = 1`` or ``risk(f) = E(s(x))``."""
        is_general = not {*PLAIN_INSTANCES, *self._sorts.instances}.isdisjoint(let.parameters)
        for name in let.idle_parameters:
            passed = arguments.get(name)
            if passed is None or is_idle_on_purpose(name):
                continue
            if is_spelt_as_an_instance(name) or name in self._sorts.instances:
                if is_general:
                    continue
                meant = f'for one instance, write a hypothesis and fix = ["{name}"]'
            elif isinstance(passed, Passed):
                if self._instances.is_one(passed) or passed.name in self._sorts.counts:
                    continue
                meant = f"use {name} in it"
            elif passed.term.sort in (Sort.CLASS, Sort.INSTANCE):
                continue
            else:
                meant = f"use {name} in it"
            problem = (
                f"{let.name} has the same value whatever {name} is; {meant}, or else call the "
                f"parameter _{name}"
            )
            place = let.left.defined.place
            self._slips.append(Slip(Kind.IDLE_PARAMETER, place, problem, (name,), let.name))

    def look_for_hidden(self, name: str, scope: Scope, place: Place) -> None:
        """A let does not see the parameters of the let that uses it, as a writer may think."""
        caller = scope.caller
        while caller and name not in caller.arguments:
            caller = caller.caller
        if caller is None or name in caller.loops:
            return
        argument = caller.arguments[name]
        is_the_same = isinstance(argument, Passed) and argument.name == name
        is_drawn_anew = caller.average != scope.average and self._instances.is_one(
            scope.passing(name, place)
        )
        if not (is_the_same or is_drawn_anew):
            problem = (
                f"{name} reads as the parameter of {caller.let}, which uses {scope.let}, or as the "
                f"claim's own; for the parameter, pass it on to {scope.let}, or else rename it"
            )
            self._slips.append(Slip(Kind.HIDDEN_PARAMETER, place, problem, (name,), caller.let))
