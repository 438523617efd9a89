"""A lemma is cited by instantiating its closed statement. The trust page argues for it."""

from collections.abc import Collection

from theorems.kernel.binding import closed
from theorems.kernel.existence import assumed_by
from theorems.kernel.names import counts_in
from theorems.kernel.proof import Citation
from theorems.kernel.rejection import require
from theorems.kernel.substitution import instantiated
from theorems.kernel.terms import Apply, Number, Term, is_whole
from theorems.kernel.writing_out import joined


def needed_by(citation: Citation) -> list[Term]:
    """The closed statement's first hypotheses: that the lemma's averages exist."""
    assumed = assumed_by(citation.lemma.assuming())
    return [instantiated(each, citation.replacements) for each in assumed]


def cited(citation: Citation) -> Term:
    """The rest of it. The free instances and classes are those of the replacements."""
    given, show = list(map(closed, citation.lemma.given)), closed(citation.lemma.show)
    statement = Apply("implies", joined("and", given), show) if given else show
    return instantiated(statement, citation.replacements)


def require_whole_counts(citation: Citation, counts: Collection[Term]) -> None:
    """The lemma takes for granted that its counts are whole, so each must be one of these."""
    sizes: dict[Term, Term] = dict(citation.replacements)
    for count in counts_in(citation.lemma.terms):
        size = sizes.get(count, count)
        is_fixed = isinstance(size, Number) and is_whole(size) and size.value >= 1
        require(size in counts or is_fixed, "a lemma's count is not the claim's")
