"""A sweep's runs, grouped by the values of its axes. A grid may lack any of its cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

Key = tuple[str, ...]  # a value for each axis, empty where an axis does not apply
QUANTITY = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)([kmgt]?)", re.IGNORECASE)


def magnitude(value: str) -> float | None:
    """The number that 0.5 or 128m stands for, or None for a name."""
    match = QUANTITY.fullmatch(value)
    return float(match[1]) * float(1024 ** "_kmgt".index(match[2].lower() or "_")) if match else None


@dataclass(frozen=True)
class Axis:
    name: str
    values: tuple[str, ...]

    @cached_property
    def magnitudes(self) -> list[float] | None:
        """None unless the values are distinct quantities."""
        known = [number for number in map(magnitude, self.values) if number is not None]
        return known if len(set(known)) == len(self.values) else None


@dataclass
class Cell:
    """The runs of one setting. Only those that ended well have figures here."""

    outcomes: Counter[str] = field(default_factory=Counter)
    samples: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    @property
    def failed(self) -> int:
        return self.outcomes.total() - self.outcomes["ok"]

    @property
    def failures(self) -> str:
        return ", ".join(f"{count} {outcome}" for outcome, count in sorted(self.outcomes.items()) if outcome != "ok")


@dataclass(frozen=True)
class Grid:
    axes: Sequence[Axis]
    cells: dict[Key, Cell]  # in the order of the axes' values

    def samples(self, column: str) -> dict[Key, list[float]]:
        return {key: cell.samples[column] for key, cell in self.cells.items() if cell.samples[column]}

    def split(self, by: Sequence[Axis]) -> dict[Key, "Grid"]:
        """For each combination of these axes' values that occurs, the grid of the other axes."""
        others = self.without(by)
        chosen, kept = [self.axes.index(axis) for axis in by], [self.axes.index(axis) for axis in others]
        parts: defaultdict[Key, dict[Key, Cell]] = defaultdict(dict)
        for key, cell in self.cells.items():
            parts[tuple(key[index] for index in chosen)][tuple(key[index] for index in kept)] = cell
        return {key: Grid(others, parts[key]) for key in in_order(by, parts)}

    def without(self, axes: Sequence[Axis]) -> list[Axis]:
        return [axis for axis in self.axes if axis not in axes]


def in_order(axes: Sequence[Axis], keys: Iterable[Key]) -> list[Key]:
    places = [{value: place for place, value in enumerate(axis.values)} for axis in axes]
    return sorted(keys, key=lambda key: [place[value] for place, value in zip(places, key, strict=True)])


def describe(axes: Sequence[Axis], key: Key) -> str:
    return ", ".join(f"{axis.name}={value}" for axis, value in zip(axes, key, strict=True) if value) or "the default"
