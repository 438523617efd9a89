"""Help for the mutants that the engine does not decide alone. A wrong hint decides nothing.

A lemma is proved like any other step. A special case fixes some constants, or makes a function
constant, and only a witness counts there: it is then a witness of the whole mutant.
"""

_GAP = "(s(x) - eta_bar(x) - (s(x') - eta_bar(x')))"
_NOISY_PAIR = "pair_regret(eta_bar(x), eta_bar(x'), s(x) - s(x'))"
_CLEAN_PAIR = "pair_regret(eta(x), eta(x'), s(x) - s(x'))"
# Only the difference of two errors can misrank a pair, which gains a factor of 1/sqrt(2).
_ERRORS_CANCEL = [
    f"2*{_NOISY_PAIR} <= abs{_GAP}",
    f"E(abs{_GAP})**2 <= E({_GAP}**2)",
    f"E({_GAP}**2) == reg_sq/2 - 2*E(s(x) - eta_bar(x))**2",
    f"E(abs{_GAP}) <= 3/4*sqrt(reg_sq)",
]

LEMMAS = {
    "theorem-3-ranking": [*_ERRORS_CANCEL, f"2*E({_NOISY_PAIR}) <= E(abs{_GAP})"],
    "theorem-3-ranking-chain": [
        *_ERRORS_CANCEL,
        f"2*(1 - 2*rho_max)*E({_CLEAN_PAIR}) <= E(abs{_GAP})",
    ],
    "proposition-2": [
        "abs(noisy(eta(x), neg=rho_pos(x), pos=rho_neg(x))"
        " - noisy(eta(x'), neg=rho_pos(x'), pos=rho_neg(x')))"
        " <= abs(eta(x) - eta(x')) + abs(rho_neg(x) - rho_neg(x')) + abs(rho_pos(x) - rho_pos(x'))"
    ],
    "section-4-3": ["reg_rank_bar >= 0"],
}

_HIGH = "499/1000"
SPECIAL_CASES = {
    "equation-7": {"alpha": "1/2"},
    "equation-7/constant-2": {"alpha": "1/4", "rho_max": _HIGH, "rho(x)": _HIGH},
    "equation-7-no-gain": {"alpha": "1/2"},
    "theorem-2-bcn/constant-4": dict.fromkeys(["rho_max", "rho_neg(x)", "rho_pos(x)"], "1/4"),
    "theorem-3-ranking-chain/constant-5": {
        **dict.fromkeys(["rho_max", "rho_neg(x)", "rho_pos(x)"], _HIGH),
        "s(x)": "1/2",
    },
}
