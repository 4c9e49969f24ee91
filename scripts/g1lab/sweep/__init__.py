"""Parameter sweeps. docs/sweeps.md describes the spec, and shows a sweep that is a program."""

from g1lab.sweep.command import main
from g1lab.sweep.driver import run_sweep
from g1lab.sweep.spec import Spec, make_spec, read_spec

__all__ = ["Spec", "main", "make_spec", "read_spec", "run_sweep"]
