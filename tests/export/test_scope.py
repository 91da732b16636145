"""A part of a case that is handed over alone, and the account of a ranking whose marks have changed."""

import io
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from arc_core.cases import Cut, Files, Settings, Verdict, Workspace
from arc_core.export import Handover, Scope, write_csv, write_graphml, write_report
from tests.export.test_formats import Page, written

RINGS = {letter: [f"ring-{letter}{number}" for number in range(3)] for letter in "xy"}
PAYS_BOTH = "partner"


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """Two rings, confirmed and noted, each of which deals with one ordinary partner."""
    monkeypatch.setenv("ARC_GAD_HOME", str(tmp_path / "home"))
    pairs = [(f"plain-{one}", f"plain-{(one * step + 1) % 40}") for one in range(40) for step in (1, 7)]
    for ring in RINGS.values():
        pairs += [*zip(ring, ring[1:] + ring[:1], strict=True), (ring[0], PAYS_BOTH)]
    edges = pd.DataFrame([*pairs, (PAYS_BOTH, "plain-0")], columns=["payer", "payee"])
    edges["amount"] = np.arange(len(edges)) ** 2 % 97 + 0.5
    edges["memo"] = [f"to {payee} as agreed on day {row}" for row, payee in enumerate(edges["payee"])]
    edges.to_csv(tmp_path / "edges.csv", index=False)
    workspace = Workspace.create(Settings("Rings", cut=Cut(top=6)), Files((tmp_path / "edges.csv",)))
    for letter, ring in RINGS.items():
        workspace.case.record(dict.fromkeys(ring, Verdict.ANOMALOUS))
        workspace.case.annotate(ring, f"secret-{letter}")
    workspace.case.record({"plain-3": Verdict.NORMAL, PAYS_BOTH: Verdict.DISMISSED})
    workspace.case.annotate([PAYS_BOTH], "landlord of ring-x0 and ring-y0")
    return workspace


def everything(handover):
    tables = (
        handover.nodes(),
        handover.nodes(everyone=True),
        handover.edges(),
        handover.edges(as_written=True),
    )
    files = [written(write_csv, table) for table in tables]
    files += [written(write_report, handover), written(write_graphml, handover, neighbours=True)]
    return repr(handover.record()) + "".join(file.read().decode() for file in files)


def test_a_group_comes_under_its_number_and_with_nothing_of_the_other(workspace):
    snapshot = workspace.findings()
    handover = Handover.of(snapshot, Scope.group(snapshot, 2))
    own, other = (snapshot.graph.ids[snapshot.groups[place][0]][5] for place in (1, 0))
    assert handover.nodes().set_index("node")["group"].to_dict() == dict.fromkeys(RINGS[own], 2)
    text = everything(handover)
    assert set(re.findall(r"(?:ring|secret)-(\w)", text)) == {own}
    assert set(re.findall(r"Group (\d)", text)) == {"2"}
    assert "landlord" not in text
    assert f"secret-{other}" in everything(Handover.of(snapshot))
    texts = [text for text in Page(handover).texts if text]
    tiles = ["Nodes in this report", "Edge rows behind them", "Marked anomalous", "Connected groups"]
    assert [texts[texts.index(tile) + 1] for tile in tiles] == ["3", "4", "3", "1"]


def test_a_row_with_a_suspect_outside_the_scope_keeps_its_sum_but_not_the_name(workspace, tmp_path):
    snapshot = workspace.findings()
    handover = Handover.of(snapshot, Scope("One", ("ring-x0",)))
    assert not re.search("ring-x[12]|ring-y", everything(handover))
    rows = pd.read_csv(tmp_path / "edges.csv").query("payer == 'ring-x0' or payee == 'ring-x0'")
    edges = handover.edges()
    assert edges["amount"].tolist() == rows["amount"].tolist()
    assert edges["target"].tolist() == ["(withheld)", "ring-x0", PAYS_BOTH]
    assert list(nx.read_graphml(written(write_graphml, handover, neighbours=True))) == ["ring-x0", PAYS_BOTH]


def test_a_scope_may_name_its_rows(workspace):
    graph = workspace.graph
    scope = Scope("Cycle", tuple(RINGS["x"]), tuple(graph.row_ids[[82, 80]]))
    edges = Handover.of(workspace.findings(), scope).edges()
    assert edges["source"].tolist() == ["ring-x0", "ring-x2"]
    assert graph.row_positions(edges["row"]).tolist() == [80, 82]


def test_marks_changed_after_lp_gad_give_one_account(workspace):
    workspace.case.update(detector="lp-gad", lp_gad={"epochs": 10})
    workspace.scorer.train()
    workspace.scorer.training.result()
    workspace.case.record({"ring-x0": Verdict.NORMAL, "plain-9": Verdict.ANOMALOUS})
    workspace.case.update(lp_gad={"epochs": 20})
    handover = Handover.of(workspace.findings())
    record, table = dict(handover.record()), handover.nodes(everyone=True).set_index("node")
    assert record["Scores"] == "LP-GAD, from 1 normal mark and 6 anomalous marks"
    assert record["Detector settings"] == "epochs = 10"
    assert record["Marked anomalous when scored"] == ", ".join(RINGS["x"] + RINGS["y"])
    assert record["Changed since the scores were made"] == (
        "ring-x0 (was anomalous, now normal), plain-9 (was unmarked, now anomalous)"
    )
    assert table.loc[["ring-x0", "plain-9"], "flagged"].tolist() == [False, True]
    assert set(table["detector"]) == {"LP-GAD"}
    stream = io.BytesIO()
    write_report(handover, stream)
    assert "Marks have changed since LP-GAD made these scores" in stream.getvalue().decode()
