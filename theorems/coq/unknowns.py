"""What a statement is about: its constants, counts and functions, and their types in Coq."""

from collections.abc import Sequence
from typing import NamedTuple

from theorems.coq.printing import TYPES, Printer
from theorems.coq.scope import Meaning, Scope, key_of
from theorems.kernel.names import free_counts
from theorems.kernel.terms import Sort, Term, Unknown, Variable

Symbol = Variable | Unknown  # A constant, or any one value of a function.


class Declared(NamedTuple):
    """Some of Coq's variables, and then what is assumed of them. Each is a name and a type."""

    variables: list[tuple[str, str]]
    hypotheses: list[tuple[str, str]]


def symbols_in(terms: Sequence[Term]) -> list[Symbol]:
    """The counts, and then the rest as they appear."""
    found: dict[Variable | str, Symbol] = {each: each for each in free_counts(terms)}
    for part in (part for term in terms for part in term.parts):
        if isinstance(part, Unknown) or (isinstance(part, Variable) and part.sort is Sort.NUMBER):
            found.setdefault(key_of(part), part)
    return list(found.values())


def type_of(symbol: Symbol, printer: Printer) -> str:
    if isinstance(symbol, Variable):
        return printer.type_of(symbol)
    takes = [
        printer.plain_instances
        if sort is Sort.INSTANCE and printer.takes_plain(symbol)
        else printer.argument_type(sort, operand)
        for sort, operand in zip(symbol.takes, symbol.operands, strict=True)
    ]
    return " -> ".join([*takes, TYPES[symbol.sort]])


def side_condition(symbol: Symbol, counts: Sequence[Term], printer: Printer) -> str | None:
    """That a count is one, or that a classifier gives classes."""
    name = printer.name_of(symbol)
    if symbol in counts:
        return f"is_count {name}"
    if not (isinstance(symbol, Unknown) and symbol.count):
        return None
    arguments = " ".join(printer.unused_names(symbol.takes))
    return f"forall {arguments}, In ({name} {arguments}) (range {printer(symbol.count)})"


def declared_as(
    symbols: Sequence[Symbol], counts: Sequence[Term], scope: Scope
) -> tuple[Scope, Declared]:
    """Gives each symbol a new name."""
    new = {
        key_of(each): Meaning(scope.fresh(each.name), scope.fresh("known"), is_declared=True)
        for each in symbols
    }
    scope, declared = scope.meaning(new), Declared([], [])
    for symbol, (name, proof, _) in zip(symbols, new.values(), strict=True):
        declared.variables.append((name, type_of(symbol, scope)))
        if condition := side_condition(symbol, counts, scope):
            declared.hypotheses.append((proof, condition))
    return scope, declared
