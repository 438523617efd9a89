"""What every sampler does with labels and arrays as people have them."""

import copy

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import softmax

from samplers import BCN, CCN, LIN, PIN, SIN, FiniteDistribution
from samplers.multiclass import GapNoise, MatrixNoise, PartDependentNoise
from samplers.shapes import Gaussian

pytestmark = pytest.mark.filterwarnings("error")

N = 60
X = np.random.default_rng(0).integers(0, 5, size=(N, 3)).astype(float)
Y = np.arange(N) % 3 % 2


def dense(X):
    """It keeps the dtype, and so would pass on unsigned integers."""
    if isinstance(X, pd.DataFrame):
        return np.column_stack([column.to_numpy() for _, column in X.items()])
    return X.toarray() if sparse.issparse(X) else X


def rho(X):
    # Would wrap around on unsigned integers.
    return 0.4 * np.exp(-abs(dense(X)[:, 0] - 2) / 3)


BINARY = {
    "LIN": LIN(neg=rho, pos=0.2),
    "PIN": PIN(rho),
    "CCN": CCN(neg=0.4, pos=0.2),
    "BCN": BCN(lambda X: dense(X)[:, 0] - 2, neg=Gaussian(0.4), pos=Gaussian(0.3)),
    "SIN": SIN([0.3, -0.2, -0.1], neg=Gaussian(0.4), pos=Gaussian(0.3)),
}
TWO_CLASS = BINARY | {
    "matrix": MatrixNoise([[0.6, 0.4], [0.2, 0.8]]),
    "gap": GapNoise(lambda X: softmax(dense(X)[:, :2] / 3, axis=1)),
}
SAMPLERS = TWO_CLASS | {"part": PartDependentNoise(0.3)}


def each(models):
    return pytest.mark.parametrize("noise", models.values(), ids=models)


def words(y):
    return np.array(["no", "yes"])[y]


LABELS = {
    "plus-minus": lambda y: (2 * y - 1).astype(np.int8),
    "uint8": lambda y: y.astype(np.uint8),
    "float32": lambda y: y.astype(np.float32),
    "bool": lambda y: y.astype(bool),
    "strings": words,
    "objects": lambda y: words(y).astype(object),
    "column": lambda y: y[:, None],
    "list": lambda y: y.tolist(),
    "list of bools": lambda y: y.astype(bool).tolist(),
    "tuple of strings": lambda y: tuple(words(y).tolist()),
    "series": lambda y: pd.Series(y, index=np.arange(N)[::-1], name="label"),
    "series of strings": lambda y: pd.Series(words(y)),
    "string": lambda y: pd.Series(words(y), dtype="string"),
    "categorical": lambda y: pd.Categorical(words(y), ["yes", "unused", "no"], ordered=True),
    "categorical series": lambda y: pd.Series(words(y), dtype="category"),
    "Int64": lambda y: pd.Series(y, dtype="Int64"),
    "boolean": lambda y: pd.array(y.astype(bool), dtype="boolean"),
    "index": lambda y: pd.Index(words(y), name="label"),
    "frame": lambda y: pd.DataFrame({"label": words(y)}),
}
FEATURES = {
    "list": lambda X: X.tolist(),
    "float32": lambda X: X.astype(np.float32),
    "uint8": lambda X: X.astype(np.uint8),
    "frame": lambda X: pd.DataFrame(X, columns=list("abc")),
    "uint8 frame": lambda X: pd.DataFrame(X.astype(np.uint8)),
    "nullable frame": lambda X: pd.DataFrame(X).astype("Float64"),
    "csr_matrix": sparse.csr_matrix,
    "coo_array": lambda X: sparse.coo_array(X.astype(np.uint8)),
}


def assert_same(actual, expected):
    assert type(actual) is type(expected)
    if isinstance(expected, pd.DataFrame):
        pd.testing.assert_frame_equal(actual, expected)
    elif isinstance(expected, pd.Series):
        pd.testing.assert_series_equal(actual, expected)
    elif isinstance(expected, list | tuple):
        assert repr(actual) == repr(expected)
    else:
        assert actual.dtype == expected.dtype
        assert getattr(actual, "name", None) == getattr(expected, "name", None)
        assert actual.tolist() == expected.tolist()


