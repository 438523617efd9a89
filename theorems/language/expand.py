"""A written term to a kernel term: calls are expanded, kinds checked and the limits held."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from theorems.kernel.terms import CONDITIONS, FUNCTIONS, SIGNS, Term, instances, rename
from theorems.language.definitions import Definition, has_more_parts
from theorems.language.errors import (
    MAX_NESTING,
    MAX_NODES,
    TOO_LARGE,
    Place,
    nearest,
    quote,
    unknown,
)
from theorems.language.measure import Measured, combine
from theorems.language.printer import text
from theorems.language.vocabulary import VOCABULARY

KINDS = {"n": "number", "c": "condition"}
OPERANDS = FUNCTIONS | dict.fromkeys([*SIGNS, "+", "-", "*", "/", "**"], "nn")
OPERANDS |= {"neg": "n", "not": "c", "if": "cnn"}
OTHER_SPELLINGS = {"ln": "log", "sgn": "sign", "mean": "E", "P": "E(ind(...))", "Pr": "E(ind(...))"}
OUTSIDE = "#"  # Marks an instance that an argument brought into a let's own E.


@dataclass(frozen=True)
class Alias:
    """A bare name passed to a let, whose body may use it as a number, instance or function."""

    name: str
    place: Place
    averaged_by: str = ""


@dataclass(frozen=True)
class Scope:
    definitions: Mapping[str, Definition]
    arguments: Mapping[str, Measured | Alias] = field(default_factory=dict)
    let: str = ""
    caller: Place | None = None  # Where errors inside the vocabulary are reported.


class Expander:
    """Expands the statements of one claim, in which a name plays one role throughout."""

    def __init__(self, definitions: Mapping[str, Definition]) -> None:
        self.top = Scope(definitions)
        self.roles: dict[str, tuple[str, Place]] = {}
        self.notes: list[str] = []
        self.visited = self.size = self.averaged = 0

    def expand(self, written: Term, kind: str | None = None) -> Term:
        if has_more_parts(written, MAX_NODES):  # A chain uses its middle terms twice.
            raise _place(written, self.top).error(TOO_LARGE)
        result = self._expand(written, self.top, 0)
        self.size += result.size
        if self.size > MAX_NODES:
            raise _place(written, self.top).error(TOO_LARGE)
        if kind:
            _require_kind(result, kind, written, self.top)
        return result.term

    def _expand(self, written: Term, scope: Scope, depth: int) -> Measured:
        op, place = str(written[0]), _place(written, scope)
        self.visited += 1
        if self.visited > MAX_NODES:
            raise place.error(TOO_LARGE)
        if depth > 2 * MAX_NESTING:
            raise place.error(f"with its lets, nesting is over the limit of {MAX_NESTING}")
        if op == "num":
            return Measured((op, *written[1:]), value=Fraction(*written[1:]))
        if op == "const":
            return self._name(written[1], place, scope, depth)
        if op == "call":
            return self._call(written, scope, depth)
        return self._operation(op, written[1:], place, scope, depth)

    def _name(self, name: str, place: Place, scope: Scope, depth: int) -> Measured:
        bound = scope.arguments.get(name)
        if isinstance(bound, Measured):
            return bound
        if bound:
            name, place, scope = bound.name, bound.place, self.top
        if definition := scope.definitions.get(name):
            if definition.parameters:
                raise place.error(f"{name} needs its arguments; write {text(definition.head)}")
            return self._expand(definition.body, Scope(scope.definitions), depth + 1)
        self._plays(name, "a number", place)
        return Measured(("const", name))

    def _operation(
        self, op: str, written: Sequence[Term], place: Place, scope: Scope, depth: int
    ) -> Measured:
        parts = [self._expand(operand, scope, depth + 1) for operand in written]
        between_conditions = op == "if" and parts[1].term[0] in CONDITIONS
        kinds = OPERANDS.get(op, "c")
        if between_conditions or op in ("and", "or", "min", "max"):
            kinds = kinds[0] * len(parts)
        for part, kind, source in zip(parts, kinds, written, strict=True):
            _require_kind(part, kind, source, scope)
        if between_conditions:
            then = combine("implies", parts[:2], place)
            otherwise = combine("or", parts[::2], place)
            return combine("and", [then, otherwise], place)
        while op in ("min", "max") and len(parts) > 2:
            pairs = (parts[i : i + 2] for i in range(0, len(parts), 2))
            parts = [combine(op, pair, place) if len(pair) == 2 else pair[0] for pair in pairs]
        return combine(op, parts, place)

    def _call(self, written: Term, scope: Scope, depth: int) -> Measured:
        _, name, positional, named = written
        place, home = _place(written, scope), scope.definitions
        bound = scope.arguments.get(name)
        if isinstance(bound, Alias):
            name, home = bound.name, self.top.definitions
        definition = home.get(name)
        if definition and definition.parameters and not isinstance(bound, Measured):
            return self._let(definition, home, written, scope, depth)
        if name in FUNCTIONS:
            arity = len(FUNCTIONS[name])
            many = name in ("min", "max")
            if named or (len(positional) < arity if many else len(positional) != arity):
                wanted = f"{arity} or more" if many else arity
                raise place.error(f"{name} takes {wanted} argument(s), none by keyword")
            if name == "E":
                return self._average(positional[0], place, scope, depth)
            return self._operation(name, positional, place, scope, depth)
        if name in VOCABULARY and len(positional) + len(named) > 1:
            return self._let(VOCABULARY[name], VOCABULARY, written, scope, depth)
        if definition or isinstance(bound, Measured):
            raise place.error(f"{name} takes no arguments; write {name}*(...) for a product")
        argument = self._argument(positional[0], scope, depth) if len(positional) == 1 else None
        if named or not isinstance(argument, Alias):
            raise place.error(self._not_a_function(name, positional))
        if argument.averaged_by:
            raise place.error(
                f"let {argument.averaged_by!r} puts its instance parameter inside an E, which "
                "would average over it; give the average a let of its own, without the parameter"
            )
        self._plays(name, "a function", place)
        self._plays(argument.name, "an instance", argument.place, applied=name)
        return Measured(("app", name, argument.name))

    def _not_a_function(self, name: str, positional: Sequence[Term]) -> str:
        known = [*FUNCTIONS, *VOCABULARY, *self.top.definitions]
        guess = OTHER_SPELLINGS.get(name) or nearest(name, known, cutoff=0.7)
        if name in VOCABULARY:
            return f"write {text(VOCABULARY[name].head)}, or {name}*(...) for a product"
        if len(positional) != 1:
            return unknown("function", name, known) + " A function of the instance takes one name"
        product = f"{name}*({text(positional[0])[:40]})"
        return (
            f"unknown function {quote(name)}; {f'did you mean {guess!r}? Or ' if guess else ''}"
            f"write {product} for a product, {name}(x) for a function of the instance, or a let"
        )

    def _argument(self, written: Term, scope: Scope, depth: int) -> Measured | Alias:
        if written[0] == "const":
            if (name := written[1]) in scope.arguments:
                return scope.arguments[name]
            if name not in scope.definitions or scope.definitions[name].parameters:
                return Alias(name, _place(written, scope))
        return self._expand(written, scope, depth + 1)

    def _let(
        self,
        definition: Definition,
        home: Mapping[str, Definition],
        call: Term,
        scope: Scope,
        depth: int,
    ) -> Measured:
        place = _place(call, scope)
        by_position = [p for p in definition.parameters if p not in definition.by_keyword]
        passed = [*zip(by_position, call[2], strict=False), *call[3]]
        complete = sorted(name for name, _ in passed) == sorted(definition.parameters)
        if len(call[2]) > len(by_position) or not complete:
            raise place.error(f"the arguments do not fit; write {text(definition.head)}")
        arguments = {name: self._argument(written, scope, depth) for name, written in passed}
        inner = Scope(home, arguments, definition.name, place if home is VOCABULARY else None)
        return self._expand(definition.body, inner, depth + 1)

    def _average(self, written: Term, place: Place, scope: Scope, depth: int) -> Measured:
        arguments = {name: self._kept_apart(a, scope.let) for name, a in scope.arguments.items()}
        inner = replace(scope, arguments=arguments)
        inside = self._expand(written, inner, depth + 1)
        _require_kind(inside, "n", written, inner)
        self.averaged += inside.size  # It is walked in full, though its parts may be shared.
        if self.averaged > MAX_NODES:
            raise place.error(TOO_LARGE)
        names = instances(inside.term)
        if not names:
            raise place.error("E has no instance to average over; write eta(x) in place of eta")
        if len({name.rstrip(OUTSIDE) for name in names}) < len(names):
            self.notes.append(
                f"the E in let {scope.let!r} draws its own instance independently of the one in "
                "its argument; to share the instance, pass the function's name, as in risk(eta)"
            )
        # One spelling for the bound instances makes equal averages the same term.
        canonical = {name: f"x{i}" if i > 1 else "x" for i, name in enumerate(names, 1)}
        return combine("E", [inside._replace(term=rename(inside.term, canonical))], place)

    def _kept_apart(self, argument: Measured | Alias, let: str) -> Measured | Alias:
        if isinstance(argument, Alias):
            return replace(argument, averaged_by=let)
        self.visited += argument.size // 4
        marked = {name: name + OUTSIDE for name in instances(argument.term)}
        return argument._replace(term=rename(argument.term, marked))

    def _plays(self, name: str, role: str, place: Place, applied: str = "") -> None:
        first_role, first_place = self.roles.setdefault(name, (role, place))
        if role != first_role:
            guess = OTHER_SPELLINGS.get(applied) or nearest(applied, FUNCTIONS, cutoff=0.7)
            remedy = f"did you mean {guess!r} for {applied!r}?" if guess else "rename one of them"
            if applied and not guess:
                remedy += f", or write {applied}*{name} for a product"
            raise place.error(f"{name} is {role} here but {first_role} at {first_place}; {remedy}")


def _place(written: Term, scope: Scope) -> Place:
    return scope.caller or getattr(written[0], "place", None) or Place("the claim")


def _require_kind(part: Measured, kind: str, written: Term, scope: Scope) -> None:
    found = "c" if part.term[0] in CONDITIONS else "n"
    if found != kind:
        remedy = "write ind(...) for its 1 or 0" if kind == "n" else "compare it, as in a > 0"
        problem = f"a {KINDS[found]} stands where a {KINDS[kind]} belongs; {remedy}"
        raise _place(written, scope).error(problem)
