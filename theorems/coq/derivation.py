"""A whole proof, goal by goal: from a theorem's hypotheses in Coq to each of its conclusions."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from theorems.coq.blocks import Context, parts_of
from theorems.coq.citing import StatedLemma, citation_of
from theorems.coq.claimed import Claimed, inner_variables
from theorems.coq.measurability import NeedsFinite
from theorems.coq.printing import call
from theorems.coq.richter import made_finite
from theorems.coq.scope import NotExported, Proved, Scope, Script, asserted, conjunction, function
from theorems.coq.writing_out import from_written, to_written
from theorems.kernel.binding import closed, free_variables
from theorems.kernel.check import Checker, goals
from theorems.kernel.citing import cited
from theorems.kernel.definedness import defined
from theorems.kernel.proof import SUPPOSITION, Citation, Conjecture, Label, Part, Proof
from theorems.kernel.terms import FALSE, TRUE, Term
from theorems.kernel.writing_out import joined

Proofs = dict[Label, str]
ProofIn = Callable[[Scope], str]  # Proves a statement, for what its free variables mean there.


class Derivation:
    """Writes the ``script``, for the goal that joins the claimed conclusions by ``and``."""

    def __init__(
        self,
        conjecture: Conjecture,
        proof: Proof,
        claimed: Claimed,
        hypotheses: Proofs,
        lemmas: Mapping[Conjecture, StatedLemma],
        scope: Scope,
    ) -> None:
        self._conjecture, self._proof, self._lemmas = conjecture, proof, lemmas
        self._kernel = Checker(conjecture, vacuous=proof.vacuous, written_out=proof.written_out)
        self._assumptions = self._kernel.assumptions
        self._scope, self._hypotheses = scope, dict(hypotheses)
        self.script: Script = []
        back = self._make_finite(claimed)
        shown = self._follow(claimed)
        conclusions = [
            call("transport_back", back[label], each) if label in back else each
            for label, each in shown.items()
        ]
        self.script.append(f"exact {conjunction(conclusions)}.")

    def _make_finite(self, claimed: Claimed) -> Proofs:
        """Richter's theorem, where the kernel uses it. Says which statements it has changed."""
        if self._scope.finite or not self._assumptions.finite_is_enough:
            return {}
        statements = claimed.given | claimed.conclusions
        exists = [Proved(each, self._hypotheses[label]) for label, each in claimed.exists.items()]
        try:
            self.script, self._scope, same = made_finite(
                [*statements.values()], exists, self._scope
            )
        except NotExported:
            why = "Richter's theorem applies only once the classes are written out"
            raise NeedsFinite(why) from None
        changed = {label: each for label, each in zip(statements, same, strict=True) if each}
        for label in claimed.given.keys() & changed.keys():
            moved = call("transport", self._hypotheses[label], changed[label])
            self._hypotheses[label] = self._asserted(claimed.given[label], moved)
        return changed

    def _follow(self, claimed: Claimed) -> Proofs:
        scope, assumptions = self._scope, self._assumptions
        context = Context(
            scope, self._proof.identities, self._kernel.counts, assumptions.finite_is_enough
        )
        known = self._assumed_to_exist(claimed, context)
        context = replace(
            context, proofs={p: proof for each in known.values() for p, proof in parts_of(*each)}
        )
        known |= {label: self._usable(label, each) for label, each in self._kernel.known.items()}
        open_goals, waiting = dict(self._kernel.open_goals), {}
        for number, (citation, _) in self._proof.lemmas.items():
            label = Label(Part.LEMMA, number)
            if needs := assumptions.lacking_for(citation):
                open_goals[label.of_definedness], waiting[label] = joined("and", needs), citation
            else:
                known[label] = self._cite(citation, context)
        for goal, block in self._proof.blocks.items():
            statement, label = open_goals[goal], goal.subject
            name, script = replace(context, known=known).shown(
                SUPPOSITION, statement, free_variables(statement), block
            )
            self.script += script
            known[goal] = Proved(statement, name)
            if label in waiting:
                known[label] = self._cite(waiting[label], context, known[goal])
            elif label.part is Part.GIVEN:
                known[label] = self._once_defined(label, known[goal])
        return {label: self._concluded(label, known[label]) for label in claimed.conclusions}

    def _assumed_to_exist(self, claimed: Claimed, context: Context) -> dict[Label, Proved]:
        found = {}
        for label, statement in self._assumptions.statements.items():
            if self._scope.finite:
                found[label] = Proved(statement, context.existence_of(statement, self._scope))
            else:
                assumed = Proved(claimed.exists[label], self._hypotheses[label])
                found[label] = self._as_proved(assumed.statement, assumed.here)
        return found

    def _asserted(self, statement: Term, proof: str) -> str:
        name = self._scope.fresh("fact")
        self.script += asserted(name, self._scope(statement), [f"exact {proof}."])
        return name

    def _written(self, statement: Term, proof_in: ProofIn, scope: Scope) -> str:
        """Proves the statement as the kernel has it."""
        is_written = self._proof.written_out
        return to_written(statement, proof_in, scope) if is_written else proof_in(scope)

    def _unwritten(self, statement: Term, proof: str, scope: Scope) -> str:
        """From a proof of it as the kernel has it."""
        return from_written(statement, proof, scope) if self._proof.written_out else proof

    def _everywhere(self, statement: Term, proof_in: ProofIn) -> Proved:
        scope, parameters = self._scope.taking(free_variables(statement))
        proof = function(parameters, proof_in(scope))
        is_long = self._proof.written_out
        return Proved(statement, self._asserted(closed(statement), proof) if is_long else proof)

    def _as_proved(self, statement: Term, proof_in: ProofIn) -> Proved:
        written = self._assumptions.as_proved(statement)
        return self._everywhere(written, lambda scope: self._written(statement, proof_in, scope))

    def _given(self, label: Label, is_defined: ProofIn) -> ProofIn:
        """A hypothesis, from a proof of the kernel's goal that it is defined."""
        statement = self._conjecture.statements[label]
        condition = TRUE if self._proof.vacuous else defined(statement)

        def proof_in(scope: Scope) -> str:
            here = Proved(statement, self._hypotheses[label]).here(scope)
            if condition == TRUE:
                return here
            inner, parameters = scope.taking(inner_variables(statement))
            has_a_value = self._unwritten(condition, is_defined(inner), inner)
            return call(here, function(parameters, has_a_value))

        return proof_in

    def _usable(self, label: Label, usable: Term) -> Proved:
        """At first, a hypothesis may have the premise that it is defined."""
        statement, premise = self._conjecture.statements[label], self._scope.fresh("defined")
        proof_in = self._given(label, lambda _: premise)
        if label.of_definedness not in self._kernel.open_goals:
            return self._as_proved(statement, proof_in)

        def conditional(scope: Scope) -> str:
            typed = f"{premise} : {scope(usable.operands[0])}"
            return function(typed, self._written(statement, proof_in, scope))

        return self._everywhere(usable, conditional)

    def _once_defined(self, label: Label, is_defined: Proved) -> Proved:
        statement = self._conjecture.statements[label]
        return self._as_proved(statement, self._given(label, is_defined.here))

    def _cite(self, citation: Citation, context: Context, shown: Proved | None = None) -> Proved:
        """``shown`` is the goal that the lemma's averages exist, if it has one."""

        def exists(need: Term, scope: Scope) -> str:
            if scope.finite:
                return context.existence_of(need, scope)
            proofs = dict(parts_of(shown.statement, shown.here(scope))) if shown else {}

            def joining(part: Term) -> str:
                if part.op == "and":
                    return conjunction(list(map(joining, part.operands)))
                return proofs.get(part) or context.existence_of(part, scope)

            return self._unwritten(need, joining(self._assumptions.as_proved(need)), scope)

        script, proved = citation_of(citation, self._lemmas[citation.lemma], exists, self._scope)
        self.script += script
        return self._as_proved(cited(citation), proved.here)

    def _concluded(self, label: Label, shown: Proved) -> str:
        statement = goals(self._conjecture).get(label, FALSE)
        scope, parameters = self._scope.taking(free_variables(statement))
        return function(parameters, self._unwritten(statement, shown.here(scope), scope))