@each(SAMPLERS)
@pytest.mark.parametrize("convert", LABELS.values(), ids=LABELS)
def test_labels_come_back_in_the_type_that_came_in(noise, convert):
    expected, y = noise.corrupt(X, Y, 0), convert(Y.copy())
    assert (expected != Y).any()
    assert_same(noise.corrupt(X, y, 0), convert(expected))
    assert np.array_equal(noise.flip_probability(X, y), noise.flip_probability(X, Y))
    assert_same(y, convert(Y))


@each(SAMPLERS)
@pytest.mark.parametrize("convert", FEATURES.values(), ids=FEATURES)
def test_features_of_any_type_give_the_same_answer(noise, convert):
    assert np.array_equal(noise.corrupt(convert(X), Y, 0), noise.corrupt(X, Y, 0))
    np.testing.assert_allclose(noise.flip_probability(convert(X), Y), noise.flip_probability(X, Y))


CALLERS = {
    "rho": lambda f, X: PIN(f).corrupt(X, Y),
    "neg": lambda f, X: LIN(neg=f, pos=0.1).corrupt(X, Y),
    "pos": lambda f, X: LIN(neg=0.1, pos=f).rates(X),
    "score": lambda f, X: BCN(f, neg=0.1, pos=0.1).scores(X),
    "probabilities": lambda f, X: GapNoise(f).corrupt(X, Y),
    "scores": lambda f, X: FiniteDistribution(Y, X=X).risk(f),
}


@pytest.mark.parametrize("name", CALLERS)
@pytest.mark.parametrize(
    ("container", "remedy"), [(pd.DataFrame, "to_numpy"), (sparse.csr_array, "toarray")]
)
def test_a_function_that_needs_a_dense_array_is_called_once_and_named(name, container, remedy):
    calls, refusal = [], LookupError("dense arrays only")

    def function(features):
        calls.append(type(features))
        if not isinstance(features, np.ndarray):
            raise refusal
        return features[:, 0] / 10

    with pytest.raises(TypeError, match=rf"^{name} raised .* pass X.{remedy}\(\)") as caught:
        CALLERS[name](function, container(X))
    assert calls == [container]
    assert caught.value.__cause__ is refusal


def test_a_function_can_use_column_names_and_text():
    frame = pd.DataFrame({"island": ["a", "b", "a"], "mass": [1.0, 2.0, 3.0]})
    noise = PIN(lambda X: 0.1 * X["mass"] * (X["island"] == "a"))
    np.testing.assert_allclose(noise.flip_probability(frame, [0, 1, 1]), [0.1, 0, 0.3])
    with pytest.raises(TypeError, match=r"rho raised KeyError\('height'\)"):
        PIN(lambda X: X["height"]).corrupt(frame, [0, 1, 1])
    with pytest.raises(TypeError, match=r"^X must hold real numbers"):
        SIN([1, 1], neg=0.1, pos=0.1).corrupt(frame, [0, 1, 1])
    with pytest.raises(ValueError, match=r"^X has 1 features but w has 2"):
        SIN([1, 1], neg=0.1, pos=0.1).corrupt(frame[["mass"]], [0, 1, 1])
    by_length = PIN(lambda texts: [len(text) / 10 for text in texts])
    assert by_length.flip_probability(["a", "abc"], [0, 1]).tolist() == [0.1, 0.3]


@pytest.mark.parametrize("convert", [np.array, pd.DataFrame])
def test_a_function_cannot_modify_the_features(convert):
    def overwrite(X):
        X *= 0
        return 0.1

    features = convert(X.copy())
    if convert is np.array:
        with pytest.raises(ValueError, match="read-only"):
            PIN(overwrite).corrupt(features, Y)
    else:
        PIN(overwrite).corrupt(features, Y)
    assert np.array_equal(features, X)


@each(SAMPLERS)
@pytest.mark.parametrize("make_seed", [int, np.random.default_rng, np.random.RandomState])
def test_the_same_seed_gives_the_same_labels(noise, make_seed):
    first = noise.corrupt(X, Y, make_seed(1))
    assert np.array_equal(first, copy.deepcopy(noise).corrupt(X, Y, make_seed(1)))
    assert not np.array_equal(first, noise.corrupt(X, Y, make_seed(2)))


