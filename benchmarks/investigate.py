"""Each step of an investigation, in Python and as a whole run of the page, at an ordinary node and a hub.

python -m benchmarks.investigate [ROWS]
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from streamlit.testing.v1 import AppTest

from arc_core.cases import Files, Settings, Snapshot, Workspace
from arc_core.cases.findings import Findings
from arc_core.investigate import Investigation, flow_of, flow_svg
from arc_core.resources import shipped
from arc_ui import workspaces
from arc_ui.investigate.inquiry import PAGE, PATHS, Listing
from arc_ui.investigate.links import Focus
from benchmarks.inputs import write_transfers

ROWS, HUB_ROWS = 10_000_000, 100_000
Step = Callable[[], object]


def write_with_hub(folder: Path, rows: int) -> Path:
    size, rng = (rows - HUB_ROWS) // 10, np.random.default_rng(1)
    path, others = (
        write_transfers(folder, size),
        [f"acct-{node}" for node in rng.integers(size, size=HUB_ROWS)],
    )
    inward = rng.random(HUB_ROWS) < 0.5
    columns = {
        "payer": np.where(inward, others, "hub"),
        "payee": np.where(inward, "hub", others),
        "amount": rng.lognormal(4, 1.2, HUB_ROWS).round(2),
        "time": np.datetime64("2025-01-01T00:00:00") + rng.integers(365 * 86_400, size=HUB_ROWS),
    }
    pd.DataFrame(columns).to_csv(path, mode="a", header=False, index=False)
    return path


def calls(snapshot: Snapshot, node: str, other: str) -> Iterator[tuple[str, Step]]:
    ask = Investigation(snapshot.result)
    yield "rows", lambda: ask.rows(node)
    yield "rows, searched", lambda: ask.rows(node, search="77")
    yield "counterparties", lambda: ask.counterparties(node)
    yield "timeline", lambda: ask.timeline(node)
    yield "trace", lambda: ask.trace(node)
    yield "trace, every row and across hubs", lambda: ask.trace(node, everything=True, cross_hubs=True)
    yield "paths", lambda: ask.paths(node, other)
    yield (
        "paths, across hubs and with no limit on the gap",
        lambda: ask.paths(node, other, gap=np.inf, cross_hubs=True),
    )
    yield "picture of all its rows", lambda: flow_svg(flow_of(snapshot.graph, ask.row_numbers(node)))


def clicks(snapshot: Snapshot, node: str, other: str) -> Iterator[tuple[str, Step]]:
    app = AppTest.from_file(str(shipped("app.py", "arc_ui")), default_timeout=600)
    app.switch_page("pages/investigate.py").query_params["case"] = snapshot.case.id
    app.run()

    def run(focus: Focus | None = None, **changes: Any) -> None:
        if focus:
            app.query_params["on"] = focus.address
        if changes:
            vars(app.session_state["desk"].pages[PAGE].current).update(changes)
        if app.run().exception:
            raise RuntimeError(app.exception[0].message)

    def collect() -> None:
        run(Focus.finding(Findings(snapshot).create(rows=Investigation(snapshot.result).trace(node).rows).id))

    middle = snapshot.graph.rows.frame[snapshot.graph.time_column].iloc[:1000].median()
    yield "page: find by part of an id", lambda: app.text_input(key="find").input(node[:-1]).run()
    yield "page: open", lambda: run(Focus.node(snapshot, node))
    yield (
        "page: rows, sorted and searched",
        lambda: run(table="Its rows", listings={"own": Listing("7", "amount")}),
    )
    yield "page: choose a period", lambda: run(period=(middle, middle + pd.Timedelta(days=20)))
    yield "page: paths", lambda: run(way=PATHS, other=other, period=None)
    yield "page: make a finding", collect


def measure(files: Files) -> pd.DataFrame:
    """Seconds of CPU. The first column also bears what is done once for the case."""
    workspace = workspaces.hold(Workspace.create(Settings("Benchmark"), files))
    workspace.prepare()
    snapshot, graph = workspace.findings(), workspace.graph
    ordinary = graph.ids[np.argsort(graph.degrees)[graph.num_nodes // 2 :][:3]]
    hub = graph.ids[np.bincount(np.r_[graph.sources, graph.targets] + 1)[1:].argmax()]
    nodes = {"first node": ordinary[0], "next node": ordinary[1], "largest hub": hub}
    table: dict[str, dict[str, float]] = {name: {} for name in nodes}
    for name, node in nodes.items():
        for steps in (calls, clicks):
            for step, do in steps(snapshot, node, ordinary[2]):
                start = time.process_time()
                do()
                table[name][step] = time.process_time() - start
    return pd.DataFrame(table)


def run(folder: Path, _device: object = None, rows: int = ROWS) -> Iterator[tuple[str, pd.DataFrame]]:
    bank = folder.parents[1] / "scenarios" / "bank"
    with TemporaryDirectory() as home, patch.dict(os.environ, ARC_GAD_HOME=home):
        if bank.exists():
            yield (
                "Investigating the bank, CPU seconds",
                measure(Files((bank / "q1.csv.gz",), bank / "accounts.csv")),
            )
        if rows:
            yield (
                f"Investigating {rows:,} rows, CPU seconds",
                measure(Files((write_with_hub(Path(home), rows),))),
            )


if __name__ == "__main__":
    for title, figures in run(Path("../shared/graphs/dev"), None, *map(int, sys.argv[1:])):
        print(f"\n{title}\n{figures.round(2).to_string()}", flush=True)
