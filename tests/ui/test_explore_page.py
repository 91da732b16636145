import gc
import json
import re
import weakref
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest
import torch

from arc_core.cases import Case, Cut, Files, Settings, Workspace
from arc_core.cases.id_lists import IdList
from arc_core.cases.picture import scene_of
from arc_core.cases.samples import SAMPLES
from arc_core.cases.watchlists import watch
from arc_core.detectors.base import Detector
from arc_ui import workspaces
from tests.tables import TAKEOVER, at_days, ordinary_payments, payments


@pytest.fixture
def app(visit):
    return visit("explore", sample="payments")


def findings(app):
    assert not app.exception
    return workspaces.held(Case(app.session_state["case"])).findings()


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()


def under_review(app):
    snapshot, review = findings(app), app.session_state["desk"].review
    return review.item(snapshot, review.filter.apply(snapshot))


def judge(app, verdict):
    """As the review panel would, which only a browser can run."""
    app.session_state["desk"].review.judge(findings(app).case, under_review(app), verdict)
    app.run()


def says(app, words):
    return any(words in text.value for text in app.markdown)


def test_suggestions_are_not_marks_until_accepted(app):
    suggested = findings(app).result.context
    assert says(app, "Suggested")
    assert findings(app).verdicts.normal == []
    press(app, "Accept the suggestions")
    assert findings(app).verdicts.normal == sorted(suggested)
    assert not says(app, "Suggested")


def test_pasted_and_uploaded_ids_are_marked_and_absent_ones_kept(app):
    app.text_area(key="pasted_ids").set_value("acct-0001, acct-0002\nacct-9999")
    listed = b"account,why\r\nacct-0003,staff\r\nacct-0004,staff\r\nacct-8888,staff\r\n"
    app.file_uploader[0].set_value(("known.csv", listed, "text/csv"))
    press(app, "Mark them")
    present = ["acct-0001", "acct-0002", "acct-0003", "acct-0004"]
    assert findings(app).verdicts.normal == present
    assert findings(app).case.verdicts.normal == [*present, "acct-8888", "acct-9999"]
    assert re.search("4 of 6 ids.*Not found: acct-9999, acct-8888", app.success[0].value)
    press(app, "Remove all marks")
    assert findings(app).verdicts.normal == []


def test_a_review_keeps_no_earlier_rankings_in_memory(app):
    results = []
    for verdict in ["anomalous", "normal", "anomalous", "normal"]:
        results.append(weakref.ref(findings(app).result))
        judge(app, verdict)
    gc.collect()
    assert [result() for result in results] == [None] * 4


def test_the_queue_follows_the_filter_also_in_another_view(app):
    snapshot = findings(app)
    table, scores = snapshot.graph.nodes.frame.set_index(snapshot.graph.ids), snapshot.result.scores
    app.selectbox(key=f"filter {snapshot.case.id} node column").set_value("region").run()
    app.multiselect[0].set_value(["east"]).run()
    app.number_input(key=f"filter {snapshot.case.id} node Score up to").set_value(2.0).run()
    expected = scores[(table["region"] == "east") & (scores <= 2)].nlargest(2).index.tolist()
    assert under_review(app).node == expected[0]
    app.session_state["desk"].view = "Log"
    judge(app.run(), "dismissed")
    assert under_review(app.run()).node == expected[1]


def test_extreme_scores_do_not_press_the_histogram_into_one_bar(app):
    for _ in range(3):
        judge(app, "anomalous")
    app.session_state["cut"] = True
    bars = json.loads(app.run().get("plotly_chart")[0].proto.spec)["data"]
    heights = sum(np.frombuffer(b64decode(bar["y"]["bdata"]), bar["y"]["dtype"]).astype(int) for bar in bars)
    assert heights.sum() == findings(app).graph.num_nodes > 5 * heights.max()


def test_a_doubtful_mark_is_pointed_out(app):
    press(app, "Accept the suggestions")
    top = findings(app).flagged["node"].iloc[0]
    judge(app, "normal")
    assert says(app, f"` {top} ` is marked normal but looks anomalous")
    press(app, "Unmark it")
    assert top not in findings(app).verdicts.normal