def spoiled(values, value, dtype=float):
    values = values.astype(dtype)
    values[17] = value
    return values


BAD = {
    "NaN in X": (spoiled(X, np.nan), Y, "X has NaN at row 17"),
    "infinity in X": (spoiled(X, -np.inf), Y, "X has infinity at row 17"),
    "NaN in sparse X": (sparse.csr_array(spoiled(X, np.nan)), Y, "X has NaN at row 17"),
    "NA in a frame": (pd.DataFrame(spoiled(X, np.nan)).astype("Int64"), Y, "NaN at row 17"),
    "infinity in a frame": (pd.DataFrame(spoiled(X, np.inf)), Y, "infinity at row 17"),
    "ragged X": ([[1, 2, 3], [1]], [0, 1], "X has rows of unequal lengths"),
    "NaN in y": (X, spoiled(Y, np.nan), "y has NaN at row 17"),
    "infinity in y": (X, spoiled(Y, np.inf), "y has infinity at row 17"),
    "None in y": (X, spoiled(words(Y), None, object), "missing label.* row 17"),
    "NaN among strings": (X, spoiled(words(Y), np.nan, object).tolist(), "missing label.* row 17"),
    "NA in y": (X, pd.Series(spoiled(Y, np.nan), dtype="Int64"), "missing label.* row 17"),
    "mixed labels": (X, spoiled(words(Y), 1, object), "mixes labels of types int, str"),
    "one-hot y": (X, np.eye(2)[Y], "one label a row"),
    "no rows": (X[:0], Y[:0], "no rows"),
    "unequal lengths": (X, Y[:-1], "unequal lengths"),
    "one unknown class": (X, ["yes"] * N, "classes="),
    "one unknown number": (X, np.full(N, 7), "classes="),
}


@each(SAMPLERS)
@pytest.mark.parametrize(("X", "y", "message"), BAD.values(), ids=BAD)
def test_bad_data_is_named(noise, X, y, message):
    for method in (noise.corrupt, noise.flip_probability):
        with pytest.raises((ValueError, TypeError), match=message):
            method(X, y)


@each(SAMPLERS)
def test_a_bad_seed_or_list_of_classes_is_named(noise):
    for seed in (-1, 0.5, "0"):
        with pytest.raises((ValueError, TypeError), match="random_state"):
            noise.corrupt(X, Y, seed)
    with pytest.raises(ValueError, match="label 1 at row 1"):
        noise.corrupt(X, Y, classes=[0, 2])
    with pytest.raises(ValueError, match="different labels"):
        noise.corrupt(X, Y, classes=[1, 1])


@each(TWO_CLASS)
def test_three_classes_are_too_many(noise):
    with pytest.raises(ValueError, match="y has 3 classes"):
        noise.corrupt(X, np.arange(N) % 3)


@each(SAMPLERS)
@pytest.mark.parametrize(
    ("y", "classes", "expected"),
    [
        (np.zeros(N, dtype=int), None, {0, 1}),
        (np.ones(N, dtype=np.uint8), None, {0, 1}),
        (np.full(N, -1.0), None, {-1, 1}),
        ([True] * N, None, {False, True}),
        (np.ones(N, dtype=np.uint8), [-1, 1], {-1, 1}),
        (np.full(N, "no"), ["no", "yes"], {"no", "yes"}),
        (pd.Categorical(["no"] * N, ["yes", "no"]), None, {"no", "yes"}),
        (pd.Series(["no"] * N, dtype="category"), ["no", "yes"], {"no", "yes"}),
        (pd.Series([1] * N, dtype="UInt8"), [-1, 1], {-1, 1}),
    ],
)
def test_one_class_works_where_the_other_is_given_or_evident(noise, y, classes, expected):
    assert set(noise.corrupt(X, y, 0, classes=classes)) == expected


