"""What draws come to in a claim: weighted sums in its averages, and hypotheses on their chances."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from math import prod

from theorems.kernel.binding import (
    fresh_class,
    instance,
    over,
    replace_parts,
    with_values,
)
from theorems.kernel.conditions import every, worked_out
from theorems.kernel.definedness import defined
from theorems.kernel.draws import draws_at, draws_in, is_lawful, summed_out
from theorems.kernel.names import has_samples, names_in
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import ONE, TRUE, ZERO, Apply, Draw, Member, Term, Variable
from theorems.language.errors import MAX_NODES, TOO_LARGE, Place
from theorems.language.printer import instance_names


def tidied(term: Term) -> Term:
    """With the arithmetic on outcomes done. It has a value wherever it had one, and only there."""

    def rule(part: Term, operands: Sequence[Term], _: int) -> Term | None:
        if part.op == "*" and ZERO in operands and not any(each.reach for each in operands):
            return ZERO if defined(part) == TRUE else None
        return None

    while (simpler := replace_parts(worked_out(term), rule)) != term:
        term = simpler
    return term


def averaged_over_draws(drawn: Iterable[str], body: Term, place: Place) -> Term:
    """The integrand's mean over the draws of these instances, as a weighted sum."""
    for at in map(instance, drawn):
        if draws := draws_at(at, body):
            _refuse_many(draws, body, place)
            body = tidied(summed_out(at, body)[0])
    return body


def _refuse_many(draws: Sequence[Draw], body: Term, place: Place) -> None:
    """Each coin doubles the term."""
    coins = {p.name: p for each in draws for p in each.parts if isinstance(p, Draw)}.values()
    if body.size * prod(1 if each.count else 2 for each in coins) > 10 * MAX_NODES:
        raise place.error(TOO_LARGE)


def guards(
    coins: Mapping[str, Sequence[Draw]], taken: Collection[str]
) -> Iterator[tuple[str, Term]]:
    """For each draw: a hypothesis that says nothing, and has a value only if it is lawful."""
    at = instance(*instance_names(1, taken))
    for name, own in coins.items():
        lawful = (is_lawful(each.with_operands([at, each.law])) for each in own)
        if (condition := tidied(every(*(_at_all_outcomes(at, each) for each in lawful)))) != TRUE:
            yield name, Apply(">", ONE / Apply("ind", condition), ZERO)


def _at_all_outcomes(at: Variable, condition: Term) -> Term:
    if not (draws := draws_at(at, condition)):
        return condition
    draw = draws[-1]
    _refuse_many(draws, condition, Place(f"draw {draw.name}"))
    if not draw.count:
        cases = (tidied(with_values(condition, {draw: each})) for each in (ONE, ZERO))
        return every(*(_at_all_outcomes(at, each) for each in dict.fromkeys(cases)))
    outcome = fresh_class(draw.count, names_in([condition]))
    return over("all", outcome, _at_all_outcomes(at, with_values(condition, {draw: outcome})))


def require_placed_draws(term: Term, place: Place) -> None:
    """Those that no average has summed out must be of the members of a sample."""
    if not has_samples([term]):
        return
    pending, seen = [term], set()
    while pending:
        if (part := pending.pop()) in seen:
            continue
        seen.add(part)
        if isinstance(part, Draw) and not isinstance(part.at, Member):
            name = part.name.rpartition("_")[0]
            raise place.error(
                f"{name} is random, so it stands only at an instance that an average or a sample "
                f"binds; write P({name}(x) == 1), or speak of its chances"
            )
        pending += [part.at] if isinstance(part, Draw) else part.operands
    try:
        draws_in([term])
    except Rejected:
        raise place.error(
            "in a sample, the chances of a draw may depend on no class, sample or instance but its "
            "own; give them a name, and a hypothesis such as eta(x) == p[star](x)"
        ) from None
