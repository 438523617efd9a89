import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.svm import LinearSVC

from samplers.multiclass import GapNoise, MatrixNoise, PartDependentNoise
from samplers.testing import assert_flips_as_stated

CODES = np.arange(1200) % 4
X = np.random.default_rng(0).normal(size=(1200, 4)) + 2 * np.eye(4)[CODES]
Y = np.array(list("abcd"))[CODES]
CLASSIFIER = LogisticRegression().fit(X, Y)
CUSTOM = [[0.7, 0.3, 0, 0], [0, 1, 0, 0], [0.1, 0.2, 0.3, 0.4], [0.25, 0, 0, 0.75]]
MODELS = {
    "symmetric": MatrixNoise.symmetric(0.3, 4),
    "pair": MatrixNoise.pair(0.3, 4),
    "custom": MatrixNoise(CUSTOM),
    "part": PartDependentNoise(0.3),
    "gap 1": GapNoise(CLASSIFIER),
    "gap 2": GapNoise(CLASSIFIER, kind=2),
    "gap 3, scaled": GapNoise(CLASSIFIER, kind=3).scaled_to(0.6, X, Y),
}


@pytest.mark.parametrize("noise", MODELS.values(), ids=MODELS)
def test_labels_follow_the_stated_probabilities(noise):
    """False-alarm rate: 2e-6."""
    assert_flips_as_stated(noise.corrupt, X, Y, noise.label_probabilities(X, Y), repeats=60)
    assert_flips_as_stated(noise.corrupt, X, Y, noise.flip_probability(X, Y), repeats=60)


@pytest.mark.parametrize("classes", [[0, 1, 2], [1, 3, 7], [-5, 0, 10**12]])
def test_a_certain_flip_reaches_every_row_of_a_long_batch(classes):
    codes = np.arange(70_000) % 3
    y = np.array(classes)[codes]
    assert np.array_equal(MatrixNoise.pair(1, 3).corrupt(None, y), np.roll(classes, -1)[codes])
    assert np.array_equal(y, np.array(classes)[codes])


def test_the_named_matrices():
    symmetric = [[0.7, 0.15, 0.15], [0.15, 0.7, 0.15], [0.15, 0.15, 0.7]]
    np.testing.assert_allclose(MatrixNoise.symmetric(0.3, 3).matrix, symmetric)
    pair = [[0.7, 0.3, 0], [0, 0.7, 0.3], [0.3, 0, 0.7]]
    np.testing.assert_allclose(MatrixNoise.pair(0.3, 3).matrix, pair)


def test_a_mapping_flips_its_classes_once_and_no_others():
    expected = [[1, 0, 0, 0], [0, 0.6, 0.4, 0], [0, 0.4, 0.6, 0], [0, 0.4, 0, 0.6]]
    by_number = MatrixNoise.from_mapping(0.4, {1: 2, 2: 1, 3: 1}, 4)
    by_name = MatrixNoise.from_mapping(0.4, {"d": "b", "b": "c", "c": "b", "a": "a"}, list("dacb"))
    np.testing.assert_allclose([by_number.matrix, by_name.matrix], [expected] * 2)
    assert MatrixNoise.from_mapping(0.4, {}, 2).matrix.tolist() == [[1, 0], [0, 1]]
    certain = MatrixNoise.from_mapping(1, {"dog": "cat", "cat": "dog"}, ["dog", "ant", "cat"])
    assert certain.corrupt(None, ["cat", "ant", "dog"]) == ["dog", "ant", "cat"]


@pytest.mark.parametrize("container", [np.asarray, list, pd.Categorical])
@pytest.mark.parametrize("clean", [Y, 7 * CODES - 3, CODES > 0])
def test_two_label_arrays_give_their_confusion_matrix(clean, container):
    noisy = np.where(X[:, 0] > 0.5, np.roll(clean, 1), clean)
    noise = MatrixNoise.from_labels(clean=container(clean), noisy=container(noisy))
    np.testing.assert_allclose(noise.matrix, confusion_matrix(clean, noisy, normalize="true"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: MatrixNoise.from_mapping(0.4, {1: 3}, 3), "mapping has the label 3"),
        (lambda: MatrixNoise.from_mapping(0.4, {"cat": "dog"}, 3), "mapping has the label 'cat'"),
        (lambda: MatrixNoise.from_mapping(0.4, [1, 0], 2), "mapping must be a dict"),
        (lambda: MatrixNoise.from_mapping(40, {0: 1}, 2), "rate must be a probability"),
        (lambda: MatrixNoise.from_mapping(0.4, {0: 1}, [0, 1, 1]), "different labels"),
        (lambda: MatrixNoise.from_labels(clean=[0, 1], noisy=[0, 2]), "noisy has the label 2"),
        (lambda: MatrixNoise.from_labels(clean=[0, 1], noisy=[0]), "but noisy has 1"),
        (lambda: MatrixNoise.from_labels(clean=[1, 1], noisy=[1, 1]), "only the class 1"),
        (lambda: MatrixNoise.from_labels(clean=[0, 1], noisy=[0, None]), "noisy has a missing"),
    ],
)
def test_a_bad_mapping_or_pair_of_arrays_is_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_rows_of_the_matrix_follow_the_classes():
    noise = MatrixNoise(CUSTOM)
    np.testing.assert_allclose(noise.label_probabilities(None, list("dcba")), CUSTOM[::-1])
    np.testing.assert_allclose(noise.label_probabilities(None, [2, 0]), [CUSTOM[2], CUSTOM[0]])
    given = noise.label_probabilities(None, ["d"], classes=list("dcba"))
    np.testing.assert_allclose(given, CUSTOM[:1])
    categorical = pd.Categorical(["c"], list("dcba"))
    np.testing.assert_allclose(noise.label_probabilities(None, categorical), CUSTOM[2:3])
    with pytest.raises(ValueError, match="only 2 of the 4 classes"):
        noise.corrupt(None, ["a", "b"])


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (np.transpose(CUSTOM), "transpose"),
        ([[0.5, 0.5], [0.5, 0.4]], "sum to 1, got 0.9 at row 1"),
        ([[1, 0], [-0.5, 1.5]], "got -0.5 at row 1"),
        ([[1, 0], [np.nan, 1]], "got NaN at row 1"),
        ([[0.5, 0.5, 0], [0, 0.5, 0.5]], "square"),
        ([[1]], "at least 2"),
    ],
)
def test_a_bad_matrix_is_refused(matrix, message):
    with pytest.raises(ValueError, match=message):
        MatrixNoise(matrix)


