"""What took the pauses' time: in the worst ones, by phase, and by worker."""

from operator import itemgetter

from g1lab.report.figures import BLUE, GREEN, GREY, ORANGE, legend_beside, new_axes
from g1lab.report.inputs import MB, Json, Run
from g1lab.report.names import CAUSES, amount, counted, kind_of, words
from g1lab.report.page import Page
from g1lab.report.pause_times import add_summaries

WORST_PAUSES = 10
NOTABLE_SHARE = 0.1
CPU_TICK_MS = 10  # The kernel splits CPU time into user and system time no finer, and logs round to it.
WORKER_PARTS = (
    ("roots_ms", "Roots", GREEN),
    ("cards_ms", "Cards", ORANGE),
    ("copy_ms", "Copying", BLUE),
    ("idle_ms", "Idle", GREY),
)


def add_worst_pauses(page: Page, run: Run) -> None:
    page.heading("Worst pauses")
    pauses = run.longest_pauses(WORST_PAUSES)
    columns: dict[str, list[object]] = {
        "Pause": [f"GC({pause['gc_id']})" for pause in pauses],
        "Kind": [kind_of(pause["kind"]).name for pause in pauses],
        "Cause": [CAUSES.get(pause.get("cause", ""), pause.get("cause")) for pause in pauses],
        "At (s)": [f"{pause['start_ms'] / 1000:,.3f}" if run.is_timed else None for pause in pauses],
        "Length (ms)": [pause["length_ms"] for pause in pauses],
        "Predicted (ms)": [pause.get("predicted_ms") for pause in pauses],
        "CPU (ms)": [pause["user_ms"] + pause["system_ms"] if "user_ms" in pause else None for pause in pauses],
        "What took the time": [_explanation(pause) for pause in pauses],
    }
    given = {title: cells for title, cells in columns.items() if any(cell is not None for cell in cells)}
    page.table(list(given), zip(*given.values(), strict=True))
    if "CPU (ms)" not in given:
        page.note("The log does not give CPU times, so stalled pauses cannot be told. -Xlog:gc,gc+cpu would.")
    elif run.from_log:
        page.note(f"A log gives CPU time in steps of {CPU_TICK_MS} ms.")


def _explanation(pause: Json) -> str | None:
    length, phases = pause["length_ms"], pause.get("phases_ms")
    if not phases or length <= 0:
        return None
    parts = {words(name): ms for name, ms in phases.items()} | {"outside any phase": length - sum(phases.values())}
    ranked = sorted(parts.items(), key=itemgetter(1), reverse=True)
    text = ", ".join(f"{name} {ms / length:.0%}" for name, ms in ranked if ms >= NOTABLE_SHARE * length)
    if work := pause.get("work"):
        text += f": copied {amount(work['copied_bytes'] / MB, 'MB')} in {amount(work['copy_ms'], 'ms')}"
        if work["scanned_cards"]:
            text += f", {counted(work['scanned_cards'], 'card')} in {amount(work['cards_ms'], 'ms')}"
        if work["failed_regions"]:
            text += f"; evacuation failed in {counted(work['failed_regions'], 'region')}"
    cpu_ms = pause.get("user_ms", 0) + pause.get("system_ms", 0)
    if pause.get("system_ms", 0) > max(cpu_ms / 2, 2 * CPU_TICK_MS):
        text += f"; {pause['system_ms'] / cpu_ms:.0%} of the CPU time was the kernel's"
    return text


def add_phases(page: Page, run: Run) -> None:
    page.heading("Phases")
    phases = sorted(run.result["pauses_by_phase"].items(), key=lambda phase: -float(phase[1]["total_ms"]))
    if not phases:
        page.note("The log does not give the phases of pauses. -Xlog:gc,gc+phases would.")
        return
    all_ms = run.result["pauses"]["total_ms"]
    totals = [summary["total_ms"] for _, summary in phases]
    figure, axes = new_axes("Total time (ms)", "", 0.8 + 0.22 * len(phases))
    bars = axes.barh(range(len(phases)), totals, color=BLUE, tick_label=[words(name) for name, _ in phases])
    if all_ms > 0:
        axes.bar_label(bars, [f"{total / all_ms:.1%}" for total in totals], padding=3)
    axes.margins(x=0.08)
    axes.invert_yaxis()
    axes.grid(axis="y", visible=False)
    page.figure("phases", figure, "Time in each phase, and its share of all pause time.")
    add_summaries(page, "Phase", [(words(name), summary) for name, summary in phases])
    if run.result.get("workers"):
        _add_workers(page, run.result["workers"])


def _add_workers(page: Page, workers: list[Json]) -> None:
    figure, axes = new_axes("Total time in evacuations (ms)", "Worker", min(1.4 + 0.15 * len(workers), 6))
    left = [0.0] * len(workers)
    for key, name, colour in WORKER_PARTS:
        times = [worker[key] for worker in workers]
        axes.barh(range(len(workers)), times, left=left, color=colour, label=name)
        left = [start + time for start, time in zip(left, times, strict=True)]
    axes.set_yticks(range(0, len(workers), 1 + len(workers) // 33))
    axes.invert_yaxis()
    axes.grid(axis="y", visible=False)
    legend_beside(axes)
    page.figure("workers", figure, "What each pause worker did. Much idle time means that the work did not divide.")
