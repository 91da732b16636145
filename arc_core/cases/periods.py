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
    table = _data_by_period(monitor.case).loc[: monitor.period]
    counts = {}
    for period in table.index.intersection([*ledger.saved_bases(monitor.case), monitor.period]):
        alerts, later = monitor.raised(period, lines, given), given[given["period"] >= period]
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
    """For each version of the data: its `period`, `files` as names by SHA-256, `arrived` rows and `until`."""
    with storage.transaction(case.database) as database, storage.parsing("list of files"):
        rows = database.execute("SELECT version, period, data FROM versions ORDER BY version")
        facts = {version: {"period": period} | _facts(json.loads(text)) for version, period, text in rows}
        return pd.DataFrame.from_dict(facts, "index")


def _facts(saved: dict[str, Any]) -> dict[str, Any]:
    paths = [PurePosixPath(path) for part, path in saved["paths"] if part == "edges"]
    files = {path.parent.name: path.name for path in paths}
    return {"files": files, "arrived": saved.get("arrived"), "until": saved.get("until")}


def _data_by_period(case: Case) -> pd.DataFrame:
    table = data_by_version(case).drop_duplicates("period", keep="last").set_index("period")
    befores: list[dict[str, str]] = [{}, *table["files"].iloc[:-1]]
    came = (
        [name for checksum, name in files.items() if checksum not in before] or list(files.values())
        for files, before in zip(table["files"], befores, strict=True)
    )
    rows = table["arrived"].astype("Int64")
    return pd.DataFrame({"files": list(map(", ".join, came)), "rows": rows, "until": table["until"]})
