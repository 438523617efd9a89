"""For each kind of slip, the edits that spell out how version 0.1.0 read it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from theorems.kernel.binding import free_variables, quantified
from theorems.kernel.terms import Sort, Term
from theorems.language.claim import Problem
from theorems.language.printer import as_written, text
from theorems.language.reader import Statement
from theorems.language.slips import Kind, Slip
from theorems.language.syntax import Call, Loop, Name, Operator, Reduction, Syntax, names_in
from theorems.report.folding import Folder
from theorems.report.written import substituted
from theorems.upgrade.tables import Editor, key_in, rename_key, respelt, transformed

Repair = Callable[[Editor], None]


def repairs(slip: Slip, problem: Problem) -> Iterator[Repair]:
    """The lightest first. The caller takes the first that keeps the meaning."""
    places = (slip.statement, slip.place)
    statement = next((each for each in problem.statements if each.written.place in places), None)
    match slip.kind:
        case Kind.SPELLING:
            yield lambda editor: editor.rewrite(slip.place, lambda tree: tree)
        case Kind.INSTANCE | Kind.NUMBER:
            key = "instances" if slip.kind is Kind.INSTANCE else "fix"
            yield lambda editor: editor.add(key, slip.names[0])
        case Kind.FOR_ALL if statement:
            yield partial(_close, statement, slip.names)
        case Kind.IDLE_LOOP | Kind.AVERAGE | Kind.IMPLICATION:
            yield lambda editor: editor.rewrite(
                slip.place, partial(transformed, rule=partial(_spelt_out, slip))
            )
        case Kind.IDLE_PARAMETER | Kind.HIDDEN_PARAMETER:
            yield partial(_rename_parameter, slip, problem)
        case Kind.STEP:
            yield partial(_assume_roles, slip)
        case Kind.ENTRY:
            yield partial(_rename_hypothesis, slip.names[0])
    if statement:
        yield partial(
            _write_out, statement, slip.names if slip.kind is Kind.FOR_ALL else (), problem
        )


def _close(statement: Statement, names: tuple[str, ...], editor: Editor) -> None:
    free = (each for each in free_variables(statement.term) if each.name in names)
    loops = tuple(Loop(Name(v.name), as_written(v.count) if v.count else None) for v in free)
    editor.rewrite(statement.written.place, lambda tree: Reduction("all", tree, loops))


def _write_out(
    statement: Statement, names: tuple[str, ...], problem: Problem, editor: Editor
) -> None:
    """The statement becomes its term, with no let."""
    term: Term = statement.term
    if term.sort is Sort.CONDITION:
        term = quantified("all", [v for v in free_variables(term) if v.name in names], term)
    editor.rewrite(statement.written.place, lambda _: as_written(term, Folder(problem).taken))


def _spelt_out(slip: Slip, part: Syntax) -> Syntax:
    if part.place.offset != slip.place.offset:
        return part
    match slip.kind, part:
        case Kind.IDLE_LOOP, Loop(Name(name)):
            return replace(part, variable=Name(f"_{name}"))
        case Kind.IMPLICATION, Reduction(_, Call("implies", (premise, conclusion))):
            return replace(part, body=Operator("or", (Operator("not", (premise,)), conclusion)))
        case Kind.AVERAGE, Call("E" | "P" as word, (inside,)):
            is_conditional = isinstance(inside, Operator) and inside.op == "|"
            body, *given = inside.children if is_conditional else [inside]
            *first, last = (Loop(Name(name), None) for name in slip.names)
            return Reduction(word, body, (*first, replace(last, conditions=tuple(given))))
    return part


def _rename_parameter(slip: Slip, problem: Problem, editor: Editor) -> None:
    (old,), let = slip.names, problem.let[slip.let]
    new = f"_{old}" if old in let.idle_parameters else old.rstrip("'") + "_own"
    trees = (
        *(each.written for each in problem.statements),
        *(d.body for d in problem.let.values()),
    )
    while new in {*let.parameters, *(name for tree in trees for name in names_in(tree))}:
        new += "2"

    def with_keyword(part: Syntax) -> Syntax:
        if not (isinstance(part, Call) and part.name == let.name):
            return part
        return replace(part, keywords=tuple((new if k == old else k, v) for k, v in part.keywords))

    renamed = partial(substituted, passed={old: Name(new)})
    table, head = editor.let(let.name)
    if old not in let.idle_parameters:
        table[head] = respelt(table[head], renamed)
    rename_key(table, head, text(renamed(let.head)))
    editor.rewrite_all(with_keyword)


def _assume_roles(slip: Slip, editor: Editor) -> None:
    """Each of these hypotheses is always true."""
    for count in slip.names:
        editor.add("given", f"sum(1 for _ in range({count})) == {count}", f"{count} is a count")
    if not slip.names:
        always = respelt(slip.place.text, lambda step: Operator("or", (Operator("and"), step)))
        editor.add("given", always, "roles")


def _rename_hypothesis(old: str, editor: Editor) -> None:
    table, new = editor.table, f"{old}_assumed"
    rename_key(table[key_in(table, "given")], old, new)
    if isinstance(proof := table.get(key := key_in(table, "proof")), str):
        cited = re.compile(
            rf"(?:(?<=by )|(?<=, )|(?<=and )|(?<=\()){re.escape(old)}(?=\s*(?:[,)]|and |#|$))", re.M
        )
        table[key] = cited.sub(lambda _: new, proof)
