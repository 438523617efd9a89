"""pandas series and frames in a case, against NumPy arrays that are already in order."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import find

from theorems import Case, Claim, cases

CLAIM = Claim(
    given="stochastic(T)",
    let={"seen[k](x)": "sum(eta[j](x)*T[j, k] for j in range(K))"},
    show="seen[k](x) >= 0",
)
T = np.array([[6, 1, 1], [2, 4, 2], [0, 3, 5]]) / 8
ETA = np.array([[1, 0, 0], [0.25, 0.25, 0.5]])
NAMES = ["ant", "bee", "cat"]
TURNED = [2, 0, 1]


def matrix(rows=NAMES, columns=None):
    return pd.DataFrame(T, index=rows, columns=columns or rows)


def seen(T, eta=ETA):
    return Case(CLAIM, [1, 1], T=T, eta=eta).value("seen[k](x)")


@pytest.mark.parametrize(
    "frame",
    [
        matrix().iloc[:, TURNED],
        matrix([1, 2, 3]).iloc[:, TURNED],
        matrix([0, 1, 2]).iloc[:, TURNED],
        matrix([0, 1, 2]).iloc[TURNED, ::-1],
        matrix([0, 1, 2], ["0", "1", "2"]).iloc[:, TURNED],
        matrix(["cat", "ant", "bee"]),
        matrix(NAMES, ["given as c", "given as a", "given as b"]),
    ],
    ids=["names", "from 1", "numbers", "numbers on both", "from CSV", "one order", "other names"],
)
def test_a_matrix_is_read_by_its_labels(frame):
    before = frame.copy()
    assert seen(frame) == pytest.approx(ETA @ T)
    pd.testing.assert_frame_equal(frame, before)


def test_frames_follow_the_first_that_names_the_classes():
    eta = pd.DataFrame(ETA, columns=NAMES)
    assert seen(matrix(), eta.iloc[:, TURNED]) == pytest.approx(ETA @ T)
    assert seen(matrix().iloc[TURNED], eta) == pytest.approx((ETA @ T)[:, TURNED])


def test_a_series_of_class_numbers_is_read_by_them():
    counted = pd.Series([1, 1, 1, 0, 2, 2]).value_counts()
    assert Case(Claim(show="n[k] > 0"), [1], n=counted).value("n[k]").tolist() == [1, 3, 2]


def test_a_computed_frame_is_read_by_its_labels():
    computed = pd.DataFrame(ETA @ T, index=["p", "q"], columns=NAMES)
    named = Case(CLAIM, pd.Series([1, 1], index=["p", "q"]), T=matrix(), eta=ETA)
    named.assert_agrees("seen[k](x)", computed.iloc[::-1, TURNED])
    with pytest.raises(AssertionError, match="they differ"):
        named.assert_agrees("seen[k](x)", computed.set_axis(NAMES[::-1], axis=1))
    numbered = Case(CLAIM, [1, 1], T=pd.DataFrame(T), eta=ETA)
    numbered.assert_agrees("seen[k](x)", pd.DataFrame(ETA @ T).iloc[:, TURNED])
    numbered.assert_agrees("T[j, k]", matrix().iloc[:, TURNED])


def test_a_fixed_frame_is_read_by_its_labels():
    case = find(cases(CLAIM, T=matrix().iloc[:, TURNED]), lambda _: True)
    assert case.arrays["T"].tolist() == T.tolist()


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (matrix().iloc[TURNED], "index of T and the columns of T .* eta could follow either"),
        (matrix(NAMES, ["bee", "cat", "dog"]), "labels of T name only some of the same classes"),
        (matrix(["a", "a", "b"], ["a", "b", "a"]), "a label is repeated"),
    ],
)
def test_classes_in_doubt_are_refused(frame, message):
    with pytest.raises(ValueError, match=message):
        seen(frame)


def test_a_classifier_relies_on_the_order_of_the_classes():
    claim = Claim(given="stochastic(T)", show="T[h(x), h(x)] > 0")
    with pytest.raises(ValueError, match="the classes that h gives could follow either"):
        Case(claim, [1, 1], T=matrix().iloc[TURNED], h=[0, 1])


ON_ATOMS = Claim(show="f(x) + g(x) >= 0")
F = pd.Series([1.0, 2.0, 3.0], index=["p", "q", "r"])


@pytest.mark.parametrize(
    ("f", "g", "total"),
    [
        (F, 10 * F.iloc[TURNED], [11, 22, 33]),
        (F.set_axis(TURNED), [10, 20, 30], [11, 22, 33]),
        (F.set_axis([7, 2, 5]), pd.Series([10, 20, 30]), [11, 22, 33]),
        (F.set_axis(["p", pd.NA, "p"]), F.set_axis(["p", pd.NA, "p"]), [2, 4, 6]),
    ],
    ids=["by name", "one shuffled", "other labels", "one untidy index"],
)
def test_rows_are_matched_by_label_only_where_they_share_their_labels(f, g, total):
    assert Case(ON_ATOMS, np.ones(3), f=f, g=g).value("f(x) + g(x)").tolist() == total


def test_weights_are_matched_by_label():
    assert Case(ON_ATOMS, F.iloc[::-1], f=F, g=F).value("E(f(x))") == pytest.approx(14 / 6)


@pytest.mark.parametrize(
    ("weights", "f", "g", "message"),
    [
        ([1, 2, 3], F, F.iloc[TURNED], "the weights could follow either"),
        ([1, 1, 1], F.set_axis(TURNED), pd.Series([1, 2, 3]), "may be mere positions"),
    ],
)
def test_rows_in_doubt_are_refused(weights, f, g, message):
    with pytest.raises(ValueError, match=f"index of f and the index of g .* {message}; .* .loc"):
        Case(ON_ATOMS, weights, f=f, g=g)
