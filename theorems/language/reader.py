"""Reads all the formulas of one claim, whether they are text, SymPy or plain numbers."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from theorems.kernel.terms import Sort, Term
from theorems.language.chances import guards, require_placed_draws
from theorems.language.decimals import exactly, from_float
from theorems.language.declarations import declared, is_from_sympy, listed
from theorems.language.definitions import (
    Definition,
    Head,
    as_head,
    read_head,
    refuse_cycles,
    used_by,
)
from theorems.language.elaborate import Elaborator
from theorems.language.errors import MAX_NODES, TOO_LARGE, ClaimError, Place, quote, unknown
from theorems.language.learning import learn_sorts
from theorems.language.names import refuse_merged_symbols
from theorems.language.parser import BUILT_IN, Parsed, parse, parse_with_slips
from theorems.language.printer import as_written, text
from theorems.language.scope import Role
from theorems.language.slips import Slip
from theorems.language.sorts import Sorts
from theorems.language.statement_rules import Placed, derivatives, slips_in
from theorems.language.syntax import Call, Name, Operator, Syntax, has_more_parts, parts
from theorems.language.written_rules import slips_in_writing

if TYPE_CHECKING:
    from theorems.language.from_sympy import Converter

Formula = Any  # Text in the claim language, or a SymPy expression.
Formulas = Formula | Iterable[Formula] | Mapping[str, Formula]
Names = Any  # One name or several, as text or as SymPy's functions.
EXAMPLES = {"let": {"k": "1 - 2*rho"}, "draw": {"y(x)": "1 if chance(eta(x)) else -1"}}


@dataclass(frozen=True)
class Statement:
    """A hypothesis, step or conclusion. Unless it was given a name, its text is its name."""

    name: str
    written: Syntax
    term: Term
    named: bool = False
    of_draw: str = ""  # For a hypothesis that the reader adds: the draw whose chances it guards.

    def __str__(self) -> str:
        return text(self.written)


class Draft(NamedTuple):
    """A statement whose names have no meaning yet."""

    name: str  # For SymPy's, none until the tree is known to be small enough to print.
    written: Syntax
    sort: Sort = Sort.CONDITION
    named: bool = False


class Read(NamedTuple):
    shared: dict[str, Any]  # The attributes that every problem has.
    others: tuple[Statement, ...]
    slips: list[Slip]


class Reader:
    """Takes the lets first, then each statement, and last ``finish``."""

    def __init__(
        self,
        let: Mapping[str, Any] | None,
        functions: Names = (),
        instances: Names = (),
        fix: Names = (),
        draw: Mapping[str, Any] | None = None,
    ) -> None:
        functions, fix = listed(functions), listed(fix)
        self._declared = [declared(each) for each in functions]
        self.functions = frozenset(each.name for each in self._declared)
        self.declared = Sorts(
            functions=self.functions,
            instances=frozenset(declared(each, "instances").name for each in listed(instances)),
            fix=frozenset(declared(each, "fix").name for each in fix),
        )
        tables = {"let": _table(let, "let"), "draw": _table(draw, "draw")}
        self._converter: Converter | None = None
        for function in filter(is_from_sympy, functions):
            self._from_sympy().declare(function)
        for symbol in filter(is_from_sympy, fix):  # Its sign counts even if every formula is text.
            self._from_sympy().convert(symbol, "fix")
        self._slips: list[Slip] = []
        entries = [
            (key, spelt, body.left if isinstance(body, Definition) else read_head(spelt, key), body)
            for key, table in tables.items()
            for spelt, body in table.items()
        ]
        self._callable = {h.defined.name: h.subscripts for *_, h, _ in entries if h.parameters}
        self.definitions: dict[str, Definition] = {}
        for key, spelt, head, body in entries:
            name = head.defined.name
            if name in self.definitions:
                refuse_merged_symbols([self.definitions[name].left.defined, head.defined])
                raise ClaimError(f"{key}: {name!r} is defined twice; keep one")
            definition = self.definition(head, body, Place(f"{key} {quote(spelt)}"))
            self.definitions[name] = (
                replace(definition, is_draw=True) if key == "draw" else definition
            )
        refuse_cycles(self.definitions)

    def definition(self, head: Head, body: Formula, place: Place) -> Definition:
        if isinstance(body, Definition):
            return body
        if isinstance(body, int | Fraction | Decimal) and not isinstance(body, bool):
            return Definition(head, exactly(body, place))
        if isinstance(body, float):
            return Definition(head, from_float(body, place))
        parsed = self._parsed(body, place.statement, [each.name for each in head.parameters])
        definition = Definition(head, parsed.tree, slips=parsed.slips)
        if self._converter and not isinstance(body, str):
            self._converter.assumptions.refuse_on_parameters(definition, Place(place.statement))
        return definition

    def _parsed(self, formula: Formula, where: str, parameters: Collection[str] = ()) -> Parsed:
        if isinstance(formula, str):
            return parse_with_slips(formula, where)
        if not is_from_sympy(formula):
            remedy = "; with SymPy, write Eq(a, b) for a == b" if isinstance(formula, bool) else ""
            raise TypeError(f"{where} must be text or SymPy, got {quote(formula)}{remedy}")
        return self._from_sympy().convert(
            formula, where, self._callable | dict.fromkeys(parameters)
        )

    def _from_sympy(self) -> "Converter":
        from theorems.language.from_sympy import Converter

        self._converter = self._converter or Converter(self.functions, self.declared.instances)
        return self._converter

    def replacement(
        self, head: Formula, body: Formula, place: Place, its_functions: frozenset[str]
    ) -> Definition:
        """What stands for a name of a lemma. It is read after ``finish``, and assumes nothing."""
        if isinstance(head, str):
            left = parse(head, place.statement)
        else:  # Its signs are the lemma's hypotheses.
            from theorems.language.from_sympy import Converter

            left = Converter(its_functions).convert(head, place.statement).tree
        signed = self._converter.assumptions.signed_names if self._converter else set()
        definition = self.definition(as_head(left, place.statement), body, place)
        if self._converter and (new := self._converter.assumptions.signed_names - signed):
            raise place.error(
                f"{min(new)} has a declared sign only here, where it cannot become a hypothesis; "
                "use the claim's own symbol"
            )
        return definition

    def statement(
        self, formula: Formula, where: str, name: str = "", sort: Sort = Sort.CONDITION
    ) -> Draft:
        tree, slips = self._parsed(formula, where)
        self._slips += slips
        is_text = isinstance(formula, str)
        if where == "show" and not is_text and tree in (Operator("and"), Operator("or")):
            raise ClaimError(
                f"show: SymPy has already reduced it to {formula}; pass evaluate=False, or use text"
            )
        spelt = " ".join(formula.split()) if is_text else ""
        return Draft(name or spelt, tree, sort, named=bool(name))

    def statements(self, formulas: Formulas, key: str) -> tuple[Draft, ...]:
        """One formula, a list of them, or a table of named ones."""
        if formulas is None:
            return ()
        if isinstance(formulas, Mapping):
            named = formulas.items()
            return tuple(self.statement(f, f"{key} {quote(name)}", str(name)) for name, f in named)
        if isinstance(formulas, str | bytes) or not isinstance(formulas, Iterable):
            return (self.statement(formulas, key),)
        return tuple(self.statement(f, f"{key} {i}") for i, f in enumerate(formulas, 1))

    def sorts(self, given: Sequence[Draft], others: Sequence[Draft]) -> Sorts:
        trees = [(draft.written, draft.sort) for draft in others]
        return learn_sorts(self.definitions, [each.written for each in given], trees, self.declared)

    def finish(self, given: Sequence[Draft], others: Sequence[Draft]) -> Read:
        """All the statements, now that the sorts of their names can be told. The aim is last."""
        sorts = self.sorts(given, others)
        if self._converter:
            self._converter.assumptions.require_whole_numbers(sorts)
            self._converter.refuse_escapes(self.definitions, sorts)
        elaborator = Elaborator(self.definitions, sorts)

        def elaborated(drafts: Sequence[Draft]) -> tuple[Statement, ...]:
            terms = [elaborator.term(draft.written, draft.sort) for draft in drafts]
            return tuple(
                Statement(name or text(written), written, term, named)
                for (name, written, _, named), term in zip(drafts, terms, strict=True)
            )

        hypotheses, rest = elaborated(given), elaborated(others)
        assumed: Sequence[Syntax] = ()
        if self._converter:
            takes = elaborator.functions.takes
            assumed = self._converter.assumptions.hypotheses(takes, self.definitions, sorts)
        signed = [Draft(text(sign), sign) for sign in assumed]
        signs = elaborated(signed)
        trees = [draft.written for draft in (*given, *signed, *others)]
        lets = used_by(trees, self.definitions)
        for let in lets.values():  # One that is passed and never called has not been measured.
            if has_more_parts(let.body, MAX_NODES):
                raise let.body.place.error(TOO_LARGE)
        called = [each for each in self._declared if each.name in elaborator.functions.takes]
        _refuse_merged_symbols([*called, *trees], lets)
        self._require_fixable(elaborator)
        *stated, aim = (Placed(each.term, each.written.place) for each in (*hypotheses, rest[-1]))
        of_numbers = {*self.functions, *(name for name, let in lets.items() if let.parameters)}
        slips = [
            *self._slips,
            *(slip for let in lets.values() for slip in let.slips),
            *derivatives({each.name: each.place for each in called}, of_numbers),
            *elaborator.slips,
            *(
                slip
                for tree in (*trees, *(let.body for let in lets.values()))
                for slip in slips_in_writing(tree, elaborator.averages.drawn)
            ),
            *slips_in(stated, aim, sorts),
        ]
        for statement in (*hypotheses, *rest):
            require_placed_draws(statement.term, statement.written.place)
        taken = {*lets, *(n for n, e in elaborator.roles.items() if e.role is not Role.INSTANCE)}
        lawful = (
            Statement(f"the chances of {name}", as_written(term), term, of_draw=name)
            for name, term in guards(elaborator.draws.coins, {*taken, *sorts.fix})
        )
        return Read(
            {"given": (*hypotheses, *signs, *lawful), "let": lets, "sorts": sorts}, rest, slips
        )

    def _require_fixable(self, elaborator: Elaborator) -> None:
        for name in sorted(self.declared.fix):
            if name in self.declared.instances:
                raise ClaimError(f"fix: {quote(name)} is also under instances; keep it in one")
            if name not in elaborator.roles:
                raise ClaimError(f"fix: {unknown('name', name, elaborator.roles)}")
            role = elaborator.roles[name].role
            if role not in (Role.INSTANCE, Role.CLASS, Role.CONSTANT):
                raise ClaimError(f"fix: {quote(name)} is {role}, which is always one; leave it out")


def _table(entries: Mapping[str, Any] | None, key: str) -> Mapping[str, Any]:
    entries = {} if entries is None else entries
    if not isinstance(entries, Mapping) or not all(isinstance(head, str) for head in entries):
        raise TypeError(f"{key} must be a table such as {EXAMPLES[key]}, got {quote(entries)}")
    return entries


def _refuse_merged_symbols(trees: Sequence[Syntax], lets: Mapping[str, Definition]) -> None:
    """Among the names of the whole claim, and among the parameters of each let."""
    shared = [use for tree in trees for use in _uses(tree)]
    for let in lets.values():
        uses = _uses(let.body)
        own = [use for use in uses if use.name in let.parameters]
        refuse_merged_symbols([*let.left.parameters, *own])
        shared += [let.left.defined, *(use for use in uses if use.name not in let.parameters)]
    # A built-in has one meaning in any typeface.
    built_in = BUILT_IN - {name for name, let in lets.items() if let.parameters}
    refuse_merged_symbols(
        use for use in shared if not (isinstance(use, Call) and use.name in built_in)
    )


def _uses(tree: Syntax) -> list[Name | Call]:
    return [part for part in parts(tree) if isinstance(part, Name | Call)]
