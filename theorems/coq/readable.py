"""Terms as a reader sees them: in the claim's own names, with its lets as definitions."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, groupby
from operator import itemgetter

from theorems.coq.identifiers import identifier
from theorems.coq.lets import PLACEHOLDER, Let, Lets, arguments_for
from theorems.coq.printing import CALL, TYPES, Bound, Printer, Text
from theorems.coq.scope import key_of
from theorems.coq.setting import Setting
from theorems.coq.unknowns import Symbol, type_of
from theorems.kernel.binding import body_at
from theorems.kernel.names import names_in
from theorems.kernel.terms import Apply, Binder, Sort, Term, Unknown, Variable

_LETTERS = {Sort.INSTANCE: "x", Sort.SAMPLE: "SV", Sort.CLASS: "kji", Sort.NUMBER: "abt"}


class Readable(Printer):
    """``definitions`` gathers those that have been used, each after what it uses."""

    distribution = "P"

    def __init__(
        self, setting: Setting, lets: Lets, let_names: Collection[str], reserved: Collection[str]
    ) -> None:
        self._lets, self.draws, self._reserved = lets, setting.draws, reserved
        self._symbols = {_key(each): each for each in setting.symbols}
        self._names: dict[str, str] = {}
        named = [(key, each.name) for key, each in self._symbols.items()]
        for key, name in (*named, *((let.key, let.name) for let in lets.named(let_names))):
            self._names.setdefault(key, identifier(name, {*reserved, *self._names.values()}))
        self._local: dict[str, str] = {}  # The parameters of the definition at hand.
        self._in_view: Sequence[Let] = ()
        self.definitions: dict[str, tuple[str, str]] = {}  # Each is a head and a body.

    @property
    def taken(self) -> set[str]:
        return {*self._reserved, *self._names.values(), *self._local.values()}

    @property
    def instances(self) -> str:
        return "Instance" if self.draws else "X"

    @property
    def plain_instances(self) -> str:
        return "X"

    def takes_plain(self, function: Unknown) -> bool:
        """A parameter may stand for a let, which sees the labels."""
        return bool(self.draws) and _key(function) not in self._local

    def written(self, term: Term, names: Collection[str], level: int) -> str:
        """With the lets that are among these names."""
        with self.seeing(names):
            return self(term, level)

    @contextmanager
    def seeing(self, names: Collection[str], local: dict[str, str] | None = None) -> Iterator[None]:
        """Inside, it prints the lets that are among these names."""
        before = self._in_view, self._local
        self._in_view, self._local = self._lets.named(names), local or {}
        yield
        self._in_view, self._local = before

    def name_of(self, term: Variable | Unknown) -> str:
        return self._spelt(_key(term))

    def _spelt(self, name: str) -> str:
        """A bound variable has its name in Coq behind two placeholders."""
        if name.startswith(2 * PLACEHOLDER):
            return name.lstrip(PLACEHOLDER)
        return self._local.get(name) or self._names[name]

    def inside(self, binder: Binder, bound: Bound) -> tuple[Bound, Term]:
        names = self._unused([binder.ranges_over] * binder.binds, bound)
        own = (Variable(2 * PLACEHOLDER + each, binder.ranges_over, binder.count) for each in names)
        return names, body_at(binder, *own)

    def unused_names(self, sorts: Sequence[Sort]) -> Bound:
        return self._unused(sorts, ())

    def _unused(self, sorts: Sequence[Sort], bound: Bound) -> Bound:
        names: list[str] = []
        for sort in sorts:
            taken = {*self.taken, *bound, *names}
            every = (f"{c}{i if i > 1 else ''}" for i in count(1) for c in _LETTERS[sort])
            names.append(next(each for each in every if each not in taken))
        return tuple(names)

    def text(self, term: Term, bound: Bound) -> Text:
        for let in self._in_view:
            if (arguments := arguments_for(let, term, self._in_view)) is not None:
                words = (
                    self._function(each)
                    if isinstance(each, str)
                    else self.text(each, bound).within(0)
                    for each in arguments
                )
                return Text(" ".join([self._defined(let), *words]), CALL if arguments else 0)
        match term:
            case Apply("and", (Apply("<" | "<=", (_, b)) as low, Apply("<" | "<=" as op, (c, d)))):
                start = self.text(low, bound)
                if b == c and start.level == 70:  # Unless that comparison is a let.
                    return Text(f"{start.text} {op} {self.text(d, bound).within(69)}", 70)
        return super().text(term, bound)

    def _function(self, key: str) -> str:
        if let := next((each for each in self._in_view if each.key == key), None):
            return self._defined(let)
        symbol = None if key in self._local else self._symbols[key]
        return self.as_function(symbol) if isinstance(symbol, Unknown) else self._spelt(key)

    def _defined(self, let: Let) -> str:
        """Its name, once it has a definition."""
        name = self._names[let.key]
        if name not in self.definitions:
            local: dict[str, str] = {}
            # A parameter may hide a name of the claim, unless the body speaks of that.
            spoken = {each.key for each in self._lets.named(self._lets.behind(let.uses))}
            names = names_in([let.body])
            spoken |= {key for key, each in self._symbols.items() if each.name in names}
            hidden = {self._names[each] for each in spoken if each in self._names}
            for each in let.parameters:
                taken = {*self._reserved, *hidden, *local.values()}
                local[_key(each)] = identifier(each.name.lstrip(PLACEHOLDER), taken)
            with self.seeing(let.uses, local):
                body = self.text(let.body, ()).text
                typed = [(self.name_of(each), type_of(each, self)) for each in let.parameters]
            head = " ".join([name, *grouped(typed)])
            self.definitions[name] = f"Definition {head} : {TYPES[let.body.sort]} :=", f"{body}."
        return name


def _key(symbol: Symbol) -> str:
    return symbol.name if isinstance(symbol, Variable) else str(key_of(symbol))


def grouped(typed: Sequence[tuple[str, str]]) -> list[str]:
    """Names with their types, as Coq declares them. Neighbours of one type share it."""
    groups = groupby(typed, key=itemgetter(1))
    return [f"({' '.join(name for name, _ in same)} : {kind})" for kind, same in groups]
