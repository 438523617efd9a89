"""From a proof to a theorem."""

from collections.abc import Callable, Collection, Mapping, Sequence
from types import MappingProxyType
from typing import NoReturn, final

from theorems.kernel.analysis_rules import ANALYSIS_AXIOMS, analysis_axiom
from theorems.kernel.assumptions import Assumptions
from theorems.kernel.binding import free_variables, rename, substitute
from theorems.kernel.calculus import mean_value, require_fresh_number
from theorems.kernel.cases import CaseChecker
from theorems.kernel.citing import cited, require_same_draws, require_whole_counts
from theorems.kernel.class_rules import CLASS_AXIOMS, class_axiom
from theorems.kernel.congruence import congruence
from theorems.kernel.definedness import defined
from theorems.kernel.draws import draws_in, is_lawful
from theorems.kernel.existence import EXISTENCE_AXIOMS, existence_axiom
from theorems.kernel.lifting import lift
from theorems.kernel.logic import conjuncts, negation
from theorems.kernel.names import counts_in, has_samples
from theorems.kernel.proof import (
    CONTRADICTION,
    SHOW,
    SUPPOSITION,
    Axiom,
    Block,
    BySigns,
    Choose,
    Citation,
    Conjecture,
    Generalise,
    Have,
    Identity,
    Instantiate,
    Label,
    Lemma,
    Lift,
    MeanValue,
    Move,
    Part,
    Proof,
    SolverSaidSo,
    Support,
    Use,
)
from theorems.kernel.quantifier_rules import choose, indicator, instantiate, require_fresh, support
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.rules import axiom
from theorems.kernel.sample_rules import SAMPLE_AXIOMS, sample_axiom
from theorems.kernel.signs import check_signs
from theorems.kernel.terms import FALSE, TRUE, Apply, Sort, Term, Variable
from theorems.kernel.writing_out import joined, write_out

# Says whether statements about finitely many real numbers contradict each other.
Oracle = Callable[[Sequence[Term]], bool]
Known = Mapping[Label, Term]  # Each holds at all its free instances and classes.


@final
class Theorem:
    """A conjecture whose proof has been checked. Only ``Checker.theorem`` makes one."""

    conjecture: Conjecture
    proof: Proof
    rests_on_solver: bool

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("a Theorem comes only from checking a proof")

    def __init_subclass__(cls) -> None:
        raise TypeError("Theorem has no subclasses")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a theorem cannot be changed")

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Theorem cannot be stored; store its proof, and check that again")


def goals(conjecture: Conjecture, *, written_out: bool = False) -> dict[Label, Term]:
    """What a proof must show: that each statement is defined, each step, and the conclusion.

    The conclusion is defined only if the chances of each draw are a distribution.
    """
    found, lawful = {}, list(map(is_lawful, draws_in(conjecture.terms)))
    for label, statement in conjecture.statements.items():
        condition = defined(statement)
        if label == SHOW and lawful:
            needs = (condition, *map(defined, lawful), *lawful)
            condition = joined("and", [each for each in needs if each != TRUE])
        if condition != TRUE:
            found[label.of_definedness] = condition
        if label.part is not Part.GIVEN:
            found[label] = statement
    return {label: write_out(goal) for label, goal in found.items()} if written_out else found


def check(
    conjecture: Conjecture,
    proof: Proof,
    oracle: Oracle | None = None,
    checked: dict[Conjecture, Theorem] | None = None,
) -> Theorem:
    """The theorem that the proof shows. Without an ``oracle``, no solver's word counts.

    Each lemma is added to those that are ``checked``, as several others may rest on it.
    """
    checked = {} if checked is None else checked
    checker = Checker(
        conjecture, oracle, proof.identities, vacuous=proof.vacuous, written_out=proof.written_out
    )
    for number, (citation, its_proof) in proof.lemmas.items():
        try:
            if citation.lemma not in checked:
                checked[citation.lemma] = check(citation.lemma, its_proof, oracle, checked)
            checker.cite(number, citation, checked[citation.lemma])
        except Rejected as error:
            raise Rejected(f"in 'lemma {number}': {error}") from None
    for goal, block in proof.blocks.items():
        checker.establish(goal, block)
    return checker.theorem()


