import numpy as np
import pytest

from samplers.multiclass import MatrixNoise
from samplers.testing import assert_flips_as_stated

Z = np.linspace(-2, 2, 400)
Y = np.arange(400) % 2
NEG, POS = 0.4 * np.exp(-(Z**2)), 0.2 * np.exp(-(Z**2))
STATED = np.where(Y, POS, NEG)


def flipping_with(chances):
    return lambda X, y, seed: y ^ (np.random.default_rng(seed).random(len(y)) < chances)


def test_a_correct_sampler_passes():
    """False-alarm rate: 1e-6."""
    assert_flips_as_stated(flipping_with(STATED), None, Y, STATED)


FAULTS = {
    "swapped classes": flipping_with(np.where(Y, NEG, POS)),
    "a rate 10% too low": flipping_with(0.9 * STATED),
    "the mean rate for every row": flipping_with(STATED.mean()),
    "each class's mean rate": flipping_with(np.where(Y, POS.mean(), NEG.mean())),
    "one row never flips": flipping_with(np.where(np.arange(400) == 200, 0, STATED)),
    "the seed is ignored": lambda X, y, seed: flipping_with(STATED)(X, y, 0),
}


@pytest.mark.parametrize("corrupt", FAULTS.values(), ids=FAULTS)
def test_planted_faults_are_caught(corrupt):
    with pytest.raises(AssertionError, match="was stated"):
        assert_flips_as_stated(corrupt, None, Y, STATED)


def test_a_flip_where_none_is_allowed_is_caught_and_placed():
    with pytest.raises(
        AssertionError, match=r"flipped at a rate of 0\.0025 over 1 runs, but 0 was"
    ):
        assert_flips_as_stated(flipping_with(np.arange(400) == 7), None, Y, 0, repeats=1)
    stuck = flipping_with(np.where(np.arange(400) == 7, 1, 0.2))
    with pytest.raises(AssertionError, match=r"rows \[7\] \(1 of class 1\) flipped at a rate of 1"):
        assert_flips_as_stated(stuck, None, Y, 0.2)


def test_flips_to_the_wrong_class_are_caught():
    y = np.arange(300) % 3
    stated = MatrixNoise.symmetric(0.3, 3).label_probabilities(None, y)
    with pytest.raises(AssertionError, match="were given"):
        assert_flips_as_stated(MatrixNoise.pair(0.3, 3).corrupt, None, y, stated)


def test_false_alarms_are_no_more_common_than_stated():
    """At a true rate of 0.2, over 55 alarms in 150 has a chance under 1e-6."""
    y, stated, alarms = Y[190:198], STATED[190:198], 0
    for seed in range(150):
        try:
            assert_flips_as_stated(
                flipping_with(stated),
                None,
                y,
                stated,
                false_alarm_rate=0.2,
                repeats=30,
                random_state=seed,
            )
        except AssertionError:
            alarms += 1
    assert 0 < alarms <= 55


def test_a_sampler_that_works_in_place_leaves_the_labels_alone():
    def in_place(X, y, seed):
        y[:] = flipping_with(STATED)(X, y, seed)
        return y

    y = Y.copy()
    assert_flips_as_stated(in_place, None, y, STATED)
    assert np.array_equal(y, Y)


def test_labels_of_the_wrong_shape_fail():
    with pytest.raises(AssertionError, match="shape"):
        assert_flips_as_stated(lambda X, y, seed: y[1:], None, Y, STATED)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"stated": STATED[1:]}, "stated must give one number a row"),
        ({"stated": -STATED}, "stated must be a probability"),
        ({"stated": np.full((3, 2), 0.5)}, "unequal lengths"),
        ({"y": []}, "no rows"),
        ({"false_alarm_rate": 0}, "false_alarm_rate"),
        ({"repeats": 0}, "repeats"),
    ],
)
def test_bad_arguments_are_errors_not_failures(arguments, message):
    with pytest.raises(ValueError, match=message):
        assert_flips_as_stated(
            flipping_with(STATED), None, **{"y": Y, "stated": STATED} | arguments
        )
