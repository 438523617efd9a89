"""Terms as random numbers: some of their instances stand for the draws 0, 1, and so on.

These are the draws of ``Spec.v``, which are instances. The kernel's are labels there.
"""

from collections.abc import Sequence
from typing import NamedTuple

from theorems.coq.printing import call, listed
from theorems.coq.scope import Meaning, Scope, function
from theorems.kernel.binding import free_variables
from theorems.kernel.terms import Term, Variable

Layout = Sequence[Variable]  # The instance at each draw, or the one sample of the first ones.


def of_the_draws(layout: Layout, scope: Scope) -> tuple[Scope, str]:
    """The scope inside a function of the draws, and its parameter."""
    draws = scope.fresh("s")
    at = {
        each: Meaning(
            call("first", scope(each.count), draws) if each.count else f"({draws} {i}%nat)"
        )
        for i, each in enumerate(layout)
    }
    return scope.meaning(at), f"{draws} : Draws X"


def draws_taken(layout: Layout, scope: Scope) -> str:
    """How many, as a natural number."""
    size = layout[0].count if layout else None
    return call("Samples.size", scope(size)) if size else f"{len(layout)}%nat"


def random_number(term: Term, layout: Layout, scope: Scope) -> str:
    inner, parameter = of_the_draws(layout, scope)
    return function(parameter, inner(term))


def drawn_in(term: Term, layout: Layout) -> list[Variable]:
    """Those that the term depends on, in the order in which the kernel says that it exists."""
    return [each for each in free_variables(term) if each in layout]


def swaps(old: Layout, new: Layout) -> str:
    """For ``permuted``: they bring the draws of the new layout to their places in the old."""
    order, found = [*new, *old], []
    for i, each in enumerate(old):
        if (j := order.index(each)) != i:
            order[i], order[j] = order[j], order[i]
            found.append(f"({i}, {j})%nat")
    return listed(found)


class Averaged(NamedTuple):
    """A proof that a random number ``averages_to`` something, with its instances so laid out."""

    proof: str
    layout: Layout

    def laid_out(self, layout: Layout) -> str:
        """The proof for a layout that has all these instances."""
        needed = swaps(self.layout, layout)
        return self.proof if needed == "[]" else call("moved", needed, self.proof)

    def times(self, other: "Averaged") -> "Averaged":
        """For one that shares no instance with it."""
        proofs = self.proof, other.proof, "(fun _ _ => eq_refl)"
        both = [*self.layout, *other.layout]
        return Averaged(call("independent", str(len(self.layout)), *proofs), both)


def constant(term: Term, scope: Scope) -> Averaged:
    return Averaged(call("@averages_constant X", scope.distribution, scope(term)), [])


def existing(term: Term, layout: Layout, proof: str) -> Averaged:
    """From a proof of the kernel's ``exists_at(layout, term)``, which is not ``TRUE``."""
    return Averaged(call("its_average", proof), drawn_in(term, layout))
