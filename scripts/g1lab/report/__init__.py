"""Writes the report of a run, of a sweep or of GC logs: one HTML file, with its figures as SVG and PDF beside it."""

import argparse
from pathlib import Path

from g1lab.errors import BadInput
from g1lab.report.inputs import is_result, read_logs, read_result
from g1lab.report.page import Page
from g1lab.report.run import add_run, title_of
from g1lab.report.sweep import add_sweep


def write_report(inputs: list[Path], out: Path | None = None, warmup_seconds: str | None = None) -> Path:
    """Returns the path of report.html: in `out`, or else in the input folder, or for files in ./NAME-report/."""
    if not inputs:
        raise BadInput("name a run's folder, a sweep's folder, a JSON result or GC logs")
    first = inputs[0]
    page = _page_of(inputs, warmup_seconds)
    return page.write(out or (first if first.is_dir() else Path(f"{first.stem.lstrip('-') or 'gc'}-report")))


def _page_of(inputs: list[Path], warmup_seconds: str | None) -> Page:
    whole = next((path for path in inputs if path.is_dir() or is_result(path)), None)
    if whole is None:
        run = read_logs(inputs, warmup_seconds)
    elif len(inputs) > 1:
        raise BadInput(f"{whole} has a report of its own: only the GC logs of one run can be given together")
    elif warmup_seconds is not None:
        raise BadInput(f"--warmup is for GC logs: the statistics in {whole} have the warm-up that the run was given")
    elif (whole / "results.csv").is_file():
        page = Page(f"Sweep {whole.resolve().name}")
        add_sweep(page, whole)
        return page
    elif whole.is_dir() and not (whole / "result.json").is_file():
        raise BadInput(f"{whole} has neither a run's result.json nor a sweep's results.csv; name GC logs as files")
    else:
        run = read_result(whole / "result.json" if whole.is_dir() else whole)
    try:
        page = Page(title_of(run))
        add_run(page, run)
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        if whole is None:
            raise
        raise BadInput(f"{whole} is damaged, or from another version of g1lab: {error!r}") from error
    return page


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="g1lab report", description=__doc__)
    parser.add_argument(
        "inputs", nargs="+", type=Path, metavar="INPUT", help="RUN_DIR, SWEEP_DIR, RESULT.json, or one run's GC logs"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: the input folder, or ./NAME-report for files")
    parser.add_argument("--warmup", metavar="SECONDS", help="leave the start of GC logs out of the statistics")
    arguments = parser.parse_args(argv)
    print(write_report(arguments.inputs, arguments.out, arguments.warmup))
    return 0
