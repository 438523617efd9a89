"""The formulas of clean_score are sharp, and the NumPy code computes the catalogue's."""

from fractions import Fraction
from functools import reduce

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Matrix

from learners import clean_difference, clean_score
from learners.guarantees.trusted import best_weight
from learners.guarantees.worst_cases import MaxRate, MeanRate
from theorems import Bound, Case, catalogue
from theorems.language.printer import text

PATIENT = 120
RATE = Fraction(1, 5)
WORST = {"mean-rate": ("m", MeanRate), "max-rate": ("R", MaxRate)}
TENTHS = st.integers(0, 10).map(lambda k: Fraction(k, 10))
RATES = st.integers(1, 7).map(lambda k: Fraction(k, 20))
CLASSES = st.integers(0, 2)
each_limit = pytest.mark.parametrize("limit", WORST)


def worst(limit, rate=RATE):
    return WORST[limit][1](float(rate))


def extreme(engine, name, facts, let, **objective):
    """The worst case over all distributions that meet the entry's hypotheses and the facts."""
    claim = catalogue[name]
    replaced = {head.partition("(")[0] for head in let}
    kept = {key: each for key, each in claim.let.items() if key not in replaced}
    problem = Bound(given=[*map(str, claim.given), *facts], let=kept | let, **objective)
    result = engine.bound(problem, timeout=PATIENT)
    assert result.closed
    return float(result.lower)


@each_limit
def test_the_bounds_on_accuracy_are_sharp(engine, limit):
    problem = engine, f"accuracy-{limit}", ["a == 3/5"], {WORST[limit][0]: str(RATE)}
    low, high = worst(limit).least_accuracy(0.6), 1 - worst(limit).least_accuracy(0.4)
    assert extreme(*problem, minimize="accuracy(h)") == pytest.approx(low)
    assert extreme(*problem, maximize="accuracy(h)") == pytest.approx(high)


@each_limit
@pytest.mark.parametrize(("piece", "u", "v"), [(0, 0.95, 0.05), (1, 0.5, 0.05), (2, 0.4, 0.5)])
def test_each_bound_on_a_difference_is_sharp(engine, limit, piece, u, v):
    facts = [f"u <= {u}", f"v >= {v}"]  # The gap rises with u, and falls with v.
    if limit == "max-rate":
        facts.append("as_h(x) + as_g(x) <= 1")
    let = {WORST[limit][0]: str(RATE), "h(x)": "0", "g(x)": "1", "d": "1"}
    found = extreme(engine, f"accuracy-difference-{limit}", facts, let, maximize="gap")
    gaps = worst(limit).greatest_gaps(u, v, 1)
    assert gaps.argmin() == piece
    assert found == pytest.approx(gaps[piece])


def least_on_levels(engine, limit, weights, eta_bar):
    """The least AUC of rising scores with these shares and noisy probabilities, and its flips."""
    levels = range(len(weights))
    ranks = 2 * np.cumsum(weights) - weights - 1

    def mean(term, factors=weights):
        return " + ".join(f"({factors[i]})*({term.replace('#', str(i))})" for i in levels)

    let = {f"eta{i}": f"{eta_bar[i]} + lost{i} - gained{i}" for i in levels}
    let |= {"pi": mean("eta#"), "lead": mean("eta#", ranks * weights)}
    most = RATE if limit == "max-rate" else 1
    facts = [f"0 <= lost{i} <= {most}*eta{i}" for i in levels]
    facts += [f"0 <= gained{i} <= {most}*(1 - eta{i})" for i in levels]
    facts += [f"{mean('lost# + gained#')} <= {RATE}"]
    problem = Bound(given=facts, let=let, minimize="1/2 + lead/(2*pi*(1 - pi))")
    result = engine.bound(problem, timeout=PATIENT)
    assert result.closed
    lost, gained = (
        np.array([result.witness.constants[f"{name}{i}"] for i in levels])
        for name in ("lost", "gained")
    )
    return result.lower, {"eta": eta_bar + lost - gained, "lost": lost, "gained": gained}


@pytest.mark.parametrize(
    ("metric", "limit", "weights", "eta_bar"),
    [
        ("balanced-accuracy", "mean-rate", ["3/5", "2/5"], ["1/10", "3/5"]),
        ("balanced-accuracy", "max-rate", ["3/5", "2/5"], ["1/10", "3/4"]),
        ("auc", "mean-rate", ["1/10", "4/5", "1/10"], ["0", "1/2", "1"]),
        ("auc", "max-rate", ["1/2", "1/2"], ["1/5", "4/5"]),
    ],
)
def test_the_bounds_for_two_classes_are_attained(engine, metric, limit, weights, eta_bar):
    """With two levels, the AUC is the balanced accuracy."""
    weights, eta_bar = (np.array([*map(Fraction, each)]) for each in (weights, eta_bar))
    least, flips = least_on_levels(engine, limit, weights, eta_bar)
    named = flips | {"s": range(len(weights)), WORST[limit][0]: RATE}
    case = Case(catalogue[f"{metric}-{limit}"], weights, **named)
    assert case.value("auc" if metric == "auc" else "balanced") == least > 0
    assert numpy_candidates(case, metric, worst(limit)).min() == pytest.approx(float(least))


