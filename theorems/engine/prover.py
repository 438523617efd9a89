"""The search for a proof of one goal for all distributions."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import permutations

from theorems.engine.constraints import (
    MOST_FRESH,
    Constraint,
    Row,
    arity,
    constraints,
    placed,
    scaled,
    vanishing_factors,
)
from theorems.engine.deduction import Deduction, points
from theorems.engine.logic import averages, conjuncts, normal, rewrite
from theorems.engine.multipliers import Lead, Multipliers
from theorems.engine.proofs import Block, Fact, Move, Replay, facts_of
from theorems.kernel.terms import ONE, SIGNS, ZERO, Term, instances, num, subterms, unfold
from theorems.language.claim import symbols

MINUS_ONE = num(-1)
MOST_SPLITS = 8
MOST_ANCHORS = 3
MOST_SCALES = 6
Rows = list[tuple[Row, bool]]  # Each row, and whether its average is strictly positive.


class Depth(IntEnum):
    """How much the prover tries. Each depth includes the ones before it."""

    LIFTING = 0
    COMBINATIONS = 1
    RANGES = 2  # And multipliers that are formulas.


class Prover:
    """Supposes that a goal is false and looks for a contradiction.

    *Hints* are the statements about averages that the search works on, simplified as cases are
    split. They are never assumed: only the facts of the context are.
    """

    def __init__(self, checker: Replay) -> None:
        self.checker, self.deduction = checker, Deduction(checker)
        self.depth, self.patient = Depth.LIFTING, False
        # Sets of points that may carry a counterexample, with the instance they were found at.
        self.leads: dict[int, Lead] = {}

    def prove(self, goal: str, depth: Depth) -> bool:
        context = facts_of("goal", ("not", self.checker.goals[goal]))
        uses = [move for move in self.deduction.uses(points(context)) if averages(move.term)]
        own = [fact.term for fact in context]
        context += [fact for move in uses for fact in move.facts]
        known = [fact.term for fact in context[len(own) :]]
        self.depth, self.patient, self.deduction.unanswered = Depth.LIFTING, bool(depth), 0
        block = self._refute(context, own, known, 0)
        if block is None and depth > Depth.LIFTING and self.deduction.unanswered:
            with self.checker.solver.trying_harder():
                block = self._refute(context, own, known, 0)
            if not averages(*own):  # More facts would only slow the solver down.
                depth = Depth.LIFTING
        if block is None and depth > Depth.LIFTING and self.checker.averages:
            self.depth = depth
            if depth == Depth.RANGES:
                uses += (ranges := self._ranges(context))
                context += [fact for move in ranges for fact in move.facts]
            block = self._refute(context, own, known, 0)
        if block:
            self.checker.accept(goal, block.after(*uses))
        return block is not None

    def _refute(
        self, context: list[Fact], own: list[Term], known: list[Term], splits: int
    ) -> Block | None:
        """``own`` holds the hints from the goal, and ``known`` those from the hypotheses."""
        if block := self.deduction.close(context):
            return block
        if self.deduction.unanswered and not self.patient:  # The claim may simply be false.
            return None
        own, known = ([hint for hint in hints if averages(hint)] for hints in (own, known))
        if splits < MOST_SPLITS and (cases := _first_cases(own)):
            return self._by_cases(context, [(c, hints, known) for c, hints in cases], splits)
        anchors = constraints(self.deduction, context, _comparisons(own))
        moves = [self._alone(context, anchors)]
        if self.depth or not own:
            others = constraints(self.deduction, context, _comparisons(known))
            moves.append(self._alone(context, others))
        if self.depth:
            moves.append(self._almost_surely(context, [*anchors, *others]))
            moves.append(self._together(context, [*anchors, *others]))
        for move in (move for source in moves for move in source):
            if block := self.deduction.close([*context, *move.facts]):
                return block.after(move)
        if self.depth and splits < MOST_SPLITS and (cases := _first_cases(known)):
            return self._by_cases(context, [(c, own, hints) for c, hints in cases], splits)
        return None

    def _by_cases(
        self, context: list[Fact], cases: list[tuple[Term, list[Term], list[Term]]], splits: int
    ) -> Block | None:
        moves = []
        for condition, own, known in cases:
            name, excluded = self.deduction.name("case"), ("not", condition)
            supposed = [*context, *facts_of(name, ("not", excluded))]
            if not (proof := self._refute(supposed, own, known, splits + 1)):
                return None
            moves.append(Move(name, excluded, {"have": excluded}, proof, "cases"))
        block = self.deduction.close([*context, *(f for move in moves for f in move.facts)])
        return block and block.after(*moves)

    def _lifted(
        self, context: list[Fact], rows: Sequence[Row], strict: bool, rule: str
    ) -> Iterator[Move]:
        if (needed := arity(*rows)) <= MOST_FRESH:
            fresh = self.deduction.fresh(context, needed)
            for symmetric in (False, True)[: 1 + (needed > 1)]:
                sums = [placed(row, fresh, symmetric) for row in rows]
                if move := self.deduction.lifting(context, sums, strict, rule):
                    yield move
                    return

    def _alone(self, context: list[Fact], candidates: list[Constraint]) -> Iterator[Move]:
        """Contradict one constraint pointwise."""
        for c in candidates:
            forms = [(c.row, "lifting")]
            if not c.linear:
                forms += [(c.frozen(), "lifting"), (c.tangent(), "tangent")]
            for row, rule in forms:
                yield from self._lifted(context, [scaled(row, MINUS_ONE)], not c.strict, rule)

    def _almost_surely(self, context: list[Fact], candidates: list[Constraint]) -> Iterator[Move]:
        """If one constraint can only hold with equality, contradict another where it does."""
        for tight, other in permutations([c for c in candidates if c.linear][:8], 2):
            if not tight.strict:
                rows = [scaled(c.row, MINUS_ONE) for c in (tight, other)]
                yield from self._lifted(context, rows, not other.strict, "almost surely")

    def _together(self, context: list[Fact], candidates: list[Constraint]) -> Iterator[Move]:
        """Contradict a combination of constraints."""
        forms = [[(c.row, c.strict) for c in candidates]]
        if not all(c.linear for c in candidates):
            forms.append([(c.row if c.linear else c.tangent(), c.strict) for c in candidates])
        for rows in forms:
            for index, (anchor, strict) in enumerate(rows[:MOST_ANCHORS]):
                for others in self._choices(context, anchor, rows[:index] + rows[index + 1 :]):
                    loop = Multipliers(self.deduction, context, anchor, [row for row, _ in others])
                    if move := loop.search(strict, [is_strict for _, is_strict in others]):
                        yield move
                    elif loop.support and len(loop.fresh) == 1 and len(others) < len(rows):
                        self.leads[index] = loop.support, loop.fresh[0]

    def _choices(self, context: list[Fact], anchor: Row, rows: Rows) -> Iterator[Rows]:
        """The rows for multipliers that are numbers, and then those for formulas."""
        yield rows
        if self.depth < Depth.RANGES:
            return
        given = [part for statement in self.checker.given.values() for part in conjuncts(statement)]
        constants = [("const", name) for name in symbols([*(f.term for f in context), *given])[0]]
        coefficients = [c for c, product in anchor if product and c[0] != "num"]
        margins = [
            ("-", *part[1:])
            for part in _comparisons(given)
            if not instances(part) and not averages(part) and ZERO not in part
        ]
        scales = list(dict.fromkeys([*coefficients, *margins, *constants]))[:MOST_SCALES]
        wider = list(rows)
        for scale in scales if rows else ():
            for signed in (scale, ("neg", scale)):
                if self.deduction.entails(context, (">=", signed, ZERO)):
                    positive = self.deduction.entails(context, (">", signed, ZERO))
                    wider += [(scaled(row, signed), strict and positive) for row, strict in rows]
        # An average that also stands as a constant gives rows q * (integrand - average) = 0.
        inner = averages(*(t for c, product in anchor for t in (c, *(a[1] for a in product))))
        for average in inner:
            for scale in dict.fromkeys([ONE, *inner, *scales]):
                row = scaled([(ONE, (average,)), (("neg", average), ())], scale)
                wider += [(row, False), (scaled(row, MINUS_ONE), False)]
        if len(wider) > len(rows):
            yield wider

    def _ranges(self, context: list[Fact]) -> list[Move]:
        """Bounds on each average, from 0, 1 and the bounds that the hypotheses mention."""
        statements = [fact.term for fact in context] + list(self.checker.known.values())
        sides = [
            side
            for statement in self.checker.known.values()
            for part in conjuncts(statement)
            if part[0] in SIGNS and instances(part)
            for side in part[1:]
            if not instances(side)
        ]
        found = [part for s in statements for part in subterms(s) if part in self.checker.averages]
        moves: list[Move] = []
        fresh = self.deduction.fresh(context, MOST_FRESH)
        context = [fact for fact in context if not instances(fact.term)]
        for average in dict.fromkeys(reversed(found)):  # Inner averages come first.
            for end in list(dict.fromkeys([ZERO, ONE, *sides]))[:8]:
                for sign in (ONE, MINUS_ONE):
                    row = scaled([(ONE, (average,)), (("neg", end), ())], sign)
                    extended = [*context, *(f for move in moves for f in move.facts)]
                    sums = [placed(row, fresh)] if arity(row) <= MOST_FRESH else []
                    if weak := sums and self.deduction.lifting(extended, sums, False, "range"):
                        moves.append(self.deduction.lifting(extended, sums, True, "range") or weak)
        return moves


def _comparisons(hints: list[Term]) -> list[Term]:
    return [hint for hint in hints if hint[0] in SIGNS and hint[0] != "!="]


def _first_cases(hints: list[Term]) -> list[tuple[Term, list[Term]]] | None:
    """The cases of the first hint that has any: each one's condition, and the hints within it."""
    for index, hint in enumerate(hints):
        if cases := _cases(hint):
            rest = hints[:index] + hints[index + 1 :]
            return [(condition, [*conjuncts(inside), *rest]) for condition, inside in cases]
    return None


def _cases(hint: Term) -> list[tuple[Term, Term]]:
    if hint[0] == "or":
        return [(part, part) for part in hint[1:]]
    for part in subterms(hint, enter_averages=False):
        if (basic := unfold(part))[0] == "if" and averages(part):
            return [
                (condition, ("and", rewrite(hint, {part: branch}.get), condition))
                for condition, branch in ((basic[1], basic[2]), (normal(basic[1], False), basic[3]))
            ]
    alternatives = []
    if hint[0] == "!=":
        alternatives = [(op, *hint[1:]) for op in "<>"]
    elif hint[0] == "==" and len(pieces := vanishing_factors(hint)) > 1:
        alternatives = [("==", piece, ZERO) for piece in pieces]
    return [(part, part) for part in alternatives]
