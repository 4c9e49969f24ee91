"""Runs one program and measures it, such that it never outlives its time limit or the process that started it."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# The guard leads the program's process group, and ends the group once its input closes. The kernel closes that when
# this process dies, so the program and its children end even after a SIGKILL here.
GUARD = ["/bin/sh", "-c", "read line; kill -s KILL 0"]

# Through these, HotSpot would get flags that g1lab does not.
JAVA_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")


@dataclass(frozen=True)
class Finished:
    status: int  # the exit status, or minus the signal
    timed_out: bool
    wall_ms: float
    cpu_ms: float
    peak_resident_bytes: int  # never less than this process's size, as a child inherits the count


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in JAVA_VARIABLES}


def ask(command: Sequence[str | Path], folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    """Runs a quick command for its output."""
    return subprocess.run(
        command, cwd=folder, env=environment(), stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
    )


def measure(command: Sequence[str], folder: Path, timeout_s: float | None = None, hold: Sequence[int] = ()) -> Finished:
    """Runs `command` in `folder`, with its output in output.txt there. It keeps the descriptors `hold` open."""
    with (
        (folder / "output.txt").open("ab") as output,
        subprocess.Popen(GUARD, stdin=subprocess.PIPE, process_group=0) as guard,
    ):
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            os.killpg(guard.pid, signal.SIGKILL)

        began = time.perf_counter()
        child = subprocess.Popen(
            command,
            cwd=folder,
            env=environment(),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            process_group=guard.pid,
            pass_fds=hold,
        )
        limit = threading.Timer(timeout_s or threading.TIMEOUT_MAX, expire)
        limit.daemon = True
        try:
            limit.start()
            _, status, usage = os.wait4(child.pid, 0)  # only wait4 gives the peak memory of one child
            wall_ms = 1000 * (time.perf_counter() - began)
        finally:
            limit.cancel()
        limit.join()
        child.returncode = os.waitstatus_to_exitcode(status)
    cpu_ms = 1000 * (usage.ru_utime + usage.ru_stime)
    return Finished(child.returncode, expired.is_set() and status != 0, wall_ms, cpu_ms, usage.ru_maxrss * 1024)
