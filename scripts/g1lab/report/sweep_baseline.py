"""Several workloads at once: each setting against the baseline, and the geometric mean of those ratios."""

import math
from collections.abc import Sequence

from g1lab import estimates
from g1lab.estimates import Estimate, Sample
from g1lab.report.names import counted
from g1lab.report.page import Page, format_value
from g1lab.report.sweep_figures import add_ratios
from g1lab.report.sweep_grid import Grid, Key, describe
from g1lab.report.sweep_ranking import Standings
from g1lab.report.sweep_results import Metric, Results
from g1lab.report.sweep_text import MOST_ROWS, headers, interval, note_rows_left_out, unbroken

MOST_WORKLOADS_WITH_INTERVALS = 2


def comparable_workloads(results: Results, metric: Metric) -> dict[Key, Grid]:
    """Those for which the baseline, if it has run, has a figure, and no setting's is 0, which has no logarithm."""
    baseline, kept = results.baseline, {}
    for key, grid in results.grid.split(results.work_axes).items():
        samples = grid.samples(metric.column)
        if samples and (baseline is None or baseline in samples) and all(map(any, samples.values())):
            kept[key] = grid
    return kept


def add_against_baseline(page: Page, results: Results) -> None:
    page.heading("Against the baseline")
    baseline, axes = results.baseline, results.setting_axes
    if baseline is None:
        page.text("The baseline has not run yet.")
        return
    name = describe(axes, baseline)
    if not results.named_baseline:
        page.text(f"The spec names no baseline, so it is the first setting: {name}.")
    elif all(axis.name in results.named_baseline for axis in axes):
        page.text(f"The baseline is {name}.")
    else:
        page.text(f"The baseline is {name}, the first setting with the values that the spec names.")
    for metric in results.metrics:
        page.heading(f"{metric.title} over the baseline's: {metric.direction}", 3)
        _add_table(page, results, metric, baseline)


def _add_table(page: Page, results: Results, metric: Metric, baseline: Key) -> None:
    workloads = comparable_workloads(results, metric)
    if left_out := len(results.grid.split(results.work_axes)) - len(workloads):
        page.warning(
            f"The geometric means of {metric.name} leave out {counted(left_out, 'workload')}, "
            "where the baseline has no result or a setting's is 0."
        )
    if not workloads:
        page.text("The baseline has no result to divide by.")
        return
    standings = Standings(list(workloads.values()), metric)
    found = [grid.samples(metric.column) for grid in workloads.values()]
    verdicts = {standings.keys[index]: standings.verdict(index) for index in standings.ranking.order}
    keys = list(dict.fromkeys([*verdicts, *results.grid.split(results.setting_axes)]))
    rows, means = [], {}
    for key in keys[:MOST_ROWS]:
        pairs = [(samples.get(key, []), samples[baseline]) for samples in found]
        ratios = [_relative([pair], key == baseline) for pair in pairs]
        mean = _relative(pairs, key == baseline)
        if not math.isnan(mean.value):
            means[", ".join(value or "default" for value in key)] = mean
        shown = [_show(ratio, len(pairs) <= MOST_WORKLOADS_WITH_INTERVALS) for ratio in ratios]
        rows.append([*key, mean.value, interval(mean), unbroken(verdicts.get(key, "lacks a workload")), *shown])
    columns = [results.name_of_work(key) for key in workloads]
    page.table([*headers(standings.axes), "Geometric mean", "95% interval", "Verdict", *columns], rows)
    page.note("Ratios and intervals compare a setting with the baseline. The verdict compares it with the best one.")
    note_rows_left_out(page, len(keys))
    if len(means) > 1:
        add_ratios(page, metric, means, ", ".join(axis.name for axis in standings.axes))


def _relative(pairs: Sequence[tuple[Sample, Sample]], is_baseline: bool) -> Estimate:
    if is_baseline:
        return Estimate(1.0)
    # A mean over fewer workloads would flatter a setting that fails on the hard ones.
    return estimates.geometric_mean(pairs) if all(sample for sample, _ in pairs) else Estimate(math.nan)


def _show(ratio: Estimate, with_interval: bool) -> str:
    return format_value(ratio.value) + (f" ({interval(ratio)})" if with_interval and ratio.has_interval else "")
