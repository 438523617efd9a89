"""The notes under a verdict: the engine's own, and names that may be typos."""

from itertools import chain

from theorems.language.claim import symbols
from theorems.language.errors import nearest, quote
from theorems.results import Result

MOST_TYPOS = 3


def notes(result: Result) -> list[str]:
    return [*result.notes, *_typos(result)[:MOST_TYPOS]]


def _typos(result: Result) -> list[str]:
    claim = result.claim
    if result.verdict != "refuted" or not claim.given:
        return []
    mentioned = list(chain(*symbols(statement.term for statement in claim.given)))
    loose = [name for name in chain(*symbols([claim.show.term])) if name not in mentioned]
    # Where a refutation is expected, a free name is most likely meant, as an arbitrary scorer is.
    cutoff = 0.7 if result.as_expected else 0.5
    guesses = {name: nearest(name, [*mentioned, *claim.let], cutoff) for name in loose}
    return [
        f"no hypothesis mentions {quote(name)}, so it may be a typo"
        + (f"; did you mean {quote(guesses[name])}?" if guesses[name] else "")
        for name in sorted(loose, key=lambda name: not guesses[name])
        if guesses[name] or not result.as_expected
    ]