def test_the_cut_and_the_detector_are_saved_and_shown_in_a_second_tab(app, visit):
    count = len(findings(app).flagged)
    app.segmented_control(key="cut_rule").set_value("A number").run()
    assert findings(app).settings.cut == Cut(top=count)
    app.number_input(key="cut_top").set_value(7).run()
    app.segmented_control(key="detector").set_value("arc").run()
    second = visit("explore", case=app.session_state["case"])
    assert (second.number_input(key="cut_top").value, second.segmented_control(key="detector").value) == (
        7,
        "arc",
    )
    assert (len(findings(second).flagged), findings(second).result.detector) == (7, "ARC")


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_a_missing_gpu_is_explained_and_the_cpu_offered(app):
    judge(app, "anomalous")
    app.segmented_control(key="device").set_value("cuda").run()
    assert "GPU" in app.error[0].value
    press(app, "Run on the CPU")
    assert (findings(app).settings.device, len(findings(app).verdicts.anomalous)) == ("cpu", 1)


def test_a_page_switch_computes_nothing_again(app, monkeypatch):
    before = findings(app)
    scene = scene_of(before)
    for method in ("adopt", "score"):
        monkeypatch.delattr(Detector, method)
    app.switch_page("pages/data.py").run().switch_page("pages/explore.py").run()
    assert (findings(app), scene_of(findings(app))) == (before, scene)


@pytest.mark.parametrize(
    "edges",
    ["a,b\n", "a,a\nb,b\n", "a,b\nb,c\nc,a\n", "a,b\nb,c\nc,a\nc,d\nd,e\n"],
    ids=["one link", "no links", "all alike", "five nodes"],
)
def test_tiny_graphs_can_be_reviewed_to_the_end(visit, tmp_path, edges):
    (tmp_path / "tiny.csv").write_text(f"source,target\n{edges}")
    app = visit("data")
    app.text_input(key="new path").set_value(str(tmp_path / "tiny.csv")).run()
    app.switch_page("pages/explore.py")
    views = ["Selected", "Whole graph", "Log", "Selected", "Selected"]
    tabs = ["Why", "Why", "Rows", "Values", "Neighbours"]
    for what, view, tab in zip(["row", "pattern", "finding", "group", "node"], views, tabs, strict=True):
        app.session_state["dossier_tab"], app.session_state["cut"] = tab, True
        desk = app.run().session_state["desk"]
        desk.listing, desk.view = what, view
        ids = findings(app.run()).graph.ids
    for _ in ids:
        judge(app, "normal")
    assert under_review(app) is None
    assert (findings(app).verdicts.normal, len(findings(app).flagged)) == (sorted(ids), 0)


def shown(app, name):
    """What a panel of the browser is given."""
    panels = (json.loads(each.proto.json) for each in app.get("bidi_component") if each.proto.json)
    return next(data for data in panels if data.get("key") == name)


def test_the_list_gives_names_and_reasons_and_works_out_only_what_it_shows(visit):
    app = visit("explore", sample="bank")
    snapshot, names = findings(app), pd.read_csv(SAMPLES["bank"].nodes, index_col=0)["name"]
    lines = shown(app, "ranking")["lines"]
    top = snapshot.result.scores.nlargest(len(lines), keep="first").index
    assert [(line["title"], line["name"]) for line in lines] == list(names[top].items())
    assert [line["reason"] for line in lines[:5]] == [
        snapshot.result.explain(node).reasons[0].text for node in top[:5]
    ]
    assert f'data-node="{top[0]}"' in shown(app, "story")["svg"]

    app.session_state["desk"].listing = "pattern"
    lines = shown(app.run(), "ranking")["lines"]
    assert [line["reason"] for line in lines] == [pattern.text for pattern in snapshot.result.patterns]
    assert shown(app, "ranking")["caveats"] == snapshot.result.caveats
    assert "order" not in vars(snapshot.result.rows)


def test_nodes_and_patterns_are_listed_without_making_the_row_ids(app):
    app.session_state["desk"].listing = "pattern"
    assert "A verdict goes to its" in shown(app.run(), "review")["card"]["facts"]
    assert "row_ids" not in vars(findings(app).graph)


