"""Warnings where the figures of one run would mislead."""

from collections.abc import Iterator

from g1lab.report.inputs import Json, Run
from g1lab.report.names import amount, counted, words

# Each percentile's key and name, and the count below which it is merely the largest sample.
PERCENTILES = (("p50_ms", "p50", 2), ("p90_ms", "p90", 10), ("p99_ms", "p99", 100), ("p999_ms", "p99.9", 1000))
MOST_OLD_GROWTH_PERCENT = 2


def cautions(run: Run) -> Iterator[str]:
    result = run.result
    if result.get("outcome", "ok") != "ok":
        error = f" ({result['error']})" if result.get("error") else ""
        yield f"The run did not finish: {words(result['outcome'])}{error}. The figures cover only what came before."
    yield from _too_few(result["pauses"], "pause")
    if result.get("latency"):
        yield from _too_few(result["latency"], "request")
    if result.get("kept_up") is False:
        yield (
            "The workload could not keep up with --rate. Its latency is that of a queue, which grows with the run's "
            f"length, and leaves out {counted(result['unserved_requests'], 'request')} still waiting at the end."
        )
    if run.pauses and not run.measured_pauses:
        yield "Every pause fell into the warm-up, so the statistics cover none."
    if (result.get("old_growth_percent") or 0) > MOST_OLD_GROWTH_PERCENT:
        yield (
            f"Old occupancy is still rising: its low points rose by {amount(result['old_growth_percent'], '%')} of the "
            "heap over the second half. Either live data grows, or the run has too few marking cycles to tell. "
            "A longer run may pause differently."
        )
    if result.get("stalled_pauses"):
        yield (
            f"In {counted(result['stalled_pauses'], 'pause')}, wall time far exceeded CPU time. The collector was "
            "waiting, for a CPU or for memory, so the longest pauses may describe the machine."
        )
    if result.get("placement", {}).get("oversubscribed"):
        cpus = counted(result["machine"]["available_cpus"], "available CPU")
        yield f"The machine was oversubscribed: workers or mutators outnumbered the {cpus}, so times include waiting."
    if result.get("stress"):
        yield "--stress overruled the policy at random, so these pauses say nothing about the flags."
    if result.get("verify_ms"):
        yield (
            f"Verifying the heap took {amount(result['verify_ms'], 'ms')}. It is left out of the pauses, "
            "but it slows the run and disturbs the caches."
        )
    for warning in result.get("warnings", []):
        yield f"From reading the logs: {warning}."


def _too_few(summary: Json, noun: str) -> Iterator[str]:
    """Only for p99, which the headline gives. The tables leave out each percentile that lacks samples."""
    count = summary["count"]
    if 0 < count < 100:
        yield f"With only {counted(count, noun)}, p99 is merely the longest one. It takes 100 for the two to differ."
