"""The notes under a verdict: the engine's, and names that may be typos."""

from theorems.kernel.names import symbols
from theorems.language.errors import nearest, quote
from theorems.language.printer import text
from theorems.language.shapes import is_over_samples
from theorems.plain import PlainResult

MOST_TYPOS = 3


def notes(result: PlainResult) -> list[str]:
    return [*result.notes, *_typos(result)]


def warnings(result: PlainResult) -> list[str]:
    """The notes that suggest the claim is not what its writer meant. Any note on a proof does."""
    own = result.notes if result.verdict == "proved" else ()
    return [*own, *_typos(result)]


def _typos(result: PlainResult) -> list[str]:
    claim = result.claim
    if result.verdict != "refuted" or not claim.own_given:
        return []
    mentioned = [name for names in symbols(claim.conjecture.given) for name in names]
    sizes = [text(p.count) for p in claim.show.term.parts if is_over_samples(p) and p.count]
    loose = [
        name
        for names in symbols([claim.show.term])
        for name in names
        if name not in (*mentioned, *sizes)
    ]
    # Where a refutation is expected, a free name is most likely meant, as an arbitrary scorer is.
    cutoff = 0.7 if claim.expect == "refuted" else 0.5
    with_guess, without = [], []
    for name in loose:
        note = f"no hypothesis mentions {quote(name)}, so it may be a typo"
        if guess := nearest(name, [*mentioned, *claim.let], cutoff):
            with_guess.append(f"{note}; did you mean {quote(guess)}?")
        elif claim.expect != "refuted":
            without.append(note)
    return [*with_guess, *without][:MOST_TYPOS]
