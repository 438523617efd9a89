"""The kernel's rules, in a reader's words."""

from theorems import standard_lemmas

# For each idea behind a lifting: what the reader is told before the inequality, and after it.
LIFTINGS = {
    "tangent": (
        "take the tangent at the averages; then ",
        ", as the tangent is exact there",
    ),
    "multipliers": ("combine the goal with the hypotheses about averages; then ", ""),
    "linear relation": ("", ", as averages and sums are linear and their order does not matter"),
    "almost surely": ("", ", as a non-negative term with average zero is almost surely zero"),
}
EQUAL_CLASSES = "equal classes having equal values"
EQUAL_ARGUMENTS = "equal arguments giving equal values"
AXIOMS = {
    "rearrange": "rearranging sums and averages",
    "count": "a count being at least 1",
    "range": "a class lying below its count",
    "whole": "counts and classes being whole numbers",
    "root": "the definition of a root",
    **dict.fromkeys(
        ("log", "log of product", "log of power", "log of exp", "exp of log", "exp of sum"),
        "the algebra of exp and log",
    ),
    "exp sum": "the algebra of exp and log",
    "exp positive": "exp being positive",
    "exp increasing": "exp being increasing",
    "exp tangent": "exp lying above its tangent",
    "exp trapezoid": "exp lying below its chord",
    "exp value": "the digits of an exp",
    "log increasing": "log being increasing",
    "log tangent": "log lying below its tangent",
    "log value": "the digits of a log",
    "box": "interval arithmetic on small boxes",
    # These go without saying.
    **dict.fromkeys(("branches", "same quotient", "indicator"), ""),
}
SLOPES = {
    ">": "that slope is positive",
    ">=": "that slope is not negative",
    "<=": "that slope is not positive",
    "<": "that slope is negative",
}
SAMPLE_AXIOMS = {
    "independent": "independence of the members",
    "members": "the members being independent instances",
    "sample sum": "each member having the same average",
    "exchange": "Fubini's theorem",
    "draws": "the chances of the draws",
    "product": "the algebra of products",
}
LEMMAS = {
    "hoeffding": "Hoeffding's inequality",
    "hoeffding-lemma": "Hoeffding's lemma",
    "chebyshev": "Chebyshev's inequality",
    **dict.fromkeys(("chernoff", "chernoff-lower-tail", "chernoff-upper-tail"), "Chernoff's bound"),
    "bernstein": "Bernstein's inequality",
    "union-bound": "the union bound",
    "jensen": "Jensen's inequality",
    **dict.fromkeys(("markov", "markov-for-a-mean"), "Markov's inequality"),
    **dict.fromkeys(("cauchy-schwarz", "cauchy-schwarz-classes"), "the Cauchy-Schwarz inequality"),
}
# The prover names its own lemmas by what they are for. These say only where they are used.
NO_REASON = ("in general", "on every sample", "over the samples", "a chance", "a hypothesis of")


def lemma_in_words(name: str) -> str:
    """For one that the prover for samples has cited. Empty if the name is no reason."""
    standard = (*standard_lemmas.STANDARD_LEMMAS, *standard_lemmas.SAMPLE_LEMMAS)
    if any(each["name"] == name for each in standard):
        return LEMMAS.get(name, f"({name})")
    return "" if name.startswith(NO_REASON) else name
