"""Guess, prove, and learn from each counterexample. ``formula`` and ``threshold`` say what to guess."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace

from theorems.engine.explore.algebra import NoFormula
from theorems.engine.explore.putting_in import every, implying, is_witness, some
from theorems.engine.explore.regions import Stuck
from theorems.engine.explore.survey import Sample, Show, Survey
from theorems.engine.findings import Answer, Obstacle
from theorems.engine.prove.prover import Depth
from theorems.engine.solvers.smt import OutOfTime
from theorems.kernel.logic import negation
from theorems.kernel.proof import Conjecture
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import FALSE, TRUE, Term, TooLarge
from theorems.language.families import Case

MOST_TURNS = 24
TURNS_BEFORE_RETREAT = 5


class Answering(ABC):
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.obstacle = Obstacle.NO_GUESS
        self._turns = iter(range(MOST_TURNS))

    @abstractmethod
    def guess(self) -> Term:
        """The answer, if the families found so far are all that matter. Raises Stuck."""

    @abstractmethod
    def claim(self, guess: Term) -> Conjecture:
        """What is true if no distribution does worse."""

    @abstractmethod
    def counterexample(self, guess: Term) -> tuple[Term, Show]:
        """The same, as the survey needs it to look for a sample."""

    @abstractmethod
    def learn_from(self, sample: Sample) -> None:
        """Add a family that is valid at the sample's constants."""

    @abstractmethod
    def converse(self, guess: Term) -> tuple[Term, Term]:
        """Where no better answer is to be had, and what a distribution that shows it must meet."""

    @abstractmethod
    def regions_of_the_converse(self, guess: Term) -> list[Term]:
        """Where each of the survey's pieces is such a distribution."""

    def allowed(self) -> Term:
        return self.survey.allowed

    def partial_guess(self) -> Term | None:
        return None

    def turns(self) -> Iterator[int]:
        """Every loop draws on the same few."""
        return self._turns

    def safer_guesses(self, guess: Term) -> Iterator[Term]:
        """Answers that claim less, to fall back on if one guess after another is refuted."""
        return iter(())

    def answers(self) -> Iterator[Answer]:
        """What is known so far, again and again. The last is the answer."""
        known = Answer()
        try:
            for news in self._search():
                if news.claim or not known.claim:
                    yield (known := news)
        except (Stuck, NoFormula, Undecided, TooLarge):
            obstacle = self.obstacle
        except OutOfTime:
            obstacle = Obstacle.OUT_OF_TIME
        else:
            return
        if known.claim and obstacle is not Obstacle.ONLY_A_LIMIT:
            obstacle = Obstacle.NO_CONVERSE
        yield replace(known, guess=known.guess or self.partial_guess(), obstacle=obstacle)

    def _search(self) -> Iterator[Answer]:
        survey = self.survey
        if not survey.is_within_reach:
            self.obstacle = Obstacle.UNKNOWN_FUNCTIONS
            raise Stuck
        if (sense := survey.sense()).verdict != "proved":
            yield Answer(sense)
            return
        for turn in self.turns():
            self.obstacle = Obstacle.NO_GUESS
            guess = self.guess()
            self.obstacle = Obstacle.NOT_PROVED
            yield Answer(guess=guess, obstacle=Obstacle.OUT_OF_TIME)
            outcome = self._tried_quickly(guess)
            is_due = outcome is None or turn % TURNS_BEFORE_RETREAT == TURNS_BEFORE_RETREAT - 1
            if is_due and not isinstance(outcome, Conjecture):
                yield from self._retreat(guess)
            outcome = outcome or self._tried_at_length(guess)
            if isinstance(outcome, Conjecture):
                yield from self._with_converse(self._proved(guess, outcome))
                return
            self.obstacle = Obstacle.REFUTED
            yield Answer(obstacle=Obstacle.OUT_OF_TIME)
            if outcome is None:
                break
            self.learn_from(outcome)
        raise Stuck

    def _tried_quickly(self, guess: Term) -> Conjecture | Sample | None:
        """The claim if it is proved, or a sample that refutes it."""
        survey, claim = self.survey, self.claim(guess)
        return (
            survey.proved_at_once(claim)
            or survey.sample(*self.counterexample(guess), atoms=2)
            or survey.proved_with_hints(claim)
        )

    def _tried_at_length(self, guess: Term) -> Conjecture | Sample | None:
        """The same. None if it is refuted by a distribution that will not do as a sample."""
        survey, claim = self.survey, self.claim(guess)
        finding = survey.decided(claim)
        if finding.step_witness:  # The claim's own steps need not hold under the guess.
            claim = replace(claim, steps=())
            finding = survey.decided(claim)
        if finding.witness:
            return survey.sample(*self.counterexample(guess), 3, finding.witness)
        if finding.verdict not in ("proved", "vacuous"):
            raise Stuck
        return claim

    def _proved(self, guess: Term, claim: Conjecture) -> Answer:
        return Answer(
            guess=guess,
            claim=claim,
            obstacle=Obstacle.NO_CONVERSE,
            allowed=self.allowed(),
            spans=self.survey.regions.spans(),
        )

    def _retreat(self, guess: Term) -> Iterator[Answer]:
        for safer in self.safer_guesses(guess):
            if self.survey.sample(*self.counterexample(safer), atoms=2):
                continue
            if self.survey.follows(self.claim(safer), Depth.EVERYTHING):
                yield self._proved(safer, self.claim(safer))
                return

    def _with_converse(self, answer: Answer) -> Iterator[Answer]:
        assert answer.guess
        survey = self.survey
        if answer.guess != FALSE:  # Unless it is exact, that would be no answer at all.
            yield answer
        elsewhere, wanted = self.converse(answer.guess)
        regions = self.regions_of_the_converse(answer.guess)
        usable = [
            FALSE if piece.is_a_limit else region
            for piece, region in zip(survey.pieces, regions, strict=True)
        ]
        if not survey.regions.holds(implying(elsewhere, some(*usable))):
            if any(piece.is_a_limit for piece in survey.pieces):
                self.obstacle = Obstacle.ONLY_A_LIMIT
            raise Stuck
        chosen = survey.regions.cases([some(negation(elsewhere), each) for each in usable])
        cases = tuple(Case(condition, survey.pieces[number].family) for number, condition in chosen)
        parts, earlier = [], list[Term]()
        for condition, family in cases:
            here = every(*map(negation, earlier), condition)
            parts.append(implying(here, is_witness(family, survey.given, wanted)))
            earlier.append(condition)
        given = survey.given if elsewhere == TRUE else (*survey.given, elsewhere)
        converse = Conjecture(given, tuple(survey.ranges), every(*parts))
        if cases and survey.decided(converse).verdict != "proved":
            raise Stuck
        yield replace(answer, cases=cases, converse=converse, is_sharp=True, obstacle=None)
