"""What a task of the job array runs on its node. Its arguments are its file of jobs and the sweep's runs/ folder."""

import sys
from pathlib import Path

from g1lab.sweep.files import read_json
from g1lab.sweep.job import Job, perform

if __name__ == "__main__":
    jobs, runs = map(Path, sys.argv[1:])
    for fields in read_json(jobs)["jobs"]:
        perform(Job(**fields), runs.resolve())
