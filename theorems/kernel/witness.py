"""When a finite distribution shows that a conjecture fails."""

from theorems.kernel.binding import instance
from theorems.kernel.evaluate import At, Undefined, World
from theorems.kernel.proof import Conjecture
from theorems.kernel.reals import Undecided
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import Classifier, counts_in, subterms

_INVALID = "a hypothesis fails, or the weights are not a distribution"


def check_witness(conjecture: Conjecture, world: World, at: At, *, ill_defined: bool) -> None:
    """Require a distribution on which the hypotheses hold, and the conclusion is false ``at``.

    For ``ill_defined``, no hypothesis may be false, and some statement must have no value.
    """
    try:
        require(world.is_distribution(), _INVALID)
        _require_classes_in_range(conjecture, world, at)
        require(world.satisfies(conjecture.given, where_defined=ill_defined), _INVALID)
        if ill_defined:
            require(world.first_undefined(conjecture.terms), "every term is defined")
        else:
            require(not world.value(conjecture.show, at), "the conclusion holds")
    except Undefined:
        raise Rejected("in the witness: the conclusion has no value") from None
    except (Rejected, Undecided) as error:
        raise Rejected(f"in the witness: {error}") from None


def _require_classes_in_range(conjecture: Conjecture, world: World, at: At) -> None:
    """Require that of every count, class and classifier, even one that no statement reaches."""
    for count in counts_in(conjecture.terms):
        world.classes(count)
    for free in conjecture.show.classes:
        world.value(free, at)
    for part in {part for term in conjecture.terms for part in subterms(term)}:
        if isinstance(part, Classifier):
            for atom in range(len(world.weights)):
                world.value(part.with_operands([instance("x")]), {"x": atom})
