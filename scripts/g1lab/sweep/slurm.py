"""Does a sweep's jobs as a Slurm job array.

Each task of the array takes every n-th job, so the array stays small however many runs there are. The array goes on if
its driver is killed. It is named after the sweep, so the next driver finds it and waits for it before it submits more.
"""

import dataclasses
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from g1lab.errors import BadInput, Failure
from g1lab.sweep.figures import Row
from g1lab.sweep.files import write_json
from g1lab.sweep.folder import Folder
from g1lab.sweep.job import Job, row_of
from g1lab.sweep.spec import Spec

FIRST_POLL_S, LONGEST_POLL_S = 0.2, 15  # a controller is shared by everybody


def check_slurm(spec: Spec) -> None:
    if not shutil.which("sbatch"):
        raise BadInput("--slurm needs Slurm's sbatch on PATH")
    try:
        _slurm(["sbatch", "--test-only", *_allocation(spec), "--wrap=true"])
    except Failure as error:
        raise BadInput(str(error)) from error


def refuse_if_queued(folder: Folder) -> None:
    if (folder.path / "slurm").exists() and shutil.which("squeue") and _queued(folder):
        raise BadInput(f"Slurm still has jobs of this sweep; add --slurm, or run: scancel --name={_name(folder)}")


def perform_on_slurm(jobs: list[Job], folder: Folder, spec: Spec) -> Iterator[tuple[Job, Row]]:
    waiting = {job.name: job for job in jobs}
    try:
        yield from _collect(waiting, folder)
        if waiting:
            _submit(list(waiting.values()), folder, spec)
            yield from _collect(waiting, folder)
    except KeyboardInterrupt:
        _slurm(["scancel", "--me", f"--name={_name(folder)}"])
        raise
    if waiting:
        logs = folder.path / "slurm"
        raise Failure(f"Slurm's jobs ended with {len(waiting)} runs left (see {logs}); the same command resumes")


def _collect(waiting: dict[str, Job], folder: Folder) -> Iterator[tuple[Job, Row]]:
    """Takes jobs out of `waiting` as they finish, until none is left there or Slurm has nothing of this sweep's."""
    began = time.monotonic()
    while True:
        queued = _queued(folder)  # first, or a job that finishes in between would seem lost
        for job in list(waiting.values()):
            if row := row_of(job, folder.runs):
                yield waiting.pop(job.name), row
        if not queued or not waiting:
            return
        time.sleep(min(FIRST_POLL_S + (time.monotonic() - began) / 20, LONGEST_POLL_S))


def _submit(jobs: list[Job], folder: Folder, spec: Spec) -> None:
    limit = re.search(r"^MaxArraySize\s*= (\d+)", _slurm(["scontrol", "show", "config"]), re.MULTILINE)
    tasks = min(len(jobs), spec.slurm_tasks, int(limit[1]) if limit else len(jobs))
    if tasks == 0:
        raise BadInput("this cluster has job arrays turned off (MaxArraySize = 0)")
    (folder.path / "slurm").mkdir(exist_ok=True)
    for task in range(tasks):
        share = [dataclasses.asdict(job) for job in jobs[task::tasks]]
        write_json(folder.path / "slurm" / f"task-{task}.json", {"jobs": share})
    package = Path(__file__).resolve().parents[2]
    start = shlex.join(["env", f"PYTHONPATH={package}", sys.executable, "-m", "g1lab.sweep.slurm_task"])
    array = [f"--array=0-{tasks - 1}", f"--job-name={_name(folder)}", "--no-requeue"]
    place = [f"--chdir={folder.path}", "--output=slurm/%A_%a.out"]
    script = f"--wrap=exec {start} slurm/task-$SLURM_ARRAY_TASK_ID.json runs"
    # With the lock, an sbatch that outlives this driver has submitted before the next driver looks at the queue.
    _slurm(["sbatch", *_allocation(spec), *array, *place, script], hold=(folder.lock,))


def _allocation(spec: Spec) -> list[str]:
    return ["--nodes=1", "--exclusive", *spec.slurm_options]


def _name(folder: Folder) -> str:
    return f"g1lab-{folder.sweep_id[:12]}"


def _queued(folder: Folder) -> bool:
    return bool(_slurm(["squeue", "--all", "--noheader", "--format=%i", f"--name={_name(folder)}"]).strip())


def _slurm(command: list[str], hold: tuple[int, ...] = ()) -> str:
    answer = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", pass_fds=hold)
    if answer.returncode != 0:
        raise Failure(f"{command[0]} failed: {answer.stderr.strip()}")
    return answer.stdout
