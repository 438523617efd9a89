"""A lemma is cited by instantiating its closed statement. The trust page argues for it."""

from collections.abc import Collection, Sequence

from theorems.kernel.binding import closed, replace_parts
from theorems.kernel.draws import draws_in, has_draws_at_members_only
from theorems.kernel.existence import assumed_by
from theorems.kernel.names import counts_in, has_samples
from theorems.kernel.proof import Citation
from theorems.kernel.rejection import require
from theorems.kernel.substitution import instantiated
from theorems.kernel.terms import (
    Apply,
    Binder,
    BoundVariable,
    Draw,
    Number,
    Sort,
    Term,
    Unknown,
    is_whole,
)
from theorems.kernel.writing_out import joined


def needed_by(citation: Citation) -> list[Term]:
    """The closed statement's first hypotheses: that the lemma's averages exist."""
    return [_as_cited(each, citation) for each in assumed_by(citation.lemma.assuming())]


def cited(citation: Citation) -> Term:
    """The rest of it. The free instances and classes are those of the replacements."""
    given, show = list(map(closed, citation.lemma.given)), closed(citation.lemma.show)
    return _as_cited(Apply("implies", joined("and", given), show) if given else show, citation)


def _as_cited(statement: Term, citation: Citation) -> Term:
    """For a closed statement in the lemma's names."""
    if citation.size:
        require(not has_samples(citation.lemma.terms), "a lemma would have samples of samples")
        statement = on_samples(statement, citation.size)
    return instantiated(statement, citation.replacements)


def on_samples(statement: Term, size: Term) -> Term:
    """A closed statement, for the distribution whose instances are the samples of this size."""

    def rule(part: Term, operands: Sequence[Term], _: int) -> Term | None:
        match part:
            case BoundVariable(index) if part.sort is Sort.INSTANCE:
                return BoundVariable(index, Sort.SAMPLE, size)
            case Binder(reduction, Sort.INSTANCE):
                return Binder(reduction, Sort.SAMPLE, size, operands[0], part.binds)
            case Unknown(name):
                takes = tuple(Sort.SAMPLE if each is Sort.INSTANCE else each for each in part.takes)
                return Unknown(name, *operands, takes=takes, count=part.count)
        return None

    return replace_parts(statement, rule)


def require_whole_counts(citation: Citation, counts: Collection[Term]) -> None:
    """The lemma takes for granted that its counts are whole, so each must be one of these."""
    sizes: dict[Term, Term] = dict(citation.replacements)
    for count in (*counts_in(citation.lemma.terms), *filter(None, [citation.size])):
        size = sizes.get(count, count)
        is_fixed = isinstance(size, Number) and is_whole(size) and size.value >= 1
        require(size in counts or is_fixed, "a lemma's count is not the claim's")


def require_same_draws(citation: Citation, draws: Sequence[Draw]) -> None:
    """A lemma that has draws takes for granted that no function of an instance sees them."""
    if own := draws_in(citation.lemma.terms):
        its_draws = [instantiated(each, citation.replacements) for each in own]
        require(its_draws == list(draws), "a lemma's draws are not the claim's")
        are_plain = all(has_draws_at_members_only(body) for _, body in citation.replacements)
        require(are_plain, "a function of a lemma would depend on its draws")
