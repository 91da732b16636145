"""The log as an auditor reads it: who, when, what, why, and on which data."""

from __future__ import annotations

import pandas as pd

from arc_core.cases.case import Case
from arc_core.cases.periods import data_by_version


def audit_log(case: Case) -> pd.DataFrame:
    """`Verdicts.history`, with the step that an undo or redo `reverts`, and the edge files on screen."""
    verdicts = case.verdicts
    files = data_by_version(case)["files"]  # read second, so that it has every step's version
    steps = pd.DataFrame(
        [(step.number, step.reverts, step.version) for step in verdicts.steps],
        columns=["step", "reverts", "version"],
        dtype="Int64",
    )
    steps["files"] = steps["version"].map(files.map(lambda each: ", ".join(each.values())))
    steps["SHA-256"] = steps["version"].map(files.map(", ".join))
    return verdicts.history.merge(steps, how="left")
