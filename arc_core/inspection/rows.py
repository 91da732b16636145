"""The rows' scores and flags against the rows' labels."""

from __future__ import annotations

import numpy as np
import pandas as pd

from arc_core.cases import Snapshot
from arc_core.errors import InputError
from arc_core.inspection.accuracy import Assessment, assess


def assess_rows(snapshot: Snapshot, labels: pd.Series | None) -> Assessment:
    """`labels` are by row number. Rows with a verdict, now or when they were scored, are left out."""
    if labels is None:
        raise InputError("These labels name no row of the present data. Add others on the Data page.")
    marks, verdicts = snapshot.result.marks, snapshot.verdicts.rows["verdict"]
    judged = snapshot.graph.row_positions(verdicts.index[verdicts != ""])
    labels = labels[~labels.index.isin(np.r_[judged, marks.normal_rows, marks.anomalous_rows])]
    if labels.nunique() < 2:
        raise InputError(
            "Measuring needs both normal and anomalous labels among the rows without a verdict. "
            "Add labels on the Data page."
        )
    return assess(pd.Series(snapshot.result.rows.values), pd.Series(snapshot.flagged_rows), labels)
