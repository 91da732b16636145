"""Timings of the workbench beside its baselines. Run `python -m benchmarks`."""

import arc_core  # noqa: F401  (before torch, whose threads it configures)