@final
class Checker:
    """Follows a proof one goal at a time.

    Attributes
    ----------
    known
        The statements that may be used so far. Each holds at all instances and classes.
    open_goals
        Those that have yet to be shown.
    assumptions
        What is assumed of the averages.
    counts
        The claim's counts. No other constant is known to be one.
    draws
        The claim's draws. No other comes with an instance.
    """

    def __init__(
        self,
        conjecture: Conjecture,
        oracle: Oracle | None = None,
        identities: Mapping[str, Identity] = MappingProxyType({}),
        *,
        vacuous: bool = False,
        written_out: bool = False,
    ) -> None:
        for statement in conjecture.terms:
            _require_whole(statement, Sort.CONDITION)
            speaks_of_it = any(part.op == "exists over" for part in statement.parts)
            require(not speaks_of_it, "a claim says itself that an average exists")
        are_its_own = {*counts_in(conjecture.mentioned)} <= {*counts_in(conjecture.terms)}
        require(are_its_own, "a count is not one of the claim's")
        self.draws, self._has_samples = draws_in(conjecture.terms), has_samples(conjecture.terms)
        self._require_known_draws(*conjecture.mentioned)
        self._conjecture, self._oracle, self._vacuous = conjecture, oracle, vacuous
        self._identities, self._cases = dict(identities), CaseChecker(identities)
        self._blocks: dict[Label, Block] = {}
        self._lemmas: dict[int, Lemma] = {}
        self._asked_oracle = False
        self._written_out = written_out
        self.assumptions = Assumptions(conjecture, vacuous=vacuous, written_out=written_out)
        as_proved = self.assumptions.as_proved
        statements = {label: as_proved(each) for label, each in conjecture.statements.items()}
        # Each of these may be used in full once it is shown to be defined.
        self._given = {label: s for label, s in statements.items() if label.part is Part.GIVEN}
        self._open: dict[Label, Term]
        self._statements = tuple(statements.values())
        if vacuous:  # The claim is that no point makes all the hypotheses defined and true.
            self._open = {CONTRADICTION: FALSE}
            self._known = dict(self._given)
        else:
            self._open = goals(conjecture, written_out=written_out)
            self._known = self._usable_at_first()
        self.known, self.open_goals = MappingProxyType(self._known), MappingProxyType(self._open)
        self.counts = tuple(counts_in(self._statements))

    @property
    def conjecture(self) -> Conjecture:
        """What is being proved."""
        return self._conjecture

    def _usable_at_first(self) -> dict[Label, Term]:
        """Until a hypothesis is shown to be defined, it says only that it holds where it is."""
        usable = {}
        for label, hypothesis in self._given.items():
            condition = self._open.get(label.of_definedness)
            if condition is None:
                usable[label] = hypothesis
            # With new variables, it would pass for defined once a body is so at one of them.
            elif {*condition.instances, *condition.classes} <= {
                *hypothesis.instances,
                *hypothesis.classes,
            }:
                usable[label] = Apply("implies", condition, hypothesis)
        return usable

    def cite(self, number: int, citation: Citation, theorem: Theorem) -> None:
        """What the theorem says under these replacements may be used, once its averages exist."""
        is_its_proof = isinstance(theorem, Theorem) and theorem.conjecture == citation.lemma
        require(is_its_proof and not theorem.proof.vacuous, "a lemma is not proved")
        require(number not in self._lemmas, "two lemmas have one number")
        require_whole_counts(citation, counts_in(self._conjecture.terms))
        require_same_draws(citation, self.draws)
        self._require_known_draws(*(body for _, body in citation.replacements))
        label, statement = Label(Part.LEMMA, number), self.assumptions.as_proved(cited(citation))
        self._require_known_counts(statement)
        if needs := self.assumptions.lacking_for(citation):
            self._open[label.of_definedness], self._given[label] = joined("and", needs), statement
            self._require_known_counts(self._open[label.of_definedness])
        else:
            self._known[label] = statement
        self._lemmas[number] = Lemma(citation, theorem.proof)
        self._asked_oracle |= theorem.rests_on_solver

    def establish(self, goal: Label, block: Block) -> None:
        """A goal holds at all instances if its negation, at fixed ones, is refuted."""
        require(goal in self._open, f"'{goal}' is not an open goal")
        try:
            self._refute({SUPPOSITION: negation(self._open[goal])}, self._known, block)
        except Rejected as error:
            raise Rejected(f"in '{goal}': {error}") from None
        self._blocks[goal] = block
        self._known[goal] = self._open.pop(goal)
        if goal.subject in self._given:
            self._known[goal.subject] = self._given[goal.subject]

    def theorem(self) -> Theorem:
        """The theorem, once no goal is open."""
        missing = ", ".join(f"'{goal}'" for goal in self._open)
        require(not missing, f"nothing shows {missing}")
        theorem = object.__new__(Theorem)
        vars(theorem).update(
            conjecture=self._conjecture,
            proof=Proof(
                dict(self._blocks),
                dict(self._identities),
                self._vacuous,
                self._written_out,
                dict(self._lemmas),
            ),
            rests_on_solver=self._asked_oracle,
        )
        return theorem

    def _refute(self, assumed: Mapping[str, Term], known: Known, block: Block) -> None:
        """Require that the assumed facts, about fixed instances, lead to a contradiction."""
        facts = dict(assumed)
        for move in block.moves:
            fact = self._follow(move, facts, known)
            _require_whole(fact, Sort.CONDITION)
            if not isinstance(move, Use) or move.classes:
                self._require_known_counts(fact)
            if isinstance(move, Generalise):
                known = {**known, move.label: fact}
            else:
                facts = _with(facts, move.name, fact)
        if isinstance(block.closing, SolverSaidSo):
            self._ask_oracle(block.closing, facts)
        elif isinstance(block.closing, BySigns):
            require(facts.keys() >= set(block.closing.facts), "the rule of signs is given no fact")
            check_signs([facts[name] for name in block.closing.facts])
        else:
            self._cases.check(block.closing, facts)

    def _follow(self, move: Move, facts: Mapping[str, Term], known: Known) -> Term:
        """The fact that the move adds, which follows from what is known and from ``facts``."""
        # A new name is not in these. Written out, the statements have names such as p[0].
        claim = (*self._conjecture.terms, *self._conjecture.mentioned, *self._statements)
        beside = (*facts.values(), *claim, *known.values())
        match move:
            case Use(_, source, at, classes):
                usable = self.assumptions.statements if source.part is Part.EXISTENCE else known
                require(source in usable, f"'{source}' cannot be used here")
                return substitute(rename(usable[source], at), classes)
            case Axiom(_, name, arguments):
                return any_axiom(name, arguments, self.counts, self.assumptions.finite_is_enough)
            case Have(name, statement, proof):
                self._refute(_with(facts, name, negation(statement)), known, proof)
                return statement
            case Lift(name, sums, op, at, proof):
                premise, conclusion, needs = lift(sums, op, at, facts.values())
                for need in self.assumptions.lacking(Apply("and", *needs)):
                    require(need in facts.values(), "an average is not known to exist")
                self._refute(_with(facts, name, negation(premise)), known, proof)
                return conclusion
            case MeanValue(name, function, point, start, end, proof):
                premise, conclusion = mean_value(function, point, start, end, beside)
                self._refute(_with(facts, name, negation(premise)), known, proof)
                return conclusion
            case Instantiate(_, of, at):
                return instantiate(of, at)
            case Choose(_, of, chosen):
                if chosen.sort is Sort.NUMBER:
                    require_fresh_number(chosen, (of, *beside))
                return choose(of, chosen, facts.values())
            case Support():
                return support(move, beside)
            case Generalise(_, statement, proof):
                require_fresh(free_variables(statement), facts.values())
                self._refute(_with(facts, move.name, negation(statement)), known, proof)
                return statement
        raise Rejected("a move follows no rule")

    def _require_known_counts(self, fact: Term) -> None:
        """A class of another count would pass that constant off as a whole number from 1 up."""
        for count in counts_in([fact]):
            is_known = count in self.counts or not isinstance(count, Variable)
            require(is_known, "a count is not one of the claim's")
        self._require_known_draws(fact)

    def _require_known_draws(self, *terms: Term) -> None:
        """Another law under a known name would give one coin two chances."""
        if has_samples(terms):
            require(self._has_samples, "the claim has no samples")
            require({*draws_in(terms)} <= {*self.draws}, "a draw is not one of the claim's")

    def _ask_oracle(self, leaf: SolverSaidSo, facts: Mapping[str, Term]) -> None:
        """Require the oracle's word, about conjuncts of facts that were derived here."""
        if self._oracle is None:
            raise Rejected("a case rests on a solver's word")
        names = {fact.name for fact in leaf.facts}
        derived = {name: set(conjuncts(facts[name])) for name in names & facts.keys()}
        for name, term in leaf.facts:
            require(term in derived.get(name, ()), "the solver was given an underived fact")
        self._asked_oracle = True
        contradictory = self._oracle([fact.term for fact in leaf.facts])
        require(contradictory, "the solver finds no contradiction")


