"""What the tactics get to see of a ledger."""

from theorems.engine.polarity import all_of, has_quantifier
from theorems.engine.prove.facts import instances_in
from theorems.engine.prove.quantifiers.ledger import Ledger
from theorems.engine.prove.standpoint import Standpoint
from theorems.kernel.logic import conjuncts, negation
from theorems.kernel.proof import Conjecture, Fact
from theorems.kernel.terms import ZERO, Apply, Binder, Term


def for_the_tactics(ledger: Ledger, whole: Standpoint) -> tuple[Standpoint, list[Fact]]:
    """Without what only says that a quantified statement holds, unless more hangs on that."""
    facts = list(dict.fromkeys(fact for entry in ledger.local for fact in entry.facts))
    parts = {label: conjuncts(statement) for label, statement in ledger.known.items()}
    every = [*(fact.term for fact in facts), *(part for each in parts.values() for part in each)]
    known = dict(ledger.known)
    if not any(has_quantifier(each) and not _is_bare(each) for each in every):
        plain = [fact for fact in facts if not _is_bare(fact.term)]
        # A lifting must keep clear of the goal's instances, so they must stay in sight.
        facts = plain if instances_in(plain) == instances_in(facts) else facts
        known = {label: s for label, s in known.items() if not all(map(_is_bare, parts[label]))}
    # These stand as steps only so that their names count as taken.
    others = (*whole.conjecture.terms, *ledger.known.values(), *(e.statement for e in ledger.local))
    show = negation(all_of([fact.term for fact in facts]))
    conjecture = Conjecture(tuple(known.values()), others, show)
    return Standpoint(conjecture, known, {}, whole.averages, whole.counts), facts


def _is_bare(conjunct: Term) -> bool:
    """Whether it only says that a quantified statement holds, or that it fails."""
    if conjunct.op not in (">", "<=") or conjunct.operands[1] != ZERO:
        return False
    match conjunct.operands[0]:
        case Apply("ind", (Binder(count=None),)) | Binder("min" | "max", _, Apply("ind")):
            return has_quantifier(conjunct)
    return False
