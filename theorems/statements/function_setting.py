"""The notation and the hypotheses that the statements with unknown functions share."""

from collections.abc import Mapping
from typing import Any

from theorems.statements.entries import Entry
from theorems.statements.setting import MENON, Noise

# A margin loss charges phi(v) for the score v on a positive, and phi(-v) on a negative.
LET = {
    "risk(e)": "E(e(x)*phi(s(x)) + (1 - e(x))*phi(-s(x)))",
    "pi": "E(eta(x))",
    "reg_01": "E(zero_one_regret(eta(x), s(x)))",
    "reg_01_bar": "E(zero_one_regret(eta_bar(x), s(x)))",
}
SYMMETRIC = {"symmetric loss": "all(phi(v) + phi(-v) == C for v in reals)"}
LINEAR_ODD = {"linear-odd loss": "all(phi(v) - phi(-v) == a*v for v in reals)"}
PROBABILITY = {"probability": "0 <= eta(x) <= 1"}
RATES = {"admissible": "neg >= 0 and pos >= 0 and neg + pos < 1"}
CCN = Noise({"eta_bar(x)": "noisy(eta(x), neg=neg, pos=pos)"}, PROBABILITY | RATES)
PIN = Noise(
    {"eta_bar(x)": "noisy(eta(x), neg=rho(x), pos=rho(x))"},
    PROBABILITY | {"admissible": "0 <= rho(x) <= rho_max < 1/2"},
)
NOTHING = Noise({}, {})


def entry(
    name: str,
    title: str,
    *,
    noise: Noise = NOTHING,
    given: Mapping[str, str] | None = None,
    let: Mapping[str, str] | None = None,
    at: str = "",
    after: str = "",
    functions: tuple[str, ...] = ("phi",),
    **rest: Any,
) -> Entry:
    """``at`` is its place in the paper. ``after`` credits a result whose wording here is ours."""
    credit = f"after {after}; our statement" if after else ""
    return Entry(
        name=name,
        title=title,
        source=f"{MENON}, {at}" if at else credit,
        given={**noise.given, **(given or {})},
        let={**LET, **noise.let, **(let or {})},
        functions=functions,
        **rest,
    )
