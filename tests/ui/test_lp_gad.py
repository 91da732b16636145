import json

import numpy as np
import pandas as pd

from arc_core.cases import Workspace
from arc_core.cases.samples import SAMPLES
from arc_core.nn.lp_gad_training import Record
from arc_ui import lp_gad, workspaces

TAG = "<b>x</b>"
RECORD = Record(
    hop_weights=np.array([0.1, 0.6, 0.3]),
    gammas=np.array([0.2, 0.5, 0.9]),
    warm_up=1,
    between_prototypes=0.4,
    rows=np.arange(3),
    structural=np.array([0.5, 0.9, 0.2]),
    attribute=np.array([0.1, 0.8, 0.3]),
    similarities=np.array([[0.9, 0.3], [0.2, 0.95], [0.7, 0.6]]),
)
ROLES = pd.Series([lp_gad.OTHER, lp_gad.PROVISIONAL, lp_gad.OTHER], ["007", TAG, "7"])


def points(trace):
    return list(zip(trace.x, trace.y, strict=True))


def test_hops_count_from_zero_and_epochs_from_one():
    assert points(lp_gad.hop_bars(RECORD).data[0]) == [(0, 0.1), (1, 0.6), (2, 0.3)]
    assert points(lp_gad.gamma_line(RECORD).data[0]) == [(1, 0.2), (2, 0.5), (3, 0.9)]


def test_each_node_lies_at_its_two_pseudo_labels():
    others, provisional, ring = lp_gad.label_scatter(RECORD, ROLES, selected="7").data
    assert (points(others), others.customdata) == ([(0.5, 0.1), (0.2, 0.3)], (["007"], ["7"]))
    assert (provisional.name, provisional.hovertext) == ("Provisional", ("<b>&lt;b&gt;x&lt;/b&gt;</b>",))
    assert points(ring) == [(0.2, 0.3)]


def test_each_prototype_lies_at_full_likeness_to_itself():
    _, provisional, ring, stars = lp_gad.prototype_scatter(RECORD, ROLES, selected=None).data
    assert (points(provisional), points(ring)) == ([(0.2, 0.95)], [])
    assert dict(zip(stars.hovertext, points(stars), strict=True)) == {
        "Normal prototype": (1, 0.4),
        "Anomalous prototype": (0.4, 1),
    }


def test_the_views_appear_once_lp_gad_has_run(visit):
    workspace = workspaces.hold(Workspace.of_sample(SAMPLES["reviews"]))
    workspace.case.update(detector="lp-gad", lp_gad={"epochs": 10})

    def charts():
        drawn = visit("attention", case=workspace.case.id).get("plotly_chart")
        named = {chart.proto.id.partition("lp-gad-")[2]: chart.proto.spec for chart in drawn}
        return {name: json.loads(spec)["data"] for name, spec in named.items() if name}

    assert charts() == {}
    workspace.scorer.train()
    workspace.scorer.training.result()
    shown, snapshot = charts(), workspace.findings()
    assert set(shown) == {"hops", "gamma", "labels", "prototypes"}
    (provisional,) = [trace for trace in shown["labels"] if trace.get("name") == "Provisional"]
    ranked = set(snapshot.graph.ids[snapshot.order])
    assert {node for (node,) in provisional["customdata"]} == ranked & set(snapshot.result.provisional)
