"""Repairs the slips of a claim file one by one, and checks that each repair keeps the meaning."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

from theorems.claims import Claim
from theorems.engine.findings import Collapse
from theorems.kernel.binding import body_at, fresh_variable, replace_parts
from theorems.kernel.terms import Apply, Sort, Term
from theorems.language.circles import with_standard_names
from theorems.language.claim import Bound, Problem
from theorems.language.declarations import listed
from theorems.language.errors import ClaimError, quote
from theorems.language.files import KEYS, Document
from theorems.language.shapes import is_loop
from theorems.language.silence import silent_names
from theorems.language.slips import Kind, Slip
from theorems.report.written import is_random
from theorems.upgrade.repairs import repairs
from theorems.upgrade.tables import (
    STATEMENTS,
    Editor,
    Table,
    cells,
    every_table,
    key_in,
    problem_tables,
    rename_everywhere,
)

# Each was any function of the instance.
NEW_WORDS = ("tanh", "ln", "log2", "softplus", "Var", "Cov")
MOST_REPAIRS = 1_000  # For one claim.
CollapseTest = Callable[[Problem], Collapse | None]


class _Lenient(Problem):
    """Keeps its slips. Read past them, a claim means what it did in version 0.1.0."""

    slips: tuple[Slip, ...] = ()

    def heed(self, slips: Sequence[Slip]) -> None:
        vars(self)["slips"] = (*self.slips, *slips)


class _LenientClaim(_Lenient, Claim):
    pass


class _LenientBound(_Lenient, Bound):
    pass


def upgraded(tables: Table, path: Path, collapse: CollapseTest) -> Table:
    """A copy of the file's tables that has no slip, and in which no hypothesis collapses."""
    root = _with_old_functions(tables, path)
    problems = _read(root, path).problems()
    slips = (slip for each in problems if not is_random(each) for slip in _slips_of(each))
    for name in {slip.names[0] for slip in slips if slip.kind is Kind.DERIVATIVE}:
        rename_everywhere(root, name, _unused(name.replace("'", "_prime"), root))
    done: list[Problem] = []
    for kind in KEYS:
        for position in range(len(_read(root, path).tables(kind))):
            done.append(_Repairer(root, path, kind, position, done).repaired(collapse))
    return root


def _read(root: Table, path: Path) -> Document:
    return Document(root, path, _LenientClaim, _LenientBound)


def _slips_of(problem: Problem) -> tuple[Slip, ...]:
    assert isinstance(problem, _Lenient)
    return problem.slips


def _unused(name: str, root: Table) -> str:
    while name in repr(root):
        name += "_"
    return name


def _with_old_functions(tables: Table, path: Path) -> Table:
    """``tanh(v)`` was a function of an instance. It stays in a file that was not valid."""
    root, every = deepcopy(tables), every_table(tables)
    if any(key_in(table, key) in table for table in every for key in ("instances", "fix", "draw")):
        return root
    formulas = "\n".join(holder[at] for t in every for holder, at in cells(t, *STATEMENTS, "let"))
    if re.search(r"\bin\s+samples\b", formulas):
        return root
    own = repr(
        [listed(t.get(key_in(t, "functions"))) + list(t.get(key_in(t, "let"), ())) for t in every]
    )
    for word in NEW_WORDS:
        calls = re.findall(rf"\b{word}\s*\((\s*\w+'*\s*\))?", formulas)
        if calls and all(calls) and not re.search(rf"['\"]{word}\b", own):
            rename_everywhere(root, word, _unused(f"my_{word}", tables))
    with suppress(ValueError, TypeError):
        if root != tables and _read(root, path).problems():
            return root
    return deepcopy(tables)


class _Repairer:
    """For one claim or bound. It changes the tables in place."""

    def __init__(
        self, root: Table, path: Path, kind: str, position: int, earlier: Sequence[Problem]
    ) -> None:
        self._root, self._path, self._earlier = root, path, earlier
        self._kind, self._position = kind, position

    def _problem(self) -> Problem:
        return _read(self._root, self._path).problem(self._kind, self._position, self._earlier)

    def repaired(self, collapse: CollapseTest) -> Problem:
        problem = self._problem()
        if is_random(problem):  # Version 0.1.0 had no reading of it that could be kept.
            Problem.heed(problem, _slips_of(problem))
            return problem
        for _ in range(MOST_REPAIRS):
            if not (slip := next(iter(_slips_of(problem)), None) or _collapsing(problem, collapse)):
                return problem
            if not (better := self._without(slip, problem)):
                break
            problem = better
        assert slip
        raise ClaimError(f"{quote(problem.name)} needs an edit by hand: {slip.error()}")

    def _without(self, slip: Slip, problem: Problem) -> Problem | None:
        table = problem_tables(self._root, self._kind)[self._position]
        shared = self._root.get(key_in(self._root, "let"), {})
        before = [(each, deepcopy(each)) for each in (shared, table)]
        for repair in repairs(slip, problem):
            with suppress(ValueError, TypeError):
                repair(Editor(self._root, table))
                is_changed = any(now != then for now, then in before)
                if is_changed and _mean_the_same(problem, better := self._problem()):
                    return better
            for now, then in before:
                now.clear()
                now.update(deepcopy(then))
        return None


def _collapsing(problem: Problem, collapse: CollapseTest) -> Slip | None:
    if not (found := collapse(problem)):
        return None
    hypothesis = problem.given[found.hypotheses[0]]
    names = tuple(each.name for each in silent_names(problem, hypothesis))
    remedy = f"it makes {found.name} constant; write all(...) around it"
    return Slip(Kind.FOR_ALL, hypothesis.written.place, remedy, names)


def _mean_the_same(old: Problem, new: Problem) -> bool:
    """The new one may have more hypotheses, which are always true."""
    kept = (*new.given[: len(old.given)], *new.statements[len(new.given) :])
    return [meaning(each.term) for each in old.statements] == [meaning(each.term) for each in kept]


def meaning(statement: Term) -> Term:
    """The same for two statements that differ only in an outer ``all``, or in ``implies``."""
    while is_loop(statement) and statement.reduction == "all":
        if (variable := fresh_variable(statement)).sort is Sort.NUMBER:
            break
        statement = body_at(statement, variable)

    def unfolded(part: Term, operands: Sequence[Term], _: int) -> Term | None:
        return Apply("implies", *operands).definition if part.op == "implies" else None

    return with_standard_names(replace_parts(statement, unfolded))
