"""Which setting is best for one metric and whether that is more than noise, in words and tables."""

from collections.abc import Sequence

from g1lab import estimates
from g1lab.report.names import counted
from g1lab.report.page import Page, format_value
from g1lab.report.sweep_grid import Grid, describe
from g1lab.report.sweep_results import PAUSE, Metric
from g1lab.report.sweep_text import MOST_ROWS, compact, headers, interval, note_rows_left_out, unbroken


class Standings:
    """Ranks the settings that have a result in each of these grids, which are one for each workload."""

    def __init__(self, grids: Sequence[Grid], metric: Metric) -> None:
        self.grids, self.metric, self.axes = grids, metric, grids[0].axes
        found = [grid.samples(metric.column) for grid in grids]
        self.keys = [key for key in found[0] if all(key in samples for samples in found)]
        self.samples = [[samples[key] for samples in found] for key in self.keys]
        self.ranking = estimates.rank(self.samples, metric.higher_is_better)

    def verdict(self, index: int) -> str:
        best = self.ranking.best
        if index == best:
            return "best"
        if not (self.ranking.testable[index] and self.ranking.testable[best]):
            return "too few runs to tell"
        return "within the noise" if index in self.ranking.tied_with_best else "worse"

    def gap(self, index: int, reference: int) -> str:
        score, base = self.ranking.scores[index], self.ranking.scores[reference]
        return f"{score / base - 1:+.1%}" if base else format_value(None)

    def winner(self) -> str:
        return describe(self.axes, self.keys[self.ranking.best])

    def certainty(self) -> str:
        """Whether the best setting's lead is more than noise."""
        ranking, others = self.ranking, len(self.keys) - 1
        tied = len(ranking.tied_with_best)
        if others == 0:
            words = "No other setting has a result."
        elif not ranking.testable[ranking.best] or sum(ranking.testable) < 2:
            words = "There are too few runs to tell whether its lead is noise."
        elif tied == 0:
            words = "Its lead is more than noise: every other setting is clearly worse."
        elif tied == others:
            words = "Its lead is within the noise: no other setting is shown to be worse."
        else:
            words = (
                f"Its lead over {counted(tied, 'other setting')} is within the noise; "
                f"{others - tied:,} {'is' if others - tied == 1 else 'are'} clearly worse."
            )
        failed = sum(grid.cells[self.keys[ranking.best]].failed for grid in self.grids)
        return words + (f" But {failed:,} of its runs failed." if failed else "")


def add_ranking(page: Page, standings: Standings) -> None:
    """Of one workload."""
    metric, ranking, cells = standings.metric, standings.ranking, standings.grids[0].cells
    rows = []
    for place, index in enumerate(ranking.order[:MOST_ROWS], 1):
        key, [sample] = standings.keys[index], standings.samples[index]
        estimate, counts = estimates.mean(sample), cells[key].samples["pause_count"]
        runs = f"{len(sample)} of {cells[key].outcomes.total()}" if cells[key].failed else len(sample)
        pauses = [round(sum(counts) / len(counts)) if counts else None] if metric == PAUSE else []
        gap = standings.gap(index, ranking.best) if place > 1 else None
        verdict = unbroken(standings.verdict(index))
        rows.append([place, *key, compact(estimate.value), interval(estimate), gap, verdict, *pauses, runs])
    pauses_header = ["Pauses a run"] if metric == PAUSE else []
    columns = [metric.label, "95% interval", "Gap", "Verdict", *pauses_header, "Runs"]
    page.table(["Rank", *headers(standings.axes), *columns], rows)
    note_rows_left_out(page, len(standings.keys))