def any_axiom(
    name: str, of: Sequence[Term], counts: Collection[Term] = (), finite_is_enough: bool = False
) -> Term:
    """The axiom of this name, for these terms. The rest is what is known of the claim."""
    require(all(each.reach == 0 for each in of), "an axiom is about a piece of a binder")
    if name in CLASS_AXIOMS:
        return class_axiom(name, of, counts, finite_is_enough)
    if name in ANALYSIS_AXIOMS:
        return analysis_axiom(name, of)
    if name in EXISTENCE_AXIOMS:
        return existence_axiom(name, of)
    if name in SAMPLE_AXIOMS:
        return sample_axiom(name, of)
    if name == "congruence":
        return congruence(of)
    return indicator(of) if name == "indicator" else axiom(name, *of)


def _with(facts: Mapping[str, Term], name: str, fact: Term) -> dict[str, Term]:
    """One more fact. An earlier one of its name is kept, so that its variables stay taken."""
    if facts.get(name, fact) != fact:
        return _with(facts, f"{name}'", facts[name]) | {name: fact}
    return {**facts, name: fact}


def _require_whole(term: Term, sort: Sort) -> None:
    """Require a term of this sort, and not a piece cut from inside a binder."""
    require(term.sort is sort and term.reach == 0, f"a term is not a whole {sort.value}")
