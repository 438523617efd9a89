"""The script of a claim's theorem: its lemmas first, and then its own proof or its witness."""

from dataclasses import replace
from typing import NamedTuple

from theorems.coq.citing import StatedLemma
from theorems.coq.claimed import Claimed, claimed, has_a_value
from theorems.coq.derivation import Derivation
from theorems.coq.printing import call
from theorems.coq.scope import (
    Proved,
    Scope,
    Script,
    asserted,
    by,
    conjunct,
    function,
    intros,
    key_of,
    key_of_values,
)
from theorems.coq.setting import Setting, setting_of
from theorems.coq.unknowns import Declared, declared_as
from theorems.coq.witnesses import Model
from theorems.kernel.binding import free_variables
from theorems.kernel.certificate import Counterexample, verdict_of
from theorems.kernel.citing import cited
from theorems.kernel.definedness import defined
from theorems.kernel.proof import SHOW, Citation, Conjecture, Proof
from theorems.kernel.terms import TRUE, Apply, Term
from theorems.kernel.writing_out import joined

UNFOLD = "#unfold"  # In a script, it stands for the tactic that unfolds the claim's definitions.


class Argued(NamedTuple):
    """What is claimed, and the script of its theorem."""

    claimed: Claimed
    setting: Setting
    script: Script


class Arguer:
    """Writes the script for one file. With ``only_finite``, the distribution is assumed to be."""

    def __init__(self, *, only_finite: bool = False) -> None:
        self._only_finite, self._top = only_finite, Scope()
        self._lemmas: dict[Conjecture, StatedLemma] = {}

    def _new_scope(self) -> Scope:
        finite = self._top.fresh("finite") if self._only_finite else None
        return replace(self._top, finite=finite, measurable={})

    def _declared(self, setting: Setting) -> tuple[Scope, Declared]:
        chances = [self._top.fresh("chances") for _ in setting.draws]
        scope = replace(self._new_scope(), draws=setting.draws, chances=chances)
        return declared_as(setting.symbols, setting.counts, scope)

    def proved(self, conjecture: Conjecture, proof: Proof) -> Argued:
        """For the goal that the statement holds of all its variables."""
        what, script = claimed(conjecture, verdict_of(proof)), self._its_lemmas(proof)
        setting = setting_of(conjecture, what)
        scope, declared = self._declared(setting)
        hypotheses = {label: scope.fresh("given") for label in what.hypotheses}
        repeated = {
            label: function(f"_ : {scope(what.exists[label].operands[0])}", hypotheses[first])
            for label, first in what.repeated.items()
        }
        derivation = Derivation(conjecture, proof, what, hypotheses | repeated, self._lemmas, scope)
        setting = setting._replace(measurable=tuple(scope.measurable), is_finite=self._only_finite)
        space, *rest = ([name for name, _ in part] for part in setting.declared(scope))
        script += intros(space) + [f"pose ({_labelled(scope)})."] * bool(setting.draws)
        script += intros([name for part in rest for name in part])
        script.append(f"{UNFOLD}; fit_goal {_in_basic_terms(what, setting, scope)}.")
        if setting.has_distribution:
            script += ["change (Distribution X) in P."] * bool(setting.draws)
            script.append("destruct (someone_drawn P) as [someone].")
        else:
            script += (
                ["intros [someone]."] if space else ["pose (X := unit); pose (someone := tt : X)."]
            )
            script.append("destruct (some_finite someone) as [P _].")
        script += intros([name for name, _ in _assumed(setting, declared.hypotheses, scope)])
        script += intros(list(hypotheses.values()))
        script += derivation.script
        return Argued(what, setting, script)

    def _its_lemmas(self, proof: Proof) -> Script:
        script = []
        for citation, its_proof in proof.lemmas.values():
            if citation.lemma not in self._lemmas:
                script += self._its_lemmas(its_proof)
                statement, lines, setting = self._lemma(citation.lemma, its_proof)
                name = self._top.fresh("lemma")
                self._lemmas[citation.lemma] = StatedLemma(name, setting)
                script += asserted(name, statement, lines)
        return script

    def _lemma(self, conjecture: Conjecture, proof: Proof) -> tuple[str, Script, Setting]:
        """Its statement as the kernel cites it, its script, and what it is about."""
        what = claimed(conjecture, "proved")
        setting = setting_of(conjecture, what)
        scope, declared = self._declared(setting)
        exists = {label: scope.fresh("exists") for label in what.exists}
        given, hypotheses = scope.fresh("given"), dict(exists)
        for position, (label, statement) in enumerate(
            zip(what.given, conjecture.given, strict=True)
        ):
            hypotheses[label] = _weakened(
                statement, conjunct(given, position, len(what.given)), scope
            )
        what = what._replace(conclusions={SHOW: what.conclusions[SHOW]})
        derivation = Derivation(conjecture, proof, what, hypotheses, self._lemmas, scope)
        setting = setting._replace(measurable=tuple(scope.measurable), is_finite=self._only_finite)
        space, distribution, others = setting._replace(has_averages=True).declared(scope)
        typed = [*distribution, ("someone", "X"), *others]
        typed += _assumed(setting, declared.hypotheses, scope)
        typed += [(name, scope(what.exists[label])) for label, name in exists.items()]
        binders = {name: f"({name} : {kind})" for name, kind in space}
        binders |= {"X": f"({_labelled(scope)})"} if setting.draws else {}
        binders |= {name: f"({name} : {kind})" for name, kind in typed}
        script, head = intros([*binders, *[given] * bool(what.given)]), " ".join(binders.values())
        script += derivation.script
        return f"forall {head}, {scope(cited(Citation('', conjecture)))}", script, setting

    def _closed_script(self, conjecture: Conjecture, proof: Proof) -> Script:
        """Shows that a statement about the reals alone is defined and true, for a witness."""
        what = claimed(conjecture, "proved")
        derivation = Derivation(conjecture, proof, what, {}, {}, self._new_scope())
        return ["intros X P someone.", *derivation.script]

    def refuted(self, conjecture: Conjecture, witness: Counterexample) -> Argued:
        """For the goal that the statement does not hold of all its variables."""
        what, model = (
            claimed(conjecture, verdict_of(witness)),
            Model(conjecture, witness, self._closed_script),
        )
        setting, scope = setting_of(conjecture, what), model.scope
        setting = setting._replace(is_finite=setting.has_averages)
        values = setting.variables(scope)
        script = ["intro claim.", *model.script]
        script.append(f"assert (conclusion : {_in_basic_terms(what, setting, scope)}).")
        script.append(f"{{ generalize {call('claim', *values)}. {UNFOLD}. intro here. fit here. }}")
        proofs = ["(inhabits someone)"] * (setting.has_instances and not setting.has_distribution)
        proofs += [
            scope.meanings[key_of(each)].proof
            for each in setting.symbols
            if each in setting.counts or each.count
        ]
        proofs += [*scope.chances, *[str(scope.finite)] * setting.is_finite]
        proofs += [f"ltac:(all_exist {scope.finite})"] * (len(what.hypotheses) - len(what.given))
        proofs += [f"ltac:({model.holds(each)})" for each in what.given.values()]
        script += [f"specialize (conclusion {each})." for each in proofs]
        return Argued(what, setting, [*script, _absurd(conjecture, witness, what, model)])


