"""Reports of a run, of a sweep, or of GC logs."""

import argparse
import importlib
from pathlib import Path

from g1lab.errors import BadInput
from g1lab.report.page import Page


def write_report(inputs: list[Path], out: Path | None = None) -> Path:
    """Returns the path of report.html, which goes into `out`, or else into the input's folder."""
    folder = inputs[0]
    if not (folder / "results.csv").is_file():
        raise BadInput(f"{folder} has no results.csv")
    page = Page(f"Sweep {folder.resolve().name}")
    importlib.import_module("g1lab.report.sweep").add_sweep(page, folder)
    return page.write(out or folder)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="g1lab report", description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, metavar="DIR")
    arguments = parser.parse_args(argv)
    print(write_report(arguments.inputs, arguments.out))
    return 0