@each(SAMPLERS)
def test_all_ones_are_taken_as_zero_one_labels_with_a_warning(noise):
    with pytest.warns(UserWarning, match=r"classes=\[-1, 1\]"):
        assert set(noise.corrupt(X, np.ones(N, dtype=int), 0)) == {0, 1}


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame, sparse.csr_array])
def test_only_noise_that_reads_no_feature_offers_to_do_without_them(container):
    gaps = container(spoiled(X, np.nan))
    for noise in CCN(neg=0.1, pos=0.2), MatrixNoise.symmetric(0.1, 2):
        with pytest.raises(ValueError, match=r"row 17; .* or pass X=None"):
            noise.corrupt(gaps, Y)
    with pytest.raises(ValueError, match=r"such rows first$"):
        PIN(rho).corrupt(gaps, Y)


def test_the_positive_class_is_the_greater_however_classes_are_listed():
    noise = CCN(neg=0.4, pos=0.2)
    assert noise.flip_probability(None, ["b", "a"], classes=["b", "a"]).tolist() == [0.2, 0.4]


@pytest.mark.parametrize(
    "build",
    [
        PIN,
        lambda f: LIN(neg=0.1, pos=f),
        lambda f: BCN(lambda X: X[:, 0], neg=f, pos=0.1),
        lambda f: SIN([1, 0, 0], neg=0.1, pos=f),
    ],
)
@pytest.mark.parametrize(
    ("values", "message"),
    [
        (spoiled(0 * Y, 1.5), r"\[0, 1\], got 1.5 at row 17"),
        (spoiled(0 * Y, -0.1), r"\[0, 1\], got -0.1 at row 17"),
        (spoiled(0 * Y, np.nan), "got NaN at row 17"),
        (np.zeros(17), "from row 17 on"),
        (np.zeros((N, 1)), r"got shape \(60, 1\)"),
        (np.float64(0.1), r"got shape \(\)"),
    ],
)
def test_a_bad_flip_function_is_named_with_its_first_bad_row(build, values, message):
    with pytest.raises(ValueError, match=message):
        build(lambda _: values).corrupt(X, Y)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: CCN(neg=1.2, pos=0), "neg must be a probability"),
        (lambda: CCN(neg=0, pos=np.nan), "pos must be finite"),
        (lambda: CCN(neg=rho, pos=0), "neg must be a number"),
        (lambda: PIN("0.1"), "rho must be a function"),
        (lambda: SIN([1, np.inf], neg=0, pos=0), "w has infinity"),
        (lambda: SIN([[1, 2, 3]], neg=0, pos=0), "one weight a feature"),
        (lambda: SIN([1, 2], neg=0, pos=0).corrupt(X, Y), "3 features but w has 2"),
        (lambda: BCN(spoiled(Y, np.nan), neg=0, pos=0).rates(X), "score has NaN at row 17"),
        (lambda: PIN(0.1).noisy_eta(X, spoiled(Y, 2)), "eta must be a probability.* row 17"),
        (lambda: PIN(0.1).noisy_eta(X, Y[:17]), "eta must give one number a row"),
    ],
)
def test_bad_arguments_are_named(attempt, message):
    with pytest.raises((ValueError, TypeError), match=message):
        attempt()


@pytest.mark.parametrize(
    ("noise", "message"),
    [
        (LIN(neg=spoiled(0 * Y, 0.6), pos=0.5), r"0.6 \+ 0.5 at row 17"),
        (PIN(0.5), r"0.5 \+ 0.5 at row 0"),
        (CCN(neg=1, pos=1), r"1 \+ 1 at row 0"),
        (SIN([1, 0, 0], neg=Gaussian(0.5), pos=Gaussian(0.5)), r"0.5 \+ 0.5 at row"),
        (MatrixNoise.symmetric(0.6, 2), r"0.6 \+ 0.6"),
        (MatrixNoise.symmetric(0.75, 4), "singular"),
    ],
)
def test_inadmissible_noise_samples_with_a_warning(noise, message):
    with pytest.warns(UserWarning, match=message) as caught:
        assert (noise.corrupt(X, Y, 0) != Y).any()
    assert caught[0].filename == __file__


def test_large_rates_at_different_rows_are_admissible():
    assert LIN(neg=[1, 0], pos=[0, 0.9]).rates(X[:2]).neg.tolist() == [1, 0]
    assert len(LIN(neg=[0.9, 0], pos=[0, 0.9]).corrupt(None, [0, 1])) == 2
