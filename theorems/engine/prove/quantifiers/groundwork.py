"""What is worked out once for all the goals: the lemmas' conclusions, and convexity."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import product

from theorems.engine.polarity import all_of, asserted_parts, has_quantifier, occurrences
from theorems.engine.prove.quantifiers.arguments import Arguments
from theorems.engine.prove.quantifiers.candidates import Universal
from theorems.engine.prove.quantifiers.ledger import Entry, Ledger, Names, used
from theorems.engine.prove.quantifiers.places import Generic
from theorems.engine.prove.tactician import Depth
from theorems.kernel.binding import free_variables
from theorems.kernel.logic import negation
from theorems.kernel.names import unknowns
from theorems.kernel.proof import Block, Generalise, Label, Part
from theorems.kernel.quantifier_rules import convexity
from theorems.kernel.terms import TRUE, Apply, Sort, Term, Unknown, Variable

# From what is known, refutes the fact that has this name and says this.
Refute = Callable[[Names, Mapping[Label, Term], str, Term, Depth], Block | None]


class Groundwork:
    """``ledger`` has the moves, and what is known after them.

    What is ``for_lemmas`` may show their hypotheses, and nothing else.
    """

    def __init__(
        self,
        names: Names,
        known: Mapping[Label, Term],
        refute: Refute,
        depth: Depth,
        for_lemmas: Mapping[Label, Term],
    ) -> None:
        self.rests_on, self._refute, self._generic = known, refute, Generic(names)
        lemmas = {label: each for label, each in known.items() if label.part is Part.LEMMA}
        self.ledger = Ledger(names, {label: s for label, s in known.items() if label not in lemmas})
        self.is_complete = True  # Whether no lemma is left with a hypothesis.
        for label, statement in lemmas.items():
            self._apply(label, statement, depth, for_lemmas)
        self._recognise_convexity()

    def _apply(
        self, label: Label, statement: Term, depth: Depth, more: Mapping[Label, Term]
    ) -> None:
        """Each hypothesis of a lemma is a goal of its own. Those that are proved are dropped."""
        lemma = used(label, statement, self._generic.renaming(statement))
        premise, conclusion = (
            lemma.statement.operands if statement.op == "implies" else (TRUE, TRUE)
        )
        parts = list(dict.fromkeys(asserted_parts(premise)))
        plain = [part for part in parts if not has_quantifier(part)]
        show = partial(self._shown, known={**more, **self.ledger.known})
        at_once = show(all_of(plain), Depth.FIRST_LOOK) if len(plain) > 1 else None
        shown = {p: at_once if at_once and p in plain else show(p, depth) for p in parts}
        if left := [part for part, entry in shown.items() if not entry]:
            conclusion, self.is_complete = Apply("implies", all_of(left), conclusion), False
        if len(left) == len(parts):
            self.ledger.known[label] = statement
        else:
            premises = [lemma, *filter(None, shown.values())]
            self.ledger.derive(conclusion, premises, is_general=True, from_the_goal=False)

    def _recognise_convexity(self) -> None:
        """A writer may have spelt it out in another way than the kernel does."""
        found = [each for s in self.ledger.known.values() for each in occurrences(s)]
        for occurrence in (each for each in found if each.is_universal and each.is_over_reals):
            universal, point = Universal(occurrence, Arguments()), Variable("#point")
            if len(universal.numbers) != 3 or universal.as_convexity():
                continue
            values = [
                Unknown(f, point)
                for f, takes in unknowns([universal.body]).items()
                if takes == (Sort.NUMBER,)
            ]
            intervals = dict.fromkeys(universal.limits(each, point) for each in universal.numbers)
            for limits, value, is_convex in product(
                sorted(intervals, key=len), values, (True, False)
            ):
                statement = convexity(value, point, is_convex, limits)
                if entry := self._shown(statement, Depth.FIRST_LOOK, self.ledger.known):
                    self.ledger.derive(statement, [entry], is_general=True, from_the_goal=False)
                    break

    def _shown(self, statement: Term, depth: Depth, known: Mapping[Label, Term]) -> Entry | None:
        """It is not made known, as it would mostly repeat what the hypotheses say."""
        names = self.ledger.names
        label = Label(Part.GENERAL, names.number())
        if not (proof := self._refute(names, known, str(label), negation(statement), depth)):
            return None
        self.ledger.moves.append(Generalise(label.number, statement, proof))
        return used(label, statement, {each: each for each in free_variables(statement)})
