"""Parameter sweeps (g1lab.sweep) and reports (g1lab.report) for the g1lab program."""
