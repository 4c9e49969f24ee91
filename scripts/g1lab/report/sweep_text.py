"""How a sweep's report writes numbers, and keeps its wide tables within the page."""

import re
from collections.abc import Iterable

from g1lab.estimates import Estimate
from g1lab.report.page import Page, format_value
from g1lab.report.sweep_grid import Axis

MOST_ROWS = 50
NO_BREAK, MAY_BREAK = "\N{NO-BREAK SPACE}", "\N{ZERO WIDTH SPACE}"


def compact(value: float) -> str:
    """Three digits, as the noise seldom allows more."""
    for least, size, suffix in ((999.5e6, 1e9, "G"), (999.5e3, 1e6, "M"), (1e4, 1e3, "k")):
        if value >= least:
            return f"{format_value(value / size)} {suffix}"
    return format_value(value)


def interval(estimate: Estimate) -> str:
    return f"{compact(estimate.low)} to {compact(estimate.high)}" if estimate.has_interval else format_value(None)


def headers(axes: Iterable[Axis]) -> list[str]:
    """A flag's name is far wider than its values, so it may wrap between its words."""
    return [re.sub("(?<=[a-z])(?=[A-Z])", MAY_BREAK, axis.name) for axis in axes]


def unbroken(text: str) -> str:
    return text.replace(" ", NO_BREAK)


def note_rows_left_out(page: Page, total: int) -> None:
    if total > MOST_ROWS:
        page.note(f"These are the first {MOST_ROWS} of {total:,}. Every run is in results.csv.")
