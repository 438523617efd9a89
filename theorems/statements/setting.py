"""The notation and the hypotheses that the statements share, and the shape of an entry."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from sympy import Abs, And, Eq, Function, Implies, Le, Lt, Max, Rational, Symbol, symbols

from theorems.language.reader import Reader
from theorems.notation import (
    E,
    discord,
    noisy,
    pair_regret,
    symmetric_regret,
    symmetric_risk,
    zero_one_regret,
)
from theorems.statements.entries import Entry

Expr = Any
MENON = (
    'Menon, van Rooyen and Natarajan, "Learning from binary labels with instance-dependent noise"'
)
BOOTKRAJANG = (
    'Bootkrajang and Chaijaruwanich, "Towards an improved label noise proportion estimation in '
    'small data: a Bayesian approach"'
)
half = Rational(1, 2)

# Instances, constants, and arbitrary functions of the instance.
x, x2 = Symbol("x"), Symbol("x'")
rho_max, neg, pos, z0, C, lo, hi = symbols("rho_max neg pos z_0 C lo hi")
eta, rho, rho_neg, rho_pos = symbols("eta rho rho_neg rho_pos", cls=Function)
s, z = symbols("s z", cls=Function)  # Any scorer, and the score that drives the noise.
ell = Function("ell")  # What a symmetric loss charges the scorer on a positive label.

# Names with a definition below. A bar marks the noisy distribution.
eta_bar, k, excess, excess_bar = symbols("eta_bar k excess excess_bar", cls=Function)
pi, pi_bar, Q, B = symbols("pi pi_bar Q B")
reg, reg_bar, reg_01, reg_01_bar = symbols("reg reg_bar reg_01 reg_01_bar")
reg_rank, reg_rank_bar, reg_bal, reg_bal_bar = symbols("reg_rank reg_rank_bar reg_bal reg_bal_bar")


def equal(left: Expr, right: Expr) -> Expr:
    """An equation that SymPy leaves for the engine to decide."""
    return Eq(left, right, evaluate=False)


def between(low: Expr, value: Expr, high: Expr) -> Expr:
    return And(Le(low, value), Le(value, high))


def inside(low: Expr, value: Expr, high: Expr) -> Expr:
    return And(Lt(low, value), Lt(value, high))


def risk(probability: Expr, loss: Expr = ell) -> Expr:
    return E(symmetric_risk(probability(x), loss(x), total=C))


def _regrets(e: Expr, suffix: str) -> dict[str, Expr]:
    base = Symbol(f"pi{suffix}")
    return {
        f"pi{suffix}": E(e(x)),
        f"excess{suffix}(x)": symmetric_regret(e(x), ell(x), lo=lo, hi=hi, total=C),
        f"reg{suffix}": E(Function(f"excess{suffix}")(x)),
        f"reg_01{suffix}": E(zero_one_regret(e(x), s(x))),
        f"reg_rank{suffix}": E(pair_regret(e(x), e(x2), s(x) - s(x2))) / (base * (1 - base)),
        f"reg_bal{suffix}": E(Abs(e(x) - base) * discord(e(x) - base, s(x)))
        / (base * (1 - base))
        / 2,
    }


_SHARED = Reader(
    _regrets(eta, "")
    | _regrets(eta_bar, "_bar")
    | {"Q": pi_bar * (1 - pi_bar) / (pi * (1 - pi)), "B": Max(hi, C - lo)}
).definitions


@dataclass(frozen=True)
class Noise:
    """A noise model: how it defines the noisy probability, and what it assumes."""

    let: Mapping[str, Expr]
    given: Mapping[str, Expr]

    def without(self, name: str) -> "Noise":
        return Noise(self.let, {key: h for key, h in self.given.items() if key != name})


def flipping(*, neg: Expr, pos: Expr, given: Mapping[str, Expr] | None = None) -> Noise:
    let = {"eta_bar(x)": noisy(eta(x), neg=neg, pos=pos), "k(x)": 1 - neg - pos}
    return Noise(let, {"probability": between(0, eta(x), 1), **(given or {})})


def peaked(flip: Callable[[Expr], Expr], at: Expr = z0) -> Expr:
    """The flip probability rises with the score up to a point, and falls after it."""
    rising = Implies(between(z(x), z(x2), at), flip(x) <= flip(x2))
    return And(rising, Implies(between(at, z(x), z(x2)), flip(x) >= flip(x2)))


NO_NOISE = Noise({}, {"probability": between(0, eta(x), 1)})
LIN = flipping(
    neg=rho_neg(x),
    pos=rho_pos(x),
    given={
        "flip probabilities": And(between(0, rho_neg(x), 1), between(0, rho_pos(x), 1)),
        "admissible": rho_neg(x) + rho_pos(x) < 1,
    },
)
PIN = flipping(
    neg=rho(x), pos=rho(x), given={"admissible": And(between(0, rho(x), rho_max), rho_max < half)}
)
CCN = flipping(neg=neg, pos=pos, given={"admissible": And(neg >= 0, pos >= 0, neg + pos < 1)})
BOUNDARY = And(Implies(eta(x) < half, z(x) <= z0), Implies(eta(x) > half, z(x) >= z0))
BCN = Noise(
    LIN.let,
    {
        **LIN.given,
        "condition (a)": Implies(eta(x) < eta(x2), z(x) < z(x2)),
        "boundary": BOUNDARY,
        "condition (b)": And(peaked(rho_neg), peaked(rho_pos)),
        "condition (c)": Implies(
            z(x) <= z(x2), rho_pos(x) - rho_neg(x) >= rho_pos(x2) - rho_neg(x2)
        ),
    },
)
# The supremum that the paper's admissibility asks for, where a bound needs it.
WORST_RATE = {"worst rate": And(rho_neg(x) + rho_pos(x) <= 2 * rho_max, rho_max < half)}
SYMMETRIC_LOSS = {"symmetric loss": And(Le(0, lo), between(lo, ell(x), hi), Le(hi, C))}
BOTH_CLASSES = {"both classes occur": inside(0, pi, 1)}
KEEPS_ORDER = Implies(eta(x) < eta(x2), eta_bar(x) < eta_bar(x2))


def entry(
    name: str,
    title: str,
    *,
    noise: Noise | None = None,
    given: Mapping[str, Expr] | None = None,
    let: Mapping[str, Expr] | None = None,
    at: str = "",
    paper: str = MENON,
    **rest: Any,
) -> Entry:
    """A claim in the shared notation. ``at`` is its place in the paper, if it is from one."""
    noise = noise or Noise({}, {})
    return Entry(
        name=name,
        title=title,
        source=f"{paper}, {at}" if at else "",
        given={**noise.given, **(given or {})},
        let={**_SHARED, **noise.let, **(let or {})},
        **rest,
    )