def _absurd(conjecture: Conjecture, witness: Counterexample, what: Claimed, model: Model) -> str:
    """Ends the script, from the ``conclusion``."""
    if witness.ill_defined:
        whole = joined("and", list(what.conclusions.values()) or [TRUE])
        return f"revert conclusion; change (~ {model.scope(whole)}); {model.fails(whole)}."
    show, placed = conjecture.show, model.placed
    holds = Proved(show, "conclusion").here(placed)
    if defined(show) != TRUE:
        holds = call(holds, by(model.holds(has_a_value(show), placed), placed(has_a_value(show))))
    return f"exact {call(by(model.fails(show, placed), f'~ {placed(show)}'), holds)}."


def _assumed(
    setting: Setting, side_conditions: list[tuple[str, str]], scope: Scope
) -> list[tuple[str, str]]:
    """The hypotheses on the symbols and on the distribution, under the scope's names for them."""
    own = [*scope.chances, *(scope.measurable[key_of_values(each)] for each in setting.measured)]
    names = [*(name for name, _ in side_conditions), *own, *filter(None, [scope.finite])]
    assumed = setting._replace(has_averages=True).assumed(scope)
    return [(name, statement) for name, (_, statement) in zip(names, assumed, strict=True)]


def _labelled(scope: Scope) -> str:
    """The definition of the instances, where they come with draws."""
    return f"X := Labelled {scope.plain_instances} {scope.labels}"


def _in_basic_terms(what: Claimed, setting: Setting, scope: Scope) -> str:
    """The statement, with no let in it."""
    premises = [f"({text})" for _, text in setting.assumed(scope)]
    premises += map(scope, what.hypotheses.values())
    return f"({' -> '.join([*premises, scope(Apply('and', *what.conclusions.values()))])})"


def _weakened(statement: Term, proof: str, scope: Scope) -> str:
    """From a proof that it holds everywhere, one that it holds where it is defined."""
    if defined(statement) == TRUE:
        return proof
    inner, parameters = scope.taking(free_variables(statement))
    unused = f"(_ : {inner(has_a_value(statement))})"
    return function(f"{parameters} {unused}", Proved(statement, proof).here(inner))
