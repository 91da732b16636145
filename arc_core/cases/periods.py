"""A case's periods: the data that each brought, its alerts, and what became of them."""

from __future__ import annotations

import json
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from arc_core.cases import ledger, storage
from arc_core.cases.case import Case
from arc_core.cases.log import Verdict
from arc_core.cases.monitor import Monitor
from arc_core.cases.triage import NEW, REOPENED
from arc_core.progress import Progress, silent

COUNTS = ["new", "reopened", "open", "confirmed", "cleared", "verdicts"]


def periods_of(monitor: Monitor, progress: Progress = silent) -> pd.DataFrame:
    """By period: the `files` and `rows` that it brought, the time `until` which they run, and the counts.

    `new` and `reopened` are the alerts that its rows raised; in the first period, what ARC+ flags without
    marks. They are `open`, `confirmed` as anomalous, or `cleared` by another verdict; `hit rate` is the share
    of the judged ones that was confirmed. `verdicts` counts all nodes that were judged on its data. A period
    that was never scored has no counts of alerts.
    """
    saved = monitor.case.verdicts
    lines, given = monitor.lines(saved, progress), monitor.given(saved)
    table = data_by_version(monitor.case).drop_duplicates("period", keep="last").set_index("period")
    table = table.loc[: monitor.period, ["files", "rows", "until"]]
    counts = {}
    for period in table.index.intersection([*ledger.saved_bases(monitor.case), monitor.period]):
        alerts, later = monitor.raised(period, lines, given, period), given[given["period"] >= period]
        alerts = alerts[alerts["first found"] == period]
        outcomes = later.loc[~later.index.duplicated(), "verdict"].reindex(alerts.index).dropna()
        confirmed = int((outcomes == Verdict.ANOMALOUS).sum())
        counts[period] = [
            *((alerts["status"] == status).sum() for status in (NEW, REOPENED)),
            len(alerts) - len(outcomes),
            confirmed,
            len(outcomes) - confirmed,
        ]
    table = table.join(pd.DataFrame.from_dict(counts, "index", "Int64", COUNTS[:-1]))
    judged = table["confirmed"] + table["cleared"]
    table["hit rate"] = table["confirmed"] / judged.replace(0, pd.NA)
    return table.assign(verdicts=given["period"].value_counts().reindex(table.index, fill_value=0))


def data_by_version(case: Case) -> pd.DataFrame:
    """By version of the data, its `period` and what that brought: `files`, `SHA-256`, `rows`, `until`."""
    facts: dict[int, dict[str, Any]] = {}
    held: dict[int, dict[str, str]] = {}  # by period, the files' names by checksum
    with storage.transaction(case.database) as database, storage.parsing("list of files"):
        for version, period, text in database.execute(
            "SELECT version, period, data FROM versions ORDER BY 1"
        ):
            saved = json.loads(text)
            paths = [PurePosixPath(path) for _, path in saved["paths"]]
            files = held[period] = {path.parent.name: path.name for path in paths}
            came = {key: name for key, name in files.items() if key not in held.get(period - 1, ())} or files
            facts[version] = {
                "period": period,
                "files": ", ".join(came.values()),
                "SHA-256": ", ".join(came),
                "rows": saved.get("arrived"),
                "until": saved.get("until"),
            }
        return pd.DataFrame.from_dict(facts, "index").astype({"rows": "Int64"})