@pytest.mark.parametrize("rate", [0, 1e-6, 0.001, 0.02, 0.1, 0.4, 0.95, 1])
def test_part_dependent_noise_meets_its_rate(rate):
    """Six standard errors: a false-alarm rate of about 2e-9."""
    n = 20_000
    flip = PartDependentNoise(rate).flip_probability(np.ones((n, 1)), np.arange(n) % 2)
    assert flip.mean() == pytest.approx(rate, abs=6 * flip.std() / n**0.5 + 1e-12)


def test_part_dependent_noise_as_published_is_a_normal_cut_by_rejection():
    """Both tolerances are over six standard errors."""
    n = 20_000
    draws = np.random.default_rng(0).normal(0.1, 0.1, 10 * n)
    kept = draws[(draws >= 0) & (draws <= 1)]
    noise = PartDependentNoise(0.1, as_published=True)
    flip = noise.flip_probability(np.ones((n, 1)), np.arange(n) % 2)
    assert (flip.mean(), flip.std()) == pytest.approx((kept.mean(), kept.std()), abs=0.004)


def test_part_dependent_flips_go_by_a_standard_normal_linear_map_for_each_class():
    """The deviation of 300 weight differences is held to six standard errors."""
    features = np.vstack([np.eye(300), np.ones((1, 300)) / 300])
    noise = PartDependentNoise(0.3)

    def log_odds(label):
        given = noise.label_probabilities(features, np.full(301, label), classes=range(4))
        return np.log(given[:, 2] / given[:, 3])

    assert log_odds(0)[-1] == pytest.approx(log_odds(0)[:-1].mean())
    assert log_odds(0)[:-1].std() == pytest.approx(2**0.5, abs=0.35)
    assert not np.allclose(log_odds(0), log_odds(1))


@pytest.mark.parametrize(("kind", "chance"), [(1, 3 / 8), (2, 7 / 8), (3, 17 / 24)])
def test_gap_noise_moves_only_the_top_class_and_only_to_the_second(kind, chance):
    noise = GapNoise([[0.1, 0.7, 0.2]] * 3, kind=kind)
    expected = [[1, 0, 0], [0, 1 - chance, chance], [0, 0, 1]]
    np.testing.assert_allclose(noise.label_probabilities(None, [0, 1, 2]), expected)


@pytest.mark.parametrize("rate", [0, 0.05, 0.35, 0.7])
def test_gap_noise_scales_to_a_rate(rate):
    noise = GapNoise(CLASSIFIER)
    before = noise.flip_probability(X, Y)
    after = noise.scaled_to(rate, X, Y).flip_probability(X, Y)
    assert after.mean() == pytest.approx(rate)
    factor = np.max(after[before > 0] / before[before > 0])
    np.testing.assert_allclose(after, np.minimum(factor * before, 1), atol=1e-12)


def test_gap_noise_cannot_flip_more_than_the_classifier_gets_right():
    accuracy = CLASSIFIER.score(X, Y)
    assert GapNoise(CLASSIFIER).scaled_to(accuracy, X, Y).flip_probability(X, Y).max() == 1
    with pytest.raises(ValueError, match="unreachable"):
        GapNoise(CLASSIFIER).scaled_to(accuracy + 0.001, X, Y)


def test_gap_noise_takes_the_classes_from_its_classifier():
    assert set(GapNoise(CLASSIFIER).corrupt(X[::4], Y[::4], 0)) == set("abcd")


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: GapNoise(LogisticRegression()), "not fitted"),
        (lambda: GapNoise(LinearSVC().fit(X, Y)), "no predict_proba"),
        (lambda: GapNoise(CLASSIFIER, kind=4), "kind must be"),
        (lambda: GapNoise(CLASSIFIER).corrupt(X, Y, classes=list("dcba")), "differ"),
        (lambda: GapNoise([[0.5, 0.5], [0.5, 0.6]]), "1.1 at row 1"),
        (lambda: GapNoise([[0.5, 0.5]]).corrupt(None, [0, 1]), "unequal lengths"),
        (lambda: GapNoise(lambda X: X[:, 0]).corrupt(X, Y), "a column a class"),
        (lambda: PartDependentNoise(1.5), "rate must be a probability"),
        (lambda: PartDependentNoise(0.2, deviation=0), "deviation"),
        (lambda: MatrixNoise.pair(-0.1, 3), "rate must be a probability"),
        (lambda: MatrixNoise.symmetric(0.1, 1), "n_classes"),
    ],
)
def test_bad_arguments_are_named(attempt, message):
    with pytest.raises((ValueError, TypeError), match=message):
        attempt()
