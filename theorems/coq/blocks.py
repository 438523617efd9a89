"""Follows a block as the kernel does. Each move adds its fact to Coq's context."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from theorems.coq import analysis, derivatives, samples
from theorems.coq.closings import Fact, contradiction
from theorems.coq.congruence import congruence
from theorems.coq.existence import existence
from theorems.coq.lifting import Lifting
from theorems.coq.printing import call
from theorems.coq.rearranging import rearranged
from theorems.coq.scope import (
    Meaning,
    NotExported,
    Proved,
    Scope,
    Script,
    asserted,
    by,
    conjunct,
    intros,
)
from theorems.kernel.binding import closed, free_variables, quantified, rename, substitute
from theorems.kernel.calculus import mean_value
from theorems.kernel.check import any_axiom
from theorems.kernel.lifting import lift
from theorems.kernel.logic import negation
from theorems.kernel.proof import (
    Axiom,
    Block,
    Choose,
    Generalise,
    Have,
    Identity,
    Instantiate,
    Label,
    Lift,
    MeanValue,
    Move,
    Support,
    Use,
)
from theorems.kernel.quantifier_rules import choose, instantiate, support
from theorems.kernel.terms import Binder, Number, Sort, Term, Variable

_AT_A_CLASS = {
    **{"all": "all_classes_at", "any": "any_class_at"},
    **{"max": "greatest_bounds", "min": "least_bounds"},
}
_CHOOSING_A_CLASS = {
    **{"all": "choose_all_classes", "any": "choose_any_class"},
    **{"max": "choose_greatest", "min": "choose_least"},
}


@dataclass(frozen=True)
class Context:
    """What may be used at one place in a proof, as the kernel has it and as Coq does."""

    scope: Scope
    identities: Mapping[str, Identity]
    counts: Sequence[Term]
    finite_is_enough: bool
    known: Mapping[Label, Proved] = field(default_factory=dict)
    facts: Mapping[str, Fact] = field(default_factory=dict)
    # The proof of each fact so far, and of each part of what is assumed to exist.
    proofs: Mapping[Term, str] = field(default_factory=dict)

    def shown(
        self, name: str, statement: Term, variables: Sequence[Variable], block: Block
    ) -> tuple[str, Script]:
        """Asserts the statement at all these variables. The block refutes its negation."""
        proof, denied = self.scope.fresh("fact"), self.scope.fresh("denied")
        scope, names = self.scope.introducing(variables)
        inner = replace(self, scope=scope)._with(name, negation(statement), denied)
        script = intros(names)
        script.append(f"apply refuted; intro {denied}.")
        for move in block.moves:
            lines, inner = inner._after(move)
            script += lines
        script.append(f"{contradiction(block.closing, inner.facts, self.identities, inner.scope)}.")
        return proof, asserted(proof, self.scope(quantified("all", variables, statement)), script)

    def existence_of(self, need: Term, scope: Scope) -> str:
        """Proves that some averages exist, where the kernel asks for no further step."""
        if scope.finite:
            return by(f"all_exist {scope.finite}", scope(need))
        if need in self.proofs:
            return self.proofs[need]
        if closed(need) in self.proofs:
            return Proved(need, self.proofs[closed(need)]).here(scope)
        # The kernel accepts no such proof. Coq is left to say the same.
        return by("assumption", scope(need))

    def _with(self, name: str, statement: Term, proof: str) -> Self:
        facts, fact = dict(self.facts), Fact(statement, proof)
        while (earlier := facts.get(name, fact)).statement != fact.statement:
            facts[name], name, fact = fact, f"{name}'", earlier  # As the kernel renames it.
        facts[name] = fact
        return replace(self, facts=facts, proofs={**self.proofs, statement: proof})

    def _by(self, name: str, statement: Term, tactic: str) -> tuple[Script, Self]:
        proof = self.scope.fresh("fact")
        line = f"assert ({proof} : {self.scope(statement)}) by ({tactic})."
        return [line], self._with(name, statement, proof)

    def _naming(
        self, name: str, statement: Term, new: Variable | str, some: str
    ) -> tuple[Script, Self]:
        """``some`` proves that there is a value of the new name at which the statement holds."""
        if isinstance(new, Variable):
            scope, names = self.scope.introducing([new])
        else:
            names = [self.scope.fresh(new)]
            scope = self.scope.meaning({new: Meaning(names[0])})
        proof = scope.fresh("fact")
        value, *among = names
        rest = f"[{among[0]} {proof}]" if among else proof
        line = f"case {some}; intros {value} {rest}."  # ``destruct`` searches the whole context.
        return [line], replace(self, scope=scope)._with(name, statement, proof)

    def _after(self, move: Move) -> tuple[Script, Self]:
        scope = self.scope
        match move:
            case Use(name, source, at, classes):
                statement, proof = self.known[source]
                variables = free_variables(statement)
                values = [substitute(rename(each, at), classes) for each in variables]
                fact = substitute(rename(statement, at), classes)
                return [], self._with(name, fact, scope.at(proof, variables, values))
            case Axiom(name, axiom, of):
                fact = any_axiom(axiom, of, self.counts, self.finite_is_enough)
                return self._by(name, fact, self._axiom(axiom, of, fact))
            case Have(name, statement, block):
                proof, script = self.shown(name, statement, (), block)
                return script, self._with(name, statement, proof)
            case Generalise(_, statement, block):
                proof, script = self.shown(move.name, statement, free_variables(statement), block)
                known = {**self.known, move.label: Proved(statement, proof)}
                return script, replace(self, known=known)
            case Lift(name, sums, op, at, block):
                premise, conclusion, _ = lift(sums, op, at)
                lifting = Lifting(move, self.existence_of)
                proof, script = self.shown(name, premise, lifting.variables, block)
                line, after = self._by(
                    name, conclusion, f"exact {lifting.conclusion(proof, scope)}"
                )
                return script + line, after
            case MeanValue(name, curve, point, start, end, block):
                premise, conclusion = mean_value(curve, point, start, end, ())
                proof, script = self.shown(name, premise, [point], block)
                some = scope(quantified("any", [point], conclusion))
                tactic = derivatives.mean_value(move, proof, scope)
                line, after = self._naming(name, conclusion, point, by(tactic, some))
                return script + line, after
            case Instantiate(name, of, at):
                fact, proof = instantiate(of, at), self._instance(of, at)
                if of.ranges_over is Sort.NUMBER:
                    return self._by(name, fact, f"fit {proof}")
                return [], self._with(name, fact, proof)
            case Choose(name, of, chosen):
                return self._naming(name, choose(of, chosen, ()), chosen, self._choice(of))
            case Support(name, slope=slope):
                fact, slopes = support(move, ()), scope.fresh(slope)
                some = f"exists {slopes} : R -> R, {scope.meaning({slope: Meaning(slopes)})(fact)}"
                return self._naming(
                    name, fact, slope, by(analysis.support(move, fact, scope), some)
                )

    def _instance(self, of: Binder, at: Term) -> str:
        scope, body = self.scope, self.scope.body_of(of)
        if not of.count or of.ranges_over is Sort.SAMPLE:
            return call(f"{of.reduction}_at", body, scope(at))
        among = scope.is_among(at, of.count)
        return call(_AT_A_CLASS[of.reduction], scope(of.count), body, scope(at), among)

    def _choice(self, of: Binder) -> str:
        scope, body = self.scope, self.scope.body_of(of)
        if of.ranges_over is Sort.CLASS:
            return call(_CHOOSING_A_CLASS[of.reduction], scope.is_count(of.count), body)
        default = scope(Variable(scope.fresh("any"), of.ranges_over, of.count))
        return call(f"choose_{of.reduction}", default, body)

    def _axiom(self, name: str, of: Sequence[Term], statement: Term) -> str:
        scope = self.scope
        match name:
            case "count":
                return f"exact (count_positive {scope.is_count(of[0])})"
            case "range":
                count, among = scope.is_count(of[0].count), scope.is_among(of[0], of[0].count)
                return f"exact (class_in_range {count} {among})"
            case "whole":
                return f"exact {call('whole_numbers_apart', *map(self._is_whole, of))}"
            case "indicator":
                return "apply indicator"
            case "congruence":
                return congruence(of, scope)
            case "rearrange":
                return rearranged(of[0], of[1], scope, enter_averages=self.finite_is_enough)
            case "exists" | "dominated":
                return existence(name, of, statement, scope)
        if name in samples.AXIOMS:
            return samples.axiom(name, of, statement, scope)
        if name not in analysis.AXIOMS:
            raise NotExported(f"the axiom {name!r} has no proof in Coq")
        return analysis.axiom(name, of, statement, scope)

    def _is_whole(self, term: Term) -> str:
        if isinstance(term, Number):
            return call("whole_numeral", f"({term.value})")
        if term.count:
            return call("whole_class", self.scope.is_among(term, term.count))
        return call("whole_count", self.scope.is_count(term))


def parts_of(statement: Term, proof: str) -> Iterator[tuple[Term, str]]:
    """What the statement joins by ``and`` at any depth, each with its proof."""
    if statement.op != "and":
        yield statement, proof
        return
    for i, part in enumerate(statement.operands):
        yield from parts_of(part, conjunct(proof, i, len(statement.operands)))