def numpy_candidates(case, metric, formulas):
    def values(*names):
        return (float(case.value(name)) for name in names)

    if metric == "auc":
        return formulas.least_auc(*values("lead(eta_bar)", "E(eta_bar(x))"))
    return formulas.least_balanced(*values("tp(eta_bar)", "tn(eta_bar)", "q"))


@st.composite
def flipped(draw, limit):
    """Weights, and all that the entries for two classes name."""
    rate = draw(RATES)
    # Both classes and both predictions occur, whatever is drawn.
    atoms = [(2, Fraction(9, 10), 1), (2, Fraction(1, 10), -1)]
    atoms += draw(st.lists(st.tuples(st.integers(1, 3), TENTHS, st.integers(-2, 2)), max_size=3))
    weights, eta, s = map(np.array, zip(*atoms, strict=True))
    most = rate if limit == "max-rate" else 1
    lost, gained = ([most * draw(TENTHS) * p for p in each] for each in (eta, 1 - eta))
    lost, gained = np.array(lost), np.array(gained)
    spent = weights @ (lost + gained) / int(weights.sum())
    if spent > rate:
        lost, gained = lost * rate / spent, gained * rate / spent
    return weights, {"eta": eta, "s": s, "lost": lost, "gained": gained, WORST[limit][0]: rate}


def least_by_the_entry(claim, case):
    """Its lower bound, at the worst of many base rates that its first conclusion allows."""
    *allowed, bound = str(claim.show).split(" and ")
    formula = bound.partition(">=")[2]
    if not allowed:
        return float(case.value(formula))
    # The entry's text is Python too, and so can be evaluated at all the base rates at once.
    names = {"pi": np.linspace(1e-6, 1 - 1e-6, 100_001), "eta_bar": None}
    names["max"] = lambda *each: reduce(np.maximum, each)
    names |= {n: float(case.value(n)) for n in ("pi_bar", "q", "m", "R") if n in known(claim)}
    for name in {"tp", "lead"} & set(claim.let):
        names[name] = lambda _, name=name: float(case.value(f"{name}(eta_bar)"))
    for name in ("excess", "cost", "least_tp"):
        if name in claim.let:
            names[name] = eval(text(claim.let[name].body), names)
    low, middle, high = (eval(side, names) for side in allowed[0].split("<="))
    return eval(formula, names)[(low <= middle) & (middle <= high)].min()


def known(claim):
    return {*claim.let, "m" if claim.name.endswith("mean-rate") else "R"}


@each_limit
@pytest.mark.parametrize("metric", ["balanced-accuracy", "auc"])
@settings(max_examples=15)
@given(data=st.data())
def test_numpy_has_the_least_score_of_two_classes(metric, limit, data):
    weights, named = data.draw(flipped(limit))
    claim = catalogue[f"{metric}-{limit}"]
    case = Case(claim, weights, **named)
    least = max(0, numpy_candidates(case, metric, worst(limit, named[WORST[limit][0]])).min())
    assert least == pytest.approx(max(0, least_by_the_entry(claim, case)), abs=1e-3)
    assert least <= case.value("auc" if metric == "auc" else "balanced") + 1e-9


def case_of(name, limit, atoms, rate):
    """Each label is that of the atom with a chance of the rate, and otherwise the true one."""
    y, label, h, g = np.transpose(atoms)
    claim = catalogue[f"{name}-{limit}"]
    if limit == "mean-rate":
        weights = [1 - rate] * len(y) + [rate] * len(y)
        named = {"y": [*y, *y], "label": [*y, *label], "h": [*h, *h], "g": [*g, *g], "m": rate}
    else:
        weights = [1] * len(y)
        named = {"y": y, "h": h, "g": g, "R": rate}
        for key, c in ("as_h", h), ("as_g", g):
            named[key] = (1 - rate) * (c == y).astype(object) + rate * (c == label).astype(object)
    if name == "accuracy":
        named = {key: each for key, each in named.items() if key not in ("g", "as_g")}
    return claim, Case(claim, weights, **named)


ATOMS = st.lists(st.tuples(CLASSES, CLASSES, CLASSES, CLASSES), min_size=1, max_size=6)


