"""Converts certificates of formats 1 to 4, each of which adds to the one before."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from theorems.certificates.reading import Reader
from theorems.derived.equalities import equal_arguments, equal_classes, equal_terms, naming
from theorems.derived.existence import Existing, by_logic, under_guard
from theorems.derived.liftings import Factor, Summand, of_sums, sides, termwise
from theorems.kernel import formulas
from theorems.kernel.assumptions import Assumptions
from theorems.kernel.binding import opened
from theorems.kernel.certificate import Json, statement_texts
from theorems.kernel.names import names_in, symbols
from theorems.kernel.proof import (
    SUPPOSITION,
    Axiom,
    Choose,
    Conjecture,
    Have,
    Instantiate,
    Label,
    Lift,
    Move,
    Part,
    Proof,
)
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import CALLED, TRUE, Apply, Average, Binder, Sort, Term
from theorems.kernel.writing_out import joined

_CONGRUENCES: Mapping[str, Callable[..., tuple[Term, ...]]] = {
    "equal terms": equal_terms,
    "equal classes": equal_classes,
    "equal arguments": equal_arguments,
}
_CALL_ON_A_NAME = re.compile(r"([\w']+)\(([\w']+)\)")
_WRITTEN_BY_RELEASES = re.compile(r"x\d*")


def with_newest_keys(part: Json, number: int) -> Json:
    """A file of that format, or one of its lemmas, with the keys that later formats have added."""
    part = part | {"takes": {}}
    if number < 4:
        part |= {"functions": [], "uses": []}
    if number < 2:
        part |= {"classes": {}, "written_out": False, "claim": _respelt_claim(part)}
    uses = [
        use | {"with": [each | {"takes": {}} for each in use["with"]]}
        for use in part.get("uses", ())
    ]
    return part | {"uses": uses}


class OlderReader(Reader):
    """Makes their rules of the kernel's, and adds the moves that show averages to exist."""

    def _conjecture(self) -> Conjecture:
        """These formats assume the averages of the steps too, and guard only those of a family."""
        conjecture, vacuous = super()._conjecture(), self.part["verdict"] == "vacuous"
        how = {"vacuous": vacuous, "written_out": self._is_written_out}
        is_a_proof = vacuous or self.part["verdict"] == "proved"
        if is_a_proof and not Assumptions(conjecture, **how).finite_is_enough:
            terms = conjecture.given if vacuous else conjecture.terms
            outright = dict.fromkeys(each for term in terms for each in _of_no_family(term))
            steps = () if vacuous else conjecture.steps
            conjecture = replace(conjecture, mentioned=(*steps, *outright))
        self._existing = Existing(Assumptions(conjecture, **how))
        return conjecture

    def _proof(self, keys: Json, vacuous: bool) -> Proof:
        proof, blocks = super()._proof(keys, vacuous), {}
        for number, (citation, _) in proof.lemmas.items():
            if needs := self._existing.assumptions.lacking_for(citation):
                if not (block := self._existing.block(SUPPOSITION, joined("and", needs))):
                    raise Rejected(f"in 'lemma {number}': a lemma's average is not known to exist")
                blocks[Label(Part.LEMMA, number, definedness=True)] = block
        return replace(proof, blocks={**blocks, **proof.blocks})

    def _moves(self, keys: Json) -> Sequence[Move]:
        name = str(keys.get("name"))
        if "lift" in keys:
            sums = [tuple(map(self._summand, one_sum)) for one_sum in keys["lift"]]
            return self._existent(
                of_sums(name, sums, bool(keys["strict"]), self._block(keys["proof"]))
            )
        if "termwise" in keys:
            over, body = list(map(self._variable, keys["over"])), self._number(keys["termwise"])
            return self._existent(
                termwise(name, over, body, keys["is"], self._block(keys["proof"]))
            )
        if "pick" in keys:
            return [Choose(name, self._extreme(keys["of"]), self._variable(keys["pick"]))]
        if "let" in keys:
            return naming(name, self._new_number(keys["let"]), self._number(keys["be"]))
        if keys.get("axiom") == "extreme":
            extreme, chosen = keys["of"]
            return [Instantiate(name, self._extreme(extreme), self._read(chosen, None))]
        move = self._move(keys)
        if isinstance(move, Axiom) and move.axiom in _CONGRUENCES:
            return [Axiom(name, "congruence", _CONGRUENCES[move.axiom](*move.of))]
        return [move]

    def _extreme(self, text: str) -> Binder:
        extreme = self._binder(text)
        require(extreme.reduction in ("max", "min"), "only a maximum or a minimum is attained")
        return extreme

    def _summand(self, summand: Json) -> Summand:
        factors = []
        for factor in summand["factors"]:
            if not isinstance(average := self._number(factor["average"]), Average):
                raise Rejected("a factor is not an average")
            factors.append(Factor(average, tuple(map(str, factor["at"]))))
        return Summand(self._number(summand["coefficient"]), tuple(factors))

    def _existent(self, move: Lift) -> list[Move]:
        """Where an average exists under a guard, the stored proof shows that beside the premise."""
        try:
            reason = self._existing.before(move)
        except Rejected:
            reason = None  # The kernel will say why, and where.
        if not reason or reason.guard == TRUE:
            return [*(reason.moves if reason else ()), move]
        both = Have(move.name, Apply("and", reason.guard, sides(move).premise), move.proof)
        from_both = by_logic(f"{move.name}'", [both])  # The supposition gives way to its namesake.
        guard = Have(move.name, reason.guard, from_both)
        return [guard, *under_guard(reason, move.name), replace(move, proof=from_both)]


def _of_no_family(term: Term, numbers: frozenset[str] = frozenset()) -> Iterator[Average]:
    """The averages that depend on no quantified number."""
    if not any(isinstance(part, Average) for part in term.parts):
        return
    if isinstance(term, Average) and numbers.isdisjoint(names_in([term])):
        yield term
    operands = list(term.operands)
    if isinstance(term, Binder):
        variables, *operands = opened(term, numbers)
        numbers |= {each.name for each in variables if each.sort is Sort.NUMBER}
    for operand in operands:
        yield from _of_no_family(operand, numbers)


def _respelt_claim(file: Json) -> Json:
    """Format 1 may call an average's instances x, x2, ... even where the claim has a constant x."""
    texts = statement_texts(file)
    terms = list(map(formulas.read, texts))
    constants, functions = symbols(terms)
    instances = set().union(*map(formulas.instance_names, texts))
    free = {name for term in terms for name in term.instances}
    unused = (f"x{i}" for i in count(2) if f"x{i}" not in {*instances, *constants, *functions})
    clashing = sorted(instances.intersection([*constants, *functions]) - free)
    renamed = {name: next(unused) for name in clashing if _WRITTEN_BY_RELEASES.fullmatch(name)}

    def with_new_name(call: re.Match[str]) -> str:
        function, argument = call.groups()
        is_built_in = function in CALLED or function == "E"
        return call[0] if is_built_in else f"{function}({renamed.get(argument, argument)})"

    *others, show = (_CALL_ON_A_NAME.sub(with_new_name, text) for text in texts)
    hypotheses = len(file["claim"]["given"])
    return {"given": others[:hypotheses], "steps": others[hypotheses:], "show": show}
