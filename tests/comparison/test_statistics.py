import numpy as np
import pytest
from scipy import stats

from tagchain.errors import InputError
from tagchain.evaluation.statistics import paired_bootstrap


def scored(random, accuracy, units=60, words=200):
    return np.column_stack([random.binomial(words, accuracy, units), np.full(units, words)])


def test_the_interval_agrees_with_scipy():
    random = np.random.default_rng(1)
    first, second = scored(random, 0.9), scored(random, 0.92)
    expected = stats.bootstrap(
        [(second - first)[:, 0] / 200], np.mean, method="percentile", random_state=2
    ).confidence_interval
    found = paired_bootstrap(first, second)
    assert found.difference == pytest.approx((second - first)[:, 0].sum() / 12_000)
    assert (found.low, found.high) == pytest.approx(expected, abs=5e-4)
    assert found.significant
    assert found == paired_bootstrap(first, second)


def test_equal_systems_are_seldom_called_different():
    random = np.random.default_rng(3)
    trials = [
        paired_bootstrap(scored(random, 0.9), scored(random, 0.9), resamples=200)
        for _ in range(100)
    ]
    assert sum(trial.significant for trial in trials) <= 10


def test_the_same_counts_differ_by_nothing():
    counts = scored(np.random.default_rng(4), 0.9)
    assert paired_bootstrap(counts, counts, resamples=50) == (0, 0, 0, 1, 60)


def test_three_units_cannot_be_significant():
    found = paired_bootstrap([[1, 9]] * 3, [[8, 9]] * 3, resamples=500)
    assert found.p_value == 0.25
    assert not found.significant


def test_any_aggregate_serves_and_resamples_without_a_score_are_dropped():
    def f_score(counts):
        return 2 * counts[0] / (counts[1] + counts[2]) if counts[1] else None

    found = paired_bootstrap([[1, 2, 2], [0, 0, 0]], [[2, 2, 2], [0, 0, 0]], f_score, resamples=50)
    assert found[:3] == (0.5, 0.5, 0.5)


@pytest.mark.parametrize("first, second", [([[1, 2]], [[1, 2]] * 2), ([[0, 0]], [[0, 0]])])
def test_unpaired_or_empty_counts_are_refused(first, second):
    with pytest.raises(InputError):
        paired_bootstrap(first, second)
