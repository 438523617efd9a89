"""A written proof as aligned calculations, and what is amiss with its reasons."""

from collections.abc import Callable, Iterator, Sequence

from theorems.kernel.proof import Label, Part, Proof
from theorems.language.chains import Chain, Link
from theorems.language.claim import PlainClaim
from theorems.language.syntax import Syntax
from theorems.report.lines import Calculation, Line, Phrase, Piece, Row, joined
from theorems.report.sample_steps import drawn_on

Why = Callable[[Link], Phrase]  # What stands beside a link.


def chain_lines(chain: Chain, why: Why, *, with_name: bool) -> list[Line]:
    heading: Phrase = [f"{chain.name}  "] if with_name else []
    if chain.where:
        heading += ["where ", chain.where, ":  "]
    if chain.start is None:
        (only,) = chain.links
        return [Line([*heading, only.right, "   ", *why(only)], 1)]
    rows = tuple(Row(link.relation, link.right, why(link)) for link in chain.links)
    calculation = Calculation(chain.start, rows)
    if not heading:
        return [Line([], 1, calculation=calculation)]
    return [Line(heading, 1), Line([], 2, calculation=calculation)]


def as_cited(link: Link) -> Phrase:
    return by([reason.shown for reason in link.reasons]) if link.reasons else []


def by(reasons: Sequence[Piece]) -> Phrase:
    return ["by ", *joined([each] for each in reasons)] if reasons else ["by algebra"]


def mention(claim: PlainClaim, label: Label) -> str | Syntax:
    """A side condition is shown as itself, and anything else by its name."""
    reasons = (reason for link in claim.links for reason in link.reasons)
    return next((each.shown for each in reasons if each.label == label), reference(claim, label))


def reference(claim: PlainClaim, label: Label) -> str:
    """A guard is no hypothesis that the writer knows of, so it goes by what it guards."""
    guard = claim.by_label.get(label)
    return f"the chances of {guard.of_draw}" if guard and guard.of_draw else claim.reference(label)


def shortfalls(claim: PlainClaim, proof: Proof) -> Iterator[tuple[Link, list[Label]]]:
    """Each link whose checked proof uses more than it cites, with what that is."""
    for link in claim.links:
        if link.reasons and link.label in proof.blocks:
            used = drawn_on(claim, proof, link.label)
            more = [e for e in used if e not in link.cited and not is_from_the_library(claim, e)]
            if more:
                yield link, more


def is_from_the_library(claim: PlainClaim, label: Label) -> bool:
    """Whether it is a standard lemma that the prover has cited by itself."""
    return label.part is Part.LEMMA and label.number > len(claim.uses)
