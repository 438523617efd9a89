"""The updates of a two-class noise matrix, derived from the Lagrangian of Eq. 25.

An instance is a row of the training set, so a sum over the rows is N times an average. ``P(x)``
is the classifier's probability of class 1, and ``y(x)`` the given label.
"""

from sympy import And, Eq, Equivalent, Function, Max, Ne, Or, Symbol, log, symbols

from theorems.notation import E
from theorems.statements.entries import Entry
from theorems.statements.setting import BOOTKRAJANG, Expr, between, entry, equal, x

CELLS = ((0, 0), (0, 1), (1, 0), (1, 1))
N, multiplier = symbols("N lambda")
P, y = symbols("P y", cls=Function)
omega, alpha, S, slope, printed, safe = (
    {(j, k): Symbol(f"{name}_{j}{k}") for j, k in CELLS}
    for name in ("omega", "alpha", "S", "slope", "printed", "safe")
)
true_class, given_label = (1 - P(x), P(x)), (1 - y(x), y(x))
label_probability = [sum(true_class[j] * omega[j, k] for j in (0, 1)) for k in (0, 1)]


def _lagrangian_slope(j: int, k: int) -> Expr:
    """SymPy's derivative of Eq. 25, with the constraint on row j, in omega[j, k]."""
    per_row: Expr = sum(given_label[c] * log(label_probability[c]) for c in (0, 1))
    penalty = sum(alpha[cell] * omega[cell] for cell in CELLS)
    constraint = multiplier * (1 - omega[j, 0] - omega[j, 1])
    return N * E(per_row.diff(omega[j, k])) + (constraint - penalty).diff(omega[j, k])


def _mass(j: int, k: int, shift: Expr = 0) -> Expr:
    return omega[j, k] * (S[j, k] - alpha[j, k] + shift)


def _row_mass(j: int, shift: Expr = 0) -> Expr:
    return _mass(j, 0, shift) + _mass(j, 1, shift)


def _shift(j: int) -> Expr:
    return Max(alpha[j, 0], alpha[j, 1])


LET = {
    str(name[j, k]): formula
    for j, k in CELLS
    for name, formula in (
        (S, N * E(given_label[k] * true_class[j] / label_probability[k])),
        (slope, _lagrangian_slope(j, k)),
        (printed, _mass(j, k) / _row_mass(j)),
        (safe, _mass(j, k, _shift(j)) / _row_mass(j, _shift(j))),
    )
}
MODEL = {
    "rows": And(N >= 1, between(0, P(x), 1), Or(Eq(y(x), 0), Eq(y(x), 1))),
    "noise matrix": And(
        *(omega[cell] > 0 for cell in CELLS), *(Eq(omega[j, 0] + omega[j, 1], 1) for j in (0, 1))
    ),
}
PENALTY = {"penalty": And(alpha[0, 0] >= 0, alpha[0, 1] >= 0)}
PRINTED_DEFINED = {"the printed update is defined": Ne(_row_mass(0), 0)}
SAFE_DEFINED = {"the safe update is defined": Ne(_row_mass(0, _shift(0)), 0)}


def _stationary(j: int) -> dict[str, Expr]:
    return {"stationary": And(Eq(slope[j, 0], 0), Eq(slope[j, 1], 0))}


def _entry(name: str, title: str, given: dict[str, Expr], **rest: Expr) -> Entry:
    return entry(name, title, paper=BOOTKRAJANG, given=MODEL | given, let=LET, **rest)


ENTRIES = (
    _entry(
        "equation-26",
        "Where the Lagrangian is stationary in omega_00",
        {},
        at="Eqs. 25 and 26",
        show=Equivalent(Eq(slope[0, 0], 0), Eq(multiplier, S[0, 0] - alpha[0, 0])),
        comment="slope_jk is SymPy's derivative of the Lagrangian, Eq. 25, in omega_jk.",
    ),
    *(
        _entry(
            f"equation-{27 + k}",
            f"The stationarity condition for omega_0{k}, times omega_0{k}",
            _stationary(0),
            at=f"Eq. {27 + k}",
            show=equal(omega[0, k] * multiplier, _mass(0, k)),
        )
        for k in (0, 1)
    ),
    _entry(
        "equation-29",
        "The Lagrange multiplier",
        _stationary(0),
        at="Eq. 29",
        show=equal(multiplier, _row_mass(0)),
    ),
    *(
        _entry(
            f"equation-{30 + number}",
            f"A stationary omega_{j}{k} is a fixed point of the printed update",
            _stationary(j) | {"non-zero multiplier": Ne(multiplier, 0)},
            at=f"Eq. {30 + number}",
            steps={"Eq. 29": equal(multiplier, _row_mass(j))},
            show=equal(omega[j, k], printed[j, k]),
        )
        for number, (j, k) in enumerate(CELLS)
    ),
    _entry(
        "printed-update-sums-to-one",
        "After the printed update, a row sums to one",
        PRINTED_DEFINED,
        at="Eqs. 30 and 31",
        show=equal(printed[0, 0] + printed[0, 1], 1),
    ),
    _entry(
        "printed-update-non-negative",
        "After the printed update, a row is non-negative",
        PENALTY | PRINTED_DEFINED,
        at="Eqs. 30 and 31",
        show=And(printed[0, 0] >= 0, printed[0, 1] >= 0),
        expect="refuted",
        comment="The equations describe fixed points correctly. Run as an iteration, they leave "
        "the simplex when a penalty exceeds its S. The safe update does not.",
    ),
    _entry(
        "safe-update-simplex",
        "The safe update keeps a row on the simplex",
        SAFE_DEFINED,
        steps={"S is non-negative": And(S[0, 0] >= 0, S[0, 1] >= 0)},
        show=And(safe[0, 0] >= 0, safe[0, 1] >= 0, equal(safe[0, 0] + safe[0, 1], 1)),
        comment="It adds the row's largest penalty to each S - alpha in that row.",
    ),
    _entry(
        "safe-update-fixed-points",
        "The safe update has the same fixed points as the printed one",
        PRINTED_DEFINED | SAFE_DEFINED,
        show=Equivalent(Eq(safe[0, 0], omega[0, 0]), Eq(printed[0, 0], omega[0, 0])),
    ),
)
