"""Writes a sweep's CSV files."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from g1lab.sweep.figures import Row, run_figures
from g1lab.sweep.files import write_whole
from g1lab.sweep.min_heap import MB
from g1lab.sweep.plan import Plan, Run
from g1lab.sweep.spec import Cell, Value

DETAILS = ("command", "exit_status", "error")  # these stay in a run's row.json


def label(value: Value) -> Value:
    """An axis value as the tables have it. The apostrophe keeps a spreadsheet from taking a text for a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def labels(cell: Cell) -> Cell:
    return {axis: label(value) for axis, value in cell.items()}


def result_rows(runs: Iterable[Run], done: dict[str, Row]) -> list[Row]:
    """In the grid's order. `turn` gives the order in time."""
    rows = []
    for turn, run in enumerate(runs, 1):
        if row := done.get(run.job.name):
            heap = {"heap_bytes": run.job.heap_mb * MB} if run.job.heap_mb else {}
            figures = {key: value for key, value in row.items() if key not in DETAILS}
            place = {"repeat": run.repeat, "run": run.job.name, "turn": turn}
            rows.append(figures | heap | place | labels(run.point.cell))
    return sorted(rows, key=lambda row: str(row["run"]))


def write_results(out: Path, plan: Plan, rows: list[Row]) -> None:
    columns = [*plan.spec.grid, "repeat", "run", "outcome"]
    if plan.spec.command == "run":
        columns += ["wall_ms", "cpu_ms", "peak_resident_bytes", *run_figures({})]
    last = ["turn", "host"]
    _write(out / "results.csv", [*columns, *(key for row in rows for key in row if key not in last), *last], rows)


def write_min_heaps(out: Path, plan: Plan, done: dict[str, Row]) -> None:
    rows = [labels(cell) | {"run": job.name} | done[job.name] for cell, job in plan.searches]
    _write(out / "min_heap.csv", rows[0], rows)


def _write(path: Path, columns: Iterable[str], rows: list[Row]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(columns)))
    writer.writeheader()
    for row in rows:
        writer.writerow({key: _field(key, value) for key, value in row.items()})
    write_whole(path, text.getvalue())


def _field(column: str, value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return round(value, 6) if isinstance(value, float) and column.endswith("_ms") else value