@each_limit
@settings(max_examples=10)
@given(atoms=ATOMS, rate=RATES)
def test_numpy_has_the_bounds_on_accuracy(limit, atoms, rate):
    claim, case = case_of("accuracy", limit, atoms, rate)
    low, _, high = str(claim.show).split("<=")
    noisy, formulas = float(case.value("a")), worst(limit, rate)
    case.assert_agrees(low.strip(), formulas.least_accuracy(noisy), tolerance=1e-12)
    case.assert_agrees(high.strip(), 1 - formulas.least_accuracy(1 - noisy), tolerance=1e-12)


@each_limit
@settings(max_examples=10)
@given(atoms=ATOMS, rate=RATES)
def test_numpy_has_the_bounds_on_a_difference(limit, atoms, rate):
    claim, case = case_of("accuracy-difference", limit, atoms, rate)
    gaps = worst(limit, rate).greatest_gaps(*(float(case.value(name)) for name in "uvd"))
    for comparison, gap in zip(str(claim.show).split(" and "), gaps, strict=True):
        left, right = comparison.split(" <= ")
        factor = float(case.value(left.replace("gap", "1")))
        case.assert_agrees(right, factor * gap, tolerance=1e-12)


@st.composite
def through_a_matrix(draw, n_classes):
    """Atoms with a true class and two models' outputs, and rows in exactly the noisy shares."""
    moved = draw(st.lists(st.integers(0, 3), min_size=n_classes, max_size=n_classes))
    eye = np.eye(n_classes, dtype=int)
    tenths = 10 * eye + np.array(moved)[:, None] * (np.roll(eye, 1, axis=1) - eye)
    outputs = st.tuples(*[st.integers(0, 2)] * 2)
    atoms = [(j, *draw(outputs)) for j in range(n_classes) for _ in range(draw(st.integers(1, 3)))]
    y, h, g = np.transpose(atoms)
    atom, label = np.indices((len(y), n_classes)).reshape(2, -1)
    repeats = 10 * tenths[y[atom], label]
    rows = [np.repeat(each, repeats) for each in (label, h[atom], g[atom])]
    return y, h, g, tenths * Fraction(1, 10), rows


def assert_estimates(metric, T, rows, name, of_h, of_g):
    options = {"metric": metric, "noise_matrix": T.astype(float)}
    score, difference = clean_score(*rows[:2], **options), clean_difference(*rows, **options)
    assert score.statement == difference.statement == name
    assert score.estimate == pytest.approx(float(of_h))
    assert difference.estimate == pytest.approx(float(of_h - of_g))


@settings(max_examples=5)
@given(through_a_matrix(3))
def test_the_inverse_matrix_gives_the_accuracy_and_the_recalls(drawn):
    y, h, g, T, rows = drawn
    eye = np.eye(3, dtype=int)
    named = {"eta": eye[y], "T": T, "U": Matrix(T).inv().tolist()}

    def values(name, formula, gain):
        cases = (Case(catalogue[name], [1] * len(y), **named, **{gain: eye[c]}) for c in (h, g))
        return name, *(np.mean(case.value(formula)) for case in cases)

    accuracies = values("backward-correction-unbiased", "risk(eta_bar, corrected)", "L")
    assert_estimates("accuracy", T, rows, *accuracies)
    recalls = values("balanced-accuracy-matrix", "recall[j]", "gain")
    assert_estimates("balanced_accuracy", T, rows, *recalls)


@settings(max_examples=10)
@given(through_a_matrix(2))
def test_the_inverse_matrix_gives_the_auc(drawn):
    y, h, g, T, rows = drawn
    named = {"eta": y, "neg": T[0, 1], "pos": T[1, 0]}
    cases = (Case(catalogue["auc-matrix"], [1] * len(y), **named, s=c) for c in (h, g))
    assert_estimates("roc_auc", T, rows, "auc-matrix", *(case.value("auc") for case in cases))


@given(st.lists(st.tuples(st.integers(1, 5), TENTHS, TENTHS), min_size=1, max_size=5))
def test_the_weight_of_the_noisy_labels_is_allowed_and_the_best(atoms):
    counts, gain, seen = zip(*atoms, strict=True)
    weight = best_weight(*(np.array(each, dtype=float) for each in (gain, seen, counts)))
    # Rounded down, as a float can be just above the most that the hypothesis allows.
    w = Fraction(int(weight * (1 - 1e-9) * 10**6), 10**6)
    case = Case(catalogue["trusted-rows"], counts, gain=gain, seen=seen, w=w)
    of_seen, between = case.value("cov(seen, seen)"), case.value("cov(gain, seen)")
    gains = [2 * t * between - t**2 * of_seen for t in np.arange(11) * Fraction(1, 10)]
    assert case.value("cov(gain, gain) - cov(rest, rest)") >= max(gains) - 1e-5
