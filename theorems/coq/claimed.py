"""The hypotheses and conclusions of a claim's theorem, as closed terms with their names."""

from typing import NamedTuple

from theorems.kernel.binding import closed, free_variables, quantified
from theorems.kernel.check import goals
from theorems.kernel.definedness import defined
from theorems.kernel.draws import draws_in, is_lawful
from theorems.kernel.existence import assumed_by
from theorems.kernel.proof import SHOW, Conjecture, Label, Part
from theorems.kernel.terms import FALSE, TRUE, Apply, Term, Variable

Named = dict[Label, Term]


class Claimed(NamedTuple):
    """That the hypotheses imply all the conclusions."""

    exists: Named
    given: Named
    conclusions: Named

    @property
    def repeated(self) -> dict[Label, Label]:
        """Each average that is assumed under a guard, and where it is also assumed without."""
        labels = {term: label for label, term in self.exists.items()}
        guarded = ((label, t.operands[1]) for label, t in self.exists.items() if t.op == "implies")
        return {
            label: labels[rest]
            for label, rest in guarded
            if rest in labels and rest.op != "implies"
        }

    @property
    def hypotheses(self) -> Named:
        """Those that a statement lists."""
        repeated = self.repeated
        return {label: t for label, t in self.exists.items() if label not in repeated} | self.given

    @property
    def terms(self) -> list[Term]:
        return [term for part in self for term in part.values()]


def claimed(conjecture: Conjecture, verdict: str) -> Claimed:
    """What a proof shows, or what a witness shows to be false.

    A proof is of the strongest reading, and a witness is against the weakest. So neither gains
    from the value that Coq gives to a quotient by zero.
    """
    assumed = assumed_by(conjecture.assuming(vacuous=verdict == "vacuous"))
    exists = {Label(Part.EXISTENCE, i): each for i, each in enumerate(assumed, 1)}
    statements = conjecture.statements
    given = {label: each for label, each in statements.items() if label.part is Part.GIVEN}
    if verdict == "vacuous":
        return Claimed(exists, _closed(given), {Label(Part.CONTRADICTION): FALSE})
    if verdict == "refuted":
        conclusion = {SHOW: where_defined(conjecture.show)}
        return Claimed(
            exists, _definedness(given) | _closed(given | _lawful(conjecture)), conclusion
        )
    conditional = {label: where_defined(each) for label, each in given.items()}
    is_defined = {label: each for label, each in goals(conjecture).items() if label.definedness}
    if verdict == "ill-defined":
        return Claimed(exists, conditional, _closed(is_defined))
    own = {label: each for label, each in is_defined.items() if label.part is not Part.STEP}
    return Claimed(exists, conditional, _closed(own | {SHOW: conjecture.show}))


def _lawful(conjecture: Conjecture) -> Named:
    """Further hypotheses, that the chances of each draw are defined and a distribution."""
    lawful = list(map(is_lawful, draws_in(conjecture.terms)))
    parts = (each for each in (*map(defined, lawful), *lawful) if each != TRUE)
    after = len(conjecture.given) + 1
    return {Label(Part.GIVEN, number): each for number, each in enumerate(parts, after)}


def _closed(statements: Named) -> Named:
    return {label: closed(each) for label, each in statements.items()}


def _definedness(statements: Named) -> Named:
    conditions = {label.of_definedness: defined(each) for label, each in statements.items()}
    return _closed({label: each for label, each in conditions.items() if each != TRUE})


def inner_variables(statement: Term) -> list[Variable]:
    """Those that ``defined`` brings in for the statement's binders."""
    own = free_variables(statement)
    return [each for each in free_variables(defined(statement)) if each not in own]


def has_a_value(statement: Term) -> Term:
    """That it is defined, at its own free instances and classes."""
    return quantified("all", inner_variables(statement), defined(statement))


def where_defined(statement: Term) -> Term:
    """That it holds wherever it has a value."""
    if defined(statement) == TRUE:
        return closed(statement)
    conditional = Apply("implies", has_a_value(statement), statement)
    return quantified("all", free_variables(statement), conditional)
