"""What changing one axis alone does to a metric."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from g1lab import estimates
from g1lab.report.page import Page
from g1lab.report.sweep_grid import Axis, Key
from g1lab.report.sweep_ranking import Standings

Pair = tuple[int, int]


def add_effects(page: Page, standings: Sequence[Standings]) -> None:
    if standings and len(standings[0].axes) > 1:
        header = ["Changing only", *(f"Largest effect on {each.metric.name}" for each in standings)]
        page.table(header, ([axis.name, *(effect(each, axis) for each in standings)] for axis in standings[0].axes))


def effect(standings: Standings, axis: Axis) -> str:
    """Two tests share the risk: one finds a small effect that is everywhere, the other a large one in one corner."""
    place, ranking = standings.axes.index(axis), standings.ranking
    lines: defaultdict[Key, list[int]] = defaultdict(list)
    for index, key in enumerate(standings.keys):
        lines[key[:place] + key[place + 1 :]].append(index)
    pairs = [pair for line in lines.values() for pair in combinations(line, 2)]
    if not pairs:
        return "not varied alone"

    def change(scores: list[float], among: list[Pair], values: Sequence[str]) -> str:
        old, new = max(among, key=lambda pair: _factor(scores[pair[0]], scores[pair[1]]))
        size = f"{scores[new] / scores[old] - 1:+.1%}" if scores[old] else "a rise" if scores[new] else "no change"
        return f"{size} from {values[old] or 'default'} to {values[new] or 'default'}"

    whole = [line for line in lines.values() if len(line) == len(axis.values) and all(ranking.scores[n] for n in line)]
    if len(whole) > 1:
        by_value = zip(*whole, strict=True)
        overall = estimates.rank([[each for n in settings for each in standings.samples[n]] for settings in by_value])
        if clear := overall.clear_differences(list(combinations(range(len(axis.values)), 2)), estimates.RISK / 2):
            return f"clear: {change(overall.scores, clear, axis.values)}, on average"
    values = [key[place] for key in standings.keys]
    if clear := ranking.clear_differences(pairs, estimates.RISK / 2):
        return f"clear: {change(ranking.scores, clear, values)}, in one place at least"
    tested = any(ranking.testable[old] and ranking.testable[new] for old, new in pairs)
    return f"{'within the noise' if tested else 'too few runs to tell'} ({change(ranking.scores, pairs, values)})"


def _factor(first: float, second: float) -> float:
    low, high = sorted([first, second])
    return high / low if low else math.inf if high else 1
