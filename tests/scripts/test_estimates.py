"""The estimates against known answers, and against simulated sweeps whose truth is known."""

import math
from collections.abc import Callable

import numpy as np
import pytest
from scipy import stats

from g1lab import estimates
from g1lab.estimates import Estimate, Sample

TRIALS = 500
REPEATS = [3, 5, 10]


def runs(random: np.random.Generator, mean: float, count: int, noise: float = 0.2) -> Sample:
    """Skewed, as times are, with exactly this mean in the long run."""
    return list(mean * random.lognormal(-(noise**2) / 2, noise, count))


def coverage(estimate: Callable[[np.random.Generator], Estimate], truth: float) -> float:
    random = np.random.default_rng(1)
    return sum(each.low <= truth <= each.high for each in (estimate(random) for _ in range(TRIALS))) / TRIALS


def test_a_mean_with_little_noise_has_students_interval() -> None:
    sample = [998.0, 999.0, 1000.0, 1001.0, 1002.0]
    estimate = estimates.mean(sample)
    assert estimate.value == pytest.approx(1000)
    assert (estimate.low, estimate.high) == pytest.approx(stats.t.interval(0.95, 4, 1000, stats.sem(sample)), abs=0.2)


def test_an_interval_leans_towards_an_outlier_and_is_never_negative() -> None:
    estimate = estimates.mean([1, 1, 1, 1, 30])
    assert estimate.low > 0
    assert estimate.high - estimate.value > estimate.value - estimate.low
    with_zeros = estimates.mean([0, 0, 3])
    assert (with_zeros.low, with_zeros.value) == (0, 1)
    assert with_zeros.high > 3


def test_one_run_gives_no_interval_and_equal_runs_an_empty_one() -> None:
    assert not estimates.mean([4]).has_interval
    assert not estimates.ratio([4], [1, 2]).has_interval
    assert estimates.mean([0, 0]) == Estimate(0, 0, 0)
    same = estimates.mean([0.1, 0.1, 0.1])
    assert (same.low, same.high) == pytest.approx((0.1, 0.1))


def test_the_order_of_runs_does_not_matter() -> None:
    assert estimates.mean([1, 5, 2, 9, 3]) == estimates.mean([9, 1, 2, 3, 5])


def test_ratios_and_their_geometric_mean() -> None:
    assert estimates.ratio([2, 4], [1, 2]).value == pytest.approx(2)
    assert estimates.geometric_mean([([8], [1]), ([1], [2])]).value == pytest.approx(2)
    assert math.isnan(estimates.ratio([1, 2], [0, 0]).value)


@pytest.mark.parametrize("count", [2, *REPEATS])
def test_the_interval_of_a_mean_covers_the_truth(count: int) -> None:
    assert 0.92 <= coverage(lambda random: estimates.mean(runs(random, 7, count)), 7) <= 0.98


@pytest.mark.parametrize("count", REPEATS)
def test_the_interval_of_a_ratio_covers_the_truth_under_unequal_noise(count: int) -> None:
    def estimate(random: np.random.Generator) -> Estimate:
        return estimates.ratio(runs(random, 3, count, 0.05), runs(random, 2, count, 0.2))

    assert 0.92 <= coverage(estimate, 1.5) <= 0.98


@pytest.mark.parametrize("count", REPEATS)
def test_the_interval_of_a_geometric_mean_covers_the_truth(count: int) -> None:
    def estimate(random: np.random.Generator) -> Estimate:
        means = [(8, 1), (50, 100), (4, 2)]
        return estimates.geometric_mean([(runs(random, new, count), runs(random, old, count)) for new, old in means])

    assert 0.92 <= coverage(estimate, 2) <= 0.98


@pytest.mark.parametrize("count", REPEATS)
@pytest.mark.parametrize("settings", [2, 9])
def test_equal_settings_are_seldom_called_different(settings: int, count: int) -> None:
    random = np.random.default_rng(2)
    rankings = [estimates.rank([[runs(random, 5, count)] for _ in range(settings)]) for _ in range(TRIALS)]
    assert sum(len(ranking.tied_with_best) < settings - 1 for ranking in rankings) / TRIALS <= 0.07


def test_far_worse_settings_do_not_break_a_tie_at_the_top() -> None:
    random = np.random.default_rng(5)
    means = [5] * 10 + [500] * 10
    rankings = [estimates.rank([[runs(random, mean, 5, 0.05)] for mean in means]) for _ in range(200)]
    assert sum({ranking.best, *ranking.tied_with_best} == set(range(10)) for ranking in rankings) / 200 >= 0.93


def test_a_real_difference_is_found_with_five_repeats() -> None:
    random = np.random.default_rng(3)
    rankings = [estimates.rank([[runs(random, mean, 5, 0.05)] for mean in [10] * 8 + [8]]) for _ in range(100)]
    assert sum(ranking.best == 8 and not ranking.tied_with_best for ranking in rankings) >= 90


def test_two_settings_differ_when_welchs_test_says_so() -> None:
    random = np.random.default_rng(4)
    pairs = [(runs(random, 100, 4, 0.001), runs(random, 100.3, 6, 0.002)) for _ in range(100)]
    ours = [not estimates.rank([[first], [second]]).tied_with_best for first, second in pairs]
    assert ours == [stats.ttest_ind(*pair, equal_var=False).pvalue < 0.05 for pair in pairs]
    assert 20 < sum(ours) < 90


def test_a_ranking_has_ties_and_a_direction() -> None:
    settings = [[[20, 21, 22]], [[10, 11, 12]], [[10.5, 11, 12]], [[15]]]
    ranking = estimates.rank(settings)
    assert ranking.order == [1, 2, 3, 0]
    assert ranking.tied_with_best == [2, 3]
    assert ranking.testable == [True, True, True, False]
    assert estimates.rank(settings, higher_is_better=True).best == 0


def test_zeros_and_constants_are_ranked() -> None:
    ranking = estimates.rank([[[0, 0, 0]], [[0, 0, 0]], [[0, 0, 5]], [[4, 4, 4]], [[4, 4, 4]]])
    assert ranking.tied_with_best == [1, 2]
    assert ranking.clear_differences([(0, 3), (3, 4)]) == [(0, 3)]


def test_over_several_workloads_the_geometric_mean_decides() -> None:
    assert estimates.rank([[[2], [100]], [[1], [150]]]).best == 1


def test_the_front_keeps_what_nothing_beats() -> None:
    assert estimates.front([(3, 1), (1, 5), (2, 5), (2, 2), (4, 1), (2, 2)]) == [1, 3, 5, 0]
