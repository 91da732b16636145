"""The log as an auditor reads it: who, when, what, why, and on which data."""

from __future__ import annotations

import pandas as pd

from arc_core.cases.case import Case
from arc_core.cases.periods import data_by_version


def audit_log(case: Case) -> pd.DataFrame:
    """`Verdicts.history`, with the step that an undo or redo `reverts`, and the data that was on screen.

    That is its `version`, and the `files` that its period brought, with their `SHA-256`.
    """
    verdicts = case.verdicts
    files = data_by_version(case)[["files", "SHA-256"]]  # read second, so that it has every step's version
    steps = [(step.number, step.reverts, step.version) for step in verdicts.steps]
    versions = pd.DataFrame(steps, columns=["step", "reverts", "version"], dtype="Int64")
    return verdicts.history.merge(versions.join(files, on="version"), how="left")
