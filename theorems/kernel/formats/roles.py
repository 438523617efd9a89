"""A certificate's claim is printed for a reader to judge, so each name must mean one thing."""

import re
from collections.abc import Mapping, Sequence
from itertools import count

from theorems.kernel.formats.formulas import instance_names, looping_over, read
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import (
    CALLED,
    Classifier,
    Entry,
    Function,
    Sort,
    Term,
    Unknown,
    Variable,
    counts_in,
    subterms,
    symbols,
    unknowns,
)

_CALL_ON_A_NAME = re.compile(r"([\w']+)\(([\w']+)\)")
_WRITTEN_BY_RELEASES = re.compile(r"x\d*")


def unambiguous(texts: Sequence[str], terms: Sequence[Term]) -> list[str]:
    """The texts of these terms, with no name in two of the roles constant, function and instance.

    Such a name is rejected, with one exception. The first release wrote x, x2, ... for an
    average's instances even where the claim had a constant x. Those are given other names.
    """
    constants, functions = symbols(terms)
    if both := set(constants) & set(functions):
        raise Rejected(f"in the claim: {min(both)!r} is both a constant and a function")
    instances = set().union(*map(instance_names, texts))
    free = {name for term in terms for name in term.instances}
    taken = {*instances, *constants, *functions}
    unused = (f"x{i}" for i in count(2) if f"x{i}" not in taken)
    renamed = {}
    for name in sorted(instances & {*constants, *functions}):
        role = "constant" if name in constants else "function"
        is_excused = _WRITTEN_BY_RELEASES.fullmatch(name) and name not in free
        require(is_excused, f"in the claim: {name!r} is both a {role} and an instance")
        renamed[name] = next(unused)
    return _respelt(texts, terms, renamed) if renamed else list(texts)


def _respelt(texts: Sequence[str], terms: Sequence[Term], renamed: Mapping[str, str]) -> list[str]:
    """The texts with some bound instances renamed. They must still read as the same terms."""

    def with_new_name(call: re.Match[str]) -> str:
        function, argument = call.groups()
        if function in CALLED or function == "E":
            return call[0]
        return f"{function}({renamed.get(argument, argument)})"

    texts = [_CALL_ON_A_NAME.sub(with_new_name, text) for text in texts]
    same = [read(text) for text in texts] == list(terms)
    apart = all(instance_names(text).isdisjoint(renamed) for text in texts)
    require(same and apart, f"in the claim: {next(iter(renamed))!r} has two meanings")
    return texts


def require_one_role(texts: Sequence[str], terms: Sequence[Term]) -> None:
    """The same with no exception, where a name may also be a class, a classifier or an array."""
    roles: dict[str, object] = {}
    for text in texts:
        roles |= dict.fromkeys(instance_names(text, unknowns(terms)), "instance")
    for name in set().union(*(looping_over("reals", text) for text in texts)):
        require(name not in roles, f"in the claim: {name!r} has two meanings")
    parts = [part for term in terms for part in subterms(term)]
    for part in (*parts, *counts_in(terms)):
        if isinstance(part, Variable | Function | Unknown | Classifier | Entry):
            shape = (type(part), part.sort, [each.sort is Sort.INSTANCE for each in part.operands])
            role = "instance" if part.sort is Sort.INSTANCE else shape
            is_its_only_role = roles.setdefault(part.name, role) == role
            require(is_its_only_role, f"in the claim: {part.name!r} has two meanings")
