"""The slips that show only in how a formula is written, and not in its term."""

from collections.abc import Iterable, Iterator, Mapping

from theorems.language.slips import Kind, Slip
from theorems.language.syntax import Call, Name, Reduction, Syntax, parts

Drawn = Mapping[int, Iterable[str]]  # For each bare average, by the id of its call: its instances.


def slips_in_writing(tree: Syntax, drawn: Drawn) -> Iterator[Slip]:
    yield from _shared_instances(tree, frozenset(), drawn)
    for part in parts(tree):
        match part:
            case Reduction("any", Call("implies"), loops) if not loops[-1].is_finite:
                problem = (
                    "any(implies(p, q) for ...) reads two ways; for some q where p holds, write "
                    "any(q for ... if p), and otherwise any(not p or q for ...)"
                )
                yield Slip(Kind.IMPLICATION, part.place, problem)


def _shared_instances(level: Syntax, around: frozenset[str], drawn: Drawn) -> Iterator[Slip]:
    """An average over a pair, one of which is also named outside it, looks like a conditional."""
    names, averages, pending, seen = set(around), [], [level], set()
    while pending:
        if id(part := pending.pop()) in drawn:
            averages.append(part)
        elif isinstance(part, Name):
            names.add(part.name)
        elif id(part) not in seen:
            seen.add(id(part))
            pending += part.children
    for average in averages:
        own = tuple(drawn[id(average)])
        if len(own) > 1 and (shared := next((each for each in own if each in names), None)):
            others = " ".join(f"for {each} in instances" for each in own if each != shared)
            word = "P" if isinstance(average, Call) and average.name == "P" else "E"
            problem = (
                f"this average reads two ways, as {shared} also stands outside it; write "
                f"{word}(... {others}) to keep {shared} as it is there, or "
                f"{word}(... for {shared} in instances {others})"
            )
            yield Slip(Kind.AVERAGE, average.place, problem, own)
        for inside in average.children:
            yield from _shared_instances(inside, frozenset(names), drawn)