@pytest.mark.parametrize("sample", ["bank", "signups", "logons"])
def test_every_list_and_its_evidence_can_be_shown(visit, sample):
    app = visit("explore", sample=sample)
    desk = app.session_state["desk"]
    for what, tabs in [
        ("pattern", "Members Rows"),
        ("finding", "Members Rows"),
        ("row", "Cells"),
        ("group", ""),
    ]:
        desk.listing = what
        for tab in ["Why", *tabs.split()]:
            app.session_state[f"{what}_tab"] = tab
            assert findings(app.run())
        assert shown(app, "review")["card"]["item"]["what"] == what
        if what == "pattern":
            desk.review.keep(findings(app), under_review(app))


def test_a_patterns_sum_is_called_turnover_and_the_log_names_what_was_kept(app):
    desk = app.session_state["desk"]
    desk.listing, desk.view = "pattern", "Log"
    (total,) = findings(app.run()).result.patterns[0].totals.values()
    assert shown(app, "ranking")["lines"][0]["name"] == f"{total:,.2f} turnover"
    desk.review.keep(findings(app), under_review(app))
    desk.review.mark(findings(app).case, ["acct-0001"], "victim")
    log = app.run().dataframe[0].value[["What", "Action"]].to_numpy().tolist()
    assert log == [["acct-0001", "victim"], ["Cycle 1", "new finding"], ["data", "create"]]


def test_peers_can_be_named_and_a_column_that_gives_none_is_refused(app):
    app.selectbox(key="peers").set_value("account_type").run()
    snapshot, node = findings(app), under_review(app).node
    own = pd.read_csv(SAMPLES["payments"].nodes, index_col=0).loc[node, "account_type"]
    assert any(f"Its peers: ` nodes with account_type {own}" in text.value for text in app.caption)
    app.selectbox(key="peers").set_value("balance").run()
    assert "gives no peer groups" in app.error[0].value
    assert snapshot.case.settings.peers == "account_type"


def test_a_reopened_node_leads_the_list_with_its_earlier_verdict_and_note(visit, tmp_path):
    frame = payments(*TAKEOVER, background=ordinary_payments(people=120))
    early, late = tmp_path / "early.csv", tmp_path / "late.csv"
    for path, part in [(early, frame["time"] < at_days(60)), (late, frame["time"] >= at_days(60))]:
        frame[part].to_csv(path, index=False)
    workspace = Workspace.create(Settings(), Files((early,)))
    workspace.case.record({"p60": "normal"}, note="known to the branch")
    workspace.add_data(Files((late,)))
    app = visit("explore", case=workspace.case.id)
    alerts, lines = findings(app).alerts, shown(app, "ranking")["lines"]
    assert [line["title"] for line in lines[: len(alerts.table)]] == alerts.table.index.tolist()
    line = next(line for line in lines if line["title"] == "p60")
    assert (line["tags"][0][0], line["reason"]) == ("reopened", alerts.change("p60"))
    app.session_state["desk"].select("p60")
    assert re.search("Earlier verdict: normal.*known to the branch", app.run().warning[0].value)
    judge(app, "anomalous")
    app.selectbox(key=f"filter {workspace.case.id} node status").set_value("New or reopened").run()
    assert "p60" not in [line["title"] for line in shown(app, "ranking")["lines"]]


def test_watchlists_show_in_the_dossier_and_narrow_the_list(app):
    snapshot, edges = findings(app), pd.read_csv(SAMPLES["payments"].edges)
    watch(snapshot.case, "Sanctions", IdList.of(["acct-0007", "absent"], snapshot.graph))
    key = f"filter {snapshot.case.id} node"
    app.selectbox(key=f"{key} status").set_value("On a watchlist").run()
    assert [line["title"] for line in shown(app, "ranking")["lines"]] == ["acct-0007"]
    assert says(app, "On Sanctions")
    app.selectbox(key=f"{key} status").set_value("All")
    app.selectbox(key=f"{key} column").set_value("Links from Sanctions").run()
    app.number_input(key=f"{key} Value up to Links from Sanctions").set_value(1.0).run()
    touching = edges.loc[(edges[["payer", "payee"]] == "acct-0007").any(axis=1), ["payer", "payee"]]
    assert {line["title"] for line in shown(app, "ranking")["lines"]} == set(touching.to_numpy().ravel())


def test_an_unknown_sample_is_explained(visit):
    assert f"Choose from: {', '.join(SAMPLES)}" in visit("explore", sample="nothing").error[0].value
