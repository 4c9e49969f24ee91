"""Means, ratios and geometric means of repeated runs with their intervals, and a ranking that allows for noise.

A sample is one figure from each fresh process of one setting. Figures are never negative, and noise tends to grow with
them, so the work is done on the logarithm of a mean. A mean, a ratio and a geometric mean of ratios are then all one
thing: a weighted sum of such logarithms.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

RISK = 0.05
RESAMPLES = 2000
UPPER_QUANTILE = 1 - RISK / 2

Sample = Sequence[float]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    """A value and its confidence interval. The bounds are NaN if a sample has only one run."""

    value: float
    low: float = math.nan
    high: float = math.nan

    @property
    def has_interval(self) -> bool:
        return not math.isnan(self.low)


def mean(sample: Sample, seed: int = 0) -> Estimate:
    value = float(np.mean(sample))
    if len(sample) < 2:
        return Estimate(value)
    if min(sample) > 0:
        return _product_of_means([sample], [1.0], seed)
    # A resample of zeros has no logarithm.
    resampled = _resampled_means(sample, np.random.default_rng(seed))
    below, above = _margins(resampled - value, _squared_error(sample), len(sample) - 1)
    return Estimate(value, max(0.0, value + below), value + above)


def ratio(sample: Sample, baseline: Sample, seed: int = 0) -> Estimate:
    """The mean of `sample` divided by that of `baseline`."""
    return geometric_mean([(sample, baseline)], seed)


def geometric_mean(pairs: Sequence[tuple[Sample, Sample]], seed: int = 0) -> Estimate:
    """The geometric mean of the ratios of (sample, baseline) pairs; NaN if a mean is 0.

    The interval covers the noise between runs, and not the choice of the pairs.
    """
    weight = 1 / len(pairs)
    return _product_of_means([sample for pair in pairs for sample in pair], [weight, -weight] * len(pairs), seed)


@dataclass(frozen=True)
class Ranking:
    """Settings are known by their index in what was ranked."""

    order: list[int]  # best first
    scores: list[float]  # each setting's mean, or the geometric mean of its means
    testable: list[bool]  # whether it has two runs or more of everything
    p_values: Floats  # [i, j]: of Welch's test that two settings are equal; 1 if there is no test
    tied_with_best: list[int]  # the other settings that are not shown to be worse

    @property
    def best(self) -> int:
        return self.order[0]

    def clear_differences(self, pairs: Sequence[tuple[int, int]], risk: float = RISK) -> list[tuple[int, int]]:
        """The pairs that differ, with at most this chance that any of them does so by luck."""
        return [pair for pair in pairs if self.p_values[pair] * len(pairs) < risk]


def rank(settings: Sequence[Sequence[Sample]], higher_is_better: bool = False) -> Ranking:
    """Ranks settings, each of which has a sample for each of the same workloads.

    The best of many equal settings looks good by luck alone. So the chance that any setting is called worse, though
    none is truly better, is kept to 5% for the whole ranking.
    """
    summaries = [_summarise(samples, [1 / len(samples)] * len(samples)) for samples in settings]
    logs, variances, freedoms = np.reshape(summaries, (-1, 3)).T
    testable = ~np.isnan(variances)
    first, second = np.nonzero(np.triu(np.outer(testable, testable), 1))
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = np.abs(logs[first] - logs[second])
        distance[np.isinf(distance)] = 1  # a mean of 0 lies 100% below any other
        variance = variances[first] + variances[second]
        freedom = variance**2 / (variances[first] ** 2 / freedoms[first] + variances[second] ** 2 / freedoms[second])
        p_values = 2 * special.stdtr(np.nan_to_num(freedom, nan=1), -distance / np.sqrt(variance))
    matrix = np.ones((len(settings), len(settings)))
    matrix[first, second] = matrix[second, first] = np.nan_to_num(p_values, nan=1)
    order = np.argsort(-logs if higher_is_better else logs, kind="stable").tolist()
    return Ranking(order, np.exp(logs).tolist(), testable.tolist(), matrix, _contenders(order, matrix)[1:])


def front(points: Sequence[tuple[float, float]]) -> list[int]:
    """The indices of the points that no other beats in both coordinates, by rising first. Lower is better."""
    kept: list[int] = []
    for index in sorted(range(len(points)), key=lambda index: points[index]):
        if not kept or points[index][1] < points[kept[-1]][1] or points[index] == points[kept[-1]]:
            kept.append(index)
    return kept


def _product_of_means(samples: Sequence[Sample], powers: Sequence[float], seed: int) -> Estimate:
    log, variance, freedom = _summarise(samples, powers)
    if not math.isfinite(log):
        return Estimate(math.nan)
    if math.isnan(variance) or any(min(sample) <= 0 for sample in samples):
        return Estimate(math.exp(log))
    random = np.random.default_rng(seed)
    resampled = np.dot(powers, np.log([_resampled_means(sample, random) for sample in samples]))
    below, above = _margins(resampled - log, variance, freedom)
    return Estimate(math.exp(log), math.exp(log + below), math.exp(log + above))


def _summarise(samples: Sequence[Sample], powers: Sequence[float]) -> tuple[float, float, float]:
    """The logarithm of a product of powers of means, its variance, and Satterthwaite's degrees of freedom."""
    log = variance = spread = 0.0
    for sample, power in zip(samples, powers, strict=True):
        centre = math.fsum(sample) / len(sample)
        log += power * (math.log(centre) if centre > 0 else -math.inf)
        part = _squared_error(sample) * (power / (centre or 1)) ** 2
        variance += part
        spread += part**2 / max(1, len(sample) - 1)
    return log, variance, variance**2 / spread if spread > 0 else 1.0


def _squared_error(sample: Sample) -> float:
    return float(np.var(sample, ddof=1)) / len(sample) if len(sample) > 1 else math.nan


def _resampled_means(sample: Sample, random: np.random.Generator) -> Floats:
    # Sorted, so that the order in which runs finished does not show in the interval.
    means: Floats = random.choice(np.sort(sample), (len(sample), RESAMPLES)).mean(axis=0)
    return means


def _margins(deviations: Floats, variance: float, freedom: float) -> tuple[float, float]:
    """How far the interval reaches below and above the estimate.

    The percentile interval of five runs misses one time in six, as it takes their spread for the true one. So it gives
    only the shape, and is stretched to the width that Student's t asks for.
    """
    below, above = np.quantile(deviations, [1 - UPPER_QUANTILE, UPPER_QUANTILE])
    if below == above:
        return 0.0, 0.0
    stretch = 2 * special.stdtrit(freedom, UPPER_QUANTILE) * math.sqrt(variance) / (above - below)
    return min(0.0, float(below * stretch)), max(0.0, float(above * stretch))


def _contenders(order: list[int], p_values: Floats) -> list[int]:
    """Drops the settings that another beats, allowing for the number of pairs still in the race, until none drops."""
    while len(order) > 1:
        clear = p_values[np.ix_(order, order)] * math.comb(len(order), 2) < RISK
        beaten = np.triu(clear).any(axis=0)
        if not beaten.any():
            break
        order = [index for index, is_beaten in zip(order, beaten, strict=True) if not is_beaten]
    return order
