"""What a new period costs beside a fresh start, and how good its alerts are on generated banks."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import torch

from arc_core.cases import Files, Settings, Verdict, Workspace
from arc_core.research.synthetic.events import EVENT_FAMILIES

SIZES = (6_000, 75_000)  # accounts, for about 150,000 and 2 million rows
BANKS, JUDGED = 12, 50


def split(frame: pd.DataFrame, share: float, folder: Path) -> tuple[Path, Path]:
    """The rows in order of time as two files, of which the first has this share."""
    frame, paths = frame.sort_values("time", kind="stable"), (folder / "old.csv", folder / "new.csv")
    for rows, path in zip(np.split(np.arange(len(frame)), [int(share * len(frame))]), paths, strict=True):
        frame.iloc[rows].to_csv(path, index=False)
    return paths


def command(*arguments: object) -> float:
    """The CPU seconds of `arc-gad case`."""
    before = sum(os.times()[2:4])
    subprocess.run(
        [sys.executable, "-m", "arc_core", "case", *map(str, arguments)], check=True, capture_output=True
    )
    return sum(os.times()[2:4]) - before


def costs(old: Path, new: Path, name: str) -> dict[str, float]:
    fresh = command("new", f"{name} whole", old, new) + command("alerts", f"{name} whole")
    command("new", name, old)
    command("alerts", name)
    added, alerts = command("add", name, new), command("alerts", name)

    workspace = Workspace.create(Settings(), Files((old,)))
    workspace.keep_evidence(workspace.findings())
    start = time.process_time()
    workspace.add_data(Files((new,))).findings()
    middle = time.process_time()
    Workspace.create(Settings(), Files((old, new))).findings()
    return {
        "new + alerts": fresh,
        "add": added,
        "add + alerts": added + alerts,
        "in the app, afresh": time.process_time() - middle,
        "in the app, added": middle - start,
    }


def alerts_on(seed: int, folder: Path) -> pd.DataFrame:
    """Judge the top of 70% of a bank by the truth, clear the hubs that turn later, and add the rest."""
    family = EVENT_FAMILIES["bank"]
    others = np.random.default_rng(seed).permutation(sorted(set(family.typologies) - {"turned hub"}))[:8]
    bank = family(2500, seed, [*others, "turned hub"], days=120, rounds=1)
    old, new = split(bank.frame(), 0.7, folder)
    culprits, key = set(bank.labels.index[bank.labels]), str(bank.graph.row_id_column)
    before, after = (
        culprits & set(rows.loc[bank.row_labels[rows[key]].to_numpy(), [*bank.graph.parties]].stack())
        for rows in (pd.read_csv(path, dtype=str) for path in (old, new))
    )
    found = {}
    for way, replacing in (("added", False), ("replacing the old file", True)):
        workspace = Workspace.create(Settings(), Files((old,)))
        top = set(workspace.findings().result.table()["node"][:JUDGED])
        cleared = (top | set(bank.role.index[bank.role == "turned hub"])) - before
        workspace.case.record(dict.fromkeys(top, Verdict.ANOMALOUS) | dict.fromkeys(cleared, Verdict.NORMAL))
        alerts = workspace.add_data(Files((new,)), replacing=replacing).findings().alerts
        wanted, reopened = after - (top & before), set(alerts.nodes("reopened"))
        found[way] = {
            "alerts": len(alerts.table),
            "planted": len(wanted),
            "planted, alerted": len(wanted & set(alerts.table.index)),
            "cleared and turned": len(cleared & after),
            "turned, reopened": len(reopened & after),
            "cleared and honest": len(cleared - after),
            "honest, reopened": len(reopened - after),
        }
    return pd.DataFrame(found)


def run(graphs: Path, device: torch.device) -> Iterator[tuple[str, pd.DataFrame]]:
    with tempfile.TemporaryDirectory() as scratch, mock.patch.dict(os.environ, ARC_GAD_HOME=scratch):
        folder, seconds = Path(scratch), {}
        yield (
            f"Alerts on {BANKS} generated banks, in all",
            sum(alerts_on(seed, folder) for seed in range(BANKS)),
        )
        for size in SIZES:
            frame = EVENT_FAMILIES["bank"](size, seed=1, days=90).frame()
            seconds[f"{len(frame):,} rows"] = costs(*split(frame, 10 / 11, folder), str(size))
        yield "Adding a tenth more rows, CPU seconds", pd.DataFrame(seconds)
