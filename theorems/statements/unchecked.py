"""Statements that get no verdict, each with the reason."""

from dataclasses import dataclass

from theorems.statements.setting import MENON


@dataclass(frozen=True)
class NotChecked:
    name: str
    title: str
    source: str
    reason: str


ENTRIES = (
    NotChecked(
        "equation-9",
        "The rate at which a kernel machine's hinge regret decays",
        f"{MENON}, Eq. 9",
        "It is asymptotic, and is cited from Steinwart and Scovel.",
    ),
    NotChecked(
        "theorem-3",
        "SLIsotron is consistent for ranking, and for classification under label-independent noise",
        f"{MENON}, Theorem 3",
        "It is a limit. theorem-3-ranking-at-n and theorem-3-classification-at-n prove its bounds "
        "at each sample size, and the real learners are tested against them.",
    ),
    NotChecked(
        "theorem-5",
        "A bound on the noisy risk for linear-odd losses",
        f"{MENON}, Theorem 5",
        "Its conclusion is missing from our copy of the paper. The linear-odd-* entries are about "
        "the same losses.",
    ),
    NotChecked(
        "proposition-6",
        "The rate at which SLIsotron's square-loss regret decays",
        f"{MENON}, Proposition 6",
        "It is about an algorithm, and is cited from Kakade et al. It is a hypothesis of the "
        "entries for Theorem 3, and the decay is measured.",
    ),
    NotChecked(
        "sharp-bound-best-level",
        "At its best t, the sharp bound for zero-one loss is attained for every noise model",
        "",
        "sharp-bound-every-level proves that the bound is attained at each t. What remains is that "
        "every possible noisy regret has a best t. That is a quantile of 1 - 2 rho, and the kernel "
        "has no rule for the supremum that gives one.",
    ),
)
