"""The notation and the hypotheses that the statements about any number of classes share."""

from collections.abc import Mapping
from typing import Any

from theorems.statements.entries import Entry
from theorems.statements.setting import Noise

LET = {
    "risk(p, loss)": "E(sum(p[k](x)*loss[k](x) for k in range(K)))",
    "symmetric(loss)": "sum(loss[k](x) for k in range(K)) == C",
}
POSTERIOR = {"probability": "simplex(eta)"}
SEVERAL = {"several classes": "K >= 2"}


def _through(matrix: str) -> dict[str, str]:
    return {"eta_bar[k](x)": f"sum(eta[j](x)*{matrix} for j in range(K))"}


# T[j, k] is the chance that true class j is given as k.
CLEAN = Noise({}, POSTERIOR)
MATRIX = Noise(_through("T[j, k]"), POSTERIOR | {"noise matrix": "stochastic(T)"})
MATRIX_AT_EACH = Noise(_through("T[j, k](x)"), MATRIX.given)
UNIFORM = Noise(
    _through("T[j, k]") | {"T[j, k]": "1 - r if j == k else r/(K - 1)"},
    SEVERAL | POSTERIOR | {"admissible": "0 <= r < (K - 1)/K"},
)
UNIFORM_AT_EACH = Noise(
    _through("T[j, k](x)") | {"T[j, k](x)": "1 - rho(x) if j == k else rho(x)/(K - 1)"},
    SEVERAL | POSTERIOR | {"admissible": "0 <= rho(x) <= rho_max < (K - 1)/K"},
)
NOTHING = Noise({}, {})


def entry(
    name: str,
    title: str,
    *,
    noise: Noise = NOTHING,
    given: Mapping[str, str] | None = None,
    let: Mapping[str, str] | None = None,
    after: str = "",
    **rest: Any,
) -> Entry:
    """``after`` credits the authors of a result whose wording here is ours."""
    return Entry(
        name=name,
        title=title,
        source=f"after {after}; our statement" if after else "",
        given={**noise.given, **(given or {})},
        let={**LET, **noise.let, **(let or {})},
        **rest,
    )
