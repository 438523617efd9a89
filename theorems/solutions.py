"""Turns the answer to a question into claims, in the names that the question was asked in."""

from collections.abc import Iterator, Sequence

from theorems.claims import Claim
from theorems.engine.findings import Obstacle, Resolution
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import FALSE, Term
from theorems.language.claim import PlainClaim, Problem
from theorems.language.definitions import used_by
from theorems.language.printer import text
from theorems.language.reader import Statement
from theorems.plain import Solution
from theorems.report.folding import Folder

OBSTACLES = {
    Obstacle.UNKNOWN_FUNCTIONS: "the search takes no unknown function, and no hypothesis on reals",
    Obstacle.UNBOUNDED: "for some values of the constants there seems to be no bound",
    Obstacle.NO_GUESS: "no family of distributions was found that serves for all allowed values",
    Obstacle.REFUTED: "the last guess was refuted, and no better one was found",
    Obstacle.NOT_PROVED: "no proof of the guess was found, and no counterexample",
    Obstacle.ONLY_A_LIMIT: "the distributions found only come near it, as an inequality is strict",
    Obstacle.NO_CONVERSE: "no proof was found that it cannot be improved",
    Obstacle.OUT_OF_TIME: "the time ran out",
}


def as_claim(problem: Problem, conjecture: Conjecture, name: str) -> Claim:
    """What the conjecture shares with the problem stays as it was written."""
    folder = Folder(problem)
    known = {statement.term: statement for statement in problem.statements}
    points = problem.points
    if isinstance(problem, PlainClaim):
        seen = problem.conjecture.given
    else:
        seen, _ = points.question(problem.statements[-1].term)
        folder.name(problem.statements[-1])
    known |= zip(seen, problem.given, strict=True)

    def statements(terms: Sequence[Term]) -> tuple[Statement, ...]:
        plain = (term if term in known else points.as_written(term) for term in terms)
        trees = ((term, folder.named(term)) for term in plain)
        return tuple(known.get(term) or Statement(text(tree), tree, term) for term, tree in trees)

    given, steps, (show,) = map(statements, (conjecture.given, conjecture.steps, [conjecture.show]))
    uses = problem.uses if conjecture.uses and isinstance(problem, PlainClaim) else ()
    written = [each.written for each in (*given, *steps, show)]
    written += [each.body for use in uses for each in use.written]
    return Claim(show="0 == 0", name=name).revised(
        given=tuple(sorted(given, key=lambda each: bool(each.of_draw))),  # The guards stay last.
        steps=steps,
        show=show,
        uses=uses,
        sorts=problem.sorts,
        let=used_by(written, problem.let),
    )


def as_solution(problem: Problem, answer: Resolution) -> Solution:
    theorem = converse = None
    if answer.claim and answer.guess != FALSE:
        theorem = as_claim(problem, answer.claim, problem.name)
    if answer.converse:
        converse = as_claim(problem, answer.converse, f"{problem.name} (converse)")
    return Solution(
        guess=answer.guess,
        is_proved=answer.claim is not None,
        is_sharp=answer.is_sharp,
        theorem=theorem,
        converse=converse,
        cases=answer.cases,
        allowed=answer.allowed,
        spans=answer.spans,
    )


def notes_on(answer: Resolution) -> Iterator[str]:
    if answer.obstacle:
        yield OBSTACLES[answer.obstacle]
