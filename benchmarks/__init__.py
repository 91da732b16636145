"""Timings of the workbench beside its baselines. Run `python -m benchmarks`."""
