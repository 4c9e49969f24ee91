"""What a sweep's results depend on besides its spec. The environment is never recorded."""

import datetime
import hashlib
import os
import platform
import re
from pathlib import Path
from typing import Any

from g1lab.sweep.plan import Plan

HASHED_BYTES = 1 << 28  # a heap dump may have many gigabytes


def input_digests(plan: Plan) -> dict[str, str]:
    """The programs, plug-ins, option files and dumps that the runs read."""
    paths = {path for point in plan.points for path in point.inputs()}
    return {path: _digest(path) for path in sorted(paths)}


def provenance(plan: Plan) -> dict[str, Any]:
    """The machine is the one on which the sweep was started."""
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    governors = Path("/sys/devices/system/cpu").glob("cpu*/cpufreq/scaling_governor")
    return {
        "version": ", ".join(sorted({point.program.version for point in plan.points})),
        "java": sorted({point.jdk.build for point in plan.points if point.jdk}),
        "started": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        "host": platform.node(),
        "kernel": platform.release(),
        "cpu_model": model[1] if model else None,
        "available_cpus": len(os.sched_getaffinity(0)),
        "governors": sorted({path.read_text().strip() for path in governors}),
        "load": round(os.getloadavg()[0], 2),
    }


def _digest(path: str) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while file.tell() < HASHED_BYTES and (block := file.read(1 << 20)):
            digest.update(block)
    return digest.hexdigest()
